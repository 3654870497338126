//! Programs before they are built.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::BuildVariant;
use crate::base::files;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub origin: Origin,
    /// If it is `None`, the language is inferred from the file.
    pub language: Option<String>,
    pub packaging: Packaging,
    pub student_source: Option<StudentSource>,
    pub variant: BuildVariant,
}

/// Extra facts about a program, which mostly come from a package.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Packaging {
    /// For a folder of sources, the file or class that is the entry point.
    pub entry: Option<String>,
    /// Compiled together with the program.
    pub other_sources: Vec<PathBuf>,
    /// A feature that the program needs and the grader lacks. If it is set, the program is not run.
    pub unsupported: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A source file, a folder of them, or an executable.
    File(PathBuf),
    /// The name of a program that is compiled into the grader itself (see the `builtin` module).
    Builtin(Role, String),
    /// The words of a command line, which is run without a shell.
    Command(Vec<OsString>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Solution,
    Generator,
    Validator,
    Referee,
    /// Prints how the answer to an input comes about.
    Explainer,
    /// Uses a known amount of time or memory, so that `grader doctor` can check the measurements.
    SelfCheck,
}

impl Program {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            language: None,
            packaging: Packaging::default(),
            student_source: None,
            variant: BuildVariant::Plain,
        }
    }

    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(Origin::File(path.into()))
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    /// Returns the word to show in place of a language, for a program that has none.
    pub fn kind(&self) -> &'static str {
        match self.origin {
            Origin::File(_) => "executable",
            Origin::Builtin(..) => "builtin",
            Origin::Command(_) => "command",
        }
    }

    pub fn name(&self) -> String {
        match &self.origin {
            Origin::File(path) => {
                self.student_source.as_ref().map_or_else(|| files::display_path(path), |own| own.name.clone())
            }
            Origin::Builtin(_, name) => format!("builtin:{name}"),
            Origin::Command(words) => shell_words::join(words.iter().map(|word| word.to_string_lossy())),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StudentSource {
    /// The source's path within the folder of submissions, including any zip archives on the way.
    pub name: String,
    /// The student's own folder or single file. The build is confined to it, so that it can use nobody else's files.
    pub within: PathBuf,
}
