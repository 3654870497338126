//! Describes what happened in a run of a program.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Shortage;
use crate::base::{Diagnostic, Size};
use crate::model::Usage;

/// How a program's first process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// A signal on Unix, and the status of a crash, such as 0xC0000005, on Windows.
    Signal(i32),
}

/// Why the watchdog ended a run. Most variants name the limit in `KillLimits` that was exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kill {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    /// The run had more than this many threads and processes.
    Tasks(usize),
    Requested,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub exit: Exit,
    pub kill: Option<Kill>,
    pub usage: Usage,
    pub unmeasured: Unmeasured,
    pub interference: Option<Interference>,
    /// A resource that the machine is short of, and that may be why the program failed.
    pub shortage: Option<Shortage>,
    /// Whether one of the run's processes was seen stopped by a signal such as SIGSTOP.
    pub was_stopped: bool,
    /// Whether most of the memory was stack near its peak, which suggests deep recursion.
    pub mostly_stack: bool,
    /// Whether the program read all of its input and waited for more, so that the watchdog closed the input. That
    /// happens only after `Runner::end_input_when_idle`, which is used for interactors.
    pub input_ended: bool,
    pub output_size: Size,
    /// If it was long, the middle is left out.
    pub stderr: Vec<u8>,
}

/// The parts of a run's usage that the system did not report, so that the next best measure stands in for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unmeasured {
    /// Whether the CPU time is really the wall-clock time.
    pub cpu: bool,
    /// Whether the memory is only the most that was seen while the program ran.
    pub peak_memory: bool,
}

impl Unmeasured {
    pub fn warning(self) -> Option<Diagnostic> {
        let message = match (self.cpu, self.peak_memory) {
            (false, false) => return None,
            (false, true) => {
                "this system does not report peak memory, so memory is sampled, and a brief peak can be missed"
            }
            (true, _) => {
                "this system does not report CPU time, so wall-clock time is judged; memory may be only sampled"
            }
        };
        Some(Diagnostic::warning(message).help("`grader doctor` shows how well limits are measured here"))
    }
}

impl Outcome {
    pub fn of_exit(exit: Exit) -> Self {
        Self {
            exit,
            kill: None,
            usage: Usage::default(),
            unmeasured: Unmeasured::default(),
            interference: None,
            shortage: None,
            was_stopped: false,
            mostly_stack: false,
            input_ended: false,
            output_size: Size(0),
            stderr: Vec::new(),
        }
    }
}

/// Something that the machine is known to have done to a run. "The job" here means the grader and all of its processes,
/// as a shell or a batch scheduler sees them, and not a `Job`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Interference {
    /// The job was stopped and continued, or the whole machine was suspended.
    Paused,
    JobSignalled,
    /// The wall limit ran out while the program was waiting for a free core.
    Starved,
    /// A `ulimit` on file size that the grader inherited cut the program's output short.
    OutputCut(Shortage),
    /// The kernel killed the program because the machine or its container had no memory left.
    OutOfMemory,
    /// The first run of a program timed out, perhaps because an antivirus or the system itself was examining it.
    FirstStart,
}

impl Interference {
    pub(in crate::exec) fn explains(self, outcome: &Outcome) -> bool {
        match self {
            Self::FirstStart => false,
            Self::Paused => outcome.kill == Some(Kill::Wall),
            Self::JobSignalled => outcome.kill.is_none() && outcome.exit != Exit::Code(0),
            Self::Starved | Self::OutputCut(_) | Self::OutOfMemory => true,
        }
    }
}

impl fmt::Display for Interference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paused => out.write_str("the grader was paused during every attempt to run a program"),
            Self::JobSignalled => {
                out.write_str("the grader's processes were sent a signal during every attempt to run a program")
            }
            Self::FirstStart => out.write_str("the program was slow to start"),
            Self::Starved => out.write_str("the machine is too busy to time this run"),
            Self::OutputCut(shortage) => write!(out, "a program could not write all of its output: {shortage}"),
            Self::OutOfMemory => out.write_str("the machine ran out of memory, and killed a program"),
        }
    }
}

impl Outcome {
    /// Whether the program was ended by a signal that neither the watchdog nor an ordinary crash accounts for.
    pub fn may_have_been_killed_from_outside(&self) -> bool {
        self.kill.is_none() && self.exit.may_come_from_outside()
    }
}
