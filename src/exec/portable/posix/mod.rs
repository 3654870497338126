//! Starts and measures programs with POSIX calls. POSIX has no way to look at a running process, so that part is in
//! `darwin.rs` for macOS, and in `procfs.rs` for the tests on Linux.
//!
//! A run is a process group. It is started by a launcher, a small process that runs the grader's own executable, for
//! two reasons: a program's peak memory may include that of the process that started it, and the launcher can still
//! kill the group when the grader has been killed. A process that leaves the group is neither measured nor killed.

#[cfg_attr(target_os = "macos", path = "darwin.rs")]
#[cfg_attr(not(target_os = "macos"), path = "procfs.rs")]
mod inspection;
mod launcher;
mod process;

pub use self::launcher::serve_if_launcher;
pub use self::process::{Process, Spawner};
pub use crate::exec::unix::{close_inherited_descriptors, describe_signal, raise_inherited_limits};

struct ProcessUsage {
    pid: i32,
    cpu: std::time::Duration,
    /// Pages that several processes share are not counted in full for each.
    memory: crate::base::Size,
    threads: usize,
}

pub fn unread_bytes(read_end: &std::fs::File) -> u64 {
    rustix::io::ioctl_fionread(read_end).unwrap_or(0)
}
