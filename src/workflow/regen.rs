//! `grader regen`: expected outputs from the reference.
//!
//! A problem's new files are all made, then all written beside their targets, and only then renamed
//! into place. So a failure or an interruption before that last step changes nothing.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Environment, folders_of, recheck};
use crate::diagnostic::Diagnostic;
use crate::error::{Context, Error, Result};
use crate::files::{self, PendingWrite};
use crate::judge::{Bench, Data, Engine, Worker};
use crate::load::lock;
use crate::model::{Change, CompareMode, Event, LockedTest, Regenerated, Test};
use crate::{schedule, text};

#[derive(Clone, Copy)]
pub struct Mode {
    pub check: bool,
    pub force: bool,
}

/// One test's files as they should be.
struct Remade {
    locked: Option<LockedTest>,
    /// Each change, with the file that holds its content meanwhile.
    writes: Vec<(Change, PathBuf)>,
}

pub fn regen(
    environment: &Environment<'_>,
    paths: &[PathBuf],
    mode: Mode,
    on_event: &mut dyn FnMut(Event<'_>),
) -> Result<Vec<Regenerated>> {
    let problems = environment.select_tests(environment.loader().load_all(paths))?;
    let engine = environment.engine(problems.iter().flat_map(folders_of))?;
    let mut done = Vec::new();
    for problem in problems {
        let regenerated = match problem.is_read_only {
            true => recheck::recheck(&engine, &Bench::validating(problem), mode.check, on_event),
            false => regen_problem(&engine, &Bench::new(problem), mode, environment.options.only.is_empty(), on_event),
        };
        match regenerated {
            Ok(regenerated) => done.push(regenerated),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => environment.diagnostics.push(error),
        }
    }
    Ok(done)
}

fn regen_problem(
    engine: &Engine<'_>,
    bench: &Bench,
    mode: Mode,
    all_tests: bool,
    on_event: &mut dyn FnMut(Event<'_>),
) -> Result<Regenerated> {
    let problem = &bench.problem;
    let holding = engine.cache.temporary_folder()?;
    let failed = AtomicBool::new(false);
    let tests: Vec<(usize, &Test)> = problem.tests.iter().enumerate().collect();
    let remade = schedule::map(engine, &tests, &problem.id, on_event, |worker, &(index, test)| {
        let remade = (!failed.load(Ordering::Relaxed))
            .then(|| remake(worker, bench, test, mode, &holding.path().join(index.to_string())));
        remade.map(|remade| remade.inspect_err(|_| failed.store(true, Ordering::Relaxed)))
    })?;
    let remade: Vec<Remade> = remade.into_iter().flatten().collect::<Result<_>>()?;

    let _only_writer = if mode.check || remade.iter().all(|test| test.writes.is_empty()) {
        None
    } else {
        Some(claim(&problem.tests_folder, engine)?)
    };
    let old_lock = lock::read(&problem.tests_folder)?;
    let mut new_lock = if all_tests { BTreeMap::new() } else { old_lock.clone() };
    new_lock.extend(
        problem.tests.iter().zip(&remade).filter_map(|(test, remade)| Some((test.name.clone(), remade.locked?))),
    );
    let mut writes: Vec<(Change, PathBuf)> = remade.into_iter().flat_map(|remade| remade.writes).collect();
    // Right answers that have no record yet get one, but are no reason for a check to fail.
    let lock_is_wrong = old_lock.iter().any(|(name, locked)| new_lock.get(name) != Some(locked))
        || problem
            .tests
            .iter()
            .any(|test| test.recipe.is_some() && problem.uses_answers() && !old_lock.contains_key(&test.name));
    if new_lock != old_lock && (!mode.check || lock_is_wrong || !writes.is_empty()) {
        let (file, content) = (lock::path(&problem.tests_folder), holding.path().join("lock"));
        files::write_new(&content, lock::render(&new_lock).as_bytes())?;
        writes.push((
            Change { problem: problem.id.clone(), is_new: !file.exists(), file, detail: String::new() },
            content,
        ));
    }
    if !mode.check {
        let pend = |(change, content): &(Change, PathBuf)| {
            PendingWrite::new(&change.file, File::open(content).on_path("read", content)?)
        };
        let pending = writes.iter().map(pend).collect::<Result<Vec<_>>>()?;
        engine.cancel.check()?;
        pending.into_iter().try_for_each(PendingWrite::commit)?;
    }
    Ok(Regenerated {
        is_writable: true,
        problem: problem.id.clone(),
        tests: problem.tests.len(),
        changes: writes.into_iter().map(|(change, _)| change).collect(),
    })
}

/// Waits for any other `regen` that is writing here, and clears what a killed one left.
fn claim(tests_folder: &Path, engine: &Engine<'_>) -> Result<File> {
    let folder =
        fs::create_dir_all(tests_folder).and_then(|()| File::open(tests_folder)).on_path("write in", tests_folder)?;
    files::lock_exclusively(&folder, &engine.cancel)?;
    for entry in walkdir::WalkDir::new(tests_folder)
        .into_iter()
        .flatten()
        .filter(|entry| files::name_of(entry.path()).starts_with(files::PENDING_PREFIX))
    {
        let _ = fs::remove_file(entry.path());
    }
    Ok(folder)
}

fn remake(worker: &mut Worker<'_>, bench: &Bench, test: &Test, mode: Mode, holding: &Path) -> Result<Remade> {
    let problem = &bench.problem;
    let mut writes = Vec::new();
    let mut write = |file: &Path, content: &Data, detail: String| -> Result<()> {
        if let Some(archive) =
            test.archive.as_deref().or(Some(problem.tests_folder.as_path()).filter(|tests| tests.is_file()))
        {
            return Err(Diagnostic::error(format!(
                "the test {} needs a new answer, and a zip cannot be written to",
                test.name
            ))
            .in_file(archive)
            .help("unpack it")
            .into());
        }
        let held = holding.with_extension(writes.len().to_string());
        content.copy_to(&held)?;
        writes.push((
            Change { problem: problem.id.clone(), file: file.to_owned(), is_new: !file.exists(), detail },
            held,
        ));
        Ok(())
    };
    let source = match (&test.recipe, &test.input_file) {
        (None, Some(file)) => Data::File(file.clone()),
        _ => bench.generate(worker, test)?,
    };
    let input = bench.cleaned_input(worker, &source)?;
    bench.require_valid(worker, test, &input)?;
    let input_hash = input.hash()?;
    let fingerprint_of = |worker: &Worker<'_>, file: &Path| {
        file.exists().then(|| bench.fingerprint(worker, &Data::File(file.to_owned()))).transpose()
    };
    if let (Some(_), Some(kept)) = (&test.recipe, &test.input_file)
        && let old_hash = fingerprint_of(worker, kept)?
        && old_hash != Some(input_hash)
    {
        if !mode.force
            && problem.uses_answers()
            && old_hash.is_some()
            && old_hash != problem.lock.get(&test.name).map(|locked| locked.input)
        {
            let fault = Diagnostic::error("this input was not written by `regen`, and its generator would replace it")
                .in_file(kept);
            return Err(fault.help("rename it, or pass --force").into());
        }
        write(kept, &input, String::new())?;
    }

    if !problem.uses_answers() {
        return Ok(Remade { locked: None, writes });
    }
    let output = bench.solve(worker, &input, |limits| limits, &test.name)?;
    require_accepted(worker, bench, test, &input, &output)?;
    let mut answer_hash = bench.fingerprint(worker, &output)?;
    let Some(old_hash) = fingerprint_of(worker, &test.answer_file)? else {
        write(&test.answer_file, &output, String::new())?;
        return Ok(Remade { locked: Some(LockedTest { input: input_hash, answer: answer_hash }), writes });
    };
    let must_be_exact = problem.comparison(&test.name).mode == CompareMode::Exact;
    if old_hash != answer_hash || must_be_exact {
        let objection =
            match bench.objection_to(worker, &test.name, &input, &Data::File(test.answer_file.clone()), &output) {
                // The checker has just accepted the new answer, so what it fails on is the old one.
                Err(Error::Invalid(_)) if problem.checker.is_some() => {
                    Some("the checker fails on the old answer".to_owned())
                }
                objection => objection?,
            };
        match (objection, text::is_sample(&test.name) && !mode.force) {
            (Some(objection), true) => {
                let fault = Diagnostic::error(format!("the reference disagrees with this sample answer: {objection}"))
                    .in_file(&test.answer_file);
                return Err(fault.help("fix the reference, or pass --force if the sample is wrong").into());
            }
            (None, true) => answer_hash = old_hash,
            (None, false) if old_hash == answer_hash => {}
            (objection, false) => {
                let detail = objection.map_or(
                    if problem.checker.is_some() { "" } else { "the same but for layout or rounding" }.to_owned(),
                    |objection| match objection.split_once(", got ") {
                        Some((before, after)) => format!("{}, now {after}", before.replacen("expected", "was", 1)),
                        None => objection.split(':').next().unwrap_or_default().to_owned(),
                    },
                );
                write(&test.answer_file, &output, detail)?;
            }
        }
    }
    Ok(Remade { locked: Some(LockedTest { input: input_hash, answer: answer_hash }), writes })
}

/// An answer that the checker rejects, taken as an output, comes from a wrong reference.
fn require_accepted(worker: &mut Worker<'_>, bench: &Bench, test: &Test, input: &Data, answer: &Data) -> Result<()> {
    let problem = &bench.problem;
    let objection =
        match problem.checker.as_ref().map(|_| bench.objection_to(worker, &test.name, input, answer, answer)) {
            None | Some(Err(Error::NoToolchain { .. })) => None,
            Some(objection) => objection?,
        };
    objection.map_or(Ok(()), |objection| {
        let fault =
            Diagnostic::error(format!("the checker rejects the reference's output on {}: {objection}", test.name));
        Err(fault.in_file(&problem.source).help("correct the reference or the checker").into())
    })
}
