//! Translates the statement's comparisons into the input language, and keeps those that the samples satisfy.

use std::collections::{HashMap, HashSet};

use super::translation::{Translated, tells_rows_apart};
use super::{Builder, Trial};
use crate::infer::layout::Role;
use crate::infer::rules::Rule;
use crate::infer::statement::{Comparison, Expression, Names, Piece, Restriction, Side};
use crate::infer::subjects::{Subject, Type, names_by_id};
use crate::infer::table::Entry;
use crate::inputs::{Constraint, Quantity, Sign};

#[derive(Clone, Debug)]
pub struct Limit {
    pub quantity: Quantity,
    pub sign: Sign,
    pub value: Option<i128>,
}

#[derive(Default)]
pub struct Stated {
    /// The limits of the variable at each index, in terms of constants and earlier variables.
    pub limits: HashMap<(usize, Side), Limit>,
    /// The length of the string at each index, if it has just one.
    pub lengths: HashMap<usize, Quantity>,
    pub others: Vec<Entry>,
    /// The upper limits that follow from other constraints, for variables that get no other.
    pub totals: Vec<(usize, Limit)>,
    /// The variables that a constraint such as `K ≤ N` bounds from this side, although they have no limit there.
    pub bounded_indirectly: HashSet<(usize, Side)>,
    /// The indices of the statement's restrictions that have a claim which could not be translated.
    pub failed: HashSet<usize>,
    /// For each of the `others`, the index of its restriction.
    pub origins: Vec<usize>,
    /// The constraints that a sample breaks, each with that sample's name.
    pub contradictions: Vec<(String, String)>,
}

impl Stated {
    pub fn has_bounds(&self) -> bool {
        self.limits.keys().any(|(_, side)| *side == Side::High) || !self.lengths.is_empty()
    }

    /// Whether a limit of the variable at `index` is the variable of this name.
    pub fn relates(&self, index: usize, name: &str) -> bool {
        self.limits.iter().any(|((limited, _), limit)| *limited == index && limit.quantity.text() == name)
    }

    /// Whether every word of the restriction with this index was understood, and every claim of it translated.
    pub fn has_read(&self, number: usize, restriction: &Restriction) -> bool {
        !restriction.has_leftovers && !self.failed.contains(&number)
    }

    pub fn covers(&self, index: usize, side: Side) -> bool {
        self.limits.contains_key(&(index, side)) || self.bounded_indirectly.contains(&(index, side))
    }
}

impl Limit {
    pub fn of(value: i128) -> Self {
        let quantity = match value.unsigned_abs().checked_ilog10() {
            Some(exponent @ 5..) if value == 10i128.pow(exponent) => Quantity::power_of_ten(exponent),
            Some(exponent @ 5..) if value == -(10i128.pow(exponent)) => Quantity::power_of_ten(exponent).negated(),
            _ => Quantity::number(value),
        };
        Self { quantity, sign: Sign::AtMost, value: Some(value) }
    }

    /// Returns a number that is greater for a limit that allows fewer values, or `None` if the limit is not a constant.
    pub fn tightness(&self, side: Side) -> Option<i128> {
        let value = if side == Side::High { self.value?.saturating_neg() } else { self.value? };
        Some(value.saturating_add((self.sign == Sign::Less).into()))
    }

    pub fn applied_to(&self, subject: &Subject<'_>, side: Side) -> Constraint {
        match side {
            Side::Low => self.quantity.clone().is(self.sign, subject.quantity()),
            Side::High => subject.quantity().is(self.sign, self.quantity.clone()),
        }
    }
}

