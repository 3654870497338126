//! `grader schema` prints a JSON Schema. Tests generate the two files from the types that are read and written.

use super::cli::{Console, ExitStatus};
use crate::base::Result;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Subject {
    #[default]
    Problem,
    Output,
}

pub fn execute(subject: Subject, console: &Console<'_>) -> Result<ExitStatus> {
    console.show_text(match subject {
        Subject::Problem => include_str!("../../docs/problem.schema.json"),
        Subject::Output => include_str!("../../docs/output.schema.json"),
    });
    Ok(ExitStatus::AsExpected)
}
