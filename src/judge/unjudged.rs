//! Runs a program on an input that has no answer. It can crash or exceed a limit, but its output is not checked.

use super::case::{Case, Run};
use super::classify::RunLimits;
use super::judgement::Judgement;
use super::{PreparedProblem, TestData, TextsKept, Worker};
use crate::base::Result;
use crate::compile::Runnable;
use crate::model::{Test, TestResult, Verdict};

/// Runs the program on one of `Problem::unanswered`. If it ends normally, the verdict is SKIP.
pub fn run_unanswered(
    worker: &mut Worker<'_>,
    prepared: &PreparedProblem,
    test: &Test,
    program: &Runnable,
) -> Result<TestResult> {
    let (limits, cancel) = (prepared.problem.limits_for(program.language()), &worker.engine.cancel);
    let saved_input = prepared.raw_input(worker, test)?;
    let input = prepared.cleaned_input(worker, &saved_input)?;
    let no_answer = TestData::empty();
    let case = Case { texts_kept: TextsKept::All, ..Case::new(prepared, &test.name, &input, &no_answer, cancel) };
    let run = case.run(worker, program, RunLimits::new(limits, Some(Default::default())))?;
    let not_judged = || Judgement::new(Verdict::Skip, "there is no answer to compare with".to_owned());
    let run = Run { judgement: Some(run.judgement.unwrap_or_else(not_judged)), ..run };
    let (mut result, _) = case.judge_run(worker, program, limits, run)?;
    result.texts.iter_mut().for_each(|texts| texts.expected = None);
    Ok(result)
}
