//! Searches with input formats that were inferred rather than declared.
//!
//! An invalid counterexample is worse than none. So the search starts with the samples, goes on with the most cautious
//! format, and moves to a bolder one only if it finds nothing. An input is taken to be invalid if the reference
//! solution crashes on it, runs out of time, trips a sanitizer or gives an unusual answer.

use std::time::{Duration, Instant};

use super::engine::Search;
use super::formats::{InferredInput, leniency_of};
use super::goals::FindFailure;
use super::goals::failure::TIME_ON_SMALL_INPUTS;
use super::sources::InputSource;
use super::steering::Budget;
use crate::base::{Diagnostic, Result};
use crate::infer::{Boldness, Evidence};
use crate::inputs::levels;
use crate::judge::schedule::{Searched, WorkerPool};
use crate::judge::{Answer, DiffTester, UsualAnswers};
use crate::model::{Failure, Problem, Verdict};

/// A stage whose format is narrow gets at most this many rounds.
const NARROW_ROUNDS: usize = 300;

struct Stage {
    format: InferredInput,
    is_narrow: bool,
}

impl Stage {
    /// Hard shapes would make the invalid inputs of a bolder format likelier.
    fn uses_shapes(&self) -> bool {
        !self.is_narrow && self.format.boldness == Boldness::Likely
    }

    /// Returns the stage's share of the time and the rounds, relative to the other stages.
    fn share(&self) -> usize {
        match self.is_narrow {
            true => 1,
            false if self.uses_shapes() => 6,
            false => 2,
        }
    }
}

/// Runs the reference solution on the samples, to learn what its answers are like. Drops the sanitized build of it if
/// that objects even to a sample. Returns the longest time that the reference took.
pub fn learn_from_reference(
    pool: &mut WorkerPool<'_>,
    tester: &mut DiffTester<'_>,
    samples: &[usize],
) -> Result<Duration> {
    let (prepared, engine, worker) = (tester.prepared, pool.engine, pool.worker());
    let (mut longest, mut usual_answers) = (Duration::ZERO, UsualAnswers::default());
    for &index in samples {
        let name = &prepared.problem.tests[index].name;
        let input = prepared.input(worker, index)?;
        let started = Instant::now();
        let answer = tester.answer(worker, name, &input, &engine.cancel)?;
        longest = longest.max(started.elapsed());
        match answer {
            Answer::Crashed(error) => return Err(error),
            Answer::ExceededLimits | Answer::NoReference => continue,
            Answer::Given(_) if !prepared.problem.uses_answers() => {}
            Answer::Given(output) => usual_answers.learn_from(&output)?,
        }
        if tester.trips_a_sanitizer(worker, name, &input, &engine.cancel)? {
            debug!("the sanitized reference is not used, because it fails on the test {name}");
            tester.sanitized_reference = None;
        }
    }
    tester.usual_answers = Some(usual_answers);
    Ok(longest)
}

/// Fails if the search has found a wrong answer that the statement may well allow.
pub fn check_comparable(evidence: &Evidence, problem: &Problem, failure: &Failure) -> Result<()> {
    let leniency = evidence.statement.as_ref().and_then(|statement| leniency_of(statement, problem));
    match leniency.filter(|_| failure.result.verdict == Verdict::Wa && problem.output.compare.is_none()) {
        Some((allowed, remedy)) => {
            let message = format!("the outputs differ, but the statement seems to allow {allowed}");
            Err(Diagnostic::error(message).help(format!("{remedy}; to compare anyway, pass --compare lines")).into())
        }
        None => Ok(()),
    }
}

/// The formats go from the most cautious to the boldest.
fn stages(formats: &[InferredInput]) -> Vec<Stage> {
    let is_narrow = |format: &InferredInput| format.boldness == Boldness::Cautious;
    let mut stages: Vec<Stage> =
        formats.iter().map(|format| Stage { format: format.clone(), is_narrow: is_narrow(format) }).collect();
    // The commonest invalid input is one that is too small. So the ranges are first widened only upward.
    if let [cautious, next, ..] = formats
        && next.boldness > cautious.boldness
    {
        let is_new = |bound: &&str| next.table.guessed_lower_bounds().all(|known| known != *bound);
        let bounds: Vec<&str> = cautious.table.guessed_lower_bounds().filter(is_new).collect();
        let format = bounds.iter().fold(next.clone(), |format, bound| format.narrowed(bound).unwrap_or(format));
        stages.splice(1..1, (!bounds.is_empty()).then_some(Stage { format, is_narrow: true }));
    }
    stages
}

/// A failing input may be valid although much else that its `format` allows is not. So shrinking also keeps each
/// constraint of the `cautious` format that the input meets.
pub fn format_for_shrinking(format: &InferredInput, cautious: &InferredInput, input: &[u8]) -> InferredInput {
    if format.boldness == cautious.boldness {
        return format.clone();
    }
    let guesses = cautious.table.constraints.iter().filter(|constraint| constraint.is_guess);
    let texts = guesses.map(|guess| guess.text()).chain(cautious.table.guessed_lower_bounds());
    let allows_the_input = |narrowed: &InferredInput| narrowed.input.format.check(input).is_ok();
    texts.fold(format.clone(), |format, text| format.narrowed(text).filter(allows_the_input).unwrap_or(format))
}

/// Searches with each format in turn. Afterwards, the search's source is the format that was used last.
/// `reference_time` is the longest time that the reference took on a sample.
pub fn search(
    pool: &mut WorkerPool<'_>,
    search: &mut Search<'_>,
    goal: &mut FindFailure<'_>,
    formats: &[InferredInput],
    budget: Budget,
    reference_time: Duration,
    on_tick: &mut dyn FnMut(usize),
) -> Result<Searched<Failure>> {
    let started = Instant::now();
    let usual_limit = goal.tester.reference_time_limit;
    let stages = stages(formats);
    let mut tried = 0;
    for (index, stage @ Stage { format, is_narrow }) in stages.iter().enumerate() {
        let (share, shares_left) = (stage.share(), stages[index..].iter().map(Stage::share).sum::<usize>());
        let time_left = budget.time.map(|time| time.saturating_sub(started.elapsed()));
        let time = time_left.map(|time| time.mul_f64(share as f64 / shares_left as f64));
        let rounds_left = budget.rounds.map_or(usize::MAX, |all| all.saturating_sub(tried));
        let count = rounds_left.saturating_mul(share).div_ceil(shares_left);
        let is_last = index + 1 == stages.len();
        let count = if *is_narrow && !is_last { count.min(NARROW_ROUNDS) } else { count };
        if count == 0 || (index > 0 && budget.time.is_some_and(|time| started.elapsed() >= time)) {
            break;
        }
        let scale = if *is_narrow { levels::small_scale } else { levels::scale };
        search.switch_to(InputSource::Inferred(format.clone(), scale));
        goal.tester.reference_time_limit =
            if *is_narrow { Some(TIME_ON_SMALL_INPUTS + 3 * reference_time) } else { usual_limit };
        goal.tally().families.clear();
        let budget = Budget { time, rounds: Some(count) };
        if stage.uses_shapes() {
            search.start_steering(budget);
        }
        let searched = search.run(pool, goal, budget, on_tick)?;
        tried += searched.tried;
        if let Some(failure) = searched.found {
            return Ok(Searched { tried, found: Some(failure) });
        }
    }
    Ok(Searched { tried, found: None })
}
