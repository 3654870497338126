//! `grader regen --check` on a package of another tool: do its programs still give the tests that it has?

use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::judge::{Bench, Data, Engine, Worker};
use crate::model::{Change, Event, Regenerated};
use crate::schedule;

pub fn recheck(
    engine: &Engine<'_>,
    bench: &Bench,
    is_check: bool,
    on_event: &mut dyn FnMut(Event<'_>),
) -> Result<Regenerated> {
    let problem = &bench.problem;
    if !is_check {
        let help = "pass --check to compare its tests with what its programs give; what it lacks is made in the cache";
        return Err(Diagnostic::error("this package is in another tool's format, so nothing is written into it")
            .in_file(&problem.source)
            .help(help)
            .into());
    }
    let indices: Vec<usize> = (0..problem.tests.len()).collect();
    let changes =
        schedule::map(engine, &indices, &problem.id, on_event, |worker, &index| differences(worker, bench, index))?;
    Ok(Regenerated {
        is_writable: false,
        problem: problem.id.clone(),
        tests: indices.len(),
        changes: changes.into_iter().collect::<Result<Vec<_>>>()?.concat(),
    })
}

fn differences(worker: &mut Worker<'_>, bench: &Bench, index: usize) -> Result<Vec<Change>> {
    let (problem, test) = (&bench.problem, &bench.problem.tests[index]);
    bench.build_referees(worker)?;
    let (input, answer) = (bench.input(worker, index)?, bench.answer(worker, index)?);
    let mut changes = Vec::new();
    let mut note = |file: &std::path::Path, detail: String| {
        changes.push(Change { problem: problem.id.clone(), file: file.to_owned(), is_new: false, detail })
    };
    for part in bench.wrong_checksums(worker, index)? {
        note(&problem.source, format!("the {part} of {} has another hash", test.name));
    }
    if let Some(file) = test.input_file.as_ref().filter(|file| test.recipe.is_some() && file.exists()) {
        let fresh = bench.generate(worker, test)?;
        if bench.fingerprint(worker, &fresh)? != bench.fingerprint(worker, &Data::File(file.clone()))? {
            note(file, "its generator gives another".to_owned());
        }
    }
    if test.answer_file.exists() && problem.uses_answers() {
        let objection = bench.objection_to_reference(worker, &test.name, &input, &answer)?;
        objection.into_iter().for_each(|objection| note(&test.answer_file, objection));
    }
    Ok(changes)
}
