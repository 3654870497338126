//! Grades every student's submission to every problem, for `grader class` and `grader merge`.
//!
//! A slot is one pair of a student and a problem, whether or not anything was handed in. The journal is a file in the
//! output folder that records each test result, so that a later run judges only what has changed. A shard is a part of
//! the slots that can be graded on another machine and merged with the other parts afterwards.
//!
//! A run goes through these steps:
//!
//! 1. `opening` joins the command line to the folder's `assignment`.
//! 2. `intake` reads each `download`, and adds its `attempts` to those that are `kept`.
//! 3. `identity` and `members` settle who is in the class, and which work of each counts.
//! 4. `reference` checks the tests, and `slots` turns verdicts into grades.
//! 5. `review` finds what the teacher should act on, `earlier` compares with the previous run, and `import` makes the
//!    table for the course site's gradebook.

pub mod assignment;
mod attempts;
mod directory;
mod download;
mod earlier;
mod feedback;
pub mod gradebook;
pub mod gradescope;
pub mod handouts;
mod heading;
mod identity;
pub mod import;
mod intake;
mod journal;
mod journal_cache;
mod kept;
mod lateness;
mod members;
mod merged_assignment;
mod name_index;
mod opening;
mod other_assignment;
mod overrides;
mod reference;
mod review;
pub mod roster;
pub mod shard;
pub mod shards;
mod sheet;
mod slots;
mod student;
pub mod summary;
mod upgrade;
pub mod upload;

use std::path::PathBuf;

use self::assignment::Assignment;
pub use self::earlier::{EarlierScores, RESULTS_JSON};
use self::intake::Intake;
use self::journal::Journal;
use self::journal_cache::{JournalCache, ProblemFingerprint, SubmissionKeys};
pub use self::lateness::LatePenalty;
use self::lateness::LatePolicy;
use self::members::Members;
use self::opening::Opened;
pub use self::review::review;
use self::roster::Roster;
use self::shard::Shard;
use self::shards::SharedSettings;
use self::slots::{Slot, change_by_hand, slots_in_shard, slots_of};
use self::student::NoSubmission;
use crate::base::files::Key;
use crate::base::{Context, Diagnostic, Result, text};
use crate::compile::Fingerprint;
use crate::events::Reporter;
use crate::judge::environment::Options;
use crate::judge::schedule::{self, Submission};
use crate::model::{Problem, Status, SubmissionResult};
use crate::report::records::ResultsOnDisk;

/// All paths are absolute.
pub struct ClassRequest {
    /// What the command line says about the assignment.
    pub given: Assignment,
    /// The words of `--forget`.
    pub forget: Vec<String>,
    pub out: PathBuf,
    pub shard: Option<Shard>,
    pub jobs: Option<usize>,
    /// Whether this run's feedback may show the contents of hidden tests.
    pub reveals_tests: bool,
}

/// The results of grading a class, or one shard of it.
pub struct Graded {
    pub assignment: Assignment,
    pub roster: Option<Roster>,
    pub results: ResultsOnDisk,
    pub shared_settings: SharedSettings,
    /// Leaves out the tests whose results the journal had. It is `None` after a merge.
    pub tests_run: Option<usize>,
    /// The open journal is locked, which keeps other graders out of the folder until the outputs are written.
    _journal_lock: Journal,
}

pub fn grade(request: &ClassRequest, reporter: &dyn Reporter) -> Result<Graded> {
    let (out, diagnostics) = (&request.out, reporter.diagnostics());
    let mut opened = opening::open(request, reporter)?;
    opened.old.carry_over(&mut opened.assignment, &request.forget, out, diagnostics)?;
    let remembered = opened.assignment.keys_beyond(&request.given, out);
    let roster = Roster::of(&mut opened.assignment, out)?;
    let Opened { assignment, kept, old, .. } = &opened;
    let problems: Vec<&Problem> = opened.problems.iter().map(|prepared| &prepared.problem).collect();
    let reader = opened.reader(&problems, roster.as_ref(), out);
    let mut intake = Intake::of(assignment, &request.given, kept.clone(), old, &reader)?;
    let members = Members::settle(&intake, assignment, roster.as_ref(), &problems, out, diagnostics)?;
    assignment.late_policy().check(&members.students, diagnostics)?;

    // All is stored before the judging starts, so that an interrupted run is continued by `--out` alone.
    let mut journal = Journal::open(out)?;
    let mut stored = assignment.clone();
    for download in &mut stored.downloads {
        *download = intake.narrowed.iter().find(|it| it.path == download.path).unwrap_or(download).clone();
    }
    stored.write(out, diagnostics)?;
    if !remembered.is_empty() {
        let note = Diagnostic::note(format!("remembered from earlier runs: {}", remembered.join(", ")));
        diagnostics.push(note.in_file(out.join(assignment::FILE_NAME)));
    }
    intake.keep_programs(&problems, out)?;
    members.keep_chosen(&mut intake.kept, &problems, out)?;
    intake.kept.write(out)?;
    drop(intake);
    let (results, shared_settings, tests_run) = judge(request, &opened, &members, &mut journal)?;
    let tests_run = Some(tests_run);
    Ok(Graded { assignment: opened.assignment, roster, results, shared_settings, tests_run, _journal_lock: journal })
}

