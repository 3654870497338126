//! Generates a table row by row, changing the values from `proposals.rs` where they break a rule.

use std::collections::HashSet;

use super::spread::{Spread, uniform};
use super::totals::Budget;
use super::{Generated, GenerationFailure, InputGenerator, MAX_VALUES, MAX_WASTED_WORK};
use crate::inputs::check::broken_rule;
use crate::inputs::expr::SlotId;
use crate::inputs::range::{ABSENT, Range};
use crate::inputs::schema::{Derivation, Field, Kind, Rule, ScopeId, TableRuleKind};
use crate::inputs::shapes::roles::{Role, has_a_printed_size};
use crate::inputs::shapes::values::Position;
use crate::inputs::solve::{assign_near, if_possible, propagate};
use crate::inputs::table::{ParentRow, Row, Table, are_present, is_chosen};

/// A size with no upper bound, such as the number of test cases, exceeds its minimum by at most this much.
const UNBOUNDED_SIZE_SPAN: i128 = 20;
/// For this many attempts at a row, the values proposed for distinct columns and edges must be used unchanged.
const KEEP_PROPOSAL_ATTEMPTS: usize = 6;
const ROW_ATTEMPTS: usize = 12;

/// What the rows of one table share.
struct Context<'a> {
    scope: ScopeId,
    initial_known: Vec<Range>,
    /// The rules that those ranges do not already guarantee.
    rules: Vec<&'a Rule>,
    budgets: Vec<Budget<'a>>,
    /// For each `distinct`, its key fields and the keys of the rows so far.
    seen_keys: Vec<(&'a [Field], HashSet<Vec<i128>>)>,
    /// The tables nested in one row should hold at most this many values.
    max_nested_values: i128,
    parent_row: ParentRow<'a>,
    /// Where rules tie a row to the previous one, this makes values rise (true) or fall (false) in small steps, which
    /// leaves room for the remaining rows.
    steps_upward: Option<bool>,
}

impl<'a> InputGenerator<'a> {
    /// Aims to nest at most `max_nested_values` values in the table.
    pub(super) fn generate_table(
        &mut self,
        id: ScopeId,
        parent_row: ParentRow<'_>,
        max_nested_values: i128,
    ) -> Generated<Table> {
        let scope = &self.schema.scopes[id];
        let mut table = Table::empty(self.schema, id);
        let rows = scope.count.range(&self.known).low;
        if rows <= 0 {
            return Ok(table);
        }
        self.value_count += rows.min(MAX_VALUES + 1) * scope.stored.len().max(1) as i128;
        if self.value_count > MAX_VALUES {
            return Err(GenerationFailure::TooLarge);
        }
        let mut context = Context { parent_row, ..self.table_context(id, rows, max_nested_values)? };
        (table.rows, table.columns) = (rows as usize, self.propose_columns(id, rows as usize, parent_row)?);
        table.children.iter_mut().for_each(|children| children.resize(rows as usize, Table::default()));

        // If nothing could change the proposed columns, there is no need to go through the rows.
        let is_complete =
            |slot: SlotId, column: &Vec<i128>| column[0] != ABSENT && self.schema.slots[slot].guard.is_empty();
        let is_unconstrained = context.rules.is_empty() && context.budgets.is_empty() && scope.children.is_empty();
        let is_done = is_unconstrained
            && !self.uses_upper_bounds(&context)
            && context.seen_keys.iter().all(|(keys, _)| keys.len() == 1)
            && scope.stored.iter().zip(&table.columns).all(|(&slot, column)| is_complete(slot, column));
        if !is_done {
            (0..table.rows).try_for_each(|index| self.generate_row(&mut context, &mut table, index))?;
        }
        self.arrange(id, &mut table);
        Ok(table)
    }

    /// Narrows the ranges of a scope's slots by what holds in every row, and collects what the rows must still obey.
    fn table_context(&mut self, id: ScopeId, rows: i128, max_nested_values: i128) -> Generated<Context<'a>> {
        let (schema, scope) = (self.schema, &self.schema.scopes[id]);
        scope.slots().for_each(|slot| self.known[slot] = self.plan.ranges[slot]);
        let applicable = self.plan.rules[id].iter().filter(|rule| are_present(&rule.slots, &self.known));
        let mut rules: Vec<&Rule> = applicable.collect();
        let own_slots = |rule: &'a Rule| rule.slots.iter().filter(|&&slot| schema.slots[slot].scope == id);
        let is_in_every_row =
            |&slot: &SlotId| schema.slots[slot].guard.is_empty() && schema.slots[slot].column.is_some();
        let (general, special): (Vec<&Rule>, Vec<&Rule>) =
            rules.iter().partition(|rule| own_slots(rule).all(is_in_every_row));
        if !propagate(&general, &mut self.known) {
            return Err(GenerationFailure::Stuck);
        }
        // Each of these rules bounds a value of one alternative of a choice. If it cannot hold, rows take the others.
        let is_stored = |&slot: &SlotId| schema.slots[slot].column.is_some();
        for rule in special.into_iter().filter(|rule| own_slots(rule).count() == 1 && own_slots(rule).all(is_stored)) {
            if_possible(&mut self.known, |known| propagate(&[rule], known));
        }
        rules.retain(|rule| !rule.condition.holds(&self.known));

