//! This module describes programs before they are built.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::BuildVariant;
use crate::base::files;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub origin: Origin,
    /// This names the language. If it is `None`, the language is inferred from the file.
    pub language: Option<String>,
    pub packaging: Packaging,
    /// This is set if the program is a student's submission.
    pub student_source: Option<StudentSource>,
    /// This says how to build the program. A variant is ignored if the language does not support it.
    pub variant: BuildVariant,
}

/// These are extra facts about a program. They mostly come from a package, which is a problem in another tool's format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Packaging {
    /// For a folder of sources, this names the file or class that is the entry point.
    pub entry: Option<String>,
    /// These sources are compiled together with the program.
    pub other_sources: Vec<PathBuf>,
    /// This names a feature that the program needs and the grader does not support. If it is set, the program is not
    /// run.
    pub unsupported: Option<String>,
}

/// An `Origin` says where a program comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// This is a source file, a folder of them, or an executable.
    File(PathBuf),
    /// This names a program that is compiled into the grader itself (see the `builtin` module).
    Builtin(Role, String),
    /// These are the words of a command line, which is run without a shell.
    Command(Vec<OsString>),
}

/// A `Role` is the job that a built-in program is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Solution,
    Generator,
    Validator,
    /// The program is a checker or an interactor.
    Referee,
    /// The program prints how the answer to an input comes about.
    Explainer,
    /// The program uses a known amount of time or memory, so that `grader doctor` can check the measurements.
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

/// A `StudentSource` records where a student's source file came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StudentSource {
    /// This is the source's path within the folder of submissions, including any zip archives on the way.
    pub name: String,
    /// This is the student's own folder or single file. The build may use none of the other students' files, so it is
    /// confined to this path.
    pub within: PathBuf,
}
