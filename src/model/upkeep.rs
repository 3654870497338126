//! The results of the commands that judge no submission, such as `validate`, `regen` and `doctor`.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::problem::{About, Problem};
use crate::base::{Diagnostic, Size};

pub struct Validation {
    pub problem: String,
    /// The input's name, and not its contents.
    pub input: String,
    /// `None` for a valid input.
    pub fault: Option<Diagnostic>,
}

/// A file that a command wrote, or that `regen` found to be out of date.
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

pub struct Regenerated {
    pub problem: String,
    pub tests: usize,
    pub changes: Vec<Change>,
    /// False for a problem in another tool's format, whose files `regen` only checks.
    pub is_writable: bool,
}

pub struct MachineReport {
    pub toolchains: Vec<Check>,
    pub measurements: Vec<Check>,
    pub sandbox: Vec<Check>,
    pub cache: PathBuf,
    pub cache_size: Size,
    pub cache_cap: Size,
}

/// A `Check` is one item of `doctor`'s report, with advice on how to fix it if there is any.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Check {
    pub name: String,
    pub ok: bool,
    pub detail: String,
    pub fix: Option<String>,
}

/// What `list` shows of a problem. It holds no tests, so thousands of these take little memory.
pub struct ProblemSummary {
    pub id: String,
    pub folder: PathBuf,
    pub about: About,
    pub profile: String,
    /// `None` if the time limit has to be derived by timing the solutions.
    pub time_limit: Option<Duration>,
    pub memory_limit: Size,
    pub test_count: usize,
    pub solution_count: usize,
}

impl From<Problem> for ProblemSummary {
    fn from(problem: Problem) -> Self {
        Self {
            id: problem.id,
            folder: problem.folder,
            about: problem.about,
            profile: problem.run.profile.name.clone(),
            time_limit: problem.run.derived_time.is_none().then_some(problem.run.limits.time),
            memory_limit: problem.run.limits.memory,
            test_count: problem.tests.len(),
            solution_count: problem.solutions.len(),
        }
    }
}
