//! Looks into the pipes between a solution and an interactor.

use std::fs::File;
use std::os::fd::AsRawFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Returns `None` if all other write ends have been closed.
pub fn reopen_write_end(read_end: &File) -> Option<File> {
    let mut ends = [PollFd::new(read_end, PollFlags::IN)];
    let has_hung_up = poll(&mut ends, Some(&Timespec::default())).is_ok() && ends[0].revents().contains(PollFlags::HUP);
    if has_hung_up {
        return None;
    }
    File::options().write(true).open(format!("/proc/self/fd/{}", read_end.as_raw_fd())).ok()
}

pub fn unread_bytes(read_end: &File) -> u64 {
    rustix::io::ioctl_fionread(read_end).unwrap_or(0)
}
