//! Runs each problem's reference first. A test that it fails is probably wrong, and would cost everyone points.

use std::sync::Arc;

use super::journal::Journal;
use super::journal_cache::{JournalCache, ProblemFingerprint, SubmissionKeys};
use crate::base::{Diagnostic, Result, text};
use crate::exec::SandboxLevel;
use crate::judge::schedule::{self, Submission};
use crate::judge::{Engine, PreparedProblem};
use crate::model::{Problem, Program, SubmissionResult, Verdict};

/// Returns the ids of the problems whose reference does not pass every test. Nobody gets a grade for those.
pub fn check(
    engine: &Engine<'_>,
    problems: &[Arc<PreparedProblem>],
    fingerprints: &[ProblemFingerprint],
    sandbox: SandboxLevel,
    journal: &mut Journal,
) -> Result<Vec<String>> {
    let (mut references, mut keys) = (Vec::new(), Vec::new());
    for (prepared, problem_fingerprint) in problems.iter().zip(fingerprints) {
        let problem = &prepared.problem;
        for program in right_programs(problem) {
            let reference = Submission {
                name: problem.name_of(program),
                stop_at_failure: false,
                belongs_to_problem: true,
                ..Submission::new(prepared.clone(), program.clone())
            };
            let fingerprint =
                engine.compiler.fingerprint(program, &problem.run.profile, engine.file_access_for(program, true));
            keys.push(
                fingerprint.ok().and_then(|it| SubmissionKeys::new(&reference, it, problem_fingerprint, sandbox)),
            );
            references.push(reference);
        }
    }
    let mut failed = Vec::new();
    schedule::judge_all(engine, &references, &JournalCache::new(engine, journal, keys), &mut |index, result| {
        if let Some(fault) = fault_of(&result) {
            failed.push(result.problem);
            engine.diagnostics.push(fault.in_file(&references[index].prepared.problem.source).urgent());
        }
    })?;
    Ok(failed)
}

/// The reference, and the accepted solutions that show a driver to work.
pub fn right_programs(problem: &Problem) -> impl Iterator<Item = &Program> {
    let has_drivers = problem.driver_files().next().is_some();
    let accepted = problem.solutions.iter().filter(move |it| has_drivers && it.expected.permitted == [Verdict::Ac]);
    let others = accepted.map(|it| &it.program).filter(|&it| Some(it) != problem.reference.as_ref());
    problem.reference.iter().chain(others)
}

fn fault_of(result: &SubmissionResult) -> Option<Diagnostic> {
    let failed = result.tests.iter().filter(|test| !matches!(test.verdict, Verdict::Ac | Verdict::Skip));
    let failed = text::list(failed.map(|test| format!("{} ({})", test.name, test.verdict)));
    let reference = &result.submission;
    let unchecked = |fault: &str| {
        Diagnostic::error(format!(
            "the reference {reference} {fault}, so the tests cannot be checked, and this problem has no grades"
        ))
        .help("`grader run` shows why; to trust the tests as they are, remove `reference` from the problem")
    };
    Some(match result.verdict {
        Verdict::Ac => return None,
        Verdict::Ce => unchecked("does not compile"),
        _ if failed.is_empty() => unchecked("could not be run"),
        _ => Diagnostic::error(format!("the reference {reference} fails {failed}, so this problem has no grades"))
            .help("a wrong test or limit would cost students points; `grader run` shows the failure"),
    })
}
