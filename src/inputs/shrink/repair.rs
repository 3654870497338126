//! Makes an input obey its constraints again after the shrinker has changed it, by moving other values as little as it
//! can. For example, once `N` has been lowered to 3, `K <= N` may require lowering `K` too.

use crate::inputs::check::broken_rule;
use crate::inputs::expr::SlotId;
use crate::inputs::plan::Plan;
use crate::inputs::range::{ABSENT, Range};
use crate::inputs::schema::{Kind, Rule, Schema, ScopeId, TableRuleKind};
use crate::inputs::solve::{assign_near, propagate};
use crate::inputs::table::{ParentRow, Row, Table, is_chosen};

/// The result still has to be validated.
pub fn repair_input(schema: &Schema, plan: &Plan, input: &mut Table) -> Option<()> {
    Repairer { schema, plan, known: schema.nothing_known() }.repair_table(0, input, None)
}

struct Repairer<'a> {
    schema: &'a Schema,
    plan: &'a Plan,
    known: Vec<Range>,
}

impl Repairer<'_> {
    /// Repairs a table and all those nested in it. Rows beyond the count that the input now gives are dropped, but
    /// missing rows cannot be made up, so too few of them give `None`.
    fn repair_table(&mut self, scope_id: ScopeId, table: &mut Table, parent_row: ParentRow<'_>) -> Option<()> {
        let (schema, scope) = (self.schema, &self.schema.scopes[scope_id]);
        let row_count =
            usize::try_from(scope.count.range(&self.known).low).ok().filter(|&row_count| row_count <= table.rows)?;
        if row_count < table.rows {
            table.select(&(0..row_count).collect::<Vec<_>>());
        }
        // Removing rows leaves gaps in a permutation, changing one cell spoils a symmetric grid, and so on.
        for form in scope.table_rule_forms() {
            match *form {
                TableRuleKind::Permutation(slot) => replace_with_ranks(&mut table.columns[schema.column(slot)]),
                _ => table.conform_to(schema, form),
            }
        }
        let totals: Vec<SlotId> = scope.slots().filter(|&slot| schema.is_total(slot)).collect();
        for index in 0..row_count {
            // The totals are marked absent for now, which skips the rules about them. Those rules are checked below,
            // once the nested tables have been repaired.
            table.load(scope, index, &mut self.known);
            totals.iter().for_each(|&total| self.known[total] = Range::only(ABSENT));
            Row { schema, scope: scope_id, table, index, holder: parent_row }.load_context_slots(&mut self.known);
            self.repair_values(scope_id, table, index, |_| true)?;
            for (child_index, &child) in scope.children.iter().enumerate() {
                // A nested table is missing if it belongs to an alternative of a `choice` that this row does not take.
                if is_chosen(&schema.scopes[child].guard, &self.known) {
                    let mut nested = std::mem::take(&mut table.children[child_index][index]);
                    self.repair_table(child, &mut nested, Some((table, index)))?;
                    table.children[child_index][index] = nested;
                }
            }
            if !totals.is_empty() {
                Row { schema, scope: scope_id, table, index, holder: parent_row }.load(&mut self.known);
                // The sizes must stay as they are now, because the nested tables have been cut to match them.
                let is_size = &self.plan.is_size;
                self.repair_values(scope_id, table, index, |slot| !is_size[slot])?;
            }
        }
        Some(())
    }

    /// If row `index`, which must be loaded into `known`, breaks a rule, moves its values to nearby ones that obey the
    /// rules. Only the slots that `may_change` accepts are changed. Returns `None` if no such values are found.
    #[inline]
    fn repair_values(
        &mut self,
        scope_id: ScopeId,
        table: &mut Table,
        index: usize,
        may_change: impl Fn(SlotId) -> bool,
    ) -> Option<()> {
        let scope = &self.schema.scopes[scope_id];
        if broken_rule(&scope.rules, &self.known).is_none() {
            return Some(());
        }
        // A pick says which alternative of a `choice` the row takes, and is never changed.
        let is_value = |slot: SlotId| {
            self.known[slot].low != ABSENT && !matches!(self.schema.slots[slot].kind, Kind::ChoiceIndex(_))
        };
        let mut slots: Vec<SlotId> =
            scope.stored.iter().copied().filter(|&slot| is_value(slot) && may_change(slot)).collect();
        // The slots are reset to their full ranges and then settled one by one, each near its old value. Sizes go
        // first, so that they are the likeliest to stay as they are.
        slots.sort_by_key(|&slot| !self.plan.is_size[slot]);
        slots.iter().for_each(|&slot| self.known[slot] = self.plan.ranges[slot]);
        let rules: Vec<&Rule> = scope.rules.iter().collect();
        if !propagate(&rules, &mut self.known) {
            return None;
        }
        for slot in slots {
            let cell = &mut table.columns[self.schema.column(slot)][index];
            if !assign_near(slot, *cell, &rules, &mut self.known) {
                return None;
            }
            *cell = self.known[slot].low;
        }
        Some(())
    }
}

/// Replaces values by their ranks, from 1. Of two equal values, the earlier gets the lower rank.
fn replace_with_ranks(values: &mut [i128]) {
    let mut indices: Vec<usize> = (0..values.len()).filter(|&index| values[index] != ABSENT).collect();
    indices.sort_by_key(|&index| values[index]);
    indices.into_iter().zip(1..).for_each(|(index, rank)| values[index] = rank);
}
