//! This module spreads builds and tests over worker threads.
//!
//! `judge_all` judges submissions on their tests, `map` does one job for each item of a list, and `WorkerPool` searches
//! for the first job that gives a result.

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
