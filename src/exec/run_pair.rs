//! Runs a solution and an interactor, each with the other's output as its input.
//!
//! The grader holds every end of both pipes, so neither program learns that the other has ended until the grader lets
//! it. After a solution crashes, the interactor is first left to finish with what was sent. So the outcomes do not
//! depend on which process happened to end first.

use std::fs::File;
use std::io::{self, Read, Write};
use std::thread::Scope;
use std::time::Duration;

use super::system::{Runner, reopen_write_end, unread_bytes};
use crate::base::{Cancel, Context, Result, platform};
use crate::exec::outcome::Kill;
use crate::exec::pair::{Pair, PairOutcome, Recorder, SolutionEnd};

const CLOSED_OUTPUT_CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// If at least this much of the solution's output is unread, the interactor counts as having fallen behind.
const BACKLOG_BYTES: u64 = 4096;

pub fn run_pair(
    [solution_runner, interactor_runner]: [&mut Runner; 2],
    pair: &Pair<'_>,
    cancel: &Cancel,
) -> Result<PairOutcome> {
    // Once a runner has started, it is always finished, whatever else fails.
    std::thread::scope(|scope| {
        let (interactor_input, solution_output) = pipe(scope, pair.record, true)?;
        let (solution_input, interactor_output) = pipe(scope, pair.record, false)?;
        interactor_runner.start(pair.interactor, &[&interactor_input, &interactor_output])?;
        if let Err(error) = solution_runner.start(pair.solution, &[&solution_input, &solution_output]) {
            interactor_runner.stop();
            return interactor_runner.finish(cancel).and(Err(error));
        }
        let mut interactor_output = Some(interactor_output);
        let first = loop {
            let until_next_check = cancel.with_time_limit(CLOSED_OUTPUT_CHECK_INTERVAL);
            match Runner::first_to_end(&[interactor_runner, solution_runner], &until_next_check) {
                // The interval is over, and both programs are still running.
                Err(_) if !cancel.is_set() => {}
                first => break first,
            }
            // An interactor may close its output on purpose and keep running, and the solution must then see the end of
            // its input. So the grader drops its own write end, and reopens it only if the interactor still has one.
            if pair.record.is_none() && interactor_output.take().is_some() {
                interactor_output = reopen_write_end(&solution_input);
            }
        };
        let interactor_ended_first = first.is_ok_and(|index| index == 0);
        if interactor_ended_first {
            let interactor = interactor_runner.finish(cancel);
            if interactor.as_ref().is_ok_and(pair.interactor_accepts) {
                drop((interactor_output, solution_output));
                discard(scope, interactor_input);
            } else {
                solution_runner.stop();
            }
            return Ok(PairOutcome {
                solution: solution_runner.finish(cancel)?,
                interactor: interactor?,
                interactor_was_behind: false,
            });
        }

        let solution = solution_runner.finish(cancel);
        let interactor_was_behind = unread_bytes(&interactor_input) >= BACKLOG_BYTES;
        let mut held_write_end = Some(solution_output);
        // A solution that hit the wall limit while the interactor kept up was probably waiting for a reply. The
        // interactor then gets a short time to exit by itself, which shows whether it was waiting too or is stuck.
        let solution_was_waiting = solution.as_ref().is_ok_and(|outcome| outcome.kill == Some(Kill::Wall))
            && !interactor_was_behind
            && pair.record.is_none();
        match solution.as_ref().map(pair.how_solution_ended) {
            Ok(SolutionEnd::Normal) => held_write_end = None,
            Ok(SolutionEnd::OutOfTime) | Err(_) if !solution_was_waiting => interactor_runner.stop(),
            _ => {
                if let Some(write_end) = held_write_end.take() {
                    interactor_runner.end_input_when_idle(write_end);
                }
            }
        }
        drop(interactor_output);
        discard(scope, solution_input);
        if solution_was_waiting
            && Runner::first_to_end(&[interactor_runner], &cancel.with_time_limit(Pair::INTERACTOR_EXIT_TIMEOUT))
                .is_err()
        {
            interactor_runner.stop();
        }
        let interactor = interactor_runner.finish(cancel);
        drop(held_write_end);
        Ok(PairOutcome { solution: solution?, interactor: interactor?, interactor_was_behind })
    })
}

/// Makes the pipe for one direction. If it is recorded, a thread relays the bytes, which doubles the cost.
fn pipe<'scope>(
    scope: &'scope Scope<'scope, '_>,
    record: Option<&'scope Recorder<'scope>>,
    from_solution: bool,
) -> Result<(File, File)> {
    let (mut reader, writer) = platform::pipe().trying_to("make a pipe")?;
    let Some(record) = record else { return Ok((reader, writer)) };
    let (relay_reader, mut relay_writer) = platform::pipe().trying_to("make a pipe")?;
    scope.spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            record(from_solution, &buffer[..count]);
            if relay_writer.write_all(&buffer[..count]).is_err() {
                break;
            }
        }
    });
    Ok((relay_reader, writer))
}

/// Drains a pipe whose reader has ended, so that the writer neither blocks nor gets SIGPIPE.
fn discard<'scope>(scope: &'scope Scope<'scope, '_>, mut pipe: File) {
    scope.spawn(move || io::copy(&mut pipe, &mut io::sink()));
}
