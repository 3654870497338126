//! Interprets the signal that ended a program.

use crate::exec::outcome::Exit;

/// The kernel sends these for a program's own mistakes. Any other signal may have come from outside.
const CRASH_SIGNALS: [i32; 9] = [
    libc::SIGSEGV,
    libc::SIGABRT,
    libc::SIGFPE,
    libc::SIGILL,
    libc::SIGBUS,
    libc::SIGTRAP,
    libc::SIGSYS,
    libc::SIGPIPE,
    libc::SIGXFSZ,
];
/// The JVM catches these, and a shell sees its child die of them. Both then exit with 128 plus the signal's number.
const TERMINATION_SIGNALS: [i32; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGKILL, libc::SIGTERM];

impl Exit {
    /// Also how the kernel ends a program when the machine runs out of memory.
    pub const KILLED: Self = Self::Signal(libc::SIGKILL);
    pub const ILLEGAL_INSTRUCTION: Self = Self::Signal(libc::SIGILL);

    /// Converts the status that `wait` returns.
    pub(in crate::exec) fn of_status(status: i32) -> Self {
        if libc::WIFEXITED(status) {
            Self::Code(libc::WEXITSTATUS(status))
        } else {
            Self::Signal(libc::WTERMSIG(status))
        }
    }

    /// Runtimes call `abort` after an uncaught exception.
    pub fn may_be_an_abort(self) -> bool {
        matches!(self, Self::Signal(_))
    }

    pub fn may_come_from_outside(self) -> bool {
        match self {
            Self::Signal(signal) => !CRASH_SIGNALS.contains(&signal),
            Self::Code(code) => TERMINATION_SIGNALS.contains(&(code - 128)),
        }
    }
}

pub fn describe_signal(signal: i32) -> String {
    let description = match signal {
        libc::SIGSEGV => "SIGSEGV (invalid memory access)",
        libc::SIGABRT => "SIGABRT (aborted)",
        libc::SIGFPE => "SIGFPE (arithmetic error, such as division by zero)",
        libc::SIGILL => "SIGILL (illegal instruction, often from a missing return)",
        libc::SIGBUS => "SIGBUS (invalid memory access)",
        libc::SIGTRAP => "SIGTRAP (trap)",
        libc::SIGPIPE => "SIGPIPE (wrote to a closed pipe)",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        libc::SIGINT => "SIGINT",
        libc::SIGHUP => "SIGHUP",
        libc::SIGALRM => "SIGALRM",
        libc::SIGSYS => "SIGSYS",
        libc::SIGXCPU => "SIGXCPU",
        libc::SIGXFSZ => "SIGXFSZ (wrote a file over the size limit)",
        other => return format!("signal {other}"),
    };
    description.to_owned()
}
