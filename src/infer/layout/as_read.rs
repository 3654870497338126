//! Makes the layout that a program reads, by following its loops through the samples to see where the lines end.
//!
//! The search works out a block from its first row, and so fails where that row is unlike the others, as a tree with one
//! vertex is.

use super::{Count, Field, Item, Lines, VariableId};
use crate::infer::outline::OutlineValue;

/// Only short samples are followed, so a larger count means that a value was misread.
const MAX_ROWS: i64 = 1000;

enum Read {
    Value(VariableId),
    Loop(Count, Vec<Read>),
}

#[derive(Clone, Copy, Default)]
struct Seen {
    ends_a_line: bool,
    /// Whether the value has stood on a line just before another value of its own.
    is_in_a_list: bool,
    is_in_a_column: bool,
}

/// Returns `None` unless the count of every loop is known, and the program reads each sample to its end.
pub fn as_read(values: &[OutlineValue], samples: &[&Lines<'_>]) -> Option<Vec<Item>> {
    let reads = nested(values, 0..values.len(), 0)?;
    let mut seen = vec![Seen::default(); values.len()];
    for lines in samples {
        let with_ends = |line: &'_ Vec<&str>| {
            line.iter().enumerate().map(|(at, token)| (token.parse().ok(), at + 1 == line.len())).collect::<Vec<_>>()
        };
        let mut tokens = lines.iter().flat_map(with_ends);
        follow(&reads, &mut tokens, &mut vec![None; values.len()], &mut seen)?;
        if tokens.next().is_some() {
            return None;
        }
    }
    Some(items(&reads, &seen)).filter(|items| !items.is_empty())
}

/// Groups the values at these indices, which all share `depth` loops, by the loops within those.
fn nested(values: &[OutlineValue], mut indices: std::ops::Range<usize>, depth: usize) -> Option<Vec<Read>> {
    let mut reads = Vec::new();
    while let Some(first) = indices.next() {
        let Some(count) = values[first].loops.get(depth) else {
            reads.push(Read::Value(first));
            continue;
        };
        let is_innermost = |at: usize| values[at].loops.len() == depth + 1;
        let is_in_the_loop = |&at: &usize| {
            let is_in_the_next =
                is_innermost(first) && is_innermost(at) && values[at].loop_number != values[first].loop_number;
            values[at].loops.get(depth) == Some(count) && !is_in_the_next
        };
        let end = indices.clone().find(|at| !is_in_the_loop(at)).unwrap_or(indices.end);
        reads.push(Read::Loop((*count)?, nested(values, first..end, depth + 1)?));
        indices.start = end;
    }
    Some(reads)
}

/// Each token is its value as an integer, and whether it is the last of its line.
fn follow(
    reads: &[Read],
    tokens: &mut impl Iterator<Item = (Option<i64>, bool)>,
    latest: &mut [Option<i64>],
    seen: &mut [Seen],
) -> Option<()> {
    for read in reads {
        match read {
            Read::Value(id) => (latest[*id], seen[*id].ends_a_line) = tokens.next()?,
            Read::Loop(count, body) => {
                let rows = count.value(latest).filter(|&rows| rows <= MAX_ROWS)?;
                for row in 1..=rows {
                    follow(body, tokens, latest, seen)?;
                    if let [Read::Value(id)] = body[..]
                        && row < rows
                    {
                        let seen = &mut seen[id];
                        *(if seen.ends_a_line { &mut seen.is_in_a_column } else { &mut seen.is_in_a_list }) = true;
                    }
                }
            }
        }
    }
    Some(())
}

fn items(reads: &[Read], seen: &[Seen]) -> Vec<Item> {
    let (mut all, mut line) = (Vec::new(), Vec::new());
    for read in reads {
        let (field, id) = match read {
            Read::Value(id) => (Field::Value(*id), *id),
            Read::Loop(count, body) => match body[..] {
                [Read::Value(id)] if seen[id].is_in_a_list || !seen[id].is_in_a_column => {
                    (Field::Array(id, *count), id)
                }
                _ => {
                    all.push(Item::Repeat(*count, items(body, seen)));
                    continue;
                }
            },
        };
        line.push(field);
        if seen[id].ends_a_line {
            all.push(Item::Line(std::mem::take(&mut line)));
        }
    }
    all
}
