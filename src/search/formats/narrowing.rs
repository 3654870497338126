//! Adds the constraints of `--where`, such as `N <= 6`, to the format in a problem's `[input]` table.

use std::sync::Arc;

use crate::base::{Diagnostic, Result};
use crate::model::{DeclaredInput, Problem, SpannedText};

/// Returns `None` if the problem declares no format.
pub fn narrowed_input(problem: &Problem, constraints: &[String]) -> Result<Option<Arc<DeclaredInput>>> {
    let quotes = constraints.iter().map(|text| SpannedText { text: text.clone(), source: None }).collect();
    match &problem.input.declared {
        Some(input) => Ok(Some(input.narrowed(quotes)?)),
        None if constraints.is_empty() => Ok(None),
        None => Err(no_format(problem, "--where has no variables to constrain").into()),
    }
}

pub fn no_format(problem: &Problem, consequence: &str) -> Diagnostic {
    Diagnostic::error(format!("this problem declares no input format, so {consequence}"))
        .in_file(&problem.source)
        .help("add an [input] table to problem.toml")
}
