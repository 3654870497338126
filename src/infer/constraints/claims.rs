//! Puts the claims of the statement into the table.
//!
//! A sentence may leave open which variables it is about. It is then applied to all that it could be about and that
//! satisfy it in the samples. Those that were meant are among them, so the table may be too narrow, but not too wide.

use super::Builder;
use super::stated::Limit;
use super::translation::tells_rows_apart;
use crate::infer::layout::{Count, Role};
use crate::infer::rules::Rule;
use crate::infer::statement::{Claim, Compared, Comparison, Expression, Mention, Names, Side};
use crate::infer::subjects::{Subject, Type, names_by_id};
use crate::infer::table::Entry;
use crate::inputs::{Constraint, Quantity, Sign};

impl<'a> Builder<'a> {
    pub(super) fn read_stated_bounds(&mut self) {
        let Some(statement) = &self.evidence.statement else { return };
        let names = &statement.names;
        self.read_claims(|builder, claim| match claim {
            Claim::Compares(it) => it.is_implied || builder.add_comparison(names, it, true),
            Claim::If { condition, then } => builder.add_condition(names, condition, then),
            Claim::Either(alternatives) => builder.add_alternatives(names, Rule::StatedAlternatives, alternatives),
            Claim::Members { subjects, members } => builder.add_members(subjects, members, false),
            Claim::OneOf { subjects, members } => builder.add_members(subjects, members, true),
            Claim::NoLeadingZero => builder.add_no_leading_zero(),
            Claim::Length { subjects, length } => builder.add_length(names, subjects, length),
            Claim::Property { subjects, name } => builder.add_property(subjects, name),
            _ => true,
        });
        // These only fill in limits that are missing.
        let within = statement.claims().flat_map(|claim| match claim {
            Claim::Compares(comparison) if comparison.is_implied => vec![comparison],
            Claim::If { then, .. } => then.iter().collect(),
            Claim::Either(alternatives) => alternatives.iter().flatten().collect(),
            _ => Vec::new(),
        });
        let in_the_story =
            statement.comparisons_in_the_story.iter().filter(|it| it.left.value.or(it.right.value).is_some());
        for comparison in within.chain(in_the_story) {
            self.add_comparison(names, comparison, false);
        }
        for (index, limit) in std::mem::take(&mut self.stated.totals) {
            if self.holds(&limit.applied_to(&self.subjects[index], Side::High)) {
                self.stated.limits.entry((index, Side::High)).or_insert(limit);
            }
        }
        self.read_claims(
            |builder, claim| if let Claim::Unnamed(bound) = claim { builder.add_unnamed(bound) } else { true },
        );
    }

    /// These come once the lengths are known, since strings of one length are a grid.
    pub(super) fn read_other_claims(&mut self) {
        let Some(statement) = &self.evidence.statement else { return };
        self.read_claims(|builder, claim| match claim {
            Claim::Occurs { subjects, character, sign, times } => {
                let times = builder.quantity_of(&statement.names, times);
                times.is_some_and(|times| builder.add_count(subjects, *character, *sign, &times))
            }
            Claim::Distinct { subjects, of } => builder.add_distinct(subjects, *of),
            Claim::Ordered { subjects, sign } => builder.add_order(subjects, *sign),
            _ => true,
        });
    }

