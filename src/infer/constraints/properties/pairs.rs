//! Proposes how two variables relate, as in `l <= r` and `N % K == 0`.

use super::{Property, Proposer, by_support};
use crate::infer::Boldness::{Cautious, Likely};
use crate::infer::rules::Rule;
use crate::infer::statement::Keyword;
use crate::infer::subjects::{Subject, Type};
use crate::inputs::{Quantity, Sign};

/// A variable is compared with at most this many of those before it.
const MAX_COMPARED: usize = 4;

impl Proposer<'_, '_> {
    pub(super) fn pairs(&mut self, index: usize) {
        let subjects = self.builder.subjects;
        let subject = &subjects[index];
        let is_comparable = |&earlier: &usize| {
            let other = &subjects[earlier];
            let is_same_type =
                other.value_type == subject.value_type || (other.is_integer() && subject.value_type != Type::String);
            let is_bounded = subject.has_bounds() && other.has_bounds() && !other.variable.counts_cases;
            is_same_type && is_bounded && other.variable.is_visible_from(&subject.variable)
        };
        for earlier in (0..index).rev().filter(is_comparable).take(MAX_COMPARED) {
            let other = &subjects[earlier];
            if self.builder.stated.relates(index, &other.name) {
                continue;
            } else if other.is_less_nested_than(subject) {
                // A value that can be negative is not limited by a count.
                let kept_up_to = (subject.smallest >= 0).then_some(Cautious);
                let at_most = subject.quantity().is(Sign::AtMost, other.quantity());
                self.propose(Property::new(Rule::AtMostAnOuterValue, at_most, kept_up_to));
                continue;
            }
            // With one value of each, any two numbers are in some order. Only neighbours such as `l r` often have to be.
            if subject.times_seen() == 1 && earlier + 1 < index {
                continue;
            }
            self.multiple(subject, other);
            self.multiple(other, subject);
            let is_constant = |subject: &Subject<'_>| subject.variety == 1 && subject.times_seen() > 2;
            let is_known_to_differ = earlier + 1 == index && self.differ_from_the_previous.contains(&index);
            if is_constant(subject) && is_constant(other) {
                continue;
            }
            let is_settled = matches!(self.order_of(other, subject), Some(Sign::Equal | Sign::Less | Sign::Greater));
            if !is_settled && !is_known_to_differ {
                self.inequality(earlier, index);
            }
        }
    }

    fn multiple(&mut self, multiple: &Subject<'_>, divisor: &Subject<'_>) {
        let is_positive = |subject: &Subject<'_>| subject.is_integer() && subject.smallest >= 1;
        if is_positive(multiple) && is_positive(divisor) && (2..multiple.largest).contains(&divisor.largest) {
            let kept_up_to = (multiple.times_seen() >= 2).then(|| by_support(multiple.times_seen(), 4));
            let divides = multiple.value().modulo(divisor.value()).equals(Quantity::number(0));
            let property = Property::new(Rule::Multiple, divides, kept_up_to);
            self.propose(property.or_if_the_statement_says(Keyword::Multiple, multiple));
        }
    }

    /// Proposes the strictest order between two values of one row, and returns the sign of the one that was kept.
    fn order_of(&mut self, left: &Subject<'_>, right: &Subject<'_>) -> Option<Sign> {
        // Columns of very different sizes are ordered by their bounds alone.
        let kept_up_to = |convincing: usize| match ranges_overlap(left, right) {
            true => by_support(right.times_seen(), convincing),
            false => Cautious,
        };
        let signs = [(Sign::Equal, 5), (Sign::Less, 8), (Sign::Greater, 8), (Sign::AtMost, 5), (Sign::AtLeast, 5)];
        let kept = signs.into_iter().find(|&(sign, convincing)| {
            self.propose(Property::new(Rule::Order, left.quantity().is(sign, right.quantity()), kept_up_to(convincing)))
        });
        kept.map(|(sign, _)| sign)
    }

    fn inequality(&mut self, earlier: usize, later: usize) {
        let (left, right) = (&self.builder.subjects[earlier], &self.builder.subjects[later]);
        if !right.is_integer() {
            return;
        }
        let differ = left.value().is(Sign::Differs, right.value());
        // Only values of one kind, such as the two ends of an edge, are ever required to differ.
        let is_on_one_line = left.variable.line == right.variable.line;
        let are_alike = is_on_one_line && ranges_overlap(left, right) && !left.is_size() && !right.is_size();
        // Few problems allow an edge from a vertex to itself, and many do not trouble to say so.
        let is_an_index = |index: usize| self.builder.count_indexed_by(index).is_some();
        let has_support = right.times_seen() >= 4 || self.builder.statement_has(Keyword::NoLoops);
        if are_alike && earlier + 1 == later && has_support && is_an_index(earlier) && is_an_index(later) {
            let no_loops = Property { is_unlikely_by_chance: true, ..Property::new(Rule::NoLoops, differ, Likely) };
            self.propose(no_loops.or_if_the_statement_says(Keyword::Simple, right));
            return;
        }
        // Coordinates can be negative, and "distinct" is then about whole points.
        self.propose(match are_alike && left.smallest.min(right.smallest) >= 0 {
            true => Property::new(Rule::Unequal, differ, by_support(right.times_seen(), 10))
                .or_if_the_statement_says(Keyword::Distinct, right),
            false => Property::new(Rule::Unequal, differ, Cautious),
        });
    }
}

fn ranges_overlap(a: &Subject<'_>, b: &Subject<'_>) -> bool {
    a.largest.min(b.largest) >= a.smallest.max(b.smallest)
}
