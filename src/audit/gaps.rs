//! Looks for gaps in a problem's tests: bounds that none reaches, inputs that are much slower than any, and answers
//! that are nearly all the same. Each function returns the candidates that close the gaps which it has found.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Audit;
use super::candidates::{Candidate, Candidates};
use super::solutions::{Solutions, cpu_of};
use crate::base::text::{self, count};
use crate::base::units::show_time;
use crate::base::{Error, Result, sync};
use crate::inputs::{Bound, InputFormat, Scale, Shape};
use crate::judge::{TestData, Worker};
use crate::model::{Verdict, Weakness, WeaknessKind};
use crate::search::{AnswerCounts, AnswerSummary};

/// An input is much slower than the tests if it takes this many times as long, and this much longer still.
const SLOWER_FACTOR: u32 = 2;
const SLOWER_BY: Duration = Duration::from_millis(60);
/// The accepted solutions are also run on this many small inputs, to see that they agree with the reference.
const SMALL_INPUTS_COMPARED: usize = 25;

/// An answer is too common if it makes up this share of all the answers.
const TOO_COMMON: f64 = 0.8;
/// The share that applies if the other answers nearly all differ, as distances do beside `-1`.
const TOO_COMMON_AMONG_DIFFERENT: f64 = 0.5;
const MIN_TESTS_WITH_THE_ANSWER: f64 = 3.0;
/// With this many tests that have other answers, a common one does no harm.
const ENOUGH_OTHER_ANSWERS: f64 = 20.0;

pub fn unreached_bounds(audit: &Audit<'_>, candidates: &Candidates<'_>) -> Result<Vec<Arc<Candidate>>> {
    let problem = audit.problem;
    let groups = problem.groups.iter().enumerate();
    let groups = groups.filter_map(|(index, group)| Some((Some(index), &group.input.as_ref()?.format)));
    let mut new_tests: Vec<Arc<Candidate>> = Vec::new();
    let deadline = audit.deadline_after(0.25);
    for (group, format) in groups.chain(candidates.format.map(|format| (None, format))) {
        let bounds = format.bounds();
        let counts = |test: &usize| group.is_none_or(|group| problem.counts_for_group(&problem.tests[*test], group));
        let tests: Vec<usize> = (0..problem.tests.len()).filter(counts).collect();
        let reached = audit.map(&tests, "looking at the tests' bounds", |worker, &test| {
            Ok(format.reaches(&audit.prepared.input(worker, test)?.bytes()?, &bounds))
        })?;
        let unreached = bounds.iter().enumerate().filter(|(index, _)| reached.iter().all(|test| !test[*index]));
        let unreached: Vec<Bound> = unreached.map(|(_, bound)| bound.clone()).collect();
        let search = BoundsSearch { audit, candidates, format, group, deadline };
        let found =
            audit.map(&[()], "reaching the bounds", |worker, ()| search.reach(worker, &unreached, &new_tests))?;
        let (missed, inputs) = found.into_iter().next().unwrap_or_default();
        let is_unprobed = |bound: &&Bound| !missed.iter().any(|it| it.to_string() == bound.to_string());
        let unprobed = text::list(unreached.iter().filter(is_unprobed).map(ToString::to_string));
        if !unprobed.is_empty() && group.is_none() {
            audit.could_not_check(format!("No test has {unprobed}, and no valid input with that could be made."));
        }
        if missed.is_empty() {
            continue;
        }
        let place = group.map(|group| format!(" of the group {}", problem.groups[group].name)).unwrap_or_default();
        let missed: Vec<String> = missed.iter().map(ToString::to_string).collect();
        let message = format!("no test{place} has {}", missed.join(", or "));
        audit.report(Weakness::new(WeaknessKind::UnreachedBounds, message));
        new_tests.extend(inputs);
    }
    Ok(new_tests)
}

/// A search for valid inputs that reach the bounds of the whole problem, or of one group.
struct BoundsSearch<'a> {
    audit: &'a Audit<'a>,
    candidates: &'a Candidates<'a>,
    format: &'a InputFormat,
    group: Option<usize>,
    deadline: Instant,
}

