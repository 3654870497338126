//! Proposes the properties of a list: distinct values, an order, a sum, or being the parents in a tree.

use super::{Property, Proposer, by_support};
use crate::infer::Boldness;
use crate::infer::constraints::Builder;
use crate::infer::layout::{Count, Role};
use crate::infer::rules::Rule;
use crate::infer::statement::Keyword;
use crate::infer::subjects::Subject;
use crate::inputs::{Constraint, Quantity, Sign};

impl Proposer<'_, '_> {
    pub(super) fn list(&mut self, index: usize) {
        let subject = &self.builder.subjects[index];
        let property = |name: &str| Constraint::property(name, [subject.value()]);
        if subject.variable.role == Role::UnstatedCount {
            // The rows of a triangle grow or shrink by one value each.
            self.propose(Property::unlikely_by_chance(Rule::Triangle, subject.value().equals(Quantity::name("i"))));
            let builder = self.builder;
            let widths = builder.visible_integers(index).flat_map(|size| {
                [("", ""), ("", " + 1"), ("2*", "")].map(|(times, more)| format!("{times}{} - i{more}", size.name))
            });
            let mut widths = widths.filter_map(|width| Quantity::parse(&width));
            widths.any(|it| {
                self.propose(Property::unlikely_by_chance(Rule::ShrinkingTriangle, subject.value().equals(it)))
            });
        }
        let is_one_per_case = self.builder.is_one_per_case(subject);
        if !subject.is_repeated() || subject.variable.is_count || is_one_per_case || subject.variable.is_in_a_choice {
            return;
        }
        let permutation = Property::new(Rule::Permutation, property("permutation"), if_seen(subject, 3, 4));
        let is_permutation =
            subject.is_integer() && self.propose(permutation.or_if_the_statement_says(Keyword::Permutation, subject));
        // Distinct values are a surprise only if there are few to choose from.
        let convincing = if subject.is_integer() && subject.is_dense() { 6 } else { 40 };
        let distinct = Property::new(Rule::Distinct, property("distinct"), if_seen(subject, 2, convincing));
        // If the statement calls the rows distinct, that is about whole pairs and not about one column.
        let is_said_of_pairs = self.in_distinct_pairs.contains(&index);
        let distinct =
            if is_said_of_pairs { distinct } else { distinct.or_if_the_statement_says(Keyword::Distinct, subject) };
        let is_distinct = is_permutation || self.propose(distinct);
        if subject.is_integer() {
            self.order(subject);
            self.sum(index);
            if !is_permutation && !self.earlier_parents(subject, is_distinct) {
                self.parents_in_any_order(subject);
            }
        }
    }

    fn order(&mut self, subject: &Subject<'_>) {
        let variety = subject.variety;
        let kept_up_to = (variety >= 3).then(|| by_support(variety, 6));
        let rising = Constraint::property("sorted", [subject.value()]);
        let falling = subject.element("i").is(Sign::AtLeast, subject.element("i+1"));
        for (rule, order) in [(Rule::Rising, rising), (Rule::Falling, falling)] {
            let order = Property::new(rule, order, kept_up_to).or_if_the_statement_says(Keyword::Sorted, subject);
            if variety > 1 && self.propose(order) {
                return;
            }
        }
    }

    /// Proposes that the list adds up to a value that comes before it.
    fn sum(&mut self, index: usize) {
        let (builder, subject) = (self.builder, &self.builder.subjects[index]);
        let could_be_the_sum =
            |total: &&Subject<'_>| total.is_less_nested_than(subject) && total.largest > subject.largest;
        for total in builder.visible_integers(index).filter(could_be_the_sum) {
            // A large sum is less likely to match by chance.
            let support = self.sample_count() + usize::from(total.largest >= 20);
            let kept_up_to = (subject.times_seen() >= 3).then(|| by_support(support, 2));
            let adds_up = Quantity::call("sum", [subject.value()]).equals(total.value());
            self.propose(Property::new(Rule::Sum, adds_up, kept_up_to));
        }
    }

    /// Proposes that the list has each vertex's parent, which comes before its children. Returns whether that was kept.
    fn earlier_parents(&mut self, subject: &Subject<'_>, is_distinct: bool) -> bool {
        let subjects = self.builder.subjects;
        let values = &subject.variable.integers;
        let is_flat = subject.variable.counts.len() == 1 || subjects[0].variable.counts_cases;
        let shares_its_line =
            subjects.iter().any(|other| other.variable.line == subject.variable.line && other.name != subject.name);
        let row = || Quantity::name("i");
        let parent = || subject.element("i");
        let property = match values.first() {
            _ if !is_flat || shares_its_line => return false,
            // The first value stands for the missing parent of the root.
            Some(&none @ (0 | -1)) if subject.variety >= 3 && (none == -1 || !is_distinct) => {
                let first_vertex = if none == -1 && values.contains(&0) { 0 } else { 1 };
                let is_the_root = row().equals(Quantity::number(1)).and(parent().equals(Quantity::number(none)));
                let is_earlier = Quantity::number(first_vertex).is(Sign::AtMost, parent()).then(Sign::Less, row());
                Property {
                    is_unlikely_by_chance: none == -1,
                    ..Property::new(Rule::EarlierParentsWithRoot, is_the_root.or(is_earlier), if_seen(subject, 4, 2))
                }
            }
            // The list starts with the parent of vertex 2.
            Some(1) if subject.variety >= 2 && subject.smallest == 1 => {
                Property::new(Rule::EarlierParents, parent().is(Sign::AtMost, row()), if_seen(subject, 3, 8))
            }
            _ => return false,
        };
        self.propose(property.or_if_the_statement_says(Keyword::Tree, subject))
    }

    /// Proposes that the list has the parent of each vertex of a tree, if the statement speaks of a root or a parent.
    fn parents_in_any_order(&mut self, subject: &Subject<'_>) {
        let lacks_the_root =
            subject.variable.counts.last().is_some_and(|count| matches!(count, Count::Linear { offset: -1, .. }));
        // The root's mark and the first vertex, where they differ from the usual ones.
        let kinds: &[&[i128]] = match subject.smallest {
            _ if subject.variable.role != Role::Array => &[],
            -1 => &[&[-1, 0], &[-1]],
            0 => &[&[0]],
            1 if lacks_the_root => &[&[]],
            _ => &[],
        };
        for kind in kinds {
            let arguments = [subject.value()].into_iter().chain(kind.iter().copied().map(Quantity::number));
            let property = Property::new(Rule::Parents, Constraint::property("parents", arguments), None);
            if self.propose(property.or_if_the_statement_says(Keyword::Rooted, subject)) {
                return;
            }
        }
    }
}

impl Builder<'_> {
    /// Whether each test case has one value of the variable. Such values have nothing to do with each other.
    pub(in crate::infer::constraints) fn is_one_per_case(&self, subject: &Subject<'_>) -> bool {
        let counts_it = |cases: &Subject<'_>| subject.variable.counts == [Count::of(cases.variable.id)];
        let is_stated = self.statement_has(Keyword::TestCases);
        let counts_cases = |(index, cases): &(usize, &Subject<'_>)| {
            cases.variable.counts_cases || (*index == 0 && is_stated && subject.variable.role != Role::Array)
        };
        self.subjects.iter().enumerate().filter(counts_cases).any(|(_, cases)| counts_it(cases))
    }
}

/// Like `by_support`, but a variable with fewer than `least` values in the samples supports nothing.
fn if_seen(subject: &Subject<'_>, least: usize, convincing: usize) -> Option<Boldness> {
    (subject.times_seen() >= least).then(|| by_support(subject.times_seen(), convincing))
}
