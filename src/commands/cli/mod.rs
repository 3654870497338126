//! This module holds what the commands share on the command line: common flags, the console and the exit statuses.
//!
//! Commands print through the `Console`, which chooses between text and JSON. The commands themselves are in
//! `commands/`.

pub mod console;
pub mod exit_status;
pub mod flags;
pub mod judging;
pub mod newest_source;
mod progress_bar;
pub mod rerun;
pub mod results_view;
pub mod submissions;
mod untrusted;
