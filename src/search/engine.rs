//! Runs a search's rounds. Each makes an input, hands it to the `Goal`, and learns from what that has seen.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::goals::{Attempt, Goal, Round};
use super::sources::{InputSource, RoundInput};
use super::steering::{AllowedShapes, Budget, Choice, Steering};
use crate::base::files::Hash;
use crate::base::{Cancel, Result, sync};
use crate::inputs::{Catalogue, Shape};
use crate::judge::schedule::{Searched, WorkerPool};
use crate::judge::{PreparedProblem, Warmth, Worker};
use crate::model::DeclaredInput;

/// A search runs this long by default, and shrinking gets as long again.
pub const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// After this many rounds in a row with no new input, the source is taken to have no more.
const MAX_IDLE_ROUNDS: usize = 250;
/// A round tries this many shapes in search of a new input, and then settles for a random one.
const SHAPES_PER_ROUND: usize = 4;

/// A shape is a kind of hard input.
#[derive(Clone, PartialEq)]
pub enum ShapeUse {
    /// The search picks shapes by what it sees, and mixes them with random inputs.
    Steered,
    Never,
    Only(Shape),
}

pub struct Search<'a> {
    pub prepared: &'a PreparedProblem,
    pub source: InputSource,
    pub shapes: ShapeUse,
    /// Which shapes the steering may pick.
    pub allowed_shapes: AllowedShapes,
    /// Whether an input that cannot be made only costs its round. Otherwise that is the problem's fault, and an error.
    pub is_tolerant: bool,
    pub(super) seed: u64,
    steering: Option<Mutex<Steering>>,
    /// Only one large input is made at a time, so that the grader's memory does not grow with the number of jobs.
    pub(super) large_input_turn: Mutex<()>,
    /// The rounds that have been run with the current source, and with those before it.
    rounds: usize,
    pub(super) earlier_rounds: usize,
    pub(super) deadline: Option<Instant>,
    pub(super) tried: Mutex<TriedInputs>,
}

#[derive(Default)]
pub(super) struct TriedInputs {
    /// An input is added only once the goal has found nothing in it, so that the first round with a find is the same
    /// for any number of jobs.
    pub settled: HashSet<Hash>,
    /// The latest rounds in a row that had no new input.
    pub idle_rounds: usize,
}

impl<'a> Search<'a> {
    pub fn new(prepared: &'a PreparedProblem, source: InputSource, seed: u64, shapes: ShapeUse) -> Self {
        Self {
            prepared,
            source,
            shapes,
            allowed_shapes: AllowedShapes::All,
            is_tolerant: false,
            seed,
            steering: None,
            large_input_turn: Mutex::default(),
            rounds: 0,
            earlier_rounds: 0,
            deadline: None,
            tried: Mutex::default(),
        }
    }

    /// Goes on with other inputs. Those that have been tried are still not tried again.
    pub fn switch_to(&mut self, source: InputSource) {
        self.source = source;
        self.steering = None;
        self.earlier_rounds += std::mem::take(&mut self.rounds);
    }

    /// Mixes shapes into the rounds from the current source, if the search may do that. `budget` is for those rounds.
    pub fn start_steering(&mut self, budget: Budget) {
        let format = self.source.format().zip(self.source.scale()).filter(|_| self.shapes == ShapeUse::Steered);
        self.steering = format
            .map(|(input, scale)| Mutex::new(Steering::new(Catalogue::of(&input.format), scale, self.seed, budget)));
    }

    pub fn skips_repeated_inputs(&self) -> bool {
        self.is_tolerant || matches!(self.source, InputSource::Inferred(..)) || matches!(self.shapes, ShapeUse::Only(_))
    }

    /// Runs rounds in parallel until the goal finds something, the budget is spent or the inputs keep repeating. A
    /// further call goes on where this one stopped. `on_tick` is regularly told the number of rounds so far.
    pub fn run<G: Goal>(
        &mut self,
        pool: &mut WorkerPool<'_>,
        goal: &G,
        budget: Budget,
        on_tick: &mut dyn FnMut(usize),
    ) -> Result<Searched<G::Found>> {
        self.deadline = budget.time.map(|time| Instant::now() + time);
        sync::lock(&self.tried).idle_rounds = 0;
        let mut on_tick = |done: usize| on_tick(self.earlier_rounds + self.rounds + done);
        let count = budget.rounds.unwrap_or(usize::MAX);
        let searched = pool.find_first(count, self.deadline, &mut on_tick, |worker, round, cancel| {
            let attempt = |worker: &mut Worker<'_>| self.round(worker, goal, self.rounds + round, cancel);
            let found = worker.with_warmth(Warmth::ForPasses, attempt).0?;
            let has_run_out = self.skips_repeated_inputs() && sync::lock(&self.tried).idle_rounds >= MAX_IDLE_ROUNDS;
            // `Some(None)` ends the search with nothing.
            Ok((found.is_some() || has_run_out).then_some(found))
        })?;
        self.rounds += searched.tried;
        Ok(Searched { tried: searched.tried, found: searched.found.flatten() })
    }

    fn round<G: Goal>(
        &self,
        worker: &mut Worker<'_>,
        goal: &G,
        round: usize,
        cancel: &Cancel,
    ) -> Result<Option<G::Found>> {
        let name = format!("round {}", self.earlier_rounds + round + 1);
        let attempt = |worker: &mut Worker<'_>, input: Option<RoundInput>| {
            let Some(input) = input else { return Ok(Attempt::NOTHING) };
            let hash = input.hash;
            let attempt = goal.attempt(worker, Round { search: self, name: &name, input, cancel })?;
            sync::lock(&self.tried).settled.extend(hash.filter(|_| attempt.found.is_none()));
            Ok(attempt)
        };
        let input = match (self.source.format(), &self.shapes, &self.steering) {
            (Some(format), ShapeUse::Only(shape), _) => self.requested_input(format, shape, round)?,
            (Some(format), _, Some(steering)) => return self.steered_round(worker, format, steering, round, attempt),
            _ => self.random_input(worker, round, round)?,
        };
        Ok(attempt(worker, input)?.found)
    }

    /// Tries the input that the steering chooses, and tells it how that went.
    fn steered_round<T>(
        &self,
        worker: &mut Worker<'_>,
        format: &DeclaredInput,
        steering: &Mutex<Steering>,
        round: usize,
        attempt: impl Fn(&mut Worker<'_>, Option<RoundInput>) -> Result<Attempt<T>>,
    ) -> Result<Option<T>> {
        for shapes_tried in 0..=SHAPES_PER_ROUND {
            let allowed = match self.allowed_shapes {
                _ if shapes_tried == SHAPES_PER_ROUND => AllowedShapes::None,
                // Another thread is making a large input, and waiting for it would waste this one.
                AllowedShapes::All if self.large_input_turn.try_lock().is_err() => AllowedShapes::Small,
                allowed => allowed,
            };
            let started = Instant::now();
            let (strategy, choice) = sync::lock(steering).choose(round, allowed);
            let input = match &choice {
                Choice::Random(index) => self.random_input(worker, *index, round)?,
                Choice::Shaped(shaped) => self.shaped_input(format, shaped)?,
            };
            let is_the_last = input.is_some() || matches!(choice, Choice::Random(_));
            let Attempt { found, observation } = attempt(worker, input)?;
            sync::lock(steering).learn(strategy, &choice, started.elapsed(), observation.as_ref());
            if is_the_last {
                return Ok(found);
            }
        }
        Ok(None)
    }
}
