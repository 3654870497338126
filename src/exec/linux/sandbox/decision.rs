//! Lists what the launcher can decide about a system call that seccomp passes to it.

use std::os::fd::OwnedFd;

pub enum Decision {
    /// The kernel carries the call out, under the rest of the sandbox.
    Continue,
    /// The launcher has carried the call out on the program's behalf.
    Done,
    Opened {
        file: OwnedFd,
        closes_on_exec: bool,
    },
    Fail(i32),
}
