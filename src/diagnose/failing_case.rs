//! Finds the first case that goes wrong in a test of many cases, and runs that case on its own.
//!
//! The input format says where each case's input ends, but not where its answer does. Unless the answer has one line
//! for each case, or a reference solution can give it, that is learned by running the program on the first few cases
//! and counting the lines that it prints.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use crate::base::{Cancel, Diagnostics, Size};
use crate::compile::Runnable;
use crate::infer::{Boldness, Sample};
use crate::inputs::Cases;
use crate::judge::schedule::Submission;
use crate::judge::{Case, PreparedProblem, RunLimits, TestData, Worker, compare};
use crate::model::{CompareMode, Comparison, DeclaredInput, Difference, FailingCase, NearMiss, TestResult, Verdict};
use crate::search::formats;

/// The user is waiting to see the failure, so a larger input is not examined, and the runs get only this long in all.
const MAX_INPUT: Size = Size::mib(4);
const TIME_LIMIT: Duration = Duration::from_secs(3);
/// Besides the shortest test, only those up to this many bytes are used to infer the format.
const MAX_SAMPLE_BYTES: usize = 16 * 1024;

struct SplitTest<'a> {
    prepared: &'a PreparedProblem,
    program: &'a Runnable,
    name: &'a str,
    cases: Cases<'a>,
    /// The lines of the whole test's answer.
    answer: Vec<&'a [u8]>,
    cancel: Cancel,
}

pub fn find(
    worker: &mut Worker<'_>,
    submission: &Submission,
    program: &Runnable,
    failed: &TestResult,
) -> Option<FailingCase> {
    let (prepared, problem) = (&*submission.prepared, &submission.prepared.problem);
    let evidence = failed.evidence.as_ref()?;
    let is_explained = matches!(evidence.near_miss, Some(NearMiss::LetterCase | NearMiss::Rounding { .. }));
    if failed.verdict != Verdict::Wa
        || is_explained
        || problem.output.interactor.is_some()
        || evidence.input.size > MAX_INPUT
    {
        return None;
    }
    let index = problem.tests.iter().position(|test| test.name == failed.name)?;
    let answer =
        prepared.answer(worker, index).ok().filter(|answer| answer.size().is_ok_and(|size| size <= MAX_INPUT))?;
    let answer = prepared.cleaned(worker, &answer).and_then(|answer| answer.bytes()).ok()?;
    let answer = lines_of(&answer);
    if answer.len() < 2 {
        return None;
    }
    let input = Sample::new(&failed.name, &prepared.input(worker, index).and_then(|input| input.bytes()).ok()?)?;
    let declared = format_of(submission)?;
    let cases =
        declared.format.cases(input.text.as_bytes()).filter(|cases| (2..=answer.len()).contains(&cases.count()))?;
    let cancel = worker.engine.cancel.with_time_limit(TIME_LIMIT);
    let test = SplitTest { prepared, program, name: &failed.name, cases, answer, cancel };
    let can_judge_some_cases = test.answer.len() == test.cases.count() || problem.reference.is_some();
    let (case, passes_alone) = match &evidence.difference {
        Some(difference) if !can_judge_some_cases => test.find_by_line(worker, difference)?,
        _ => test.find_by_judging(worker)?,
    };
    // Debugging output is in every case, and says nothing about any one of them.
    let has_debugging_output =
        matches!(evidence.near_miss, Some(NearMiss::ExtraLines { count, .. }) if count >= test.cases.count());
    if has_debugging_output || (!test.cases.look_separate() && !test.behave_as_separate(worker, case)) {
        return None;
    }
    let input = test.cases.input_of(case..case + 1);
    let file = worker.engine.keep_in_cache(&input).ok()?;
    Some(FailingCase { number: case + 1, count: test.cases.count(), input, file, passes_alone })
}

/// Returns the declared input format, or else one that is inferred from the tests and the source.
fn format_of(submission: &Submission) -> Option<Arc<DeclaredInput>> {
    let (problem, ignored) = (&submission.prepared.problem, Diagnostics::default());
    problem.input.declared.clone().or_else(|| {
        let mut evidence = formats::gather_evidence(problem, &[&submission.program], None, &ignored);
        let short = evidence.samples.iter().take_while(|sample| sample.text.len() <= MAX_SAMPLE_BYTES).count();
        evidence.samples.truncate(short.max(1));
        let inferred = formats::inferred_inputs(&mut evidence, &[Boldness::Unlimited], problem, &ignored);
        Some(inferred.ok()?.swap_remove(0).input)
    })
}

