//! Holds what any program needs, and nothing about judging: text, files, errors, the cache and system differences.

#[macro_use]
pub mod log;

pub mod cache;
pub mod cancel;
pub mod diagnostic;
pub mod error;
pub mod files;
#[cfg(test)]
pub mod fuzzing;
#[allow(unsafe_code)]
pub mod platform;
pub mod random;
pub mod sync;
pub mod text;
pub mod units;
