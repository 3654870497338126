//! Judges a submission on any input, taking the answer from the reference. Each such judging is a "trial".

use std::sync::Arc;
use std::time::Duration;

use super::answers::relaxed;
use super::case::Case;
use super::classify::RunLimits;
use super::{PreparedProblem, TestData, UsualAnswers, Worker, sanitizer};
use crate::base::{Cancel, Diagnostic, Error, Result, files};
use crate::compile::Runnable;
use crate::model::{Failure, InputOrigin, Limits, Program, Usage, Verdict};

#[derive(Clone)]
pub struct DiffTester<'a> {
    pub prepared: &'a PreparedProblem,
    pub submission: Arc<Runnable>,
    pub limits: Limits,
    /// The CPU time limit for a brute-force reference. With `None`, the reference gets twice the problem's limit.
    pub reference_time_limit: Option<Duration>,
    /// Set only where the input format is a guess.
    pub sanitized_reference: Option<Arc<Runnable>>,
    /// If set, an input to which the reference gives an unusual answer counts as one on which it crashes.
    pub usual_answers: Option<UsualAnswers>,
    /// The problem once more for each further solution that the user trusts, with that one as its reference.
    pub other_references: &'a [PreparedProblem],
    /// The inputs that the user has said are not allowed.
    pub excluded_inputs: &'a [Vec<u8>],
}

pub enum Answer {
    Given(TestData),
    NoReference,
    /// The reference ran out of time or memory.
    ExceededLimits,
    Crashed(Error),
}

pub enum Objection {
    Invalid,
    /// The trusted solution of this name disagrees with the reference.
    Disputed(String),
}

pub enum TrialResult {
    Passed { usage: Usage, output: TestData },
    Failed(Box<Failure>),
}

impl TrialResult {
    pub fn is_a_timeout(&self) -> bool {
        matches!(self, Self::Failed(failure) if failure.result.verdict == Verdict::Tle)
    }
}

impl<'a> DiffTester<'a> {
    pub fn new(
        prepared: &'a PreparedProblem,
        submission: Arc<Runnable>,
        reference_time_limit: Option<Duration>,
    ) -> Self {
        let limits = prepared.problem.limits_for(submission.language());
        Self {
            prepared,
            submission,
            limits,
            reference_time_limit,
            sanitized_reference: None,
            usual_answers: None,
            other_references: &[],
            excluded_inputs: &[],
        }
    }

    pub fn with_submission(&self, submission: Arc<Runnable>) -> Self {
        Self { limits: self.prepared.problem.limits_for(submission.language()), submission, ..self.clone() }
    }

    /// Whether the sanitized reference crashes on the input, as it does on reading past an array. A trusted solution
    /// does that only if the input is invalid.
    pub fn trips_a_sanitizer(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &TestData,
        cancel: &Cancel,
    ) -> Result<bool> {
        let Some(reference) = &self.sanitized_reference else { return Ok(false) };
        let limits = RunLimits::new(self.prepared.problem.limits_for(reference.language()), None);
        let run = Case::new(self.prepared, name, input, &TestData::empty(), cancel).run(worker, reference, limits)?;
        Ok(run.judgement.is_some_and(|judgement| judgement.verdict == Verdict::Re))
    }

    /// Returns why the input is not to be used, if the user or a trusted solution speaks against it.
    pub fn objection_to(
        &self,
        worker: &mut Worker<'_>,
        failure: &Failure,
        cancel: &Cancel,
    ) -> Result<Option<Objection>> {
        let (name, input) = (&failure.result.name, TestData::of_bytes(&failure.input)?);
        // Where the reference has given no answer in time, its sanitized build would only take far longer.
        if self.excluded_inputs.contains(&failure.input)
            || (failure.expected.is_some() && self.trips_a_sanitizer(worker, name, &input, cancel)?)
        {
            return Ok(Some(Objection::Invalid));
        }
        let answer = failure.expected.as_deref().map(TestData::of_bytes).transpose()?;
        Ok(self.dissenter(worker, name, &input, answer.as_ref(), cancel)?.map(Objection::Disputed))
    }

    /// Returns the name of another trusted solution that crashes on the input, or contradicts the answer. One that
    /// exceeds a limit has no opinion.
    pub fn dissenter(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &TestData,
        answer: Option<&TestData>,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        for other in self.other_references {
            let tester = Self { prepared: other, usual_answers: None, ..self.clone() };
            let disagrees = match (tester.answer(worker, name, input, cancel)?, answer) {
                (Answer::Crashed(_), _) => true,
                (Answer::Given(output), Some(answer)) => {
                    self.prepared.rejection_of_output(worker, name, input, answer, &output)?.is_some()
                }
                _ => false,
            };
            if disagrees {
                return Ok(other.problem.reference.as_ref().map(Program::name));
            }
        }
        Ok(None)
    }

