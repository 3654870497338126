//! Where a search's inputs come from, and how each round's is made.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::engine::{Search, ShapeUse};
use super::formats::InferredInput;
use super::steering::{HEAD_START_ROUNDS, is_small};
use super::variations;
use crate::base::files::Hash;
use crate::base::{Diagnostic, Error, Random, Result, platform, random, sync};
use crate::infer::Boldness;
use crate::inputs::{Scale, Shape};
use crate::judge::{TestData, Worker};
use crate::model::{DeclaredInput, Helper, InputOrigin, Recipe, ShapedInput, Test};

/// At most this many inputs are kept to show what valid ones look like.
pub const MAX_SAMPLES: usize = 20;
const TIME_FOR_SAMPLES: Duration = Duration::from_secs(1);
const MAX_SAMPLE_BYTES: u64 = 20_000;
/// A round in which no input could be generated counts as this many idle ones, because it takes much longer.
const FAILED_ROUND_WEIGHT: usize = 25;
/// A repeated input counts as one more idle round for each this many bytes, because it takes longer to make.
const BYTES_PER_IDLE_ROUND: usize = 20_000;
/// An input with sizes from this one up may take a hundred megabytes to generate.
const LARGE_SIZE: u64 = 300;
/// Values count as small up to this cap, which is the highest that `inputs/levels.rs` gives to a random input.
const LARGEST_SMALL_VALUE: u64 = 100_002;

/// A format comes with the function that gives each round's scale.
pub enum InputSource {
    Declared(Arc<DeclaredInput>, fn(usize) -> Scale),
    Inferred(InferredInput, fn(usize) -> Scale),
    /// The generators take turns.
    Generators(Vec<Helper>),
    /// Edits of these valid inputs, which the results join.
    Variations(Mutex<Vec<Vec<u8>>>),
}

pub struct RoundInput {
    pub data: TestData,
    /// Inputs of one family are alike, so that the longer of two is likely to take more time. Each generator has its
    /// own, and `family_of` lists those of a format.
    pub family: usize,
    pub origin: InputOrigin,
    /// Set if the same input is not to be tried again.
    pub(super) hash: Option<Hash>,
}

impl InputSource {
    pub fn format(&self) -> Option<&DeclaredInput> {
        match self {
            Self::Declared(input, _) | Self::Inferred(InferredInput { input, .. }, _) => Some(input),
            Self::Generators(_) | Self::Variations(_) => None,
        }
    }

    pub fn scale(&self) -> Option<fn(usize) -> Scale> {
        if let Self::Declared(_, scale) | Self::Inferred(_, scale) = self { Some(*scale) } else { None }
    }

    pub fn inferred(&self) -> Option<&InferredInput> {
        if let Self::Inferred(inferred, _) = self { Some(inferred) } else { None }
    }
}

