//! Deduces what holds for every valid input, such as the range of each variable and which ones are sizes.

use super::expr::{Condition, Expr, Operator, Relation, SlotId};
use super::hints;
use super::range::Range;
use super::schema::{Derivation, Kind, Rule, Schema, ScopeId};

/// Contradictory rules such as `x < y` and `y < x` narrow a range only slightly in each pass, so passes are limited.
const MAX_PASSES: usize = 64;

/// The facts about a schema that the generator and the shrinker need, computed once.
pub struct Plan {
    /// For each slot, a range that covers all its valid values.
    pub ranges: Vec<Range>,
    /// For each scope, its rules and the hints that help to bound its slots.
    pub rules: Vec<Vec<Rule>>,
    /// For each slot, whether it counts rows or vertices.
    pub is_size: Vec<bool>,
    /// For each scope, the least number of values in the tables nested in one of its rows.
    pub cells: Vec<Expr>,
    /// For each slot, the sorted members of a constraint such as `x in {1, 2, 5}`, or nothing if it has none.
    pub members: Vec<Vec<i128>>,
}

/// Whether it is an error that no row can satisfy a rule, in a scope that an input may leave without rows.
#[derive(Clone, Copy, PartialEq)]
pub enum UnsatisfiableRules {
    Refused,
    /// Suits added constraints: `N == 1` allows no edge with `u != v`, but such a tree has no edges.
    Allowed,
}

impl Plan {
    /// Returns `None` if the rules are found to contradict each other.
    pub fn new(schema: &Schema, unsatisfiable_rules: UnsatisfiableRules) -> Option<Self> {
        let mut plan = Self {
            ranges: schema.slots.iter().map(|slot| range_of_kind(&slot.kind)).collect(),
            rules: schema.scopes.iter().map(|scope| scope.rules.clone()).collect(),
            is_size: vec![false; schema.slots.len()],
            cells: vec![Expr::Constant(0); schema.scopes.len()],
            members: vec![Vec::new(); schema.slots.len()],
        };
        plan.narrow(schema, unsatisfiable_rules)?;
        // A hint from a chain of comparisons is needed only if one of its slots is still unbounded.
        let needed = schema.hints.iter().filter(|hint| hint.slots.iter().any(|&slot| plan.ranges[slot].is_unbounded()));
        plan.add_hints(schema, needed.cloned().collect());
        plan.narrow(schema, unsatisfiable_rules)?;
        plan.add_hints(schema, hints::of_table_rules_and_totals(schema, &plan.ranges));
        plan.narrow(schema, unsatisfiable_rules)?;

        // The scopes are visited in reverse, so that `cells` is ready for each child before its parent needs it.
        for (id, scope) in schema.scopes.iter().enumerate().rev() {
            for slot in scope.count.slots().into_iter().chain(scope.vertex_count().into_iter().flat_map(Expr::slots)) {
                plan.is_size[slot] = true;
            }
            // Without `tree` or `connected`, the number of vertices shows only as the bound of the edges' ends.
            for rule in &scope.rules {
                if let Some((end, &Expr::Slot(bound))) = rule.condition.as_upper_bound()
                    && schema.is_edge_end(end)
                    && schema.slots[bound].scope != id
                {
                    plan.is_size[bound] |= schema.slots[bound].column.is_some();
                }
            }
            let child_cells = scope.children.iter().map(|&child| {
                let mut per_row = plan.cells[child].clone().plus(schema.scopes[child].stored.len().max(1) as i128);
                per_row.fix_slots(&|slot| (schema.slots[slot].scope == child).then(|| plan.ranges[slot].low.max(0)));
                schema.scopes[child].count.clone().with(Operator::Multiply, per_row)
            });
            plan.cells[id] = child_cells.reduce(|a, b| a.with(Operator::Add, b)).unwrap_or(Expr::Constant(0));
            for (slot, members) in scope.rules.iter().filter_map(as_set_membership) {
                plan.members[slot] = members;
            }
        }
        Some(plan)
    }

    /// Returns the value that shrinking moves a slot toward, which is the one in its range that is nearest to zero.
    pub fn simplest(&self, slot: SlotId) -> i128 {
        self.ranges[slot].nearest(0)
    }

