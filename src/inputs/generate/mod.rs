//! Generates a valid input from a seed. `inputs/mod.rs` explains the terms.
//!
//! Tables are made from the outside in. For each one, `proposals` draws whole columns, and `rows` then goes through the
//! rows and changes the values that break a rule. At a dead end the row is retried, then the row that encloses it, and
//! finally the whole input. `spread` has the distributions of values, `edges` builds graphs, and `totals` keeps sums
//! and counts within their bounds. `shaped` replaces the random choices where a shape asks for a pattern.
//!
//! A seed must give the same bytes in every release. So nothing here uses floats or the order of a hash table, and any
//! change to which random numbers are drawn, or in which order, is a breaking change.

mod edges;
mod proposals;
mod rows;
mod shaped;
mod spread;
mod totals;

use self::shaped::Shaping;
pub use self::spread::{Order, Spread, uniform};
use super::error::{FormatError, FormatPlace, conflict};
use super::expr::SlotId;
use super::format::InputFormat;
use super::levels::Scale;
use super::plan::{Plan, UnsatisfiableRules};
use super::range::Range;
use super::schema::{Schema, Slot};
use super::shapes::{Shape, roles};
use super::table::Table;
use super::{read, write};
use crate::base::Random;

/// No generated input may have more values than this.
pub const MAX_VALUES: i128 = 30_000_000;
/// An input has at most about this many values, unless the constraints demand more.
const DEFAULT_VALUES: i128 = 5_000_000;
const MAX_ATTEMPTS: usize = 400;
/// After each run of this many failed attempts, the `Scale`'s caps are doubled, since they may rule out every input.
const ATTEMPTS_PER_CAP: usize = 8;
/// The generator gives up after wasting this much work, measured roughly in rows, on failed attempts.
const MAX_WASTED_WORK: usize = 1_500_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GenerationFailure {
    /// No values were found that satisfy the rules.
    Stuck,
    /// The slot lacks a lower or an upper bound.
    Unbounded(SlotId),
    /// The input would have more than `MAX_VALUES` values.
    TooLarge,
}

type Generated<T> = Result<T, GenerationFailure>;

struct InputGenerator<'a> {
    schema: &'a Schema,
    plan: &'a Plan,
    random: Random,
    scale: Scale,
    shaping: Shaping,
    known: Vec<Range>,
    /// How each slot's values are drawn and ordered. It changes from one test case of an input to the next.
    distributions: Vec<(Spread, Order)>,
    value_count: i128,
    wasted_work: usize,
}

/// If attempts keep failing, tries other scales than the one that was asked for.
pub fn generate_input(schema: &Schema, plan: &Plan, seed: u64, scale: Scale) -> Generated<Table> {
    generate_within(MAX_ATTEMPTS, schema, plan, seed, scale, Shaping::default())
}

/// Works like `generate_input`, but gives up sooner.
pub fn generate_briefly(schema: &Schema, plan: &Plan, seed: u64, scale: Scale) -> Option<Table> {
    generate_within(4 * ATTEMPTS_PER_CAP, schema, plan, seed, scale, Shaping::default()).ok()
}