/// Also returns how many tests were run.
fn judge(
    request: &ClassRequest,
    Opened { assignment, environment, problems: prepared_problems, .. }: &Opened<'_>,
    members: &Members,
    journal: &mut Journal,
) -> Result<(ResultsOnDisk, SharedSettings, usize)> {
    let (out, diagnostics, options) = (&request.out, environment.diagnostics, &environment.options);
    let problems: Vec<&Problem> = prepared_problems.iter().map(|prepared| &prepared.problem).collect();
    let downloads = assignment.downloads.iter().map(|download| download.path.clone());
    let engine = environment.engine(problems.iter().copied(), downloads.chain([out.clone()]))?;
    if !engine.confines_files() {
        let warning = "without the sandbox, a submission can read the answers and other submissions";
        diagnostics.push(Diagnostic::warning(warning));
    }
    let problem_fingerprints = prepared_problems
        .iter()
        .map(|prepared| ProblemFingerprint::of(&engine, prepared))
        .collect::<Result<Vec<_>>>()?;
    let ungradable = reference::check(&engine, prepared_problems, &problem_fingerprints, options.sandbox, journal)?;
    let reveals_tests = request.reveals_tests || assignment.reveal_tests;
    diagnostics.extend(problems.iter().filter(|_| !reveals_tests).filter_map(|it| feedback::lack_of_samples(it)));

    let slots = slots_of(&members.students);
    let fingerprints = schedule::map(&engine, &slots, "reading the submissions", |_, slot| {
        let program = &slot.work().ok()?.program;
        let access = engine.file_access_for(program, false);
        engine.compiler.fingerprint(program, &problems[slot.problem].run.profile, access).ok()
    })?;
    let shared_settings = SharedSettings {
        reveals_tests,
        ..shared_settings_of(assignment, options, &problem_fingerprints, members, &slots, &fingerprints)
    };

    let mut results = ResultsOnDisk::new(out, slots.len()).on_path("write in", out)?;
    let mut store = |slot: &Slot<'_>, mut result: SubmissionResult| {
        let change = members.changes.get(&(slot.student.name.clone(), result.problem.clone()));
        change_by_hand(&mut result, change);
        results.put(slot.number, &result).on_path("write in", out)
    };
    let (mut judged_slots, mut submissions, mut journal_keys) = (Vec::new(), Vec::new(), Vec::new());
    for slot in slots_in_shard(&slots, request.shard) {
        let (prepared, problem) = (&prepared_problems[slot.problem], problems[slot.problem]);
        match slot.work() {
            _ if ungradable.contains(&problem.id) => {
                let remedy = "mend the problem, and run it again";
                let absence =
                    NoSubmission::new(Status::Unjudged, "the problem's reference does not pass its tests", remedy);
                store(slot, slot.result_without_submission(&absence, problem))?;
            }
            Err(absence) => {
                // `review` reports the other reasons for a missing submission.
                if absence.status == Status::Unjudged && *absence != NoSubmission::LEFT_OUT {
                    let (student, why) = (&slot.student.name, &absence.message);
                    let message = format!("the submission of {student} for {} is not judged: {why}", problem.id);
                    diagnostics.push(Diagnostic::error(message).help(&*absence.remedy));
                }
                store(slot, slot.result_without_submission(absence, problem))?;
            }
            Ok(handed_in) => {
                let mut submission = Submission::new(prepared.clone(), handed_in.program.clone());
                let each_test_counts = assignment.partial_credit && problem.groups.is_empty();
                submission.stop_at_failure = !(options.all || each_test_counts);
                journal_keys.push(fingerprints[slot.number].and_then(|fingerprint| {
                    SubmissionKeys::new(&submission, fingerprint, &problem_fingerprints[slot.problem], options.sandbox)
                }));
                submissions.push(submission);
                judged_slots.push(slot);
            }
        }
    }
    let left_out = members
        .students
        .iter()
        .filter(|it| it.work.iter().any(|work| work.as_ref().err() == Some(&NoSubmission::LEFT_OUT)));
    if let names @ [_, ..] = &left_out.map(|student| &student.name).collect::<Vec<_>>()[..] {
        let warning = Diagnostic::warning(format!(
            "--only has left out the work of {}, so they have no grade",
            text::list(names)
        ));
        diagnostics.push(warning.help(NoSubmission::LEFT_OUT.remedy));
    }
    let journal_cache = JournalCache::new(&engine, journal, journal_keys);
    let mut store_outcome = Ok(());
    schedule::judge_all(&engine, &submissions, &journal_cache, &mut |index, mut result| {
        if store_outcome.is_ok() {
            let slot = judged_slots[index];
            slot.finish_grade(&mut result, problems[slot.problem], assignment);
            store_outcome = store(slot, result);
        }
    })?;
    store_outcome?;
    Ok((results, shared_settings, journal_cache.tests_run.into_inner()))
}

/// Summarises the problems, submissions and flags of this run, so that `merge` can tell whether shards belong together.
fn shared_settings_of(
    assignment: &Assignment,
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
    flags.add_data(&(options.all, options.sandbox, assignment.partial_credit));
    // These add nothing unless they are given, so that the keys in stored shards stay valid.
    let LatePolicy { due, penalty } = assignment.late_policy();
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
        reveals_tests: assignment.reveal_tests,
    }
}
