//! Reads and writes files with a JSON record on each line, one at a time, so that memory use does not grow with a file.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::files::{self, ReadFrom};
use crate::model::SubmissionResult;

pub struct Records {
    file: File,
    end: u64,
}

#[derive(Clone, Copy)]
pub struct RecordSpan {
    start: u64,
    length: usize,
}

impl Records {
    /// If records are to be added, `file` must be open for appending.
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { end: file.metadata()?.len(), file })
    }

    pub fn is_empty(&self) -> bool {
        self.end == 0
    }

    pub fn push(&mut self, record: &impl Serialize) -> io::Result<RecordSpan> {
        let mut line = serde_json::to_vec(record)?;
        line.push(b'\n');
        self.push_line(&line)
    }

    /// Appends a line in a single write, so that a killed process leaves at most its last line incomplete.
    pub fn push_line(&mut self, line: &[u8]) -> io::Result<RecordSpan> {
        let span = RecordSpan { start: self.end, length: line.len() };
        let written = self.file.write_all(line);
        // A failed write may have added part of the line, so the file is then asked for its length.
        self.end = if written.is_ok() { self.end + line.len() as u64 } else { self.file.metadata()?.len() };
        written.map(|()| span)
    }

    pub fn get<T: DeserializeOwned>(&self, span: RecordSpan) -> io::Result<T> {
        Ok(serde_json::from_slice(&files::read_range(&self.file, span.start, span.length)?)?)
    }

    /// Each line includes its newline, except for an incomplete last one.
    pub fn lines(&self) -> impl Iterator<Item = io::Result<(RecordSpan, Vec<u8>)>> {
        let (mut reader, mut start) = (BufReader::with_capacity(1 << 16, ReadFrom(&self.file, 0)), 0);
        std::iter::from_fn(move || {
            let mut line = Vec::new();
            let read = reader.read_until(b'\n', &mut line);
            let span = RecordSpan { start, length: line.len() };
            start += read.as_ref().map_or(0, |&length| length as u64);
            read.map(|length| (length > 0).then_some((span, line))).transpose()
        })
    }
}

/// Keeps results in a temporary file to save memory. Each has a slot, which is its index in the final order. They may
/// be stored in any order, and are read back in the order of their slots.
pub struct ResultsOnDisk {
    records: Records,
    slots: Vec<Option<RecordSpan>>,
}

impl ResultsOnDisk {
    pub fn new(folder: &Path, slots: usize) -> io::Result<Self> {
        Ok(Self { records: Records::new(tempfile::tempfile_in(folder)?)?, slots: vec![None; slots] })
    }

    pub fn put(&mut self, slot: usize, result: &SubmissionResult) -> io::Result<()> {
        self.slots[slot] = Some(self.records.push(result)?);
        Ok(())
    }

    pub fn get(&self, slot: usize) -> io::Result<SubmissionResult> {
        self.records.get(self.slots[slot].ok_or(io::ErrorKind::NotFound)?)
    }

    pub fn filled_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.slots.len()).filter(|&slot| self.slots[slot].is_some())
    }
}

#[derive(Clone, Copy)]
pub enum Results<'a> {
    InMemory(&'a [SubmissionResult]),
    OnDisk(&'a ResultsOnDisk),
}

impl<'a> Results<'a> {
    pub const NONE: Self = Self::InMemory(&[]);

    pub fn iter(self) -> Box<dyn Iterator<Item = io::Result<Cow<'a, SubmissionResult>>> + 'a> {
        match self {
            Self::InMemory(results) => Box::new(results.iter().map(|result| Ok(Cow::Borrowed(result)))),
            Self::OnDisk(on_disk) => {
                Box::new(on_disk.slots.iter().flatten().map(|&span| on_disk.records.get(span).map(Cow::Owned)))
            }
        }
    }
}
