//! Runs programs on Linux.
//!
//! The kernel includes the spawning process's memory in a program's peak, so the grader does not start programs itself.
//! Each `Runner` keeps a "launcher", a small, single-threaded process that runs the grader's own executable. The
//! launcher gets a request and the standard streams over a socket, starts the program in the sandbox, watches it, kills
//! and reaps all that it started, and replies with an `Outcome`. When the socket closes, it ends the run, so no program
//! outlives the grader.

mod idle;
mod job_signals;
mod launcher;
mod launcher_memory;
mod pause;
mod pipes;
mod processes;
mod protocol;
mod runner;
mod sandbox;
mod spawn;
mod watchdog;

pub use self::launcher::serve_if_launcher;
pub use self::pipes::{reopen_write_end, unread_bytes};
pub use self::processes::out_of_memory_kills;
pub use self::runner::Runner;
pub use self::sandbox::{Sandbox, sandbox_checks};
pub use super::unix::{close_inherited_descriptors, describe_signal, raise_inherited_limits};
