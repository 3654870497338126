//! Finds the first difference between a program's output and the expected output. It needs only constant memory, unless
//! the order or the words are to be ignored (see `unordered` and `numbers_only`).
//!
//! Both streams are read as "gaps", which are runs of white space, and "tokens", which are runs of any other bytes. A
//! token that differs is a wrong answer wherever it is; a gap that differs matters only if all the tokens agree.

mod cursor;
mod difference;
mod gaps;
mod near_miss;
mod numbers;
mod numbers_only;
#[cfg(test)]
mod tests;
mod unordered;
mod walk;

use std::fs::File;
use std::io::{self, Read};

pub use self::difference::describe;
use self::gaps::GapRule;
pub use self::near_miss::near_miss;
use self::walk::walk;
use crate::base::files::ReadFrom;
use crate::model::{CompareMode, Comparison};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MismatchKind {
    /// Two tokens differ, or one stream has more tokens than the other.
    Token,
    /// The tokens agree, but the white space between them does not.
    Layout,
    /// The order does not matter, and the output has a line or a token of this many bytes that is not expected.
    Unexpected(usize),
    /// The order does not matter, and an expected line or token of this many bytes is not in the output.
    Missing(usize),
}

/// The byte offsets at which the differing tokens or gaps begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub kind: MismatchKind,
    pub expected_at: u64,
    pub output_at: u64,
}

pub fn compare_files(expected: &File, output: &File, comparison: &Comparison) -> io::Result<Option<Mismatch>> {
    compare(|| (ReadFrom(expected, 0), ReadFrom(output, 0)), comparison)
}

pub fn matches(expected: &[u8], output: &[u8], comparison: &Comparison) -> bool {
    compare(|| (expected, output), comparison).is_ok_and(|mismatch| mismatch.is_none())
}

/// Compares the streams that `open` returns, the expected one first. The `boj` mode follows Baekjoon Online Judge,
/// which accepts either of two rules for gaps, so it may open the streams twice.
fn compare<R: Read>(open: impl Fn() -> (R, R), comparison: &Comparison) -> io::Result<Option<Mismatch>> {
    let compare_by = |rule: GapRule| {
        let (expected, output) = open();
        walk(expected, output, rule, comparison)
    };
    match comparison.mode {
        CompareMode::Lines => compare_by(GapRule::Lines),
        CompareMode::Tokens => compare_by(GapRule::Any),
        CompareMode::Exact => compare_by(GapRule::Exact),
        CompareMode::UnorderedLines | CompareMode::UnorderedTokens => {
            let (expected, output) = open();
            unordered::compare(expected, output, comparison)
        }
        CompareMode::Numbers => {
            let (expected, output) = open();
            match unordered::read_all(expected)? {
                // Otherwise an answer such as `impossible` would match any output that has no numbers.
                words if !words.iter().any(u8::is_ascii_digit) => compare_by(GapRule::Any),
                expected => Ok(numbers_only::compare(&expected, &unordered::read_all(output)?, comparison.tolerance)),
            }
        }
        CompareMode::Boj => match compare_by(GapRule::SpaceBeforeNewline)? {
            // If both rules fail, the one that held for longer shows the real mistake.
            Some(first) if first.kind == MismatchKind::Layout => Ok(compare_by(GapRule::NewlineAsSpace)?
                .map(|second| std::cmp::max_by_key(first, second, |found| found.output_at))),
            decided => Ok(decided),
        },
    }
}
