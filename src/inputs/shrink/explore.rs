//! Gets the shrinker out of a local minimum by guessing: it tries random smaller inputs, both variations of the best
//! one so far and newly generated ones.

use super::cuts::{Cut, IndexHandling};
use super::{AfterSuccess, Shrinker};
use crate::base::Random;
use crate::inputs::generate;
use crate::inputs::levels::Scale;
use crate::inputs::table::Table;

/// Guessing is skipped for an input with more values than this, because a guess would be too unlikely to fail.
const MAX_VALUES: usize = 200;
/// Up to this many guesses are made for each run of the program that the budget allows. Most guesses are invalid,
/// already tried or no smaller, and are dropped without a run.
const GUESSES_PER_RUN: usize = 6;

impl Shrinker<'_> {
    /// Returns whether a guess became the new best input.
    pub(super) fn explore(&mut self, round: u64) -> bool {
        let (initial_cost, runs_before) = (self.cost, self.passing.len());
        let guess_budget = self.oracle.guess_budget();
        if initial_cost.values > MAX_VALUES {
            return false;
        }
        let largest_size = (0..self.schema.slots.len())
            .filter(|&slot| self.plan.is_size[slot])
            .flat_map(|slot| self.best.values(self.schema, 0, slot))
            .max();
        let largest_size = largest_size.map_or(1, |largest_size| largest_size.clamp(1, MAX_VALUES as i128) as usize);
        // Each stage makes guesses for a tenth of the budget. The budget is checked only between stages, because only
        // then is the count of runs independent of the parallelism.
        (0..GUESSES_PER_RUN * 10).any(|stage| {
            let count = if self.passing.len() - runs_before < guess_budget { guess_budget.div_ceil(10) } else { 0 };
            self.try_moves(count, AfterSuccess::NextMove, |shrinker, index| {
                let seed = round << 40 | ((stage * count + index) as u64);
                let mut random = Random::new(!seed);
                match index % 5 {
                    // A guess has been kept, so the ordinary moves take over again.
                    _ if shrinker.cost != initial_cost => None,
                    0 | 2 => shrinker.neighbour(&mut random),
                    4 => Some(shrinker.slightly_lowered(&mut random)),
                    _ => {
                        let size_cap = Some(largest_size.saturating_sub(random.below(3)).max(1) as u64);
                        let value_cap = [Some(2), Some(4), Some(10), None][random.below(4)];
                        let scale = Scale { size_cap, value_cap, is_largest: false };
                        generate::generate_input(shrinker.schema, shrinker.plan, seed, scale).ok()
                    }
                }
            })
        })
    }

    /// Returns the best input with many values lowered a little, for a bug that needs them to stay in balance.
    fn slightly_lowered(&self, random: &mut Random) -> Table {
        let mut input = self.best.clone();
        for slot in self.value_slots() {
            let mut values = input.values(self.schema, 0, slot);
            for value in &mut values {
                let step = (*value - self.plan.simplest(slot)).signum() * [0, 1, 1, 2][random.below(4)];
                *value = self.plan.ranges[slot].nearest(*value - step);
            }
            input.set_values(self.schema, 0, slot, &values);
        }
        input
    }

    /// Returns the best input with one size lowered by one, and up to three values changed to make up for it.
    fn neighbour(&self, random: &mut Random) -> Option<Table> {
        let (schema, slots) = (self.schema, self.value_slots());
        let points: Vec<_> = (0..schema.slots.len()).flat_map(|slot| self.cut_points(slot)).collect();
        let point = points.get(random.below(points.len()))?;
        let start = random.up_to(point.value(schema, &self.best) as u128 - 1) as i128;
        let mut input = self.apply_cut(point, Cut { start, length: 1, index_handling: IndexHandling::Renumber });
        for _ in 0..=random.below(3) {
            let slot = *slots.get(random.below(slots.len()))?;
            let (old, mut values) = (self.best.values(schema, 0, slot), input.values(schema, 0, slot));
            let range = self.plan.ranges[slot];
            let position = random.below(values.len());
            let (value, other) = (*values.get(position)?, old[random.below(old.len())]);
            let options =
                [other, value + other, value + 1, value - 1, value + 2, 2 * value, -value, range.low, range.high];
            // The last two options are left out unless the range has both bounds.
            let option_count = if range.is_unbounded() { options.len() - 2 } else { options.len() };
            values[position] = range.nearest(options[random.below(option_count)]);
            input.set_values(schema, 0, slot, &values);
        }
        Some(input)
    }
}
