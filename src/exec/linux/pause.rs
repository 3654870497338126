//! Noticing that this process was not running for a while, as when its job is stopped or the machine sleeps.

use std::time::{Duration, Instant};

/// A wait that ends later than it should by less than this was only waiting for a core.
const DEFAULT_DELAY: Duration = Duration::from_millis(200);
/// The wall limit has a second to spare, so shorter pauses harm no run.
const HARMLESS_TOTAL: Duration = Duration::from_millis(700);

#[derive(Clone, Copy, Default)]
pub struct PauseMeter {
    paused: Duration,
}

impl PauseMeter {
    /// Notes how late a wait has ended, which began at `start` and should have taken at most `timeout`.
    pub fn note_wait(&mut self, start: Instant, timeout: Duration) {
        let delay = start.elapsed().saturating_sub(timeout);
        if delay > DEFAULT_DELAY {
            self.paused += delay;
        }
    }

    pub fn saw_a_pause(self) -> bool {
        self.paused > HARMLESS_TOTAL
    }
}
