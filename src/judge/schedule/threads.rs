//! Holds what `each_item`, `judging` and `pool` need to run worker threads.

use std::time::Duration;

use crate::base::Cancel;

pub const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// Cancels all work if the thread that holds it panics. Otherwise the other threads would wait for that one for ever.
pub struct StopOnPanic<'a>(pub &'a Cancel);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}
