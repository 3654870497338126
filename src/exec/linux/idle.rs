//! Detects when a running program has read all of its input and is waiting for more.
//!
//! After a solution has crashed or timed out, that lets the interactor deal with all that was sent before it sees the
//! end of its input. The program's threads are inspected at regular intervals, and each look is a sample.

use std::os::fd::OwnedFd;

use super::processes::{self, Activity};

/// A runtime that waits in `poll` does not show what it is waiting for, so it counts as waiting for input after this
/// many samples in which no thread was working.
const IDLE_SAMPLES_NEEDED: u32 = 50;

/// The last write end of a program's input pipe. Until it is dropped, the program does not see the end of its input.
pub struct HeldInput {
    write_end: OwnedFd,
    idle_samples: u32,
}

impl HeldInput {
    pub fn new(write_end: OwnedFd) -> Self {
        Self { write_end, idle_samples: 0 }
    }

    /// Takes one sample, and returns whether the program has emptied the pipe and is waiting for more.
    pub fn is_program_waiting(&mut self) -> bool {
        // The pipe is looked at first: nobody writes to it any more, so once empty it stays so.
        let unread = rustix::io::ioctl_fionread(&self.write_end).unwrap_or(0);
        let threads = processes::thread_activities();
        if unread > 0 || threads.contains(&Activity::Working) {
            return false;
        }
        self.idle_samples += 1;
        threads.contains(&Activity::ReadingAPipe) || self.idle_samples >= IDLE_SAMPLES_NEEDED
    }
}
