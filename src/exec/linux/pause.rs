//! Noticing that this process was not running for a while, as when its job is stopped or the machine sleeps.

use std::time::{Duration, Instant};

/// A wait that overruns by less than this is put down to ordinary scheduling delay, not to a pause.
const MAX_SCHEDULING_DELAY: Duration = Duration::from_millis(200);
/// The wall limit has a second to spare, so shorter pauses harm no run.
const HARMLESS_TOTAL: Duration = Duration::from_millis(700);

/// Detects pauses by adding up how far waits have overrun their timeouts.
#[derive(Clone, Copy, Default)]
pub struct PauseMeter {
    paused: Duration,
}

impl PauseMeter {
    /// Records a wait that has just ended. It began at `start`, and should have taken at most `timeout`.
    pub fn note_wait(&mut self, start: Instant, timeout: Duration) {
        let delay = start.elapsed().saturating_sub(timeout);
        if delay > MAX_SCHEDULING_DELAY {
            self.paused += delay;
        }
    }

    pub fn saw_a_pause(self) -> bool {
        self.paused > HARMLESS_TOTAL
    }
}
