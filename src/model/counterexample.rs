//! The results of `stress`, which searches for an input on which a submission fails.

use std::path::PathBuf;
use std::time::Duration;

use super::TestResult;

/// An input on which a submission failed.
#[derive(Clone)]
pub struct Failure {
    pub input: Vec<u8>,
    /// The right answer, or `None` if there is none to be had or the brute force is too slow to give it.
    pub expected: Option<Vec<u8>>,
    pub output: Vec<u8>,
    pub result: TestResult,
}

/// A failure after shrinking, with what is known about how reliable it is.
#[derive(Clone)]
pub struct Counterexample {
    pub failure: Failure,
    /// The input's sizes, as in `N = 3, M = 2`, if a format names them.
    pub sizes: String,
    /// The input that it was shrunk from.
    pub original: Vec<u8>,
    /// Whether a format or a validator has accepted it.
    pub is_validated: bool,
    /// Whether shrinking ran out of time while there were still changes to try.
    pub is_cut_short: bool,
    /// Whether the submission passed it when it was run again.
    pub is_flaky: bool,
    pub explanation: Option<String>,
    /// Copies in the cache of the shrunk input and of the original, for when they are too long to show.
    pub files: [PathBuf; 2],
}

pub struct StressResult {
    pub seed: u64,
    /// The number of rounds run. It is 0 if the counterexample of an earlier search still fails.
    pub rounds: usize,
    /// The number of rounds that had no answer to compare with, and so only looked for crashes and exceeded limits.
    pub uncompared: usize,
    /// The duration of the search, not counting building and shrinking.
    pub time: Duration,
    /// A description of the largest input that was compared.
    pub largest: String,
    /// Whether the search ended before its first input of full size.
    pub stayed_small: bool,
    pub counterexample: Option<Counterexample>,
    /// The input file that `--save` wrote.
    pub saved: Option<PathBuf>,
}
