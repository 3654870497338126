//! What `grader stress` has found, and what it has covered.

use std::path::PathBuf;
use std::time::Duration;

use super::FollowUp;
use super::formats::InferredInput;
use crate::model::{Cause, Counterexample, InputOrigin, Limits, ShapedInput, TestResult, Usage, Verdict};

/// An input on which a submission took much time or memory.
pub struct CostlyInput {
    pub usage: Usage,
    pub size: String,
    /// A copy of the input in the cache.
    pub file: PathBuf,
    /// `None` for a random input.
    pub shaped: Option<ShapedInput>,
}

/// A `UsualAnswer` is a line of output, such as `NO`, with its share of all the answers.
#[derive(serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct UsualAnswer {
    pub line: String,
    pub share: f64,
}

/// How a submission's time grows with one size of the input.
pub struct Growth {
    /// The name of the size, and those of the other sizes that grew in proportion.
    pub size: String,
    pub others: Vec<String>,
    /// Each measurement is a value of the size and a CPU time. The sizes rise.
    pub points: Vec<(i128, Duration)>,
    /// `None` if no law fits the measurements well.
    pub fit: Option<GrowthFit>,
}

pub struct GrowthFit {
    pub law: GrowthLaw,
    pub predicted_size: i128,
    pub predicted_seconds: f64,
}

/// The time is proportional to the size raised to this exponent, or to this base raised to the size.
#[derive(Clone, Copy)]
pub enum GrowthLaw {
    Power(f64),
    Exponential(f64),
}

pub struct StressResult {
    pub seed: u64,
    /// 0 if a sample, or the counterexample of an earlier search, fails.
    pub rounds: usize,
    /// The rounds that had no answer to compare with, and so only looked for crashes and exceeded limits.
    pub uncompared: usize,
    /// The inputs that were taken to be invalid.
    pub skipped: usize,
    /// Whether the search found nothing, in too few inputs for that to mean much.
    pub has_hardly_run: bool,
    pub shaped_rounds: usize,
    /// Set if the search found nothing, and nearly all the answers were the same.
    pub usual_answer: Option<UsualAnswer>,
    /// If so, no round was compared.
    pub lacks_a_reference: bool,
    /// Whether a checker has judged each output, even where there was no answer.
    pub has_checked_outputs: bool,
    pub limits: Limits,
    /// Set, like `most_memory`, if no counterexample was found.
    pub slowest: Option<CostlyInput>,
    pub most_memory: Option<CostlyInput>,
    /// The duration of the search, not counting building and shrinking.
    pub time: Duration,
    /// The size of the largest input that was compared or, with no reference, that was run.
    pub largest: String,
    /// Whether the inputs came from the problem's input format, and the search ended before one of full size.
    pub stayed_small: bool,
    /// Whether the counterexample comes from one of the problem's tests.
    pub failed_a_test: bool,
    pub inferred: Option<InferredInput>,
    pub counterexample: Option<Counterexample>,
    /// Where the counterexample came from, before it was shrunk.
    pub origin: InputOrigin,
    /// Set only if the counterexample is a TLE.
    pub growth: Option<Growth>,
    /// The input of a TLE that the search went past.
    pub earlier_timeout: Option<CostlyInput>,
    /// The time that PyPy takes on the first input that was too slow for CPython, if it passes that.
    pub time_with_pypy: Option<Duration>,
    pub saved: Option<PathBuf>,
    /// The compiler's warnings that could explain the counterexample.
    pub warnings: Vec<String>,
    pub follow_up: FollowUp,
}

impl StressResult {
    /// Whether a submission that never failed used at least half of its time or its memory, or if one that got TLE
    /// finished soon after the limit.
    pub fn is_near_a_limit(&self) -> bool {
        let is_barely_too_slow =
            |result: &TestResult| result.verdict == Verdict::Tle && result.cause == Cause::Limit { was_stopped: false };
        self.counterexample.as_ref().is_some_and(|found| is_barely_too_slow(&found.failure.result))
            || self.slowest.as_ref().is_some_and(|input| 2 * input.usage.cpu >= self.limits.time)
            || self.most_memory.as_ref().is_some_and(|input| 2 * input.usage.memory.0 >= self.limits.memory.0)
    }
}
