//! Building the library that lets a program stay between runs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Compiler;
use super::sources::Sources;
use crate::cancel::Cancel;
use crate::exec::{Command, Resident, Runner};
use crate::files::Key;
use crate::model::Profile;

const LIBRARY: &str = "resident.so";

impl Compiler<'_> {
    /// `None` if there is no C compiler that can, or under strict, which lets no program fork.
    pub fn resident_library(&self, profile: &Profile, runner: &mut Runner, cancel: &Cancel) -> Option<PathBuf> {
        let languages = profile.languages.iter().filter(|language| language.c_headers && !self.is_strict());
        let toolchain = languages.filter_map(|language| self.toolchain(language, profile).ok()).next()?;
        let sources = Sources::of_text(&Resident::source(), &toolchain.language);
        let as_library = |usual: Command| {
            let mut words = vec![usual.words[0].clone()];
            words.extend(["-O2", "-shared", "-fPIC", "-o", LIBRARY, "-x", "c"].map(OsString::from));
            words.push(sources.main_path().into());
            Command { words, ..usual }
        };
        let key = Key::new("resident").add_hash(toolchain.identity()).add(sources.main_bytes()).finish();
        let make = |folder: &Path| {
            self.compile(toolchain.compile_command(&sources, "").map(as_library), &sources, folder, runner, cancel)
        };
        Some(self.cache.entry_if(key, cancel, |_| true, make).ok()?.folder.join(LIBRARY))
    }
}