    /// Runs the reference on the input, with relaxed limits.
    pub fn answer(&self, worker: &mut Worker<'_>, name: &str, input: &TestData, cancel: &Cancel) -> Result<Answer> {
        let prepared = self.prepared;
        if !prepared.problem.uses_answers() {
            return Ok(Answer::Given(TestData::empty()));
        } else if prepared.problem.lacks_a_reference() {
            return Ok(Answer::NoReference);
        }
        let relaxed =
            |limits: Limits| Limits { time: self.reference_time_limit.unwrap_or(2 * limits.time), ..relaxed(limits) };
        Ok(match prepared.run_reference(worker, input, relaxed, name, cancel)? {
            Ok(output) => match &self.usual_answers {
                Some(usual) if !usual.includes(&output, input)? => {
                    Answer::Crashed(Diagnostic::error(format!("the reference has no real answer to {name}")).into())
                }
                _ => Answer::Given(output),
            },
            Err((Verdict::Je, error)) => return Err(error),
            Err((Verdict::Tle | Verdict::Mle, _)) => Answer::ExceededLimits,
            Err((_, error)) => Answer::Crashed(error),
        })
    }

    /// Judges the submission on one input. Without an answer, it can only fail by crashing or by exceeding the time or
    /// memory limit, unless a checker may judge the output alone.
    pub fn trial(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &TestData,
        answer: Option<&TestData>,
        cancel: &Cancel,
    ) -> Result<TrialResult> {
        let nothing = TestData::empty();
        let case = Case::new(self.prepared, name, input, answer.unwrap_or(&nothing), cancel);
        let run = case.run(worker, &self.submission, RunLimits::new(self.limits, Some(case.answer.size()?)));
        let run = run.map_err(|error| attach_files_to_error(worker, error, &[("input", input)]))?;
        let usage = run.outcome.usage;
        let needs_no_answer =
            |verdict: Verdict| matches!(verdict, Verdict::Re | Verdict::Tle | Verdict::Mle | Verdict::Je);
        let problem = &self.prepared.problem;
        let checks_alone = problem.output.checks_without_an_answer && problem.lacks_a_reference();
        let has_failed = run.judgement.as_ref().is_some_and(|judgement| needs_no_answer(judgement.verdict));
        if answer.is_none() && !checks_alone && !has_failed {
            return Ok(TrialResult::Passed { usage, output: run.output });
        }
        let printed = run.output.clone();
        let case = Case { answer: answer.unwrap_or(&printed), ..case };
        let named_data = [("input", input), ("output", &printed), ("answer", case.answer)];
        let judged = case.judge_run(worker, &self.submission, self.limits, run);
        let (result, output) = judged.map_err(|error| attach_files_to_error(worker, error, &named_data))?;
        if result.verdict == Verdict::Ac {
            return Ok(TrialResult::Passed { usage, output });
        }
        let expected = answer.filter(|_| problem.uses_answers()).map(TestData::bytes).transpose()?;
        let (input, output) = (input.bytes()?, output.bytes()?);
        let is_sanitized = sanitizer::is_built_into(&self.submission);
        let failure =
            Failure { input, expected, output, result, is_sanitized, needs_pypy: false, origin: InputOrigin::Seed };
        Ok(TrialResult::Failed(Box::new(failure)))
    }
}

/// If the error blames one of the problem's programs, such as its checker, saves the data on which that program failed
/// and adds the paths to the message. A random input would otherwise be lost.
pub fn attach_files_to_error(worker: &Worker<'_>, error: Error, named_data: &[(&str, &TestData)]) -> Error {
    let Error::Invalid(mut fault) = error else { return error };
    let contents = named_data.iter().map(|(what, data)| Ok((format!("{what}.txt"), data.bytes()?)));
    match contents.collect::<Result<Vec<_>>>().and_then(|contents| worker.engine.cache.folder_with(&contents)) {
        Ok(folder) => {
            for (what, _) in named_data {
                fault.message +=
                    &format!("; the {what} is in {}", files::display_path(&folder.join(format!("{what}.txt"))));
            }
            Error::Invalid(fault)
        }
        Err(error) => error,
    }
}
