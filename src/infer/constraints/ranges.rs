//! Guesses a variable's range from the samples. The bolder the table, the further the range reaches beyond them.

use super::Builder;
use crate::infer::Boldness::{Bold, Cautious, Likely, Unlimited};
use crate::infer::layout::{Count, Role};
use crate::infer::statement::constants_compared_with;
use crate::infer::subjects::{Subject, Type};

impl Builder<'_> {
    /// Returns the least and the greatest value, or length, that the variable is guessed to have.
    pub(super) fn guessed_range(&self, subject: &Subject<'_>) -> (i128, i128) {
        let (low, mut high) = match self.boldness {
            Unlimited => (subject.smallest.min(subject.is_size().into()), subject.largest.max(1)),
            _ if subject.is_size() => self.guessed_sizes(subject),
            _ => self.guessed_values(subject),
        };
        // Any number in the statement may be a bound that was not understood, so only a bold guess goes past one.
        if self.boldness < Bold {
            high = self.stated_numbers().filter(|&number| number >= subject.largest.max(9)).fold(high, i128::min);
        }
        self.wanted_values(subject).fold((low, high), |(low, high), value| (low.min(value), high.max(value)))
    }

    /// Returns the constants that `--where` compares the subject with. A guess must leave room for them.
    pub(super) fn wanted_values<'s>(&'s self, subject: &'s Subject<'_>) -> impl Iterator<Item = i128> + 's {
        self.evidence.wanted.iter().flat_map(|constraint| constants_compared_with(&subject.name, constraint))
    }

    fn stated_numbers(&self) -> impl Iterator<Item = i128> {
        self.evidence.statement.iter().flat_map(|statement| statement.numbers.iter().copied())
    }

    fn guessed_sizes(&self, subject: &Subject<'_>) -> (i128, i128) {
        let Subject { smallest, largest, .. } = *subject;
        if subject.value_type == Type::String && smallest == largest && self.length_seems_fixed(subject) {
            return (smallest, largest);
        }
        // A problem with `N-1` rows rarely allows there to be none.
        let is_reduced = |count: &Count| matches!(count, Count::Linear { variable, offset: ..0, .. } if *variable == subject.variable.id);
        let least = match self.boldness {
            _ if subject.variable.counts_cases || subject.variable.role == Role::UnstatedCount => 1,
            // A small size may be the least that is allowed, if several samples share it or many stay above it.
            Cautious if smallest <= 10 && subject.times_seen() >= if smallest == largest { 2 } else { 10 } => smallest,
            Cautious => 3,
            _ if self.subjects.iter().flat_map(|other| &other.variable.counts).any(is_reduced) => 2,
            _ => 1,
        };
        let most = match self.boldness {
            Cautious => largest.max((2 * largest).min(8)),
            Likely => round_up(largest),
            Bold | Unlimited => round_up(largest.max(100)),
        };
        (smallest.min(least), most)
    }

    /// For a string that has the same length everywhere in the samples.
    fn length_seems_fixed(&self, subject: &Subject<'_>) -> bool {
        let length = subject.largest;
        let is_stated = length > 3 && self.stated_numbers().any(|number| number == length);
        length == 1 || subject.times_seen() >= 3 || (self.boldness < Bold && (is_stated || subject.times_seen() == 2))
    }

    fn guessed_values(&self, subject: &Subject<'_>) -> (i128, i128) {
        let Subject { smallest, largest, .. } = *subject;
        if subject.is_a_flag()
            || subject.has_few_values(if self.boldness == Bold || !subject.is_dense() { 4 } else { 2 })
        {
            return (smallest, largest);
        }
        let magnitude = largest.max(-smallest).max(1);
        let high = match self.boldness {
            Cautious if subject.times_seen() > 2 => largest,
            Cautious => largest.max((round_up(magnitude) - 1).min(2 * magnitude)),
            Likely if magnitude < 10 => 9,
            Likely => round_up(magnitude),
            _ if subject.assumptions.is_wide => round_up(magnitude).max(1_000_000_000),
            _ => round_up(magnitude).max(100),
        };
        let is_far_from_zero = smallest > 10 && 3 * smallest > largest;
        let low = match self.boldness {
            Cautious if smallest <= 0 || is_far_from_zero => smallest,
            Cautious if !subject.is_repeated() => smallest.min(3),
            // Among larger values, -1 usually stands for "none".
            _ if smallest == -1 && largest > 2 => -1,
            _ if smallest < 0 => -high,
            Likely if is_far_from_zero && subject.times_seen() > 2 => 10i128.pow(smallest.ilog10()),
            _ => smallest.min(1),
        };
        (low, high)
    }
}

/// Returns the least of 10, 100, 1000 and so on that is no less than the value.
fn round_up(value: i128) -> i128 {
    (1..=30).map(|exponent| 10i128.pow(exponent)).find(|power| *power >= value).unwrap_or(value)
}
