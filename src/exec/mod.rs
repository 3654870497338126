//! Running programs under limits and in a sandbox. This module knows no verdicts.
//!
//! The rest of the grader has two ways in: `Runner::run` runs one program, and `run_pair` runs a solution that is
//! connected to an interactor. Both take a `Job` and give an `Outcome`. Descriptors, signals and sandboxes stay in a
//! module for each system.

mod interference;
mod job;
mod linux;
mod outcome;
mod pair;
mod shortage;

pub use self::interference::run_undisturbed;
pub use self::job::{Caps, Command, Job, SandboxLevel};
pub use self::linux::{
    LAUNCHER_ARGUMENT, Layers, Runner, Sandbox, close_inherited_descriptors, describe_signal, raise_inherited_limits,
    run_pair, sandbox_checks, serve_as_launcher,
};
pub use self::outcome::{Exit, Interference, Kill, Outcome};
pub use self::pair::{Pair, PairOutcome, Recorder, SolutionEnd};
pub use self::shortage::Shortage;
use crate::model::Usage;
