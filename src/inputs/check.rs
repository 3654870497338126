//! Checks a parsed input against its constraints.

use super::expr::SlotId;
use super::range::{ABSENT, Range};
use super::schema::{Derivation, Field, Rule, Schema, ScopeId, TableRule, TableRuleKind};
use super::table::{ParentRow, Path, Row, Table, are_present, first_repeat};
use super::{graphs, write};

pub struct Violation {
    pub path: Path,
    pub row: usize,
    /// The error points at this slot's value, or at the start of the row if this is `None`.
    pub slot: Option<SlotId>,
    pub message: String,
}

pub fn violation(schema: &Schema, input: &Table) -> Option<Violation> {
    let mut found = check_table(schema, 0, input, None, &mut schema.nothing_known())?;
    found.path.reverse();
    Some(found)
}

/// Checks the nested tables too. The path in the result runs from the inside out.
fn check_table(
    schema: &Schema,
    id: ScopeId,
    table: &Table,
    holder: ParentRow<'_>,
    known: &mut [Range],
) -> Option<Violation> {
    let scope = &schema.scopes[id];
    for index in 0..table.rows {
        Row { schema, scope: id, table, index, holder }.load(known);
        let broken = broken_rule(&scope.rules, known).map(|rule| (rule, rule_violation(schema, rule, known, index)));
        // A derived slot, such as a sum, is usually wrong because of a value in a nested table. That value is more
        // useful to report, so the nested tables are checked first.
        let uses_derived_slot = |rule: &Rule| rule.slots.iter().any(|&slot| schema.slots[slot].column.is_none());
        if broken.as_ref().is_none_or(|(rule, _)| uses_derived_slot(rule)) {
            for (place, (&inner, children)) in scope.children.iter().zip(&table.children).enumerate() {
                // The default table marks an alternative of a `choice` that was not taken. Any other table is checked,
                // because one with no rows can still break a table rule.
                if children[index] != Table::default()
                    && let Some(mut found) = check_table(schema, inner, &children[index], Some((table, index)), known)
                {
                    found.path.push((index, place));
                    return Some(found);
                }
            }
        }
        if let Some((_, found)) = broken {
            return Some(found);
        }
    }
    scope.table_rules.iter().find_map(|table_rule| check_table_rule(schema, table_rule, table, known))
}

/// A rule is skipped if one of its slots has no value in this row.
#[inline]
pub fn broken_rule<'a>(rules: impl IntoIterator<Item = &'a Rule>, known: &[Range]) -> Option<&'a Rule> {
    rules.into_iter().find(|rule| are_present(&rule.slots, known) && !rule.condition.holds(known))
}

#[cold]
pub fn rule_violation(schema: &Schema, rule: &Rule, known: &[Range], row: usize) -> Violation {
    let describe = |&slot: &SlotId| {
        let mut text = Vec::new();
        write::value(&mut text, &schema.slots[slot].kind, known[slot].low);
        format!("{} = {}", schema.slots[slot].name, String::from_utf8_lossy(&text))
    };
    let values = rule.slots.iter().map(describe).collect::<Vec<_>>().join(", ");
    let message = match rule.source {
        Some(source) => format!("`{}` does not hold: {values}", schema.constraints[source]),
        None => format!("{}: {values}", rule.meaning),
    };
    let innermost = schema.innermost_scope_of(&rule.slots);
    let is_in_row = |slot: &&SlotId| schema.slots[**slot].scope == innermost && schema.slots[**slot].column.is_some();
    let is_sum = |&slot: &SlotId| matches!(schema.derivation(slot), Some(Derivation::Sum { .. }));
    // The error points at the rule's last value in the innermost row, but no single value is to blame for a sum.
    let slot = if rule.slots.iter().any(is_sum) { None } else { rule.slots.iter().rev().find(is_in_row).copied() };
    Violation { path: Path::new(), row, slot, message }
}

fn check_table_rule(schema: &Schema, table_rule: &TableRule, table: &Table, known: &[Range]) -> Option<Violation> {
    let slot_of = |field: &Field| if let Field::Value(slot) = field { Some(*slot) } else { None };
    let (row, slot, reason) = match &table_rule.form {
        TableRuleKind::Distinct(keys) => {
            (repeated_row(schema, keys, table)?, slot_of(&keys[0]), "this repeats an earlier value".to_owned())
        }
        TableRuleKind::Permutation(slot) => {
            // The rules have already checked that each value is between 1 and the number of rows.
            let mut seen = vec![false; table.rows + 1];
            let is_repeat = |&value: &i128| value != ABSENT && std::mem::replace(&mut seen[value as usize], true);
            let row = table.columns[schema.column(*slot)].iter().position(is_repeat)?;
            (row, Some(*slot), "this repeats an earlier value".to_owned())
        }
        TableRuleKind::Sorted { key, descending } => {
            let keys = || (0..table.rows).filter_map(|row| Some((row, table.key(schema, key, row)?)));
            let is_out_of_order = |a: &[i128], b: &[i128]| if *descending { a < b } else { a > b };
            let (_, (row, _)) = keys().zip(keys().skip(1)).find(|((_, a), (_, b))| is_out_of_order(a, b))?;
            (row, slot_of(key), "this is out of order".to_owned())
        }
        TableRuleKind::Symmetric(inner) => {
            let line = |row: usize| table.key(schema, &Field::Child(*inner), row).unwrap_or_default();
            let differs = |row: usize| (0..row).position(|column| line(row)[column] != line(column)[row]);
            (0..table.rows).find_map(|row| match line(row).len() == table.rows {
                true => Some((row, None, format!("column {} differs from its mirror image", differs(row)? + 1))),
                false => Some((row, None, "the grid is not square".to_owned())),
            })?
        }
        TableRuleKind::Balanced(brackets) => {
            (brackets.find_unmatched(&table.columns[0])?, None, "this bracket has no partner".to_owned())
        }
        TableRuleKind::Parents(parents) => {
            let (row, reason) = parents.find_violation(&table.columns[schema.column(parents.slot)])?;
            (row, Some(parents.slot), reason)
        }
        TableRuleKind::Graph { property, ends, vertices } => {
            let [from, to] = ends.map(|slot| &table.columns[schema.column(slot)]);
            let vertices = vertices.as_ref().map_or(0, |vertices| vertices.range(known).low);
            let (row, reason) = graphs::find_violation(*property, from, to, vertices)?;
            (row, Some(ends[0]), reason)
        }
    };
    let message = format!("`{}` does not hold: {reason}", schema.constraints[table_rule.source]);
    Some(Violation { path: Path::new(), row, slot, message })
}

fn repeated_row(schema: &Schema, keys: &[Field], table: &Table) -> Option<usize> {
    if let [Field::Value(slot)] = keys {
        let values = table.columns[schema.column(*slot)].iter().zip(0..);
        return first_repeat(values.filter(|(value, _)| **value != ABSENT).map(|(value, row)| (*value, row)).collect());
    }
    let key_of = |row: usize| keys.iter().map(|key| table.key(schema, key, row)).collect::<Option<Vec<_>>>();
    first_repeat((0..table.rows).filter_map(|row| Some((key_of(row)?, row))).collect())
}