/// The methods that make a round's input return `None` if the round is to be skipped.
impl Search<'_> {
    fn seed_of(&self, round: usize) -> u64 {
        random::test_seed(self.seed, "stress", round)
    }

    /// Makes the random input number `index`. With a format or a generator, it depends only on the search's seed.
    pub(super) fn random_input(
        &self,
        worker: &mut Worker<'_>,
        index: usize,
        round: usize,
    ) -> Result<Option<RoundInput>> {
        let keeps_to_the_samples = self.source.inferred().is_some_and(|it| it.boldness == Boldness::Cautious);
        let may_follow_shapes =
            self.shapes == ShapeUse::Steered && self.source.format().is_some() && !keeps_to_the_samples;
        let is_late = round >= HEAD_START_ROUNDS || index != round || self.earlier_rounds > 0;
        let rounds = self.source.inferred().is_none().then_some(index + 1);
        let origin =
            if may_follow_shapes && is_late { InputOrigin::SeedWithoutShapes { rounds } } else { InputOrigin::Seed };
        let seed = self.seed_of(index);
        match &self.source {
            InputSource::Declared(input, scale) if !self.is_tolerant => {
                let scale = scale(index);
                let text = self.one_large_at_a_time(scale.size_cap, || input.generate(seed, scale, None))?;
                let family = family_of(scale.value_cap, &origin);
                Ok(Some(RoundInput { data: TestData::of_bytes(&text)?, family, origin, hash: None }))
            }
            InputSource::Declared(input, scale) | InputSource::Inferred(InferredInput { input, .. }, scale) => {
                let scale = scale(index);
                let text = self.one_large_at_a_time(scale.size_cap, || input.format.try_to_generate(seed, scale));
                self.if_new(text, scale.value_cap, origin)
            }
            InputSource::Generators(generators) => {
                let data = self.run_generator(worker, generators, index)?;
                Ok(data.map(|data| RoundInput { data, family: index % generators.len(), origin, hash: None }))
            }
            InputSource::Variations(known) => {
                let varied = variations::vary_one(self.prepared, worker, known, &mut Random::new(seed), self.deadline)?;
                varied.map_or(Ok(None), |text| self.if_new(Some(text), None, origin))
            }
        }
    }

    /// Makes an input of the shape that the user asked for. The first round uses the seed as `gen` does.
    pub(super) fn requested_input(
        &self,
        format: &DeclaredInput,
        shape: &Shape,
        round: usize,
    ) -> Result<Option<RoundInput>> {
        let shaped = |seed: u64| ShapedInput { seed, shape: shape.clone() };
        if round > 0 {
            return self.shaped_input(format, &shaped(self.seed_of(round)));
        }
        let text = self.one_large_at_a_time(shape.size_cap, || format.generate_shaped(self.seed, shape))?;
        self.if_new(Some(text), shape.value_cap, InputOrigin::Shape(shaped(self.seed)))
    }

    pub(super) fn shaped_input(&self, format: &DeclaredInput, shaped: &ShapedInput) -> Result<Option<RoundInput>> {
        let ShapedInput { seed, shape } = shaped;
        let text = self.one_large_at_a_time(shape.size_cap, || format.format.generate_shaped(*seed, shape));
        debug!("the shape {shape} with the seed {seed} gives {:?} bytes", text.as_ref().map(Vec::len));
        self.if_new(text, shape.value_cap, InputOrigin::Shape(shaped.clone()))
    }

    fn one_large_at_a_time<T>(&self, size_cap: Option<u64>, generate: impl FnOnce() -> T) -> T {
        if size_cap.is_some_and(|cap| cap < LARGE_SIZE) {
            return generate();
        }
        let _turn = sync::lock(&self.large_input_turn);
        let generated = generate();
        platform::release_freed_memory();
        generated
    }

    fn if_new(&self, text: Option<Vec<u8>>, value_cap: Option<u64>, origin: InputOrigin) -> Result<Option<RoundInput>> {
        let Some(text) = text else {
            sync::lock(&self.tried).idle_rounds += FAILED_ROUND_WEIGHT;
            return Ok(None);
        };
        let data = TestData::of_bytes(&text)?;
        let hash = data.hash()?;
        let mut tried = sync::lock(&self.tried);
        let is_new = !tried.settled.contains(&hash);
        tried.idle_rounds = if is_new { 0 } else { tried.idle_rounds + 1 + text.len() / BYTES_PER_IDLE_ROUND };
        Ok(is_new.then(|| RoundInput { data, family: family_of(value_cap, &origin), origin, hash: Some(hash) }))
    }

    /// Returns the inputs of the first few rounds if they come from generators, to show what valid inputs have in
    /// common. They are made anew, since a search may have ended after any number of rounds.
    pub(super) fn generated_samples(&self, worker: &mut Worker<'_>) -> Vec<Vec<u8>> {
        let InputSource::Generators(generators) = &self.source else { return Vec::new() };
        let started = Instant::now();
        let rounds = (0..MAX_SAMPLES).take_while(|_| started.elapsed() < TIME_FOR_SAMPLES);
        // A generator's failure here must not cost the user the counterexample that has been found.
        let inputs = rounds.filter_map(|round| self.run_generator(worker, generators, round).ok()?);
        let is_small = |input: &TestData| input.size().is_ok_and(|size| size.0 <= MAX_SAMPLE_BYTES);
        inputs.filter(is_small).filter_map(|input| input.bytes().ok()).collect()
    }

    fn run_generator(&self, worker: &mut Worker<'_>, generators: &[Helper], round: usize) -> Result<Option<TestData>> {
        let prepared = self.prepared;
        let recipe = generators[round % generators.len()].recipe(self.seed_of(round), round / generators.len() + 1);
        // The generator is built first, so that a compile error is not mistaken below for a failure on one seed.
        if let Recipe::Program { program, .. } = &recipe
            && !self.is_tolerant
        {
            prepared.helper(worker, program)?;
        }
        let test = Test { name: format!("round {}", round + 1), recipe: Some(recipe), ..Test::default() };
        match prepared.generate(worker, &test).and_then(|input| prepared.cleaned(worker, &input)) {
            Err(Error::Invalid(_) | Error::NoToolchain { .. }) if self.is_tolerant => Ok(None),
            // An imported problem's generators were written for a few seeds, and some fail on others.
            Err(Error::Invalid(fault)) if prepared.problem.package.is_finalized && generators.len() > 1 => {
                let message = "this generator fails on some seeds, and those rounds are skipped".to_owned();
                worker.engine.diagnostics.push(Diagnostic { message, help: None, ..*fault }.into_warning());
                Ok(None)
            }
            generated => generated.map(Some),
        }
    }
}

/// Family 0 has small values, and family 1 has any values. Families 2 and 3 are the same for small shapes, on which a
/// brute force gets less time.
fn family_of(value_cap: Option<u64>, origin: &InputOrigin) -> usize {
    let is_a_small_shape = origin.shaped().is_some_and(|shaped| is_small(&shaped.shape));
    2 * usize::from(is_a_small_shape) + usize::from(value_cap.is_none_or(|cap| cap > LARGEST_SMALL_VALUE))
}
