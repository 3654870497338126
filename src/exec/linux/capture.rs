//! Keeps the start and the end of standard error, however much a program writes.

use std::collections::VecDeque;
use std::os::fd::OwnedFd;

const KEPT_AT_EACH_END: usize = 16 * 1024;

#[derive(Default)]
pub struct Capture {
    start: Vec<u8>,
    end: VecDeque<u8>,
    cut: bool,
}

impl Capture {
    /// Reads once. Returns false when nothing more can be read.
    pub fn read_from(&mut self, pipe: &OwnedFd) -> bool {
        let mut buffer = [0; KEPT_AT_EACH_END];
        let Ok(count @ 1..) = rustix::io::read(pipe, &mut buffer) else {
            return false;
        };
        let (early, late) = buffer[..count].split_at(count.min(KEPT_AT_EACH_END - self.start.len()));
        self.start.extend(early);
        self.end.extend(late);
        let excess = self.end.len().saturating_sub(KEPT_AT_EACH_END);
        self.cut |= excess > 0;
        self.end.drain(..excess);
        true
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.cut {
            self.start.extend("\n…\n".as_bytes());
        }
        self.start.extend(self.end);
        self.start
    }
}
