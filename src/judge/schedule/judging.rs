//! Judges many submissions. Workers take builds and tests from a shared `Queue`, and the calling thread reports.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError, mpsc};
use std::time::Instant;

use super::queue::{Queue, Task};
use super::{PROGRESS_INTERVAL, StopOnPanic, Submission};
use crate::base::{Diagnostic, Error, Result, sync};
use crate::compile::Build;
use crate::events::Event;
use crate::judge::{self, Engine, Worker};
use crate::model::{SubmissionResult, TestResult, Verdict};

/// A store of earlier results, so that no work is judged twice. Submissions and tests are identified by their indices.
pub trait KnownResults: Sync {
    fn recall_compile_error(&self, _submission: usize) -> Option<Build> {
        None
    }
    fn recall_tests(&self, submission: usize) -> Vec<(usize, TestResult)>;
    fn note_build(&self, _submission: usize, _build: &Build) {}
    fn note_test(&self, _submission: usize, _test: usize, _result: &TestResult) {}
}

/// `on_result` gets each submission's index and result, in the given order and on the calling thread.
pub fn judge_all(
    engine: &Engine<'_>,
    submissions: &[Submission],
    known_results: &dyn KnownResults,
    on_result: &mut dyn FnMut(usize, SubmissionResult),
) -> Result<()> {
    let (sender, receiver) = mpsc::channel();
    let queue = Mutex::new(Queue::new(submissions, sender));
    let build_finished = Condvar::new();
    let total: usize = submissions.iter().map(|submission| submission.prepared.problem.tests.len()).sum();
    std::thread::scope(|scope| {
        for _ in 0..engine.jobs.min(submissions.len().max(total)) {
            scope.spawn(|| run_worker(engine, submissions, known_results, &queue, &build_finished));
        }
        let _stop_workers = StopOnPanic(&engine.cancel);
        // A result waits in `unreported` until those of all earlier submissions have been reported.
        let (mut unreported, mut reported) = (BTreeMap::new(), 0);
        let mut last_progress = Instant::now();
        let mut scoring_worker = engine.worker();
        while reported < submissions.len() {
            unreported.extend(receiver.recv_timeout(PROGRESS_INTERVAL));
            engine.cancel.check()?;
            while let Some(mut result) = unreported.remove(&reported) {
                finalise_result(&mut scoring_worker, &submissions[reported], &mut result);
                engine.cancel.check()?;
                on_result(reported, result);
                reported += 1;
            }
            if last_progress.elapsed() >= PROGRESS_INTERVAL && reported < submissions.len() {
                let (done, activity) = sync::lock(&queue).progress();
                engine.report(Event::Progress { done, total, activity: &activity });
                last_progress = Instant::now();
            }
        }
        Ok(())
    })
}

/// Applies the scoring programs (graders) of a Kattis problem, if it has any, adds the problem's hints to the failed
/// tests, and notes how the result differs from what was expected of the submission.
fn finalise_result(worker: &mut Worker<'_>, submission: &Submission, result: &mut SubmissionResult) {
    if result.verdict != Verdict::Skip
        && let Err(error) = judge::apply_graders(worker, &submission.prepared, result)
    {
        (result.verdict, result.message) = report_error(worker.engine, submission, error);
        result.score = 0.0;
    }
    for test in result.tests.iter_mut().filter(|test| test.evidence.is_some()) {
        test.hint = submission.prepared.problem.course.hints.get(&test.name).cloned();
    }
    result.objection = result.expected.mismatch_with(result).filter(|_| result.verdict != Verdict::Skip);
}

/// Takes tasks from the queue until none is left. The queue is unlocked while a task runs.
fn run_worker(
    engine: &Engine<'_>,
    submissions: &[Submission],
    known_results: &dyn KnownResults,
    queue: &Mutex<Queue<'_>>,
    build_finished: &Condvar,
) {
    let _stop_others = StopOnPanic(&engine.cancel);
    let mut worker = engine.worker();
    let mut locked_queue = sync::lock(queue);
    while !engine.cancel.is_set() {
        match locked_queue.next_task(&engine.cancel) {
            Some(Task::Build(index)) => {
                drop(locked_queue);
                let (submission, problem) = (&submissions[index], &submissions[index].prepared.problem);
                let known = known_results.recall_tests(index);
                let is_done = sync::lock(queue).record_known(index, known);
                let mut compile = || {
                    problem.check_supported()?;
                    let build = submission.build(&mut worker)?;
                    known_results.note_build(index, &build);
                    Ok(build)
                };
                let built = (!is_done).then(|| {
                    let built = known_results.recall_compile_error(index).map_or_else(&mut compile, Ok);
                    built.map_err(|error| report_error(engine, submission, error))
                });
                locked_queue = sync::lock(queue);
                if let Some(built) = built {
                    locked_queue.record_build(index, built);
                }
                build_finished.notify_all();
            }
            Some(Task::Test { submission: index, test, program, limits, cancel }) => {
                drop(locked_queue);
                let submission = &submissions[index];
                submission.report_test_start(engine, test);
                let result = judge::judge_test(&mut worker, &submission.prepared, test, &program, limits, &cancel)
                    .inspect(|result| known_results.note_test(index, test, result))
                    .unwrap_or_else(|error| {
                        let (verdict, message) = report_error(engine, submission, error);
                        TestResult::not_run(&submission.prepared.problem.tests[test].name, verdict, message)
                    });
                submission.report_test_end(engine, &result, false);
                locked_queue = sync::lock(queue);
                locked_queue.record_test(index, test, result);
            }
            // A build on another thread may still add tests to the queue.
            None if locked_queue.is_building() => {
                let woken = build_finished.wait_timeout(locked_queue, PROGRESS_INTERVAL);
                locked_queue = woken.unwrap_or_else(PoisonError::into_inner).0;
            }
            None => break,
        }
    }
}

/// Reports an error that kept work from being done, and returns the verdict and message for that work. The verdict is
/// SKIP or JE, because the submission is not to blame.
fn report_error(engine: &Engine<'_>, submission: &Submission, error: Error) -> (Verdict, String) {
    let verdict =
        if matches!(error, Error::Cancelled | Error::NoToolchain { .. }) { Verdict::Skip } else { Verdict::Je };
    let message = crate::base::text::escape(&error.to_string());
    match error {
        Error::Cancelled => {}
        // The command has already reported a problem that is unsupported as a whole.
        Error::NoToolchain { .. }
            if submission.belongs_to_problem && submission.prepared.problem.check_supported().is_err() => {}
        Error::NoToolchain { reason, remedy } if submission.belongs_to_problem => {
            engine.diagnostics.push(Diagnostic::note(reason).help(remedy))
        }
        error => engine.diagnostics.push(error),
    }
    (verdict, message)
}
