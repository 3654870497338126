//! Records a class's test results and compile errors, so that a later run judges only what has changed.
//!
//! Each is appended as it comes in, under a key that hashes all that it depends on (see `journal_cache.rs`).

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::heading::Heading;
use crate::base::files::Hash;
use crate::base::{Context, Diagnostic, Result};
use crate::model::{Advice, TestResult};
use crate::report::records::{RecordSpan, Records};

pub const FILE_NAME: &str = "journal.jsonl";
const KIND: &str = "grader journal";

pub struct Journal {
    records: Records,
    /// By the leading bits of each key, to save memory.
    spans: HashMap<u64, RecordSpan>,
    pub path: PathBuf,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JournalEntry {
    Test(TestResult),
    CompileError { message: String, hint: Option<String> },
    Advice(Vec<Advice>),
}

#[derive(Serialize, Deserialize)]
struct JournalLine<T> {
    key: Hash,
    entry: T,
}

impl Journal {
    /// Creates the journal if there is none. It stays locked while open, which keeps other graders out of the folder.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if path.is_symlink() {
            let error = Diagnostic::error("this is a link, and nothing is written through one").in_file(path);
            return Err(error.help("put a copy of the file in its place, or remove it").into());
        }
        let file =
            fs::create_dir_all(folder).and_then(|()| File::options().read(true).append(true).create(true).open(&path));
        let file = file.on_path("write", &path)?;
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            let help = "wait for it, or give each run and each shard an --out of its own";
            return Err(Diagnostic::error("another grader is writing here").in_file(folder).help(help).into());
        }
        let mut records = Records::new(file).on_path("read", &path)?;
        if records.is_empty() {
            records.push(&Heading::new(KIND, ())).on_path("write", &path)?;
        }
        Heading::<()>::read(&records, KIND, &path)?;
        let (mut spans, mut is_last_line_incomplete) = (HashMap::new(), false);
        for line in records.lines() {
            let (span, line) = line.on_path("read", &path)?;
            spans.extend(key_of(&line).map(|key| (key, span)));
            is_last_line_incomplete = !line.ends_with(b"\n");
        }
        // A killed run may have left half a line. Ending it keeps the next entry on a line of its own.
        if is_last_line_incomplete {
            records.push_line(b"\n").on_path("write", &path)?;
        }
        Ok(Self { records, spans, path })
    }

    /// A damaged entry is treated as absent.
    pub fn get(&self, key: Hash) -> Option<JournalEntry> {
        let line: JournalLine<JournalEntry> = self.records.get(*self.spans.get(&key.leading_bits())?).ok()?;
        (line.key == key).then_some(line.entry)
    }

    pub fn put(&mut self, key: Hash, entry: JournalEntry) -> Result<()> {
        let span = self.records.push(&JournalLine { key, entry }).on_path("write", &self.path)?;
        self.spans.insert(key.leading_bits(), span);
        Ok(())
    }

    /// Copies the entries that this journal does not have from another folder's journal, if there is one.
    pub fn import_from(&mut self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE_NAME);
        // On Windows, this journal's own lock would keep it from being opened again.
        if crate::base::files::is_same_place(&path, &self.path) {
            return Ok(());
        }
        let other = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            opened => opened.and_then(Records::new).on_path("read", &path)?,
        };
        Heading::<()>::read(&other, KIND, &path)?;
        for line in other.lines() {
            let (_, line) = line.on_path("read", &path)?;
            if let Some(key) = key_of(&line).filter(|key| !self.spans.contains_key(key) && line.ends_with(b"\n")) {
                self.spans.insert(key, self.records.push_line(&line).on_path("write", &self.path)?);
            }
        }
        Ok(())
    }
}

/// Returns the leading bits of a line's key, or `None` if the line is not an entry.
fn key_of(line: &[u8]) -> Option<u64> {
    serde_json::from_slice::<JournalLine<serde::de::IgnoredAny>>(line).ok().map(|line| line.key.leading_bits())
}
