//! This module keeps the cache's paths out of the description of a failure.
//!
//! A program runs from a copy in the cache, in a working folder that is there too, and it may print either path: in a
//! usage message, say, or when a file is missing. Those paths mean nothing to its author, and a student should not be
//! shown the teacher's folders. Messages are clipped, so the paths must go before a message is made. Verdicts are
//! always decided on what the program really printed.

use super::checker::short_text;
use super::classify::{RunFault, RunLimits};
use super::judgement::Judgement;
use super::{Case, TestData, Worker};
use crate::compile::Runnable;
use crate::error::Result;
use crate::exec::Outcome;
use crate::text;

impl Worker<'_> {
    /// Replaces the path of the working folder with `.`.
    pub(super) fn without_working_folder(&self, printed: &[u8]) -> Vec<u8> {
        match self.working_folder() {
            Some(folder) => text::replace_bytes(printed, &folder.to_string_lossy(), "."),
            None => printed.to_vec(),
        }
    }

    fn without_cache_paths(&self, program: &Runnable, printed: &[u8]) -> Vec<u8> {
        program.with_own_paths(&self.without_working_folder(printed))
    }

    /// Returns the outcome with its standard error as a message should quote it.
    pub(super) fn outcome_to_quote(&self, program: &Runnable, outcome: &Outcome) -> Outcome {
        Outcome { stderr: self.without_cache_paths(program, &outcome.stderr), ..outcome.clone() }
    }

    /// Works like `RunLimits::fault`, for the submission that this worker has just run.
    pub(super) fn fault_of(&self, program: &Runnable, outcome: &Outcome, run_limits: RunLimits) -> Option<RunFault> {
        let fault = run_limits.fault(outcome, program.language())?;
        let quoted = run_limits.fault(&self.outcome_to_quote(program, outcome), program.language());
        Some(RunFault { message: quoted.map_or(fault.message, |quoted| quoted.message), ..fault })
    }
}

impl Case<'_> {
    /// If a rejected output holds a path of the cache, describes its failure again without the path, and returns the
    /// output as it should be quoted.
    pub(super) fn describe_without_cache_paths(
        self,
        worker: &mut Worker<'_>,
        program: &Runnable,
        output: &TestData,
        judgement: &mut Judgement,
    ) -> Result<Option<TestData>> {
        let Some(printed) = short_text(&*output.shared()?) else { return Ok(None) };
        let cleaned = worker.without_cache_paths(program, &printed);
        if cleaned == printed {
            return Ok(None);
        }
        let cleaned = TestData::of_bytes(&cleaned)?;
        if let Ok(again) = self.check_output(worker, &cleaned)
            && again.verdict == judgement.verdict
        {
            (judgement.message, judgement.student_message) = (again.message, again.student_message);
            judgement.difference = again.difference;
        }
        Ok(Some(cleaned))
    }
}
