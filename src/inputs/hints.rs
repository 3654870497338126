//! Derives hints, which are bounds that the constraints imply but do not state. For example, `distinct(A)` limits the
//! length of `A`. Hints keep the generator from choosing sizes for which no valid input exists.

use super::expr::{Condition, Expr, Operator, Relation, SlotId};
use super::range::Range;
use super::schema::{Derivation, Field, Property, Rule, Schema, ScopeId, TableRuleKind};

/// `ranges` has what is known so far about the values of each slot.
pub fn of_table_rules_and_totals(schema: &Schema, ranges: &[Range]) -> Vec<Rule> {
    let mut at_most = Vec::new();
    for (id, scope) in schema.scopes.iter().enumerate() {
        if scope.guard.is_empty() {
            at_most.extend(scope.table_rule_forms().flat_map(|form| table_rule_bounds(schema, ranges, id, form)));
        }
        for (slot, derivation) in &scope.derived {
            at_most.extend(total_bounds(schema, ranges, *slot, derivation));
        }
    }
    at_most.into_iter().map(|(low, high)| Rule::new(low.at_most(high), None)).collect()
}

/// Returns pairs `(a, b)` for which the table rule implies `a <= b`.
fn table_rule_bounds(schema: &Schema, ranges: &[Range], scope: ScopeId, form: &TableRuleKind) -> Vec<(Expr, Expr)> {
    let count = schema.scopes[scope].count.clone();
    // The number of different values that a slot can have, if it is bounded and exists in every row.
    let value_count = |slot: SlotId| {
        let (range, is_in_every_row) = (ranges[slot], schema.slots[slot].guard.is_empty());
        (is_in_every_row && !range.is_unbounded()).then(|| upper_bound(schema, ranges, slot).plus(1 - range.low))
    };
    // The bounds on the number of rows.
    let (least, most) = match form {
        TableRuleKind::Distinct(keys) => {
            let value_counts =
                keys.iter().map(|key| if let Field::Value(slot) = key { value_count(*slot) } else { None });
            (None, value_counts.reduce(|a, b| Some(a?.with(Operator::Multiply, b?))).flatten())
        }
        TableRuleKind::Graph { ends, .. } if !schema.slots[ends[0]].guard.is_empty() => (None, None),
        TableRuleKind::Graph { property: Property::Simple, ends, .. } => {
            let vertices = value_count(ends[0]).zip(value_count(ends[1])).map(|(a, b)| a.with(Operator::Max, b));
            let vertices = schema.scopes[scope].vertex_count().cloned().or(vertices);
            // With `u < v`, the range of each end lacks one of the vertices.
            let is_one_short =
                ranges[ends[0]].low != ranges[ends[1]].low && schema.scopes[scope].vertex_count().is_none();
            let extra_vertex = i128::from(is_one_short);
            // A simple graph with V vertices has at most V * (V - 1) / 2 edges.
            let pairs = |vertices: Expr| {
                vertices.clone().plus(extra_vertex).with(Operator::Multiply, vertices.plus(extra_vertex - 1))
            };
            (None, vertices.map(|vertices| pairs(vertices).with(Operator::Divide, Expr::Constant(2))))
        }
        TableRuleKind::Graph { property, vertices: Some(vertices), .. } => {
            let tree_edges = vertices.clone().plus(-1);
            (Some(tree_edges.clone()), Some(tree_edges).filter(|_| *property == Property::Tree))
        }
        _ => (None, None),
    };
    let bounds = least.map(|least| (least, count.clone())).into_iter().chain(most.map(|most| (count.clone(), most)));
    bounds.filter(|(low, high)| low != high).collect()
}

/// Returns pairs `(a, b)`, meaning `a <= b`, that bound a sum or a count by the number of rows.
fn total_bounds(schema: &Schema, ranges: &[Range], total: SlotId, derivation: &Derivation) -> Vec<(Expr, Expr)> {
    let (least, most) = match derivation {
        Derivation::Sum { scope, term } if term.slots().iter().all(|&slot| schema.slots[slot].guard.is_empty()) => {
            let range = term.range(ranges);
            let most = match *term {
                Expr::Slot(slot) => upper_bound(schema, ranges, slot),
                _ => Expr::Constant(range.high),
            };
            let times_count = |each: Expr| schema.scopes[*scope].count.clone().with(Operator::Multiply, each);
            (times_count(Expr::Constant(range.low)), times_count(most))
        }
        Derivation::Count { slot, .. } => {
            let between =
                schema.ancestors(schema.slots[*slot].scope).take_while(|&scope| scope != schema.slots[total].scope);
            let counts = between.map(|scope| schema.scopes[scope].count.clone());
            (Expr::Constant(0), counts.fold(Expr::Constant(1), |a, b| a.with(Operator::Multiply, b)))
        }
        _ => return Vec::new(),
    };
    vec![(least, Expr::Slot(total)), (Expr::Slot(total), most)]
}

/// Returns an upper bound on a slot's values, expressed in the slots of enclosing scopes where possible.
fn upper_bound(schema: &Schema, ranges: &[Range], slot: SlotId) -> Expr {
    let scope = schema.slots[slot].scope;
    let is_outer = |bound: &Expr| {
        bound.slots().iter().all(|&other| schema.slots[other].scope != scope && schema.slots[other].guard.is_empty())
    };
    let bounds = schema.scopes[scope].rules.iter().chain(&schema.hints).filter_map(|rule| match &rule.condition {
        Condition::Compare(Expr::Slot(low), relation @ (Relation::Less | Relation::AtMost), bound)
            if *low == slot && is_outer(bound) =>
        {
            Some(bound.clone().plus(-i128::from(*relation == Relation::Less)))
        }
        _ => None,
    });
    let variable_bounds = bounds.filter(|bound| !bound.slots().is_empty());
    variable_bounds.reduce(|a, b| a.with(Operator::Min, b)).unwrap_or(Expr::Constant(ranges[slot].high))
}
