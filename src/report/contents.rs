//! What goes into a report file, whatever its format.

use std::io::{self, Write};

use super::records::Results;
use crate::base::Diagnostic;
use crate::model::Counterexample;

#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub results: Results<'a>,
    /// Either empty, or with one entry for each result.
    pub counterexamples: &'a [Option<Counterexample>],
    pub diagnostics: &'a [Diagnostic],
}

pub type Exporter = fn(Report<'_>, &mut dyn Write) -> io::Result<()>;
