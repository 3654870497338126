//! Makes the shrinker's moves that remove rows, columns, test cases and vertices.
//!
//! A cut lowers one size and removes the same positions from every table that the size counts. An index slot holds
//! indices of those positions, as in queries and edges. Its values can be renumbered so that they still refer to the
//! same elements.

use std::collections::HashSet;

use super::{AfterSuccess, Shrinker, evenly_spaced};
use crate::inputs::expr::{Expr, SlotId};
use crate::inputs::graphs::Components;
use crate::inputs::plan::Plan;
use crate::inputs::range::{ABSENT, Range};
use crate::inputs::schema::{Derivation, Property, Schema, ScopeId};
use crate::inputs::table::{Path, Table};

/// Where a cut can be made: one value of a slot that is a size, or that bounds the ends of edges.
#[derive(Clone)]
pub struct CutPoint {
    /// Leads to the table that holds the value.
    path: Path,
    row: usize,
    pub slot: SlotId,
    /// The values of these slots may be indices into this size.
    index_slots: Vec<SlotId>,
}

/// What a cut does with the values that are indices into the size.
#[derive(Clone, Copy, PartialEq)]
pub enum IndexHandling {
    /// Indices are renumbered, and those of a removed position move to a neighbouring position.
    Renumber,
    /// Indices are renumbered, and rows that refer to a removed position are removed where their count can be lowered.
    RemoveRows,
    /// The values are not treated as indices, and change only if they break a rule.
    Ignore,
}

#[derive(Clone, Copy)]
pub struct Cut {
    /// Counted from 0.
    pub start: i128,
    pub length: i128,
    pub index_handling: IndexHandling,
}

impl CutPoint {
    pub fn value(&self, schema: &Schema, input: &Table) -> i128 {
        input.at(&self.path).columns[schema.column(self.slot)][self.row]
    }
}

impl Shrinker<'_> {
    /// Tries cuts at up to `breadth` points of each slot, and returns whether any was kept.
    pub(super) fn cut_everywhere(&mut self, breadth: usize) -> bool {
        let mut has_kept = false;
        for slot in 0..self.schema.slots.len() {
            // A cut may remove other rows of the same slot, so the cut points are looked up again each time.
            for index in evenly_spaced(self.cut_points(slot).len(), breadth) {
                if let Some(point) = self.cut_points(slot).get(index).filter(|_| !self.oracle.is_exhausted()) {
                    has_kept |= self.cut_at(point, breadth);
                }
            }
        }
        has_kept
    }

    /// Tries cuts at one point, from the longest down to single positions, and returns whether any was kept.
    fn cut_at(&mut self, point: &CutPoint, breadth: usize) -> bool {
        let (schema, min_size) = (self.schema, self.plan.ranges[point.slot].low.max(0));
        let handlings = if point.index_slots.is_empty() {
            &[IndexHandling::Ignore][..]
        } else {
            &[IndexHandling::Renumber, IndexHandling::RemoveRows, IndexHandling::Ignore]
        };
        let (mut length, mut has_kept) = (point.value(schema, &self.best) - min_size, false);
        while length > 0 {
            let size = point.value(schema, &self.best);
            let pieces = usize::try_from((size + length - 1) / length).unwrap_or(usize::MAX).min(1 << 40);
            let starts: Vec<usize> = evenly_spaced(pieces, breadth).rev().collect();
            let cut = |shrinker: &Self, index: usize| {
                let size = Some(point.value(schema, &shrinker.best)).filter(|size| size - length >= min_size)?;
                let start = (starts[index / handlings.len()] as i128 * length).min(size - length);
                let index_handling = handlings[index % handlings.len()];
                Some(shrinker.apply_cut(point, Cut { start, length, index_handling }))
            };
            has_kept |= self.try_moves(starts.len() * handlings.len(), AfterSuccess::RepeatMove, cut);
            // Every length up to 4 is tried, for sizes that must stay even or a multiple of three.
            length = (if length > 4 { length / 2 } else { length - 1 }).min(point.value(schema, &self.best) - min_size);
        }
        has_kept
    }

    /// Returns the cut points of a slot in the best input, leaving out those already at their minimum.
    pub(super) fn cut_points(&self, slot: SlotId) -> Vec<CutPoint> {
        let (schema, index_slots) = (self.schema, slots_bounded_by(self.schema, self.plan, slot));
        let is_stored = schema.slots[slot].column.is_some();
        let bounds_edge_ends = index_slots.iter().any(|&index_slot| schema.is_edge_end(index_slot));
        if !is_stored || !(self.plan.is_size[slot] || bounds_edge_ends) {
            return Vec::new();
        }
        // Walk down from the whole input, one scope at a time, to all the tables that hold the slot.
        let mut enclosing: Vec<ScopeId> = schema.ancestors(schema.slots[slot].scope).collect();
        enclosing.pop();
        let mut tables = vec![(Path::new(), &self.best)];
        for child_index in enclosing.iter().rev().map(|&scope| schema.scopes[scope].place) {
            let inside = tables.iter().flat_map(|(path, table)| {
                let filled = table.children[child_index].iter().enumerate().filter(|(_, child)| child.rows > 0);
                filled.map(move |(row, child)| ([path.as_slice(), &[(row, child_index)]].concat(), child))
            });
            tables = inside.collect();
        }
        let rows = tables.iter().flat_map(|(path, table)| (0..table.rows).map(move |row| (path, row)));
        let points =
            rows.map(|(path, row)| CutPoint { path: path.clone(), row, slot, index_slots: index_slots.clone() });
        points.filter(|point| point.value(schema, &self.best) > self.plan.ranges[slot].low.max(0)).collect()
    }

    /// The result may still need repairs.
    pub(super) fn apply_cut(&self, point: &CutPoint, cut: Cut) -> Table {
        let (schema, mut input) = (self.schema, self.best.clone());
        let size = point.value(schema, &input);
        let mut cutter =
            Cutter { schema, plan: self.plan, point, cut, size, known: schema.nothing_known(), merged: None };
        let (mut table, mut scope) = (&mut input, 0);
        for &(row, child_index) in &point.path {
            cutter.load(scope, table, row);
            (table, scope) = (&mut table.children[child_index][row], schema.scopes[scope].children[child_index]);
        }
        table.columns[schema.column(point.slot)][point.row] -= cut.length;
        cutter.merge_vertices(scope, table, point.row);
        cutter.cut_in_row(scope, table, point.row);
        input
    }
}

