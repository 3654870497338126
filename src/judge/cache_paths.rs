//! This module keeps the cache's paths out of the description of a failure.
//!
//! The cache holds both the copy of a program that is run and the scratch folder in which it runs. The program may
//! print either path, for example in a usage message or when a file is missing. Those paths mean nothing to its author,
//! and a student should not be shown the teacher's folders. A message may cut a long path short, after which it could
//! not be found, so paths are replaced before the message is made. Verdicts are always decided on what the program
//! really printed.

use super::checker::short_text;
use super::classify::{RunFault, RunLimits};
use super::judgement::Judgement;
use super::{Case, TestData, Worker};
use crate::compile::Runnable;
use crate::error::Result;
use crate::exec::Outcome;
use crate::text;

impl Worker<'_> {
    /// Replaces the path of the scratch folder with `.`.
    pub(super) fn without_scratch_folder(&self, printed: &[u8]) -> Vec<u8> {
        match self.scratch_folder() {
            Some(folder) => text::replace_bytes(printed, &folder.to_string_lossy(), "."),
            None => printed.to_vec(),
        }
    }

    fn without_cache_paths(&self, program: &Runnable, printed: &[u8]) -> Vec<u8> {
        program.with_own_paths(&self.without_scratch_folder(printed))
    }

    /// Returns a copy of the outcome whose standard error has none of the cache's paths.
    pub(super) fn outcome_without_cache_paths(&self, program: &Runnable, outcome: &Outcome) -> Outcome {
        Outcome { stderr: self.without_cache_paths(program, &outcome.stderr), ..outcome.clone() }
    }

    /// Returns the exceeded limit or the crash of the submission that this worker has just run. The verdict comes from
    /// its real standard error, and the message from a copy without the cache's paths.
    pub(super) fn fault_of(&self, program: &Runnable, outcome: &Outcome, run_limits: RunLimits) -> Option<RunFault> {
        let fault = run_limits.fault(outcome, program.language())?;
        let for_display = run_limits.fault(&self.outcome_without_cache_paths(program, outcome), program.language());
        Some(RunFault { message: for_display.map_or(fault.message, |it| it.message), ..fault })
    }
}

impl Case<'_> {
    /// If a rejected output holds a path of the cache, rewrites the judgement's message and difference without that
    /// path, and returns the output without it. Returns `None` if there is no such path or the output is long.
    pub(super) fn describe_without_cache_paths(
        self,
        worker: &mut Worker<'_>,
        program: &Runnable,
        output: &TestData,
        judgement: &mut Judgement,
    ) -> Result<Option<TestData>> {
        let Some(printed) = short_text(&*output.shared()?) else { return Ok(None) };
        let shown_output = worker.without_cache_paths(program, &printed);
        if shown_output == printed {
            return Ok(None);
        }
        let shown_output = TestData::of_bytes(&shown_output)?;
        // The verdict is already decided, so the first description stays if this check fails or disagrees with it.
        if let Ok(again) = self.check_output(worker, &shown_output)
            && again.verdict == judgement.verdict
        {
            (judgement.message, judgement.student_message) = (again.message, again.student_message);
            judgement.difference = again.difference;
        }
        Ok(Some(shown_output))
    }
}
