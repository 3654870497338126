//! Telling, without a build, whether a program is the one that was judged before.

use super::sources::SourceFinder;
use super::{Compiler, FileAccess, language_of};
use crate::error::Result;
use crate::files::{Hash, Key};
use crate::model::{Origin, Profile, Program};

#[derive(Clone, Copy)]
pub struct Fingerprint {
    /// Of the sources and the commands. It is the same on every machine.
    pub content: Hash,
    /// Of the tools and the header folders. It is the same on machines that were set up alike.
    pub tools: Hash,
}

impl Compiler<'_> {
    pub fn fingerprint(&self, program: &Program, profile: &Profile, access: FileAccess<'_>) -> Result<Fingerprint> {
        let (mut content, mut tools) = (Key::new("program"), Key::new("tools"));
        match (&program.origin, language_of(program, profile)?) {
            (Origin::File(path), Some(language)) => {
                let finder = SourceFinder { language: &language, additions: &profile.additions, access };
                finder.all_that_may_count(path, &program.packaging)?.add_to(&mut content);
                content.add_data(&(&language.compile, &language.run, &language.env, &language.standards));
                // That a toolchain is missing is for the build to say.
                if let Ok(toolchain) = self.toolchain(&language, profile) {
                    tools.add_hash(toolchain.installation());
                }
            }
            (Origin::File(path), None) => _ = content.add_hash(Hash::of_file(path)?),
            (Origin::Builtin(..) | Origin::Command(_), _) => _ = content.add(program.name()),
        }
        Ok(Fingerprint { content: content.finish(), tools: tools.finish() })
    }
}
