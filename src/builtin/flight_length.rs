//! Solves Flight Length, which asks for the length of a path through given points.

use std::io::{self, Write};

use super::numbers::Numbers;

pub fn solve(_: &[String], out: &mut dyn Write) -> io::Result<()> {
    let mut numbers = Numbers(io::stdin().lock());
    let count = numbers.next("N", 2..=1000)?;
    let mut coordinate = || numbers.next("a coordinate", 0..=1_000_000).map(f64::from);
    let points = (0..count).map(|_| Ok((coordinate()?, coordinate()?))).collect::<io::Result<Vec<_>>>()?;
    // `hypot` may round differently from one C library to the next, whereas `sqrt` gives the same result everywhere.
    let length: f64 =
        points.windows(2).map(|pair| ((pair[1].0 - pair[0].0).powi(2) + (pair[1].1 - pair[0].1).powi(2)).sqrt()).sum();
    writeln!(out, "{length:.9}")
}
