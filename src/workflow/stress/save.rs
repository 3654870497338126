//! `--save`: a counterexample becomes a test.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::files::{self, PendingWrite};
use crate::judge::Engine;
use crate::model::{Counterexample, Problem};

/// Gives the input's file. It replaces nothing.
pub fn save(engine: &Engine<'_>, problem: &Problem, beside: &Path, found: &Counterexample) -> Result<Option<PathBuf>> {
    let failure = &found.failure;
    if failure.expected.is_none() && problem.uses_answers() {
        engine
            .diagnostics
            .push(Diagnostic::warning("nothing is saved: the reference gave no answer, and a test needs one"));
        return Ok(None);
    }
    if !found.is_validated {
        engine.diagnostics.push(
            Diagnostic::warning("nothing has checked that the saved test keeps the constraints")
                .help("read it, and delete it if it does not"),
        );
    }
    let is_read_only =
        problem.is_read_only || problem.tests_folder.starts_with(engine.cache.root()) || problem.tests_folder.is_file();
    let folder = if is_read_only { beside.join("tests") } else { problem.tests_folder.clone() };
    if is_read_only {
        let help = format!(
            "judge it with -p {}; `grader init DIR` gives you a copy of a bundled problem to add tests to",
            files::shown(&folder)
        );
        engine.diagnostics.push(
            Diagnostic::note("this problem's own tests cannot be added to, so the test is saved apart").help(help),
        );
    }
    let uses_ans = !is_read_only && problem.tests.iter().any(|test| files::extension_of(&test.answer_file) == "ans");
    let taken: Vec<String> = files::children(&folder).iter().map(|path| files::stem_of(path).to_lowercase()).collect();
    let mut number = 1;
    loop {
        let name = format!("stress-{number}");
        let input = folder.join(format!("{name}.in"));
        if std::fs::read(&input).is_ok_and(|saved| saved == failure.input) {
            return Ok(Some(input));
        }
        if !taken.contains(&name) && problem.tests.iter().all(|test| test.name != name) {
            // The answer first: an answer alone is ignored, and an input alone is an error.
            let answer = failure.expected.as_ref().map(|answer| {
                PendingWrite::new(&input.with_extension(if uses_ans { "ans" } else { "out" }), &answer[..])
            });
            let pending: Vec<PendingWrite> =
                answer.into_iter().chain([PendingWrite::new(&input, &failure.input[..])]).collect::<Result<_>>()?;
            return pending.into_iter().try_for_each(PendingWrite::commit).map(|()| Some(input));
        }
        number += 1;
    }
}
