//! Spreads builds and tests over worker threads.

mod each_item;
mod judging;
mod pool;
mod queue;
mod submission;
#[cfg(test)]
mod tests;
mod threads;

pub use self::each_item::map;
pub use self::judging::{KnownResults, judge_all};
pub use self::pool::{Searched, WorkerPool};
pub use self::submission::Submission;
