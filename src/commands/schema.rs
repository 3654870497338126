//! `grader schema` prints the JSON Schema of `problem.toml`, for editors.

use super::cli::console::Console;
use super::cli::exit_status::ExitStatus;
use crate::base::error::Result;

pub fn execute(console: &mut Console<'_>) -> Result<ExitStatus> {
    console.show_text(include_str!("../../docs/problem.schema.json"));
    Ok(ExitStatus::AsExpected)
}