fn lines_of(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
        .take(text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').count())
        .collect()
}

impl SplitTest<'_> {
    /// Finds the case whose output holds the first difference, and says whether it passes on its own.
    fn find_by_line(&self, worker: &mut Worker<'_>, difference: &Difference) -> Option<(usize, bool)> {
        let line = difference.line?;
        let mut lines_after = |cases: usize| Some(lines_of(&self.output_on(worker, 0..cases)?).len());
        let case = first_where(self.cases.count(), |case| Some(lines_after(case + 1)? >= line))?;
        let start = if case == 0 { 0 } else { lines_after(case)? };
        // A word where a number is expected, or the reverse, may mean that the case before has left out its last line.
        let is_a_number = |token: &String| token.parse::<f64>().is_ok();
        let is_of_another_kind =
            difference.sides.as_ref().is_none_or(|(wanted, got)| is_a_number(wanted) != is_a_number(got));
        if case > 0 && line == start + 1 && is_of_another_kind {
            return None;
        }
        // The first case has nothing before it that could leave state behind.
        let alone = if case == 0 { None } else { self.output_on(worker, case..case + 1) };
        let passes_alone = alone.is_some_and(|output| {
            let end = start + lines_of(&output).len();
            end >= line && self.answer.get(start..end).is_some_and(|answer| self.is_right(&answer.concat(), &output))
        });
        Some((case, passes_alone))
    }

    /// Works like `find_by_line`, but judges the program on the first few cases. That is exact, where it is possible.
    fn find_by_judging(&self, worker: &mut Worker<'_>) -> Option<(usize, bool)> {
        let case = first_where(self.cases.count(), |case| Some(!self.passes(worker, 0..case + 1)?))?;
        Some((case, case > 0 && self.passes(worker, case..case + 1) == Some(true)))
    }

    /// Whether other cases are right without the cases before them, which the rows of one long case rarely are.
    fn behave_as_separate(&self, worker: &mut Worker<'_>, failing: usize) -> bool {
        let others = (1..self.cases.count()).rev().filter(|&case| case != failing).take(3);
        others.filter(|&case| self.passes(worker, case..case + 1) == Some(true)).count() >= 2
    }

    /// Judges the program on some of the cases. Returns `None` if their answer cannot be told from that of the others.
    fn passes(&self, worker: &mut Worker<'_>, cases: Range<usize>) -> Option<bool> {
        let problem = &self.prepared.problem;
        let input = TestData::of_bytes(&self.cases.input_of(cases.clone())).ok()?;
        let answer = match self.answer.len() == self.cases.count() {
            true if cases.len() == 1 => TestData::of_bytes(&renumbered(self.answer[cases.start])).ok()?,
            true => TestData::of_bytes(&self.answer[cases].concat()).ok()?,
            false if problem.reference.is_some() => {
                self.prepared.solve(worker, &input, |limits| limits, self.name).ok()?
            }
            // An output can at least be checked for being valid.
            false if problem.output.checker.is_some() => TestData::of_bytes(&self.output_on(worker, cases)?).ok()?,
            false => return None,
        };
        let case = Case::new(self.prepared, self.name, &input, &answer, &self.cancel);
        let (result, _) = case.judge(worker, self.program, problem.limits_for(self.program.language())).ok()?;
        Some(result.verdict == Verdict::Ac)
    }

    /// Returns what the program prints for some of the cases, or `None` if it does not end normally.
    fn output_on(&self, worker: &mut Worker<'_>, cases: Range<usize>) -> Option<Vec<u8>> {
        let (input, no_answer) = (TestData::of_bytes(&self.cases.input_of(cases)).ok()?, TestData::empty());
        let limits = RunLimits::new(self.prepared.problem.limits_for(self.program.language()), Some(Size(0)));
        let run = Case::new(self.prepared, self.name, &input, &no_answer, &self.cancel)
            .run(worker, self.program, limits)
            .ok()?;
        run.output.bytes().ok().filter(|_| run.judgement.is_none())
    }

    fn is_right(&self, answer: &[u8], output: &[u8]) -> bool {
        let comparison = Comparison { mode: CompareMode::Tokens, ..self.prepared.problem.comparison(self.name) };
        compare::matches(&renumbered(answer), output, &comparison)
    }
}

/// Turns a leading "Case #3:" into "Case #1:", which is right when that case is run on its own.
fn renumbered(answer: &[u8]) -> Vec<u8> {
    let Some(start) = [&b"Case #"[..], b"Case "].into_iter().find(|start| answer.starts_with(start)) else {
        return answer.to_vec();
    };
    let digits = answer[start.len()..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    if digits == 0 { answer.to_vec() } else { [start, b"1", &answer[start.len() + digits..]].concat() }
}

/// Finds the first index below `count` for which `holds` is true, given that it stays true from there on. Returns
/// `None` if there is none, or as soon as `holds` does.
fn first_where(count: usize, mut holds: impl FnMut(usize) -> Option<bool>) -> Option<usize> {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle)? { high = middle } else { low = middle + 1 }
    }
    (low < count).then_some(low)
}
