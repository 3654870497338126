//! Tells which bounds of its variables an input reaches, and makes inputs that reach a bound or go just past one.

use super::expr::{Condition, Expr, Relation, SlotId};
use super::format::InputFormat;
use super::generate::generate_briefly;
use super::levels::Scale;
use super::plan::{Plan, UnsatisfiableRules};
use super::schema::{Derivation, Kind, Rule, Schema};
use super::shapes::Shape;
use super::table::{Row, Table};
use super::{read, write};
use crate::base::Random;

const SMALL: Scale = Scale { size_cap: Some(4), ..Scale::ANY };

/// The least or the greatest value that a format's constraints leave to a variable. Several constraints together may
/// still rule it out.
#[derive(Clone, Debug)]
pub struct Bound {
    slot: SlotId,
    pub name: String,
    pub is_upper: bool,
    pub is_size: bool,
    /// For a real number, this counts units of its last decimal.
    pub value: i128,
    decimals: u32,
}

/// An input that breaks one constraint by as little as possible.
pub struct PastBound {
    pub text: Vec<u8>,
    /// What the format objects to.
    pub fault: String,
}

impl Bound {
    pub fn with_value(&self, value: i128) -> Self {
        Self { value, ..self.clone() }
    }
}

impl std::fmt::Display for Bound {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut value = Vec::new();
        write::number(&mut value, self.value, self.decimals);
        write!(out, "{} = {}", self.name, String::from_utf8_lossy(&value))
    }
}

impl InputFormat {
    /// Lists both bounds of each number and length that can vary, and the upper bound of each sum over the whole input.
    pub fn bounds(&self) -> Vec<Bound> {
        let mut bounds = Vec::new();
        for (slot, variable) in self.schema.slots.iter().enumerate() {
            let Kind::Number { decimals } = variable.kind else { continue };
            let is_a_sum = variable.scope == 0 && matches!(self.schema.derivation(slot), Some(Derivation::Sum { .. }));
            let range = self.plan.ranges[slot];
            for (is_upper, value) in [(false, range.low), (true, range.high)] {
                let is_finite = value.abs() <= super::range::LARGEST_VALUE;
                if is_finite && (self.plan.can_vary(&self.schema, slot) || (is_a_sum && is_upper)) {
                    let is_size = is_a_sum || self.plan.is_size[slot];
                    bounds.push(Bound { slot, name: variable.name.clone(), is_upper, is_size, value, decimals });
                }
            }
        }
        bounds
    }

    /// Returns, for each of the bounds, whether the text has a variable at it.
    pub fn reaches(&self, text: &[u8], bounds: &[Bound]) -> Vec<bool> {
        let Ok(input) = read::table(&self.schema, text) else { return vec![false; bounds.len()] };
        let mut known = self.schema.nothing_known();
        Row { schema: &self.schema, scope: 0, table: &input, index: 0, holder: None }.load(&mut known);
        let is_reached = |bound: &Bound| match self.schema.slots[bound.slot].column {
            Some(_) => input.values(&self.schema, 0, bound.slot).contains(&bound.value),
            None => known[bound.slot].low == bound.value,
        };
        bounds.iter().map(is_reached).collect()
    }

    /// Tries a few ways to make a valid input with a variable at this bound, starting with those that give small ones.
    pub fn inputs_at<'a>(&'a self, bound: &'a Bound, seed: u64) -> impl Iterator<Item = Vec<u8>> + 'a {
        let with_one_value_moved = move |seed: u64| {
            let mut input = generate_briefly(&self.schema, &self.plan, seed, SMALL).filter(|_| !bound.is_size)?;
            let mut values = input.values(&self.schema, 0, bound.slot);
            let place = Random::new(seed).below(values.len());
            *values.get_mut(place)? = bound.value;
            input.set_values(&self.schema, 0, bound.slot, &values);
            read::is_valid_table(&self.schema, &input).then(|| write::text(&self.schema, &input))
        };
        let shaped = move |size_cap: Option<u64>| {
            let pattern = if bound.is_upper { "max" } else { "min" };
            let mut shape: Shape = match self.schema.slots[bound.slot].column {
                Some(_) if bound.is_size => Shape::default().with_number(&bound.name, bound.value),
                Some(_) => format!("{}={pattern}", bound.name).parse().ok()?,
                None => Shape::default(),
            };
            shape.size_cap = size_cap;
            self.generate_shaped(seed, &shape)
        };
        let fixed = move || {
            let mut schema = self.schema.clone();
            let equality = Condition::Compare(Expr::Slot(bound.slot), Relation::Equal, Expr::Constant(bound.value));
            schema.add_implicit_rule(equality, "");
            Some(write::text(&self.schema, &small_input(&schema, seed)?))
        };
        let attempts = (0..3).filter_map(move |attempt| with_one_value_moved(seed.wrapping_add(attempt)));
        let attempts = attempts
            .chain(std::iter::once_with(fixed).flatten())
            .chain([SMALL.size_cap, None].into_iter().filter_map(shaped));
        attempts.filter(move |text| self.reaches(text, std::slice::from_ref(bound)) == [true])
    }

