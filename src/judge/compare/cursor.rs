//! Reads a stream through a buffer, so that the comparison can look at bytes before it consumes them.

use std::io::{self, Read};

const SMALLEST_BUFFER: usize = 8 * 1024;
const LARGEST_BUFFER: usize = 128 * 1024;
pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A position in a stream. The bytes in `buffer[start..end]` have been read but not yet consumed.
pub struct Cursor<R> {
    reader: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    buffer_offset: u64,
    exhausted: bool,
    /// A failed read looks like the end of the stream until `finish` reports it.
    error: Option<io::Error>,
}

impl<R: Read> Cursor<R> {
    pub fn new(reader: R) -> Self {
        let buffer = vec![0; SMALLEST_BUFFER];
        Self { reader, buffer, start: 0, end: 0, buffer_offset: 0, exhausted: false, error: None }
    }

    pub fn offset(&self) -> u64 {
        self.buffer_offset + self.start as u64
    }

    /// Returns the buffered bytes, of which there are at least `wanted` unless the stream ends first.
    #[inline]
    pub fn ahead(&mut self, wanted: usize) -> &[u8] {
        if self.end - self.start < wanted && !self.exhausted {
            self.refill(wanted);
        }
        &self.buffer[self.start..self.end]
    }

    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        self.ahead(1).first().copied()
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.start += count;
    }

    /// Returns whether it skipped any bytes.
    #[inline]
    pub fn skip_while(&mut self, skip: impl Fn(u8) -> bool) -> bool {
        let mut skipped = false;
        while self.peek().is_some_and(&skip) {
            self.advance(1);
            skipped = true;
        }
        skipped
    }

    /// Returns whether there was one.
    pub fn skip_byte_order_mark(&mut self) -> bool {
        let has_mark = self.ahead(BYTE_ORDER_MARK.len()).starts_with(BYTE_ORDER_MARK);
        if has_mark {
            self.advance(BYTE_ORDER_MARK.len());
        }
        has_mark
    }

    pub fn finish(self) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)
    }

    #[cold]
    fn refill(&mut self, wanted: usize) {
        // Most outputs are tiny, so the buffer grows only once it has been filled.
        if self.end == self.buffer.len() || wanted > self.buffer.len() {
            self.buffer.resize(LARGEST_BUFFER.max(wanted), 0);
        }
        self.buffer.copy_within(self.start..self.end, 0);
        self.buffer_offset += self.start as u64;
        self.end -= self.start;
        self.start = 0;
        while self.end < wanted && !self.exhausted {
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.exhausted = true,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.error, self.exhausted) = (Some(error), true),
            }
        }
    }
}
