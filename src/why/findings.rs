//! What `grader why` has found.

use crate::model::SuspectLine;
use crate::source::weaving::watching::Value;

#[derive(Default)]
pub struct Findings {
    pub near_miss: Option<Run>,
    pub symptom: Option<Symptom>,
    /// The likeliest comes first. There are none if the evidence is weak.
    pub suspects: Vec<SuspectLine>,
    pub values: Option<Values>,
    pub fix: Option<Fix>,
    pub repairs_tried: usize,
    /// Whether the time ran out before half of the likely repairs were tried.
    pub has_tried_few_repairs: bool,
    pub obstacle: Option<Obstacle>,
}

/// An input, and what the program prints for it.
pub struct Run {
    pub input: Vec<u8>,
    pub output: Vec<u8>,
}

/// The program's variables at one moment of its run on the counterexample.
pub struct Values {
    pub line: usize,
    pub moment: Moment,
    /// The line that printed the first wrong token.
    pub printed_by: Option<usize>,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    AfterWrongPrint,
    AfterLastPrint,
    BeforeReturn,
    BeforeCrash,
}

pub struct Variable {
    pub name: String,
    /// An array is cut to the part that was used.
    pub value: Value,
    /// The index of a list's first item that is left.
    pub first_index: usize,
}

/// A change that has passed every test and a new search.
pub struct Fix {
    pub line: usize,
    pub before: String,
    /// The whole repaired source.
    pub source: String,
    pub tests: usize,
    /// How many rounds of the new search it has passed, and how many of those had hard inputs.
    pub rounds: usize,
    pub hard_rounds: usize,
    /// Whether the search passed over large inputs on which the program is slow, with or without the change.
    pub has_skipped_slow_inputs: bool,
}

/// A kind of mistake that shows in the counterexample itself.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Symptom {
    Overflow,
    /// Each of its test cases passes alone.
    LeftoverState,
}

/// Why the findings are less than usual.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    Interrupted,
    Flaky,
    UnknownLanguage,
    NotParsed,
    EndlessLoop,
    TooSlow,
    NoReference,
    UncheckedFix,
}

/// What can be learned of a program with no trusted solution.
#[derive(Default)]
pub struct SelfChecks {
    pub tiniest: Vec<Run>,
    /// Those that apply to the program, each with how many inputs it tried.
    pub checks: Vec<(Check, usize)>,
    pub contradiction: Option<Contradiction>,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Check {
    CasesAlone,
    WithoutOptimisation,
}

/// An input for which the program gives two answers.
pub struct Contradiction {
    pub check: Check,
    pub usual: Run,
    pub other_output: Vec<u8>,
    pub warnings: Vec<String>,
}
