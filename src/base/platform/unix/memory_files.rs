//! Makes files that live in memory, which only Linux has.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

/// The file has no name. Its pages count toward no process, and are freed when it is closed.
pub fn memory_file() -> io::Result<File> {
    Ok(memfd_create("grader", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

/// Opens a `memory_file` again, with a position of its own. The file is first made permanently read-only, since a
/// program that can read it could otherwise open it for writing.
pub fn reopen_read_only(file: &File) -> io::Result<File> {
    let _ = fcntl_add_seals(file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK);
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}
