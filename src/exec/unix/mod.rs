//! Holds what running a program has in common on Linux and on macOS.

pub mod messages;
mod shortage;
mod signals;
mod starting;

pub use self::shortage::{raise_inherited_limits, resource_limits};
pub use self::signals::describe_signal;
pub use self::starting::{LAUNCHER_ARGUMENT, cannot_execute, close_inherited_descriptors};
