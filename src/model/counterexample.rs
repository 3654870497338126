//! What `stress` found.

use std::path::PathBuf;
use std::time::Duration;

use super::TestResult;

/// An input on which a submission failed.
#[derive(Clone)]
pub struct Failure {
    pub input: Vec<u8>,
    /// `None` if there is no answer to have, or the brute force is too slow to give it.
    pub expected: Option<Vec<u8>>,
    pub output: Vec<u8>,
    pub result: TestResult,
}

#[derive(Clone)]
pub struct Counterexample {
    pub failure: Failure,
    /// As in `N = 3, M = 2`, where a format names them.
    pub sizes: String,
    /// The input that it was shrunk from.
    pub original: Vec<u8>,
    /// Whether a format or a validator has accepted it.
    pub is_validated: bool,
    /// Whether shrinking ran out of time, and not out of moves.
    pub is_cut_short: bool,
    /// Whether the submission passed it when it was run again.
    pub is_flaky: bool,
    pub explanation: Option<String>,
    /// Copies of the input and of the original in the cache, for those too long to show.
    pub files: [PathBuf; 2],
}

pub struct StressResult {
    pub seed: u64,
    /// 0 if the counterexample is the one from before.
    pub rounds: usize,
    /// The rounds that only looked for crashes and broken limits, for want of an answer.
    pub uncompared: usize,
    /// Of the search, without building and shrinking.
    pub time: Duration,
    /// The largest input that was compared, in words.
    pub largest: String,
    /// Whether the search ended before its first input of full size.
    pub stayed_small: bool,
    pub counterexample: Option<Counterexample>,
    /// The input file that `--save` wrote.
    pub saved: Option<PathBuf>,
}
