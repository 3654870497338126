//! Makes the generator follow a shape, which gives patterns to variables (see `inputs/shapes`).
//!
//! A pattern only proposes values. The constraints come first, so `rows.rs` still moves a value that breaks one.
//! Nothing here draws a random number unless there is a shape, so a seed without one keeps its bytes.

use super::{Generated, GenerationFailure, InputGenerator, edges};
use crate::inputs::brackets::Brackets;
use crate::inputs::expr::SlotId;
use crate::inputs::range::{ABSENT, Range};
use crate::inputs::schema::{Derivation, Kind, Rule, ScopeId};
use crate::inputs::shapes::patterns::{Pattern, PatternKind, ValuePattern};
use crate::inputs::shapes::roles::Role;
use crate::inputs::shapes::values::{self, ColumnMaker, Position};
use crate::inputs::shapes::{graphs, grids};
use crate::inputs::solve::propagate;
use crate::inputs::table::ParentRow;

/// The pattern and the role of each slot. Both lists are empty if there is no shape.
#[derive(Default)]
pub struct Shaping {
    pub patterns: Vec<Option<Pattern>>,
    pub roles: Vec<Role>,
    pub columns: ColumnMaker,
}

impl Shaping {
    pub fn is_in_use(&self) -> bool {
        !self.roles.is_empty()
    }

    pub fn pattern(&self, slot: SlotId) -> Option<Pattern> {
        *self.patterns.get(slot)?
    }

    pub fn kind(&self, slot: SlotId) -> Option<PatternKind> {
        self.pattern(slot).map(|pattern| pattern.kind)
    }

    pub fn forget(&mut self, slot: SlotId) {
        self.patterns.get_mut(slot).map(Option::take);
    }
}

