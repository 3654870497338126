//! Settings that can differ from one test of a problem to another.

use std::path::PathBuf;

use super::Comparison;

/// What a package may set for each test.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestOptions {
    /// The command-line arguments for the submission.
    pub args: Vec<String>,
    /// A folder whose files the submission finds in its working folder.
    pub files: Option<PathBuf>,
    /// The arguments for each of the problem's validators, in order.
    pub validator_args: Vec<Vec<String>>,
    /// The arguments for the checker or the interactor.
    pub referee_args: Vec<String>,
    pub comparison: Option<Comparison>,
    pub score: ScoreScale,
    /// The test's weight where its group is scored by a mean. `None` counts as 1.
    pub weight: Option<f64>,
}

/// How to interpret the score that a checker gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub enum ScoreScale {
    /// The score is a fraction of the test's points, from 0 to 1.
    #[default]
    Share,
    /// The score is out of this maximum.
    OutOf(f64),
    /// The score is ignored, so a test that is not rejected is accepted.
    Ignored,
    /// The score is any number, which the package's grader combines with those of the other tests.
    Points,
}
