//! These are the messages between the grader and a launcher, the process that starts programs for it (see
//! `launcher.rs`).

use serde::{Deserialize, Serialize};
use std::ffi::OsString;

use crate::exec::Sandbox;
use crate::exec::job::{Command, KillLimits};
use crate::exec::outcome::Outcome;

#[derive(Serialize, Deserialize)]
pub enum LauncherRequest {
    /// This configures the launcher. It is always the first message.
    Setup { sandbox: Sandbox, lets_fork: bool, temporary_folder: OsString },
    /// This starts a program. The descriptors for its standard input and output are attached. If a third one follows,
    /// standard error goes there and is not captured.
    RunOrder(RunOrder),
    /// This ends the current run. It may arrive just after the run ended by itself.
    Stop,
    /// The last write end of the run's input pipe is attached. The launcher closes it once the run has read everything
    /// and waits for more.
    EndInputWhenIdle,
}

/// A `RunOrder` tells the launcher which program to run, under which limits, and in which working folder.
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
