use std::fmt;

use serde::{Deserialize, Serialize};

use super::{SubmissionResult, Verdict};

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
}

impl Expectation {
    pub fn accepted() -> Self {
        Self { permitted: vec![Verdict::Ac], ..Self::default() }
    }

    /// Why `result` is not as expected, or `None` if it is.
    pub fn objection(&self, result: &SubmissionResult) -> Option<String> {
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
        out.write_str(&either(if self.required.is_empty() { &self.permitted } else { &self.required }))
    }
}
