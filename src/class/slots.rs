//! Divides the slots, each a student and a problem, among shards, and makes the result of each.

use std::path::Path;

use super::assignment::Assignment;
use super::journal_cache::remove_input_path;
use super::shard::Shard;
use super::student::{HandedIn, NoSubmission, Student};
use crate::base::{files, text};
use crate::compile;
use crate::model::{Author, HandChange, Problem, Program, SourceText, Status, SubmissionResult, Verdict};

pub struct Slot<'a> {
    pub number: usize,
    pub student: &'a Student,
    pub problem: usize,
}

pub fn slots_of(students: &[Student]) -> Vec<Slot<'_>> {
    let pairs = students.iter().flat_map(|student| (0..student.work.len()).map(move |problem| (student, problem)));
    pairs.enumerate().map(|(number, (student, problem))| Slot { number, student, problem }).collect()
}

/// Deals the slots out in order of problem, so that all shards get the same number of submissions to each problem, give
/// or take one.
pub fn slots_in_shard<'a>(slots: &'a [Slot<'a>], shard: Option<Shard>) -> Vec<&'a Slot<'a>> {
    let Shard { number, count } = shard.unwrap_or(Shard { number: 1, count: 1 });
    let mut by_problem: Vec<&Slot<'_>> = slots.iter().collect();
    by_problem.sort_by_key(|slot| (slot.work().is_err(), slot.problem));
    let mut assigned: Vec<&Slot<'_>> = by_problem.into_iter().skip(number - 1).step_by(count).collect();
    assigned.sort_by_key(|slot| slot.number);
    assigned
}

impl<'a> Slot<'a> {
    pub fn work(&self) -> Result<&'a HandedIn, &'a NoSubmission> {
        self.student.work[self.problem].as_ref()
    }

    pub fn result_without_submission(&self, absence: &NoSubmission, problem: &Problem) -> SubmissionResult {
        let verdict = if absence.status == Status::Unjudged { Verdict::Je } else { Verdict::Skip };
        let cause = text::escape(if absence.message.is_empty() { "nothing was handed in" } else { &absence.message });
        SubmissionResult {
            author: Some(Author { remedy: absence.remedy.to_string(), ..Author::new(self.student, absence.status) }),
            message: format!("{}: {cause}", absence.status.word()),
            ..SubmissionResult::blank(problem, verdict)
        }
    }

    /// Turns a judged result into a grade. A judge error on any test decides the verdict.
    pub fn finish_grade(&self, result: &mut SubmissionResult, problem: &Problem, assignment: &Assignment) {
        let mut author = Author::new(self.student, Status::Graded);
        if result.lacks_a_verdict() {
            author.status = Status::Unjudged;
            author.remedy =
                "fix what the grader's error names and run it again, or set `points` in --overrides".to_owned();
        }
        result.tests.iter_mut().for_each(remove_input_path);
        if let Some(test) = result.tests.iter().find(|test| test.verdict == Verdict::Je) {
            (result.verdict, result.message) = (Verdict::Je, test.message.clone());
        }
        if assignment.partial_credit && result.groups.is_empty() {
            let is_sample = text::is_shown_to_students;
            let leaves_out_samples =
                problem.course.leaves_out_samples && !result.tests.iter().all(|it| is_sample(&it.name));
            let counted = result.tests.iter().filter(|test| !(leaves_out_samples && is_sample(&test.name)));
            let shares: Vec<f64> = counted.map(|test| test.share).collect();
            result.score = result.max_score * shares.iter().sum::<f64>() / shares.len().max(1) as f64;
        }
        if let Ok(HandedIn { program, upload }) = self.work() {
            author.lateness = assignment.late_policy().lateness_of(*upload, result.score);
            result.score -= author.lateness.map_or(0.0, |lateness| lateness.points_lost);
            author.sources = source_texts(program, problem);
        }
        result.author = Some(author);
    }
}

/// Applies the teacher's points and comment to a result.
pub fn change_by_hand(result: &mut SubmissionResult, change: Option<&HandChange>) {
    let Some(author) = &mut result.author else { return };
    let judged_score = result.score;
    result.score = change.and_then(|change| change.points).unwrap_or(judged_score);
    author.by_hand = change.map(|change| HandChange { judged_score, ..change.clone() });
}

pub fn source_texts(program: &Program, problem: &Problem) -> Vec<SourceText> {
    let mut paths = compile::files_of(program, &problem.run.profile);
    paths.retain(|path| path.is_file());
    let Some(first) = paths.first() else { return Vec::new() };
    let root = files::parent(first).ancestors().find(|root| paths.iter().all(|path| path.starts_with(root)));
    let source_text = |path: &std::path::PathBuf| {
        let bytes = std::fs::read(path).ok()?;
        let name = path.strip_prefix(root.unwrap_or(Path::new(""))).ok()?.to_string_lossy().into_owned();
        let text = text::decode_with_encoding(&bytes).0.into_owned();
        Some(SourceText { name: files::with_slashes(name), text })
    };
    paths.iter().filter_map(source_text).collect()
}
