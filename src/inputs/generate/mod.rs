//! A seed to a valid input.
//!
//! Tables are made from the outside in. For each, `proposals` proposes whole columns, and `rows` then
//! goes through the rows and changes what breaks a rule. A dead end is tried again, first the row,
//! then the row around it, and last the whole input.
//!
//! A seed must give the same bytes in every release. So nothing here uses floats or the order of a
//! hash table, and any change to what is drawn, or in which order, is a break.

mod edges;
mod proposals;
mod rows;
mod spread;
mod totals;

use self::spread::{Order, Spread};
use super::check;
use super::plan::Plan;
use super::range::Range;
use super::schema::{Schema, SlotId};
use super::table::Table;
use crate::random::Random;

/// The most values in one input, and how many there are at most unless the constraints demand more.
pub const MAX_VALUES: i128 = 30_000_000;
const DEFAULT_VALUES: i128 = 5_000_000;
const MAX_ATTEMPTS: usize = 400;
/// After this many failed attempts, the caps are taken to be in the way.
const ATTEMPTS_PER_CAP: usize = 8;
/// In rows, spent on attempts that fail, before giving up.
const PATIENCE: usize = 1_500_000;

/// How large an input should be. The constraints come first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// For counts and lengths.
    pub size_cap: Option<u64>,
    /// For how far other values lie from zero, or from their bound nearest to it.
    pub value_cap: Option<u64>,
    /// Every size at its bound, and values spread evenly.
    pub is_largest: bool,
}

impl Scale {
    pub const ANY: Self = Self { size_cap: None, value_cap: None, is_largest: false };
    pub const LARGEST: Self = Self { is_largest: true, ..Self::ANY };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// No way was found to keep the rules.
    Stuck,
    Unbounded(SlotId),
    TooLarge,
}

type Generated<T> = Result<T, Stop>;

struct InputGenerator<'a> {
    schema: &'a Schema,
    plan: &'a Plan,
    random: Random,
    scale: Scale,
    known: Vec<Range>,
    /// For each slot. They change from one case of an input to the next.
    distributions: Vec<(Spread, Order)>,
    /// In this attempt.
    values: i128,
    /// In rows, over all attempts.
    wasted: usize,
}

pub fn input(schema: &Schema, plan: &Plan, seed: u64, scale: Scale) -> Generated<Table> {
    // Finding this out by trying would take minutes.
    if plan.cells[0].range(&plan.ranges).low > MAX_VALUES && schema.scopes.iter().all(|scope| scope.guard.is_empty()) {
        return Err(Stop::TooLarge);
    }
    let distributions = vec![(Spread::Uniform, Order::AsDrawn); schema.slots.len()];
    let mut generator = InputGenerator {
        schema,
        plan,
        random: Random::new(seed),
        scale,
        known: Vec::new(),
        distributions,
        values: 0,
        wasted: 0,
    };
    let mut stop = Stop::Stuck;
    for attempt in 1..=MAX_ATTEMPTS {
        (generator.known, generator.values) = (schema.nothing_known(), 0);
        generator.change_moods(None);
        let cap = generator.scale.size_cap.map_or(DEFAULT_VALUES, i128::from).min(DEFAULT_VALUES);
        stop = match generator.table(0, None, DEFAULT_VALUES.min(16 * cap * cap + 64)) {
            Ok(input) if check::accepts(schema, &input) => return Ok(input),
            Err(unbounded @ Stop::Unbounded(_)) => return Err(unbounded),
            Err(stop) => stop,
            Ok(_) => Stop::Stuck,
        };
        generator.wasted += if stop == Stop::Stuck { generator.values as usize / 8 } else { PATIENCE / 4 };
        generator.scale.is_largest &= attempt < ATTEMPTS_PER_CAP && generator.wasted < PATIENCE / 4;
        if generator.wasted > PATIENCE {
            break;
        } else if generator.wasted > PATIENCE / 2 {
            // Large attempts cost too much to go on with, and small ones are often easier.
            generator.scale.size_cap = Some(1 << generator.random.below(8));
        } else if attempt % ATTEMPTS_PER_CAP == 0 {
            let doubled = |cap: Option<u64>| cap.and_then(|cap| cap.checked_mul(2));
            generator.scale = Scale {
                size_cap: doubled(generator.scale.size_cap),
                value_cap: doubled(generator.scale.value_cap),
                ..generator.scale
            };
        }
    }
    Err(stop)
}
