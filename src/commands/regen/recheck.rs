//! Checks that the programs of a package (a problem in another tool's format, such as Kattis's or Polygon's) still
//! produce the tests that it contains. Nothing is written into it.

use crate::base::{Diagnostic, Result};
use crate::judge::{Engine, PreparedProblem, TestData, Worker, schedule};
use crate::model::{Change, Regenerated};

/// Lists the package's files that are out of date. Fails without `--check`.
pub fn recheck(engine: &Engine<'_>, prepared: &PreparedProblem, is_check: bool) -> Result<Regenerated> {
    let problem = &prepared.problem;
    if !is_check {
        let help =
            "pass --check to compare its tests with what its programs give; missing files are generated in the cache";
        let error = Diagnostic::error("this package is in another tool's format, so nothing is written into it");
        return Err(error.in_file(&problem.source).help(help).into());
    }
    let indices: Vec<usize> = (0..problem.tests.len()).collect();
    let changes = schedule::map(engine, &indices, &problem.id, |worker, &index| differences(worker, prepared, index))?;
    let changes = changes.into_iter().collect::<Result<Vec<_>>>()?.concat();
    Ok(Regenerated { is_writable: false, problem: problem.id.clone(), tests: indices.len(), changes })
}

/// Compares one test with the hashes that the package states, with its generator, and with the reference solution.
fn differences(worker: &mut Worker<'_>, prepared: &PreparedProblem, index: usize) -> Result<Vec<Change>> {
    let (problem, test) = (&prepared.problem, &prepared.problem.tests[index]);
    prepared.build_checker_and_interactor(worker)?;
    let input = prepared.input(worker, index)?;
    prepared.require_valid(worker, test, &input)?;
    let answer = prepared.answer(worker, index)?;
    let mut changes = Vec::new();
    let mut add_change = |file: &std::path::Path, detail: String| {
        changes.push(Change { problem: problem.id.clone(), file: file.to_owned(), is_new: false, detail })
    };
    for part in prepared.wrong_checksums(worker, index)? {
        add_change(&problem.source, format!("the {part} of {} does not match the package's hash", test.name));
    }
    if let Some(file) = test.input_file.as_ref().filter(|file| test.recipe.is_some() && file.exists()) {
        let fresh = prepared.generate(worker, test)?;
        if prepared.fingerprint(worker, &fresh)? != prepared.fingerprint(worker, &TestData::File(file.clone()))? {
            add_change(file, "its generator now produces a different input".to_owned());
        }
    }
    if test.answer_file.exists() && problem.uses_answers() {
        let objection = prepared.objection_of_reference(worker, &test.name, &input, &answer)?;
        if let Some(objection) = objection {
            add_change(&test.answer_file, objection);
        }
    }
    Ok(changes)
}
