//! Proposes the shape of a string: balanced brackets, a number with no leading zero, or a pattern such as `12:30`.

use std::collections::BTreeSet;

use super::{Property, Proposer, by_support};
use crate::infer::rules::Rule;
use crate::infer::subjects::{Subject, Type};
use crate::inputs::{Constraint, Quantity, Sign};

const LONGEST_PATTERN: i128 = 12;
/// A shorter string may have balanced brackets by chance.
const SHORTEST_TRUSTED_BRACKETS: i128 = 4;

impl Proposer<'_, '_> {
    pub(super) fn string_shape(&mut self, subject: &Subject<'_>) {
        if subject.value_type != Type::String || subject.largest == 1 {
            return;
        }
        let characters = || subject.variable.tokens.iter().flat_map(|token| token.chars());
        if subject.largest >= SHORTEST_TRUSTED_BRACKETS && characters().any(|c| "([{<".contains(c)) {
            let balanced = Constraint::property("balanced", [subject.value()]);
            self.propose(Property::unlikely_by_chance(Rule::Balanced, balanced));
        }
        // A string of only 0 and 1 is rarely a number.
        if characters().all(|c| c.is_ascii_digit()) && characters().any(|c| c > '1') {
            let first_digit = subject.element("1").is(Sign::Differs, Quantity::word("0"));
            self.propose(Property::unlikely_by_chance(Rule::NoLeadingZero, first_digit));
        }
        if subject.smallest == subject.largest && subject.largest <= LONGEST_PATTERN {
            self.pattern(subject);
        }
    }

    /// In a pattern, some positions always have a digit and the others never do. Each is held to what it has had.
    fn pattern(&mut self, subject: &Subject<'_>) {
        let column = |at: usize| subject.variable.tokens.iter().filter_map(|token| token.chars().nth(at)).collect();
        let columns: Vec<BTreeSet<char>> = (0..subject.largest as usize).map(column).collect();
        let with_only_digits = columns.iter().filter(|column| column.iter().all(char::is_ascii_digit)).count();
        let with_no_digits = columns.iter().filter(|column| !column.iter().any(char::is_ascii_digit)).count();
        if with_only_digits == 0 || with_no_digits == 0 || with_only_digits + with_no_digits < columns.len() {
            return;
        }
        for (position, column) in (1..).zip(columns) {
            let has = |c: char| subject.element(&position.to_string()).equals(Quantity::word(&c.to_string()));
            if let Some(options) = column.into_iter().map(has).reduce(Constraint::or) {
                self.propose(Property::new(
                    Rule::Pattern,
                    options,
                    (subject.times_seen() > 1).then(|| by_support(subject.times_seen(), 2)),
                ));
            }
        }
    }
}
