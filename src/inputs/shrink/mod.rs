//! Minimizes a failing input while it stays valid and keeps failing. `inputs/mod.rs` explains the terms.
//!
//! A move is one change to the best input so far: `cuts` removes rows, `values` lowers values, and `explore` makes
//! random changes once those no longer help. `repair` then fixes the rules that the move broke. The result is tried
//! only if it is valid and has a lower `Cost`, and is kept if the oracle, which runs the program, says that it still
//! fails. The oracle may try several inputs at once. The first in the list that fails is kept, so the result does not
//! depend on how many run in parallel.

mod cuts;
mod explore;
mod neighbours;
mod repair;
mod thinning;
mod values;

use std::collections::HashSet;

use super::format::InputFormat;
use super::plan::Plan;
use super::range::ABSENT;
use super::schema::{Kind, Schema};
use super::table::Table;
use super::{read, write};

/// For each phase, at how many positions each kind of move is tried. The first phases try few, so that an input that
/// must stay large still gets simple values before the time is up.
const BREADTHS: [usize; 3] = [3, 24, 400];

/// The inputs that are tried in parallel have about this many values together at most, to bound the memory.
const MAX_VALUES_IN_A_BATCH: usize = 2_000_000;

pub trait Oracle {
    /// Returns the index of the first input on which the program fails as it did on the original.
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Option<usize>;
    fn parallelism(&self) -> usize;
    /// Returns how many random guesses are worth trying once no move helps.
    fn guess_budget(&self) -> usize;
    /// Returns whether shrinking must stop, as when its time is up.
    fn is_exhausted(&self) -> bool;
}

/// What the shrinker minimizes. The fields are compared in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub values: usize,
    /// The sum of all counts and lengths.
    pub sizes: i128,
    /// How far the other values are from their simplest ones, which are zero or the bound nearest to it.
    magnitude: i128,
}

struct Shrinker<'a> {
    schema: &'a Schema,
    plan: &'a Plan,
    oracle: &'a mut dyn Oracle,
    best: Table,
    cost: Cost,
    passing: HashSet<blake3::Hash>,
}

/// What `try_moves` does after a move has been kept.
#[derive(Clone, Copy, PartialEq)]
enum AfterSuccess {
    RepeatMove,
    NextMove,
}

impl Shrinker<'_> {
    /// Tries the moves numbered from 0 up to `count`, each on the best input so far. `apply_move` returns the changed
    /// input, or `None` to skip that move. Returns whether any move was kept.
    fn try_moves(
        &mut self,
        count: usize,
        after_success: AfterSuccess,
        mut apply_move: impl FnMut(&Self, usize) -> Option<Table>,
    ) -> bool {
        let (mut next, mut has_kept) = (0, false);
        while next < count && !self.oracle.is_exhausted() {
            let (mut batch, mut texts) = (Vec::new(), Vec::new());
            let batch_size = self.oracle.parallelism().min(1 + MAX_VALUES_IN_A_BATCH / self.cost.values.max(1));
            while next < count && texts.len() < batch_size && !self.oracle.is_exhausted() {
                if let Some((input, cost, text)) = apply_move(self, next).and_then(|input| self.candidate(input))
                    && !texts.contains(&text)
                {
                    batch.push((next, input, cost));
                    texts.push(text);
                }
                next += 1;
            }
            let failing = if texts.is_empty() { None } else { self.oracle.first_failing(&texts) };
            self.passing.extend(texts[..failing.unwrap_or(texts.len())].iter().map(|text| blake3::hash(text)));
            if let Some(failing) = failing {
                // The later moves of the batch were made on the old input, so they are made again.
                (next, self.best, self.cost) = batch.swap_remove(failing);
                next += usize::from(after_success == AfterSuccess::NextMove);
                has_kept = true;
            }
        }
        has_kept
    }

    /// Repairs an input, and returns it with its cost and text if it is valid, cheaper and not known to pass.
    fn candidate(&self, mut input: Table) -> Option<(Table, Cost, Vec<u8>)> {
        repair::repair_input(self.schema, self.plan, &mut input)?;
        let cost = Cost::of(self.schema, self.plan, &input);
        if cost >= self.cost || !read::is_valid_table(self.schema, &input) {
            return None;
        }
        let text = write::text(self.schema, &input);
        (!self.passing.contains(&blake3::hash(&text))).then_some((input, cost, text))
    }
}

impl Cost {
    pub fn of(schema: &Schema, plan: &Plan, input: &Table) -> Cost {
        let mut cost = Cost::default();
        input.each(schema, 0, &mut |scope, table| {
            for (&slot, column) in schema.scopes[scope].stored.iter().zip(&table.columns) {
                // A pick says which alternative of a `choice` a row takes, and none is simpler than another.
                let is_pick = matches!(schema.slots[slot].kind, Kind::ChoiceIndex(_));
                let simplest = plan.simplest(slot);
                for &value in column.iter().filter(|&&value| value != ABSENT) {
                    cost.values += 1;
                    if plan.is_size[slot] {
                        cost.sizes = cost.sizes.saturating_add(value);
                    } else if !is_pick {
                        // Of two values at the same distance, the higher is simpler, so 1 is preferred to -1.
                        let distance = 2 * (value - simplest).abs() + i128::from(value < simplest);
                        cost.magnitude = cost.magnitude.saturating_add(distance);
                    }
                }
            }
        });
        cost
    }
}

/// Returns at most `breadth` evenly spaced numbers below `count`, including the first and the last.
fn evenly_spaced(count: usize, breadth: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
    let taken = count.min(breadth);
    (0..taken).map(move |index| index * (count - 1) / (taken - 1).max(1))
}

impl InputFormat {
    /// Returns the smallest input found that still fails, or `None` if `failing` is not a valid input.
    pub fn shrink(&self, failing: &[u8], oracle: &mut dyn Oracle) -> Option<Vec<u8>> {
        let (schema, plan) = (&self.schema, &self.plan);
        let best = read::valid_table(schema, failing).ok()?;
        let cost = Cost::of(schema, plan, &best);
        let mut shrinker = Shrinker { schema, plan, oracle, best, cost, passing: HashSet::new() };
        shrinker.simplify_all_values();
        for round in 0.. {
            for breadth in BREADTHS {
                // `|` does not short-circuit, so both kinds of move are tried in every pass.
                while shrinker.cut_everywhere(breadth) | shrinker.lower_everywhere(breadth) {}
            }
            if !shrinker.explore(round) {
                break;
            }
        }
        Some(write::text(schema, &shrinker.best))
    }
}
