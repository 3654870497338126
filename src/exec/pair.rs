//! Holds the arguments and the result of `run_pair`.

use std::time::Duration;

use super::job::Job;
use super::outcome::Outcome;

/// A solution and an interactor, each of which reads the other's output.
pub struct Pair<'a> {
    pub solution: Job<'a>,
    pub interactor: Job<'a>,
    /// Called if the interactor ends first. Unless it returns true, the solution is stopped.
    pub interactor_accepts: &'a dyn Fn(&Outcome) -> bool,
    /// Called if the solution ends first, to decide what happens to the interactor.
    pub how_solution_ended: &'a dyn Fn(&Outcome) -> SolutionEnd,
    pub record: Option<&'a Recorder<'a>>,
}

impl Pair<'_> {
    /// An interactor that was only waiting for input is expected to exit within this time once its input is closed.
    pub const INTERACTOR_EXIT_TIMEOUT: Duration = Duration::from_secs(2);
}

/// Called with all bytes that pass between the two programs. The flag is true if the solution sent them.
pub type Recorder<'a> = dyn Fn(bool, &[u8]) + Sync + 'a;

pub enum SolutionEnd {
    /// The interactor sees the end of its input at once.
    Normal,
    /// The interactor is stopped. If the solution seems to have been waiting for it, it first gets
    /// `Pair::INTERACTOR_EXIT_TIMEOUT` to exit by itself.
    OutOfTime,
    /// The interactor sees the end of its input only after it has dealt with all that was sent.
    Crash,
}

pub struct PairOutcome {
    pub solution: Outcome,
    pub interactor: Outcome,
    /// Whether the interactor had much of the solution's output yet to read when the solution ended.
    pub interactor_was_behind: bool,
}
