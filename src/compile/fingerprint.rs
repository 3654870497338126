//! Tells, without a build, whether a program is the same as one that was judged before.

use super::FileAccess;
use super::compiler::Compiler;
use super::language::language_of;
use super::source_finder::SourceFinder;
use crate::base::Result;
use crate::base::files::{Hash, Key};
use crate::model::{Language, Origin, Profile, Program};

#[derive(Clone, Copy)]
pub struct Fingerprint {
    /// Covers the sources and the commands. It is the same on every machine.
    pub content: Hash,
    /// Covers the compiler, the interpreter and the include folders. It is the same on machines that were set up alike.
    pub tools: Hash,
}

impl Compiler<'_> {
    pub fn fingerprint(&self, program: &Program, profile: &Profile, access: FileAccess<'_>) -> Result<Fingerprint> {
        let (mut content, mut tools) = (Key::new("program"), Key::new("tools"));
        match (&program.origin, language_of(program, profile)?) {
            (Origin::File(path), Some(language)) => {
                let finder = SourceFinder { language: &language, additions: &profile.additions, access };
                finder.with_driver(&finder.find_with_siblings(path, &program.packaging)?)?.add_to(&mut content);
                let Language { compile, run, env, standards, gcc_flags, .. } = &*language;
                content.add_data(&(compile, run, env, standards, gcc_flags));
                // A missing toolchain is ignored here, because the build will report it.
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
