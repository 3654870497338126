//! Files of JSON values, one to a line, that are read back one at a time. So memory does not grow with them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{self, ReadFrom};
use crate::model::SubmissionResult;

pub struct Records {
    file: File,
    end: u64,
}

/// Where a record lies.
#[derive(Clone, Copy)]
pub struct Span {
    start: u64,
    length: usize,
}

impl Records {
    /// To add to it, `file` must be open for appending.
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { end: file.metadata()?.len(), file })
    }

    pub fn is_empty(&self) -> bool {
        self.end == 0
    }

    pub fn push(&mut self, record: &impl Serialize) -> io::Result<Span> {
        let mut line = serde_json::to_vec(record)?;
        line.push(b'\n');
        self.push_line(&line)
    }

    /// In one write, so that a killed process leaves at most its last line torn.
    pub fn push_line(&mut self, line: &[u8]) -> io::Result<Span> {
        let (span, written) = (Span { start: self.end, length: line.len() }, self.file.write_all(line));
        self.end = if written.is_ok() { self.end + line.len() as u64 } else { self.file.metadata()?.len() };
        written.map(|()| span)
    }

    pub fn get<T: DeserializeOwned>(&self, span: Span) -> io::Result<T> {
        Ok(serde_json::from_slice(&files::read_range(&self.file, span.start, span.length)?)?)
    }

    /// Each with its newline, unless it is torn.
    pub fn lines(&self) -> impl Iterator<Item = io::Result<(Span, Vec<u8>)>> {
        let (mut reader, mut start) = (BufReader::with_capacity(1 << 16, ReadFrom(&self.file, 0)), 0);
        std::iter::from_fn(move || {
            let mut line = Vec::new();
            let read = reader.read_until(b'\n', &mut line).map(|length| (Span { start, length }, line));
            start += read.as_ref().map_or(0, |(span, _)| span.length as u64);
            Some(read).filter(|read| !matches!(read, Ok((Span { length: 0, .. }, _))))
        })
    }
}

/// Results that come in any order, each for a numbered slot.
pub struct ResultsOnDisk {
    records: Records,
    slots: Vec<Option<Span>>,
}

impl ResultsOnDisk {
    pub fn new(folder: &Path, slots: usize) -> io::Result<Self> {
        Ok(Self { records: Records::new(tempfile::tempfile_in(folder)?)?, slots: vec![None; slots] })
    }

    pub fn put(&mut self, slot: usize, result: &SubmissionResult) -> io::Result<()> {
        self.slots[slot] = Some(self.records.push(result)?);
        Ok(())
    }

    pub fn filled_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.slots.len()).filter(|&slot| self.slots[slot].is_some())
    }
}

#[derive(Clone, Copy)]
pub enum Results<'a> {
    Held(&'a [SubmissionResult]),
    OnDisk(&'a ResultsOnDisk),
}

impl<'a> Results<'a> {
    pub const NONE: Self = Self::Held(&[]);

    pub fn iter(self) -> Box<dyn Iterator<Item = io::Result<Cow<'a, SubmissionResult>>> + 'a> {
        match self {
            Self::Held(results) => Box::new(results.iter().map(|result| Ok(Cow::Borrowed(result)))),
            Self::OnDisk(spool) => {
                Box::new(spool.slots.iter().flatten().map(|&span| spool.records.get(span).map(Cow::Owned)))
            }
        }
    }
}
