//! Holds what any program needs, and nothing about judging: text, files, errors, the cache and system differences.

#[macro_use]
pub mod log;

pub mod cache;
pub mod cancel;
mod diagnostic;
mod error;
pub mod files;
#[cfg(test)]
pub mod fuzzing;
#[allow(unsafe_code)]
pub mod platform;
pub mod random;
pub mod sync;
pub mod text;
pub mod units;

pub use self::cache::Cache;
pub use self::cancel::Cancel;
pub use self::diagnostic::{Diagnostic, Diagnostics, Level, Place};
pub use self::error::{Context, Error, Result, reason};
pub use self::random::Random;
pub use self::units::Size;
