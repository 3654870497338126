//! Turns the byte offsets of a mismatch into a description that a person can read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use super::cursor::{BYTE_ORDER_MARK, Cursor, is_space};
use super::walk::leading_token;
use super::{Mismatch, MismatchKind};
use crate::base::files::{ReadFrom, read_range};
use crate::base::text::{clip, escape_bytes};
use crate::model::{Difference, Window};

const LINES_BEFORE: usize = 1;
const LINES_AFTER: usize = 1;
const MAX_LINE_BYTES: usize = 200;
/// In a long line, at most this many bytes are shown before the difference.
const CONTEXT_BYTES: u64 = 24;
const MAX_TOKEN_COLUMNS: usize = 24;

/// A byte offset in one file, with its line and token numbers, which count from 1.
struct StreamPosition<'a> {
    file: &'a File,
    offset: u64,
    line: u64,
    /// The number, within its line, of the token that starts at or after the offset.
    token: u64,
    /// The start offsets of the earlier lines to be shown, followed by that of this line.
    line_starts: Vec<u64>,
}

/// Says where the mismatch is, what was expected and what was found, and quotes the lines around it in both files.
pub fn describe(expected: &File, output: &File, mismatch: Mismatch) -> io::Result<Difference> {
    let (mut want, mut got) =
        (StreamPosition::find(expected, mismatch.expected_at)?, StreamPosition::find(output, mismatch.output_at)?);
    let at = |location: &StreamPosition<'_>| format!("line {}, token {}", location.line, location.token);
    if let MismatchKind::Unexpected(length) | MismatchKind::Missing(length) = mismatch.kind {
        return describe_unmatched(&want, &got, length, mismatch.kind);
    }
    // Each case below gives the place, the complaint and, if both files have something to quote, the two quoted texts.
    let expected_but_got = |place: String, wanted: String, found: String| {
        (place, format!("expected {wanted}, got {found}"), Some((wanted, found)))
    };
    let (place, complaint, sides) = if mismatch.kind == MismatchKind::Layout {
        let place = if got.token > 1 { format!("after token {}", got.token - 1) } else { "at its start".to_owned() };
        expected_but_got(format!("line {}, {place}", got.line), want.describe_gap()?, got.describe_gap()?)
    } else {
        let (wanted, found) = (want.token_bytes()?, got.token_bytes()?);
        let common_length = wanted.iter().zip(&found).take_while(|(a, b)| a == b).count();
        // In a long token, show the part that differs.
        let skip = if common_length >= MAX_TOKEN_COLUMNS { common_length - 8 } else { 0 };
        let ellipsis = if skip > 0 { "…" } else { "" };
        let show = |token: &[u8]| {
            clip(&format!("{ellipsis}{}", escape_bytes(whole_characters(&token[skip..]))), MAX_TOKEN_COLUMNS)
        };
        let described = match (wanted.is_empty(), found.is_empty()) {
            (true, _) => expected_but_got(at(&got), "the end of the output".to_owned(), show(&found)),
            (_, true) if got.offset == 0 => {
                (at(&want), format!("expected {}, but nothing was printed", show(&wanted)), None)
            }
            (_, true) => (at(&want), format!("expected {}, but the output ended", show(&wanted)), None),
            _ if skip > 0 => {
                expected_but_got(format!("{}, byte {}", at(&got), common_length + 1), show(&wanted), show(&found))
            }
            _ => expected_but_got(at(&got), show(&wanted), show(&found)),
        };
        want.offset += skip as u64;
        got.offset += skip as u64;
        described
    };
    Ok(Difference {
        summary: format!("{place}: {complaint}"),
        place,
        sides,
        line: Some(want.line.min(got.line) as usize),
        expected: want.window()?,
        output: got.window()?,
        layout_only: mismatch.kind == MismatchKind::Layout,
    })
}

/// Describes a line or a token of `length` bytes that has no partner, in a comparison that ignores the order. The two
/// files have no common position, so only the one that holds it is quoted.
fn describe_unmatched(
    want: &StreamPosition<'_>,
    got: &StreamPosition<'_>,
    length: usize,
    kind: MismatchKind,
) -> io::Result<Difference> {
    let is_missing = matches!(kind, MismatchKind::Missing(_));
    let position = if is_missing { want } else { got };
    let item = escape_bytes(&read_range(position.file, position.offset, length.min(MAX_LINE_BYTES))?);
    let (place, item) = (format!("line {}", position.line), clip(&item, 2 * MAX_TOKEN_COLUMNS));
    let quoted = Window { first_line: position.line, lines: vec![item.clone()] };
    let nothing = Window { first_line: position.line, lines: Vec::new() };
    let (summary, expected, output) = match is_missing {
        true => (format!("{item}, on {place} of the expected output, was not printed"), quoted, nothing),
        false => (format!("{place}: {item} is not expected, or is printed too often"), nothing, quoted),
    };
    Ok(Difference { summary, place, sides: None, line: None, expected, output, layout_only: false })
}

