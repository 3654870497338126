//! This module defines what goes into a report file, whatever its format.

use std::io::{self, Write};

use super::records::Results;
use crate::base::diagnostic::Diagnostic;
use crate::model::Counterexample;

/// A `Report` holds all that a report file is made from.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub results: Results<'a>,
    /// This is either empty or has one entry for each result.
    pub counterexamples: &'a [Option<Counterexample>],
    pub diagnostics: &'a [Diagnostic],
}

/// An `Exporter` writes a report in one format.
pub type Exporter = fn(Report<'_>, &mut dyn Write) -> io::Result<()>;
