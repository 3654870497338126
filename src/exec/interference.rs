//! Telling what the machine did to a run from what the program did, and running it again.
//!
//! Every compiler and every judged program goes through `run_undisturbed`, so this is the one place that keeps the
//! machine's doing out of verdicts.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Exit, Kill, Outcome, Shortage, describe_signal};
use crate::cancel::Cancel;
use crate::error::{Error, Result};

const MAX_ATTEMPTS: usize = 3;

/// The kernel sends these for a program's own mistakes. Any other signal may have come from outside.
const CRASH_SIGNALS: [i32; 9] = [
    libc::SIGSEGV,
    libc::SIGABRT,
    libc::SIGFPE,
    libc::SIGILL,
    libc::SIGBUS,
    libc::SIGTRAP,
    libc::SIGSYS,
    libc::SIGPIPE,
    libc::SIGXFSZ,
];
/// The JVM catches these, and a shell sees its child die of them. Both then exit with 128 plus the signal's number.
const ENDING_SIGNALS: [i32; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGKILL, libc::SIGTERM];

/// Something that the machine is known to have done to a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Interference {
    /// The job was stopped and continued, or the whole machine was suspended.
    Paused,
    /// The launcher got this signal too, so it was sent to the whole job.
    JobSignalled(i32),
    /// The wall limit ran out while the program was waiting for a free core.
    Starved,
    /// A limit that the grader inherited cut the program's output short.
    OutputCut(Shortage),
    /// The kernel killed the program because the machine or its container had no memory left.
    OutOfMemory,
}

impl Interference {
    /// Whether it can be the reason for the way in which this run ended.
    fn explains(self, outcome: &Outcome) -> bool {
        match self {
            Self::Paused => outcome.kill == Some(Kill::Wall),
            Self::JobSignalled(_) => outcome.kill.is_none() && outcome.exit != Exit::Code(0),
            Self::Starved | Self::OutputCut(_) | Self::OutOfMemory => true,
        }
    }
}

impl fmt::Display for Interference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paused => out.write_str("the job was paused each time that a program ran"),
            Self::JobSignalled(signal) => write!(out, "the job keeps getting {}", describe_signal(*signal)),
            Self::Starved => out.write_str("the machine is too busy to time this run"),
            Self::OutputCut(shortage) => write!(out, "a program could not write all of its output: {shortage}"),
            Self::OutOfMemory => out.write_str("the machine ran out of memory, and killed a program"),
        }
    }
}

impl Outcome {
    /// Whether it was ended by a signal that no mistake in a program causes.
    pub fn was_killed_by_a_signal(&self) -> bool {
        self.kill.is_none()
            && match self.exit {
                Exit::Signal(signal) => !CRASH_SIGNALS.contains(&signal),
                Exit::Code(code) => ENDING_SIGNALS.contains(&(code - 128)),
            }
    }

    /// Someone else may have signalled the program, but it may as well have signalled itself.
    fn is_suspicious(&self) -> bool {
        self.was_killed_by_a_signal() || self.was_stopped
    }
}

/// Makes an attempt, and makes it again if the machine may have spoiled it. `outcomes` gives the runs of an attempt.
///
/// A suspicious ending counts once it has happened twice. If the machine keeps interfering, the result is an error.
pub fn run_undisturbed<T>(
    cancel: &Cancel,
    outcomes: impl Fn(&T) -> Vec<&Outcome>,
    mut attempt: impl FnMut() -> Result<T>,
) -> Result<T> {
    let (mut attempts, mut was_suspicious, mut kills_before) = (0, false, None);
    loop {
        attempts += 1;
        let is_last = attempts == MAX_ATTEMPTS;
        let result = attempt();
        // The signal that interrupted the grader may have reached the program too.
        cancel.check()?;
        let result = match result {
            Err(Error::Machine(_)) if !is_last => continue,
            other => other?,
        };
        let runs = outcomes(&result);
        let was_sigkilled = runs.iter().any(|run| run.kill.is_none() && run.exit == Exit::Signal(libc::SIGKILL));
        let kills_now = was_sigkilled.then(out_of_memory_kills).flatten();
        let ran_out_of_memory = kills_before.zip(kills_now).is_some_and(|(before, now)| now > before);
        kills_before = kills_now;
        let interference_in =
            |run: &Outcome| run.interference.or(ran_out_of_memory.then_some(Interference::OutOfMemory));

        if is_last {
            let reason = runs.iter().find_map(|run| interference_in(run).filter(|it| it.explains(run)));
            return reason.map_or(Ok(result), |reason| Err(Error::Machine(reason.to_string())));
        }
        if runs.iter().any(|run| interference_in(run).is_some()) {
            continue;
        }
        if was_suspicious || !runs.iter().any(|run| run.is_suspicious()) {
            return Ok(result);
        }
        was_suspicious = true;
    }
}

/// How many processes the kernel has killed for want of memory since it started.
fn out_of_memory_kills() -> Option<u64> {
    let counters = std::fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The index of the attempt that counts, or the error.
    fn settle(attempts: &[Outcome]) -> Result<usize, String> {
        let mut attempts = attempts.iter().cloned().enumerate();
        let result = run_undisturbed(&Cancel::default(), |(_, run)| vec![run], || Ok(attempts.next().unwrap()));
        result.map(|(index, _)| index).map_err(|error| error.to_string())
    }

    #[test]
    fn a_crash_counts_at_once_and_another_signal_when_it_repeats() {
        let [fine, crash, killed] =
            [Exit::Code(0), Exit::Signal(libc::SIGSEGV), Exit::Code(128 + libc::SIGTERM)].map(Outcome::of_exit);
        assert_eq!(settle(&[crash]), Ok(0));
        assert_eq!(settle(&[killed.clone(), fine]), Ok(1));
        assert_eq!(settle(&[killed.clone(), killed]), Ok(1));
    }

    #[test]
    fn interference_that_goes_on_is_an_error_only_if_it_explains_the_failure() {
        let paused = Outcome { interference: Some(Interference::Paused), ..Outcome::of_exit(Exit::Code(0)) };
        let timed_out = Outcome { kill: Some(Kill::Wall), ..paused.clone() };
        assert_eq!(settle(&[timed_out.clone(), timed_out.clone(), paused]), Ok(2));
        assert!(settle(&[timed_out.clone(), timed_out.clone(), timed_out]).unwrap_err().contains("paused"));
    }
}
