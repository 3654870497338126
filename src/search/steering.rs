//! Decides what kind of input each round of a search tries, from what the earlier rounds have shown.
//!
//! A shape describes a hard input, such as one huge test case with falling values (see `inputs/shapes`). Several
//! strategies share the time. Some try random inputs and new shapes. The others return to the shapes that took the most
//! time or memory, or gave the largest or a rare answer: they vary those, and try small ones at full size.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::answers::{AnswerCounts, AnswerSummary};
use super::results::UsualAnswer;
use crate::base::Random;
use crate::inputs::{Catalogue, Scale, Shape};
use crate::model::{ShapedInput, Usage};

/// At least one of the two limits is set.
#[derive(Clone, Copy)]
pub struct Budget {
    pub time: Option<Duration>,
    pub rounds: Option<usize>,
}

/// Most bugs show on the first random inputs, so at least this many come before any shape. They go from the smallest
/// size to the largest.
pub const HEAD_START_ROUNDS: usize = 40;
/// The random inputs also get a tenth of the search's time to themselves, up to this long.
const LONGEST_HEAD_START: Duration = Duration::from_secs(1);

/// Until there have been this many random inputs, they get three times their share of the time. A slow language has
/// only a few in its head start.
const EARLY_RANDOM_ROUNDS: usize = 300;

/// Large inputs may take this many times as long as the small ones have, and `LEAD_OF_LARGE_INPUTS` more.
const LARGE_TIME_FACTOR: u32 = 2;
const LEAD_OF_LARGE_INPUTS: Duration = Duration::from_millis(500);
/// A random input counts as large from this size on.
const LARGE_RANDOM_SIZE: u64 = 300;

const SMALL_SIZES: [u64; 10] = [2, 3, 4, 5, 6, 8, 10, 16, 30, 60];
/// This many of the sizes are kept however slow a brute force is, since the values may be to blame.
const LEAST_SMALL_SIZES: usize = 6;
const SMALL_VALUES: [u64; 5] = [1, 2, 3, 5, 10];
const CHANGE_COUNTS: [u64; 4] = [1, 1, 2, 3];
/// A medium input has sizes this many times below their bounds. A quadratic solution is visibly slow there, and still
/// quick to run.
const MEDIUM_DIVISOR: u64 = 16;
/// From this share of the answers, one answer is the usual one, and the others are rare.
const USUAL_SHARE: f64 = 0.6;
/// Time and memory vary between runs, so a record must be beaten by this factor.
const NOISE: f64 = 1.2;
const MAX_RARE_SHAPES: usize = 24;
const MAX_WAITING_SHAPES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    Random,
    FullSize,
    Medium,
    Small,
    /// Varies the shapes that hold a record, and tries them at full size.
    Records,
    RareAnswers,
}

const SHARES: [(Strategy, u32); 6] = [
    (Strategy::FullSize, 8),
    (Strategy::Random, 4),
    (Strategy::Small, 3),
    (Strategy::Medium, 2),
    (Strategy::Records, 3),
    (Strategy::RareAnswers, 3),
];

#[derive(Clone, Copy, PartialEq)]
pub enum AllowedShapes {
    All,
    Small,
    FullSize,
    None,
}

pub enum Choice {
    /// The index of a random input.
    Random(usize),
    Shaped(ShapedInput),
}

pub struct Observation {
    pub usage: Usage,
    pub answer: AnswerSummary,
    pub has_reference_timed_out: bool,
}

/// Inputs are compared only with those in the same class.
#[derive(Clone, Copy, PartialEq)]
enum SizeClass {
    Small,
    Medium,
    Full,
}

impl SizeClass {
    fn of(size_cap: Option<u64>) -> Self {
        match size_cap {
            None => Self::Full,
            Some(cap) if cap <= SMALL_SIZES[SMALL_SIZES.len() - 1] => Self::Small,
            Some(_) => Self::Medium,
        }
    }
}

#[derive(Default)]
struct Findings {
    /// The highest CPU time, memory, number in an answer and length of an answer, each with its shape.
    records: [Option<(f64, Shape)>; 4],
    answers: AnswerCounts,
}

