//! Makes the shrinker's moves that bring values closer to their simplest ones, which are zero or the bound nearest to
//! it. To lower a value means to move it in that direction, even if it is negative.
//!
//! `breadth` limits the number of positions at which a move is tried.

use super::{AfterSuccess, Shrinker, evenly_spaced};
use crate::inputs::expr::SlotId;
use crate::inputs::range::Range;
use crate::inputs::schema::Kind;
use crate::inputs::table::Table;

/// With more values than this, pairs of them are too many to try.
const MAX_PAIRED: usize = 10;

/// One value of an input, as its slot and its index among all the values of that slot.
pub type Cell = (SlotId, usize);

impl Shrinker<'_> {
    /// Tries every kind of move on values, and returns whether any was kept.
    pub(super) fn lower_everywhere(&mut self, breadth: usize) -> bool {
        let slots = self.value_slots();
        let is_number = |&slot: &SlotId| matches!(self.schema.slots[slot].kind, Kind::Number { .. });
        let (numbers, symbols): (Vec<SlotId>, Vec<SlotId>) = slots.iter().partition(|slot| is_number(slot));
        // A bug often needs equal values in different slots, such as an array element and a query, so slots are
        // lowered in groups too.
        let edges = self.schema.scopes.iter().filter_map(|scope| scope.edge_ends()).map(Vec::from);
        let together = [numbers, symbols].into_iter().chain(edges).filter(|slots| slots.len() > 1);
        let groups: Vec<Vec<SlotId>> = together.chain(slots.iter().map(|&slot| vec![slot])).collect();

        let mut has_kept = false;
        for group in &groups {
            has_kept |= self.lower_all(group);
        }
        for &slot in &slots {
            has_kept |= self.simplify_runs(slot, breadth);
        }
        for group in &groups {
            has_kept |= self.lower_equals(group, breadth) | self.swap_labels(group, breadth);
        }
        for &slot in &slots {
            for position in evenly_spaced(self.values(slot).len(), breadth) {
                has_kept |= self.lower(&[(slot, position)]);
            }
        }
        let cells = self.cells(&slots);
        // As a last resort, every pair of values in a small input is lowered together.
        if !has_kept && cells.len() <= MAX_PAIRED.min(breadth) {
            for (later, earlier) in (0..cells.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier))) {
                has_kept |= self.lower(&[cells[earlier], cells[later]]);
            }
        }
        has_kept
    }

    /// Tries setting every value to its simplest at once. This succeeds where only size matters, as for most timeouts.
    pub(super) fn simplify_all_values(&mut self) {
        self.try_moves(1, AfterSuccess::NextMove, |shrinker, _| {
            shrinker.with_changes(&shrinker.value_slots(), |(slot, _), _| shrinker.plan.simplest(slot))
        });
    }

    pub(super) fn value_slots(&self) -> Vec<SlotId> {
        self.plan.value_slots(self.schema)
    }

    pub(super) fn cells(&self, slots: &[SlotId]) -> Vec<Cell> {
        slots.iter().flat_map(|&slot| (0..self.values(slot).len()).map(move |position| (slot, position))).collect()
    }

    fn values(&self, slot: SlotId) -> Vec<i128> {
        self.best.values(self.schema, 0, slot)
    }

    /// Returns the best input with `change` applied to each value of these slots, or `None` if nothing changes.
    fn with_changes(&self, slots: &[SlotId], mut change: impl FnMut(Cell, i128) -> i128) -> Option<Table> {
        let mut input = None;
        for &slot in slots {
            let old = self.values(slot);
            // A symbol that comes from a larger alphabet could not even be written.
            let is_number = matches!(self.schema.slots[slot].kind, Kind::Number { .. });
            let writable = if is_number { Range::ALL } else { self.plan.ranges[slot] };
            let changed = |(position, &value): (usize, &i128)| writable.nearest(change((slot, position), value));
            let new: Vec<i128> = old.iter().enumerate().map(changed).collect();
            if new != old {
                input.get_or_insert_with(|| self.best.clone()).set_values(self.schema, 0, slot, &new);
            }
        }
        input
    }

    /// The result is in ascending order.
    fn distinct_values(&self, slots: &[SlotId]) -> Vec<i128> {
        let mut values: Vec<i128> = slots.iter().flat_map(|&slot| self.values(slot)).collect();
        values.sort_unstable();
        values.dedup();
        values
    }

    /// Changes all the values of these slots together, as by replacing them with ranks or dividing them. Most of these
    /// moves keep the values' relative order, which is often what a bug depends on.
    fn lower_all(&mut self, slots: &[SlotId]) -> bool {
        // The ranks are counted from this value.
        let origin =
            slots.iter().map(|&slot| self.plan.simplest(slot)).max_by_key(|simplest| simplest.abs()).unwrap_or(0);
        let has_kept = self.try_moves(7, AfterSuccess::RepeatMove, |shrinker, index| {
            let distinct = shrinker.distinct_values(slots);
            let rank = |value: i128| distinct.partition_point(|&other| other < value) as i128;
            let (origin_rank, is_origin_taken) = (rank(origin), distinct.contains(&origin));
            shrinker.with_changes(slots, |(slot, _), value| {
                let simplest = shrinker.plan.simplest(slot);
                match index {
                    0 => simplest,
                    1 => origin + rank(value) - origin_rank,
                    // Ranks too, but no value becomes the origin unless it was the origin before.
                    2 => origin + rank(value) - origin_rank + i128::from(value > origin && !is_origin_taken),
                    3 => simplest + (value - simplest).abs(),
                    _ => simplest + (value - simplest) / [1000, 10, 2][index - 4],
                }
            })
        });
        has_kept | self.lower(&self.cells(slots))
    }

    /// Tries setting ever shorter runs of a slot's values to the simplest value.
    fn simplify_runs(&mut self, slot: SlotId, breadth: usize) -> bool {
        let (count, simplest) = (self.values(slot).len(), self.plan.simplest(slot));
        let mut has_kept = false;
        for length in std::iter::successors(Some(count / 2), |length| Some(length / 2))
            .take_while(|&length| length > 1 && count / length <= 2 * breadth)
        {
            has_kept |= self.try_moves(count.div_ceil(length), AfterSuccess::NextMove, |shrinker, run| {
                let simplified = |(_, position): Cell, value| if position / length == run { simplest } else { value };
                shrinker.with_changes(&[slot], simplified)
            });
        }
        has_kept
    }

    /// Lowers all the occurrences of a value together, so that they stay equal.
    fn lower_equals(&mut self, slots: &[SlotId], breadth: usize) -> bool {
        let distinct = self.distinct_values(slots);
        let mut has_kept = false;
        for value in evenly_spaced(distinct.len(), breadth).map(|index| distinct[index]) {
            let cells_of = |slot: SlotId| {
                let equal = self.values(slot).into_iter().enumerate().filter(|&(_, found)| found == value);
                equal.map(move |(position, _)| (slot, position))
            };
            let cells: Vec<Cell> = slots.iter().flat_map(|&slot| cells_of(slot)).collect();
            has_kept |= cells.len() > 1 && self.lower(&cells);
        }
        has_kept
    }

    /// Tries exchanging two values everywhere. Where values are only labels, as letters and vertices are, this gives
    /// the most frequent one the simplest label.
    fn swap_labels(&mut self, slots: &[SlotId], breadth: usize) -> bool {
        let distinct = self.distinct_values(slots);
        if distinct.len() > MAX_PAIRED.min(breadth) {
            return false;
        }
        self.try_moves(distinct.len() * distinct.len(), AfterSuccess::NextMove, |shrinker, index| {
            let (a, b) = (distinct[index / distinct.len()], distinct[index % distinct.len()]);
            if a >= b {
                return None;
            }
            shrinker.with_changes(slots, |_, value| if value == a || value == b { a + b - value } else { value })
        })
    }

    /// Moves the sorted `cells` toward their simplest values, all by the same distance and as far as possible.
    fn lower(&mut self, cells: &[Cell]) -> bool {
        let mut slots: Vec<SlotId> = cells.iter().map(|(slot, _)| *slot).collect();
        slots.dedup();
        let least_distance = |shrinker: &Self| {
            let of_slot = |cells: &[Cell]| {
                let (values, simplest) = (shrinker.values(cells[0].0), shrinker.plan.simplest(cells[0].0));
                let present = cells.iter().filter_map(|(_, position)| values.get(*position));
                present.map(|value| (value - simplest).abs()).min()
            };
            cells.chunk_by(|a, b| a.0 == b.0).filter_map(of_slot).min().unwrap_or(0)
        };
        let distance = if self.oracle.is_exhausted() { 0 } else { least_distance(self) };
        if distance == 0 {
            return false;
        }
        let lowered_by = |shrinker: &Self, step: i128| {
            if step <= 0 || step > least_distance(shrinker) {
                return None;
            }
            let toward = |slot: SlotId, value: i128| value - step * (value - shrinker.plan.simplest(slot)).signum();
            shrinker.with_changes(&slots, |cell, value| {
                if cells.binary_search(&cell).is_ok() { toward(cell.0, value) } else { value }
            })
        };
        // Most values end up near the simplest, so that is tried first. Halving steps then find any other threshold.
        let long_steps = [0, 1, 2, 3, 10].map(|remaining| distance - remaining);
        let has_kept = self.try_moves(long_steps.len(), AfterSuccess::NextMove, |shrinker, index| {
            // Once one of these steps has been kept, the others are skipped.
            lowered_by(shrinker, long_steps[index]).filter(|_| least_distance(shrinker) == distance)
        });
        let steps: Vec<i128> = (0..=least_distance(self).max(1).ilog2()).rev().map(|bit| 1 << bit).collect();
        has_kept
            | self.try_moves(steps.len(), AfterSuccess::NextMove, |shrinker, index| lowered_by(shrinker, steps[index]))
    }
}
