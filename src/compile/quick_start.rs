//! What a quick build of C or C++ is linked with, so that it can stay between runs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Compiler;
use super::build::NotBuilt;
use super::sources::Sources;
use super::toolchain::Toolchain;
use crate::cancel::Cancel;
use crate::exec::{Command, Resident, Runner};
use crate::files::Key;
use crate::model::Variant;

const OBJECT: &str = "resident.o";

impl Compiler<'_> {
    /// A resident forks, which strict lets no program do.
    pub(super) fn links_resident(&self, toolchain: &Toolchain) -> bool {
        let language = &toolchain.language;
        language.variant == Variant::QuickStart && language.c_headers && !self.is_strict()
    }

    /// Compiled apart, so that no flag, macro or precompiled header of the program reaches it.
    pub(super) fn resident_object(
        &self,
        toolchain: &Toolchain,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<PathBuf, NotBuilt> {
        let sources = Sources::of_text(&Resident::source(), &toolchain.language);
        let as_c = |usual: Command| {
            let mut words = vec![usual.words[0].clone()];
            words.extend(["-O2", "-c", "-o", OBJECT, "-x", "c"].map(OsString::from));
            words.push(sources.main_path().into());
            Command { words, ..usual }
        };
        let key = Key::new("resident").add_hash(toolchain.identity()).add(sources.main_bytes()).finish();
        let make = |folder: &Path| {
            self.compile(toolchain.compile_command(&sources, "").map(as_c), &sources, folder, runner, cancel)
        };
        Ok(self.cache.entry_if(key, cancel, |_| true, make)?.folder.join(OBJECT))
    }
}
