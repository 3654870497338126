//! Gives each variable a lower and an upper bound. It takes them from the statement or from an assertion where it can,
//! then from how the programs use the variable, and as a last resort from `ranges`.

use super::Builder;
use super::stated::Limit;
use crate::infer::Boldness;
use crate::infer::layout::{Count, Role};
use crate::infer::rules::Rule;
use crate::infer::statement::{Keyword, Side};
use crate::infer::subjects::{Subject, Type, names_by_id};
use crate::infer::table::Entry;
use crate::inputs::{LARGEST_VALUE, Quantity, Sign};

#[derive(Clone, Debug, PartialEq)]
enum Reason {
    Statement,
    Assertion,
    Guess(Rule, String),
}

impl Builder<'_> {
    pub(super) fn bounds(&self, index: usize) -> Option<Entry> {
        let subject = &self.subjects[index];
        if !subject.has_bounds() {
            return None;
        }
        let (guessed_low, guessed_high) = self.guessed_range(subject);
        let (low, high) = (self.given_limit(index, Side::Low), self.given_limit(index, Side::High));
        let up_to =
            if subject.smallest == subject.largest { String::new() } else { format!(" to {}", subject.largest) };
        let seen = Reason::Guess(Rule::GuessedRange, format!("the samples have {}{up_to}", subject.smallest));
        let (high, high_reason) = high
            .or_else(|| self.index_limit(index))
            .or_else(|| self.capacity_limit(subject))
            .unwrap_or((Limit::of(guessed_high), seen.clone()));
        let is_index = high.value.is_none() && subject.smallest >= 0 && !subject.is_size();
        let (low, low_reason) =
            low.unwrap_or((Limit::of(if is_index { subject.smallest.min(1) } else { guessed_low }), seen));
        // `0 < N` reads better as `1 <= N`.
        let is_strict = low.sign == Sign::Less && !matches!(subject.value_type, Type::Real { .. });
        let low = low.value.filter(|_| is_strict).map_or(low, |value| Limit::of(value + 1));
        let is_fixed = low.quantity.text() == high.quantity.text();
        let range = match is_fixed {
            true => subject.quantity().equals(low.quantity.clone()),
            false => low.applied_to(subject, Side::Low).then(high.sign, high.quantity),
        };
        let guessed_lower_bound = matches!(low_reason, Reason::Guess(..)).then(|| low.applied_to(subject, Side::Low));
        let is_open_ended = high.value.is_some() && !is_fixed && !subject.is_a_flag();
        let has_a_guessed_upper_bound = is_open_ended && matches!(high_reason, Reason::Guess(..));
        let constraint = match (low_reason, high_reason) {
            (Reason::Statement, Reason::Statement) => Entry::stated(Rule::StatedBound, range),
            (Reason::Guess(rule, _), Reason::Statement) => {
                Entry::guess(rule, range, "only the upper bound is from the statement")
            }
            (Reason::Statement, Reason::Guess(rule, why)) => {
                Entry::guess(rule, range, format!("{why}; the lower bound is from the statement"))
            }
            (_, Reason::Guess(rule, why)) | (Reason::Guess(rule, why), _) => Entry::guess(rule, range, why),
            _ => Entry::known(Rule::AssertedBound, range, "from an assertion in a program"),
        };
        Some(Entry { guessed_lower_bound, has_a_guessed_upper_bound, ..constraint })
    }

    fn given_limit(&self, index: usize, side: Side) -> Option<(Limit, Reason)> {
        let subject = &self.subjects[index];
        if let Some(limit) = self.stated.limits.get(&(index, side)) {
            // A constant that has no value here is too large even for 128 bits.
            let is_constant = !limit.quantity.text().contains(char::is_alphabetic) && subject.is_integer();
            let has_a_power = limit.quantity.text().contains('^');
            if limit.value.map_or(is_constant && has_a_power, |value| value.abs() > LARGEST_VALUE) {
                let why = format!("the statement says {}, which is more than a table can hold", limit.quantity.text());
                let value = if side == Side::High { LARGEST_VALUE } else { -LARGEST_VALUE };
                return Some((Limit::of(value), Reason::Guess(Rule::StatedBound, why)));
            }
            return Some((limit.clone(), Reason::Statement));
        }
        if side == Side::Low
            && subject.value_type == Type::String
            && self.stated.limits.contains_key(&(index, Side::High))
        {
            return Some((Limit::of(1), Reason::Statement));
        }
        let asserted = if side == Side::Low { subject.assumptions.low } else { subject.assumptions.high };
        if let Some(limit) = asserted.map(Limit::of).filter(|limit| self.holds(&limit.applied_to(subject, side))) {
            return Some((limit, Reason::Assertion));
        }
        // A bound without a name may belong to another variable, so it widens a guess only in a bolder table.
        let limit = self.unnamed_limit(index, side)?;
        let may_widen = self.boldness > Boldness::Cautious && !subject.has_few_values(2) && !subject.is_a_flag();
        let (low, high) = self.guessed_range(subject);
        let is_within_the_guess =
            limit.value.map_or(!subject.has_few_values(3), |value| (low - 1..=high).contains(&value));
        let reason = Reason::Guess(Rule::UnnamedBound, "the statement gives this bound without a name".to_owned());
        (may_widen || is_within_the_guess).then_some((limit, reason))
    }

    /// Returns a constraint such as `len(S) == M`, if an earlier variable gives the length of a string in every sample.
    pub(super) fn exact_length(&self, index: usize) -> Option<Entry> {
        let subject = &self.subjects[index];
        if let Some(length) = self.stated.lengths.get(&index) {
            return Some(Entry::stated(Rule::StatedLength, subject.quantity().equals(length.clone())));
        }
        let is_stated_as_a_range =
            self.stated.limits.get(&(index, Side::High)).is_some_and(|high| high.value.is_some());
        if subject.value_type != Type::String || is_stated_as_a_range {
            return None;
        }
        // "Each is `L` or `R`" gives the length too.
        if subject.largest == 1 && self.stated_members(index).is_some() {
            return Some(Entry::stated(Rule::StatedLength, subject.quantity().equals(Quantity::number(1))));
        }
        let mut candidates: Vec<&Subject<'_>> =
            self.visible_integers(index).filter(|other| subject.largest > 1 || !other.variable.is_count).collect();
        // In a square sample, the variable that does not count the rows gives their length.
        candidates.sort_by_key(|other| other.variable.is_count);
        let mut formulas: Vec<Quantity> = candidates.iter().map(|other| other.value()).collect();
        // A length is a multiple of some number by chance, unless that is so for several lengths or for a grid's width.
        let is_grid = subject.is_repeated() && subject.smallest >= 4 && subject.variety > 1;
        for other in candidates.iter().filter(|other| other.largest > 0) {
            let could_be_a_width = is_grid && other.largest > 1 && !other.variable.is_count;
            let factor = subject.largest / other.largest;
            if (2..=8).contains(&factor) && (subject.smallest < subject.largest || could_be_a_width) {
                formulas.push(Quantity::number(factor).times(other.value()));
            }
        }
        let length = formulas.into_iter().map(|length| subject.quantity().equals(length)).find(|it| self.holds(it));
        // A block such as `C_{1,1}...C_{1,W}` gives the length as the count of the characters.
        let stated = self.evidence.statement.as_ref().zip(subject.in_statement);
        let stated = stated.and_then(|(statement, at)| *statement.names.outline.values[at].loops.last()?);
        let id_of = |at: usize| self.subjects.iter().find(|it| it.in_statement == Some(at)).map(|it| it.variable.id);
        let stated =
            stated.and_then(|count| Quantity::parse(&count.renumbered(id_of)?.text(&names_by_id(self.subjects))));
        match stated.map(|count| subject.quantity().equals(count)).filter(|it| subject.largest > 1 && self.holds(it)) {
            Some(stated) => Some(Entry::stated(Rule::StatedLength, stated)),
            None => Some(Entry::guess(Rule::ExactLength, length?, "true in every sample")),
        }
    }

    /// Returns the integer variables that are read before the subject at `index` and have one value there.
    pub(super) fn visible_integers(&self, index: usize) -> impl Iterator<Item = &Subject<'_>> {
        let subject = &self.subjects[index];
        self.subjects[..index]
            .iter()
            .filter(move |other| other.is_integer() && other.variable.is_visible_from(&subject.variable))
    }

    /// If the variable seems to be the number of one of `N` things, returns `N`, and the sign of `x <= N` or `x < N`.
    pub(super) fn count_indexed_by(&self, index: usize) -> Option<(&Subject<'_>, Sign)> {
        let subject = &self.subjects[index];
        if !subject.is_integer() || subject.variable.is_count || subject.smallest < 0 || subject.is_a_flag() {
            return None;
        }
        let compare = |total: &Subject<'_>, sign: Sign| self.holds(&subject.value().is(sign, total.value()));
        // The two ends of an edge number the same things, although the samples may show that for only one of them.
        let is_beside_it = |other: &&Subject<'_>| {
            subject.is_repeated()
                && other.variable.line == subject.variable.line
                && other.variable.path == subject.variable.path
        };
        let is_an_end = |other: &&Subject<'_>| subject.assumptions.is_index && other.assumptions.is_index;
        let ends = || self.subjects.iter().filter(is_beside_it).filter(is_an_end).chain([subject]);
        let totals = self.visible_integers(index).filter(|total| !total.variable.counts_cases);
        let is_counted = |total: &Subject<'_>| {
            self.stated.relates(index, &total.name) || ends().any(|end| self.seems_to_index(end, total))
        };
        let totals = totals.filter(|total| is_counted(total) && compare(total, Sign::AtMost));
        // The ends of `M` edges are vertices, and not edges.
        let counts_its_rows = |total: &Subject<'_>| {
            subject.variable.role == Role::Value
                && subject.variable.counts.last() == Some(&Count::of(total.variable.id))
        };
        let total = totals.min_by_key(|total| (counts_its_rows(total), total.largest))?;
        Some((total, if subject.smallest == 0 && compare(total, Sign::Less) { Sign::Less } else { Sign::AtMost }))
    }

    /// Whether there is evidence that `subject` is one of `total` things, beyond its being no greater.
    fn seems_to_index(&self, subject: &Subject<'_>, total: &Subject<'_>) -> bool {
        let is_used_as_an_index = subject.assumptions.is_index || subject.assumptions.is_decremented;
        if !total.is_less_nested_than(subject) && total.variable.line == subject.variable.line {
            // An example is the start vertex in `N M start`.
            let is_a_size = total.assumptions.capacity.is_some() || total.variable.is_count;
            return is_used_as_an_index && is_a_size && !subject.is_repeated();
        }
        let comes_close = 2 * subject.largest > total.largest;
        let enough_values = if self.statement_has(Keyword::Numbered) { 2 } else { 4 };
        match is_used_as_an_index {
            true => comes_close || total.variable.is_count,
            false => comes_close && subject.variety >= enough_values,
        }
    }

    fn index_limit(&self, index: usize) -> Option<(Limit, Reason)> {
        let (total, sign) = self.count_indexed_by(index)?;
        let is_index = self.subjects[index].assumptions.is_index;
        let why = if is_index { "a program uses it as an index" } else { "true in every sample" };
        let quantity = match self.other_side_of_the_grid(index, total, sign) {
            Some(other) => Quantity::call("min", [total.value(), other.value()]),
            None => total.value(),
        };
        Some((Limit { quantity, sign, value: None }, Reason::Guess(Rule::IndexBound, why.to_owned())))
    }

    /// If `total` is one side of a grid, returns the other side, provided that the variable at `index` fits that too.
    /// The samples then do not show whether the variable is a row or a column.
    fn other_side_of_the_grid(&self, index: usize, total: &Subject<'_>, sign: Sign) -> Option<&Subject<'_>> {
        let is_a_grid = |other: &Subject<'_>| {
            let sides = [total, other].map(|side| Count::of(side.variable.id));
            self.subjects[..index].iter().any(|grid| sides.iter().all(|side| grid.variable.counts.contains(side)))
        };
        let fits = |other: &Subject<'_>| self.holds(&self.subjects[index].value().is(sign, other.value()));
        self.visible_integers(index).find(|other| {
            other.name != total.name && other.variable.line == total.variable.line && is_a_grid(other) && fits(other)
        })
    }

    /// Returns the limit that the size of a program's array suggests. People add a margin to it, so it is rounded down.
    fn capacity_limit(&self, subject: &Subject<'_>) -> Option<(Limit, Reason)> {
        let capacity =
            subject.assumptions.capacity.filter(|_| subject.is_integer() && self.boldness > Boldness::Cautious)?;
        let unit = 10i128.pow(capacity.ilog10().saturating_sub(u32::from(capacity < 100)));
        let limit = if capacity < 100 { capacity - 1 } else { capacity / unit * unit };
        let is_wanted_larger = self.wanted_values(subject).any(|value| value > limit);
        let reason = Reason::Guess(Rule::CapacityBound, format!("a program has an array of {capacity}"));
        (limit >= subject.largest && !is_wanted_larger).then(|| (Limit::of(limit), reason))
    }
}
