//! What `grader audit` finds out about a problem.
//!
//! A mutant is an accepted solution with one small change. It survives if it passes every test.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::Verdict;
use crate::base::text::Excerpt;

pub struct AuditResult {
    pub problem: String,
    pub tests: usize,
    pub seed: u64,
    pub weaknesses: Vec<Weakness>,
    pub mutants: MutantCounts,
    pub inputs: usize,
    pub time_limit: Option<TimeLimitFindings>,
    /// What could not be checked, or what the setter should check by hand.
    pub cautions: Vec<String>,
    /// Whether one of the cautions is of the first kind.
    pub is_incomplete: bool,
    pub saved: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum WeaknessKind {
    AcceptedSolutionFails,
    Checker,
    Validator,
    WrongSolutionPasses,
    TimeLimit,
    OnlySamples,
    UnreachedBounds,
    SameAnswers,
    SlowInput,
    CaughtByOneTest,
    SurvivingMutant,
}

pub struct Weakness {
    pub kind: WeaknessKind,
    pub message: String,
    /// What to do by hand. It is `None` if `--save` adds a test that mends the weakness.
    pub remedy: Option<String>,
    pub change: Option<ChangedLine>,
    pub input: Option<KeptInput>,
    /// The wrong output that a checker mishandles.
    pub output: Option<Excerpt>,
    /// What the mutant or the solution gets on `input`.
    pub verdict: Option<(Verdict, String)>,
}

pub struct KeptInput {
    pub start: Excerpt,
    /// A copy in the cache.
    pub file: PathBuf,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ChangedLine {
    pub file: String,
    /// This counts from 1.
    pub line: usize,
    pub before: String,
    pub after: String,
}

/// The mutants that were tried are those that were caught, that are weaknesses, or that no input told apart.
#[derive(Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct MutantCounts {
    pub caught: usize,
    pub weaknesses: usize,
    pub not_told_apart: usize,
    /// There was no time left for these.
    pub not_tried: usize,
}

/// All the times here are limits for the problem to state, so any extra time for a language has been taken off.
pub struct TimeLimitFindings {
    pub current: Duration,
    pub slowest_accepted: NeededLimit,
    pub fastest_too_slow: Option<NeededLimit>,
    /// `None` if no limit has a margin on both sides.
    pub proposed: Option<Duration>,
}

/// The time limit that a solution needs in order to pass.
#[derive(Clone)]
pub struct NeededLimit {
    pub solution: String,
    pub time: Duration,
    /// Whether the solution was stopped, and so needs more.
    pub is_at_least: bool,
}

/// An entry of `[[refuse]]` in `problem.toml`: an invalid input, or a wrong output.
#[derive(Clone, Debug)]
pub enum Refusal {
    Input(String),
    /// The name of a test, and the output.
    OutputOnTest(String, String),
    /// An input, and the output.
    OutputOnInput(String, String),
}

impl Weakness {
    /// Makes a weakness that `--save` mends.
    pub fn new(kind: WeaknessKind, message: String) -> Self {
        Self { kind, message, remedy: None, change: None, input: None, output: None, verdict: None }
    }

    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}

impl std::fmt::Display for NeededLimit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let or_more = if self.is_at_least { " or more" } else { "" };
        write!(out, "{} needs {}{or_more}", self.solution, crate::base::units::show_time(self.time))
    }
}