pub struct Steering {
    catalogue: Catalogue,
    /// Gives the scale of each random input.
    scale: fn(usize) -> Scale,
    random: Random,
    /// The head start lasts until this time, or for this many rounds.
    head_start: (Instant, usize),
    next_random: usize,
    has_skipped: bool,
    /// Indexed by `Strategy`.
    time_used: [Duration; SHARES.len()],
    time_on_small: Duration,
    time_on_large: Duration,
    untried: VecDeque<Shape>,
    /// The shapes that did well on smaller inputs, and wait for their turn at full size. The latest goes first.
    waiting: VecDeque<Shape>,
    rare: Vec<Shape>,
    /// Small inputs use this many of `SMALL_SIZES`. The largest are given up if they are too much for a brute force.
    small_size_count: usize,
    /// Set once a brute force has been too slow on so small an input that its values must be the cause.
    needs_small_values: bool,
    /// Indexed by `SizeClass`.
    findings: [Findings; 3],
}

/// Whether a shape's inputs are small enough for most brute forces.
pub fn is_small(shape: &Shape) -> bool {
    SizeClass::of(shape.size_cap) == SizeClass::Small
}

impl Steering {
    pub fn new(catalogue: Catalogue, scale: fn(usize) -> Scale, seed: u64, budget: Budget) -> Self {
        let time = budget.time.map_or(LONGEST_HEAD_START, |time| LONGEST_HEAD_START.min(time / 10));
        Self {
            untried: catalogue.likeliest().into(),
            catalogue,
            scale,
            random: Random::new(seed),
            head_start: (Instant::now() + time, budget.rounds.map_or(usize::MAX, |rounds| rounds / 2)),
            next_random: 0,
            has_skipped: false,
            time_used: Default::default(),
            time_on_small: Duration::ZERO,
            time_on_large: Duration::ZERO,
            waiting: VecDeque::new(),
            rare: Vec::new(),
            small_size_count: SMALL_SIZES.len(),
            needs_small_values: false,
            findings: Default::default(),
        }
    }

    /// Chooses the input for a round, by the strategy that is furthest behind its share of the time. The strategy is
    /// `None` during the head start, whose time is not counted.
    pub fn choose(&mut self, round: usize, allowed: AllowedShapes) -> (Option<Strategy>, Choice) {
        let is_head_start =
            round < HEAD_START_ROUNDS || (Instant::now() < self.head_start.0 && round < self.head_start.1);
        if is_head_start && allowed != AllowedShapes::FullSize {
            // Threads may get here out of turn, and the first rounds must be the same in every search.
            return (None, self.random_choice(if self.has_skipped { self.next_random } else { round }));
        }
        let allowed =
            if allowed == AllowedShapes::All && self.owes_small_inputs() { AllowedShapes::Small } else { allowed };
        let available = SHARES.into_iter().filter(|&(strategy, _)| self.can_use(strategy, allowed));
        let is_early = |strategy: Strategy| strategy == Strategy::Random && self.next_random < EARLY_RANDOM_ROUNDS;
        let behind = available.min_by_key(|&(strategy, share)| {
            self.time_used[strategy as usize] / if is_early(strategy) { 3 * share } else { share }
        });
        let strategy = behind.map_or(Strategy::Random, |(strategy, _)| strategy);
        let mut shape = match strategy {
            Strategy::Random => return (Some(strategy), self.random_choice(self.next_random)),
            Strategy::FullSize => self.untried.pop_front().unwrap_or_else(|| self.new_shape(SizeClass::Full)),
            Strategy::Medium => self.new_shape(SizeClass::Medium),
            Strategy::Small => self.new_shape(SizeClass::Small),
            Strategy::Records => self.waiting.pop_back().unwrap_or_else(|| self.near_a_record()),
            Strategy::RareAnswers => self.near_a_rare_answer(),
        };
        if allowed == AllowedShapes::FullSize {
            shape.size_cap = None;
        }
        // The seed is short enough to retype.
        (Some(strategy), Choice::Shaped(ShapedInput { seed: self.random.below(1_000_000) as u64, shape }))
    }

