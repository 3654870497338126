//! Holds an input in memory as nested tables, and computes the values that a constraint sees in one row.

use super::expr::{Expr, SlotId};
use super::range::{ABSENT, Range};
use super::schema::{Derivation, Field, Guard, Schema, Scope, ScopeId, TableRuleKind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub rows: usize,
    /// `columns[column][row]` is the value of one stored slot in one row.
    pub columns: Vec<Vec<i128>>,
    /// `children[place][row]` is the table that one row has for the nested scope with the index `place`.
    pub children: Vec<Vec<Table>>,
}

/// Leads from the whole input to a nested table. Each step is a row and the index of a child scope.
pub type Path = Vec<(usize, usize)>;

/// The table and row in which a table is nested, or `None` for the whole input.
pub type ParentRow<'a> = Option<(&'a Table, usize)>;

impl Table {
    pub fn empty(schema: &Schema, scope: ScopeId) -> Self {
        let Scope { stored, children, .. } = &schema.scopes[scope];
        Self { rows: 0, columns: vec![Vec::new(); stored.len()], children: vec![Vec::new(); children.len()] }
    }

    pub fn add_row(&mut self) -> usize {
        self.columns.iter_mut().for_each(|column| column.push(ABSENT));
        self.children.iter_mut().for_each(|children| children.push(Self::default()));
        self.rows += 1;
        self.rows - 1
    }

    /// Keeps these rows, in this order.
    pub fn select(&mut self, rows: &[usize]) {
        for column in &mut self.columns {
            *column = rows.iter().map(|&row| column[row]).collect();
        }
        for children in &mut self.children {
            *children = rows.iter().map(|&row| std::mem::take(&mut children[row])).collect();
        }
        self.rows = rows.len();
    }

    /// Makes the table obey a rule that it is symmetric, balanced or a parent array. Other rules are ignored.
    pub fn conform_to(&mut self, schema: &Schema, form: &TableRuleKind) {
        match form {
            TableRuleKind::Symmetric(line) => self.mirror(schema.scopes[*line].place),
            TableRuleKind::Balanced(brackets) => brackets.balance(&mut self.columns[0]),
            TableRuleKind::Parents(parents) => parents.repair(&mut self.columns[schema.column(parents.slot)]),
            _ => {}
        }
    }

    /// Copies the lower triangle of the grid whose lines are `children[place]` over its upper one, if it is square.
    fn mirror(&mut self, place: usize) {
        let lines = &mut self.children[place];
        if lines.iter().all(|line| line.rows == lines.len() && !line.columns.is_empty()) {
            for (row, column) in (0..lines.len()).flat_map(|row| (0..row).map(move |column| (row, column))) {
                lines[column].columns[0][row] = lines[row].columns[0][column];
            }
        }
    }

    #[inline]
    pub fn load(&self, scope: &Scope, row: usize, known: &mut [Range]) {
        for (&slot, column) in scope.stored.iter().zip(&self.columns) {
            known[slot] = Range::only(column[row]);
        }
    }

    pub fn at(&self, path: &[(usize, usize)]) -> &Self {
        path.iter().fold(self, |table, &(row, place)| &table.children[place][row])
    }

    /// Returns a row's value or string as a slice that can be compared, or `None` if it is absent.
    pub fn key(&self, schema: &Schema, field: &Field, row: usize) -> Option<&[i128]> {
        match *field {
            Field::Value(slot) => Some(&self.columns[schema.column(slot)][row..=row]).filter(|key| key[0] != ABSENT),
            Field::Child(scope) => self.children[schema.scopes[scope].place][row].columns.first().map(Vec::as_slice),
            Field::Literal(_) => None,
        }
    }

    /// Calls `visit` with this table and each one inside it that has rows.
    pub fn each(&self, schema: &Schema, scope: ScopeId, visit: &mut impl FnMut(ScopeId, &Self)) {
        visit(scope, self);
        for (&inner, children) in schema.scopes[scope].children.iter().zip(&self.children) {
            children.iter().filter(|child| child.rows > 0).for_each(|child| child.each(schema, inner, visit));
        }
    }

    pub fn each_mut(&mut self, schema: &Schema, scope: ScopeId, visit: &mut impl FnMut(ScopeId, &mut Self)) {
        visit(scope, self);
        for (&inner, children) in schema.scopes[scope].children.iter().zip(&mut self.children) {
            children.iter_mut().filter(|child| child.rows > 0).for_each(|child| child.each_mut(schema, inner, visit));
        }
    }

    /// Returns every value of a slot in this table and those nested in it, in the order of the text.
    pub fn values(&self, schema: &Schema, scope: ScopeId, slot: SlotId) -> Vec<i128> {
        let mut values = Vec::new();
        self.each(schema, scope, &mut |scope, table| {
            if scope == schema.slots[slot].scope {
                values.extend(table.columns[schema.column(slot)].iter().filter(|&&value| value != ABSENT));
            }
        });
        values
    }

