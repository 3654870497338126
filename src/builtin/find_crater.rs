//! Solves the interactive Find the Crater by binary search. The reply to `? x` is 1 if the crater is at or before `x`.

use std::io::{self, Write};

use super::numbers::Numbers;

pub fn solve(_: &[String], out: &mut dyn Write) -> io::Result<()> {
    let mut numbers = Numbers(io::stdin().lock());
    let (mut low, mut high) = (1, numbers.next("N", 1..=1_000_000)?);
    while low < high {
        let middle = low.midpoint(high);
        writeln!(out, "? {middle}")?;
        out.flush()?;
        (low, high) = if numbers.next("a reply", 0..=1)? == 1 { (low, middle) } else { (middle + 1, high) };
    }
    writeln!(out, "! {low}")
}
