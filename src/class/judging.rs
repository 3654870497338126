//! Judges the slots of a class, or of one shard, and makes their results.

use super::assignment::Assignment;
use super::audit::Record;
use super::drivers::WorkingDrivers;
use super::explaining::{self, Judged};
use super::journal::Journal;
use super::journal_cache::{self, JournalCache, ProblemFingerprint, SubmissionKeys};
use super::lateness::LatePolicy;
use super::members::Members;
use super::opening::Opened;
use super::shards::SharedSettings;
use super::slots::{Slot, change_by_hand, slots_in_shard, slots_of};
use super::student::NoSubmission;
use super::{ClassRequest, feedback, reference};
use crate::base::files::Key;
use crate::base::{Context, Diagnostic, Result, text};
use crate::compile::Fingerprint;
use crate::judge::environment::Options;
use crate::judge::schedule::{self, Submission};
use crate::model::{ClassFindings, Problem, Status, SubmissionResult, Verdict};
use crate::report::records::ResultsOnDisk;

pub struct Outcome {
    pub results: ResultsOnDisk,
    pub shared_settings: SharedSettings,
    pub tests_run: usize,
    pub findings: ClassFindings,
}

pub fn judge(
    request: &ClassRequest,
    Opened { assignment, environment, problems: prepared_problems, .. }: &Opened<'_>,
    members: &Members,
    journal: &mut Journal,
    record: Record,
) -> Result<Outcome> {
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
    let mut not_overridden = Vec::new();
    let mut store = |slot: &Slot<'_>, mut result: SubmissionResult| {
        let key = (slot.student.name.clone(), result.problem.clone());
        let instead = members.changes.if_accepted.get(&key).filter(|_| result.verdict == Verdict::Ac);
        not_overridden.extend(instead.map(|_| format!("{} in {}", key.0, key.1)));
        change_by_hand(&mut result, instead.map_or(members.changes.all.get(&key), Option::as_ref));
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
    let (mut store_outcome, mut judged, mut working_drivers) = (Ok(()), Vec::new(), WorkingDrivers::of(&problems));
    schedule::judge_all(&engine, &submissions, &journal_cache, &mut |index, mut result| {
        if store_outcome.is_ok() {
            let (slot, submission) = (judged_slots[index], &submissions[index]);
            slot.finish_grade(&mut result, problems[slot.problem], assignment);
            working_drivers.note(&submission.program, problems[slot.problem], &result);
            let has_a_verdict = !result.lacks_a_verdict();
            judged.extend(has_a_verdict.then_some(Judged { slot, index, submission, verdict: result.verdict }));
            store_outcome = store(slot, result);
        }
    })?;
    store_outcome?;
    judged.sort_by_key(|it| it.index);
    let doubt_about = |it: &Judged<'_>| {
        working_drivers
            .doubt_about(&it.submission.program, problems[it.slot.problem])
            .filter(|_| it.verdict != Verdict::Ac)
    };
    for (slot, (absence, error)) in judged.iter().filter_map(|it| Some((it.slot, doubt_about(it)?))) {
        diagnostics.push(error);
        store(slot, slot.result_without_submission(&absence, problems[slot.problem]))?;
    }
    judged.retain(|it| doubt_about(it).is_none());
    if !not_overridden.is_empty() {
        not_overridden.sort();
        let message = format!(
            "the overrides for a mistake are not applied to {}: the problem has changed since the audit, and they pass its tests",
            text::list(&not_overridden)
        );
        let help = "they apply again on the run after an audit finds the same group; or give each student a row";
        diagnostics.push(Diagnostic::warning(message).help(help));
    }
    explaining::add_advice(&engine, prepared_problems, &judged, &journal_cache, reveals_tests, &mut results, out)?;
    let findings =
        explaining::findings(&engine, prepared_problems, &judged, (request, assignment), record, &mut results)?;
    Ok(Outcome { results, shared_settings, tests_run: journal_cache.tests_run.into_inner(), findings })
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
    if due.is_some() || penalty.is_some() || !members.changes.all.is_empty() {
        let due = due.map(|due| (due.on_the_clock.and_utc().timestamp(), due.zone.map(|zone| zone.local_minus_utc())));
        flags.add_data(&(due, penalty, &members.changes.all));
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