    /// `add` returns false if it could not put a claim into the table.
    fn read_claims(&mut self, add: impl Fn(&mut Self, &'a Claim) -> bool) {
        let restrictions = self.evidence.statement.iter().flat_map(|statement| &statement.restrictions);
        for (number, restriction) in restrictions.enumerate() {
            for claim in &restriction.claims {
                if !add(self, claim) {
                    debug!("a claim is not in the table: {claim:?}");
                    self.stated.failed.insert(number);
                }
            }
            self.stated.origins.resize(self.stated.others.len(), number);
        }
    }

    fn add_if_true(&mut self, rule: Rule, constraint: Constraint) -> bool {
        let holds = self.holds(&constraint);
        self.stated.others.extend(holds.then(|| Entry::stated(rule, constraint)));
        holds
    }

    fn quantity_of(&self, names: &Names, expression: &Expression) -> Option<Quantity> {
        Quantity::parse(&self.translate(names, expression, false).first()?.text)
    }

    fn named(&self, mentions: &[Mention]) -> Vec<usize> {
        let Some(statement) = &self.evidence.statement else { return Vec::new() };
        let mut named: Vec<usize> = mentions.iter().flat_map(|it| self.subjects_named(&statement.names, it)).collect();
        named.sort_unstable();
        named.dedup();
        named
    }

    /// Returns the named variables that fit. If only counts and the like are named, returns all that fit.
    pub(super) fn meant(&self, mentions: &[Mention], fits: impl Fn(&Subject<'_>) -> bool) -> Vec<usize> {
        let mut meant = self.named(mentions);
        if !meant.iter().any(|&index| is_data(&self.subjects[index]) || fits(&self.subjects[index])) {
            meant = (0..self.subjects.len()).filter(|&index| is_data(&self.subjects[index])).collect();
        }
        meant.retain(|&index| fits(&self.subjects[index]));
        meant
    }

    /// Returns the lists that a sentence is about. "N distinct integers" names only their count, and with no name at
    /// all there must be just one line of lists.
    fn lists_meant(&self, mentions: &[Mention]) -> Vec<usize> {
        let named = self.named(mentions);
        let count = match named[..] {
            [] if mentions.is_empty() => None,
            [only] if self.subjects[only].variable.is_count => Some(Count::of(self.subjects[only].variable.id)),
            _ => return named,
        };
        let is_a_list = |subject: &Subject<'_>| {
            let is_counted = count.is_none_or(|count| subject.variable.counts.last() == Some(&count));
            self.depth_of(subject) > 0 && !subject.variable.is_count && is_counted
        };
        let lists: Vec<usize> = (0..self.subjects.len()).filter(|&index| is_a_list(&self.subjects[index])).collect();
        Some(lists).filter(|lists| lists.len() == 1).unwrap_or_default()
    }

    /// Returns how many lists, one within another, the variable is in. Test cases do not count.
    pub(super) fn depth_of(&self, subject: &Subject<'_>) -> usize {
        let counts = &subject.variable.counts;
        let counts_them = |cases: &Subject<'_>| counts.first() == Some(&Count::of(cases.variable.id));
        let is_in_cases = self.subjects.iter().any(|cases| cases.variable.counts_cases && counts_them(cases));
        counts.len() - usize::from(is_in_cases || self.is_one_per_case(subject))
    }

    fn add_alternatives(&mut self, names: &Names, rule: Rule, alternatives: &[Vec<Comparison>]) -> bool {
        let keeps_rows = alternatives.iter().flatten().any(|comparison| tells_rows_apart(names, comparison));
        let translate = |comparison: &Comparison| {
            let [(left, right)] = &self.sides_of(names, comparison, keeps_rows)[..] else { return None };
            Some(Quantity::parse(&left.text)?.is(comparison.sign, Quantity::parse(&right.text)?))
        };
        let all_of = |all: &Vec<Comparison>| {
            let direct = all.iter().filter(|comparison| !comparison.is_implied);
            direct.map(translate).reduce(|a, b| Some(a?.and(b?)))?
        };
        let any = alternatives.iter().map(all_of).reduce(|a, b| Some(a?.or(b?))).flatten();
        any.is_some_and(|any| self.add_if_true(rule, any))
    }

    /// If the condition cannot be expressed, as when it is on the kind of a query, what follows is always required.
    fn add_condition(&mut self, names: &Names, condition: &Comparison, then: &[Comparison]) -> bool {
        let direct = then.iter().filter(|comparison| !comparison.is_implied);
        self.add_alternatives(names, Rule::StatedCondition, &[vec![condition.opposite()], then.to_vec()])
            || direct.filter(|comparison| !self.add_comparison(names, comparison, true)).count() == 0
    }

    /// Only integers get a constraint here. `types.rs` has already given strings and words their members.
    fn add_members(&mut self, mentions: &[Mention], members: &[String], may_be_a_number: bool) -> bool {
        let meant =
            self.meant(mentions, |subject| (may_be_a_number || is_data(subject)) && subject.is_made_of(members));
        let mut numbers: Vec<i128> = members.iter().filter_map(|member| member.parse().ok()).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let subjects = self.subjects;
        for &index in meant.iter().filter(|&&index| subjects[index].is_integer()) {
            let (Some(&least), Some(&most)) = (numbers.first(), numbers.last()) else { continue };
            for (side, limit) in [(Side::Low, Limit::of(least)), (Side::High, Limit::of(most))] {
                let known = self.stated.limits.entry((index, side)).or_insert(limit.clone());
                if known.tightness(side).is_some_and(|known| Some(known) < limit.tightness(side)) {
                    *known = limit;
                }
            }
            let is_a_range =
                [Side::Low, Side::High].iter().all(|&side| self.stated.limits[&(index, side)].value.is_some());
            if most - least >= numbers.len() as i128 || !is_a_range {
                let set = subjects[index].value().one_of(numbers.iter().copied().map(Quantity::number));
                self.add_if_true(Rule::StatedMembers, set);
            }
        }
        !meant.is_empty() || subjects.iter().any(|it| it.variable.role == Role::Tag && it.is_made_of(members))
    }

    /// Only strings of digits need the rule, since an integer never has a leading zero.
    fn add_no_leading_zero(&mut self) -> bool {
        let is_a_number = |it: &&Subject<'_>| it.value_type == Type::String && !it.variable.has_letters();
        let rule = |number: &Subject<'_>| number.element("1").is(Sign::Differs, Quantity::word("0"));
        let rules: Vec<Constraint> = self.subjects.iter().filter(is_a_number).map(rule).collect();
        rules.into_iter().all(|rule| self.add_if_true(Rule::StatedProperty, rule))
    }

    fn add_length(&mut self, names: &Names, mentions: &[Mention], length: &Expression) -> bool {
        let Some(length) = self.quantity_of(names, length) else { return false };
        // In "a string of length n", n may be nothing but a name for the length.
        if self.subjects.iter().any(|it| it.value_type == Type::String && it.quantity().text() == length.text()) {
            return true;
        }
        let has_it =
            |it: &Subject<'_>| it.value_type == Type::String && self.holds(&it.quantity().equals(length.clone()));
        let meant = self.meant(mentions, has_it);
        self.stated.lengths.extend(meant.iter().map(|&index| (index, length.clone())));
        if meant.is_empty() && mentions.is_empty() && self.add_digits(length.text()) {
            return true;
        }
        // The length of a list is in the format.
        let is_the_count = |count: &Count| count.text(&names_by_id(self.subjects)) == length.text().replace(' ', "");
        !meant.is_empty() || self.subjects.iter().any(|it| it.variable.counts.last().is_some_and(is_the_count))
    }

    /// Bounds the only integer, if it has this many digits in every sample.
    fn add_digits(&mut self, count: &str) -> bool {
        let ([number], Ok(count @ 1..=18)) = (self.subjects, count.parse::<u32>()) else { return false };
        let (least, most) = (10i128.pow(count - 1), 10i128.pow(count) - 1);
        let has_them = number.is_integer() && least <= number.smallest && number.largest <= most;
        if has_them {
            self.stated.limits.extend([((0, Side::Low), Limit::of(least)), ((0, Side::High), Limit::of(most))]);
        }
        has_them
    }

    fn add_count(&mut self, mentions: &[Mention], character: char, sign: Sign, times: &Quantity) -> bool {
        let count = |subject: &Subject<'_>| {
            Quantity::call("count", [subject.value(), Quantity::word(&character.to_string())]).is(sign, times.clone())
        };
        let meant = self.meant(mentions, |subject| self.holds(&count(subject)));
        meant.iter().filter(|&&index| self.add_if_true(Rule::StatedCount, count(&self.subjects[index]))).count() > 0
    }

