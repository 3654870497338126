//! This module makes the input for each round of a search, and hands it to `rounds` to be judged.

use std::time::{Duration, Instant};

use super::rounds::{InputSource, MAX_SAMPLES, RoundInput, Rounds, ShapeUse};
use super::steering::{AllowedShapes, Choice, HEAD_START_ROUNDS, is_small};
use crate::base::cancel::Cancel;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::{platform, random, sync};
use crate::inputs::Shape;
use crate::judge::schedule::{Search, WorkerPool};
use crate::judge::{TestData, Worker};
use crate::model::{DeclaredInput, Failure, Helper, InputOrigin, Recipe, ShapedInput, Test};

/// Generators run for at most about this long to make samples.
const TIME_FOR_SAMPLES: Duration = Duration::from_secs(1);
/// An input of more bytes than this is not kept as a sample.
const LARGEST_SAMPLE: u64 = 20_000;
/// A round in which no input could be generated counts as this many idle ones, because it takes much longer.
const FAILED_ROUND_WEIGHT: usize = 25;
/// A round tries this many shapes in search of a new input, and then settles for a random one.
const SHAPES_PER_ROUND: usize = 4;
/// An input with sizes from this one up may take a hundred megabytes to generate.
const LARGE_SIZE: u64 = 300;
/// Values count as small up to this cap, which is the highest that `inputs/levels.rs` gives to a random input.
const LARGEST_SMALL_VALUE: u64 = 100_002;

