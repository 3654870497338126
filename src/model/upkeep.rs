//! The results of the commands that judge no submission, such as `validate`, `regen` and `doctor`.

use std::path::PathBuf;

use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::units::Size;

/// The result of `validate` for one input.
pub struct Validation {
    pub problem: String,
    pub input: String,
    /// Why the input is invalid.
    pub fault: Option<Diagnostic>,
}

/// A file that a command wrote, or would write.
#[derive(Clone, Debug)]
pub struct Change {
    pub problem: String,
    pub file: PathBuf,
    pub is_new: bool,
    pub detail: String,
}

impl Change {
    pub fn new_file(problem: &str, file: PathBuf) -> Self {
        Self { problem: problem.to_owned(), file, is_new: true, detail: String::new() }
    }
}

/// The result of `regen` for one problem.
pub struct Regenerated {
    pub problem: String,
    pub tests: usize,
    pub changes: Vec<Change>,
    pub is_writable: bool,
}

/// What `doctor` found.
pub struct MachineReport {
    pub toolchains: Vec<Check>,
    pub sandbox: Vec<Check>,
    pub cache: PathBuf,
    pub cache_size: Size,
    pub cache_cap: Size,
}

/// One item of `doctor`'s report, with advice on how to fix it if there is any.
#[derive(Serialize)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    pub detail: String,
    pub fix: Option<String>,
}
