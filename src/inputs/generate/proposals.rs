//! Proposes values for each column of a table, ignoring the rules between columns. `rows.rs` corrects them afterwards.

use super::spread::{self, Order, Spread};
use super::{Generated, GenerationFailure, InputGenerator, edges};
use crate::inputs::expr::SlotId;
use crate::inputs::range::{ABSENT, Range};
use crate::inputs::schema::{Field, Kind, ScopeId, TableRuleKind};
use crate::inputs::shapes::patterns::PatternKind;
use crate::inputs::shapes::roles::Role;
use crate::inputs::table::ParentRow;

/// An alphabet of up to this many characters is never cut down by the cap on values.
const MAX_SYMBOLS: usize = 8;

impl InputGenerator<'_> {
    /// Picks new distributions for the slots of the scopes nested in `outer`, or for all slots if it is `None`.
    pub(super) fn change_distributions(&mut self, outer: Option<ScopeId>) {
        // Slots sometimes share a distribution, because a pattern is unlikely to occur in a text, or a queried value
        // in an array, unless both are drawn alike.
        let shared = (!self.scale.is_largest && self.random.one_in(3)).then(|| Spread::any(&mut self.random));
        for (id, slot) in self.schema.slots.iter().enumerate() {
            if outer.is_none_or(|outer| slot.scope != outer && self.schema.encloses(outer, slot.scope)) {
                self.distributions[id] = match slot.kind {
                    _ if self.is_plain(id) => (Spread::Uniform, Order::AsDrawn),
                    // The alternatives of a `choice` are usually equally likely.
                    Kind::ChoiceIndex(_) if !self.random.one_in(4) => (Spread::Uniform, Order::any(&mut self.random)),
                    _ => {
                        (shared.clone().unwrap_or_else(|| Spread::any(&mut self.random)), Order::any(&mut self.random))
                    }
                };
            }
        }
    }

    /// Each column is within the known range of its slot. `ABSENT` marks a value that is chosen later, with its row.
    pub(super) fn propose_columns(
        &mut self,
        id: ScopeId,
        rows: usize,
        parent_row: ParentRow<'_>,
    ) -> Generated<Vec<Vec<i128>>> {
        let scope = &self.schema.scopes[id];
        let mut columns = vec![Vec::new(); scope.stored.len()];
        let ends = scope.edge_ends().filter(|ends| !matches!(self.shaping.kind(ends[0]), Some(PatternKind::Graph(_))));
        if let Some(ends) = ends.filter(|ends| ends.iter().all(|&end| self.can_propose(end))) {
            let vertices = match scope.vertex_count() {
                Some(count) => Range::new(1, count.range(&self.known).low),
                // With no count of vertices, the range keeps enough of them for this many different edges.
                None => {
                    self.capped(ends[0], self.known[ends[0]].union_bounds(self.known[ends[1]]), (2 * rows).isqrt() + 1)
                }
            };
            let is_plain = self.is_plain(ends[0]);
            let end_columns = edges::generate_edges(&mut self.random, scope, vertices, rows, is_plain)
                .ok_or(GenerationFailure::Stuck)?;
            ends.into_iter().zip(end_columns).for_each(|(end, column)| columns[self.schema.column(end)] = column);
        }
        for (&slot, column) in scope.stored.iter().zip(&mut columns).filter(|(_, column)| column.is_empty()) {
            *column =
                if self.can_propose(slot) { self.propose_column(slot, rows, parent_row)? } else { vec![ABSENT; rows] };
            self.remember(slot, Role::Number, column);
        }
        self.propose_patterned_edges(id, &mut columns)?;
        Ok(columns)
    }

    fn can_propose(&self, slot: SlotId) -> bool {
        !self.is_size(slot) && !self.known[slot].is_unbounded() && !self.known[slot].is_empty()
    }

    fn propose_column(&mut self, slot: SlotId, rows: usize, parent_row: ParentRow<'_>) -> Generated<Vec<i128>> {
        if let Some(column) = self.patterned_column(slot, rows, parent_row) {
            return Ok(column);
        } else if let Some(parents) = self.schema.parents(slot) {
            let is_plain = self.is_plain(slot);
            return Ok(edges::generate_parents(&mut self.random, parents, rows, is_plain));
        }
        let mut order = self.distributions[slot].1;
        let (range, is_distinct) = self.column_range(slot, rows);
        let mut values = match is_distinct {
            true if range.width() < rows as i128 - 1 => return Err(GenerationFailure::Stuck),
            true => {
                let window = self.range_for_distinct(slot, range, rows);
                spread::distinct(&mut self.random, window, rows)
            }
            // `members` is empty unless a constraint lists the values, as in `x in {1, 2, 5}`.
            false if self.plan.members[slot].is_empty() => {
                (0..rows).map(|_| self.distributions[slot].0.draw(&mut self.random, range)).collect()
            }
            false => (0..rows).map(|_| self.draw(slot)).collect::<Generated<_>>()?,
        };
        for form in self.schema.scope_of(slot).table_rule_forms() {
            order = match *form {
                TableRuleKind::Sorted { key: Field::Value(key), descending: true } if key == slot => Order::Falling,
                TableRuleKind::Sorted { key: Field::Value(key), .. } if key == slot => Order::Rising,
                TableRuleKind::Distinct(_) | TableRuleKind::Permutation(_) if order.repeats_values() => Order::AsDrawn,
                _ => order,
            };
        }
        order.apply(&mut self.random, &mut values);
        Ok(values)
    }

    /// Returns the range for a column of this many rows, and whether all its values must differ.
    pub(super) fn column_range(&self, slot: SlotId, rows: usize) -> (Range, bool) {
        let is_distinct = self.schema.is_distinct(slot) && self.schema.slots[slot].guard.is_empty();
        (self.capped(slot, self.known[slot], if is_distinct { rows } else { 0 }), is_distinct)
    }

    /// Chooses the range to draw distinct values from. A distribution that would repeat values gets a narrow range
    /// instead, so that its values are close together.
    fn range_for_distinct(&mut self, slot: SlotId, range: Range, rows: usize) -> Range {
        let width = (rows as i128 * (1 + self.random.below(2) as i128) - 1).min(range.width());
        let low = match self.distributions[slot].0 {
            Spread::Low(_) => range.low,
            Spread::High(_) => range.high - width,
            Spread::Small(_) | Spread::FewValues(..) => (-width / 2).clamp(range.low, range.high - width),
            _ => return range,
        };
        Range::new(low, low + width)
    }

    pub(super) fn draw(&mut self, slot: SlotId) -> Generated<i128> {
        if self.known[slot].is_unbounded() {
            return Err(GenerationFailure::Unbounded(slot));
        }
        let range = self.capped(slot, self.known[slot], 0);
        let members = &self.plan.members[slot];
        let members = &members[members.partition_point(|&member| member < range.low)
            ..members.partition_point(|&member| member <= range.high)];
        let spread = &mut self.distributions[slot].0;
        Ok(match members.len() {
            0 => spread.draw(&mut self.random, range),
            count => members[spread.draw(&mut self.random, Range::new(0, count as i128 - 1)) as usize],
        })
    }

    /// Narrows a range by the scale's value cap, but leaves room for `needed` values if the range has it.
    pub(super) fn capped(&self, slot: SlotId, range: Range, needed: usize) -> Range {
        let max_distance = match (self.scale.value_cap, &self.schema.slots[slot].kind) {
            (Some(cap), Kind::Number { decimals }) => i128::from(cap).saturating_mul(10i128.pow(*decimals)),
            // A small alphabet is kept whole, since each symbol probably has a meaning. A large one is cut to a few
            // letters, which makes repeats likely.
            (Some(cap), Kind::Character(alphabet)) if alphabet.len() > MAX_SYMBOLS => (cap.max(4).ilog2() / 2).into(),
            _ => return range,
        };
        let max_distance = max_distance.max(needed as i128).min(range.width());
        range.around(range.nearest(0), max_distance)
    }
}
