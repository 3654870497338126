//! This module defines the result of grading a class. A shard is a part of the class's work that can be graded on
//! another machine and merged later. The journal is the file that records test results for reuse (see `journal.rs`).

use serde::{Deserialize, Serialize};

use super::journal::Journal;
use crate::base::files::Hash;
use crate::report::records::ResultsOnDisk;

/// This holds the results of a class, or of one shard of it.
pub struct Graded {
    pub results: ResultsOnDisk,
    pub shared_settings: SharedSettings,
    /// This counts the tests that were run because the journal had no result for them. It is `None` after a merge.
    pub tests_run: Option<usize>,
    /// The open journal is locked, which keeps other graders out of the folder until the outputs are written.
    pub(super) _journal_lock: Journal,
}

/// These values must be equal in all shards for them to be merged.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SharedSettings {
    /// This is the `JUDGING_VERSION` of the grader that wrote the shard. A shard file without the field has version 1.
    #[serde(default = "first_judging_version")]
    pub judging_version: u32,
    /// This is the number of students times the number of problems.
    pub slots: usize,
    pub problems: Hash,
    pub submissions: Hash,
    pub flags: Hash,
    /// This is true if the students' feedback may show the contents of hidden tests.
    pub reveals_tests: bool,
}

pub fn first_judging_version() -> u32 {
    1
}
