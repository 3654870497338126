//! Holds errors, warnings and notes for the user, each of which can name a file, a position in it, and a fix.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub level: Level,
    pub message: String,
    #[serde(serialize_with = "as_text")]
    pub file: Option<PathBuf>,
    pub place: Option<Box<Place>>,
    pub help: Option<String>,
    /// An urgent warning puts the results in doubt. It is shown where it cannot be missed: last in a terminal, and
    /// first in a report.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_urgent: bool,
}

/// A position in a text file. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub line: usize,
    pub column: usize,
    pub line_text: String,
}

/// Serialises the path lossily, because serde would fail on a path that is not UTF-8.
fn as_text<S: serde::Serializer>(file: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    file.as_deref().map(Path::to_string_lossy).serialize(serializer)
}

impl Place {
    /// `offset` counts bytes.
    pub fn of_offset(text: &str, offset: usize) -> Self {
        let mut offset = offset.min(text.len());
        while !text.is_char_boundary(offset) {
            offset -= 1;
        }
        let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            line: text[..start].matches('\n').count() + 1,
            column: text[start..offset].chars().count() + 1,
            line_text: text[start..].lines().next().unwrap_or_default().to_owned(),
        }
    }
}

impl Diagnostic {
    fn new(level: Level, message: String) -> Self {
        Self { level, message, file: None, place: None, help: None, is_urgent: false }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Level::Error, message.into())
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Level::Warning, message.into())
    }

    pub fn note(message: impl Into<String>) -> Self {
        Self::new(Level::Note, message.into())
    }

    pub fn into_warning(self) -> Self {
        Self { level: Level::Warning, ..self }
    }

    pub fn urgent(self) -> Self {
        Self { is_urgent: true, ..self }
    }

    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.file = Some(file.as_ref().to_owned());
        self
    }

    pub fn at(mut self, place: Place) -> Self {
        self.place = Some(Box::new(place));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

/// Collects diagnostics from any thread, and drops duplicates.
#[derive(Default)]
pub struct Diagnostics(Mutex<Collected>);

#[derive(Default)]
struct Collected {
    in_order: Vec<Diagnostic>,
    seen: HashSet<Diagnostic>,
}

impl Diagnostics {
    pub fn push(&self, diagnostic: impl Into<Diagnostic>) {
        let diagnostic = diagnostic.into();
        let mut all = crate::base::sync::lock(&self.0);
        if all.seen.insert(diagnostic.clone()) {
            all.in_order.push(diagnostic);
        }
    }

    pub fn extend(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    /// Returns the diagnostics in the order in which they were added, skipping the first `skipped` of them.
    pub fn since(&self, skipped: usize) -> Vec<Diagnostic> {
        crate::base::sync::lock(&self.0).in_order[skipped..].to_vec()
    }

    pub fn has_errors(&self) -> bool {
        crate::base::sync::lock(&self.0).in_order.iter().any(|found| found.level == Level::Error)
    }
}
