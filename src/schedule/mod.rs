//! Spreading builds and tests over worker threads. Workers never print: events reach the caller's thread.

mod crew;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

pub use self::crew::Crew;
use crate::cancel::{self, Cancel};
use crate::compile::{self, Build, Runnable};
use crate::error::{Error, Result};
use crate::judge::{self, Bench, Engine, Scoresheet, Stop, Worker};
use crate::model::{Event, Expectation, Program, SubmissionResult, TestResult, Verdict};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

pub struct Submission {
    pub bench: Arc<Bench>,
    pub program: Program,
    pub name: String,
    pub expected: Expectation,
    pub stop_at_failure: bool,
    /// A problem's own solutions may use its other files, and may lack a toolchain without it being an error.
    pub is_problems_own: bool,
}

/// A submission that is being built or tested.
struct Active<'a> {
    result: SubmissionResult,
    sheet: Scoresheet<'a>,
    /// `None` while it is being built.
    program: Option<Arc<Runnable>>,
    next_test: usize,
    running: Vec<(usize, Cancel)>,
}

enum Task {
    Build(usize),
    Test { submission: usize, test: usize, program: Arc<Runnable>, cancel: Cancel },
}

struct Queue<'a> {
    submissions: &'a [Submission],
    next_submission: usize,
    active: BTreeMap<usize, Active<'a>>,
    tests_settled: usize,
    finished: mpsc::Sender<(usize, SubmissionResult)>,
}

/// Judges every submission, reporting each in the given order.
pub fn judge_all(engine: &Engine<'_>, submissions: &[Submission], on_event: &mut dyn FnMut(Event<'_>)) -> Result<()> {
    let (finished, arrivals) = mpsc::channel();
    let queue =
        Mutex::new(Queue { submissions, next_submission: 0, active: BTreeMap::new(), tests_settled: 0, finished });
    let changed = Condvar::new();
    let total = submissions.iter().map(|submission| submission.bench.problem.tests.len()).sum();
    std::thread::scope(|scope| {
        for _ in 0..engine.jobs.min(total) {
            scope.spawn(|| work(engine, submissions, &queue, &changed));
        }
        let _stop_workers = StopOnPanic(&engine.cancel);
        let (mut early, mut reported) = (BTreeMap::new(), 0);
        while reported < submissions.len() {
            match arrivals.recv_timeout(PROGRESS_INTERVAL) {
                Ok((index, result)) => drop(early.insert(index, result)),
                Err(_) => {
                    let (done, activity) = cancel::lock(&queue).progress();
                    on_event(Event::Progress { done, total, activity: &activity });
                }
            }
            engine.cancel.check()?;
            while let Some(result) = early.remove(&reported) {
                on_event(Event::Judged { index: reported, result });
                reported += 1;
            }
        }
        Ok(())
    })
}

/// Does `job` for each item on the engine's workers, and returns the results in order.
pub fn map<T: Sync, R: Send>(
    engine: &Engine<'_>,
    items: &[T],
    activity: &str,
    on_event: &mut dyn FnMut(Event<'_>),
    job: impl Fn(&mut Worker<'_>, &T) -> R + Sync,
) -> Result<Vec<R>> {
    let (finished, arrivals) = mpsc::channel();
    let next = AtomicUsize::new(0);
    let mut results = BTreeMap::new();
    std::thread::scope(|scope| {
        for finished in std::iter::repeat_n(finished, engine.jobs.min(items.len())) {
            let (next, job) = (&next, &job);
            scope.spawn(move || {
                let mut worker = engine.worker();
                let take = || {
                    Some(next.fetch_add(1, Ordering::Relaxed))
                        .filter(|&index| index < items.len() && !engine.cancel.is_set())
                };
                while let Some(index) = take() {
                    let _ = finished.send((index, job(&mut worker, &items[index])));
                }
            });
        }
        loop {
            match arrivals.recv_timeout(PROGRESS_INTERVAL) {
                Ok((index, result)) => drop(results.insert(index, result)),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
            }
            on_event(Event::Progress { done: results.len(), total: items.len(), activity });
        }
    });
    engine.cancel.check()?;
    Ok(results.into_values().collect())
}

/// Without this, a bug in one thread would leave the others waiting for it for ever.
struct StopOnPanic<'a>(&'a Cancel);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}

fn work<'a>(engine: &Engine<'_>, submissions: &'a [Submission], queue: &Mutex<Queue<'a>>, changed: &Condvar) {
    let _stop_others = StopOnPanic(&engine.cancel);
    let mut worker = engine.worker();
    let mut state: MutexGuard<'_, Queue<'a>> = cancel::lock(queue);
    while !engine.cancel.is_set() {
        match state.next_task(&engine.cancel) {
            Some(Task::Build(index)) => {
                drop(state);
                let submission = &submissions[index];
                let problem = &submission.bench.problem;
                let built = problem
                    .check_supported()
                    .and_then(|()| worker.build(&submission.program, &problem.profile, submission.is_problems_own));
                let built = built.map_err(|error| excuse(engine, submission, error));
                state = cancel::lock(queue);
                state.built(index, built);
                changed.notify_all();
            }
            Some(Task::Test { submission: index, test, program, cancel }) => {
                let limits = state.active[&index].result.limits;
                drop(state);
                let submission = &submissions[index];
                let result = judge::judge_test(&mut worker, &submission.bench, test, &program, limits, &cancel)
                    .unwrap_or_else(|error| {
                        let (verdict, message) = excuse(engine, submission, error);
                        TestResult::not_run(&submission.bench.problem.tests[test].name, verdict, message)
                    });
                state = cancel::lock(queue);
                state.tested(index, test, result);
            }
            None if state.active.values().any(|active| active.program.is_none()) => {
                state = changed.wait_timeout(state, PROGRESS_INTERVAL).unwrap_or_else(PoisonError::into_inner).0;
            }
            None => break,
        }
    }
}