/// Returns the slots that `size` bounds from above, directly or not, as `N` bounds `l` in `l <= r <= N`.
fn slots_bounded_by(schema: &Schema, plan: &Plan, size: SlotId) -> Vec<SlotId> {
    // In `P_i <= i`, the row number `i` is itself bounded by the size.
    let is_row_number = |slot: SlotId| {
        schema.derivation(slot) == Some(&Derivation::Index) && schema.scope_of(slot).count.slots() == [size]
    };
    let is_value = |slot: SlotId| {
        !plan.is_size[slot] && schema.slots[slot].column.is_some() && !schema.scope_of(slot).is_permutation(slot)
    };
    // The list starts with the size, and gains each slot that is bounded by one already in it.
    let mut bounds = vec![size];
    loop {
        let is_listed =
            |bound: &Expr| matches!(bound.slots()[..], [only] if bounds.contains(&only) || is_row_number(only));
        let mut stated = plan.rules.iter().flatten().filter_map(|rule| rule.condition.as_upper_bound());
        let bounded = stated.find(|&(slot, bound)| !bounds.contains(&slot) && is_value(slot) && is_listed(bound));
        let Some((slot, _)) = bounded else { return bounds.split_off(1) };
        bounds.push(slot);
    }
}

struct Cutter<'a> {
    schema: &'a Schema,
    plan: &'a Plan,
    point: &'a CutPoint,
    cut: Cut,
    size: i128,
    /// The values of the current row and of the rows that enclose it, from which row counts are computed.
    known: Vec<Range>,
    /// For a connected graph, the scope of its edges and the vertex that each removed vertex merges into.
    merged: Option<(ScopeId, Components)>,
}

