//! What the launcher can do with a system call that seccomp has passed to it.

use std::os::fd::OwnedFd;

/// What becomes of a call.
pub enum Decision {
    /// The kernel carries it out, under the rest of the sandbox.
    Continue,
    /// The launcher has carried it out.
    Done,
    /// The launcher has opened the file, and the program gets its descriptor.
    Opened {
        file: OwnedFd,
        closes_on_exec: bool,
    },
    Fail(i32),
}
