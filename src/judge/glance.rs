//! Runs a program on an example as quickly as can be, to learn only whether it passes and what it prints. No verdict
//! comes from here.

use std::time::Duration;

use super::{Case, DiffTester, RunLimits, TestData, Worker, compare};
use crate::base::{Error, Result, Size};
use crate::compile::Runnable;
use crate::model::{Failure, Verdict};

/// An input with its answer, and what a submission made of it.
#[derive(Clone)]
pub struct Example {
    /// The name of the test, or any other for an input that is none.
    pub name: String,
    pub input: Vec<u8>,
    /// Without one, a program passes by ending normally.
    pub answer: Option<Vec<u8>>,
    pub run: Glance,
}

#[derive(Clone)]
pub struct Glance {
    pub passes: bool,
    /// The verdict that a crash or a limit has earned.
    pub fault: Option<Verdict>,
    pub output: Vec<u8>,
    pub time: Duration,
}

impl Example {
    pub fn untried(name: &str, input: Vec<u8>, answer: Option<Vec<u8>>) -> Self {
        let run = Glance { passes: false, fault: None, output: Vec::new(), time: Duration::ZERO };
        Self { name: name.to_owned(), input, answer, run }
    }

    pub fn of(Failure { input, expected, output, result, .. }: &Failure) -> Self {
        let (fault, time) = (Some(result.verdict).filter(is_a_fault), result.usage.unwrap_or_default().cpu);
        let run = Glance { passes: false, fault, output: output.clone(), time };
        Self { name: result.name.clone(), input: input.clone(), answer: expected.clone(), run }
    }
}

fn is_a_fault(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Re | Verdict::Tle | Verdict::Mle | Verdict::Ole)
}

impl Glance {
    pub fn is_like(&self, other: &Self) -> bool {
        self.passes == other.passes
            && self.fault == other.fault
            && (self.fault.is_some() || self.output == other.output)
    }
}

impl DiffTester<'_> {
    pub fn glance(
        &self,
        worker: &mut Worker<'_>,
        program: &Runnable,
        Example { name, input, answer, .. }: &Example,
        time: Duration,
    ) -> Result<Glance> {
        let (problem, cancel) = (&self.prepared.problem, &worker.engine.cancel);
        let expected = answer.as_deref().unwrap_or_default();
        let (input, answer_data) = (TestData::of_bytes(input)?, TestData::of_bytes(expected)?);
        let case = Case::new(self.prepared, name, &input, &answer_data, cancel);
        let output_limit = Size(Size::mib(2).0 + 2 * expected.len() as u64);
        let limits = RunLimits { time: time.min(self.limits.time), memory: self.limits.memory, output: output_limit };
        let run = case.run(worker, program, limits)?;
        let (output, time) = (run.output.bytes()?, run.outcome.usage.cpu);
        let rules = &problem.output;
        let is_plain = rules.checker.is_none() && rules.interactor.is_none() && !rules.ignores_prompts;
        let run = if rules.ignores_exit_status { case.excuse_bad_ending(worker, program, run)? } else { run };
        let fault = run.judgement.as_ref().map(|it| it.verdict).filter(is_a_fault);
        let passes = match answer {
            _ if fault.is_some() => false,
            None => true,
            Some(_) if is_plain => {
                run.judgement.is_none() && compare::matches(expected, &output, &problem.comparison(name))
            }
            Some(_) => match case.judge_run(worker, program, self.limits, run) {
                // A checker may give up on a mutant's output.
                Err(Error::Invalid(_)) => false,
                judged => judged?.0.verdict == Verdict::Ac,
            },
        };
        Ok(Glance { passes, fault, output, time })
    }
}
