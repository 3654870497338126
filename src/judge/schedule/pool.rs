//! Runs numbered jobs in parallel, to search for the first one that gives a result.
//!
//! The workers are reused for many searches, because each has to start a process of its own before it can run programs.

use std::sync::{Mutex, mpsc};
use std::time::Instant;

use super::{PROGRESS_INTERVAL, StopOnPanic};
use crate::base::{Cancel, Error, Result, sync};
use crate::judge::{Engine, Worker};

pub struct WorkerPool<'a> {
    pub engine: &'a Engine<'a>,
    workers: Vec<Worker<'a>>,
}

pub struct Searched<R> {
    /// The jobs up to and including the one that gave the result, or all started jobs if none did.
    pub tried: usize,
    pub found: Option<R>,
}

/// The threads of one search share this state. Jobs are identified by their numbers.
struct Progress<R> {
    started: usize,
    running: Vec<(usize, Cancel)>,
    /// The lowest-numbered job so far that gave a result or an error.
    first: Option<(usize, Result<R>)>,
}

impl<'a> WorkerPool<'a> {
    pub fn new(engine: &'a Engine<'a>) -> Self {
        Self { engine, workers: (0..engine.jobs).map(|_| engine.worker()).collect() }
    }

    pub fn worker(&mut self) -> &mut Worker<'a> {
        &mut self.workers[0]
    }

    /// Runs `job` in parallel for the numbers below `count`, starting them in order, until one gives a result or an
    /// error or the deadline passes. The lowest such number decides, whichever job finishes first. `on_tick` is called
    /// regularly with the number of jobs started.
    pub fn find_first<R: Send>(
        &mut self,
        count: usize,
        deadline: Option<Instant>,
        on_tick: &mut dyn FnMut(usize),
        job: impl Fn(&mut Worker<'_>, usize, &Cancel) -> Result<Option<R>> + Sync,
    ) -> Result<Searched<R>> {
        let engine = self.engine;
        let progress = Mutex::new(Progress { started: 0, running: Vec::new(), first: None });
        let start_next = || {
            let mut progress = sync::lock(&progress);
            // The first job is started even if the deadline has passed.
            let is_past_deadline = progress.started > 0 && deadline.is_some_and(|deadline| Instant::now() >= deadline);
            let is_over = progress.started >= count || progress.first.is_some() || is_past_deadline;
            (!is_over && !engine.cancel.is_set()).then(|| {
                let task = (progress.started, engine.cancel.child());
                progress.started += 1;
                progress.running.push(task.clone());
                task
            })
        };
        let record_result = |index: usize, result: Result<Option<R>>| {
            let mut progress = sync::lock(&progress);
            progress.running.retain(|(running, _)| *running != index);
            let is_first = progress.first.as_ref().is_none_or(|(first, _)| index < *first);
            if let Some(result) =
                result.transpose().filter(|result| is_first && !matches!(result, Err(Error::Cancelled)))
            {
                // Jobs with higher numbers can no longer be the first.
                progress.running.iter().filter(|(running, _)| *running > index).for_each(|(_, cancel)| cancel.cancel());
                progress.first = Some((index, result));
            }
        };
        // Nothing is sent on this channel. It disconnects when the last thread ends and drops its sender.
        let (sender, receiver) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let thread_count = self.workers.len().min(count);
            for (sender, worker) in std::iter::repeat_n(sender, thread_count).zip(&mut self.workers) {
                let (start_next, record_result, job) = (&start_next, &record_result, &job);
                scope.spawn(move || {
                    let _guards = (sender, StopOnPanic(&engine.cancel));
                    while let Some((index, cancel)) = start_next() {
                        record_result(index, job(worker, index, &cancel));
                    }
                });
            }
            while receiver.recv_timeout(PROGRESS_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                let started = sync::lock(&progress).started;
                on_tick(started);
            }
        });
        engine.cancel.check()?;
        let mut progress = sync::lock(&progress);
        Ok(match progress.first.take() {
            Some((index, result)) => Searched { tried: index + 1, found: Some(result?) },
            None => Searched { tried: progress.started, found: None },
        })
    }
}
