//! The settings for comparing a submission's output with the answer.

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
    /// Compare only the numbers, and ignore the words around them
    Numbers,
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
                "`{text}` is not a way to compare: use lines, tokens, numbers, exact, boj, unordered-lines or \
                 unordered-tokens"
            )
        })
    }
}

/// A number passes if its error is within either bound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    /// If false, two tokens that are both written as integers must be equal.
    pub integers: bool,
}

impl Tolerance {
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error, integers: false }
    }

    /// Whether it is so wide that it was probably mistyped.
    pub fn is_too_wide(self) -> bool {
        self.accepts_anything() || self.absolute > 1.0
    }

    /// A relative error of 1 accepts 0 for any answer, and half of that is little better.
    pub fn accepts_anything(self) -> bool {
        self.relative >= 0.5
    }

    /// Reads `1e-6`, `0.000001` or `10^-6`.
    pub fn parse_bound(text: &str) -> Result<f64, String> {
        let plain = text.replace(['{', '}', '(', ')', ' '], "").replace('−', "-").replace("10^", "1e");
        let bound = plain.parse().ok().filter(|error: &f64| error.is_finite() && *error >= 0.0);
        bound.ok_or_else(|| format!("`{text}` is not a tolerance: write a number that is not negative, like 1e-6"))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub mode: CompareMode,
    pub tolerance: Option<Tolerance>,
    /// Applies only to ASCII letters.
    pub ignores_case: bool,
    /// Whether `inf` and `nan` are compared as ordinary words instead of as numbers.
    pub is_finite_only: bool,
    /// Serialised only when it is set, so that the keys in stored journals stay valid.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignores_case_of_yes_no: bool,
}

/// The one small way in which a rejected run differs from a right one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NearMiss {
    Spacing,
    LetterCase,
    /// A tolerance of `error` would accept the output.
    Rounding {
        error: f64,
    },
    LineOrder,
    TokenOrder,
    /// The output has every expected line in order, and this many others. `first` is the number of the first of those.
    ExtraLines {
        count: usize,
        first: usize,
    },
    /// The numbers are right, and there are words around them.
    ExtraWords,
    /// The output would be right without the program's prompts. The fields say what else would have to be ignored.
    Prompts {
        letter_case: bool,
        extra_words: bool,
    },
    /// The output is right, and the program has then ended with an error. `has_prompts` says that prompts would have to
    /// be ignored too.
    Ending {
        has_read_too_much: bool,
        has_prompts: bool,
    },
}

impl NearMiss {
    pub fn description(self) -> String {
        let prompts = "the output is right apart from the program's prompts";
        match self {
            Self::Spacing => "only the white space differs".to_owned(),
            Self::LetterCase => "only the letter case differs".to_owned(),
            Self::Rounding { .. } => "the numbers differ only in rounding".to_owned(),
            Self::LineOrder => "these are the right lines in another order".to_owned(),
            Self::TokenOrder => "these are the right tokens in another order".to_owned(),
            Self::ExtraWords => "the numbers are right, with words around them".to_owned(),
            Self::Prompts { letter_case: true, .. } => format!("{prompts} and the letter case"),
            Self::Prompts { extra_words: true, .. } => format!("{prompts} and other words"),
            Self::Prompts { .. } => prompts.to_owned(),
            Self::Ending { has_read_too_much, has_prompts } => format!(
                "the output is right{}, but the program then {}",
                if has_prompts { " apart from its prompts" } else { "" },
                if has_read_too_much {
                    "reads past the end of the input"
                } else {
                    "ends with an error status; `main` must return 0"
                }
            ),
            Self::ExtraLines { count, first } => format!(
                "the right answer is there, with {} (see line {first}); look for a missing `return`, or print \
                 debugging output to standard error, which is not judged",
                crate::base::text::count(count, "extra line")
            ),
        }
    }

    /// Returns the settings that would accept the output. Each is a flag and a key of `problem.toml`.
    pub fn settings(self) -> Vec<(String, String)> {
        let mode = |name: &str| vec![(format!("--compare {name}"), format!("compare = \"{name}\""))];
        let switch = |flag: &str, key: &str| vec![(flag.to_owned(), format!("{key} = true"))];
        match self {
            Self::Spacing => mode("tokens"),
            Self::LetterCase => switch("--ignore-case", "ignore_case"),
            Self::Rounding { error } => {
                vec![(format!("--tolerance {error:e}"), format!("tolerance = {error:e}"))]
            }
            Self::LineOrder => mode("unordered-lines"),
            Self::TokenOrder => mode("unordered-tokens"),
            Self::ExtraLines { .. } => Vec::new(),
            Self::ExtraWords => mode("numbers"),
            Self::Ending { has_prompts, .. } => {
                let prompts = switch("--prompts", "prompts").into_iter().filter(|_| has_prompts);
                switch("--ignore-exit-status", "ignore_exit_status").into_iter().chain(prompts).collect()
            }
            Self::Prompts { letter_case, extra_words } => {
                let others = [letter_case.then_some(Self::LetterCase), extra_words.then_some(Self::ExtraWords)];
                let others = others.into_iter().flatten().flat_map(Self::settings);
                switch("--prompts", "prompts").into_iter().chain(others).collect()
            }
        }
    }

    pub fn advice(self) -> String {
        let (flags, keys): (Vec<String>, Vec<String>) = self.settings().into_iter().unzip();
        let description = self.description();
        let remedy = format!("pass {}, or put `{}` in problem.toml", flags.join(" "), keys.join("` and `"));
        match self {
            Self::ExtraLines { .. } => description,
            Self::TokenOrder => format!(
                "{description}; if any order of all the tokens is right, {remedy}; if only some orders are, the problem \
                 needs a checker, which `grader new . --checker` starts"
            ),
            Self::Ending { .. } => format!("{description}; if your judge allows that, {remedy}"),
            _ => format!("{description}; if the statement allows that, {remedy}"),
        }
    }
}
