//! Keeps totals, such as `sum(N)` or `count(row, 'S')`, within their constraints while rows are generated. A total is a
//! slot of the scope that encloses the rows it is computed from.

use super::spread::uniform;
use super::{Generated, GenerationFailure, InputGenerator};
use crate::inputs::expr::{Expr, SlotId};
use crate::inputs::range::Range;
use crate::inputs::schema::{Derivation, Rule, ScopeId};
use crate::inputs::shapes::patterns::PatternKind;
use crate::inputs::solve::{assign_near, propagate};
use crate::inputs::table::{Row, Table, are_present};

/// How much of a constrained sum is left for the remaining rows of a table.
pub struct Budget<'a> {
    /// What each row adds to the sum.
    term: &'a Expr,
    /// The slots that `term` uses. A row that lacks one of them adds nothing.
    slots: Vec<SlotId>,
    /// One row can add any amount in this range.
    per_row: Range,
    /// The remaining rows together must add an amount in this range.
    remaining: Range,
    /// A row may take at most this many times an equal share of what remains. Without this limit, the first rows would
    /// use up the sum.
    max_shares: Option<i128>,
}

impl Budget<'_> {
    /// Narrows the current row to values that let the remaining rows reach a valid sum. Returns false if none does.
    pub fn narrow_to_feasible(&self, rows_left: i128, known: &mut [Range]) -> bool {
        !are_present(&self.slots, known)
            || self.term.narrow(self.remaining.minus(self.per_row.times(Range::only(rows_left - 1))), known)
    }

    /// Narrows the current row to the share of the sum that `max_shares` allows. Returns false if that is impossible.
    pub fn narrow_to_share(&self, rows_left: i128, known: &mut [Range]) -> bool {
        let Some(max_shares) = self.max_shares.filter(|_| are_present(&self.slots, known)) else { return true };
        let equal_share = self.remaining.divided_by(Range::only(rows_left));
        let (spare_above, spare_below) = (equal_share.high - self.per_row.low, self.per_row.high - equal_share.low);
        let share =
            Range::new(self.per_row.high - max_shares * spare_below, self.per_row.low + max_shares * spare_above);
        self.term.narrow(share, known)
    }

    pub fn spend(&mut self, known: &[Range]) {
        if are_present(&self.slots, known) {
            self.remaining = self.remaining.minus(self.term.range(known));
        }
    }
}

