//! Goes on past a TLE, to look for a wrong answer too. Python that is too slow is tried with PyPy.

use std::time::Duration;

use super::FindFailure;
use crate::base::{Cancel, Result};
use crate::compile::Build;
use crate::judge::{DiffTester, Example, TestData, TrialResult, Worker};
use crate::model::{Failure, Limits, Program, Verdict};
use crate::search::shrinking::depends_on_the_answer;

pub const PYPY: &str = "pypy";

/// What PyPy makes of an input that is too slow for CPython.
pub enum WithPypy {
    Passes {
        cpu: Duration,
    },
    AnswersWrongly(Box<Failure>),
    /// It does not apply, is not installed, or fails too.
    IsNoHelp,
}

impl<'a> FindFailure<'a> {
    pub fn try_pypy(&mut self, worker: &mut Worker<'_>, timeout: &Failure) -> Result<WithPypy> {
        // With `-l python`, the user has asked for CPython.
        let is_cpython = self.tester.submission.language().is_some_and(|language| language.name == "python");
        let program = Program { language: Some(PYPY.to_owned()), ..self.program.clone() };
        let profile = &self.tester.prepared.problem.run.profile;
        let build = (is_cpython && self.program.language.is_none()).then(|| worker.build(&program, profile, false));
        let Some(Ok(Build::Ready(runnable))) = build else { return Ok(WithPypy::IsNoHelp) };
        self.pypy = Some(self.tester.with_submission(runnable));
        let (input, answer) =
            (TestData::of_bytes(&timeout.input)?, timeout.expected.as_deref().map(TestData::of_bytes));
        let (name, cancel) = (&timeout.result.name, &worker.engine.cancel);
        Ok(match self.trial_with_pypy(worker, name, &input, answer.transpose()?.as_ref(), cancel)? {
            Some(TrialResult::Passed { usage, .. }) => WithPypy::Passes { cpu: usage.cpu },
            Some(TrialResult::Failed(failure)) => {
                WithPypy::AnswersWrongly(Box::new(Failure { origin: timeout.origin.clone(), ..*failure }))
            }
            None => {
                self.pypy = None;
                WithPypy::IsNoHelp
            }
        })
    }

    /// From now on a round that times out is passed over, and so is given little time.
    pub fn pass_over_timeouts(&mut self) {
        let startup = self.tally().lowest_cpu_time.unwrap_or_default();
        let time = (self.tester.limits.time / 10 + 2 * startup).min(self.tester.limits.time);
        self.impatient = Some(DiffTester { limits: Limits { time, ..self.tester.limits }, ..self.tester.clone() });
    }

    /// Returns `None` if the submission times out and that is passed over.
    pub(super) fn trial_past_timeouts(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &TestData,
        answer: Option<&TestData>,
        cancel: &Cancel,
    ) -> Result<Option<TrialResult>> {
        let Some(impatient) = &self.impatient else {
            return self.tester.trial(worker, name, input, answer, cancel).map(Some);
        };
        if !self.hangs.is_expected_on(input)? {
            let trial = impatient.trial(worker, name, input, answer, cancel)?;
            self.hangs.note(input, trial.is_a_timeout())?;
            match trial {
                TrialResult::Failed(failure) if failure.result.verdict == Verdict::Tle => {
                    let smallest = &mut self.tally().smallest_timeout;
                    if smallest.as_ref().is_none_or(|it| failure.input.len() < it.input.len()) {
                        *smallest = Some(Example::of(&failure));
                    }
                }
                _ => return Ok(Some(trial)),
            }
        }
        self.trial_with_pypy(worker, name, input, answer, cancel)
    }

    /// PyPy has other libraries, and other limits on memory and recursion. So of its failures only a wrong answer counts.
    fn trial_with_pypy(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &TestData,
        answer: Option<&TestData>,
        cancel: &Cancel,
    ) -> Result<Option<TrialResult>> {
        let Some(pypy) = &self.pypy else { return Ok(None) };
        Ok(match pypy.trial(worker, name, input, answer, cancel)? {
            TrialResult::Failed(failure) => depends_on_the_answer(&failure.result)
                .then(|| TrialResult::Failed(Box::new(Failure { needs_pypy: true, ..*failure }))),
            passed @ TrialResult::Passed { .. } => Some(passed),
        })
    }
}
