//! Describes the verdicts and scores that a solution is expected to get, and checks a result against them.
//!
//! An objection is a message that says how a result differs from what was expected.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{GroupResult, SubmissionResult, TestResult, Verdict};
use crate::base::units::show_score;

/// Scores are shown with two decimals, and users copy them from there, so they are compared to that precision.
const SCORE_PRECISION: f64 = 0.005;

/// An `Expectation` says what a solution is meant to get.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Expectation {
    /// The overall verdict must be one of these. If `all_tests` is set, each judged test's verdict must be instead.
    pub permitted: Vec<Verdict>,
    /// If `all_tests` is set and this is not empty, at least one test must get one of these verdicts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<Verdict>,
    /// This is true if `permitted` and `required` are checked against the tests' verdicts, so that judging has to go on
    /// after a failure.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all_tests: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// This holds the permitted verdicts for each group, by the group's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub groups: BTreeMap<String, Vec<Verdict>>,
    /// If this is true, a TLE skips later tests even though `all_tests` is set, because they are likely to be as slow.
    #[serde(skip)]
    pub ends_at_timeout: bool,
    #[serde(skip)]
    pub rules: Vec<Requirement>,
    /// This is true if a problem in another tool's format labels the solution with a verdict that the grader does not
    /// recognise. No result counts as expected then.
    #[serde(skip)]
    pub is_unknown: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Requirement {
    /// Every judged test in the subset must get one of these verdicts.
    Permitted(Vec<Verdict>, Subset),
    /// Some test in the subset must get one of these verdicts.
    Required(Vec<Verdict>, Subset),
    /// The message of some test in the subset must contain this text.
    Message(String, Subset),
    /// The total score of the named groups must be in this range. If all groups are named, the submission's score is
    /// used, which need not be their sum.
    Score { least: f64, most: f64, groups: Vec<String> },
    /// The score must be less than the maximum, and something must have been accepted.
    PartialScore,
}

/// Some of a problem's tests, with a name for messages to call them by.
#[derive(Clone, Debug, PartialEq)]
pub struct Subset {
    pub name: String,
    pub tests: BTreeSet<String>,
}

impl Requirement {
    fn mismatch_with(&self, result: &SubmissionResult) -> Option<String> {
        let results_in =
            |subset: &Subset| result.tests.iter().filter(|test| subset.tests.contains(&test.name)).collect::<Vec<_>>();
        match self {
            Self::Permitted(permitted, subset) => unpermitted_verdict(permitted, results_in(subset)),
            Self::Required(required, subset) => {
                let is_met = results_in(subset).iter().any(|test| required.contains(&test.verdict));
                (!is_met).then(|| format!("required {} on {}", show_alternatives(required), subset.name))
            }
            Self::Message(text, subset) => {
                let is_met = results_in(subset).iter().any(|test| test.message.contains(text));
                (!is_met).then(|| format!("required the message `{text}` on {}", subset.name))
            }
            Self::Score { least, most, groups } => {
                let named = || result.groups.iter().filter(|group| groups.contains(&group.name));
                let names_all_groups = named().count() == result.groups.len();
                let score = if names_all_groups { result.score } else { named().map(|group| group.score).sum() };
                score_outside(*least, *most, score)
            }
            Self::PartialScore if result.score <= 0.0 && !has_an_accepted_part(result) => {
                Some("expected a part to be accepted, and none is".to_owned())
            }
            // `score_outside` widens the range by the precision, so twice that is subtracted to exclude a full score.
            Self::PartialScore => score_outside(0.0, result.max_score - 2.0 * SCORE_PRECISION, result.score),
        }
    }

    pub fn is_about_the_score(&self) -> bool {
        matches!(self, Self::Score { .. } | Self::PartialScore)
    }
}

fn has_an_accepted_part(result: &SubmissionResult) -> bool {
    let is_accepted = |verdict: Verdict| matches!(verdict, Verdict::Ac | Verdict::Pa);
    is_accepted(result.verdict)
        || result.groups.iter().any(|group| is_accepted(group.verdict) && !crate::base::text::is_sample(&group.name))
}

fn score_outside(least: f64, most: f64, score: f64) -> Option<String> {
    (!(least - SCORE_PRECISION..=most + SCORE_PRECISION).contains(&score)).then(|| {
        format!("expected a score from {} to {}, got {}", show_score(least), show_score(most), show_score(score))
    })
}

fn unpermitted_verdict<'a>(permitted: &[Verdict], tests: impl IntoIterator<Item = &'a TestResult>) -> Option<String> {
    let test = tests.into_iter().find(|test| test.verdict != Verdict::Skip && !permitted.contains(&test.verdict))?;
    Some(format!("{} on {} is not permitted", test.verdict, test.name))
}

