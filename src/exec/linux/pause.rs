//! Notices that the process was not running for a while, as after Ctrl-Z or when the machine is suspended.

use std::time::{Duration, Instant};

/// A wait that overruns by less than this is put down to ordinary scheduling delay, not to a pause.
const MAX_SCHEDULING_DELAY: Duration = Duration::from_millis(200);
/// A judged program's wall limit has a second to spare, so pauses that add up to less than this are ignored.
const HARMLESS_TOTAL: Duration = Duration::from_millis(700);

/// Adds up how far waits have overrun their timeouts.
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
