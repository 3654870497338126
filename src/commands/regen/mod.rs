//! `grader regen` generates test inputs, and writes the expected outputs (the answers) by running the reference, which
//! is the problem's trusted solution.
//!
//! A problem's new files are all made in a staging folder, then all copied next to their targets, and only then renamed
//! into place. So a failure or an interruption before that last step changes nothing.
//!
//! The file `tests.lock` in the tests folder records the hashes of each test's input and answer, as a `LockedTest`.
//! That is how `regen` tells its own files, which it may replace, from those that the user has written or edited.

mod recheck;

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;

use super::cli::flags::{JudgingArgs, PathArgs};
use super::cli::{Console, ExitStatus};
use crate::base::files::{self, Hash, IfPresent, PendingWrite};
use crate::base::{Context, Diagnostic, Error, Result, text};
use crate::judge::environment::{Environment, Options, Purpose};
use crate::judge::{Engine, PreparedProblem, TestData, Worker, schedule};
use crate::load::lock;
use crate::model::{Change, CompareMode, Difference, LockedTest, Regenerated, Test};
use crate::report::json::Body;
use crate::report::terminal;

pub const EXAMPLES: &str = "\
Examples:
  grader regen problems/sum         write its expected outputs
  grader regen --check              see whether all are current";

#[derive(Args)]
pub struct RegenArgs {
    #[command(flatten)]
    pub paths: PathArgs,
    /// Write nothing, and exit 1 if anything would change
    #[arg(long)]
    pub check: bool,
    /// Also replace sample answers and hand-written inputs, keeping .bak copies
    #[arg(long)]
    pub force: bool,
    /// Only the tests whose names match; repeatable
    #[arg(long, value_name = "GLOB", value_hint = clap::ValueHint::Other)]
    pub only: Vec<String>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

struct RegeneratedTest {
    locked: Option<LockedTest>,
    writes: Vec<PlannedWrite>,
}

/// A file that will be written once all of the problem's tests have been made.
struct PlannedWrite {
    change: Change,
    /// The temporary file that holds the new content until then.
    content: PathBuf,
    if_present: IfPresent,
    /// False for a symbolic link that has the right content now, but may lose it when its target is rewritten.
    is_needed: bool,
}

/// An error in one problem is reported, and the others are still done.
fn regen(environment: &Environment<'_>, args: &RegenArgs) -> Result<Vec<Regenerated>> {
    let problems = environment.prepare(environment.loader().load_all(&args.paths.paths), Purpose::MaintainTests)?;
    let engine = environment.engine(problems.iter().map(|prepared| &prepared.problem), [])?;
    let mut done = Vec::new();
    for prepared in problems {
        let regenerated = match prepared.problem.package.is_read_only {
            true => recheck::recheck(&engine, &prepared, args.check),
            false => regen_problem(&engine, &prepared, args),
        };
        match regenerated {
            Ok(regenerated) => done.push(regenerated),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => environment.diagnostics.push(error),
        }
    }
    Ok(done)
}

fn regen_problem(engine: &Engine<'_>, prepared: &PreparedProblem, args: &RegenArgs) -> Result<Regenerated> {
    let mut staging = engine.cache.temporary_folder()?;
    let regenerated = remake_and_write(engine, prepared, args, staging.path());
    // Removing thousands of files would keep Ctrl-C waiting. The next grader that closes the cache removes them.
    staging.disable_cleanup(matches!(regenerated, Err(Error::Cancelled)));
    regenerated
}

/// Makes every test in the folder `staging` first, so that the user's files change only if all of them can be made.
fn remake_and_write(
    engine: &Engine<'_>,
    prepared: &PreparedProblem,
    args: &RegenArgs,
    staging: &Path,
) -> Result<Regenerated> {
    let problem = &prepared.problem;
    for sample in problem.data.left_out.iter().filter(|test| text::is_sample(&test.name) && test.answer_file.exists()) {
        prepared.require_reference_passes(&mut engine.worker(), sample)?;
    }
    let failed = AtomicBool::new(false);
    let tests: Vec<(usize, &Test)> = problem.tests.iter().enumerate().collect();
    let remade = schedule::map(engine, &tests, &problem.id, |worker, &(index, test)| {
        // Once a test has failed, nothing will be written, so the rest are skipped.
        if failed.load(Ordering::Relaxed) {
            return None;
        }
        let remade = remake(worker, prepared, test, args, &staging.join(index.to_string()));
        Some(remade.inspect_err(|_| failed.store(true, Ordering::Relaxed)))
    })?;
    let remade: Vec<RegeneratedTest> = remade.into_iter().flatten().collect::<Result<_>>()?;

    let locked: Vec<Option<LockedTest>> = remade.iter().map(|remade| remade.locked).collect();
    let mut writes = without_needless_links(remade.into_iter().flat_map(|remade| remade.writes).collect());
    let updated = |old_lock: &BTreeMap<String, LockedTest>| {
        let mut lock = if args.only.is_empty() { BTreeMap::new() } else { old_lock.clone() };
        lock.extend(
            problem.tests.iter().zip(&locked).filter_map(|(test, locked)| Some((test.name.clone(), (*locked)?))),
        );
        lock
    };
    let mut old_lock = lock::read(&problem.data.folder)?;
    let will_write = !args.check && (!writes.is_empty() || updated(&old_lock) != old_lock);
    let _only_writer = will_write.then(|| files::lock_folder(&problem.data.folder, &engine.cancel)).transpose()?;
    if will_write {
        files::remove_pending_files(&problem.data.folder);
        // Another grader may have written it while this one waited.
        old_lock = lock::read(&problem.data.folder)?;
    }
    let new_lock = updated(&old_lock);
    let hashes = |locked: &LockedTest| (locked.input, locked.answer);
    let record_has_changed =
        old_lock.iter().any(|(name, locked)| new_lock.get(name).map(hashes) != Some(hashes(locked)));
    let generated_test_lacks_record = problem.uses_answers()
        && problem.tests.iter().any(|test| test.recipe.is_some() && !old_lock.contains_key(&test.name));
    // A hand-written test with a right answer gets a record too, but the lack of one is no reason for a check to fail.
    let lock_is_outdated = record_has_changed || generated_test_lacks_record;
    if new_lock != old_lock && (!args.check || lock_is_outdated || !writes.is_empty()) {
        let (file, content) = (lock::path(&problem.data.folder), staging.join("lock"));
        files::write_with_parents(&content, lock::render(&new_lock).as_bytes())?;
        let change = Change { problem: problem.id.clone(), is_new: !file.exists(), file, detail: String::new() };
        writes.push(PlannedWrite { change, content, if_present: IfPresent::Replace, is_needed: true });
    }
    if !args.check {
        let copy_next_to_target = |write: &PlannedWrite| {
            engine.cancel.check()?;
            PendingWrite::unsynced(&write.change.file, File::open(&write.content).on_path("read", &write.content)?)
        };
        let pending = writes.iter().map(copy_next_to_target).collect::<Result<Vec<_>>>()?;
        PendingWrite::sync_all(&pending)?;
        engine.cancel.check()?;
        for (pending, write) in pending.into_iter().zip(&writes) {
            engine.diagnostics.extend(pending.commit(write.if_present)?);
        }
    }
    Ok(Regenerated {
        is_writable: true,
        problem: problem.id.clone(),
        tests: problem.tests.len(),
        changes: writes.into_iter().map(|write| write.change).collect(),
    })
}

/// Drops the writes to symbolic links whose targets will have the right content. Any other link is replaced by a file.
fn without_needless_links(mut writes: Vec<PlannedWrite>) -> Vec<PlannedWrite> {
    let is_link = |write: &PlannedWrite| write.change.file.is_symlink();
    if !writes.iter().any(is_link) {
        return writes;
    }
    let real_path = |write: &PlannedWrite| dunce::canonicalize(&write.change.file).ok();
    let to_files = writes.iter().filter(|write| !is_link(write));
    let new_content: HashMap<PathBuf, PathBuf> =
        to_files.filter_map(|write| Some((real_path(write)?, write.content.clone()))).collect();
    writes.retain(|write| match real_path(write).and_then(|real| new_content.get(&real)).filter(|_| is_link(write)) {
        Some(target_content) => Hash::of_file(target_content).ok() != Hash::of_file(&write.content).ok(),
        None => write.is_needed,
    });
    writes
}

/// Makes one test's input and answer, and works out which of its files must be written. The new contents go into
/// temporary files whose names start with `staging`.
fn remake(
    worker: &mut Worker<'_>,
    prepared: &PreparedProblem,
    test: &Test,
    args: &RegenArgs,
    staging: &Path,
) -> Result<RegeneratedTest> {
    let problem = &prepared.problem;
    let mut writes = Vec::new();
    let old_lock = problem.data.lock.get(&test.name);
    // `if_present` is `None` for a file that is right as it is.
    let mut add_write =
        |file: &Path, content: &TestData, detail: String, if_present: Option<IfPresent>| -> Result<()> {
            if if_present.is_none() && !file.is_symlink() {
                return Ok(());
            }
            // The tests "folder" may itself be a zip file.
            let tests_zip = Some(problem.data.folder.as_path()).filter(|tests| tests.is_file());
            if let Some(archive) = test.archive.as_deref().or(tests_zip) {
                let message = format!("the test {} needs a new answer, and a zip cannot be written to", test.name);
                return Err(Diagnostic::error(message).in_file(archive).help("unpack it").into());
            }
            let staged = staging.with_extension(writes.len().to_string());
            content.copy_to(&staged)?;
            writes.push(PlannedWrite {
                change: Change { problem: problem.id.clone(), file: file.to_owned(), is_new: !file.exists(), detail },
                content: staged,
                if_present: if_present.unwrap_or(IfPresent::Replace),
                is_needed: if_present.is_some(),
            });
            Ok(())
        };
    let source = match (&test.recipe, &test.input_file) {
        (None, Some(file)) => TestData::File(file.clone()),
        _ => prepared.generate(worker, test)?,
    };
    let input = prepared.cleaned_input(worker, &source)?;
    prepared.require_valid(worker, test, &input)?;
    let input_hash = input.hash()?;
    let fingerprint_of = |worker: &Worker<'_>, file: &Path| {
        file.exists().then(|| prepared.fingerprint(worker, &TestData::File(file.to_owned()))).transpose()
    };
    // A test with a recipe is generated. If its input is also kept as a file, that file must match.
    if let (Some(_), Some(input_file)) = (&test.recipe, &test.input_file)
        && let old_hash = fingerprint_of(worker, input_file)?
        && old_hash != Some(input_hash)
    {
        let is_users_file = old_hash.is_some() && old_hash != old_lock.map(|locked| locked.input);
        if is_users_file && !args.force {
            let error = Diagnostic::error("this input was not written by `regen`, and its generator would replace it")
                .in_file(input_file);
            return Err(error.help("rename it, or pass --force").into());
        }
        let is_own_file = !is_users_file && old_lock.is_some_and(|locked| locked.generated);
        add_write(input_file, &input, String::new(), Some(replace_if(is_own_file)))?;
    }
    // An input whose `[[generate]]` entry is gone from `problem.toml` stays marked as generated, so that the grader
    // warns about it until the user changes it.
    let is_left_over = old_lock.is_some_and(|locked| locked.generated && locked.input == input_hash);
    let generated = test.input_file.is_some() && (test.recipe.is_some() || is_left_over);
    let reference = prepared.reference_hash();
    let locked =
        |answer: Hash, written: bool| Some(LockedTest { input: input_hash, answer, generated, written, reference });

