//! Compares only the numbers in two texts, whatever words stand around them. It holds both texts in memory.
//!
//! Where the answer has words in place of a number, as in `impossible`, the output must have those words there too.

use std::ops::Range;

use super::numbers::{LONGEST_NUMBER, within_tolerance};
use super::{Mismatch, MismatchKind};
use crate::model::Tolerance;

/// The ASCII minus, the true minus sign, two dashes, and the full-width form.
const MINUS_SIGNS: [&str; 5] = ["-", "\u{2212}", "\u{2013}", "\u{2012}", "\u{ff0d}"];
/// A currency sign may stand between a minus and its digits, as in `-$5.00`.
const CURRENCY_SIGNS: [&str; 10] = ["$", "€", "£", "¥", "₩", "₹", "₽", "¢", "₺", "₫"];

/// Returns the first number that differs in value or that only one text has, or the first words that are missing.
pub fn compare(expected: &[u8], output: &[u8], tolerance: Option<Tolerance>) -> Option<Mismatch> {
    let tolerance = tolerance.unwrap_or(Tolerance::either(0.0));
    let are_equal = |want: &[u8], got: &[u8]| {
        want == got || (want.len().max(got.len()) <= LONGEST_NUMBER && within_tolerance(want, got, &tolerance))
    };
    let mismatch = |expected_at: usize, output_at: usize| {
        Some(Mismatch { kind: MismatchKind::Token, expected_at: expected_at as u64, output_at: output_at as u64 })
    };
    let (mut wanted, mut printed) = (numbers_in(expected), numbers_in(output));
    let mut ends = (0, 0);
    loop {
        let (want, got) = (wanted.next(), printed.next());
        let expected_at = want.as_ref().map_or(expected.len(), |number| number.place.start);
        let output_at = got.as_ref().map_or(output.len(), |number| number.place.start);
        let mut printed_words = words_in(&output[ends.1..output_at]);
        let is_missing = |word: &&[u8]| !printed_words.any(|printed| printed.eq_ignore_ascii_case(word));
        if let Some(word) = telling_words(expected, ends.0..expected_at).find(is_missing) {
            let next_token = output.len() - output[ends.1..].trim_ascii_start().len();
            return mismatch(word.as_ptr().addr() - expected.as_ptr().addr(), next_token);
        }
        match (want, got) {
            (None, None) => return None,
            (Some(want), Some(got)) if are_equal(&want.text, &got.text) => ends = (want.place.end, got.place.end),
            _ => return mismatch(expected_at, output_at),
        }
    }
}

fn words_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}

/// Returns the words between two numbers that are a part of the answer: `YES` and `NO`, and those of a line that has no
/// number and is no heading.
fn telling_words(text: &[u8], between: Range<usize>) -> impl Iterator<Item = &[u8]> {
    let (follows_a_number, precedes_a_number) = (between.start > 0, between.end < text.len());
    let lines = text[between].split_inclusive(|&byte| byte == b'\n').enumerate();
    lines.flat_map(move |(index, line)| {
        let has_a_number = (index == 0 && follows_a_number) || (!line.ends_with(b"\n") && precedes_a_number);
        let is_an_answer = !has_a_number && !line.trim_ascii_end().ends_with(b":");
        words_in(line).filter(move |word| is_an_answer || matches!(*word, b"YES" | b"NO"))
    })
}

struct Number {
    place: Range<usize>,
    /// The number with an ASCII minus if it is negative, and no currency sign.
    text: Vec<u8>,
}

fn numbers_in(text: &[u8]) -> impl Iterator<Item = Number> {
    let after_digits = |at: usize| at + text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = 0;
    std::iter::from_fn(move || {
        let first_digit = end + text[end..].iter().position(u8::is_ascii_digit)?;
        // The dash in `3-5` is not a sign, and the dot in `No.5` is not a decimal point.
        let before_mark = |at: usize, mark: &str| {
            let before = text[..at].strip_suffix(mark.as_bytes())?;
            let is_joined = before.last().is_some_and(u8::is_ascii_alphanumeric) || before.ends_with(mark.as_bytes());
            (!is_joined).then_some(before.len())
        };
        let point = before_mark(first_digit, ".");
        let (has_leading_point, start) = (point.is_some(), point.unwrap_or(first_digit));
        let currency = CURRENCY_SIGNS.iter().find(|sign| text[..start].ends_with(sign.as_bytes()));
        let minus = MINUS_SIGNS.iter().find_map(|sign| before_mark(start - currency.map_or(0, |it| it.len()), sign));
        end = after_digits(first_digit);
        if !has_leading_point && matches!(text[end..], [b'.', b'0'..=b'9', ..]) {
            end = after_digits(end + 1);
        }
        match text[end..] {
            [b'e' | b'E', b'0'..=b'9', ..] => end = after_digits(end + 1),
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = after_digits(end + 2),
            _ => {}
        }
        let sign: &[u8] = if minus.is_some() { b"-" } else { b"" };
        Some(Number { place: minus.unwrap_or(start)..end, text: [sign, &text[start..end]].concat() })
    })
}

#[cfg(test)]
mod tests {
    use crate::model::{CompareMode, Comparison};

    #[test]
    fn words_are_ignored_and_every_number_counts() {
        for (expected, output, is_right) in [
            ("5\n", "The sum is 5.\n", true),
            ("Area: 12.50\n", "area=12.5cm", true),
            ("3 5", "from 3-5", true),
            ("-0.5 1000", "x = -.5, y = 1e3", true),
            ("5", "wait...5", true),
            ("5", "x = -5", false),
            ("5", "15", false),
            ("5", "4 5 6", false),
            ("5 6", "5", false),
            ("12.50", "12.51", false),
            ("impossible", "impossible\n", true),
            ("impossible", "", false),
            ("yes", "no", false),
            ("-$5.00", "$5.00", false),
            ("-$5.00", "balance: $-5", true),
            ("5", "\u{2212}5", false),
            ("-5", "\u{2212}€5", true),
            ("3\nimpossible\n5\n", "3\n5\n", false),
            ("3\nimpossible\n5\n", "3\n5\nimpossible\n", false),
            ("3\nimpossible", "3\npossible", false),
            ("3\nimpossible\n5\n", "Sum: 3\nThat is IMPOSSIBLE.\nSum: 5\n", true),
            ("Results:\n-----\nsum 3 cm\n", "3", true),
            ("YES 5", "NO 5", false),
        ] {
            let comparison = Comparison { mode: CompareMode::Numbers, ..Comparison::default() };
            let matches = crate::judge::compare::matches(expected.as_bytes(), output.as_bytes(), &comparison);
            assert_eq!(matches, is_right, "{expected} {output}");
        }
    }
}
