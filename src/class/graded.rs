//! The results of grading a class, or one shard of it.

use serde::{Deserialize, Serialize};

use super::journal::Journal;
use crate::base::files::Hash;
use crate::report::records::ResultsOnDisk;

pub struct Graded {
    pub results: ResultsOnDisk,
    pub shared_settings: SharedSettings,
    /// Leaves out the tests whose results the journal had. It is `None` after a merge.
    pub tests_run: Option<usize>,
    /// The open journal is locked, which keeps other graders out of the folder until the outputs are written.
    pub(super) _journal_lock: Journal,
}

/// What must be equal in all shards for them to be merged.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SharedSettings {
    #[serde(default = "first_judging_version")]
    pub judging_version: u32,
    /// The number of students times the number of problems.
    pub slots: usize,
    pub problems: Hash,
    pub submissions: Hash,
    pub flags: Hash,
    /// Whether the students' feedback may show the contents of hidden tests.
    pub reveals_tests: bool,
}

fn first_judging_version() -> u32 {
    1
}
