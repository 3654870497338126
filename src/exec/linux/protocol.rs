//! Defines the messages between the grader and a launcher.

use serde::{Deserialize, Serialize};
use std::ffi::OsString;

use crate::exec::Sandbox;
use crate::exec::job::{Command, KillLimits};
use crate::exec::outcome::Outcome;

#[derive(Serialize, Deserialize)]
pub enum LauncherRequest {
    /// Always the first message.
    Setup { sandbox: Sandbox, lets_fork: bool, temporary_folder: OsString },
    /// The descriptors for the program's standard input and output are attached. If a third one follows, standard error
    /// goes there and is not captured.
    RunOrder(RunOrder),
    /// May arrive just after the run has ended by itself.
    Stop,
    /// The last write end of the run's input pipe is attached. The launcher closes it once the run has read everything
    /// and waits for more.
    EndInputWhenIdle,
}

#[derive(Serialize, Deserialize)]
pub struct RunOrder {
    pub command: Command,
    pub kill_limits: KillLimits,
    pub folder: OsString,
}

/// The launcher sends one `Reply` for each `RunOrder`.
pub type Reply = Result<Outcome, LaunchError>;

#[derive(Serialize, Deserialize)]
pub enum LaunchError {
    /// `execve` failed with this error number.
    NotStarted(i32),
    /// Something other than the program failed, and this message says what.
    Machine(String),
}
