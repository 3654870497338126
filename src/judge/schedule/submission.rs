//! This module describes a program that is waiting to be judged.

use std::sync::Arc;

use crate::judge::PreparedProblem;
use crate::model::{Expectation, Program};

/// A `Submission` is a program to judge, with its problem and the outcome that is expected of it.
pub struct Submission {
    pub prepared: Arc<PreparedProblem>,
    pub program: Program,
    pub name: String,
    pub expected: Expectation,
    /// If this is true, a failed test skips the later tests that can no longer change the score. Groups (subtasks) that
    /// do not depend on the failed one are still judged. An `expected` outcome that is about every test overrides this.
    pub stop_at_failure: bool,
    /// This is true for one of the problem's own solutions. Those may use the problem's other files, and a missing
    /// toolchain for them is not an error.
    pub belongs_to_problem: bool,
}

impl Submission {
    /// Makes a user's submission, which is expected to be accepted and has `stop_at_failure` set.
    pub fn new(prepared: Arc<PreparedProblem>, program: Program) -> Self {
        let (name, expected) = (program.name(), Expectation::accepted());
        Self { prepared, program, name, expected, stop_at_failure: true, belongs_to_problem: false }
    }
}
