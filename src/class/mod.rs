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
//! 4. In `judging`, `reference` checks the tests, and `slots` turns verdicts into grades.
//! 5. `explaining` adds advice for the students, and the findings of an `audit`.
//! 6. `review` finds what the teacher should act on, `earlier` compares with the previous run, and `import` makes the
//!    table for the course site's gradebook.

pub mod assignment;
mod attempts;
mod audit;
mod directory;
mod download;
mod drivers;
mod earlier;
mod explaining;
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
mod judging;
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
use self::audit::Record;
pub use self::earlier::{EarlierScores, RESULTS_JSON};
use self::intake::Intake;
use self::journal::Journal;
use self::judging::{Outcome, judge};
pub use self::lateness::LatePenalty;
use self::members::Members;
use self::opening::Opened;
pub use self::review::review;
use self::roster::Roster;
use self::shard::Shard;
use self::shards::SharedSettings;
use crate::base::{Diagnostic, Result};
use crate::events::Reporter;
use crate::model::{ClassFindings, Problem};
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
    pub audits: bool,
    /// Whether the audit adds the tests that it finds to their problems.
    pub saves_tests: bool,
}

/// The results of grading a class, or one shard of it.
pub struct Graded {
    pub assignment: Assignment,
    pub roster: Option<Roster>,
    pub results: ResultsOnDisk,
    pub shared_settings: SharedSettings,
    /// Leaves out the tests whose results the journal had. It is `None` after a merge.
    pub tests_run: Option<usize>,
    pub findings: ClassFindings,
    /// Whether this run or an earlier one has audited the class.
    pub is_audited: bool,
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
    let record = Record::read(out, &opened.problems)?;
    let members = Members::settle(&intake, assignment, roster.as_ref(), &problems, &record, out, diagnostics)?;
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
    let is_audited = request.audits || !record.is_empty();
    let Outcome { results, shared_settings, tests_run, findings } =
        judge(request, &opened, &members, &mut journal, record)?;
    let (assignment, tests_run) = (opened.assignment, Some(tests_run));
    Ok(Graded { assignment, roster, results, shared_settings, tests_run, findings, is_audited, _journal_lock: journal })
}
