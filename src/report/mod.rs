//! Results to text and documents. Runs nothing.

mod csv;
mod feedback;
pub mod handouts;
mod html;
pub mod json;
mod junit;
pub mod terminal;

use std::io::{self, Write};
use std::path::Path;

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

/// Whether the file starts as one of our reports does, or is empty.
pub fn is_a_report(file: &Path) -> bool {
    let start = files::start_of(file, 1024);
    let marks = [r#"{"schema":"#, r#"<testsuites name="grader""#, "\u{feff}student,problem,submission,", html::mark()];
    start.is_empty() || marks.iter().any(|mark| memchr::memmem::find(&start, mark.as_bytes()).is_some_and(|at| at < 64))
}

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