impl BoundsSearch<'_> {
    /// Returns the bounds that a valid input was found for, and the inputs that are not among the `earlier` ones.
    fn reach(
        &self,
        worker: &mut Worker<'_>,
        bounds: &[Bound],
        earlier: &[Arc<Candidate>],
    ) -> Result<(Vec<Bound>, Vec<Arc<Candidate>>)> {
        let (format, seed) = (self.format, self.audit.request.seed);
        let mut is_reached = vec![false; bounds.len()];
        let mut new_tests = Vec::new();
        let mark = |is_reached: &mut [bool], reached: Vec<bool>| {
            is_reached.iter_mut().zip(reached).for_each(|(old, new)| *old |= new)
        };
        for candidate in earlier.iter().filter(|_| self.group.is_none() && !bounds.is_empty()) {
            mark(&mut is_reached, format.reaches(&candidate.input, bounds));
        }
        // Extreme inputs reach many bounds at once, and catch more mistakes than those that aim for only one.
        let extremes = [Shape::default(), "max".parse().unwrap_or_default()]
            .into_iter()
            .filter_map(|shape| format.generate_shaped(seed, &shape));
        let smallest = Scale { size_cap: Some(1), value_cap: Some(1), is_largest: false };
        let mut broad = extremes.chain(std::iter::once_with(|| format.try_to_generate(seed, smallest)).flatten());
        for target in [None].into_iter().chain((0..bounds.len()).map(Some)) {
            let mut aimed = target.into_iter().flat_map(|target| format.inputs_at(&bounds[target], seed));
            while target.map_or(is_reached.contains(&false), |target| !is_reached[target])
                && Instant::now() < self.deadline
                && let Some(input) = if target.is_some() { aimed.next() } else { broad.next() }
            {
                let reached = format.reaches(&input, bounds);
                if reached.iter().zip(&is_reached).any(|(new, old)| *new && !old)
                    && self.group.map_or(Ok(true), |group| self.audit.suits_group(worker, &input, group))?
                    && let Some(candidate) = self.candidates.solve(worker, &input)?
                {
                    mark(&mut is_reached, reached);
                    new_tests.push(candidate);
                }
            }
        }
        let reached = bounds.iter().zip(is_reached).filter(|(_, is_reached)| *is_reached);
        Ok((reached.map(|(bound, _)| bound.clone()).collect(), new_tests))
    }
}

/// Runs the accepted solutions on the hard inputs, and on some small ones.
pub fn slow_inputs(
    audit: &Audit<'_>,
    solutions: &mut Solutions,
    candidates: &Candidates<'_>,
) -> Result<Vec<Arc<Candidate>>> {
    let is_sound = |solution: &&mut super::solutions::JudgedSolution| {
        !solution.slowest.was_stopped && solution.failures.iter().all(|it| it.1 == Verdict::Tle)
    };
    let accepted: Vec<Mutex<_>> = solutions.accepted.iter_mut().filter(is_sound).map(Mutex::new).collect();
    let share = 0.12 / accepted.len().div_ceil(audit.engine.jobs).max(1) as f64;
    let slowest = audit.map(&accepted, "trying the accepted solutions on new inputs", |worker, solution| {
        let mut solution = sync::lock(solution);
        let deadline = audit.deadline_after(share);
        let (on_tests, limits) = (solution.slowest.cpu, solution.generous_limits());
        let (mut slowest, mut bar) = (None, on_tests * SLOWER_FACTOR + SLOWER_BY);
        let (slowest_first, rest) = candidates.heavy.split_at(candidates.heavy.len().min(3));
        let small = candidates.light.iter().step_by(candidates.light.len().div_ceil(SMALL_INPUTS_COMPARED).max(1));
        for candidate in slowest_first.iter().chain(small).chain(rest).take_while(|_| Instant::now() < deadline) {
            let result = match audit.judge_on(worker, &solution.runnable, candidate, limits) {
                Err(Error::Invalid(fault)) => {
                    candidate.dispute();
                    audit.report_referee_failure(&candidate.input, &fault.message)?;
                    continue;
                }
                result => result?,
            };
            if result.verdict != Verdict::Ac {
                candidate.dispute();
                let verdict = (result.verdict, result.message);
                audit.report_failure(&solution.name, &solution.runnable, &candidate.input, verdict)?;
                break;
            } else if cpu_of(&result) > bar {
                // Times vary, so the lower of two counts.
                let again = audit.judge_on(worker, &solution.runnable, candidate, limits)?;
                let lower = [result, again].into_iter().min_by_key(cpu_of).filter(|lower| cpu_of(lower) > bar);
                if let Some(lower) = lower {
                    (slowest, bar) = (Some(candidate.clone()), cpu_of(&lower));
                    solution.note_time(&lower);
                }
            }
        }
        if let Some(candidate) = &slowest {
            let (name, time, usual) = (&solution.name, show_time(bar), show_time(on_tests));
            let message = format!("{name} takes {time} on a valid input, and at most {usual} on the tests");
            let input = Some(audit.keep(&candidate.input)?);
            audit.report(Weakness { input, ..Weakness::new(WeaknessKind::SlowInput, message) });
        }
        Ok(slowest)
    })?;
    Ok(slowest.into_iter().flatten().collect())
}

