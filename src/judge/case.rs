//! Judging one program on one test.

use std::fs::File;

use super::engine::Ran;
use super::ruling::Allowance;
use super::{Bench, Data, Worker, symptoms};
use crate::cancel::Cancel;
use crate::compare::{self, Kind};
use crate::compile::Runnable;
use crate::error::{Context, Error, Result};
use crate::model::{CompareMode, Difference, Evidence, Limits, Problem, TestResult, Verdict};
use crate::text::Excerpt;
use crate::units::Size;

/// What a comparison or a limit says of a run.
pub struct Finding {
    pub verdict: Verdict,
    pub message: String,
    pub difference: Option<Difference>,
    pub hint: Option<&'static str>,
}

impl Finding {
    pub fn new(verdict: Verdict, message: String) -> Self {
        Self { verdict, message, difference: None, hint: None }
    }
}

pub fn judge_test(
    worker: &mut Worker<'_>,
    bench: &Bench,
    index: usize,
    program: &Runnable,
    limits: Limits,
    cancel: &Cancel,
) -> Result<TestResult> {
    let test = &bench.problem.tests[index];
    let (input, answer) = (bench.input(worker, index)?, bench.answer(worker, index)?);
    let expected = answer.open()?;
    let allowance = Allowance::new(limits, Some(Size(expected.metadata().trying_to("read an answer")?.len())));
    let Ran { outcome, output } = worker.run(program, &[], &input, allowance, cancel)?;
    let finding = match allowance.fault(&outcome, program.language()) {
        Some(fault) => Finding::new(fault.verdict, fault.message),
        None => compare_output(worker, &bench.problem, &answer, &expected, &output)?,
    };
    match finding.verdict {
        Verdict::Je => return Err(Error::Machine(finding.message)),
        Verdict::Re => worker.vouch_for(program)?,
        _ => {}
    }
    let accepted = finding.verdict == Verdict::Ac;
    let mut evidence = None;
    if !accepted {
        evidence = Some(Box::new(Evidence {
            input: Excerpt::of_file(&input.open()?).trying_to("read an input")?,
            input_file: test.input_file.clone().filter(|file| file.exists()).or_else(|| input.path().map(Into::into)),
            difference: finding.difference,
            stderr: symptoms::shortened(&program.readable_stderr(&outcome.stderr)),
            hint: finding.hint.or_else(|| symptoms::hint(finding.verdict, &outcome)).map(str::to_owned),
        }));
    }
    Ok(TestResult {
        name: test.name.clone(),
        verdict: finding.verdict,
        share: f64::from(accepted),
        usage: Some(outcome.usage),
        message: finding.message,
        evidence,
    })
}

/// `expected` is `answer`, already open.
pub fn compare_output(
    worker: &Worker<'_>,
    problem: &Problem,
    answer: &Data,
    expected: &File,
    output: &File,
) -> Result<Finding> {
    let comparison = problem.comparison();
    let against = |expected: &File| {
        let Some(mismatch) = compare::compare_files(expected, output, &comparison).trying_to("compare the output")?
        else {
            return Ok(Finding::new(Verdict::Ac, String::new()));
        };
        let difference = compare::describe(expected, output, mismatch).trying_to("compare the output")?;
        let verdict = if mismatch.kind == Kind::Layout { Verdict::Pe } else { Verdict::Wa };
        Ok(Finding { message: difference.summary.clone(), difference: Some(difference), verdict, hint: None })
    };
    let mut finding = against(expected)?;
    if finding.verdict == Verdict::Ac || problem.binary {
        return Ok(finding);
    }
    // Most answers match as they are, so only now is it worth asking how this one was saved.
    let flaws = answer.flaws()?;
    if flaws.hinders_comparison() {
        return against(&answer.without(flaws, worker.engine.cache)?.open()?);
    }
    if comparison.mode == CompareMode::Exact && flaws.description().is_some() {
        finding.hint = Some("the answer file has CRLF line ends or a byte-order mark, and `exact` compares bytes");
    }
    Ok(finding)
}
