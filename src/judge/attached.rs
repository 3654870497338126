//! Runs a program for `grader exec`: under its limits, but with its output passed on as it is printed.
//!
//! The program gets pipes and never the terminal itself, so it buffers its output just as it does on a judge. Threads
//! of the grader copy between those pipes and the user's streams. Such a run cannot be repeated, because its input may
//! have been typed.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;

use super::classify::RunLimits;
use super::streams::read_in_pieces;
use super::{PreparedProblem, TestData, Worker, file_io, hints, sanitizer};
use crate::base::{Cancel, Context, Error, Result, Size, platform};
use crate::compile::Runnable;
use crate::exec::{Job, Kill, KillLimits, Outcome};
use crate::model::{Cause, Execution};

/// The end of standard error is kept, to tell why a program crashed.
const TAIL_BYTES: usize = 32 * 1024;

pub enum AttachedInput<'a> {
    Whole(&'a TestData),
    /// The grader's standard input is passed on as it arrives. The program may be waiting for it, so the wall-clock
    /// limit starts only when it ends.
    Streamed,
}

pub type Sink<'a> = &'a mut (dyn Write + Send);

pub struct AttachedRun<'a> {
    pub prepared: &'a PreparedProblem,
    pub program: &'a Runnable,
    pub input: AttachedInput<'a>,
    pub stdout: Sink<'a>,
    /// With `None`, standard error shares the pipe of standard output, which keeps the two in order.
    pub stderr: Option<Sink<'a>>,
}

/// The threads that copy the streams use this to end the run.
struct Stopper {
    stop: Cancel,
    limit: OnceLock<Kill>,
}

impl Stopper {
    fn exceeded(&self, limit: Kill) {
        let _ = self.limit.set(limit);
        self.stop.cancel();
    }
}

