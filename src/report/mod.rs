//! Turns results into text for the terminal, and into JSON, JUnit XML, HTML and CSV. Nothing here runs a program.

pub mod csv;
mod html;
pub mod json;
mod junit;
pub mod records;
pub mod saving;
pub mod terminal;

use std::io::{self, Write};
use std::path::Path;

use self::records::Results;
pub use self::saving::save;
use crate::base::{Diagnostic, files};
use crate::model::{ClassFindings, Counterexample};

/// What goes into a report file, whatever its format.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub results: Results<'a>,
    /// Either empty, or with one entry for each result.
    pub counterexamples: &'a [Option<Counterexample>],
    pub class: Option<&'a ClassFindings>,
    pub diagnostics: &'a [Diagnostic],
}

pub type Exporter = fn(Report<'_>, &mut dyn Write) -> io::Result<()>;

pub fn exporter_for(file: &Path) -> Result<Exporter, String> {
    match files::extension_of(file).as_str() {
        "json" => Ok(json::write),
        "xml" => Ok(junit::write),
        "html" | "htm" => Ok(html::write),
        "csv" => Ok(csv::write),
        _ => Err("its extension picks the format: use .json, .xml for JUnit, .html or .csv".to_owned()),
    }
}
