//! Descriptions of programs before they are built.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{BuildVariant, StudentSource};
use crate::files;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub origin: Origin,
    /// The name of the language, where it is not to be inferred from the file's extension.
    pub language: Option<String>,
    pub packaging: Packaging,
    /// This is set if the program is a student's submission.
    pub handed_in: Option<StudentSource>,
    /// How to build the program. A variant is ignored if the language does not support it.
    pub variant: BuildVariant,
}

/// What a package specifies about one of its programs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Packaging {
    /// For a folder of sources, the file or class that is the entry point.
    pub entry: Option<String>,
    /// Further sources that are compiled together with the program.
    pub other_sources: Vec<PathBuf>,
    /// The reason why the program cannot be run, if there is one.
    pub unsupported: Option<String>,
}

/// Where a program comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A source file, a folder of them, or an executable.
    File(PathBuf),
    Builtin(Role, String),
    Command(Vec<OsString>),
}

/// The job that a built-in program is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Solution,
    Generator,
    Validator,
    Referee,
    Explainer,
}

impl Program {
    pub fn new(origin: Origin) -> Self {
        Self { origin, language: None, packaging: Packaging::default(), handed_in: None, variant: BuildVariant::Plain }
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
            Origin::File(path) => self.handed_in.as_ref().map_or_else(|| files::shown(path), |own| own.name.clone()),
            Origin::Builtin(_, name) => format!("builtin:{name}"),
            Origin::Command(words) => shell_words::join(words.iter().map(|word| word.to_string_lossy())),
        }
    }
}
