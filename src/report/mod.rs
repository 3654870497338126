//! Turns results into text for the terminal, and into JSON, JUnit XML, HTML and CSV. Nothing here runs a program.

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

pub fn exporter_for(file: &Path) -> Result<Exporter, String> {
    match files::extension_of(file).as_str() {
        "json" => Ok(json::write),
        "xml" => Ok(junit::write),
        "html" | "htm" => Ok(html::write),
        "csv" => Ok(csv::write),
        _ => Err("its extension picks the format: use .json, .xml for JUnit, .html or .csv".to_owned()),
    }
}
