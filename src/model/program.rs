//! Programs as they are named, before any build.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{BuildVariant, StudentSource};
use crate::files;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub origin: Origin,
    /// Set where the file's extension does not decide.
    pub language: Option<String>,
    pub packaging: Packaging,
    pub handed_in: Option<StudentSource>,
    /// It applies only if the language has it.
    pub variant: BuildVariant,
}

/// What a package says of one of its programs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Packaging {
    /// In a folder of sources: the file or class to start at.
    pub entry: Option<String>,
    /// Compiled together with it.
    pub other_sources: Vec<PathBuf>,
    /// Why it is never run.
    pub unsupported: Option<String>,
}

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

    /// Stands for the language of a program that has none.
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