    if !problem.uses_answers() {
        return Ok(RegeneratedTest { locked: locked(TestData::empty().hash()?, false).filter(|_| generated), writes });
    }
    let output = prepared.solve(worker, &input, |limits| limits, &test.name)?;
    require_accepted(worker, prepared, test, &input, &output)?;
    let mut answer_hash = prepared.fingerprint(worker, &output)?;
    let Some(old_hash) = fingerprint_of(worker, &test.answer_file)? else {
        add_write(&test.answer_file, &output, String::new(), Some(IfPresent::KeepCopy))?;
        return Ok(RegeneratedTest { locked: locked(answer_hash, true), writes });
    };
    // An old lock does not say who wrote an answer, but nobody writes those of generated tests by hand.
    let is_own_answer = old_lock.is_some_and(|locked| {
        locked.answer == old_hash && (locked.written || (locked.reference.is_none() && test.recipe.is_some()))
    });
    let must_be_exact = problem.comparison(&test.name).mode == CompareMode::Exact;
    if old_hash != answer_hash || must_be_exact {
        // The new output is judged against the old answer. An objection is the reason why it is rejected.
        let old_answer = TestData::File(test.answer_file.clone());
        let objection = match prepared.rejection_of_output(worker, &test.name, &input, &old_answer, &output) {
            // The checker has just accepted the new answer, so what it fails on is the old one.
            Err(Error::Invalid(_)) if problem.output.checker.is_some() => {
                Some(("the checker fails on the old answer".to_owned(), None))
            }
            objection => objection?.map(|finding| (finding.message, finding.difference)),
        };
        // A sample's answer comes from the statement, so it is trusted more than the reference.
        let is_protected_sample = text::is_sample(&test.name) && !args.force;
        match (objection, is_protected_sample) {
            // The user's answer may be for the input's bytes as they are saved, or may lack the reference's prompts.
            (Some(_), _) if !is_own_answer && matches!(prepared.failure_of_reference(worker, test), Ok(None)) => {
                answer_hash = old_hash
            }
            (Some((objection, _)), true) => {
                let error = Diagnostic::error(format!("the reference disagrees with this sample answer: {objection}"))
                    .in_file(&test.answer_file);
                return Err(error.help("fix the reference, or pass --force if the sample is wrong").into());
            }
            (None, true) => answer_hash = old_hash,
            (None, false) if old_hash == answer_hash => {}
            (objection, false) => {
                let only_format_differs = objection.is_none() && problem.output.checker.is_none();
                let detail = match objection {
                    Some((_, Some(Difference { place, sides: Some((was, now)), .. }))) => {
                        format!("{place}: was {was}, now {now}")
                    }
                    Some((_, Some(difference))) => difference.place,
                    Some((message, None)) => message.lines().next().unwrap_or_default().to_owned(),
                    None if only_format_differs => "differs only in white space, rounding or encoding".to_owned(),
                    None => String::new(),
                };
                add_write(&test.answer_file, &output, detail, Some(replace_if(is_own_answer)))?;
                return Ok(RegeneratedTest { locked: locked(answer_hash, true), writes });
            }
        }
    }
    // The answer is right as it is. This plans a write only if the file is a link, whose target may be about to change.
    add_write(&test.answer_file, &TestData::File(test.answer_file.clone()), String::new(), None)?;
    Ok(RegeneratedTest { locked: locked(answer_hash, is_own_answer), writes })
}

