//! Compares two texts as collections of lines or of tokens, whose order does not matter. It holds both in memory.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Read};

use super::cursor::{BYTE_ORDER_MARK, is_space};
use super::walk::is_yes_or_no;
use super::{Mismatch, MismatchKind};
use crate::model::{CompareMode, Comparison};

/// Returns the first item of the output that is not expected, or else the first expected one that is missing.
pub fn compare(expected: impl Read, output: impl Read, comparison: &Comparison) -> io::Result<Option<Mismatch>> {
    let (expected, output) = (read_all(expected)?, read_all(output)?);
    let mut unmatched: HashMap<Cow<'_, [u8]>, usize> = HashMap::new();
    for (_, item) in items(&expected, comparison.mode) {
        *unmatched.entry(key_of(item, comparison)).or_default() += 1;
    }
    for (output_at, item) in items(&output, comparison.mode) {
        match unmatched.get_mut(&key_of(item, comparison)) {
            Some(count @ 1..) => *count -= 1,
            _ => return Ok(Some(Mismatch { kind: MismatchKind::Unexpected(item.len()), expected_at: 0, output_at })),
        }
    }
    let missing = items(&expected, comparison.mode).find(|(_, item)| unmatched[&key_of(item, comparison)] > 0);
    let Some((expected_at, item)) = missing else { return Ok(None) };
    Ok(Some(Mismatch { kind: MismatchKind::Missing(item.len()), expected_at, output_at: 0 }))
}

pub fn read_all(mut stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map(|_| bytes)
}

/// Returns the lines that are not blank, or the tokens, each with its offset in the text.
fn items(text: &[u8], mode: CompareMode) -> impl Iterator<Item = (u64, &[u8])> {
    let is_separator =
        move |&byte: &u8| if mode == CompareMode::UnorderedLines { byte == b'\n' } else { is_space(byte) };
    let pieces = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).split(is_separator).map(<[u8]>::trim_ascii);
    pieces.filter(|item| !item.is_empty()).map(|item| ((item.as_ptr().addr() - text.as_ptr().addr()) as u64, item))
}

/// Spells an item so that two items have the same key exactly if they count as equal.
fn key_of<'a>(item: &'a [u8], comparison: &Comparison) -> Cow<'a, [u8]> {
    let spelled =
        |token: &'a [u8]| match comparison.ignores_case || comparison.ignores_case_of_yes_no && is_yes_or_no(token) {
            true => Cow::Owned(token.to_ascii_lowercase()),
            false => Cow::Borrowed(token),
        };
    if !item.iter().any(|&byte| is_space(byte)) {
        return spelled(item);
    }
    let tokens = item.split(|&byte| is_space(byte)).filter(|token| !token.is_empty());
    Cow::Owned(tokens.map(spelled).collect::<Vec<_>>().join(&b' '))
}
