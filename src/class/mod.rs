//! Grades every student's submission to every problem, for `grader class` and `grader merge`.
//!
//! A slot is one pair of a student and a problem, whether or not anything was handed in. The journal is a file in the
//! output folder that records each test result, so that a later run judges only what has changed. A shard is a part of
//! the slots that can be graded on another machine and merged with the other parts afterwards.
//!
//! `members` settles who is in the class, `reference` checks the tests, and `slots` turns verdicts into grades. After
//! that, `review` finds what the teacher should act on, `earlier` compares with the previous run, and `import` fills in
//! the course site's gradebook.

mod earlier;
mod feedback;
pub mod gradebook;
pub mod gradescope;
pub mod handouts;
mod heading;
pub mod import;
mod journal;
mod journal_cache;
mod lateness;
mod members;
mod name_index;
pub mod overrides;
mod reference;
mod review;
pub mod roster;
pub mod shard;
pub mod shards;
mod sheet;
mod slots;
mod student;
mod students;
pub mod summary;
pub mod upload;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::earlier::{EarlierScores, KeptResults, RESULTS_JSON};
use self::journal::Journal;
use self::journal_cache::{JournalCache, ProblemFingerprint, SubmissionKeys};
pub use self::lateness::{LatePenalty, LatePolicy};
use self::members::Members;
pub use self::review::review;
use self::roster::Roster;
use self::shard::Shard;
use self::shards::SharedSettings;
use self::slots::{Slot, change_by_hand, slots_in_shard, slots_of};
use self::student::NoSubmission;
use crate::base::files::{self, Key};
use crate::base::{Context, Diagnostic, Result, text};
use crate::compile::Fingerprint;
use crate::events::Reporter;
use crate::judge::PreparedProblem;
use crate::judge::environment::{Environment, Options, Purpose, folders_of};
use crate::judge::schedule::{self, Submission};
use crate::load::Settings;
use crate::model::{Problem, Status, SubmissionResult};
use crate::report::records::ResultsOnDisk;

/// All paths are absolute.
pub struct ClassRequest<'a> {
    pub students: PathBuf,
    pub problems: Vec<PathBuf>,
    pub out: PathBuf,
    pub shard: Option<Shard>,
    pub partial_credit: bool,
    /// Whether the students' feedback may show the contents of hidden tests.
    pub reveals_tests: bool,
    /// `--any-name`: a source counts for the only problem, whatever its file is called.
    pub takes_any_name: bool,
    pub roster: Option<&'a Roster>,
    pub overrides: Option<PathBuf>,
    /// The students to grade. If it is empty, everyone is graded.
    pub only: &'a [String],
    pub late_policy: LatePolicy,
}

/// The results of grading a class, or one shard of it.
pub struct Graded {
    pub results: ResultsOnDisk,
    pub shared_settings: SharedSettings,
    /// Leaves out the tests whose results the journal had. It is `None` after a merge.
    pub tests_run: Option<usize>,
    /// The open journal is locked, which keeps other graders out of the folder until the outputs are written.
    _journal_lock: Journal,
}

