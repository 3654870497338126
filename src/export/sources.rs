//! Collects the source files of one program, under names that a judge can build.

use std::path::{Path, PathBuf};

use super::Export;
use crate::base::{Context, Diagnostic, Result, files};
use crate::compile;
use crate::model::{Profile, Program};

/// Judges do not provide this header, so a program that uses it gets a copy.
const TESTLIB: &str = "testlib.h";

pub struct Sources {
    /// Paths and contents. The main file comes first.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Sources {
    /// Returns `None` for a program that has no source, such as an executable or a built-in one.
    pub fn of(export: &Export<'_>, program: &Program, profile: &Profile) -> Result<Option<Self>> {
        let with_slashes = |(path, bytes): (PathBuf, _)| (files::with_slashes(path.to_string_lossy().into()), bytes);
        let texts = compile::source_texts(program, profile, export.engine.file_access_for(program, true))?;
        let mut files: Vec<_> = texts.into_iter().map(with_slashes).collect();
        let includes_testlib = |(_, bytes): &(String, Vec<u8>)| {
            String::from_utf8_lossy(bytes).lines().any(|line| line.contains("#include") && line.contains(TESTLIB))
        };
        if files.iter().any(includes_testlib) && !files.iter().any(|(path, _)| path.ends_with(TESTLIB)) {
            let mut places = profile.include.iter().map(|folder| folder.join(TESTLIB));
            let header = places.find(|path| path.is_file()).ok_or_else(|| {
                Diagnostic::error(format!("the package needs a copy of {TESTLIB} for {}", program.name()))
                    .in_file(&export.problem.source)
                    .help(format!("put {TESTLIB} beside that file"))
            })?;
            files.push((TESTLIB.to_owned(), std::fs::read(&header).on_path("read", &header)?));
        }
        // The format demands LF line ends.
        for (_, bytes) in &mut files {
            if let Ok(text) = str::from_utf8(bytes) {
                *bytes = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").into_bytes();
            }
        }
        Ok((!files.is_empty()).then_some(Self { files }))
    }

    pub fn main_path(&self) -> &Path {
        Path::new(&self.files[0].0)
    }

    pub fn rename_main(&mut self, name: &str) {
        self.files[0].0 = files::with_slashes(self.main_path().with_file_name(name).to_string_lossy().into_owned());
    }

    pub fn extension(&self) -> String {
        files::extension_of(self.main_path())
    }
}
