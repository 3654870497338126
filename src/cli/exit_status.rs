//! The exit statuses, which scripts rely on.

pub const UNEXPECTED_STATUS: u8 = 1;

pub const CANNOT_JUDGE_STATUS: u8 = 2;

pub const INTERRUPTED_STATUS: u8 = 130;

/// How a command ended, if it could do its job.
#[derive(Clone, Copy, PartialEq)]
pub enum ExitStatus {
    AsExpected,
    Unexpected,
}

impl ExitStatus {
    /// Returns `AsExpected` unless `unexpected` is true.
    pub fn unless(unexpected: bool) -> Self {
        if unexpected { Self::Unexpected } else { Self::AsExpected }
    }
}
