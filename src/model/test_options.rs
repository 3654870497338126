use std::path::PathBuf;

use super::Comparison;

/// What a package may set for each test.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestOptions {
    /// For the submission.
    pub args: Vec<String>,
    /// A folder whose files the submission finds in its working folder.
    pub files: Option<PathBuf>,
    /// For each of the problem's validators in turn.
    pub validator_args: Vec<Vec<String>>,
    /// For the checker or the interactor.
    pub referee_args: Vec<String>,
    pub comparison: Option<Comparison>,
    pub score: ScoreScale,
    /// In a mean. `None` counts as 1.
    pub weight: Option<f64>,
}

/// What the number means that a checker gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub enum ScoreScale {
    #[default]
    Share,
    OutOf(f64),
    /// A test that is not rejected is accepted.
    Ignored,
    /// Any number, for a package's grader to combine with those of the other tests.
    Points,
}
