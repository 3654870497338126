//! Reads and writes whole numbers for the built-in programs.

use std::io::{self, BufRead, Write};
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A reader of non-negative integers that are separated by white space.
pub struct Numbers<R>(pub R);

impl<R: BufRead> Numbers<R> {
    /// `what` names the number in the error if it is missing or out of range.
    pub fn next(&mut self, what: &str, range: RangeInclusive<u32>) -> io::Result<u32> {
        let mut value: Option<u32> = None;
        loop {
            let buffer = self.0.fill_buf()?;
            let mut used = 0;
            let mut ended = buffer.is_empty();
            for &byte in buffer {
                match byte {
                    b'0'..=b'9' => {
                        value = Some(value.unwrap_or(0).saturating_mul(10).saturating_add(u32::from(byte - b'0')))
                    }
                    _ if !byte.is_ascii_whitespace() => (value, ended) = (None, true),
                    // White space is skipped before a number, and ends it afterwards.
                    _ => ended = value.is_some(),
                }
                if ended {
                    break;
                }
                used += 1;
            }
            self.0.consume(used);
            if ended {
                return value.filter(|value| range.contains(value)).ok_or_else(|| {
                    io::Error::other(format!("expected {what}, a number from {} to {}", range.start(), range.end()))
                });
            }
        }
    }
}

pub fn write_line(out: &mut dyn Write, numbers: impl IntoIterator<Item = usize>) -> io::Result<()> {
    writeln!(out, "{}", numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" "))
}

/// `what` names the argument in the error if it is missing or malformed.
pub fn argument<T: FromStr>(args: &[String], index: usize, what: &str) -> io::Result<T> {
    args.get(index)
        .and_then(|word| word.parse().ok())
        .ok_or_else(|| io::Error::other(format!("argument {} must be {what}", index + 1)))
}