impl Expectation {
    pub fn accepted() -> Self {
        Self { permitted: vec![Verdict::Ac], ..Self::default() }
    }

    /// Whether the solution is meant to earn all the points.
    pub fn demands_acceptance(&self) -> bool {
        let is_a_pass = |verdict: &Verdict| matches!(verdict, Verdict::Ac | Verdict::Pa);
        self.permitted.iter().all(is_a_pass) && self.permitted.contains(&Verdict::Ac) && !self.demands_a_failure(0.0)
    }

    /// Whether the solution is not meant to earn all of `max_score`.
    pub fn demands_a_failure(&self, max_score: f64) -> bool {
        let lacks_acceptance = |verdicts: &Vec<Verdict>| !verdicts.is_empty() && !verdicts.contains(&Verdict::Ac);
        [&self.permitted, &self.required].into_iter().chain(self.groups.values()).any(lacks_acceptance)
            || self.score.is_some_and(|score| score < max_score - SCORE_PRECISION)
            || self.rules.contains(&Requirement::PartialScore)
    }

    /// Whether the solution must be too slow, for the whole problem or for a group.
    pub fn demands_a_timeout(&self) -> bool {
        // The Kattis format has no verdict for too much output, so that is permitted wherever a timeout is.
        let is_a_timeout =
            |verdicts: &Vec<Verdict>| matches!(verdicts[..], [Verdict::Tle] | [Verdict::Tle, Verdict::Ole]);
        [&self.permitted, &self.required].into_iter().chain(self.groups.values()).any(is_a_timeout)
    }

    pub fn mismatch_with(&self, result: &SubmissionResult) -> Option<String> {
        let group_objection = |group: &GroupResult| {
            let permitted = self.groups.get(&group.name).filter(|permitted| !permitted.contains(&group.verdict))?;
            Some(format!("expected {} in group {}, got {}", show_alternatives(permitted), group.name, group.verdict))
        };
        let wrong_score = self.score.filter(|score| (score - result.score).abs() > SCORE_PRECISION);
        self.objection_to_verdicts(result)
            .or_else(|| result.groups.iter().find_map(group_objection))
            .or_else(|| self.rules.iter().find_map(|rule| rule.mismatch_with(result)))
            .or_else(|| {
                Some(format!("expected a score of {}, got {}", show_score(wrong_score?), show_score(result.score)))
            })
    }

    fn objection_to_verdicts(&self, result: &SubmissionResult) -> Option<String> {
        let test_objection = unpermitted_verdict(&self.permitted, &result.tests).filter(|_| self.all_tests);
        test_objection.or_else(|| Some(format!("{}, got {}", self.missed_verdict(result)?, result.verdict)))
    }

    /// Describes the verdict that `result` should have had, as in `expected AC`. Returns `None` if the verdict is as
    /// expected, or if a single test is to blame.
    pub fn missed_verdict(&self, result: &SubmissionResult) -> Option<String> {
        if !self.all_tests || result.verdict == Verdict::Ce {
            return (!self.permitted.contains(&result.verdict)).then(|| format!("expected {self}"));
        }
        let has_required =
            self.required.is_empty() || result.tests.iter().any(|test| self.required.contains(&test.verdict));
        (!has_required && unpermitted_verdict(&self.permitted, &result.tests).is_none())
            .then(|| format!("required {} on some test", show_alternatives(&self.required)))
    }
}

/// Formats verdicts as `WA/TLE`. A long list of failures is shortened to `any failure`.
fn show_alternatives(verdicts: &[Verdict]) -> String {
    let has_every_failure =
        [Verdict::Wa, Verdict::Tle, Verdict::Mle, Verdict::Re].iter().all(|it| verdicts.contains(it));
    let mut codes: Vec<&str> = Vec::new();
    for code in verdicts.iter().map(|verdict| verdict.code()) {
        if !codes.contains(&code) {
            codes.push(code);
        }
    }
    if has_every_failure && !verdicts.contains(&Verdict::Ac) { "any failure".to_owned() } else { codes.join("/") }
}

impl fmt::Display for Expectation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.required.is_empty(), self.score) {
            _ if self.is_unknown => out.write_str("unknown"),
            (false, _) => out.write_str(&show_alternatives(&self.required)),
            (true, _) if self.permitted != Verdict::ON_A_TEST => out.write_str(&show_alternatives(&self.permitted)),
            (true, Some(score)) => write!(out, "{} points", show_score(score)),
            (true, None) if self.groups.is_empty() && self.rules.is_empty() => out.write_str("anything"),
            (true, None) => out.write_str("by group"),
        }
    }
}
