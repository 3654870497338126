//! Infers a table that every test of a problem satisfies. Inference reads only the shortest tests, and a table that
//! rejected one of the others would make that test an error.

use std::fs;

use crate::base::{Context, Diagnostic, Diagnostics, Result, text};
use crate::infer::{Boldness, Evidence, InputTable, Sample};
use crate::model::{Problem, Test};
use crate::search::formats::{infer_tables, not_understood_error};

/// Inference is repeated at most this often, each time with the largest test that the last table rejected.
const MAX_REPEATS: usize = 12;

#[derive(Default)]
struct Fit {
    needs_any_spacing: bool,
    /// The largest test that the table rejects, and the reason.
    rejected: Option<(Sample, String)>,
}

pub struct FittedTable {
    pub toml: String,
    /// The statement's sentences that may restrict the input further.
    pub unread: Vec<String>,
    /// Set if the table is unfinished or still rejects a test.
    pub objection: Option<Diagnostic>,
}

pub fn infer_fitted_table(
    evidence: &mut Evidence,
    problem: &Problem,
    diagnostics: &Diagnostics,
) -> Result<FittedTable> {
    let mut repeats = 0;
    loop {
        let notes = Diagnostics::default();
        let table = match infer_tables(evidence, &[Boldness::Likely], problem, &notes)? {
            Ok(mut tables) => tables.remove(0),
            Err(not_understood) => {
                let help = "the table covers the lines before that one: finish it by hand, and put it in problem.toml";
                let (partial, objection) =
                    (&not_understood.partial, Some(not_understood_error(&not_understood).help(help)));
                return Ok(FittedTable { toml: partial.to_toml(), unread: partial.unread().to_vec(), objection });
            }
        };
        let Fit { needs_any_spacing, rejected } = fit_of(&table, problem)?;
        let is_new =
            |sample: &Sample| !sample.text.is_empty() && evidence.samples.iter().all(|it| it.name != sample.name);
        if let Some((sample, _)) = rejected.as_ref().filter(|(sample, _)| repeats < MAX_REPEATS && is_new(sample)) {
            evidence.samples.push(sample.clone());
            repeats += 1;
            continue;
        }
        diagnostics.extend(notes.since(0));
        let spacing = if needs_any_spacing { "any_spacing = true  # a test has tabs or extra spaces\n" } else { "" };
        let objection = rejected.map(|(sample, reason)| {
            Diagnostic::error(format!("this table rejects the test {}: {reason}", sample.name))
                .help("correct the table by hand, and put it in problem.toml")
        });
        return Ok(FittedTable { toml: table.to_toml() + spacing, unread: table.unread().to_vec(), objection });
    }
}

fn fit_of(table: &InputTable, problem: &Problem) -> Result<Fit> {
    let mut format = table.parse().map_err(|fault| Diagnostic::error(fault.message))?;
    let mut fit = Fit::default();
    for Test { name, input_file, .. } in problem.tests.iter().chain(&problem.unanswered) {
        let Some(file) = input_file.as_ref().filter(|file| file.exists()) else { continue };
        let text = text::decode(&fs::read(file).on_path("read", file)?).unwrap_or_default().replace("\r\n", "\n");
        let text = if text.ends_with('\n') { text } else { text + "\n" };
        format.allows_any_spacing = false;
        if format.check(text.as_bytes()).is_ok() {
            continue;
        }
        format.allows_any_spacing = true;
        match format.check(text.as_bytes()) {
            Ok(()) => fit.needs_any_spacing = true,
            Err(_) if fit.rejected.as_ref().is_some_and(|(largest, _)| largest.text.len() >= text.len()) => {}
            Err(invalid) => {
                let empty = || Sample { name: name.clone(), text: String::new() };
                fit.rejected = Some((Sample::new(name, text.as_bytes()).unwrap_or_else(empty), invalid.message));
            }
        }
    }
    Ok(fit)
}
