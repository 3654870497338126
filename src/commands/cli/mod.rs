//! What the commands share: flags, exit statuses, and the `Console`, through which they print text or JSON.

pub mod console;
pub mod debugging;
mod exit_status;
pub mod flags;
pub mod judging;
pub mod newest_source;
mod progress_bar;
pub mod rerun;
pub mod results_view;
pub mod submissions;
mod untrusted;

pub use self::console::Console;
pub use self::exit_status::{ExitStatus, INTERRUPTED_STATUS};