    fn add_property(&mut self, mentions: &[Mention], name: &str) -> bool {
        let property = |subject: &Subject<'_>| Constraint::property(name, [subject.value()]);
        let meant = match name {
            "permutation" => self.lists_meant(mentions),
            "balanced" => self.meant(mentions, |subject| self.holds(&property(subject))),
            _ => self.named(mentions),
        };
        let mut is_added = !meant.is_empty();
        for index in meant {
            let subject = &self.subjects[index];
            is_added &= self.add_if_true(Rule::StatedProperty, property(subject));
            let count = subject.variable.counts.last().map(|count| count.text(&names_by_id(self.subjects)));
            if let Some(count) =
                count.and_then(|count| Quantity::parse(&count)).filter(|_| is_added && name == "permutation")
            {
                self.stated.limits.entry((index, Side::Low)).or_insert(Limit::of(1));
                self.stated.limits.entry((index, Side::High)).or_insert(Limit {
                    quantity: count,
                    sign: Sign::AtMost,
                    value: None,
                });
            }
        }
        is_added
    }

    fn add_distinct(&mut self, mentions: &[Mention], of: Compared) -> bool {
        let mut all: Vec<&Subject<'_>> =
            self.lists_meant(mentions).into_iter().map(|index| &self.subjects[index]).collect();
        // "The points are distinct" is about the only two columns.
        if mentions.is_empty() && of == Compared::Tuples {
            all = self.subjects.iter().filter(|subject| self.depth_of(subject) > 0).collect();
            all.truncate(if all.len() <= 2 { 2 } else { 0 });
        }
        let distinct = |all: &[&Subject<'_>]| Constraint::property("distinct", all.iter().map(|it| it.value()));
        let Some(depth) = all.iter().map(|subject| self.depth_of(subject)).max() else { return false };
        // In a list of lists, `distinct` compares only within each.
        let is_expressible = depth == 1 || (depth == 2 && of == Compared::OneList) || !all[0].is_repeated();
        if all.len() == 1 || of == Compared::Tuples {
            return is_expressible && self.add_if_true(Rule::StatedDistinct, distinct(&all));
        }
        let value = |it: &Subject<'_>| {
            if it.value_type == Type::String && it.largest == 1 { it.element("1") } else { it.value() }
        };
        let pairs = (1..all.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let differ = pairs.map(|(earlier, later)| value(all[earlier]).is(Sign::Differs, value(all[later])));
        let is_added =
            differ.reduce(Constraint::and).is_some_and(|differ| self.add_if_true(Rule::StatedDistinct, differ));
        // Of two lists, it may mean that all their values differ, unless a sample shows otherwise.
        let is_of_one_row = of == Compared::Values && mentions.iter().all(|mention| mention.subscript.is_empty());
        is_added && (depth == 0 || is_of_one_row || !all.iter().all(|list| self.holds(&distinct(&[list]))))
    }

    /// "Increasing" often allows equal values, so it is strict only if the samples are.
    fn add_order(&mut self, mentions: &[Mention], sign: Sign) -> bool {
        let [index] = self.lists_meant(mentions)[..] else { return false };
        let subject = &self.subjects[index];
        let loose = match sign {
            Sign::Less => Sign::AtMost,
            Sign::Greater => Sign::AtLeast,
            _ => sign,
        };
        [sign, loose]
            .into_iter()
            .any(|sign| self.add_if_true(Rule::StatedOrder, subject.element("i").is(sign, subject.element("i+1"))))
    }
}

/// Whether the variable is a string or a list, and not a count or another single number.
fn is_data(subject: &Subject<'_>) -> bool {
    !subject.is_integer() || (subject.is_repeated() && !subject.variable.is_count)
}
