//! What `run_pair` takes and gives.

use std::time::Duration;

use super::job::Job;
use super::outcome::Outcome;

/// A solution and an interactor to run together.
pub struct Pair<'a> {
    pub solution: Job<'a>,
    pub interactor: Job<'a>,
    /// It is asked if the interactor ends first. Unless it says yes, the solution is stopped.
    pub interactor_accepts: &'a dyn Fn(&Outcome) -> bool,
    /// It is asked if the solution ends first.
    pub how_solution_ended: &'a dyn Fn(&Outcome) -> SolutionEnd,
    pub record: Option<&'a Recorder<'a>>,
}

impl Pair<'_> {
    /// An interactor that was waiting for input ends within this time of its input's end.
    pub const TIME_TO_END: Duration = Duration::from_secs(2);
}

/// It gets all bytes that pass between the two programs, and whether the solution sent them.
pub type Recorder<'a> = dyn Fn(bool, &[u8]) + Sync + 'a;

/// How a solution ended, which decides what its interactor gets to see.
pub enum SolutionEnd {
    /// The interactor sees the end of its input at once.
    Normal,
    /// The interactor is stopped.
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
