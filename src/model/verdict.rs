//! The verdicts, with their codes and meanings.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A `Verdict` is the outcome of a test or a submission. `meaning` spells out each abbreviation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Pa,
    Wa,
    Pe,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    Je,
    Skip,
}

impl Verdict {
    /// All but JE and SKIP.
    pub const CAUSED_BY_SUBMISSION: [Self; 9] =
        [Self::Ac, Self::Pa, Self::Wa, Self::Pe, Self::Tle, Self::Mle, Self::Ole, Self::Re, Self::Ce];

    /// The verdicts that a submission can cause on a single test, so CE is left out too.
    pub const ON_A_TEST: [Self; 8] =
        [Self::Ac, Self::Pa, Self::Wa, Self::Pe, Self::Tle, Self::Mle, Self::Ole, Self::Re];

    pub fn code(self) -> &'static str {
        match self {
            Self::Ac => "AC",
            Self::Pa => "PA",
            Self::Wa => "WA",
            Self::Pe => "PE",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Re => "RE",
            Self::Ce => "CE",
            Self::Je => "JE",
            Self::Skip => "SKIP",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Pa => "partly accepted",
            Self::Wa => "wrong answer",
            Self::Pe => "presentation error",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Re => "runtime error",
            Self::Ce => "compile error",
            Self::Je => "judge error",
            Self::Skip => "not judged",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.code())
    }
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wanted = text.trim().replace('_', " ");
        let is_wanted = |verdict: &Self| {
            verdict.code().eq_ignore_ascii_case(&wanted) || verdict.meaning().eq_ignore_ascii_case(&wanted)
        };
        Self::CAUSED_BY_SUBMISSION.into_iter().find(is_wanted).ok_or_else(|| {
            let codes = crate::base::text::list(Self::CAUSED_BY_SUBMISSION.map(Self::code));
            format!("`{text}` is not a verdict to expect: use one of {codes}")
        })
    }
}