    fn owes_small_inputs(&self) -> bool {
        self.time_on_large > LEAD_OF_LARGE_INPUTS + LARGE_TIME_FACTOR * self.time_on_small
    }

    /// Chooses the random input of this index, or the next small one if those are behind their share.
    fn random_choice(&mut self, first: usize) -> Choice {
        let is_welcome = |index: &usize| !self.owes_small_inputs() || !self.is_large(&Choice::Random(*index));
        let index = (first..first + HEAD_START_ROUNDS).find(is_welcome).unwrap_or(first);
        self.has_skipped |= index > first;
        self.next_random = self.next_random.max(index + 1);
        Choice::Random(index)
    }

    fn is_large(&self, choice: &Choice) -> bool {
        match choice {
            Choice::Random(index) => (self.scale)(*index).size_cap.is_none_or(|cap| cap >= LARGE_RANDOM_SIZE),
            Choice::Shaped(shaped) => !is_small(&shaped.shape),
        }
    }

    fn can_use(&self, strategy: Strategy, allowed: AllowedShapes) -> bool {
        let (allows_small, allows_large) = (allowed != AllowedShapes::FullSize, allowed != AllowedShapes::Small);
        match strategy {
            _ if allowed == AllowedShapes::None => false,
            Strategy::Random | Strategy::Small => allows_small,
            Strategy::FullSize => allows_large,
            Strategy::Medium => {
                allows_small && allows_large && SizeClass::of(Some(self.medium_size())) == SizeClass::Medium
            }
            Strategy::Records => allows_large && self.record_shapes().next().is_some(),
            Strategy::RareAnswers => allows_small && !self.rare.is_empty(),
        }
    }

    fn small_size(&mut self) -> u64 {
        self.pick(&SMALL_SIZES[..self.small_size_count])
    }

