use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{GroupResult, SubmissionResult, Verdict};
use crate::units::show_score;

/// Scores are shown to two decimals, so that is how they get written down.
const SCORE_PRECISION: f64 = 0.005;

/// What a solution is meant to get.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expectation {
    pub permitted: Vec<Verdict>,
    /// At least one test must get one of these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<Verdict>,
    /// Whether `permitted` binds every test, and not only the first that fails.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all_tests: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The verdicts permitted to each of these groups.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub groups: BTreeMap<String, Vec<Verdict>>,
}

impl Expectation {
    pub fn accepted() -> Self {
        Self { permitted: vec![Verdict::Ac], ..Self::default() }
    }

    /// Why `result` is not as expected, or `None` if it is.
    pub fn objection(&self, result: &SubmissionResult) -> Option<String> {
        let by_group = |group: &GroupResult| {
            let permitted = self.groups.get(&group.name).filter(|permitted| !permitted.contains(&group.verdict))?;
            Some(format!("expected {} in group {}, got {}", either(permitted), group.name, group.verdict))
        };
        let wrong_score = self.score.filter(|score| (score - result.score).abs() > SCORE_PRECISION);
        self.objection_to_verdicts(result).or_else(|| result.groups.iter().find_map(by_group)).or_else(|| {
            Some(format!("expected a score of {}, got {}", show_score(wrong_score?), show_score(result.score)))
        })
    }

    fn objection_to_verdicts(&self, result: &SubmissionResult) -> Option<String> {
        if !self.all_tests || result.verdict == Verdict::Ce {
            return (!self.permitted.contains(&result.verdict))
                .then(|| format!("expected {self}, got {}", result.verdict));
        }
        if let Some(test) = result.tests.iter().find(|test| !self.permitted.contains(&test.verdict)) {
            return Some(format!("{} on {} is not permitted", test.verdict, test.name));
        }
        let met = self.required.is_empty() || result.tests.iter().any(|test| self.required.contains(&test.verdict));
        (!met).then(|| format!("required {} on some test, got {}", either(&self.required), result.verdict))
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join("/")
}

impl fmt::Display for Expectation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.required.is_empty(), self.score) {
            (false, _) => out.write_str(&either(&self.required)),
            (true, _) if self.permitted != Verdict::ON_A_TEST => out.write_str(&either(&self.permitted)),
            (true, Some(score)) => write!(out, "{} points", show_score(score)),
            (true, None) => out.write_str("by group"),
        }
    }
}
