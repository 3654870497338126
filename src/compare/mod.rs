//! Two byte streams to a match or their first difference, in constant memory.
//!
//! Both streams are read as gaps of white space and tokens, turn by turn. A token that differs is a
//! wrong answer wherever it is; a gap that differs matters only if all the tokens agree.

mod cursor;
mod difference;
mod gaps;
mod numbers;
#[cfg(test)]
mod tests;
mod walk;

use std::fs::File;
use std::io::{self, Read};

pub use self::difference::describe;
use self::gaps::GapRule;
use self::walk::walk;
use crate::files::ReadFrom;
use crate::model::{CompareMode, Comparison};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Token,
    /// The same tokens, laid out in another way.
    Layout,
}

/// Where the differing tokens or gaps begin, as byte offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub kind: Kind,
    pub expected_at: u64,
    pub output_at: u64,
}

pub fn compare_files(expected: &File, output: &File, comparison: &Comparison) -> io::Result<Option<Mismatch>> {
    compare(|| (ReadFrom(expected, 0), ReadFrom(output, 0)), comparison)
}

/// `open` gives the expected stream and the output from their starts; `boj` may need them twice.
fn compare<R: Read>(open: impl Fn() -> (R, R), comparison: &Comparison) -> io::Result<Option<Mismatch>> {
    let by = |rule: GapRule| {
        let (expected, output) = open();
        walk(expected, output, rule, comparison)
    };
    match comparison.mode {
        CompareMode::Lines => by(GapRule::Lines),
        CompareMode::Tokens => by(GapRule::Any),
        CompareMode::Exact => by(GapRule::Exact),
        CompareMode::Boj => {
            match by(GapRule::SpaceBeforeNewline)? {
                // The rule that held for longer shows the real fault.
                Some(first) if first.kind == Kind::Layout => Ok(by(GapRule::NewlineAsSpace)?
                    .map(|second| std::cmp::max_by_key(first, second, |found| found.output_at))),
                decided => Ok(decided),
            }
        }
    }
}
