//! Anonymous files. Their pages count toward no process, and vanish when they are closed.

use std::fs::File;
use std::os::fd::AsRawFd;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use crate::error::{Context, Result};

pub fn memory_file() -> Result<File> {
    memfd_create("grader", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)
        .map(File::from)
        .trying_to("make a file in memory")
}

/// A reader with its own position. The file is sealed, since whoever can read it could reopen it to write.
pub fn reopen_read_only(file: &File) -> Result<File> {
    let _ = fcntl_add_seals(file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK);
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd())).trying_to("read a file in memory")
}