    /// Returns the slots whose values can be changed without changing which other values there are. That leaves out
    /// derived slots, sizes, and those that say which alternative of a `choice` a row takes.
    pub fn value_slots(&self, schema: &Schema) -> Vec<SlotId> {
        let is_value = |&id: &SlotId| {
            let slot = &schema.slots[id];
            slot.column.is_some() && !self.is_size[id] && !matches!(slot.kind, Kind::ChoiceIndex(_))
        };
        (0..schema.slots.len()).filter(is_value).collect()
    }

    /// Returns true if a slot is stored in the input, and the constraints allow it more than one value.
    pub fn can_vary(&self, schema: &Schema, slot: SlotId) -> bool {
        schema.slots[slot].column.is_some() && self.ranges[slot].value().is_none()
    }

    fn add_hints(&mut self, schema: &Schema, hints: Vec<Rule>) {
        for hint in hints {
            self.rules[schema.innermost_scope_of(&hint.slots)].push(hint);
        }
    }

    /// Shrinks the ranges by the rules. Returns `None` on a contradiction.
    fn narrow(&mut self, schema: &Schema, unsatisfiable_rules: UnsatisfiableRules) -> Option<()> {
        for _ in 0..MAX_PASSES {
            let before = self.ranges.clone();
            for (id, scope) in schema.scopes.iter().enumerate() {
                for &(slot, ref derivation) in &scope.derived {
                    self.ranges[slot] = match *derivation {
                        Derivation::Index => Range::new(1, scope.count.range(&self.ranges).high.max(1)),
                        Derivation::Previous(other) | Derivation::Parallel(other) => self.ranges[other],
                        Derivation::Sum { .. } | Derivation::Count { .. } => continue,
                    };
                }
                for rule in &self.rules[id] {
                    let mut narrowed = self.ranges.clone();
                    if !rule.condition.narrow(&rule.slots, &mut narrowed) {
                        let is_refused = unsatisfiable_rules == UnsatisfiableRules::Refused;
                        if is_refused || self.always_applies(schema, rule, id, None) {
                            return None;
                        }
                        continue;
                    }
                    for &slot in &rule.slots {
                        if self.always_applies(schema, rule, id, Some(slot)) {
                            self.ranges[slot] = narrowed[slot];
                        }
                    }
                }
            }
            if self.ranges == before {
                break;
            }
        }
        Some(())
    }

    /// Returns true if a rule applies to every value of the slot `given`, or to every input if that is `None`. A rule
    /// does not apply where its scope has no rows, or where one of its slots has no value.
    fn always_applies(&self, schema: &Schema, rule: &Rule, rule_scope: ScopeId, given: Option<SlotId>) -> bool {
        let (scope, guard) = given.map_or((0, &[][..]), |slot| (schema.slots[slot].scope, &schema.slots[slot].guard));
        let has_rows =
            |id: ScopeId| schema.scopes[id].guard.is_empty() && schema.scopes[id].count.range(&self.ranges).low > 0;
        let is_present = |&slot: &SlotId| {
            let slot_guard = &schema.slots[slot].guard;
            let exists_wherever_given_does = slot_guard.is_empty()
                || (!guard.is_empty() && guard.iter().all(|alternative| slot_guard.contains(alternative)));
            // A slot that refers to the previous row has no value in the first row.
            exists_wherever_given_does && !matches!(schema.derivation(slot), Some(Derivation::Previous(_)))
        };
        schema.ancestors(rule_scope).take_while(|&id| id != scope).all(has_rows) && rule.slots.iter().all(is_present)
    }
}

fn range_of_kind(kind: &Kind) -> Range {
    match kind {
        Kind::Number { .. } => Range::ALL,
        Kind::Word(words) => Range::new(0, words.len() as i128 - 1),
        Kind::Character(alphabet) => Range::new(0, alphabet.len() as i128 - 1),
        Kind::ChoiceIndex(alternatives) => Range::new(0, *alternatives as i128 - 1),
    }
}

/// Recognises a rule that puts one slot in a set of constants.
fn as_set_membership(rule: &Rule) -> Option<(SlotId, Vec<i128>)> {
    let (Condition::Any(alternatives), &[slot]) = (&rule.condition, rule.slots.as_slice()) else { return None };
    let member = |alternative: &Vec<Condition>| match alternative.as_slice() {
        [Condition::Compare(Expr::Slot(_), Relation::Equal, Expr::Constant(value))] => Some(*value),
        _ => None,
    };
    let mut members: Vec<i128> = alternatives.iter().map(member).collect::<Option<_>>()?;
    members.sort_unstable();
    Some((slot, members))
}
