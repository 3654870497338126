//! Runs programs on Windows and macOS, with no sandbox. The feature `portable` lets the tests run it on Linux too.
//!
//! A `Runner` starts a `Process`, which is a program with all that it starts in turn, and a thread watches that until
//! it ends (see `watchdog.rs`). Only `Process` and its `Spawner` differ between `windows` and `posix`.

#[cfg(unix)]
mod posix;
mod runner;
mod sandbox;
mod watchdog;
#[cfg(windows)]
mod windows;

use std::fs::File;
use std::time::Duration;

#[cfg(unix)]
use self::posix as system;
pub use self::runner::Runner;
pub use self::sandbox::{Sandbox, sandbox_checks};
pub use self::system::{
    close_inherited_descriptors, describe_signal, raise_inherited_limits, serve_if_launcher, unread_bytes,
};
#[cfg(windows)]
use self::windows as system;
use crate::base::Size;

/// What a run has used, so far or in all. A measure is `None` if the system does not report it.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
struct Sample {
    cpu: Option<Duration>,
    memory: Option<Size>,
    /// The threads and processes, or only the processes if the system does not say more.
    tasks: usize,
}

/// Only Linux can open a new write end for a pipe. Without one, a solution sees the end of its input as soon as the
/// interactor has exited, which the rules for an interactive verdict allow for.
pub fn reopen_write_end(_read_end: &File) -> Option<File> {
    None
}

/// These systems keep no count of the programs that they have killed for lack of memory.
pub fn out_of_memory_kills() -> Option<u64> {
    None
}