    /// The order is that in which `values` returns them.
    pub fn set_values(&mut self, schema: &Schema, scope: ScopeId, slot: SlotId, values: &[i128]) {
        let mut values = values.iter();
        self.each_mut(schema, scope, &mut |scope, table| {
            if scope == schema.slots[slot].scope {
                let cells = table.columns[schema.column(slot)].iter_mut().filter(|cell| **cell != ABSENT);
                cells.zip(values.by_ref()).for_each(|(cell, value)| *cell = *value);
            }
        });
    }
}

/// Returns true if the guard is empty, or the current row has taken one of the alternatives that it lists.
pub fn is_chosen(guard: &Guard, known: &[Range]) -> bool {
    guard.is_empty() || guard.iter().any(|&(pick, alternative)| known[pick] == Range::only(alternative))
}

pub fn are_present(slots: &[SlotId], known: &[Range]) -> bool {
    slots.iter().all(|&slot| known[slot].low != ABSENT)
}

/// One row of a table, with what is needed to work out its derived slots.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub schema: &'a Schema,
    pub scope: ScopeId,
    pub table: &'a Table,
    pub index: usize,
    pub holder: ParentRow<'a>,
}

impl Row<'_> {
    #[inline]
    pub fn load(self, known: &mut [Range]) {
        let scope = &self.schema.scopes[self.scope];
        self.table.load(scope, self.index, known);
        if !scope.derived.is_empty() {
            self.load_context_slots(known);
            self.load_totals(known);
        }
    }

    /// Loads the derived slots that do not depend on this row's own content, such as its index.
    pub fn load_context_slots(self, known: &mut [Range]) {
        let schema = self.schema;
        for (slot, derivation) in &schema.scopes[self.scope].derived {
            let cell =
                |table: &Table, slot: SlotId, row: usize| table.columns.get(schema.column(slot))?.get(row).copied();
            let value = match *derivation {
                Derivation::Index => Some(self.index as i128 + 1),
                Derivation::Previous(other) => self.index.checked_sub(1).and_then(|row| cell(self.table, other, row)),
                Derivation::Parallel(other) => self.holder.and_then(|(holder, row)| {
                    cell(&holder.children[schema.scopes[schema.slots[other].scope].place][row], other, self.index)
                }),
                Derivation::Sum { .. } | Derivation::Count { .. } => continue,
            };
            known[*slot] = Range::only(value.unwrap_or(ABSENT));
        }
    }

    pub fn sum(self, scope: ScopeId, term: &Expr, known: &mut [Range]) -> Range {
        let table = &self.table.children[self.schema.scopes[scope].place][self.index];
        let slots = term.slots();
        (0..table.rows).fold(Range::only(0), |sum, index| {
            Row { scope, table, index, holder: Some((self.table, self.index)), ..self }.load(known);
            if are_present(&slots, known) { sum.plus(term.range(known)) } else { sum }
        })
    }

    fn load_totals(self, known: &mut [Range]) {
        let schema = self.schema;
        for (slot, derivation) in &schema.scopes[self.scope].derived {
            let child = |scope: ScopeId| &self.table.children[schema.scopes[scope].place][self.index];
            known[*slot] = match derivation {
                Derivation::Sum { scope, .. } if !is_chosen(&schema.scopes[*scope].guard, known) => Range::only(ABSENT),
                Derivation::Sum { scope, term } => self.sum(*scope, term, known),
                Derivation::Count { slot, value } => {
                    let scope = schema.child_toward(self.scope, *slot);
                    let table = child(scope);
                    let values = if table.rows > 0 { table.values(schema, scope, *slot) } else { Vec::new() };
                    Range::only(values.iter().filter(|found| *found == value).count() as i128)
                }
                _ => continue,
            };
        }
    }
}

impl Schema {
    /// Returns the child of `outer` that contains `slot`, directly or not.
    pub fn child_toward(&self, outer: ScopeId, slot: SlotId) -> ScopeId {
        let child = self.ancestors(self.slots[slot].scope).find(|&scope| self.scopes[scope].parent == Some(outer));
        child.expect("a total is over a scope inside its own")
    }

    pub fn nothing_known(&self) -> Vec<Range> {
        vec![Range::only(ABSENT); self.slots.len()]
    }
}

/// Returns the first row whose key also occurs in an earlier row, given pairs of a key and its row.
pub fn first_repeat<K: Ord>(mut keyed: Vec<(K, usize)>) -> Option<usize> {
    keyed.sort_unstable();
    keyed.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1).min()
}
