//! Keeps the start and the end of standard error, however much a program writes.

use std::collections::VecDeque;

pub const KEPT_AT_EACH_END: usize = 16 * 1024;

#[derive(Default)]
pub struct Capture {
    start: Vec<u8>,
    end: VecDeque<u8>,
    is_truncated: bool,
}

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        let room_at_start = KEPT_AT_EACH_END - self.start.len();
        let (for_start, for_end) = bytes.split_at(bytes.len().min(room_at_start));
        self.start.extend(for_start);
        self.end.extend(for_end);
        let excess = self.end.len().saturating_sub(KEPT_AT_EACH_END);
        self.is_truncated |= excess > 0;
        self.end.drain(..excess);
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.is_truncated {
            self.start.extend("\n…\n".as_bytes());
        }
        self.start.extend(self.end);
        self.start
    }
}
