//! Spreads builds and tests over worker threads.

mod each_item;
mod judging;
mod pool;
mod queue;
mod submission;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use self::each_item::map;
pub use self::judging::{KnownResults, judge_all};
pub use self::pool::{Searched, WorkerPool};
pub use self::submission::Submission;
use crate::base::Cancel;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// Cancels all work if the thread that holds it panics. Otherwise the other threads would wait for that one for ever.
struct StopOnPanic<'a>(&'a Cancel);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}
