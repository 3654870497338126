//! What `grader class --audit` finds out about a class. Any text that came from a program is already escaped.

use serde::{Deserialize, Serialize};

use super::Verdict;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ClassFindings {
    /// The largest group comes first.
    pub mistakes: Vec<Mistake>,
    /// One for each problem that this run has audited.
    pub audited: Vec<AuditedProblem>,
}

/// A group of wrong programs that behave alike on small inputs.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Mistake {
    /// The overrides name the group by this. It is never given to another group.
    pub number: usize,
    pub problem: String,
    pub students: Vec<String>,
    /// Those of the students whose programs pass the tests.
    pub accepted: Vec<String>,
    #[serde(flatten)]
    pub run: WrongRun,
    /// Whether the problem is known to allow the input.
    pub confirmed: bool,
    /// The student whose program `output` and `suspects` come from, and that program's file.
    pub student: String,
    pub file: String,
    /// `None` if there was no time to look for them.
    pub suspects: Option<Vec<SuspectLine>>,
}

/// Each text is cut short if it is long.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WrongRun {
    pub input: String,
    pub expected: String,
    pub output: String,
    pub verdict: Verdict,
    pub message: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SuspectLine {
    pub line: usize,
    pub source: String,
    pub reason: String,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct AuditedProblem {
    pub problem: String,
    /// How many students' programs pass the tests, and how many new inputs there were to try them on.
    pub accepted: usize,
    pub inputs: usize,
    /// The students whose accepted programs fail on an input that the problem allows.
    pub wrong: Vec<String>,
    /// Those whose accepted programs fail only on inputs that it may not allow.
    pub unconfirmed: Vec<String>,
    /// The fewest new tests that catch all the wrong programs.
    pub tests: Vec<CatchingTest>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CatchingTest {
    pub input: String,
    pub expected: String,
    pub students: Vec<String>,
    /// The file of its input, after `--save`.
    pub saved: Option<String>,
}
