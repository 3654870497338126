//! Finds the variables for a bound that names none, as in "all the numbers are at most 100".

use super::Builder;
use super::stated::Limit;
use crate::infer::Boldness;
use crate::infer::statement::{Bound, Claim, Measure, Side};
use crate::infer::subjects::Type;
use crate::inputs::Quantity;

/// No size is guessed to be larger than this, since the input would take too long to make and to judge.
const LARGEST_GUESSED_SIZE: i128 = 1_000_000;

impl Builder<'_> {
    /// Gives the bound to the variables that lack one, if there is no doubt that it is theirs. Returns whether the
    /// table will keep to it.
    pub(super) fn add_unnamed(&mut self, bound: &Bound) -> bool {
        let side = bound.side;
        let fitting = (0..self.subjects.len()).filter(|&index| self.subjects[index].has_bounds());
        let fitting: Vec<(usize, Limit)> =
            fitting.filter_map(|at| Some((at, self.limit_from(bound, at, side)?))).collect();
        // Whichever values are said to be positive, they are among those that are so in the samples.
        let is_a_sign = side == Side::Low && bound.limit.value == Some(0) && bound.measure == Measure::Value;
        let has_another = |index: usize, limit: &Limit| {
            let known = self.stated.limits.get(&(index, side));
            self.stated.lengths.contains_key(&index)
                || known.is_some_and(|it| it.quantity.text() != limit.quantity.text())
        };
        let is_free = |(index, limit): &&(usize, Limit)| {
            !has_another(*index, limit) && (side == Side::Low || self.count_indexed_by(*index).is_none())
        };
        let free: Vec<(usize, Limit)> = fitting.iter().filter(is_free).cloned().collect();
        let line_of = |index: usize| {
            (self.subjects[index].value_type != Type::String).then_some(self.subjects[index].variable.line)
        };
        let is_certain = |(index, limit): &(usize, Limit)| {
            let is_the_same = |other: Limit| other.quantity.text() == limit.quantity.text() || other.value == Some(0);
            line_of(*index) == line_of(free[0].0) && self.unnamed_limits(*index, side).all(is_the_same)
        };
        if !is_a_sign && free.is_empty() {
            let is_tighter = |(index, limit): &(usize, Limit)| {
                let known = self.stated.limits.get(&(*index, side));
                known
                    .is_some_and(|known| known.tightness(side).is_none_or(|known| Some(known) >= limit.tightness(side)))
            };
            return !fitting.is_empty() && fitting.iter().all(is_tighter);
        } else if !is_a_sign && !free.iter().all(is_certain) {
            // Each will get the tightest of the bounds that it may have. That is a guess, but never too wide.
            self.stated.bounded_indirectly.extend(free.iter().map(|(index, _)| (*index, side)));
            return true;
        }
        for (index, limit) in free {
            let rivals = self.unnamed_limits(index, side).filter(|_| is_a_sign);
            let limit = rivals.max_by_key(|rival| rival.tightness(side)).unwrap_or(limit);
            let lowest = self.limit_from(bound, index, Side::Low).filter(|_| bound.measure == Measure::AbsoluteValue);
            self.stated.limits.insert((index, side), limit);
            if let Some(lowest) = lowest {
                self.stated.limits.entry((index, Side::Low)).or_insert(lowest);
            }
        }
        !fitting.is_empty()
    }

    /// Of the limits that the samples allow, this takes the tightest, since that one is safe whichever was meant.
    pub(super) fn unnamed_limit(&self, index: usize, side: Side) -> Option<Limit> {
        let (subject, limits) = (&self.subjects[index], self.unnamed_limits(index, side));
        // A limit that is a variable has no value. It counts as the tightest upper limit, and as no lower limit.
        let tightest = match side {
            Side::High => limits.min_by_key(|limit| limit.value)?,
            Side::Low => limits.filter(|it| it.value.is_some()).max_by_key(|it| it.tightness(side))?,
        };
        let is_in_a_row = self.subjects.iter().filter(|other| other.variable.line == subject.variable.line).count() > 1;
        // A list of plain values may stay below its length by chance, but the columns of a row are often indices.
        let is_an_index = (subject.assumptions.is_index || is_in_a_row || self.boldness == Boldness::Cautious)
            && self.count_indexed_by(index).is_some();
        let has_a_better_limit = side == Side::High && tightest.value.is_some() && is_an_index;
        (!has_a_better_limit).then_some(tightest)
    }

    fn unnamed_limits(&self, index: usize, side: Side) -> impl Iterator<Item = Limit> {
        let claims = self.evidence.statement.iter().flat_map(|statement| statement.claims());
        claims.filter_map(
            move |claim| if let Claim::Unnamed(bound) = claim { self.limit_from(bound, index, side) } else { None },
        )
    }

    /// Returns the limit that the bound would give a variable, if the samples allow it.
    fn limit_from(&self, bound: &Bound, index: usize, side: Side) -> Option<Limit> {
        let (statement, subject) = (self.evidence.statement.as_ref()?, &self.subjects[index]);
        let may_be_negative = !subject.is_size() && (subject.smallest < 0 || self.boldness > Boldness::Cautious);
        let has_strings = self.subjects.iter().any(|other| other.value_type == Type::String);
        let expression = match (bound.measure, subject.value_type == Type::String) {
            (Measure::AbsoluteValue, false) if side == Side::Low && may_be_negative => bound.limit.clone().negated(),
            _ if bound.side != side => return None,
            (Measure::Length, true) | (Measure::Value | Measure::AbsoluteValue, false) => bound.limit.clone(),
            (Measure::Length, false) if side == Side::High && (!has_strings || subject.variable.is_count) => {
                bound.limit.clone()
            }
            _ => return None,
        };
        let suits_a_size = expression.value.is_some_and(|value| (0..=LARGEST_GUESSED_SIZE).contains(&value));
        let translations = self.translate(&statement.names, &expression, false);
        let mut usable =
            translations.iter().filter(|it| self.can_limit(it, index) && (suits_a_size || !subject.is_size()));
        usable.find_map(|translated| {
            let limit =
                Limit { quantity: Quantity::parse(&translated.text)?, sign: bound.sign, value: expression.value };
            self.holds(&limit.applied_to(subject, side)).then_some(limit)
        })
    }
}