        let uses_previous_row =
            scope.derived.iter().any(|(_, derivation)| matches!(derivation, Derivation::Previous(_)));
        let keys = scope
            .table_rule_forms()
            .filter_map(|form| if let TableRuleKind::Distinct(keys) = form { Some(keys.as_slice()) } else { None });
        Ok(Context {
            scope: id,
            initial_known: self.known.clone(),
            rules,
            budgets: self.budgets(id, rows),
            seen_keys: keys.map(|keys| (keys, HashSet::new())).collect(),
            max_nested_values: max_nested_values / rows,
            parent_row: None,
            steps_upward: (uses_previous_row && self.random.one_in(2)).then(|| !self.random.one_in(3)),
        })
    }

    fn generate_row(&mut self, context: &mut Context<'_>, table: &mut Table, index: usize) -> Generated<()> {
        // When rows must be distinct, the last ones take many attempts to find.
        let max_attempts = ROW_ATTEMPTS + if context.seen_keys.is_empty() { 0 } else { 8 * table.rows };
        let count_before = self.value_count;
        // The row of scope 0 is the whole input, which `generate_within` retries.
        for attempt in 0..if context.scope == 0 { 1 } else { max_attempts } {
            self.vary_proposals(context.scope, table, index, attempt);
            match self.try_row(context, table, index, attempt) {
                Ok(()) if self.record_if_distinct(context, table, index) => {
                    context.budgets.iter_mut().for_each(|budget| budget.spend(&self.known));
                    return Ok(());
                }
                Ok(()) | Err(GenerationFailure::Stuck) if context.scope != 0 && self.wasted_work <= MAX_WASTED_WORK => {
                    let discarded_values = (self.value_count - count_before) as usize;
                    self.value_count = count_before;
                    self.wasted_work += usize::from(attempt >= 64) + discarded_values / 8;
                    if attempt == 1 && (!self.scale.is_largest || self.shaping.is_in_use()) {
                        self.schema.scopes[context.scope].children.iter().for_each(|&child| self.make_uniform(child));
                    }
                }
                Ok(()) => return Err(GenerationFailure::Stuck),
                Err(failure) => return Err(failure),
            }
        }
        self.wasted_work += max_attempts;
        Err(GenerationFailure::Stuck)
    }

    /// Resets a scope's distributions to uniform, because a narrow one may give the same table on every retry.
    fn make_uniform(&mut self, scope: ScopeId) {
        for &slot in &self.schema.scopes[scope].stored {
            self.distributions[slot] = (Spread::Uniform, super::Order::AsDrawn);
            self.shaping.forget(slot);
        }
    }

    /// Changes a row's proposed values for another attempt. It only swaps values, so that the table rules still hold.
    fn vary_proposals(&mut self, id: ScopeId, table: &mut Table, index: usize, attempt: usize) {
        let scope = &self.schema.scopes[id];
        if attempt == 0 {
            return;
        }
        if let Some([from, to]) = scope.edge_ends().map(|ends| ends.map(|end| self.schema.column(end))) {
            (table.columns[from][index], table.columns[to][index]) =
                (table.columns[to][index], table.columns[from][index]);
        }
        for (&slot, column) in scope.stored.iter().zip(&mut table.columns) {
            if self.schema.is_distinct(slot) {
                column.swap(index, index + self.random.below(table.rows - index));
            }
        }
    }

    fn try_row(&mut self, context: &Context<'_>, table: &mut Table, index: usize, attempt: usize) -> Generated<()> {
        let (schema, scope) = (self.schema, &self.schema.scopes[context.scope]);
        self.begin_row(context, table, index, attempt);
        let may_use_proposals = attempt == 0
            && !self.uses_upper_bounds(context)
            && context.budgets.is_empty()
            && context.steps_upward.is_none()
            && !self.has_patterns_by_row(context.scope);
        if !(may_use_proposals && self.accept_proposals(context, table, index)) {
            self.choose_values(context, table, index, attempt)?;
        }

        // A repeated row with a size of its own is probably a test case, and each case gets new distributions.
        if context.scope != 0 && has_a_printed_size(schema, self.plan, context.scope) {
            self.change_distributions(Some(context.scope));
        }
        for (child_index, &child) in scope.children.iter().enumerate() {
            table.children[child_index][index] = Table::default();
            if is_chosen(&schema.scopes[child].guard, &self.known) {
                table.children[child_index][index] =
                    self.generate_table(child, Some((table, index)), context.max_nested_values)?;
                self.finish_totals(child, &context.rules, table, index)?;
            }
        }
        scope.stored.iter().zip(&mut table.columns).for_each(|(&slot, column)| column[index] = self.known[slot].low);
        Ok(())
    }

    /// Starts a row by picking its alternatives and marking the slots of the other alternatives as absent.
    fn begin_row(&mut self, context: &Context<'_>, table: &Table, index: usize, attempt: usize) {
        let (schema, holder) = (self.schema, context.parent_row);
        self.known.copy_from_slice(&context.initial_known);
        for slot in schema.scopes[context.scope].slots() {
            self.known[slot] = match schema.slots[slot].kind {
                _ if !is_chosen(&schema.slots[slot].guard, &self.known) => Range::only(ABSENT),
                Kind::ChoiceIndex(_) if attempt == 0 => Range::only(table.columns[schema.column(slot)][index]),
                Kind::ChoiceIndex(_) => Range::only(uniform(&mut self.random, self.known[slot])),
                _ => continue,
            };
        }
        Row { schema, scope: context.scope, table, index, holder }.load_context_slots(&mut self.known);
    }

    /// Accepts the row's proposed values into `known` if they satisfy every rule, and returns whether they did.
    fn accept_proposals(&mut self, context: &Context<'_>, table: &Table, index: usize) -> bool {
        let stored = || self.schema.scopes[context.scope].stored.iter().zip(&table.columns);
        let mut with_proposals = self.known.clone();
        for (&slot, column) in stored().filter(|(slot, _)| self.known[**slot].low != ABSENT) {
            if column[index] == ABSENT {
                return false;
            }
            with_proposals[slot] = Range::only(column[index]);
        }
        let holds = broken_rule(context.rules.iter().copied(), &with_proposals).is_none();
        if holds {
            self.known = with_proposals;
        }
        holds
    }

    /// Chooses the row's values one slot at a time, narrowing the ranges of the others after each choice.
    fn choose_values(&mut self, context: &Context<'_>, table: &Table, index: usize, attempt: usize) -> Generated<()> {
        let (schema, rules) = (self.schema, context.rules.as_slice());
        let rows_left = (table.rows - index) as i128;
        if !context.budgets.iter().all(|budget| budget.narrow_to_feasible(rows_left, &mut self.known))
            || !propagate(rules, &mut self.known)
        {
            return Err(GenerationFailure::Stuck);
        }
        for budget in &context.budgets {
            if_possible(&mut self.known, |known| budget.narrow_to_share(rows_left, known) && propagate(rules, known));
        }

        let is_hard_to_change = |slot: SlotId| schema.is_distinct(slot) || schema.is_edge_end(slot);
        let mut slots = schema.scopes[context.scope].stored.clone();
        if !self.scale.is_largest {
            self.random.shuffle(&mut slots);
        }
        // The slots with the least freedom go first: sizes, then distinct values and ends of edges, then sorted values.
        // Unbounded slots wait, since other choices may bound them.
        slots.sort_by_key(|&slot| {
            let is_unbounded = self.known[slot].is_unbounded();
            (!self.plan.is_size[slot], !is_hard_to_change(slot), !schema.is_sorted(slot), is_unbounded)
        });
        if self.uses_upper_bounds(context) {
            slots.sort_by_key(|&slot| (self.known[slot].is_unbounded(), slot));
        }
        if self.shaping.is_in_use() {
            slots.sort_by_key(|&slot| self.place_in_order(slot));
        }
        for slot in slots {
            let (range, preferred_value) = (self.known[slot], table.columns[schema.column(slot)][index]);
            let keeps_proposal = is_hard_to_change(slot)
                && preferred_value != ABSENT
                && range.low != ABSENT
                && attempt < KEEP_PROPOSAL_ATTEMPTS;
            let value = match context.steps_upward {
                _ if keeps_proposal => preferred_value,
                // A slot that has one possible value, or is absent, needs no choice. A range that is wholly beyond the
                // largest supported value can narrow to one value too, but no input may hold that value.
                _ if range.value().is_some_and(|only| only == ABSENT || !range.is_unbounded()) => continue,
                _ if range.value().is_some() => return Err(GenerationFailure::Unbounded(slot)),
                _ if self.is_size(slot) => self.choose_size(slot, context),
                _ if range.is_unbounded() => return Err(GenerationFailure::Unbounded(slot)),
                _ if attempt < 2 && self.shaping.pattern(slot).is_some() => {
                    self.patterned_value(slot, Position { index, count: table.rows }, preferred_value)?
                }
                _ if self.uses_upper_bounds(context) => self.capped(slot, range, 0).high,
                Some(is_up) => {
                    let longest_step = range.width() / rows_left / table.columns.len() as i128;
                    let step = uniform(&mut self.random, Range::new(0, longest_step));
                    if is_up { range.low + step } else { range.high - step }
                }
                None if attempt == 0 && range.contains(preferred_value) => preferred_value,
                None if attempt < 2 => self.draw(slot)?,
                None => uniform(&mut self.random, range),
            };
            let is_assigned = assign_near(slot, value, rules, &mut self.known);
            if !is_assigned || (keeps_proposal && self.known[slot].low != preferred_value) {
                return Err(GenerationFailure::Stuck);
            }
            self.remember(slot, Role::Single, &[self.known[slot].low]);
        }
        Ok(())
    }

    /// The largest input has its values outside repeats at their upper bounds, because such a value is as likely as a
    /// count to decide the running time.
    fn uses_upper_bounds(&self, context: &Context<'_>) -> bool {
        self.scale.is_largest && context.scope == 0
    }

    /// Chooses a value for a size, within the scale's cap and the limit on nested values.
    fn choose_size(&mut self, slot: SlotId, context: &Context<'_>) -> i128 {
        let mut range = self.known[slot].intersection(Range::at_least(0));
        let cap = self.scale.size_cap.map_or(range.high, i128::from);
        range.high = range.nearest(if range.is_unbounded() { cap.min(range.low + UNBOUNDED_SIZE_SPAN) } else { cap });
        let mut narrowed = self.known.clone();
        narrowed[slot] = range;
        // `plan.cells` gives the fewest values that are nested in a row, in terms of its sizes.
        let fits = !range.is_empty()
            && self.plan.cells[context.scope].narrow(Range::up_to(context.max_nested_values), &mut narrowed);
        range.high = if fits { narrowed[slot].high } else { range.low };
        if let Some(size) = self.patterned_size(slot, range, &context.rules) {
            return size;
        }
        match self.random.below(8) {
            _ if self.is_plain(slot) => range.high,
            0 => range.low,
            1..=3 => range.high,
            4..=5 => Spread::LogUniform.draw(&mut self.random, range),
            _ => uniform(&mut self.random, range),
        }
    }

    /// If the row satisfies every `distinct`, records its keys and returns true.
    fn record_if_distinct(&self, context: &mut Context<'_>, table: &Table, index: usize) -> bool {
        let key = |fields: &[Field]| {
            let parts: Option<Vec<_>> = fields.iter().map(|field| table.key(self.schema, field, index)).collect();
            parts.map(|parts| parts.join(&ABSENT))
        };
        let keys: Vec<Option<Vec<i128>>> = context.seen_keys.iter().map(|(fields, _)| key(fields)).collect();
        let mut seen_and_new = context.seen_keys.iter().zip(&keys);
        if seen_and_new.any(|((_, seen_keys), key)| key.as_ref().is_some_and(|key| seen_keys.contains(key))) {
            return false;
        }
        context.seen_keys.iter_mut().zip(keys).for_each(|((_, seen_keys), key)| seen_keys.extend(key));
        true
    }

    /// Sorts, mirrors or repairs a table as its table rules require, which is easiest once all its rows exist.
    fn arrange(&self, id: ScopeId, table: &mut Table) {
        for form in self.schema.scopes[id].table_rule_forms() {
            table.conform_to(self.schema, form);
            if let TableRuleKind::Sorted { key, descending } = form {
                let mut rows: Vec<usize> = (0..table.rows).collect();
                let key_of = |row: usize| table.key(self.schema, key, row);
                rows.sort_by(|&a, &b| if *descending { key_of(b).cmp(&key_of(a)) } else { key_of(a).cmp(&key_of(b)) });
                table.select(&rows);
            }
        }
    }
}
