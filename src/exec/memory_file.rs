//! Anonymous files. Their pages count toward no process, and vanish when they are closed.

use std::fs::File;
use std::io::{PipeReader, PipeWriter};
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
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

/// A new write end for a pipe. `None` if nobody else has one left.
pub fn rejoin_writers(read_end: &PipeReader) -> Option<PipeWriter> {
    let mut ends = [PollFd::new(read_end, PollFlags::IN)];
    let has_hung_up = poll(&mut ends, Some(&Timespec::default())).is_ok() && ends[0].revents().contains(PollFlags::HUP);
    let opened =
        (!has_hung_up).then(|| File::options().write(true).open(format!("/proc/self/fd/{}", read_end.as_raw_fd())))?;
    opened.ok().map(|file| OwnedFd::from(file).into())
}
