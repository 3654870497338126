//! The first line of a journal, a shard or another of a class's records. It names the kind of file, and the
//! version of its format.

use std::fs::File;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::files::{IfPresent, PendingWrite};
use crate::base::{Context, Diagnostic, Result};
use crate::report::records::Records;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Heading<T> {
    format: String,
    version: u32,
    #[serde(flatten)]
    body: T,
}

impl<T: DeserializeOwned> Heading<T> {
    pub fn new(format: &str, body: T) -> Self {
        Self { format: format.to_owned(), version: VERSION, body }
    }

    pub fn into_body(self) -> T {
        self.body
    }

    /// Reads a file that has only this line. Returns `None` if there is no such file.
    pub fn read_file(path: &Path, format: &str) -> Result<Option<T>> {
        let read = || Self::read(&File::open(path).and_then(Records::new).on_path("read", path)?, format, path);
        path.exists().then(read).transpose()
    }

    /// Writes a file that has only this line.
    pub fn write_file(&self, path: &Path) -> Result<()>
    where
        T: Serialize,
    {
        PendingWrite::with_writer(path, |file| Ok(serde_json::to_writer(file, self)?))?
            .commit(IfPresent::Replace)
            .map(drop)
    }

    pub fn read(records: &Records, format: &str, path: &Path) -> Result<T> {
        let first = records.lines().next().transpose().on_path("read", path)?;
        let line = first.map(|(_, line)| line).unwrap_or_default();
        let refuse = |message: String, help: &str| Err(Diagnostic::error(message).in_file(path).help(help).into());
        // The line is also parsed without its body, because another version's body may not parse.
        match (serde_json::from_slice::<Heading<()>>(&line), serde_json::from_slice::<Self>(&line)) {
            (Ok(found), _) if found.format == format && found.version != VERSION => refuse(
                format!("this file is in format version {}, and this grader reads version {VERSION}", found.version),
                "upgrade grader",
            ),
            (_, Ok(found)) if found.format == format => Ok(found.body),
            _ => refuse(
                format!("this is not a {format}, or its first line is damaged"),
                "move it away, and run `grader class` again",
            ),
        }
    }
}
