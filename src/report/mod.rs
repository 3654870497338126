//! Results to text and documents. Runs nothing.

mod csv;
mod feedback;
pub mod handouts;
mod html;
pub mod json;
mod junit;
mod saving;
pub mod terminal;

use std::io::{self, Write};
use std::path::Path;

pub use self::saving::save;
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::model::Counterexample;
use crate::records::Results;

/// All that a report file is made from.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub results: Results<'a>,
    /// None, or one for each result.
    pub counterexamples: &'a [Option<Counterexample>],
    pub diagnostics: &'a [Diagnostic],
}

pub type Exporter = fn(Report<'_>, &mut dyn Write) -> io::Result<()>;

/// By the file's extension.
pub fn exporter_for(file: &Path) -> Result<Exporter, String> {
    match files::extension_of(file).as_str() {
        "json" => Ok(json::write),
        "xml" => Ok(junit::write),
        "html" | "htm" => Ok(html::write),
        "csv" => Ok(csv::write),
        _ => Err("its extension picks the format: use .json, .xml for JUnit, .html or .csv".to_owned()),
    }
}