impl Builder<'_> {
    /// Returns whether the table now implies the comparison. `is_required` is true if it must be kept even where its
    /// variable already has a limit.
    pub(super) fn add_comparison(&mut self, names: &Names, comparison: &Comparison, is_required: bool) -> bool {
        let Comparison { left, sign, right, .. } = comparison;
        // `|x| ≤ 5` for a number is two comparisons.
        if let [Piece::Size(mention)] = &left.pieces[..]
            && matches!(sign, Sign::Less | Sign::AtMost)
            && self.subjects_named(names, mention).iter().any(|&at| self.subjects[at].value_type != Type::String)
        {
            let value = Expression::of(Piece::Name(mention.clone()));
            let low = Comparison { left: right.clone().negated(), right: value.clone(), ..comparison.clone() };
            let high = Comparison { left: value, ..comparison.clone() };
            return [low, high].map(|half| self.add_comparison(names, &half, is_required)) == [true; 2];
        }
        if self.is_about_digits(names, comparison) {
            return true;
        }
        let pairs = self.sides_of(names, comparison, tells_rows_apart(names, comparison));
        if pairs.is_empty() {
            return left.value.zip(right.value).is_some() || self.is_about_kinds_of_query(comparison);
        }
        let known_contradictions = self.stated.contradictions.len();
        let added: Vec<bool> = pairs.iter().map(|(a, b)| self.add_translated(comparison, a, b, is_required)).collect();
        // If a name has several meanings, as in different kinds of query, the comparison may be about only some.
        if self.stated.contradictions.len() < known_contradictions + pairs.len() {
            self.stated.contradictions.truncate(known_contradictions);
        }
        added.contains(&true)
    }

    /// Returns the two sides of each comparison that this one can mean.
    pub(super) fn sides_of(
        &self,
        names: &Names,
        comparison: &Comparison,
        keeps_rows: bool,
    ) -> Vec<(Translated, Translated)> {
        let [mut lefts, mut rights] =
            [&comparison.left, &comparison.right].map(|it| self.translate(names, it, keeps_rows));
        // A string of one character is compared as that character.
        for (side, expression) in [(&mut lefts, &comparison.left), (&mut rights, &comparison.right)] {
            for Translated { text, subjects } in
                side.iter_mut().filter(|_| matches!(expression.pieces[..], [Piece::Name(_)]))
            {
                let Some(subject) = subjects.first().map(|&at| &self.subjects[at]) else { continue };
                if subject.value_type == Type::String
                    && subject.largest == 1
                    && matches!(comparison.sign, Sign::Equal | Sign::Differs)
                {
                    *text = subject.element("1").text().to_owned();
                }
            }
        }
        // `x_i ≤ y_i` pairs `x1` with `y1` and `x2` with `y2`.
        let mut pairs: Vec<(Translated, Translated)> = match lefts.len() == rights.len() {
            true => lefts.into_iter().zip(rights).collect(),
            false => lefts.iter().flat_map(|a| rights.iter().map(move |b| (a.clone(), b.clone()))).collect(),
        };
        pairs.retain(|(a, b)| a.text != b.text && !(a.subjects.is_empty() && b.subjects.is_empty()));
        pairs
    }

    /// Whether it is such as `A_{i,j} ≤ 9` for the digits of a string, which has given the string its alphabet.
    fn is_about_digits(&self, names: &Names, comparison: &Comparison) -> bool {
        let has_digits = |side: &Expression| match &side.pieces[..] {
            [Piece::Name(name)] => {
                self.subjects_named(names, name).into_iter().any(|at| self.stated_digits(at).is_some())
            }
            _ => false,
        };
        let Comparison { left, sign, right, .. } = comparison;
        *sign == Sign::AtMost
            && ((has_digits(left) && right.value.is_some()) || (has_digits(right) && left.value.is_some()))
    }

    /// Whether it is such as `1 ≤ t`, where the format has the numbers of the kinds in place of `t`.
    fn is_about_kinds_of_query(&self, Comparison { left, right, .. }: &Comparison) -> bool {
        let is_a_kind = |side: &Expression| side.value.is_some_and(|value| (0..=9).contains(&value));
        let is_a_name = |side: &Expression| matches!(side.pieces[..], [Piece::Name(_)]);
        let has_kinds = self.subjects.iter().any(|subject| subject.variable.role == Role::Tag);
        has_kinds && ((is_a_kind(left) && is_a_name(right)) || (is_a_name(left) && is_a_kind(right)))
    }

    /// Adds one translation of a comparison: as a variable's limit if it can be one, and otherwise as a constraint.
    fn add_translated(
        &mut self,
        comparison: &Comparison,
        left: &Translated,
        right: &Translated,
        is_required: bool,
    ) -> bool {
        let sign = comparison.sign;
        let [Some(low), Some(high)] = [left, right].map(|side| Quantity::parse(&side.text)) else { return false };
        let constraint = low.clone().is(sign, high.clone());
        if sign == Sign::Equal && is_required && self.holds(&constraint) {
            let sides = [(left, right, &high, comparison.right.value), (right, left, &low, comparison.left.value)];
            if sides.into_iter().any(|(it, other, quantity, value)| self.fix(it, other, quantity, value)) {
                return true;
            }
        }
        let mut slot = None;
        if let Some(index) = self.variable_limited_by(left, sign, right) {
            slot = Some((index, Side::High, Limit { quantity: high, sign, value: comparison.right.value }));
        } else if let Some(index) = self.variable_limited_by(right, sign, left) {
            slot = Some((index, Side::Low, Limit { quantity: low, sign, value: comparison.left.value }));
        }
        if let Some((index, side, new)) = &slot
            && let Some(known) = self.stated.limits.get(&(*index, *side))
        {
            match known.tightness(*side).zip(new.tightness(*side)) {
                // Of two constant limits, only the tighter is kept.
                Some((known, new)) if new > known && is_required => {}
                Some(_) => return true,
                None if known.quantity.text() == new.quantity.text() && known.sign == new.sign => return true,
                // `K ≤ N` and `K ≤ 100` may both matter.
                None => slot = None,
            }
        }
        if slot.is_none() && !is_required {
            return false;
        }
        match (self.trial(&constraint), slot) {
            (Trial::Holds, Some((index, side, limit))) => _ = self.stated.limits.insert((index, side), limit),
            (Trial::Holds, None) => {
                self.note_sides(left, sign, right);
                self.note_total(left, sign, comparison.right.value);
                self.note_row_number(left, sign, right);
                self.stated.others.push(Entry::stated(Rule::StatedRelation, constraint));
            }
            (Trial::BrokenBy(sample), slot) if is_required && (slot.is_some() || !left.text.contains('_')) => {
                self.stated.contradictions.push((constraint.text().to_owned(), sample.to_owned()));
                return false;
            }
            _ => {
                debug!("the statement's `{}` does not fit the samples", constraint.text());
                return false;
            }
        }
        true
    }

    /// Makes `quantity` the only length or value of a variable, if `fixed` is one that has no limit yet.
    fn fix(&mut self, fixed: &Translated, other: &Translated, quantity: &Quantity, value: Option<i128>) -> bool {
        let index = self.variable_limited_by(fixed, Sign::AtMost, other);
        let Some(index) = index.filter(|&index| !self.stated.limits.contains_key(&(index, Side::High))) else {
            return false;
        };
        if self.subjects[index].value_type == Type::String {
            return self.stated.lengths.entry(index).or_insert(quantity.clone()).text() == quantity.text();
        }
        for side in [Side::Low, Side::High].into_iter().filter(|_| value.is_some()) {
            self.stated.limits.insert((index, side), Limit { quantity: quantity.clone(), sign: Sign::AtMost, value });
        }
        value.is_some()
    }

    /// Notes that `N + M ≤ 100` and `sum(N) ≤ 100` leave `N` no more than 100.
    fn note_total(&mut self, total: &Translated, sign: Sign, most: Option<i128>) {
        let is_a_total = matches!(sign, Sign::Less | Sign::AtMost) && !total.text.contains(['-', '/', '%', '_', ',']);
        for &index in total.subjects.iter().filter(|_| is_a_total) {
            self.stated.totals.extend(most.map(|most| (index, Limit::of(most))));
        }
    }

    /// Notes that `P_i ≤ i` leaves `P` no more than there are rows.
    fn note_row_number(&mut self, value: &Translated, sign: Sign, row: &Translated) {
        let ([index], [], Sign::Less | Sign::AtMost) = (&value.subjects[..], &row.subjects[..], sign) else { return };
        let (subject, names) = (&self.subjects[*index], names_by_id(self.subjects));
        let rows = subject.variable.counts.iter().rev().nth(self.depth_of(subject).saturating_sub(1));
        let rows = rows
            .and_then(|rows| Quantity::parse(&rows.text(&names)))
            .filter(|_| ["i", "(i+1)"].contains(&row.text.as_str()));
        self.stated.totals.extend(rows.map(|quantity| (*index, Limit { quantity, sign: Sign::AtMost, value: None })));
    }

    /// Notes that `K ≤ N` bounds `K` from above and `N` from below. `A_i < A_{i+1}` bounds nothing.
    pub(super) fn note_sides(&mut self, left: &Translated, sign: Sign, right: &Translated) {
        for (own, other, side) in [(left, right, Side::High), (right, left, Side::Low)] {
            let sides = match sign {
                Sign::Differs => &[][..],
                Sign::Equal if own.text.contains(['%', '_']) => &[],
                Sign::Equal => &[Side::High],
                _ => &[side],
            };
            let held = own.subjects.iter().filter(|index| !other.subjects.contains(index));
            self.stated.bounded_indirectly.extend(held.flat_map(|&index| sides.iter().map(move |&side| (index, side))));
        }
    }

    /// Returns the index of the variable that `bounded` is, if it is just one and `limit` can be a limit for it.
    fn variable_limited_by(&self, bounded: &Translated, sign: Sign, limit: &Translated) -> Option<usize> {
        let [index] = bounded.subjects[..] else { return None };
        let is_an_order = matches!(sign, Sign::Less | Sign::AtMost);
        (is_an_order && bounded.text == self.subjects[index].quantity().text() && self.can_limit(limit, index))
            .then_some(index)
    }

    /// Whether the expression has a value by the time that the subject at `index` is read.
    pub(super) fn can_limit(&self, limit: &Translated, index: usize) -> bool {
        let is_known = |&other: &usize| {
            other < index && self.subjects[other].variable.is_visible_from(&self.subjects[index].variable)
        };
        limit.subjects.iter().all(is_known)
            && !limit.text.contains('_')
            && !limit.text.split(|c: char| !c.is_alphanumeric()).any(|word| word == "i" && limit.subjects.is_empty())
    }
}
