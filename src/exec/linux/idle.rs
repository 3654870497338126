//! Telling when a run has read all of its input and waits for more.

use std::os::fd::OwnedFd;

use super::processes::{self, Activity};

/// A runtime that waits in `poll` shows no sign of what for, so it counts as idle after this many quiet samples.
const QUIET_SAMPLES: u32 = 50;

pub struct HeldInput {
    write_end: OwnedFd,
    quiet_samples: u32,
}

impl HeldInput {
    pub fn new(write_end: OwnedFd) -> Self {
        Self { write_end, quiet_samples: 0 }
    }

    pub fn is_awaited(&mut self) -> bool {
        // The pipe is looked at first: nobody writes to it any more, so once empty it stays so.
        let unread = rustix::io::ioctl_fionread(&self.write_end).unwrap_or(0);
        let threads = processes::thread_activities();
        if unread > 0 || threads.contains(&Activity::Working) {
            return false;
        }
        self.quiet_samples += 1;
        threads.contains(&Activity::ReadingAPipe) || self.quiet_samples >= QUIET_SAMPLES
    }
}