/// The verdict for work that could not be done. It is never one that blames the submission.
fn excuse(engine: &Engine<'_>, submission: &Submission, error: Error) -> (Verdict, String) {
    let verdict =
        if matches!(error, Error::Cancelled | Error::NoToolchain { .. }) { Verdict::Skip } else { Verdict::Je };
    let message = crate::text::escape(&error.to_string());
    match error {
        Error::Cancelled => {}
        Error::NoToolchain { reason, remedy } if submission.is_problems_own => {
            engine.diagnostics.push(crate::diagnostic::Diagnostic::note(reason).help(remedy))
        }
        error => engine.diagnostics.push(error),
    }
    (verdict, message)
}

impl<'a> Queue<'a> {
    /// Tests come before builds, and earlier submissions before later, so that results appear steadily.
    fn next_task(&mut self, cancel: &Cancel) -> Option<Task> {
        for (&submission, active) in &mut self.active {
            if let Some(program) = &active.program
                && active.next_test < self.submissions[submission].bench.problem.tests.len()
            {
                let (test, program, cancel) = (active.next_test, program.clone(), cancel.child());
                active.running.push((test, cancel.clone()));
                active.next_test += 1;
                self.settle(submission);
                return Some(Task::Test { submission, test, program, cancel });
            }
        }
        let submission = self.submissions.get(self.next_submission)?;
        let stop =
            match (submission.stop_at_failure, submission.expected.all_tests, submission.expected.ends_at_timeout) {
                (true, false, _) => Stop::AtFailure,
                (true, true, true) => Stop::AtTimeout,
                _ => Stop::Never,
            };
        let sheet = Scoresheet::new(&submission.bench.problem, stop);
        self.active.insert(
            self.next_submission,
            Active { result: blank_result(submission), sheet, program: None, next_test: 0, running: Vec::new() },
        );
        self.next_submission += 1;
        Some(Task::Build(self.next_submission - 1))
    }

    fn built(&mut self, index: usize, built: Result<Build, (Verdict, String)>) {
        let Some(active) = self.active.get_mut(&index) else { return };
        let result = &mut active.result;
        match built {
            Ok(Build::Ready(program)) => {
                active.program = Some(program);
                return;
            }
            Ok(Build::Refused { message, hint }) => {
                (result.verdict, result.message, result.hint) = (Verdict::Ce, message, hint)
            }
            Err(excused) => (result.verdict, result.message) = excused,
        }
        active.next_test = self.submissions[index].bench.problem.tests.len();
        self.tests_settled += active.next_test;
        self.settle(index);
    }

    fn tested(&mut self, index: usize, test: usize, result: TestResult) {
        let Some(active) = self.active.get_mut(&index) else { return };
        active.sheet.record(test, result);
        active.running.retain(|(running, _)| *running != test);
        for (_, cancel) in active.running.iter().filter(|(running, _)| !active.sheet.needs(*running)) {
            cancel.cancel();
        }
        self.tests_settled += 1;
        self.settle(index);
    }

    /// Passes over tests that are no longer needed, and sends the result once none is left.
    fn settle(&mut self, index: usize) {
        let Some(active) = self.active.get_mut(&index) else { return };
        let count = self.submissions[index].bench.problem.tests.len();
        while active.next_test < count && !active.sheet.needs(active.next_test) {
            active.next_test += 1;
            self.tests_settled += 1;
        }
        if active.next_test == count
            && active.running.is_empty()
            && let Some(Active { mut result, sheet, .. }) = self.active.remove(&index)
        {
            sheet.close(&mut result);
            result.objection = result.expected.objection(&result).filter(|_| result.verdict != Verdict::Skip);
            let _ = self.finished.send((index, result));
        }
    }

    fn progress(&self) -> (usize, String) {
        let describe = |(&index, active): (&usize, &Active<'_>)| {
            let submission = &self.submissions[index];
            match active.running.first() {
                Some((test, _)) => format!("{} on {}", submission.name, submission.bench.problem.tests[*test].name),
                None => format!("building {}", submission.name),
            }
        };
        (self.tests_settled, self.active.iter().next().map(describe).unwrap_or_default())
    }
}

/// The verdict stays AC only if the build succeeds and every test passes.
fn blank_result(submission: &Submission) -> SubmissionResult {
    let (problem, program) = (&submission.bench.problem, &submission.program);
    let language = compile::language_of(program, &problem.profile).ok().flatten();
    SubmissionResult {
        problem: problem.id.clone(),
        submission: submission.name.clone(),
        language: language.as_ref().map_or(program.kind(), |language| &language.name).to_owned(),
        language_title: language.as_ref().map_or(program.kind(), |language| &language.title).to_owned(),
        limits: problem.limits_for(language.as_deref()),
        verdict: Verdict::Ac,
        expected: submission.expected.clone(),
        objection: None,
        score: 0.0,
        max_score: 0.0,
        message: String::new(),
        hint: None,
        groups: Vec::new(),
        tests: Vec::new(),
    }
}
