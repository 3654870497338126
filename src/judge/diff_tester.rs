//! Differential testing: compares a submission with the reference on an input that is not one of the tests.

use std::sync::Arc;
use std::time::Duration;

use super::case::Case;
use super::classify::RunLimits;
use super::{PreparedProblem, TestData, Worker};
use crate::cancel::Cancel;
use crate::compile::Runnable;
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Failure, Limits, Verdict};

/// Judges one submission on arbitrary inputs, taking the answers from the reference.
#[derive(Clone)]
pub struct DiffTester<'a> {
    pub prepared: &'a PreparedProblem,
    pub submission: Arc<Runnable>,
    pub limits: Limits,
    /// The CPU time limit for a brute-force reference. With `None`, the reference gets twice the problem's limit.
    pub reference_time_limit: Option<Duration>,
}

/// The result of asking the reference for an input's answer.
pub enum Answer {
    Given(TestData),
    /// The reference ran out of time or memory.
    OutOfReach,
    Crashed(Error),
}

/// How the submission did on one input.
pub enum TrialResult {
    /// The submission passed, using this much CPU time.
    Passed(Duration),
    Failed(Box<Failure>),
}

impl<'a> DiffTester<'a> {
    pub fn new(
        prepared: &'a PreparedProblem,
        submission: Arc<Runnable>,
        reference_time_limit: Option<Duration>,
    ) -> Self {
        Self { prepared, limits: prepared.problem.limits_for(submission.language()), submission, reference_time_limit }
    }

    /// Runs the reference on the input, with relaxed limits.
    pub fn answer(&self, worker: &mut Worker<'_>, name: &str, input: &TestData, cancel: &Cancel) -> Result<Answer> {
        let prepared = self.prepared;
        if !prepared.problem.uses_answers() {
            return Ok(Answer::Given(TestData::nothing()));
        }
        let relaxed = |limits: Limits| Limits {
            time: self.reference_time_limit.unwrap_or(2 * limits.time),
            memory: limits.memory.max(RunLimits::HELPER.memory),
            output: None,
        };
        Ok(match prepared.run_reference(worker, input, relaxed, name, cancel)? {
            Ok(output) => Answer::Given(output),
            Err((Verdict::Je, error)) => return Err(error),
            Err((Verdict::Tle | Verdict::Mle, _)) => Answer::OutOfReach,
            Err((_, error)) => Answer::Crashed(error),
        })
    }

    /// Judges the submission on one input. Without an answer, it can only fail by crashing or by exceeding the time or
    /// memory limit.
    pub fn trial(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &TestData,
        answer: Option<&TestData>,
        cancel: &Cancel,
    ) -> Result<TrialResult> {
        let nothing = TestData::nothing();
        let case = Case::new(self.prepared, name, input, answer.unwrap_or(&nothing), cancel);
        let run = case.run(worker, &self.submission, RunLimits::new(self.limits, Some(case.answer.size()?)));
        let run = run.map_err(|error| with_files(worker, error, &[("input", input)]))?;
        let cpu = run.outcome.usage.cpu;
        let is_plain_fault =
            |verdict: Verdict| matches!(verdict, Verdict::Re | Verdict::Tle | Verdict::Mle | Verdict::Je);
        if answer.is_none() && !run.judgement.as_ref().is_some_and(|judgement| is_plain_fault(judgement.verdict)) {
            return Ok(TrialResult::Passed(cpu));
        }
        let printed = run.output.clone();
        let kept = [("input", input), ("output", &printed), ("answer", case.answer)];
        let concluded = case.conclude(worker, &self.submission, self.limits, run);
        let (result, output) = concluded.map_err(|error| with_files(worker, error, &kept))?;
        if result.verdict == Verdict::Ac {
            return Ok(TrialResult::Passed(cpu));
        }
        let expected = answer.filter(|_| self.prepared.problem.uses_answers()).map(TestData::bytes).transpose()?;
        Ok(TrialResult::Failed(Box::new(Failure { input: input.bytes()?, expected, output: output.bytes()?, result })))
    }
}

/// Saves the files on which one of the problem's programs has failed, and adds their paths to the error. A random input
/// would otherwise be lost.
pub fn with_files(worker: &Worker<'_>, error: Error, kept: &[(&str, &TestData)]) -> Error {
    let Error::Invalid(mut fault) = error else { return error };
    let contents = kept.iter().map(|(what, data)| Ok((format!("{what}.txt"), data.bytes()?)));
    match contents.collect::<Result<Vec<_>>>().and_then(|contents| worker.engine.cache.folder_with(&contents)) {
        Ok(folder) => {
            for (what, _) in kept {
                fault.message += &format!("; the {what} is in {}", files::shown(&folder.join(format!("{what}.txt"))));
            }
            Error::Invalid(fault)
        }
        Err(error) => error,
    }
}
