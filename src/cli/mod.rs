//! What all commands share on the command line: common flags, the console and the exit statuses.

pub mod console;
pub mod exit_status;
pub mod flags;
pub mod rerun;
