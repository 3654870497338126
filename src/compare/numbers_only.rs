//! This module compares only the numbers in two texts, whatever words stand around them. It holds both texts in memory.

use super::mismatch::{Mismatch, MismatchKind};
use super::numbers::{LONGEST_NUMBER, within_tolerance};
use crate::model::Tolerance;

/// Returns the first number that differs in value, or that only one of the texts has.
pub fn compare(expected: &[u8], output: &[u8], tolerance: Option<Tolerance>) -> Option<Mismatch> {
    let tolerance = tolerance.unwrap_or(Tolerance::either(0.0));
    let are_equal = |want: &[u8], got: &[u8]| {
        want == got || (want.len().max(got.len()) <= LONGEST_NUMBER && within_tolerance(want, got, &tolerance))
    };
    let (mut wanted, mut printed) = (numbers_in(expected), numbers_in(output));
    loop {
        match (wanted.next(), printed.next()) {
            (None, None) => return None,
            (Some((_, want)), Some((_, got))) if are_equal(want, got) => {}
            (want, got) => {
                return Some(Mismatch {
                    kind: MismatchKind::Token,
                    expected_at: want.map_or(expected.len(), |(at, _)| at) as u64,
                    output_at: got.map_or(output.len(), |(at, _)| at) as u64,
                });
            }
        }
    }
}

/// Returns each number with its offset.
fn numbers_in(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let after_digits = |at: usize| at + text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = 0;
    std::iter::from_fn(move || {
        let first_digit = end + text[end..].iter().position(u8::is_ascii_digit)?;
        // The dash in `3-5` is not a sign, and the dot in `No.5` is not a decimal point.
        let starts_a_number = |at: usize, mark: u8| match text[..at] {
            [.., before, last] => last == mark && !before.is_ascii_alphanumeric() && before != mark,
            [last] => last == mark,
            [] => false,
        };
        let has_leading_point = starts_a_number(first_digit, b'.');
        let mut start = first_digit - usize::from(has_leading_point);
        start -= usize::from(starts_a_number(start, b'-'));
        end = after_digits(first_digit);
        if !has_leading_point && matches!(text[end..], [b'.', b'0'..=b'9', ..]) {
            end = after_digits(end + 1);
        }
        match text[end..] {
            [b'e' | b'E', b'0'..=b'9', ..] => end = after_digits(end + 1),
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = after_digits(end + 2),
            _ => {}
        }
        Some((start, &text[start..end]))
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
        ] {
            let comparison = Comparison { mode: CompareMode::Numbers, ..Comparison::default() };
            let matches = crate::compare::matches(expected.as_bytes(), output.as_bytes(), &comparison);
            assert_eq!(matches, is_right, "{expected} {output}");
        }
    }
}
