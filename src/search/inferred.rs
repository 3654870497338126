//! Searches with input formats that were inferred rather than declared.
//!
//! An invalid counterexample is worse than none. So the search starts with the samples, goes on with the most cautious
//! format, and moves to a bolder one only if it finds nothing. An input is taken to be invalid if the reference
//! solution crashes on it, runs out of time, trips a sanitizer or gives an unusual answer.

use std::time::{Duration, Instant};

use super::engine::Search;
use super::formats::InferredInput;
use super::goals::FindFailure;
use super::goals::failure::TIME_ON_SMALL_INPUTS;
use super::sources::InputSource;
use super::steering::Budget;
use crate::base::Result;
use crate::infer::{Boldness, Evidence};
use crate::inputs::levels;
use crate::judge::schedule::{Searched, WorkerPool};
use crate::judge::{Answer, DiffTester, UsualAnswers};
use crate::model::Failure;

/// A stage whose format is narrow gets at most this many rounds.
const NARROW_ROUNDS: usize = 300;

const TIME_FOR_A_SURER_INPUT: Duration = Duration::from_millis(1500);
const ROUNDS_FOR_A_SURER_INPUT: usize = 1500;

pub struct InferredFormats {
    pub evidence: Evidence,
    /// From the most cautious to the boldest. There is at least one.
    pub all: Vec<InferredInput>,
    /// The longest time that the reference took on a sample.
    pub reference_time: Duration,
}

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

impl InferredFormats {
    pub fn likeliest(&self) -> &InferredInput {
        self.all.iter().find(|format| format.boldness == Boldness::Likely).unwrap_or(&self.all[0])
    }

    pub fn confirms(&self, input: &[u8]) -> bool {
        self.likeliest().table.validity_of(input).doubts().is_none()
    }

    /// Returns the format of the inputs that would be confirmed, if the whole statement was read.
    fn confirming(&self) -> Option<InferredInput> {
        let likeliest = self.likeliest();
        likeliest
            .table
            .confirming_constraints()?
            .iter()
            .try_fold(likeliest.clone(), |format, more| format.narrowed(more))
    }

    /// A confirmed input stays so. Another may be valid although much else that the `used` format allows is not, so it
    /// keeps each constraint of the cautious format that it meets.
    pub fn for_shrinking(&self, used: &InferredInput, input: &[u8]) -> InferredInput {
        let cautious = &self.all[0];
        let allows_the_input = |narrowed: &InferredInput| narrowed.input.format.check(input).is_ok();
        if let Some(confirming) = self.confirming().filter(allows_the_input) {
            return confirming;
        } else if used.boldness == cautious.boldness {
            return used.clone();
        }
        let guesses = cautious.table.constraints.iter().filter(|constraint| constraint.is_guess);
        let texts = guesses.map(|guess| guess.text()).chain(cautious.table.guessed_lower_bounds());
        texts.fold(used.clone(), |format, text| format.narrowed(text).filter(allows_the_input).unwrap_or(format))
    }

    /// Returns the formats for more inputs like a counterexample, and for a search that is to be trusted.
    pub fn for_following_up(&self, used: &InferredInput, counterexample: Option<&[u8]>) -> [InferredInput; 2] {
        let allows_it = |format: &InferredInput| counterexample.is_none_or(|it| format.input.format.check(it).is_ok());
        let wide =
            self.confirming().into_iter().chain([self.likeliest().clone()]).find(allows_it).unwrap_or(used.clone());
        let near =
            counterexample.filter(|_| allows_it(&wide)).map_or(wide.clone(), |input| self.for_shrinking(&wide, input));
        [near, wide]
    }

    /// Searches with each format in turn. Afterwards, the search's source is the format that was used last.
    pub fn search(
        &self,
        pool: &mut WorkerPool<'_>,
        search: &mut Search<'_>,
        goal: &mut FindFailure<'_>,
        budget: Budget,
        on_tick: &mut dyn FnMut(usize),
    ) -> Result<Searched<Failure>> {
        let started = Instant::now();
        let stages = stages(&self.all);
        let mut tried = 0;
        for (index, stage) in stages.iter().enumerate() {
            let (share, shares_left) = (stage.share(), stages[index..].iter().map(Stage::share).sum::<usize>());
            let time_left = budget.time.map(|time| time.saturating_sub(started.elapsed()));
            let time = time_left.map(|time| time.mul_f64(share as f64 / shares_left as f64));
            let rounds_left = budget.rounds.map_or(usize::MAX, |all| all.saturating_sub(tried));
            let count = rounds_left.saturating_mul(share).div_ceil(shares_left);
            let is_last = index + 1 == stages.len();
            let count = if stage.is_narrow && !is_last { count.min(NARROW_ROUNDS) } else { count };
            if count == 0 || (index > 0 && budget.time.is_some_and(|time| started.elapsed() >= time)) {
                break;
            }
            let searched = self.run(stage, pool, search, goal, Budget { time, rounds: Some(count) }, on_tick)?;
            tried += searched.tried;
            if searched.found.is_some() {
                return Ok(Searched { tried, ..searched });
            }
        }
        Ok(Searched { tried, found: None })
    }

    /// After a failure on an unconfirmed input of the `used` format, searches briefly for one that is confirmed or, if
    /// none can be, that is nearer to the samples.
    pub fn search_for_a_surer_input(
        &self,
        used: &InferredInput,
        pool: &mut WorkerPool<'_>,
        search: &mut Search<'_>,
        goal: &mut FindFailure<'_>,
        on_tick: &mut dyn FnMut(usize),
    ) -> Result<Searched<Failure>> {
        let nearer = || Some(self.all[0].clone()).filter(|cautious| cautious.boldness < used.boldness);
        let Some(format) = self.confirming().or_else(nearer) else { return Ok(Searched { tried: 0, found: None }) };
        let budget = Budget { time: Some(TIME_FOR_A_SURER_INPUT), rounds: Some(ROUNDS_FOR_A_SURER_INPUT) };
        self.run(&Stage { format, is_narrow: true }, pool, search, goal, budget, on_tick)
    }

    fn run(
        &self,
        stage: &Stage,
        pool: &mut WorkerPool<'_>,
        search: &mut Search<'_>,
        goal: &mut FindFailure<'_>,
        budget: Budget,
        on_tick: &mut dyn FnMut(usize),
    ) -> Result<Searched<Failure>> {
        let scale = if stage.is_narrow { levels::small_scale } else { levels::scale };
        search.switch_to(InputSource::Inferred(stage.format.clone(), scale));
        let usual_limit = goal.tester.reference_time_limit;
        if stage.is_narrow {
            goal.tester.reference_time_limit = Some(TIME_ON_SMALL_INPUTS + 3 * self.reference_time);
        }
        goal.tally().families.clear();
        if stage.uses_shapes() {
            search.start_steering(budget);
        }
        let searched = search.run(pool, goal, budget, on_tick);
        goal.tester.reference_time_limit = usual_limit;
        searched
    }
}
