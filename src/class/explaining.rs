//! Adds to a class's results what explains them: advice for each student, and the groups of mistakes.

use std::path::Path;
use std::sync::Arc;

use super::ClassRequest;
use super::assignment::Assignment;
use super::audit::{self, AuditRequest, Record, Work, hash_of_program};
use super::journal_cache::JournalCache;
use super::slots::Slot;
use crate::base::{Context, Diagnostic, Result};
use crate::diagnose::Adviser;
use crate::judge::schedule::{self, Submission};
use crate::judge::{Engine, PreparedProblem};
use crate::model::{ClassFindings, SubmissionResult, Verdict};
use crate::report::records::ResultsOnDisk;
use crate::search::HiddenTests;

/// A submission that has a verdict of its own.
pub struct Judged<'a> {
    pub slot: &'a Slot<'a>,
    /// Its place in the journal's cache.
    pub index: usize,
    pub submission: &'a Submission,
    pub verdict: Verdict,
}

pub fn add_advice(
    engine: &Engine<'_>,
    problems: &[Arc<PreparedProblem>],
    judged: &[Judged<'_>],
    journal: &JournalCache<'_>,
    reveals_tests: bool,
    results: &mut ResultsOnDisk,
    out: &Path,
) -> Result<()> {
    let advisers: Vec<Adviser<'_>> = problems.iter().map(|prepared| Adviser::new(prepared, reveals_tests)).collect();
    let failed: Vec<&Judged<'_>> = judged.iter().filter(|it| it.verdict != Verdict::Ac).collect();
    let found = schedule::map(engine, &failed, "writing the feedback", |worker, it| {
        let result = results.get(it.slot.number).ok()?;
        let find = || advisers[it.slot.problem].advice(worker, &it.submission.program, &result);
        Some(journal.advice(it.index, &result, reveals_tests, find)).filter(|advice| !advice.is_empty())
    })?;
    let mut advised = failed.iter().zip(found).filter_map(|(it, advice)| Some((it.slot, advice?)));
    advised.try_for_each(|(slot, advice)| change(results, slot, out, |result| result.advice = advice))
}

/// Audits the problems if that was asked for. Otherwise the groups are those of the last audit.
pub fn findings(
    engine: &Engine<'_>,
    problems: &[Arc<PreparedProblem>],
    judged: &[Judged<'_>],
    (request, assignment): (&ClassRequest, &Assignment),
    mut record: Record,
    results: &mut ResultsOnDisk,
) -> Result<ClassFindings> {
    let (mut findings, out) = (ClassFindings::default(), &request.out);
    if !request.audits && record.is_empty() {
        return Ok(findings);
    }
    let problems: Vec<&PreparedProblem> = problems.iter().map(|prepared| &**prepared).collect();
    let of_problem =
        |problem: usize| judged.iter().filter(move |it| it.slot.problem == problem && it.verdict != Verdict::Ce);
    let work: Vec<Vec<Work<'_>>> =
        (0..problems.len()).map(|problem| of_problem(problem).map(work_of).collect()).collect();
    if request.audits {
        let wanted =
            AuditRequest { saves_tests: request.saves_tests, finds_inputs_for_students: assignment.failing_inputs };
        findings.audited = audit::audit(engine, &problems, &work, wanted, &mut record)?;
        record = if record.is_empty() { record } else { record.write(out)? };
    }
    for (problem, (prepared, work)) in problems.iter().zip(&work).enumerate() {
        if record.is_outdated_for(prepared) {
            let id = &prepared.problem.id;
            let note = Diagnostic::note(format!("{id} has changed since its audit, so what that found is left out"));
            engine.diagnostics.push(note.help("pass --audit again"));
        }
        findings.mistakes.extend(record.mistakes(prepared, work));
        let Some(hidden) = assignment.failing_inputs.then(|| HiddenTests::of(&mut engine.worker(), prepared)) else {
            continue;
        };
        // A problem whose tests cannot be made has been reported, and has no work that was judged.
        let Ok(hidden) = hidden else { continue };
        for (it, work) in of_problem(problem).zip(work) {
            if let Some(run) =
                record.inputs_for(prepared, work.hash).find(|run| !hidden.are_revealed_by(run.input.as_bytes()))
            {
                let give = |result: &mut SubmissionResult| {
                    result.author.iter_mut().for_each(|author| author.failing_input = Some(run.clone()))
                };
                change(results, it.slot, out, give)?;
            }
        }
    }
    findings.mistakes.sort_by_key(|it| (std::cmp::Reverse(it.students.len()), it.accepted.is_empty(), it.number));
    Ok(findings)
}

fn work_of<'a>(Judged { slot, submission, verdict, .. }: &Judged<'a>) -> Work<'a> {
    let (program, problem) = (&submission.program, &submission.prepared.problem);
    Work {
        student: &slot.student.name,
        program,
        hash: hash_of_program(program, problem),
        is_accepted: *verdict == Verdict::Ac,
    }
}

fn change(
    results: &mut ResultsOnDisk,
    slot: &Slot<'_>,
    out: &Path,
    edit: impl FnOnce(&mut SubmissionResult),
) -> Result<()> {
    let mut result = results.get(slot.number).on_path("read in", out)?;
    edit(&mut result);
    results.put(slot.number, &result).on_path("write in", out)
}