impl InputGenerator<'_> {
    /// With a shape, the `N` of `1 <= u, v <= N` is a size too, even if no constraint says that `u v` are edges.
    pub(super) fn is_size(&self, slot: SlotId) -> bool {
        self.plan.is_size[slot] || self.shaping.roles.get(slot).is_some_and(|role| role.is_size())
    }

    /// Returns true if a slot's values are to be uniform, and its sizes as large as possible.
    pub(super) fn is_plain(&self, slot: SlotId) -> bool {
        self.scale.is_largest && self.shaping.kind(slot) != Some(PatternKind::Random)
    }

    /// Makes a slot's values for all the rows, if it has a pattern that is made one column at a time.
    pub(super) fn patterned_column(
        &mut self,
        slot: SlotId,
        rows: usize,
        parent_row: ParentRow<'_>,
    ) -> Option<Vec<i128>> {
        let (pattern, kind) = (self.shaping.pattern(slot)?, &self.schema.slots[slot].kind);
        let (range, is_distinct) = self.column_range(slot, rows);
        // The cells of a grid are numbered row by row.
        let grid = parent_row.filter(|_| self.shaping.roles[slot] == Role::Cell);
        let row = grid.map_or(Position { index: 0, count: 1 }, |(grid, index)| Position { index, count: grid.rows });
        let mut column = match pattern.kind {
            PatternKind::Random => return None,
            PatternKind::Graph(tree) => {
                let parents = self.schema.parents(slot)?;
                let tree = graphs::tree(tree, rows + parents.left_out());
                return Some(edges::parent_array(&mut self.random, parents, &tree, pattern.is_shuffled));
            }
            PatternKind::Grid(grid) => {
                let mut symbols = grids::open_and_wall(kind, range);
                symbols.rotate_left(usize::from(pattern.is_flipped));
                grids::row(grid, row, rows, symbols, range, &mut self.random)
            }
            PatternKind::Values(values) => {
                let brackets = if let Kind::Character(alphabet) = kind { Brackets::of(alphabet) } else { None };
                let start = Position { index: row.index * rows, count: row.count * rows };
                let values = self.in_units(slot, values);
                let column = self.shaping.columns.column(values, start, rows, range, brackets, &mut self.random);
                column.into_iter().map(|value| self.within(slot, pattern, value, range)).collect()
            }
        };
        if is_distinct && range.width() >= rows as i128 - 1 {
            values::make_distinct(&mut column, range);
        }
        if pattern.is_shuffled {
            self.random.shuffle(&mut column);
        } else if pattern.is_reversed {
            column.reverse();
        }
        Some(column)
    }

    /// Converts a pattern that is a number to the units in which a slot holds its values.
    fn in_units(&self, slot: SlotId, pattern: ValuePattern) -> ValuePattern {
        match (pattern, &self.schema.slots[slot].kind) {
            (ValuePattern::Number(number), Kind::Number { decimals }) => {
                ValuePattern::Number(number.saturating_mul(10i128.pow(*decimals)))
            }
            // The user counts alternatives, words and the letters of an alphabet from 1.
            (ValuePattern::Number(number), _) => ValuePattern::Number(number - 1),
            _ => pattern,
        }
    }

    fn within(&self, slot: SlotId, pattern: Pattern, value: i128, range: Range) -> i128 {
        match pattern.as_number() {
            // A number that is asked for is not held to the shape's caps.
            Some(_) => self.known[slot].nearest(value),
            None if pattern.is_flipped => range.low + range.high - range.nearest(value),
            None => range.nearest(value),
        }
    }

    pub(super) fn propose_patterned_edges(&mut self, id: ScopeId, columns: &mut [Vec<i128>]) -> Generated<()> {
        let (schema, scope) = (self.schema, &self.schema.scopes[id]);
        for &start in &scope.stored {
            let (Some(pattern @ Pattern { kind: PatternKind::Graph(kind), .. }), Some(&Role::EdgeStart { end, .. })) =
                (self.shaping.pattern(start), self.shaping.roles.get(start))
            else {
                continue;
            };
            let vertices = match scope.vertex_count().filter(|_| schema.is_edge_end(start)) {
                Some(count) => Range::new(1, count.range(&self.known).low),
                // With `u < v`, the range of each end lacks one of the vertices.
                None => {
                    let both = self.known[start].intersection(self.known[end]);
                    let either = self.known[start].union_bounds(self.known[end]);
                    either.intersection(both.plus(Range::new(-1, 1)))
                }
            };
            if vertices.is_unbounded() {
                return Err(GenerationFailure::Unbounded(start));
            }
            let rows = self.rows_of_edges(start, columns);
            let edges = graphs::edges(kind, pattern, scope, vertices, rows.len(), &mut self.random);
            // The other rows are queries, and ask about the two vertices that are furthest apart.
            let [from, to] = [start, end].map(|slot| schema.column(slot));
            columns[from].fill(vertices.low);
            columns[to].fill(vertices.high);
            for (row, edge) in rows.into_iter().zip(edges.ok_or(GenerationFailure::Stuck)?) {
                [columns[from][row], columns[to][row]] = edge;
            }
            for (slot, column) in [(start, from), (end, to)] {
                columns[column].iter_mut().for_each(|vertex| *vertex = self.known[slot].nearest(*vertex));
            }
        }
        Ok(())
    }

    /// Returns the rows that hold edges. If the rows are queries of several types, those are the rows of one type: the
    /// first to occur of the types that have the slot `start`.
    fn rows_of_edges(&self, start: SlotId, columns: &[Vec<i128>]) -> Vec<usize> {
        let slot = &self.schema.slots[start];
        let first = self.schema.scopes[slot.scope].stored[0];
        let has_types =
            self.shaping.roles[first] == Role::QueryType && (!self.schema.is_edge_end(start) || !slot.guard.is_empty());
        let has_the_slot = |query: &&i128| slot.guard.is_empty() || slot.guard.contains(&(first, **query));
        let edge_type = columns[0].iter().find(has_the_slot).filter(|_| has_types);
        (0..columns[0].len()).filter(|&row| edge_type.is_none_or(|query| columns[0][row] == *query)).collect()
    }

    /// Returns true if a scope's patterns are worked out again for each row, because a bound may depend on the row's
    /// number, as in `P_i <= i`.
    pub(super) fn has_patterns_by_row(&self, id: ScopeId) -> bool {
        let scope = &self.schema.scopes[id];
        let is_patterned =
            |&slot: &SlotId| self.shaping.pattern(slot).is_some() && self.shaping.roles[slot] == Role::Number;
        scope.stored.iter().any(is_patterned) && scope.derived.iter().any(|(_, from)| *from == Derivation::Index)
    }

    /// Returns the value that a slot's pattern asks for in one row, now that the values before it have narrowed its
    /// range. `proposed` is the value that was made for the row in advance.
    pub(super) fn patterned_value(&mut self, slot: SlotId, mut position: Position, proposed: i128) -> Generated<i128> {
        let range = self.capped(slot, self.known[slot], 0);
        match self.shaping.pattern(slot) {
            Some(pattern @ Pattern { kind: PatternKind::Values(values), is_shuffled: false, .. })
                if self.shaping.roles[slot] != Role::Cell =>
            {
                if pattern.is_reversed {
                    position.index = position.index_from_end();
                }
                if let Some(value) = values::value_at(self.in_units(slot, values), position, range, &mut self.random) {
                    return Ok(self.within(slot, pattern, value, range));
                }
            }
            Some(Pattern { kind: PatternKind::Random, .. }) if !range.contains(proposed) => return self.draw(slot),
            _ => {}
        }
        if proposed == ABSENT { self.draw(slot) } else { Ok(proposed) }
    }

    /// Returns the size that a slot's pattern asks for within `range`, or the nearest one that the rules allow.
    pub(super) fn patterned_size(&mut self, slot: SlotId, range: Range, rules: &[&Rule]) -> Option<i128> {
        let Some(PatternKind::Values(pattern)) = self.shaping.kind(slot).filter(|_| !range.is_empty()) else {
            return None;
        };
        let wanted =
            range.nearest(values::value_at(pattern, Position { index: 0, count: 1 }, range, &mut self.random)?);
        let is_allowed = |size: i128| {
            let mut known = self.known.clone();
            known[slot] = Range::only(size);
            propagate(rules, &mut known)
        };
        if is_allowed(wanted) {
            return Some(wanted);
        }
        // Propagation cannot tell that many edges need many vertices, so the least such size is found by bisection.
        let (mut refused, mut allowed) = (wanted, range.high);
        let is_the_largest_allowed = is_allowed(range.high);
        while is_the_largest_allowed && allowed - refused > 1 && !is_allowed(refused + 1) {
            let middle = (refused + allowed) / 2;
            (refused, allowed) = if is_allowed(middle) { (refused, middle) } else { (middle, allowed) };
        }
        Some(if is_allowed(refused + 1) { refused + 1 } else { wanted })
    }

    /// Returns a slot's place in the order in which a row's values are chosen. The slots that a shape names go before
    /// the others, so that they get what it asks for.
    pub(super) fn place_in_order(&self, slot: SlotId) -> usize {
        match (self.is_size(slot), self.shaping.kind(slot)) {
            (true, Some(PatternKind::Values(ValuePattern::Max))) => 0,
            (true, Some(_)) => 1,
            (true, None) => 2,
            _ if self.known[slot].is_unbounded() => 6,
            _ if self.schema.is_distinct(slot) || self.schema.is_edge_end(slot) => 3,
            (_, Some(_)) => 4,
            (_, None) => 5,
        }
    }

    /// Keeps the values for the pattern `related`, if the slot has this role.
    pub(super) fn remember(&mut self, slot: SlotId, role: Role, values: &[i128]) {
        if self.shaping.roles.get(slot) == Some(&role) && values[0] != ABSENT {
            self.shaping.columns.remember(values);
        }
    }
}
