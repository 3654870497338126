//! Keeps a counterexample as a test, for `--save`.

use std::path::PathBuf;

use super::StressArgs;
use crate::base::{Diagnostic, Result, files};
use crate::commands::cli::rerun::{command_line, flag_words, path_argument};
use crate::compile;
use crate::judge::schedule::Submission;
use crate::judge::{Engine, Name, NewTest};
use crate::model::Counterexample;

/// Returns the path of the new test's input file. With no reference, the input is saved without an answer.
///
/// A test judges every later solution, so it must be valid. An input that may not be is left for the user to add.
pub fn save(
    args: &StressArgs,
    engine: &Engine<'_>,
    submission: &Submission,
    found: &Counterexample,
) -> Result<Option<PathBuf>> {
    let problem = &submission.prepared.problem;
    let is_confirmed = found.validity.doubts().is_none();
    let (input, answer) = match is_confirmed || found.is_from_inferred_format {
        true => (&found.failure.input, found.failure.expected.as_deref()),
        false => (&found.original, found.original_answer.as_deref()),
    };
    if answer.is_none() && problem.uses_answers() && !problem.lacks_a_reference() {
        engine
            .diagnostics
            .push(Diagnostic::warning("nothing is saved: the reference gave no answer, and a test needs one"));
        return Ok(None);
    } else if !is_confirmed && found.is_from_inferred_format {
        let answer = answer.map(|answer| engine.keep_in_cache(answer)).transpose()?;
        let is_a_source = compile::language_of(&submission.program, &problem.run.profile)?.is_some();
        let start = vec!["grader".to_owned(), "add".to_owned(), path_argument(&found.files[0])];
        let problem = args.target.problem.as_deref().unwrap_or(if is_a_source { &args.file } else { &problem.folder });
        let flags =
            flag_words([("--answer", answer.as_deref().map(path_argument)), ("-p", Some(path_argument(problem)))]);
        let warning = Diagnostic::warning("nothing is saved, because the problem may not allow this input");
        engine.diagnostics.push(warning.help(format!("if it does, run: {}", command_line([start, flags].concat()))));
        return Ok(None);
    } else if !is_confirmed {
        engine.diagnostics.push(Diagnostic::note("the original input is saved, because the shrunk one may be invalid"));
    }
    let name = Name::Numbered(if problem.lacks_a_reference() { "stress-unanswered" } else { "stress" });
    let folder = submission.program.path().map_or(files::working_folder(), files::parent);
    Ok(NewTest { name, input, answer }.save(engine, problem, folder)?.pop())
}