    /// Returns this format with a bound at another value. Returns `None` if no constraint states that bound as a
    /// number, or if the new one contradicts another.
    pub fn with_bound(&self, bound: &Bound) -> Option<Self> {
        // A constraint such as `tree` implies bounds of its own, and cannot be checked without them.
        let is_implied =
            |source: usize| self.schema.scopes.iter().flat_map(|it| &it.table_rules).any(|it| it.source == source);
        let states_it = |rule: &Rule| match &rule.condition {
            Condition::Compare(left, Relation::Less | Relation::AtMost, right)
                if rule.source.is_some_and(|source| !is_implied(source)) =>
            {
                let (variable, limit) = if bound.is_upper { (left, right) } else { (right, left) };
                *variable == Expr::Slot(bound.slot) && matches!(limit, Expr::Constant(_))
            }
            _ => false,
        };
        let (variable, limit) = (Expr::Slot(bound.slot), Expr::Constant(bound.value));
        let (left, right) = if bound.is_upper { (variable, limit) } else { (limit, variable) };
        let mut schema = self.schema.clone();
        schema.hints.retain(|hint| !states_it(hint));
        let rules = &mut schema.scopes[schema.slots[bound.slot].scope].rules;
        let source = rules.iter().find(|rule| states_it(rule))?.source;
        rules.retain(|rule| !states_it(rule));
        rules.push(Rule::new(left.at_most(right), source));
        let plan = Plan::new(&schema, UnsatisfiableRules::Allowed)?;
        Some(Self { format: self.format.clone(), schema, plan, allows_any_spacing: self.allows_any_spacing })
    }

    /// Makes, for each comparison in the constraints, an input that misses it by one and obeys the other rules.
    pub fn inputs_past_bounds(&self, seed: u64) -> impl Iterator<Item = PastBound> + '_ {
        let scopes = self.schema.scopes.iter().enumerate();
        let places = scopes.flat_map(|(id, scope)| (0..scope.rules.len()).map(move |index| (id, index)));
        places.filter_map(move |(scope, index)| {
            let mut schema = self.schema.clone();
            let rule = &mut schema.scopes[scope].rules[index];
            let Condition::Compare(left, relation, right) = rule.condition.clone() else { return None };
            let right = if matches!(relation, Relation::AtMost | Relation::Equal) { right.plus(1) } else { right };
            rule.condition = Condition::Compare(left, Relation::Equal, right);
            let constraint = rule.source?;
            schema.hints.retain(|hint| hint.source != Some(constraint));
            schema.scopes.iter_mut().for_each(|scope| scope.table_rules.retain(|rule| rule.source != constraint));
            // A rule in a repeat is broken only if that has a row.
            (0..4).find_map(|attempt| {
                let text = write::text(&schema, &small_input(&schema, seed.wrapping_add(attempt))?);
                Some(PastBound { fault: self.check(&text).err()?.message, text })
            })
        })
    }
}

fn small_input(schema: &Schema, seed: u64) -> Option<Table> {
    generate_briefly(schema, &Plan::new(schema, UnsatisfiableRules::Allowed)?, seed, SMALL)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format() -> InputFormat {
        let constraints = ["2 <= N <= 50", "-7 <= A <= 10^9", "1 <= k <= N", "distinct(A)"];
        InputFormat::new("N k\nA[N]", &constraints.map(String::from)).unwrap()
    }

    #[test]
    fn every_bound_is_reached_by_a_valid_input() {
        let (format, mut names) = (format(), Vec::new());
        for bound in format.bounds() {
            let text = format.inputs_at(&bound, 1).next().unwrap_or_else(|| panic!("{bound}"));
            assert!(format.check(&text).is_ok());
            names.push(bound.to_string());
        }
        assert_eq!(names, ["N = 2", "N = 50", "k = 1", "k = 50", "A = -7", "A = 1000000000"]);
        assert_eq!(format.reaches(b"2 2\n-7 5\n", &format.bounds()), [true, false, false, false, true, false]);
    }

    #[test]
    fn each_comparison_is_missed_by_one() {
        let format =
            InputFormat::new("N k\nA[N]", &["2 <= N <= 50", "-7 <= A <= 9", "1 <= k <= N"].map(String::from)).unwrap();
        let faults: Vec<String> = format.inputs_past_bounds(1).map(|past| past.fault).collect();
        assert_eq!(faults.len(), 6, "{faults:?}");
        for value in ["N = 1", "N = 51", "A = -8", "A = 10", "k = 0"] {
            assert!(faults.iter().any(|fault| fault.ends_with(value)), "{value}: {faults:?}");
        }
    }

    #[test]
    fn the_bounds_that_a_tree_or_a_permutation_implies_can_be_missed_but_not_moved() {
        let constraints = ["2 <= N <= 5", "permutation(P)", "tree(u, v, N)"].map(String::from);
        let format = InputFormat::new("N\nP[N]\nrepeat N-1 {\nu v\n}", &constraints).unwrap();
        assert!(format.inputs_past_bounds(1).any(|past| past.fault.contains("tree")));
        for bound in format.bounds().iter().filter(|bound| bound.name != "N" && !bound.is_upper) {
            assert!(format.with_bound(&bound.with_value(-9)).is_none(), "{bound}");
        }
    }

    #[test]
    fn a_bound_can_be_moved() {
        let (format, bounds) = (format(), format().bounds());
        let moved = format.with_bound(&bounds[1].with_value(70)).unwrap();
        assert!(moved.inputs_at(&bounds[1].with_value(70), 1).next().unwrap().starts_with(b"70 "));
        assert!(format.with_bound(&bounds[3].with_value(70)).is_none());
    }
}