impl<'a> StreamPosition<'a> {
    /// Reads the file up to `offset` to count the lines and tokens before it.
    fn find(file: &'a File, offset: u64) -> io::Result<Self> {
        let mut location = Self { file, offset, line: 1, token: 1, line_starts: vec![0] };
        let mut before = BufReader::with_capacity(1 << 16, ReadFrom(file, 0).take(offset));
        let mut position = 0;
        while let chunk @ [_, ..] = before.fill_buf()? {
            location.line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            let last_newlines: Vec<usize> = memchr::memrchr_iter(b'\n', chunk).take(LINES_BEFORE + 1).collect();
            location.line_starts.extend(last_newlines.iter().rev().map(|&newline| position + newline as u64 + 1));
            location.line_starts.drain(..location.line_starts.len().saturating_sub(LINES_BEFORE + 1));
            let length = chunk.len();
            position += length as u64;
            before.consume(length);
        }
        let mut line = Cursor::new(ReadFrom(file, location.line_start()).take(offset - location.line_start()));
        line.skip_byte_order_mark();
        line.skip_while(is_space);
        while line.skip_while(|byte| !is_space(byte)) {
            location.token += 1;
            line.skip_while(is_space);
        }
        line.finish()?;
        Ok(location)
    }

    fn line_start(&self) -> u64 {
        self.line_starts.last().copied().unwrap_or(0)
    }

    /// Returns the token at this position, or its first 2 MiB. It is empty at the end of the file.
    fn token_bytes(&self) -> io::Result<Vec<u8>> {
        Ok(leading_token(&read_range(self.file, self.offset, 2 << 20)?).to_vec())
    }

    fn describe_gap(&self) -> io::Result<String> {
        let bytes = read_range(self.file, self.offset, 16)?;
        let gap = &bytes[..bytes.iter().take_while(|&&byte| is_space(byte)).count()];
        Ok(match gap {
            _ if self.offset == 0 && bytes.starts_with(BYTE_ORDER_MARK) => "a byte-order mark".to_owned(),
            b"" if bytes.is_empty() => "the end of the output".to_owned(),
            b"" => "no white space".to_owned(),
            b" " => "a space".to_owned(),
            b"\n" => "a newline".to_owned(),
            b"\r\n" => "a CRLF line end".to_owned(),
            _ => format!("\"{}\"", escape_bytes(gap)),
        })
    }

    /// Returns the lines around this position, escaped and clipped for display.
    fn window(&self) -> io::Result<Window> {
        let is_far_into_line = self.offset - self.line_start() > 2 * CONTEXT_BYTES;
        // When the difference is far along a line, the starts of the neighbouring lines would show nothing useful.
        let (start, before, after) = if is_far_into_line {
            (self.offset - CONTEXT_BYTES, 0, 0)
        } else {
            (self.line_starts[0], self.line_starts.len() - 1, LINES_AFTER)
        };
        let mut reader = BufReader::new(ReadFrom(self.file, start));
        let mut lines = Vec::new();
        while lines.len() <= before + after {
            let mut line = Vec::new();
            if reader.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            // The rest of a long line is skipped. It does not count as truncated if only one byte, normally the
            // newline, was left.
            let is_truncated = line.last() != Some(&b'\n') && reader.skip_until(b'\n')? > 1;
            let text = line.strip_suffix(b"\n").unwrap_or(&line);
            let text = text.strip_suffix(b"\r").unwrap_or(text);
            let mut text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
            if is_far_into_line {
                // Start at the context's first white space, if it has any, so as not to show half a token.
                let context = &text[..text.len().min(CONTEXT_BYTES as usize)];
                text = whole_characters(&text[context.iter().position(|&byte| is_space(byte)).unwrap_or(0)..]);
            }
            let [opening, closing] = [is_far_into_line, is_truncated].map(|is_cut| if is_cut { "…" } else { "" });
            lines.push(format!("{opening}{}{closing}", escape_bytes(text)));
        }
        Ok(Window { first_line: self.line - before as u64, lines })
    }
}

/// Drops any leading bytes that belong to a UTF-8 character whose start was cut off.
fn whole_characters(bytes: &[u8]) -> &[u8] {
    let rest = &bytes[bytes.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count()..];
    if rest.is_empty() { bytes } else { rest }
}
