//! Compares the expected output with a program's output in a single pass, gap by gap and token by token.

use std::io::{self, Read};

use super::cursor::{Cursor, is_space};
use super::gaps::GapRule;
use super::numbers::{LONGEST_NUMBER, clearly_close, within_tolerance};
use super::{Mismatch, MismatchKind};
use crate::model::{Comparison, Tolerance};

/// Returns the first token that differs, or else the first gap that breaks `rule`, or `None` if the streams match.
pub fn walk<R: Read>(expected: R, output: R, rule: GapRule, comparison: &Comparison) -> io::Result<Option<Mismatch>> {
    let (mut expected, mut output) = (Cursor::new(expected), Cursor::new(output));
    let mismatch_here = |kind: MismatchKind, expected: &Cursor<R>, output: &Cursor<R>| Mismatch {
        kind,
        expected_at: expected.offset(),
        output_at: output.offset(),
    };
    let start = mismatch_here(MismatchKind::Layout, &expected, &output);
    let marks_differ = expected.skip_byte_order_mark() != output.skip_byte_order_mark();
    let mut found = (marks_differ && rule == GapRule::Exact).then_some(start);
    loop {
        let gap = mismatch_here(MismatchKind::Layout, &expected, &output);
        if !rule.consume_gaps(&mut expected, &mut output) {
            // The first bad gap is remembered, but the pass goes on, because a wrong token matters more.
            found.get_or_insert(gap);
        }
        if expected.peek().is_none() && output.peek().is_none() {
            break;
        }
        if skip_identical_tokens(&mut expected, &mut output) {
            continue;
        }
        let token = mismatch_here(MismatchKind::Token, &expected, &output);
        if !consume_tokens(&mut expected, &mut output, comparison) {
            found = Some(token);
            break;
        }
    }
    expected.finish()?;
    output.finish()?;
    Ok(found)
}

/// The fast path. From the start of a token, it skips identical bytes up to the end of the last token that is known to
/// end in both streams. It returns whether it skipped any.
#[inline]
fn skip_identical_tokens<R: Read>(expected: &mut Cursor<R>, output: &mut Cursor<R>) -> bool {
    let (a, b) = (expected.ahead(1), output.ahead(1));
    let mut length = common_prefix(a, b);
    let both_end =
        |at: usize| a.get(at).is_some_and(|&byte| is_space(byte)) && b.get(at).is_some_and(|&byte| is_space(byte));
    while length > 0 && (is_space(a[length - 1]) || !both_end(length)) {
        length -= 1;
    }
    expected.advance(length);
    output.advance(length);
    length > 0
}

/// Compares 16 bytes at a time for speed.
#[inline]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut length = 0;
    for (x, y) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        let differing_bits = u128::from_le_bytes(*x) ^ u128::from_le_bytes(*y);
        if differing_bits != 0 {
            return length + differing_bits.trailing_zeros() as usize / 8;
        }
        length += 16;
    }
    length + a[length..].iter().zip(&b[length..]).take_while(|(x, y)| x == y).count()
}

/// Moves both cursors past their tokens, and says whether the tokens agree.
fn consume_tokens<R: Read>(expected: &mut Cursor<R>, output: &mut Cursor<R>, comparison: &Comparison) -> bool {
    if let Some(tolerance) = &comparison.tolerance {
        if skip_close_numbers(expected, output, tolerance) {
            return true;
        }
        let (a, b) =
            (leading_token(expected.ahead(LONGEST_NUMBER + 1)), leading_token(output.ahead(LONGEST_NUMBER + 1)));
        // A number that ends in a letter is an infinity or a NaN.
        let must_match_as_text = comparison.is_finite_only && a.last().is_some_and(u8::is_ascii_alphabetic);
        if a.len().max(b.len()) <= LONGEST_NUMBER && !must_match_as_text && within_tolerance(a, b, tolerance) {
            let lengths = (a.len(), b.len());
            expected.advance(lengths.0);
            output.advance(lengths.1);
            return true;
        }
    }
    if comparison.ignores_case_of_yes_no {
        // One byte more than YES has shows whether the token ends there.
        let (a, b) = (leading_token(expected.ahead(4)), leading_token(output.ahead(4)));
        if is_yes_or_no(a) && a.eq_ignore_ascii_case(b) {
            let length = a.len();
            expected.advance(length);
            output.advance(length);
            return true;
        }
    }
    // A token may be longer than the buffer, so it is compared as text piece by piece.
    loop {
        let (a, b) = (leading_token(expected.ahead(1)), leading_token(output.ahead(1)));
        let length = a.len().min(b.len());
        let agree = if comparison.ignores_case {
            a[..length].eq_ignore_ascii_case(&b[..length])
        } else {
            a[..length] == b[..length]
        };
        if length == 0 || !agree {
            return a.is_empty() && b.is_empty();
        }
        expected.advance(length);
        output.advance(length);
    }
}

/// Skips a run of numbers that agree within the tolerance, for as long as both streams separate them by the same single
/// byte. Returns whether it skipped any.
#[inline]
fn skip_close_numbers<R: Read>(expected: &mut Cursor<R>, output: &mut Cursor<R>, tolerance: &Tolerance) -> bool {
    let (a, b) = (expected.ahead(1), output.ahead(1));
    let (mut starts, mut ends) = ((0, 0), (0, 0));
    while let Some(lengths) = clearly_close(&a[starts.0..], &b[starts.1..], tolerance) {
        ends = (starts.0 + lengths.0, starts.1 + lengths.1);
        if a[ends.0] != b[ends.1] {
            break;
        }
        starts = (ends.0 + 1, ends.1 + 1);
    }
    expected.advance(ends.0);
    output.advance(ends.1);
    ends.0 > 0
}

pub fn is_yes_or_no(token: &[u8]) -> bool {
    token.eq_ignore_ascii_case(b"yes") || token.eq_ignore_ascii_case(b"no")
}

#[inline]
pub fn leading_token(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().position(|&byte| is_space(byte)).unwrap_or(bytes.len())]
}