impl<'a> InputGenerator<'a> {
    /// Returns a budget for each sum whose bounds the rows of this scope could break.
    pub(super) fn budgets(&mut self, id: ScopeId, rows: i128) -> Vec<Budget<'a>> {
        let schema = self.schema;
        let totals = schema.scopes[id].parent.iter().flat_map(|&parent| &schema.scopes[parent].derived);
        let budget = |(total, derivation): &'a (SlotId, Derivation)| match derivation {
            Derivation::Sum { scope, term } if *scope == id => {
                let slots = term.slots();
                let (mut per_row, remaining) = (term.range(&self.known), self.known[*total]);
                // A slot with a guard exists only in some alternatives of a `choice`, so a row may add nothing.
                if slots.iter().any(|&slot| !schema.slots[slot].guard.is_empty()) {
                    per_row = per_row.union_bounds(Range::only(0));
                }
                let possible = per_row.times(Range::only(rows));
                (remaining.intersection(possible) != possible).then(|| {
                    let sums_sizes = slots.iter().any(|&slot| self.plan.is_size[slot]);
                    let max_shares = if self.scale.is_largest {
                        Some(if sums_sizes { 1 } else { 2 })
                    } else {
                        [None, Some(1), Some(2), Some(2)][self.random.below(4)]
                    };
                    Budget { term, slots, per_row, remaining, max_shares }
                })
            }
            _ => None,
        };
        totals.filter_map(budget).collect()
    }

    /// Computes the sums and counts over a row's finished table of the scope `child`. Values are changed where a count
    /// would otherwise break its constraint.
    pub(super) fn finish_totals(
        &mut self,
        child: ScopeId,
        rules: &[&Rule],
        table: &mut Table,
        index: usize,
    ) -> Generated<()> {
        let (schema, child_index) = (self.schema, self.schema.scopes[child].place);
        let parent = schema.scopes[child].parent.unwrap_or(0);
        // Each entry is a slot, a value, and how often the slot must have that value.
        let mut wanted: Vec<(SlotId, i128, usize)> = Vec::new();
        for &(total, ref derivation) in &schema.scopes[parent].derived {
            if let Derivation::Count { slot, value } = *derivation
                && schema.child_toward(parent, slot) == child
            {
                let values = table.children[child_index][index].values(schema, child, slot);
                let occurrences = values.iter().filter(|&&other| other == value).count() as i128;
                let range = self.known[total];
                let preferred_value =
                    if range.contains(occurrences) { occurrences } else { uniform(&mut self.random, range) };
                if !assign_near(total, preferred_value, rules, &mut self.known) {
                    return Err(GenerationFailure::Stuck);
                }
                wanted.push((slot, value, self.known[total].low as usize));
            }
        }
        for of_slot in wanted.chunk_by(|a, b| a.0 == b.0) {
            let (slot, inner) = (of_slot[0].0, &mut table.children[child_index][index]);
            let mut values = inner.values(schema, child, slot);
            self.force_counts(slot, &mut values, of_slot)?;
            inner.set_values(schema, child, slot, &values);
        }
        for &(total, ref derivation) in &schema.scopes[parent].derived {
            if let Derivation::Sum { scope, term } = derivation
                && *scope == child
            {
                let sum = Row { schema, scope: parent, table, index, holder: None }.sum(child, term, &mut self.known);
                self.known[total] = self.known[total].intersection(sum);
                if self.known[total].is_empty() || !propagate(rules, &mut self.known) {
                    return Err(GenerationFailure::Stuck);
                }
            }
        }
        Ok(())
    }

    /// Overwrites values at random positions until each wanted value occurs as often as it should.
    fn force_counts(&mut self, slot: SlotId, values: &mut [i128], wanted: &[(SlotId, i128, usize)]) -> Generated<()> {
        let mut missing: Vec<(i128, usize)> = wanted.iter().map(|&(_, value, count)| (value, count)).collect();
        let mut positions: Vec<usize> = (0..values.len()).collect();
        self.random.shuffle(&mut positions);
        // The start and the goal in a patterned grid go into opposite corners. Positions are taken from the end.
        if matches!(self.shaping.kind(slot), Some(PatternKind::Grid(_))) {
            positions.sort_by_key(|&position| (position == 0, position + 1 == values.len()));
        }
        // `surplus` gets the positions of wanted values that occur too often, and `others` those of all other values.
        let (mut surplus, mut others) = (Vec::new(), Vec::new());
        for position in positions {
            match missing.iter_mut().find(|(value, _)| *value == values[position]) {
                Some((_, 0)) => surplus.push(position),
                Some((_, count)) => *count -= 1,
                None => others.push(position),
            }
        }
        for &(value, count) in &missing {
            for _ in 0..count {
                values[surplus.pop().or_else(|| others.pop()).ok_or(GenerationFailure::Stuck)?] = value;
            }
        }
        // Any surplus that is left is replaced with values that are not being counted.
        let covered = values.iter().fold(self.known[slot], |range, &value| range.union_bounds(Range::only(value)));
        let range = covered.intersection(self.plan.ranges[slot]);
        for position in surplus {
            let mut drawn = std::iter::repeat_with(|| uniform(&mut self.random, range)).take(64);
            values[position] =
                drawn.find(|drawn| missing.iter().all(|(value, _)| value != drawn)).ok_or(GenerationFailure::Stuck)?;
        }
        Ok(())
    }
}
