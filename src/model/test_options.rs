//! The settings that can differ from one test of a problem to another. Only packages set them.

use std::path::PathBuf;

use super::Comparison;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestOptions {
    /// The submission gets these command-line arguments.
    pub args: Vec<String>,
    /// The submission finds the files of this folder in its working folder.
    pub files: Option<PathBuf>,
    /// One list of extra arguments for each of the problem's input validators, in order.
    pub validator_args: Vec<Vec<String>>,
    /// The checker or the interactor gets these extra arguments.
    pub referee_args: Vec<String>,
    /// `None` stands for the profile's. `Problem::comparison` applies the problem's own settings on top.
    pub comparison: Option<Comparison>,
    pub score: ScoreScale,
    /// Used if the test's group is scored by a mean. `None` counts as 1.
    pub weight: Option<f64>,
}

/// How to interpret the score that a checker or an interactor gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub enum ScoreScale {
    /// A fraction of the test's points, from 0 to 1.
    #[default]
    Share,
    OutOf(f64),
    /// The test has no maximum score. A Kattis checker's score is then ignored. A testlib checker's is used as a
    /// fraction and capped at 1, so that 0 still rejects.
    Ignored,
    /// The score is any number. A Kattis grader combines it with those of the other tests (see `kattis_grading.rs`).
    Points,
}
