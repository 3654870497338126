//! The limits on one run of a submission.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::Size;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Resident memory.
    pub memory: Size,
    /// If it is `None`, the limit is derived from the size of the expected output.
    pub output: Option<Size>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: Size::mib(256), output: None }
    }
}

impl std::fmt::Display for Limits {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} · {}", crate::base::units::show_limit(self.time), self.memory)
    }
}
