//! Says why the grader could not do its work. A submission's own fault is a verdict, never an `Error`.

use std::path::Path;
use std::{fmt, io};

use super::Diagnostic;
use super::files::display_path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub enum Error {
    /// The user interrupted, or the result is no longer wanted.
    Cancelled,
    /// The user's files or arguments are at fault.
    Invalid(Box<Diagnostic>),
    /// A compiler or interpreter is missing or does not work, or the grader itself lacks a feature.
    NoToolchain {
        reason: String,
        remedy: String,
    },
    Machine(String),
}

impl Error {
    /// Like a missing toolchain, a feature that the grader does not support leads to a SKIP in `run`.
    pub fn unsupported(feature: &str, workaround: Option<&str>) -> Self {
        Self::NoToolchain {
            reason: format!("not supported: {feature}"),
            remedy: workaround.unwrap_or("anything that needs this feature is skipped").to_owned(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => out.write_str("interrupted"),
            Self::Invalid(diagnostic) => match &diagnostic.file {
                Some(file) => write!(out, "{}: {}", display_path(file), diagnostic.message),
                None => out.write_str(&diagnostic.message),
            },
            Self::NoToolchain { reason, .. } | Self::Machine(reason) => out.write_str(reason),
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Invalid(Box::new(diagnostic))
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(diagnostic) => *diagnostic,
            Error::NoToolchain { reason, remedy } => Self::error(reason).help(remedy),
            other => Self::error(other.to_string()),
        }
    }
}

/// Turns an I/O error into an `Error::Machine` that says what was being attempted.
pub trait Context<T> {
    fn trying_to(self, action: &str) -> Result<T>;
    fn on_path(self, action: &str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn trying_to(self, action: &str) -> Result<T> {
        self.map_err(|error| Error::Machine(format!("cannot {action}: {}", reason(&error.into()))))
    }

    fn on_path(self, action: &str, path: &Path) -> Result<T> {
        self.or_else(|error| Err(error).trying_to(&format!("{action} {}", display_path(path))))
    }
}

/// Returns the system's description of an error, without the "(os error N)" suffix.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}