pub fn grade(request: &ClassRequest<'_>, options: Options, reporter: &dyn Reporter) -> Result<Graded> {
    let diagnostics = reporter.diagnostics();
    check_folders(request)?;
    let environment = Environment::open(&[&request.problems[0]], options, reporter)?;
    let prepared_problems = prepare_problems(&environment, request)?;
    let problems: Vec<&Problem> = prepared_problems.iter().map(|prepared| &prepared.problem).collect();
    let mut excluded_folders: Vec<PathBuf> = problems.iter().copied().flat_map(folders_of).collect();
    excluded_folders.extend([request.out.clone(), environment.cache.root().to_owned()]);
    excluded_folders.extend(request.overrides.iter().chain(request.roster.map(|roster| &roster.sheet.file)).cloned());
    let students = environment.loader().students(request, &problems, &excluded_folders)?;
    let members = Members::settle(students, &problems, request, diagnostics)?;
    request.late_policy.check(&members.students, diagnostics)?;

    let mut journal = Journal::open(&request.out)?;
    let engine = environment.engine(problems.iter().copied(), [request.out.clone(), request.students.clone()])?;
    if !engine.confines_files() {
        let warning = "without the sandbox, a submission can read the answers and other submissions";
        diagnostics.push(Diagnostic::warning(warning));
    }
    let problem_fingerprints = prepared_problems
        .iter()
        .map(|prepared| ProblemFingerprint::of(&engine, prepared))
        .collect::<Result<Vec<_>>>()?;
    let options = &environment.options;
    let ungradable =
        reference::check(&engine, &prepared_problems, &problem_fingerprints, options.sandbox, &mut journal)?;

    let slots = slots_of(&members.students);
    let fingerprints = schedule::map(&engine, &slots, "reading the submissions", |_, slot| {
        let program = &slot.work().ok()?.program;
        let access = engine.file_access_for(program, false);
        engine.compiler.fingerprint(program, &problems[slot.problem].run.profile, access).ok()
    })?;
    let shared_settings = shared_settings_of(request, options, &problem_fingerprints, &members, &slots, &fingerprints);

    let mut results = ResultsOnDisk::new(&request.out, slots.len()).on_path("write in", &request.out)?;
    let mut store = |slot: &Slot<'_>, mut result: SubmissionResult| {
        let change = members.changes.get(&(slot.student.name.clone(), result.problem.clone()));
        if request.overrides.is_some() {
            change_by_hand(&mut result, change);
        }
        results.put(slot.number, &result).on_path("write in", &request.out)
    };
    let (mut judged_slots, mut submissions, mut journal_keys) = (Vec::new(), Vec::new(), Vec::new());
    for slot in slots_in_shard(&slots, request.shard) {
        let (prepared, problem) = (&prepared_problems[slot.problem], problems[slot.problem]);
        match (members.result_to_keep(slot, problem)?, slot.work()) {
            (Some(kept), _) => store(slot, kept)?,
            (None, Err(absence)) => {
                // `review` reports the other reasons for a missing submission.
                if absence.status == Status::Unjudged {
                    let (student, why) = (&slot.student.name, &absence.message);
                    let message = format!("the submission of {student} for {} is not judged: {why}", problem.id);
                    diagnostics.push(Diagnostic::error(message).in_file(&request.students));
                }
                store(slot, slot.result_without_submission(absence, problem))?;
            }
            (None, Ok(_)) if ungradable.contains(&problem.id) => {
                let message = "the problem's reference fails a test".to_owned();
                let absence =
                    NoSubmission { status: Status::Unjudged, message, remedy: "mend the problem, and run it again" };
                store(slot, slot.result_without_submission(&absence, problem))?;
            }
            (None, Ok(handed_in)) => {
                let mut submission = Submission::new(prepared.clone(), handed_in.program.clone());
                let each_test_counts = request.partial_credit && problem.groups.is_empty();
                submission.stop_at_failure = !(options.all || each_test_counts);
                journal_keys.push(fingerprints[slot.number].and_then(|fingerprint| {
                    SubmissionKeys::new(&submission, fingerprint, &problem_fingerprints[slot.problem], options.sandbox)
                }));
                submissions.push(submission);
                judged_slots.push(slot);
            }
        }
    }
    let journal_cache = JournalCache::new(&engine, &mut journal, journal_keys);
    let mut store_outcome = Ok(());
    schedule::judge_all(&engine, &submissions, &journal_cache, &mut |index, mut result| {
        if store_outcome.is_ok() {
            let slot = judged_slots[index];
            slot.finish_grade(&mut result, problems[slot.problem], request);
            store_outcome = store(slot, result);
        }
    })?;
    store_outcome?;
    let tests_run = Some(journal_cache.tests_run.into_inner());
    Ok(Graded { results, shared_settings, tests_run, _journal_lock: journal })
}

