use super::Comparison;

/// What a package may set for each test.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestOptions {
    /// For the submission.
    pub args: Vec<String>,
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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ScoreScale {
    #[default]
    Share,
    OutOf(f64),
    /// A test that is not rejected is accepted.
    Ignored,
}
