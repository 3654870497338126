//! This module holds the settings for comparing a submission's output with the answer.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub enum CompareMode {
    /// Ignore white space at line ends and blank lines at the end
    #[default]
    Lines,
    /// Ignore all layout
    Tokens,
    /// Compare bytes
    Exact,
    /// As BOJ does: a newline may stand for a space, and a line may end in one
    Boj,
    /// Accept the same lines in any order
    UnorderedLines,
    /// Accept the same tokens in any order
    UnorderedTokens,
}

impl CompareMode {
    pub fn ignores_order(self) -> bool {
        matches!(self, Self::UnorderedLines | Self::UnorderedTokens)
    }
}

impl TryFrom<String> for CompareMode {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::from_str(&text.trim().replace(['_', ' '], "-"), true).map_err(|_| {
            format!(
                "`{text}` is not a way to compare: use lines, tokens, exact, boj, unordered-lines or unordered-tokens"
            )
        })
    }
}

/// A `Tolerance` is the error allowed in numbers. A number passes if its error is within either bound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    /// If this is false, an expected token that is written as an integer must be matched exactly in value.
    pub integers: bool,
}

impl Tolerance {
    /// Returns a tolerance that allows this much absolute or relative error.
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error, integers: false }
    }

    /// Returns true if it is so wide that it was probably mistyped. A relative error of 1 accepts 0 for any answer.
    pub fn is_too_wide(self) -> bool {
        self.relative >= 0.5 || self.absolute > 1.0
    }

    /// Reads `1e-6`, `0.000001` or `10^-6`.
    pub fn parse_bound(text: &str) -> Result<f64, String> {
        let plain = text.replace(['{', '}', '(', ')', ' '], "").replace('−', "-").replace("10^", "1e");
        plain
            .parse()
            .ok()
            .filter(|error: &f64| error.is_finite() && *error >= 0.0)
            .ok_or_else(|| format!("`{text}` is not a tolerance: write a number that is not negative, like 1e-6"))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub mode: CompareMode,
    pub tolerance: Option<Tolerance>,
    /// This is true if the case of ASCII letters is ignored.
    pub ignores_case: bool,
    /// If this is true, `inf` and `nan` are compared as ordinary words instead of as numbers.
    pub is_finite_only: bool,
    /// This is true if the words YES and NO may be printed in any letter case. It is serialised only when it is set, so
    /// that the keys in older journals stay the same.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignores_case_of_yes_no: bool,
}

/// A `NearMiss` says that a rejected output differs from the answer in only one small way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NearMiss {
    Spacing,
    LetterCase,
    /// This tolerance would accept the output. `integers` is true if it would have to apply to integers too.
    Rounding {
        error: f64,
        integers: bool,
    },
    LineOrder,
    TokenOrder,
    /// The output has every expected line in order, and this many others. `first` is the number of the first of those.
    ExtraLines {
        count: usize,
        first: usize,
    },
}

impl NearMiss {
    pub fn description(self) -> String {
        match self {
            Self::Spacing => "only the white space differs".to_owned(),
            Self::LetterCase => "only the letter case differs".to_owned(),
            Self::Rounding { .. } => "the numbers differ only in rounding".to_owned(),
            Self::LineOrder => "these are the right lines in another order".to_owned(),
            Self::TokenOrder => "these are the right tokens in another order".to_owned(),
            Self::ExtraLines { count, first } => format!(
                "the right answer is there, with {} (see line {first}); look for a missing `return`, or print \
                 debugging output to standard error, which is not judged",
                crate::text::count(count, "extra line")
            ),
        }
    }

    /// Returns the description, followed by the flag and the key that would accept the output.
    pub fn advice(self) -> String {
        let mode = |name: &str| format!("pass --compare {name}, or put `compare = \"{name}\"`");
        let remedy = match self {
            Self::Spacing => mode("tokens"),
            Self::LetterCase => "pass --ignore-case, or put `ignore_case = true`".to_owned(),
            Self::Rounding { error, integers: false } => {
                format!("pass --tolerance {error:e}, or put `tolerance = {error:e}`")
            }
            Self::Rounding { error, integers: true } => {
                format!("put `tolerance = {{ absolute = {error:e}, relative = {error:e}, integers = true }}`")
            }
            Self::LineOrder => mode("unordered-lines"),
            Self::TokenOrder => {
                return format!(
                    "{}; if any order of all the tokens is right, {} in problem.toml; if only some orders are, the \
                     problem needs a checker, which `grader new . --checker` starts",
                    self.description(),
                    mode("unordered-tokens")
                );
            }
            Self::ExtraLines { .. } => return self.description(),
        };
        format!("{}; if the statement allows that, {remedy} in problem.toml", self.description())
    }
}