impl Rounds<'_> {
    /// Runs up to `count` rounds, until one fails, the deadline passes or they keep repeating earlier inputs.
    pub fn run_while_inputs_are_new(
        &self,
        pool: &mut WorkerPool<'_>,
        count: usize,
        deadline: Option<Instant>,
        on_tick: &mut dyn FnMut(usize),
    ) -> Result<Search<Failure>> {
        // `Some(None)` ends the search without a failure.
        let search = pool.find_first(count, deadline, on_tick, |worker, round, cancel| {
            let failure = self.round(worker, round, cancel)?;
            Ok(if failure.is_some() { Some(failure) } else { self.has_run_out_of_inputs().then_some(None) })
        })?;
        Ok(Search { tried: search.tried, found: search.found.flatten() })
    }

    /// Runs one round, and returns the failure if the submission fails on a valid input.
    pub fn round(&self, worker: &mut Worker<'_>, round: usize, cancel: &Cancel) -> Result<Option<Failure>> {
        let name = format!("round {}", self.earlier_rounds + round + 1);
        let input = match (self.source.format(), &self.shapes) {
            (Some(format), ShapeUse::Only(shape)) => self.requested_input(format, shape, round)?,
            (Some(format), _) if self.steering.is_some() => {
                return self.steered_round(worker, format, round, &name, cancel);
            }
            _ => self.random_input(worker, round, round)?,
        };
        let Some(input) = input else { return Ok(None) };
        Ok(self.judge(worker, &name, input, cancel)?.failure)
    }

    /// Runs a round on the input that the steering chooses, and tells it how that went.
    fn steered_round(
        &self,
        worker: &mut Worker<'_>,
        format: &DeclaredInput,
        round: usize,
        name: &str,
        cancel: &Cancel,
    ) -> Result<Option<Failure>> {
        let steering = || sync::lock(self.steering.as_ref().expect("only a steered search has steered rounds"));
        for attempt in 0..=SHAPES_PER_ROUND {
            let allowed = match self.large_input_turn.try_lock() {
                _ if attempt == SHAPES_PER_ROUND => AllowedShapes::None,
                Ok(_) => AllowedShapes::All,
                // Another thread is making a large input, and waiting for it would waste this one.
                Err(_) => AllowedShapes::Small,
            };
            let (started, (strategy, choice)) = (Instant::now(), steering().choose(round, allowed));
            let input = match &choice {
                Choice::Random(index) => self.random_input(worker, *index, round)?,
                Choice::Shaped(shaped) => self.shaped_input(format, shaped)?,
            };
            let is_last_attempt = input.is_some() || matches!(choice, Choice::Random(_));
            let judged = input.map(|input| self.judge(worker, name, input, cancel)).transpose()?.unwrap_or_default();
            steering().learn(strategy, &choice, started.elapsed(), judged.observation.as_ref());
            if is_last_attempt {
                return Ok(judged.failure);
            }
        }
        Ok(None)
    }

    fn seed_of(&self, round: usize) -> u64 {
        random::test_seed(self.seed, "stress", round)
    }

    /// Makes the random input number `index`, which depends only on the search's seed. Returns `None` if the round is
    /// to be skipped.
    fn random_input(&self, worker: &mut Worker<'_>, index: usize, round: usize) -> Result<Option<RoundInput>> {
        let may_follow_shapes = self.shapes == ShapeUse::Steered && self.source.is_beyond_the_samples();
        let is_late = round >= HEAD_START_ROUNDS || self.earlier_rounds > 0;
        let origin = if may_follow_shapes && is_late { InputOrigin::SeedWithoutShapes } else { InputOrigin::Seed };
        match &self.source {
            InputSource::Declared(input, scale) => {
                let (seed, scale) = (self.seed_of(index), scale(index));
                let text = self.one_large_at_a_time(scale.size_cap, || input.generate(seed, scale, None))?;
                let family = family_of(scale.value_cap, &origin);
                Ok(Some(RoundInput { data: TestData::of_bytes(&text)?, family, origin, hash: None }))
            }
            InputSource::Inferred(inferred, scale) => {
                let (seed, scale) = (self.seed_of(index), scale(index));
                let text =
                    self.one_large_at_a_time(scale.size_cap, || inferred.input.format.try_to_generate(seed, scale));
                self.if_new(text, scale.value_cap, origin)
            }
            InputSource::Generators(generators) => {
                let data = self.run_generator(worker, generators, index)?;
                Ok(data.map(|data| RoundInput { data, family: index % generators.len(), origin, hash: None }))
            }
        }
    }

    /// Makes an input of the shape that the user asked for. The first round uses the seed as `gen` does.
    fn requested_input(&self, format: &DeclaredInput, shape: &Shape, round: usize) -> Result<Option<RoundInput>> {
        let shaped = |seed: u64| ShapedInput { seed, shape: shape.clone() };
        if round > 0 {
            return self.shaped_input(format, &shaped(self.seed_of(round)));
        }
        let text = self.one_large_at_a_time(shape.size_cap, || format.generate_shaped(self.seed, shape))?;
        self.if_new(Some(text), shape.value_cap, InputOrigin::Shape(shaped(self.seed)))
    }

    fn shaped_input(&self, format: &DeclaredInput, shaped: &ShapedInput) -> Result<Option<RoundInput>> {
        let ShapedInput { seed, shape } = shaped;
        let text = self.one_large_at_a_time(shape.size_cap, || format.format.generate_shaped(*seed, shape));
        debug!("the shape {shape} with the seed {seed} gives {:?} bytes", text.as_ref().map(Vec::len));
        self.if_new(text, shape.value_cap, InputOrigin::Shape(shaped.clone()))
    }

    /// Calls `generate`, after waiting for other threads if the input may be large. That keeps the grader's memory from
    /// growing with the number of jobs.
    fn one_large_at_a_time<T>(&self, size_cap: Option<u64>, generate: impl FnOnce() -> T) -> T {
        if size_cap.is_some_and(|cap| cap < LARGE_SIZE) {
            return generate();
        }
        let (_turn, generated) = (sync::lock(&self.large_input_turn), generate());
        platform::release_freed_memory();
        generated
    }

    /// Returns the input, unless none could be generated or it has been tried before.
    fn if_new(&self, text: Option<Vec<u8>>, value_cap: Option<u64>, origin: InputOrigin) -> Result<Option<RoundInput>> {
        let Some(text) = text else {
            self.tally().idle_rounds += FAILED_ROUND_WEIGHT;
            return Ok(None);
        };
        let data = TestData::of_bytes(&text)?;
        let hash = data.hash()?;
        let is_new = !self.tally().is_settled(&hash, text.len() as u64);
        Ok(is_new.then(|| RoundInput { data, family: family_of(value_cap, &origin), origin, hash: Some(hash) }))
    }

    /// Returns the inputs of the first few rounds if they come from generators, to show what valid inputs have in
    /// common. They are made anew, since a search may have ended after any number of rounds.
    pub fn generated_samples(&self, worker: &mut Worker<'_>) -> Vec<Vec<u8>> {
        let (InputSource::Generators(generators), started) = (&self.source, Instant::now()) else { return Vec::new() };
        let rounds = (0..MAX_SAMPLES).take_while(|_| started.elapsed() < TIME_FOR_SAMPLES);
        // A generator's failure here must not cost the user the counterexample that has been found.
        let inputs = rounds.filter_map(|round| self.run_generator(worker, generators, round).ok()?);
        let is_small = |input: &TestData| input.size().is_ok_and(|size| size.0 <= LARGEST_SAMPLE);
        inputs.filter(is_small).filter_map(|input| input.bytes().ok()).collect()
    }

    /// Runs the generator whose turn it is. Returns `None` if the round is to be skipped.
    fn run_generator(&self, worker: &mut Worker<'_>, generators: &[Helper], round: usize) -> Result<Option<TestData>> {
        let (prepared, name, seed) = (self.tester.prepared, format!("round {}", round + 1), self.seed_of(round));
        let recipe = generators[round % generators.len()].recipe(seed, round / generators.len() + 1);
        // The generator is built first, so that a compile error is not mistaken below for a failure on one seed.
        if let Recipe::Program { program, .. } = &recipe {
            prepared.helper(worker, program)?;
        }
        let test = Test { name, recipe: Some(recipe), ..Test::default() };
        match prepared.generate(worker, &test).and_then(|input| prepared.cleaned(worker, &input)) {
            // The generators of a problem imported from another tool were written for a few seeds, and some fail on
            // others.
            Err(Error::Invalid(fault)) if prepared.problem.package.is_finalized && generators.len() > 1 => {
                let message = "this generator fails on some seeds, and those rounds are skipped".to_owned();
                worker.engine.diagnostics.push(Diagnostic { message, help: None, ..*fault }.into_warning());
                Ok(None)
            }
            generated => generated.map(Some),
        }
    }
}

/// Returns the index of the `InputFamily` of an input that was made from a format. Family 0 has small values, and
/// family 1 has any values. Families 2 and 3 are the same for small shapes, on which a brute force gets less time.
fn family_of(value_cap: Option<u64>, origin: &InputOrigin) -> usize {
    let is_a_small_shape = origin.shaped().is_some_and(|shaped| is_small(&shaped.shape));
    2 * usize::from(is_a_small_shape) + usize::from(value_cap.is_none_or(|cap| cap > LARGEST_SMALL_VALUE))
}
