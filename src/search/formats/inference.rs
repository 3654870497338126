//! Runs the inference of an input format for a command, and tells the user what came of it.

use std::sync::Arc;

use crate::base::{Diagnostic, Diagnostics, Result, files, text};
use crate::infer::{Boldness, Evidence, InputTable, NotUnderstood};
use crate::model::{DeclaredInput, Problem, SpannedText};

/// An input format that was inferred from samples, since the problem declares none.
#[derive(Clone)]
pub struct InferredInput {
    pub table: InputTable,
    pub boldness: Boldness,
    /// The names of the evidence, as in "2 samples" and "a.cpp".
    pub sources: Vec<String>,
    /// The table after parsing, with the constraints of `--where` added.
    pub input: Arc<DeclaredInput>,
}

impl InferredInput {
    /// Returns `None` if the constraint contradicts the format.
    pub fn narrowed(&self, constraint: &str) -> Option<Self> {
        let input = self.input.narrowed(vec![SpannedText { text: constraint.to_owned(), source: None }]).ok()?;
        Some(Self { input, ..self.clone() })
    }
}

/// If no format fits all the samples, at most this many of them are varied.
const MAX_VARIED_SAMPLES: usize = 3;

/// Infers one table for each boldness, or says which line of a sample was not understood.
pub fn infer_tables(
    evidence: &mut Evidence,
    boldness: &[Boldness],
    problem: &Problem,
    diagnostics: &Diagnostics,
) -> Result<Result<Vec<InputTable>, NotUnderstood>> {
    if evidence.samples.is_empty() {
        let folder = files::display_path(&problem.data.folder);
        let help = format!(
            "put the samples in {folder}/ or paste one into `grader add`, or declare an [input] table in problem.toml"
        );
        let error = Diagnostic::error("there is no sample to infer the input format from").in_file(&problem.source);
        return Err(error.help(help).into());
    }
    let inference = match evidence.infer(boldness) {
        Ok(inference) => inference,
        Err(not_understood) => return Ok(Err(not_understood)),
    };
    if evidence.statement.as_ref().is_some_and(|statement| statement.says_nothing()) {
        let note = Diagnostic::note("no bounds were found in the statement");
        diagnostics.push(note.help("it must be in English or Korean, and have the section with the constraints"));
    }
    let broken = inference.contradictions.iter().map(|(constraint, sample)| {
        format!("the statement seems to say `{constraint}`, but the test {sample} breaks that, so it is left out")
    });
    let unmatched = (!inference.unmatched_names.is_empty()).then(|| {
        let names = text::list(inference.unmatched_names.iter().map(|name| format!("`{name}`")));
        format!("the statement's bounds on {names} fit nothing in the samples, so they are left out")
    });
    for message in broken.chain(unmatched) {
        diagnostics.push(Diagnostic::note(message).help("check that the statement is this problem's"));
    }
    Ok(Ok(inference.tables))
}

/// Returns the formats to make inputs from, with the constraints of `--where` added. If none can be inferred, it falls
/// back on formats that vary the samples.
pub fn inferred_inputs(
    evidence: &mut Evidence,
    boldness: &[Boldness],
    problem: &Problem,
    diagnostics: &Diagnostics,
) -> Result<Vec<InferredInput>> {
    let tables: Vec<(InputTable, Boldness)> = match infer_tables(evidence, boldness, problem, diagnostics)? {
        Ok(tables) => tables.into_iter().zip(boldness.iter().copied()).collect(),
        Err(not_understood) => {
            let fault = not_understood_error(&not_understood);
            let tables: Vec<_> =
                evidence.samples.iter().filter_map(|it| evidence.variations_of(it)).take(MAX_VARIED_SAMPLES).collect();
            if tables.is_empty() {
                let table = not_understood.partial.to_toml();
                let help = format!("finish this table by hand, and put it in problem.toml:\n{}", table.trim_end());
                return Err(fault.help(help).into());
            }
            let help = "the inputs only vary the values of a sample; `grader infer` prints a table to finish by hand";
            diagnostics.push(fault.help(help).into_warning());
            tables.into_iter().map(|table| (table, Boldness::Cautious)).collect()
        }
    };
    let spanned = |text: &String| SpannedText { text: text.clone(), source: None };
    let parse = |(table, boldness): (InputTable, Boldness)| -> Result<InferredInput> {
        let constraints = table.constraint_texts().iter().map(spanned).collect();
        let declared = DeclaredInput::new(spanned(&table.format), constraints)?;
        let input = Arc::new(declared).narrowed(evidence.wanted.iter().map(spanned).collect())?;
        Ok(InferredInput { input, table, boldness, sources: evidence.sources() })
    };
    // `--where` may rule out the narrower formats and still leave a wider one.
    let mut parsed: Vec<Result<InferredInput>> = tables.into_iter().map(parse).collect();
    if parsed.iter().any(Result::is_ok) {
        parsed.retain(Result::is_ok);
    }
    parsed.into_iter().collect()
}

pub fn not_understood_error(not_understood: &NotUnderstood) -> Diagnostic {
    let NotUnderstood { sample, line_number, line, .. } = not_understood;
    let line = text::clip(&text::escape(line), 60);
    Diagnostic::error(format!(
        "the input format could not be inferred: line {line_number} of the test {sample}, `{line}`, was not understood"
    ))
}
