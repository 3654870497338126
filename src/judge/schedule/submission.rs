//! Describes a program that is waiting to be judged.

use std::sync::Arc;

use crate::base::Result;
use crate::compile::Build;
use crate::events::Event;
use crate::judge::{Engine, PreparedProblem, Worker};
use crate::model::{Expectation, Program, TestResult};

pub struct Submission {
    pub prepared: Arc<PreparedProblem>,
    pub program: Program,
    pub name: String,
    pub expected: Expectation,
    /// Whether a failed test skips the later tests that can no longer change the score. Groups (subtasks) that do not
    /// depend on the failed one are still judged. An `expected` outcome that is about every test overrides this.
    pub stop_at_failure: bool,
    /// The problem's own solutions may use its other files, and a missing toolchain for them is not an error.
    pub belongs_to_problem: bool,
}

impl Submission {
    pub fn new(prepared: Arc<PreparedProblem>, program: Program) -> Self {
        let (name, expected) = (program.name(), Expectation::accepted());
        Self { prepared, program, name, expected, stop_at_failure: true, belongs_to_problem: false }
    }

    /// Builds the program, and reports when that starts and how it ends.
    pub fn build(&self, worker: &mut Worker<'_>) -> Result<Build> {
        let (problem, submission) = (&self.prepared.problem.id, &self.name);
        worker.engine.report(Event::BuildStart { problem, submission });
        let build = worker.build(&self.program, &self.prepared.problem.run.profile, self.belongs_to_problem);
        let (message, hint) = match &build {
            Ok(Build::Ready(_)) => (String::new(), None),
            Ok(Build::Refused(error)) => (error.message.clone(), error.hint.as_deref()),
            Err(error) => (error.to_string(), None),
        };
        let ok = matches!(build, Ok(Build::Ready(_)));
        worker.engine.report(Event::BuildEnd { problem, submission, ok, message: &message, hint });
        build
    }

    pub fn report_test_start(&self, engine: &Engine<'_>, test: usize) {
        let (problem, name) = (&self.prepared.problem.id, &self.prepared.problem.tests[test].name);
        engine.report(Event::TestStart { problem, submission: &self.name, name });
    }

    pub fn report_test_end(&self, engine: &Engine<'_>, test: &TestResult, retried: bool) {
        engine.report(Event::TestEnd { problem: &self.prepared.problem.id, submission: &self.name, retried, test });
    }
}
