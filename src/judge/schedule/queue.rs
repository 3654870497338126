//! Decides which build or test comes next, and when a submission is finished. It knows all of them by their indices.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};

use super::Submission;
use crate::base::{Cancel, Result};
use crate::compile::{self, Build, CompileError, Runnable};
use crate::judge::{Scoresheet, SkipAfter};
use crate::model::{Limits, SubmissionResult, TestResult, Verdict};

/// A submission is active from the start of its build until its result is sent.
struct ActiveSubmission<'a> {
    result: SubmissionResult,
    sheet: Scoresheet<'a>,
    /// `None` while the program is being built.
    program: Option<Arc<Runnable>>,
    next_test: usize,
    /// The running tests, each of which can be cancelled on its own.
    running: Vec<(usize, Cancel)>,
}

pub enum Task {
    Build(usize),
    Test { submission: usize, test: usize, program: Arc<Runnable>, limits: Limits, cancel: Cancel },
}

pub struct Queue<'a> {
    submissions: &'a [Submission],
    next_submission: usize,
    active: BTreeMap<usize, ActiveSubmission<'a>>,
    tests_done: usize,
    result_sender: mpsc::Sender<(usize, SubmissionResult)>,
}

impl<'a> Queue<'a> {
    pub fn new(submissions: &'a [Submission], result_sender: mpsc::Sender<(usize, SubmissionResult)>) -> Self {
        Self { submissions, next_submission: 0, active: BTreeMap::new(), tests_done: 0, result_sender }
    }

    pub fn is_building(&self) -> bool {
        self.active.values().any(|active| active.program.is_none())
    }

    /// Returns whether the known results are all that the submission needs, in which case it is not even built.
    pub fn record_known(&mut self, index: usize, known: Vec<(usize, TestResult)>) -> bool {
        // A program is built even if it has no test with an answer, so that a compile error is reported.
        if self.submissions[index].prepared.problem.tests.is_empty() {
            return false;
        }
        if let Some(active) = self.active.get_mut(&index) {
            known.into_iter().for_each(|(test, result)| active.sheet.record(test, result));
        }
        self.advance(index);
        !self.active.contains_key(&index)
    }

    /// Returns the next task, if one can be started now. Tests come before builds, and earlier submissions before later
    /// ones, so that results appear steadily.
    pub fn next_task(&mut self, cancel: &Cancel) -> Option<Task> {
        for (&submission, active) in &mut self.active {
            if let Some(program) = &active.program
                && active.next_test < self.submissions[submission].prepared.problem.tests.len()
            {
                let (test, program, cancel) = (active.next_test, program.clone(), cancel.child());
                active.running.push((test, cancel.clone()));
                active.next_test += 1;
                let limits = active.result.limits;
                self.advance(submission);
                return Some(Task::Test { submission, test, program, limits, cancel });
            }
        }
        let submission = self.submissions.get(self.next_submission)?;
        let expected = &submission.expected;
        // An expectation about every test cannot be checked if judging stops at the first failure.
        let skip_after = if submission.stop_at_failure && !expected.all_tests {
            SkipAfter::Failure
        } else if submission.stop_at_failure && expected.ends_at_timeout {
            SkipAfter::Timeout
        } else {
            SkipAfter::Never
        };
        let sheet = Scoresheet::new(&submission.prepared.problem, skip_after);
        let result = blank_result(submission);
        let active = ActiveSubmission { result, sheet, program: None, next_test: 0, running: Vec::new() };
        self.active.insert(self.next_submission, active);
        self.next_submission += 1;
        Some(Task::Build(self.next_submission - 1))
    }

    /// An `Err` holds the verdict and message for a build that could not be done.
    pub fn record_build(&mut self, index: usize, built: Result<Build, (Verdict, String)>) {
        let Some(active) = self.active.get_mut(&index) else { return };
        let result = &mut active.result;
        match built {
            Ok(Build::Ready(program)) => {
                active.program = Some(program);
                return self.advance(index);
            }
            Ok(Build::Refused(CompileError { message, hint, .. })) => {
                (result.verdict, result.message, result.hint) = (Verdict::Ce, message, hint)
            }
            Err(verdict_and_message) => (result.verdict, result.message) = verdict_and_message,
        }
        let count = self.submissions[index].prepared.problem.tests.len();
        // Without a program, every test is skipped, even those with known results.
        self.tests_done += count - active.next_test;
        active.next_test = count;
        active.sheet.clear();
        self.advance(index);
    }

    /// Records a test's result, and cancels the running tests that it makes unnecessary.
    pub fn record_test(&mut self, index: usize, test: usize, result: TestResult) {
        let Some(active) = self.active.get_mut(&index) else { return };
        active.sheet.record(test, result);
        active.running.retain(|(running, _)| *running != test);
        for (_, cancel) in active.running.iter().filter(|(running, _)| !active.sheet.needs(*running)) {
            cancel.cancel();
        }
        self.tests_done += 1;
        self.advance(index);
    }

    /// Skips the tests that are not needed or have a result, and sends the submission's result once no test is left.
    fn advance(&mut self, index: usize) {
        let Some(active) = self.active.get_mut(&index) else { return };
        let count = self.submissions[index].prepared.problem.tests.len();
        while active.next_test < count && !active.sheet.awaits(active.next_test) {
            let (submission, test) = (&self.submissions[index], active.next_test);
            let why = if active.sheet.needs(test) { "its result is known" } else { "an earlier test has failed" };
            debug!("{} is not run on {}, because {why}", submission.name, submission.prepared.problem.tests[test].name);
            active.next_test += 1;
            self.tests_done += 1;
        }
        if active.next_test == count
            && active.running.is_empty()
            && let Some(ActiveSubmission { mut result, sheet, .. }) = self.active.remove(&index)
        {
            sheet.finish(&mut result);
            let _ = self.result_sender.send((index, result));
        }
    }

    /// Returns the number of tests that are finished or skipped, and a description of the current work.
    pub fn progress(&self) -> (usize, String) {
        let describe = |(&index, active): (&usize, &ActiveSubmission<'_>)| {
            let submission = &self.submissions[index];
            match active.running.first() {
                Some((test, _)) => format!("{} on {}", submission.name, submission.prepared.problem.tests[*test].name),
                None => format!("building {}", submission.name),
            }
        };
        (self.tests_done, self.active.iter().next().map(describe).unwrap_or_default())
    }
}

/// The verdict starts as AC, and stays so only if the build succeeds and every test passes.
fn blank_result(submission: &Submission) -> SubmissionResult {
    let (problem, program) = (&submission.prepared.problem, &submission.program);
    let language = compile::language_of(program, &problem.run.profile).ok().flatten();
    SubmissionResult {
        submission: submission.name.clone(),
        language: language.as_ref().map_or(program.kind(), |language| &language.name).to_owned(),
        language_title: language.as_ref().map_or(program.kind(), |language| &language.title).to_owned(),
        limits: problem.limits_for(language.as_deref()),
        expected: submission.expected.clone(),
        ..SubmissionResult::blank(problem, Verdict::Ac)
    }
}
