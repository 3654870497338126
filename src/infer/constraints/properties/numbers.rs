//! Proposes the properties of a single number, such as being even or being one of a few values.

use std::collections::BTreeSet;

use super::{Property, Proposer, by_support};
use crate::base::text;
use crate::infer::layout::Role;
use crate::infer::rules::Rule;
use crate::infer::statement::Keyword;
use crate::infer::subjects::{Subject, Type};
use crate::inputs::{Constraint, Quantity, Sign};

const MAX_LISTED_VALUES: usize = 10;
/// Prices and scores are often multiples of these.
const ROUND_STEPS: [i128; 4] = [1000, 100, 10, 5];

impl Proposer<'_, '_> {
    pub(super) fn number(&mut self, index: usize) {
        let subject = &self.builder.subjects[index];
        if subject.variable.role == Role::UnstatedCount || matches!(subject.value_type, Type::String | Type::Word) {
            return;
        }
        // The number of a vertex or of a row has no arithmetic meaning.
        if subject.is_repeated() && subject.assumptions.is_index && self.builder.count_indexed_by(index).is_some() {
            return;
        }
        self.few_values(subject);
        self.special_values(subject);
        let is_round = subject.is_integer() && subject.largest > 0 && self.round_number(subject);
        if subject.is_integer() && subject.smallest >= 1 && !is_round && !self.power_of_two(subject) {
            self.prime_or_parity(subject);
        }
    }

    fn special_values(&mut self, subject: &Subject<'_>) {
        // Where -1 stands for "none", the real values usually start at 1.
        if subject.is_integer() && subject.smallest == -1 && subject.largest > 2 {
            let is_not_zero = subject.value().is(Sign::Differs, Quantity::number(0));
            self.propose(Property::new(Rule::NeverZero, is_not_zero, by_support(subject.times_seen(), 3)));
        }
        // Older contests start each test case with its number.
        if subject.is_integer() && self.builder.is_one_per_case(subject) && !subject.variable.is_count {
            let numbers_its_case = subject.value().equals(Quantity::name("i"));
            self.propose(Property::new(Rule::CaseNumber, numbers_its_case, by_support(subject.variety, 3)));
        }
    }

    fn few_values(&mut self, subject: &Subject<'_>) {
        // Without gaps between the values, the bounds say the same.
        let has_gaps = !subject.is_integer() || subject.variety as i128 <= subject.largest - subject.smallest;
        if has_gaps && subject.variety <= MAX_LISTED_VALUES && subject.has_few_values(2) {
            let values: BTreeSet<&str> = subject.variable.tokens.iter().map(|token| &**token).collect();
            let mut values = Vec::from_iter(values);
            values.sort_by(|a, b| text::natural_order(a, b));
            let kept_up_to = by_support(subject.times_seen() / subject.variety, 5);
            let Some(values) = values.into_iter().map(Quantity::parse).collect::<Option<Vec<_>>>() else { return };
            self.propose(Property::new(Rule::FewValues, subject.value().one_of(values), kept_up_to));
        }
    }

    fn round_number(&mut self, subject: &Subject<'_>) -> bool {
        let kept_up_to = (subject.variety >= 3 && !subject.is_size()).then(|| by_support(subject.variety, 6));
        // The statement may give another step, as in "a multiple of 45".
        let statement = self.builder.evidence.statement.iter().filter(|statement| statement.has(Keyword::Multiple));
        let stated = statement.flat_map(|statement| statement.numbers.iter().copied());
        let divides_all = |step: &i128| *step > 1 && subject.variable.integers.iter().all(|value| value % step == 0);
        let stated = stated.filter(divides_all).filter(|&step| step < subject.largest.max(1 - subject.smallest)).max();
        stated.into_iter().chain(ROUND_STEPS).any(|step| {
            let multiple = Property::new(Rule::RoundNumber, has_the_remainder(subject, step, 0), kept_up_to);
            self.propose(multiple.or_if_the_statement_says(Keyword::Multiple, subject))
        })
    }

    fn power_of_two(&mut self, subject: &Subject<'_>) -> bool {
        let has_only_powers = subject.variable.integers.iter().all(|value| value.count_ones() == 1);
        if !has_only_powers || subject.largest < 4 || (subject.variety < 2 && subject.is_repeated()) {
            return false;
        }
        let exponents = subject.smallest.ilog2().min(1)..=subject.largest.ilog2().max(6);
        let powers = exponents.map(|exponent| Quantity::number(1 << exponent));
        let kept_up_to = (subject.variety >= 2).then(|| by_support(subject.variety, 3));
        let property = Property::new(Rule::PowerOfTwo, subject.value().one_of(powers), kept_up_to);
        self.propose(property.or_if_the_statement_says(Keyword::PowerOfTwo, subject))
    }

    fn prime_or_parity(&mut self, subject: &Subject<'_>) {
        let with_variety = |least: usize| (subject.variety >= least).then(|| by_support(subject.variety, 6));
        // Many small numbers are prime, so that takes more values to show.
        let prime = Property::new(Rule::Prime, Constraint::property("prime", [subject.value()]), with_variety(5));
        if self.propose(prime.or_if_the_statement_says(Keyword::Prime, subject)) {
            return;
        }
        for (rule, remainder, keyword) in [(Rule::Even, 0, Keyword::Even), (Rule::Odd, 1, Keyword::Odd)] {
            let parity = Property::new(rule, has_the_remainder(subject, 2, remainder), with_variety(3));
            self.propose(parity.or_if_the_statement_says(keyword, subject));
        }
    }
}

fn has_the_remainder(subject: &Subject<'_>, divisor: i128, remainder: i128) -> Constraint {
    subject.value().modulo(Quantity::number(divisor)).equals(Quantity::number(remainder))
}