pub fn only_samples(audit: &Audit<'_>, candidates: &Candidates<'_>) -> Option<Arc<Candidate>> {
    if !audit.problem.tests.iter().all(|test| text::is_shown_to_students(&test.name)) {
        return None;
    }
    let new_test = candidates.heavy.iter().chain(candidates.light.iter().rev()).find(|it| !it.is_disputed());
    let weakness = Weakness::new(WeaknessKind::OnlySamples, "there are no tests besides the samples".to_owned());
    audit.report(if new_test.is_some() { weakness } else { weakness.with_remedy("write some, or a generator") });
    new_test.cloned()
}

pub fn same_answers(audit: &Audit<'_>, candidates: &Candidates<'_>) -> Result<Vec<Arc<Candidate>>> {
    let problem = audit.problem;
    let worker = &mut audit.engine.worker();
    let mut counts = AnswerCounts::default();
    for test in (0..problem.tests.len()).filter(|_| problem.output.interactor.is_none()) {
        counts.add(&AnswerSummary::of(&audit.prepared.answer(worker, test)?)?);
    }
    let Some(usual) = counts.usual(TOO_COMMON_AMONG_DIFFERENT) else { return Ok(Vec::new()) };
    let with_it = usual.share * counts.answers as f64;
    let others = counts.answers as f64 - with_it;
    let different_others = (counts.different_lines() - 1) as f64;
    let too_common = if different_others >= 3.0 && different_others >= 0.75 * others {
        TOO_COMMON_AMONG_DIFFERENT
    } else {
        TOO_COMMON
    };
    if usual.share < too_common || with_it < MIN_TESTS_WITH_THE_ANSWER || others >= ENOUGH_OTHER_ANSWERS {
        return Ok(Vec::new());
    }
    // Large inputs come first, since those are usually the ones that lack other answers.
    let mut with_others = Vec::new();
    for candidate in candidates.heavy.iter().chain(candidates.light.iter().rev()) {
        let share = AnswerSummary::of(&TestData::of_bytes(&candidate.answer)?)?.share_other_than(&usual.line);
        if share > 0.5
            && !candidate.is_disputed()
            && others + (with_others.len() as f64) < ENOUGH_OTHER_ANSWERS.min(with_it + 0.5)
        {
            with_others.push(candidate.clone());
        }
    }
    let (line, tests) = (text::escape(&usual.line), count(counts.answers, "test"));
    let message = format!("`{line}` makes up {:.0}% of the answers of the {tests}", 100.0 * usual.share);
    let weakness = Weakness::new(WeaknessKind::SameAnswers, message);
    let stays_common = with_it / (counts.answers + with_others.len()) as f64 >= too_common
        && others + (with_others.len() as f64) < ENOUGH_OTHER_ANSWERS;
    let remedy = "random inputs seldom have another answer, so write a generator that builds inputs which do";
    audit.report(if stays_common { weakness.with_remedy(remedy) } else { weakness });
    Ok(with_others)
}
