//! What the commands that judge nothing have found or written.

use std::path::PathBuf;

use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::units::Size;

/// What `validate` found of one input.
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

/// What `regen` made of one problem.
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

#[derive(Serialize)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    pub detail: String,
    pub fix: Option<String>,
}