impl AttachedRun<'_> {
    pub fn run(mut self, worker: &mut Worker<'_>) -> Result<Execution> {
        let (problem, program) = (&self.prepared.problem, self.program);
        let run_limits = RunLimits::new(problem.limits_for(program.language()), None);
        let folder = worker.runner()?.clear_scratch_folder()?;
        let outcome = self.run_and_copy(worker, run_limits, &folder)?;
        let mut missing_file = None;
        if let Some(name) = &problem.run.files.output {
            match file_io::open_output_file(&folder, name) {
                Some(mut written) => _ = io::copy(&mut written, self.stdout).and_then(|_| self.stdout.flush()),
                None => missing_file = Some(hints::for_named_files(&problem.run.files)),
            }
        }
        let lost_its_reader = outcome.kill == Some(Kill::Requested);
        let mut fault = run_limits.fault(&outcome, program.language()).filter(|_| !lost_its_reader);
        if let Some(crash) = fault.as_mut().filter(|fault| matches!(fault.cause, Cause::Crash { .. })) {
            if let Some(shortage) = outcome.shortage {
                return Err(shortage.crash_error());
            }
            worker.check_toolchain_of(program)?;
            if let Some(report) = sanitizer::read(program, &outcome) {
                crash.message = report.summary;
            }
        }
        let hint = fault.as_ref().and_then(|fault| hints::for_run(fault.verdict, &outcome, program.language()));
        let hint = hint.map(hints::Hint::into_text);
        Ok(Execution {
            printed_nothing: outcome.output_size.0 == 0 && problem.run.files.output.is_none(),
            lost_its_reader,
            usage: outcome.usage,
            failure: fault.map(|fault| (fault.verdict, fault.message)),
            hint: missing_file.or(hint),
        })
    }

    fn run_and_copy(&mut self, worker: &mut Worker<'_>, run_limits: RunLimits, folder: &Path) -> Result<Outcome> {
        let (cancel, program) = (&worker.engine.cancel, self.program);
        let files = &file_io::as_spelled_by(&self.prepared.problem.run.files, program);
        let pipe = || platform::pipe().trying_to("make a pipe");
        let mut kill_limits = run_limits.kill_limits();
        let wall_limit = kill_limits.wall;
        let (stdin, stdin_writer) = match self.input {
            AttachedInput::Whole(input) => (file_io::provide_input(files, input, folder, &mut kill_limits)?, None),
            AttachedInput::Streamed => {
                kill_limits.wall = KillLimits::ENDLESS;
                pipe().map(|(reader, writer)| (reader, Some(writer)))?
            }
        };
        let (stdout_reader, stdout) = pipe()?;
        let (stderr_reader, stderr) = match self.stderr {
            Some(_) => pipe().map(|(reader, writer)| (Some(reader), writer))?,
            None => (None, stdout.try_clone().trying_to("make a pipe")?),
        };
        let stopper = &Stopper { stop: cancel.child(), limit: OnceLock::new() };
        let (output_sink, error_sink) = (&mut *self.stdout, self.stderr.as_deref_mut());
        let (run_has_ended, until_run_ends) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let feeding = stdin_writer.map(|writer| {
                scope.spawn(move || {
                    let fed = feed(writer, stopper).map(|()| Instant::now());
                    if until_run_ends.recv_timeout(wall_limit) == Err(RecvTimeoutError::Timeout) {
                        stopper.exceeded(Kill::Wall);
                    }
                    fed
                })
            });
            let renamed = error_sink.is_none().then_some(program);
            let output = scope.spawn(move || pass_on(stdout_reader, output_sink, renamed, run_limits.output, stopper));
            let errors = stderr_reader.zip(error_sink).map(|(reader, sink)| {
                scope.spawn(move || pass_on(reader, sink, Some(program), run_limits.output, stopper))
            });
            let job = Job { command: &program.command(run_limits.memory), kill_limits, folder };
            let outcome =
                worker.runner().and_then(|it| it.run_with_streams(job, [stdin, stdout, stderr], &stopper.stop, cancel));
            let run_ended = Instant::now();
            stopper.stop.cancel();
            drop(run_has_ended);
            let (output_size, output_tail) = join(output);
            let stderr = errors.map_or(output_tail, |errors| join(errors).1);
            let mut outcome = outcome?;
            // Where the wall clock stands in for CPU time, the time for which the input was still open does not count.
            if let Some(input_ended) = feeding.map(join).transpose()?.filter(|_| outcome.unmeasured.cpu) {
                outcome.usage.cpu = run_ended.saturating_duration_since(input_ended);
            }
            worker.engine.diagnostics.extend(outcome.unmeasured.warning());
            Ok(Outcome { kill: stopper.limit.get().copied().or(outcome.kill), output_size, stderr, ..outcome })
        })
    }
}

fn join<T>(thread: std::thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Copies standard input to the program until either of them ends.
fn feed(mut pipe: File, stopper: &Stopper) -> Result<()> {
    // A failed write means that the program no longer reads, which is its own business.
    let fed =
        read_in_pieces(Path::new("-"), &stopper.stop, |piece| pipe.write_all(piece).map_err(|_| Error::Cancelled));
    match fed {
        Ok(()) | Err(Error::Cancelled) => Ok(()),
        Err(error) => {
            stopper.stop.cancel();
            Err(error)
        }
    }
}

/// Copies one of the program's streams to `sink`, and returns its size and its end. If `renamed` is given, the paths of
/// that program's build become the user's own.
fn pass_on(
    mut pipe: File,
    sink: Sink<'_>,
    renamed: Option<&Runnable>,
    limit: Size,
    stopper: &Stopper,
) -> (Size, Vec<u8>) {
    let mut buffer = vec![0; 1 << 16];
    let (mut size, mut tail) = (Size(0), Vec::new());
    while let Ok(count @ 1..) = pipe.read(&mut buffer) {
        let piece = &buffer[..count];
        size.0 += count as u64;
        tail.extend(piece);
        tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
        let written = match renamed {
            Some(program) => sink.write_all(&program.with_own_paths(piece)),
            None => sink.write_all(piece),
        };
        // The pipe is still emptied after a stop, so that the program dies of the stop and not of a closed pipe.
        if written.and_then(|()| sink.flush()).is_err() {
            stopper.stop.cancel();
        } else if size > limit {
            stopper.exceeded(Kill::Output);
        }
    }
    (size, tail)
}
