//! Checks a problem's tests for a setter's mistakes. Some checks are left out for a package (a problem in another
//! tool's format) whose tests that tool has already finalised.

use std::collections::HashMap;
use std::sync::Arc;

use crate::base::files::Hash;
use crate::base::{Diagnostic, Error, Result, text};
use crate::judge::schedule::{self, Submission};
use crate::judge::{Engine, PreparedProblem, Worker};

/// Generates and validates every input, even those that no solution will reach. Also warns of duplicate tests, and of
/// tests that are in no group.
pub fn check_tests(engine: &Engine<'_>, submissions: &[Submission]) -> Result<()> {
    let prepared_problems: Vec<&PreparedProblem> = submissions
        .chunk_by(|a, b| Arc::ptr_eq(&a.prepared, &b.prepared))
        .map(|same_problem| &*same_problem[0].prepared)
        .filter(|prepared| prepared.problem.check_supported().is_ok())
        .collect();
    let tests: Vec<(&PreparedProblem, usize)> = prepared_problems
        .iter()
        .flat_map(|&prepared| (0..prepared.problem.tests.len()).map(move |index| (prepared, index)))
        .collect();
    let mut audits = schedule::map(engine, &tests, "checking the tests", |worker, &(prepared, index)| {
        audit_test(worker, prepared, index)
    })?
    .into_iter();
    for PreparedProblem { problem, .. } in prepared_problems {
        let mut by_hash: HashMap<Hash, &str> = HashMap::new();
        let mut duplicates = Vec::new();
        for (test, audit) in problem.tests.iter().zip(audits.by_ref()) {
            match audit {
                Ok((hash, warnings)) => {
                    duplicates.extend(by_hash.insert(hash, &test.name).map(|twin| format!("{twin} and {}", test.name)));
                    engine.diagnostics.extend(warnings);
                }
                // The solutions that need the missing toolchain are skipped, and the reason is reported then.
                Err(Error::NoToolchain { .. }) => {}
                Err(error) => engine.diagnostics.push(error),
            }
        }
        let warn = |message: String, help: &str| {
            engine.diagnostics.push(Diagnostic::warning(message).in_file(&problem.source).help(help))
        };
        // Packages repeat tests on purpose, to have them in several groups.
        if !duplicates.is_empty() && !problem.package.is_finalized {
            warn(format!("duplicate tests: {} have the same input", text::list(duplicates)), "remove one of each pair");
        }
        let ungrouped: Vec<&String> =
            problem.tests.iter().filter(|test| test.groups.is_empty()).map(|test| &test.name).collect();
        if !ungrouped.is_empty() && !problem.groups.is_empty() {
            let help = "add them to a group's `tests`; a group may be worth 0 points";
            warn(format!("tests in no group earn no points: {}", text::list(ungrouped)), help);
        }
    }
    Ok(())
}

/// Returns the hash of the test's input, and any warnings.
fn audit_test(worker: &mut Worker<'_>, prepared: &PreparedProblem, index: usize) -> Result<(Hash, Vec<Diagnostic>)> {
    let (problem, input) = (&prepared.problem, prepared.input(worker, index)?);
    let (test, hash) = (&problem.tests[index], input.hash()?);
    let warning = |message: String, help: &str| Diagnostic::warning(message).in_file(&problem.source).help(help);
    let mut warnings = Vec::new();
    // A generated input is made again, to see that it comes out the same. Of those that are not kept as files, only the
    // first of each `[[generate]]` entry is checked, since checking all would double the cost.
    let is_worth_regenerating = test.name.ends_with("-1") || test.input_file.is_some();
    if test.recipe.is_some() && !problem.package.is_finalized && is_worth_regenerating {
        let mut fresh_hash = || prepared.generate(worker, test).and_then(|fresh| prepared.fingerprint(worker, &fresh));
        let fresh = fresh_hash()?;
        // If two new inputs agree with each other but not with the file, the generator has changed since then.
        if fresh != hash && test.input_file.as_ref().is_some_and(|file| file.exists()) && fresh_hash()? == fresh {
            let message = "this saved input is out of date: its generator now produces a different one";
            warnings.push(Diagnostic::warning(message).in_file(problem.place_of(test)).help("run `grader regen`"));
        } else if fresh != hash {
            let message = format!("the generator of {} is not deterministic: it gave two different inputs", test.name);
            warnings.push(warning(message, "seed its random numbers from its arguments alone"));
        }
    }
    for part in prepared.wrong_checksums(worker, index)? {
        let message = format!("the {part} of {} does not have the hash that the package states", test.name);
        warnings.push(warning(message, "its programs have changed, or give other bytes on this machine"));
    }
    if problem.output.checker.is_some() && problem.output.interactor.is_none() && problem.output.answers_are_outputs {
        let answer = prepared.answer(worker, index)?;
        let objection =
            prepared.rejection_of_output(worker, &test.name, &input, &answer, &prepared.cleaned(worker, &answer)?);
        // A checker may expect the answer file in a form of its own, and then fail on it as an output.
        if let Ok(Some(objection)) = objection {
            let message = format!("the checker rejects the answer of {} itself: {}", test.name, objection.message);
            let fault = Diagnostic::error(message).in_file(&test.answer_file).help("correct the answer or the checker");
            // In a package, an answer file need only be data for the checker.
            warnings.push(if problem.package.is_read_only { fault.into_warning() } else { fault });
        }
    }
    Ok((hash, warnings))
}