impl Cutter<'_> {
    fn load(&mut self, scope: ScopeId, table: &Table, row: usize) {
        table.load(&self.schema.scopes[scope], row, &mut self.known);
    }

    fn is_cut(&self, position: i128) -> bool {
        (self.cut.start..self.cut.start + self.cut.length).contains(&position)
    }

    /// Returns a vertex's index in `Components`. Removed vertices come after all others, so that a component's leader
    /// is a surviving vertex.
    fn union_find_index(&self, position: i128) -> usize {
        (position + if self.is_cut(position) { self.size } else { 0 }) as usize
    }

    /// Merges each vertex that is cut into a neighbour, so that the graph stays connected.
    fn merge_vertices(&mut self, parent: ScopeId, table: &Table, row: usize) {
        for (&id, children) in self.schema.scopes[parent].children.iter().zip(&table.children) {
            let (scope, edges) = (&self.schema.scopes[id], &children[row]);
            let is_spanning = scope.vertex_count() == Some(&Expr::Slot(self.point.slot)) && edges.rows > 0;
            let Some(ends) = scope.edge_ends().filter(|_| is_spanning && self.merged.is_none()) else { continue };
            let [from, to] = ends.map(|end| &edges.columns[self.schema.column(end)]);
            let mut components = Components::new(2 * self.size as usize);
            for (&from, &to) in from.iter().zip(to).filter(|(from, to)| **from != ABSENT && **to != ABSENT) {
                let (a, b) =
                    (components.root(self.union_find_index(from - 1)), components.root(self.union_find_index(to - 1)));
                // Two components are joined only if one of them has no surviving vertex.
                if a.max(b) >= self.size as usize {
                    components.join(a, b);
                }
            }
            self.merged = Some((id, components));
        }
    }

    /// Renumbers the indices in one row, and applies the cut to the tables nested in it.
    fn cut_in_row(&mut self, id: ScopeId, table: &mut Table, row: usize) {
        let (schema, scope) = (self.schema, &self.schema.scopes[id]);
        if self.cut.index_handling != IndexHandling::Ignore {
            for &slot in self.point.index_slots.iter().filter(|&&slot| schema.slots[slot].scope == id) {
                let cell = &mut table.columns[schema.column(slot)][row];
                *cell = if *cell == ABSENT { ABSENT } else { self.renumbered(slot, *cell) };
            }
        }
        for (child_index, &child) in scope.children.iter().enumerate() {
            self.load(id, table, row);
            let inner = &mut table.children[child_index][row];
            if inner.rows == 0 {
                continue;
            }
            let own_count = match schema.scopes[child].count {
                Expr::Slot(count) if count != self.point.slot && schema.slots[count].scope == id => Some(count),
                _ => None,
            };
            self.cut_in_table(child, inner, own_count.is_some());
            if let Some(count) = own_count {
                let cell = &mut table.columns[schema.column(count)][row];
                *cell = (*cell).min(table.children[child_index][row].rows as i128);
            }
        }
    }

    /// Removes the rows of a table that the cut affects, and applies the cut within the others. `may_shorten` means
    /// that the table is counted by another slot than the one being cut, which the caller lowers to match.
    fn cut_in_table(&mut self, id: ScopeId, table: &mut Table, may_shorten: bool) {
        let (schema, scope) = (self.schema, &self.schema.scopes[id]);
        let index_slots: Vec<SlotId> =
            self.point.index_slots.iter().copied().filter(|&slot| schema.slots[slot].scope == id).collect();
        let is_merged = self.merged.as_ref().is_some_and(|(edges, _)| *edges == id);
        let surplus = (table.rows as i128 - scope.count.range(&self.known).low).clamp(0, table.rows as i128);
        if surplus > 0 && !is_merged && scope.count.slots().contains(&self.point.slot) {
            // In a table of N-1 rows the first row usually belongs to the second position, and a table of 2N rows
            // has two rows for each position.
            let start = if surplus == self.cut.length {
                self.cut.start - (self.size - table.rows as i128).max(0)
            } else {
                self.cut.start * surplus / self.cut.length
            };
            let start = start.clamp(0, table.rows as i128 - surplus) as usize;
            table.select(&(0..start).chain(start + surplus as usize..table.rows).collect::<Vec<_>>());
        } else if may_shorten && !is_merged && self.cut.index_handling == IndexHandling::RemoveRows {
            let refers_to_cut = |slot: SlotId, row: usize| {
                self.is_cut(table.columns[schema.column(slot)][row].saturating_sub(self.index_base(slot)))
            };
            let kept: Vec<usize> =
                (0..table.rows).filter(|&row| !index_slots.iter().any(|&slot| refers_to_cut(slot, row))).collect();
            table.select(&kept);
        }
        // Renumbering can turn an edge into a loop, or into a duplicate in a simple graph. Such edges are removed.
        let ends = scope.edge_ends().filter(|ends| index_slots.contains(&ends[0]) && (is_merged || may_shorten));
        let edge = |table: &Table, row: usize| ends.map(|ends| ends.map(|end| table.columns[schema.column(end)][row]));
        let were_loops: Vec<bool> =
            (0..table.rows).map_while(|row| edge(table, row)).map(|[from, to]| from == to).collect();
        if !index_slots.is_empty() || !scope.children.is_empty() {
            (0..table.rows).for_each(|row| self.cut_in_row(id, table, row));
        }
        if ends.is_some() {
            let mut seen = HashSet::new();
            let is_kept = |&row: &usize| match edge(table, row) {
                Some([from, to]) if from == to => were_loops[row],
                Some([from, to]) if scope.has(Property::Simple) => seen.insert((from.min(to), from.max(to))),
                _ => true,
            };
            let kept: Vec<usize> = (0..table.rows).filter(is_kept).collect();
            table.select(&kept);
        }
    }

    /// Returns the value, 0 or 1, by which an index slot refers to the first position.
    fn index_base(&self, slot: SlotId) -> i128 {
        self.schema.parents(slot).map_or(self.plan.ranges[slot].low.clamp(0, 1), |parents| parents.first_vertex)
    }

    fn renumbered(&mut self, slot: SlotId, value: i128) -> i128 {
        let (first, Cut { start, length, .. }) = (self.index_base(slot), self.cut);
        let (mut position, union_find_index) = (value - first, self.union_find_index(value - first));
        if self.is_cut(position)
            && let Some((_, components)) = &mut self.merged
        {
            position = components.root(union_find_index) as i128 % self.size;
        }
        if self.is_cut(position) {
            return first + (start - 1).max(0);
        }
        first + if position >= start { position - length } else { position }
    }
}