fn generate_within(
    attempts: usize,
    schema: &Schema,
    plan: &Plan,
    seed: u64,
    scale: Scale,
    shaping: Shaping,
) -> Generated<Table> {
    // Fail early if even the smallest input is too large, because finding that out by trying would take minutes.
    if plan.cells[0].range(&plan.ranges).low > MAX_VALUES && schema.scopes.iter().all(|scope| scope.guard.is_empty()) {
        return Err(GenerationFailure::TooLarge);
    }
    let distributions = vec![(Spread::Uniform, Order::AsDrawn); schema.slots.len()];
    let random = Random::new(seed);
    let known = Vec::new();
    let mut generator =
        InputGenerator { schema, plan, random, scale, shaping, known, distributions, value_count: 0, wasted_work: 0 };
    let mut failure = GenerationFailure::Stuck;
    for attempt in 1..=attempts {
        (generator.known, generator.value_count) = (schema.nothing_known(), 0);
        generator.change_distributions(None);
        let cap = generator.scale.size_cap.map_or(DEFAULT_VALUES, i128::from).min(DEFAULT_VALUES);
        // Enough for several square grids whose sides are at the cap.
        let max_values = DEFAULT_VALUES.min(16 * cap * cap + 64);
        failure = match generator.generate_table(0, None, max_values) {
            Ok(input) if read::is_valid_table(schema, &input) => return Ok(input),
            Err(unbounded @ GenerationFailure::Unbounded(_)) => return Err(unbounded),
            Err(failure) => failure,
            Ok(_) => GenerationFailure::Stuck,
        };
        generator.wasted_work +=
            if failure == GenerationFailure::Stuck { generator.value_count as usize / 8 } else { MAX_WASTED_WORK / 4 };
        // An input of another size would not have the shape, so a shape is given up before the scale would change.
        if generator.shaping.is_in_use() && generator.wasted_work > MAX_WASTED_WORK / 32 {
            break;
        }
        // The largest input may not exist, so it is only aimed for in the first few attempts.
        generator.scale.is_largest &= attempt < ATTEMPTS_PER_CAP && generator.wasted_work < MAX_WASTED_WORK / 4;
        if generator.wasted_work > MAX_WASTED_WORK {
            break;
        } else if generator.wasted_work > MAX_WASTED_WORK / 2 {
            // Large attempts cost too much to go on with, and small ones are often easier.
            generator.scale.size_cap = Some(1 << generator.random.below(8));
        } else if attempt % ATTEMPTS_PER_CAP == 0 {
            for cap in [&mut generator.scale.size_cap, &mut generator.scale.value_cap] {
                *cap = cap.and_then(|cap| cap.checked_mul(2));
            }
        }
    }
    Err(failure)
}

impl InputFormat {
    /// Returns true if small inputs are found in a few attempts.
    pub fn generates_easily(&self) -> bool {
        let small = Scale { size_cap: Some(6), ..Scale::ANY };
        (0..2).all(|seed| {
            generate_within(2 * ATTEMPTS_PER_CAP, &self.schema, &self.plan, seed, small, Shaping::default()).is_ok()
        })
    }

    /// Works like `generate`, but gives up sooner, and does not work out why.
    pub fn try_to_generate(&self, seed: u64, scale: Scale) -> Option<Vec<u8>> {
        Some(write::text(&self.schema, &generate_briefly(&self.schema, &self.plan, seed, scale)?))
    }

    /// Returns `None` if the shape does not suit the format, or no valid input of that shape is found.
    pub fn generate_shaped(&self, seed: u64, shape: &Shape) -> Option<Vec<u8>> {
        let roles = roles::of(&self.schema, &self.plan);
        let shaping = Shaping { patterns: self.patterns_of(shape, &roles).ok()?, roles, ..Shaping::default() };
        let mut input =
            generate_within(ATTEMPTS_PER_CAP, &self.schema, &self.plan, seed, shape.scale(), shaping).ok()?;
        let random = &mut Random::new(!seed);
        (0..shape.changes.unwrap_or(0)).for_each(|_| self.change_slightly(&mut input, random));
        Some(write::text(&self.schema, &input))
    }

    pub fn generate(&self, seed: u64, scale: Scale) -> Result<Vec<u8>, FormatError> {
        let failure = match generate_input(&self.schema, &self.plan, seed, scale) {
            Ok(input) => return Ok(write::text(&self.schema, &input)),
            Err(failure) => failure,
        };
        let fails_in_the_same_way = |schema: &Schema| {
            let small = Scale { size_cap: Some(2), ..Scale::ANY };
            Plan::new(schema, UnsatisfiableRules::Allowed)
                .is_none_or(|plan| generate_input(schema, &plan, seed, small).err() == Some(failure))
        };
        let what = match failure {
            GenerationFailure::Stuck => "no input was found that satisfies".to_owned(),
            GenerationFailure::TooLarge => format!("more than the limit of {MAX_VALUES} values are needed to satisfy"),
            GenerationFailure::Unbounded(slot) => {
                let Slot { name, at, .. } = &self.schema.slots[slot];
                let message = format!("`{name}` needs a bound on each side to be generated");
                let help = format!(
                    "add a constraint such as \"1 <= {name} <= 10^9\", with bounds of at most 10^30; or, if it is \
                     always the word {name}, put it in quotes"
                );
                return Err(FormatError { origin: FormatPlace::Format(*at), message, help });
            }
        };
        Err(conflict(&self.schema, &what, fails_in_the_same_way))
    }
}