fn replace_if(was_written_by_regen: bool) -> IfPresent {
    if was_written_by_regen { IfPresent::Replace } else { IfPresent::KeepCopy }
}

/// Fails if the checker rejects the reference's own output, since the reference or the checker must then be wrong.
fn require_accepted(
    worker: &mut Worker<'_>,
    prepared: &PreparedProblem,
    test: &Test,
    input: &TestData,
    answer: &TestData,
) -> Result<()> {
    let problem = &prepared.problem;
    let checker = problem.output.checker.as_ref();
    let rejection = match checker.map(|_| prepared.rejection_of_output(worker, &test.name, input, answer, answer)) {
        None | Some(Err(Error::NoToolchain { .. })) => None,
        Some(rejection) => rejection?,
    };
    let Some(rejection) = rejection else { return Ok(()) };
    let message = format!("the checker rejects the reference's output on {}: {}", test.name, rejection.message);
    Err(Diagnostic::error(message).in_file(&problem.source).help("correct the reference or the checker").into())
}

pub fn execute(args: &RegenArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let options = Options { only: args.only.clone(), ..args.judging.options() };
    let environment = Environment::open(&[&files::absolute(&args.paths.paths[0])], options, console)?;
    let problems = regen(&environment, args)?;
    console.end_progress();
    console.show(|page| terminal::regenerated(page, &problems, args.check));
    console.show_json(|| Body::changes(problems.iter().flat_map(|problem| &problem.changes)));
    Ok(ExitStatus::unexpected_if(args.check && problems.iter().any(|problem| !problem.changes.is_empty())))
}
