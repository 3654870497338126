//! Runs programs under limits and in a sandbox. It reports what happened, and leaves verdicts to `judge`.
//!
//! `Runner::run` runs one program, `run_pair` runs a solution that is connected to an interactor, and a `Resident` is a
//! program that is kept running. A `Job` says what to run, and an `Outcome` says how it ended and what it used. The
//! job's `KillLimits` are the points at which it is killed, which may be higher than the problem's limits.
//!
//! The machine can spoil a run in two ways. `Interference` is something that it did to the run, such as pausing it, and
//! `run_undisturbed` then repeats the run. A `Shortage` is a resource that it ran low on, which may explain a crash.
//! Descriptors, signals and sandboxes stay inside a module for each operating system. `linux` has all of them, and
//! `portable` serves Windows and macOS, with no sandbox. Both offer the names that are imported from `system` below.
//! `unix` holds what Linux and macOS share.

mod capture;
mod interference;
mod job;
#[cfg(native_linux)]
mod linux;
mod outcome;
mod pair;
#[cfg(not(native_linux))]
mod portable;
mod resident;
mod run_one;
mod run_pair;
mod shortage;
#[cfg(unix)]
mod unix;

pub use self::interference::run_undisturbed;
pub use self::job::{Command, Job, KillLimits, ReadingRules, SandboxLevel};
#[cfg(native_linux)]
use self::linux as system;
pub use self::outcome::{Exit, Interference, Kill, Outcome};
pub use self::pair::{Pair, PairOutcome, Recorder, SolutionEnd};
#[cfg(not(native_linux))]
use self::portable as system;
pub use self::resident::Resident;
pub use self::run_pair::run_pair;
pub use self::shortage::Shortage;
pub use self::system::{
    Runner, Sandbox, close_inherited_descriptors, describe_signal, raise_inherited_limits, sandbox_checks,
    serve_if_launcher,
};
use crate::model::Usage;