/// Summarises the problems, submissions and flags of this run, so that `merge` can tell whether shards belong together.
fn shared_settings_of(
    request: &ClassRequest<'_>,
    options: &Options,
    problems: &[ProblemFingerprint],
    members: &Members,
    slots: &[Slot<'_>],
    fingerprints: &[Option<Fingerprint>],
) -> SharedSettings {
    let mut submissions = Key::new("submissions");
    for (slot, fingerprint) in slots.iter().zip(fingerprints) {
        let work = slot.work().map(|it| it.program.name()).map_err(|absence| (absence.status, &absence.message));
        submissions.add_data(&(&slot.student.name, work, fingerprint.map(|fingerprint| fingerprint.content)));
    }
    let mut flags = Key::new("flags");
    flags.add_data(&(options.all, options.sandbox, request.partial_credit));
    // These add nothing unless they are given, so that the keys in stored shards stay valid.
    let LatePolicy { due, penalty } = request.late_policy;
    if due.is_some() || penalty.is_some() || !members.changes.is_empty() {
        let due = due.map(|due| (due.on_the_clock.and_utc().timestamp(), due.zone.map(|zone| zone.local_minus_utc())));
        flags.add_data(&(due, penalty, &members.changes));
    }
    SharedSettings {
        judging_version: journal_cache::JUDGING_VERSION,
        slots: slots.len(),
        problems: problems.iter().fold(&mut Key::new("problems"), |key, it| key.add_hash(it.whole)).finish(),
        submissions: submissions.finish(),
        flags: flags.finish(),
        reveals_tests: request.reveals_tests,
    }
}

fn check_folders(request: &ClassRequest<'_>) -> Result<()> {
    let refuse =
        |path: &Path, message: &str, help: &str| Err(Diagnostic::error(message).in_file(path).help(help).into());
    if !request.students.exists() {
        let help = "give the one that holds everyone's submissions";
        return refuse(&request.students, "there is no such folder or zip", help);
    } else if files::is_same_place(&request.students, &request.out) {
        let help = "give --out a folder of its own";
        return refuse(&request.out, "the results cannot go among the students' own files", help);
    }
    for path in &request.problems {
        // Settings can name commands to run, so they must not come from the students' folder.
        let is_in_students_folder = |file: &PathBuf| files::is_same_place(files::parent(file), &request.students);
        if let Some(file) = Settings::file_near(path).filter(is_in_students_folder) {
            let help = "move the students into a folder of their own";
            return refuse(&file, "this settings file is in the students' folder, so they are not read", help);
        }
    }
    Ok(())
}

/// If one problem cannot be read, nobody is graded, because grades without it would look complete.
fn prepare_problems(environment: &Environment<'_>, request: &ClassRequest<'_>) -> Result<Vec<Arc<PreparedProblem>>> {
    let found = environment.loader().load_outside(&request.problems, &request.students);
    let problems = environment.prepare(found, Purpose::JudgeSubmissions)?;
    environment.diagnostics.extend(problems.iter().filter_map(|prepared| ungrouped_tests_error(&prepared.problem)));
    if environment.diagnostics.has_errors() || problems.is_empty() {
        return Err(Diagnostic::error("nobody was graded, because the problems could not all be read").into());
    } else if request.takes_any_name && problems.len() > 1 {
        let ids = text::list(problems.iter().map(|prepared| &prepared.problem.id));
        return Err(Diagnostic::error(format!("--any-name is for one problem, and there are several: {ids}")).into());
    }
    Ok(problems)
}

/// A program that fails only a test outside every group would still get full marks.
fn ungrouped_tests_error(problem: &Problem) -> Option<Diagnostic> {
    let ungrouped = problem.tests.iter().filter(|test| test.groups.is_empty() && !text::is_sample(&test.name));
    let names = text::list(ungrouped.map(|test| &test.name));
    (!names.is_empty() && !problem.groups.is_empty() && !problem.package.is_read_only).then(|| {
        Diagnostic::error(format!("these tests are in no group, so they would not count: {names}"))
            .in_file(&problem.source)
            .help("add them to a group's `tests`; a group may be worth 0 points")
    })
}