    fn medium_size(&self) -> u64 {
        self.catalogue.largest_size / MEDIUM_DIVISOR
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.below(items.len())].clone()
    }

    fn new_shape(&mut self, class: SizeClass) -> Shape {
        // With only a few values to choose from, coincidences such as equal sums or equal distances are common.
        if class == SizeClass::Small && self.random.one_in(3) {
            let mut shape = self.catalogue.uniform();
            (shape.size_cap, shape.value_cap) = (Some(self.small_size()), Some(self.pick(&SMALL_VALUES[..3])));
            return shape;
        }
        let mut shape = self.catalogue.random(&mut self.random);
        shape.size_cap = match class {
            SizeClass::Small => Some(self.small_size()),
            SizeClass::Medium => Some(self.medium_size()),
            SizeClass::Full => None,
        };
        shape.value_cap = match self.random.below(if class == SizeClass::Small { 4 } else { 12 }) {
            0 => Some(self.pick(&SMALL_VALUES)),
            _ if class == SizeClass::Small && self.needs_small_values => Some(4 << self.random.below(22)),
            1 => Some(4 << self.random.below(40)),
            _ => None,
        };
        shape.changes = self.random.one_in(3).then(|| self.pick(&CHANGE_COUNTS));
        shape
    }

    fn record_shapes(&self) -> impl Iterator<Item = &Shape> {
        self.findings.iter().flat_map(|findings| findings.records.iter().flatten()).map(|(_, shape)| shape)
    }

    fn near_a_record(&mut self) -> Shape {
        let shape = self.pick(&self.record_shapes().cloned().collect::<Vec<_>>());
        self.catalogue.varied(&shape, &mut self.random)
    }

    /// Returns a shape that gave a rare answer, with another pattern, size or number of changes, or as it is for
    /// another seed. A solution that is wrong about a rare answer is often wrong about the inputs just beside it.
    fn near_a_rare_answer(&mut self) -> Shape {
        let mut shape = self.rare[self.random.below(self.rare.len())].clone();
        if self.random.one_in(4) {
            shape = self.catalogue.varied(&shape, &mut self.random);
        }
        if self.random.one_in(3) {
            shape.size_cap = Some(self.small_size());
        }
        shape.changes = self.random.one_in(2).then(|| self.pick(&CHANGE_COUNTS));
        shape
    }

    /// `observation` is `None` unless the submission ran and passed.
    pub fn learn(
        &mut self,
        strategy: Option<Strategy>,
        choice: &Choice,
        time: Duration,
        observation: Option<&Observation>,
    ) {
        if let Some(strategy) = strategy {
            self.time_used[strategy as usize] += time;
        }
        *if self.is_large(choice) { &mut self.time_on_large } else { &mut self.time_on_small } += time;
        let Choice::Shaped(ShapedInput { shape, .. }) = choice else { return };
        let Some(Observation { usage, answer, has_reference_timed_out }) = observation else {
            // The input was probably a repeat, so its shape has little more to give.
            self.rare.retain(|rare| rare != shape);
            return;
        };
        let class = SizeClass::of(shape.size_cap);
        if *has_reference_timed_out && class == SizeClass::Small {
            let smaller = SMALL_SIZES.partition_point(|&size| Some(size) < shape.size_cap);
            self.needs_small_values |= smaller < LEAST_SMALL_SIZES || self.catalogue.largest_size == 0;
            self.small_size_count = smaller.clamp(LEAST_SMALL_SIZES, self.small_size_count);
        }
        let findings = &mut self.findings[class as usize];
        // On a small input, time and memory are those of starting the program.
        let cost = |amount: f64| (class != SizeClass::Small).then_some(amount);
        let measures = [
            cost(usage.cpu.as_secs_f64()),
            cost(usage.memory.0 as f64),
            Some(answer.largest_number),
            Some(answer.bytes as f64),
        ];
        let mut is_promising = false;
        for (record, measure) in findings.records.iter_mut().zip(measures) {
            let best = record.as_ref().map_or(0.0, |(best, _)| *best);
            if let Some(measure) = measure.filter(|&measure| measure > best) {
                is_promising |= measure > NOISE * best;
                *record = Some((measure, shape.clone()));
            }
        }
        // The answers that were steered for are left out, since they would hide which one is usual.
        if strategy != Some(Strategy::RareAnswers) {
            findings.answers.add(answer);
        }
        // An answer of many lines counts as rare if it has the usual line less than half as often as others do.
        let is_rare = |usual: UsualAnswer| answer.share_other_than(&usual.line) > 1.0 - usual.share / 2.0;
        if findings.answers.usual(USUAL_SHARE).is_some_and(is_rare) {
            if self.rare.len() == MAX_RARE_SHAPES {
                self.rare.swap_remove(self.random.below(MAX_RARE_SHAPES));
            }
            self.rare.push(shape.clone());
            is_promising |= strategy != Some(Strategy::RareAnswers) && self.waiting.is_empty() && self.random.one_in(8);
        }
        if is_promising && class != SizeClass::Full {
            let mut at_full_size = shape.clone();
            at_full_size.size_cap = None;
            self.waiting.push_back(at_full_size);
            self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING_SHAPES));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inputs::{InputFormat, levels};

    #[test]
    fn small_inputs_get_their_share_however_slow_the_large_ones_are() {
        let format = InputFormat::new("N\nA[N]", &["1 <= N, A <= 10^6".to_owned()]).unwrap();
        let budget = Budget { time: Some(Duration::ZERO), rounds: None };
        let mut steering = Steering::new(Catalogue::of(&format), levels::scale, 1, budget);
        let (mut small, mut large) = (0, 0);
        while small + 4000 * large < 10_000 {
            let (strategy, choice) = steering.choose(small + large, AllowedShapes::All);
            let (count, milliseconds) = if steering.is_large(&choice) { (&mut large, 4000) } else { (&mut small, 1) };
            *count += 1;
            steering.learn(strategy, &choice, Duration::from_millis(milliseconds), None);
        }
        assert!(small > 1500 && large >= 2, "{small} small and {large} large");
    }
}
