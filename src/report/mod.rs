//! This module turns results into text and documents. Nothing here runs a program.
//!
//! `terminal` lays out the text that people read on screen. A `Report` holds the results of a run, and an `Exporter`
//! writes it as JSON, JUnit XML, HTML or CSV. For a class, `handouts` writes the table of grades, each student's
//! feedback, and the files for a course site.

mod contents;
pub mod csv;
mod html;
pub mod json;
mod junit;
pub mod records;
mod saving;
pub mod terminal;

use std::path::Path;

pub use self::contents::{Exporter, Report};
pub use self::saving::save;
use crate::base::files;

/// Picks the report's format by the file's extension.
pub fn exporter_for(file: &Path) -> Result<Exporter, String> {
    match files::extension_of(file).as_str() {
        "json" => Ok(json::write),
        "xml" => Ok(junit::write),
        "html" | "htm" => Ok(html::write),
        "csv" => Ok(csv::write),
        _ => Err("its extension picks the format: use .json, .xml for JUnit, .html or .csv".to_owned()),
    }
}
