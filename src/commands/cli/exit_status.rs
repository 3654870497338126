//! The exit statuses, which scripts rely on.

/// The command did its job, and found something wrong, such as an unexpected verdict or an invalid input.
pub const UNEXPECTED_STATUS: u8 = 1;

/// An error kept the command from doing all of its job.
pub const CANNOT_JUDGE_STATUS: u8 = 2;

/// Shells use this status for a process that Ctrl-C has ended.
pub const INTERRUPTED_STATUS: u8 = 130;

#[derive(Clone, Copy, PartialEq)]
pub enum ExitStatus {
    AsExpected,
    Unexpected,
}

impl ExitStatus {
    pub fn unexpected_if(unexpected: bool) -> Self {
        if unexpected { Self::Unexpected } else { Self::AsExpected }
    }
}
