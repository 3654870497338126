//! The results of judging. Any text in them that came from a program is already escaped.
//!
//! `class` saves these types to files and reads them back, to resume a run or to merge its parts. A new field therefore
//! needs a default, and no field may change its name.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Author, Expectation, Limits, NearMiss, Problem, Verdict};
use crate::base::Size;
use crate::base::text::Excerpt;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub problem: String,
    /// Set only when a class is graded.
    pub author: Option<Author>,
    pub submission: String,
    pub language: String,
    pub language_title: String,
    /// With any extra time and memory for the language.
    pub limits: Limits,
    pub verdict: Verdict,
    pub expected: Expectation,
    /// How the result differs from `expected`, if it does.
    pub objection: Option<String>,
    pub score: f64,
    pub max_score: f64,
    pub message: String,
    pub hint: Option<String>,
    pub groups: Vec<GroupResult>,
    pub tests: Vec<TestResult>,
    /// Set only where a student gets feedback.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub advice: Vec<Advice>,
    /// The runs on the inputs that have no answer. They count toward neither the verdict nor the score.
    #[serde(skip)]
    pub unanswered: Vec<TestResult>,
    #[serde(skip)]
    pub diagnosis: Option<Box<Diagnosis>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    /// The fraction of the test's points that was earned, from 0 to 1.
    pub share: f64,
    /// `None` if the submission was not run.
    pub usage: Option<Usage>,
    pub message: String,
    /// What a student sees instead of `message`, which may hold what a checker meant only for the judges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
    /// What `[hints]` in `problem.toml` has for those who fail this test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The points that a Kattis checker gave, if they are to be combined as `kattis_grading.rs` describes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// Not serialised, because only a search for failing inputs compares failures.
    #[serde(skip)]
    pub cause: Cause,
    /// Set if the submission ran and was not accepted.
    pub evidence: Option<Box<FailureDetails>>,
    /// Set if the command has asked for them (see `judge::TextsKept`).
    #[serde(skip)]
    pub texts: Option<Box<TestTexts>>,
}

/// Why a test got its verdict. Code should branch on this, and never on the words of a message.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cause {
    /// What the program printed, right or wrong. Also the cause of a result that was not run, or was read from a file.
    #[default]
    Output,
    MissingOutputFile,
    Limit {
        was_stopped: bool,
    },
    /// Equal crashes are treated as the same bug, so this holds nothing that depends on the input.
    Crash {
        /// The name of the uncaught exception, or the kind of error that a sanitizer reported.
        exception: Option<String>,
        /// The exit status or the signal, or the place in the source that a sanitizer reported.
        ending: String,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
}

impl Usage {
    pub fn max(self, other: Self) -> Self {
        Self { cpu: self.cpu.max(other.cpu), wall: self.wall.max(other.wall), memory: self.memory.max(other.memory) }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FailureDetails {
    pub input: Excerpt,
    pub input_file: Option<PathBuf>,
    pub difference: Option<Difference>,
    /// The last lines exchanged between the submission and an interactor.
    pub dialogue: Vec<TranscriptLine>,
    /// Set only if a checker judged it and there is no interactor.
    pub output: Option<Excerpt>,
    pub stderr: String,
    pub hint: Option<String>,
    /// Other hints name a flag or a file of the problem, which a student cannot change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_hint_for_students: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near_miss: Option<NearMiss>,
}

#[derive(Clone, Debug)]
pub struct TestTexts {
    pub input: Excerpt,
    pub output: Excerpt,
    /// `None` if the test has no answer, or has one that is only data for a checker or an interactor.
    pub expected: Option<Excerpt>,
    pub stderr: String,
    /// Replaces the output if the problem has an interactor.
    pub dialogue: Option<Vec<TranscriptLine>>,
}

#[derive(Default)]
pub struct Execution {
    pub printed_nothing: bool,
    /// Whether the program was stopped because nothing read its output any more, as after `| head`.
    pub lost_its_reader: bool,
    pub usage: Usage,
    /// The verdict and its message, if the program crashed or exceeded a limit.
    pub failure: Option<(Verdict, String)>,
    pub hint: Option<String>,
}

/// The likely causes of a submission's failure that were found after it had been judged.
#[derive(Clone, Debug, Default)]
pub struct Diagnosis {
    pub failing_case: Option<FailingCase>,
    /// Compiler warnings, each of which starts with `file:line:column`.
    pub warnings: Vec<String>,
    pub hint: Option<String>,
}

/// What a beginner is told about a failure. Nothing in it comes from a run on a hidden test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// As in `sum.c:5: the program crashes here`.
    pub finding: Option<String>,
    pub usual_cause: Option<String>,
}

/// The first case that goes wrong in a test of many cases.
#[derive(Clone, Debug)]
pub struct FailingCase {
    /// Counts from 1.
    pub number: usize,
    pub count: usize,
    /// A complete input that holds only this case.
    pub input: Vec<u8>,
    /// Holds `input`.
    pub file: PathBuf,
    pub passes_alone: bool,
}

/// The first difference between the expected output and the submission's, ready to be shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub summary: String,
    /// As in `line 3, token 2`.
    #[serde(skip)]
    pub place: String,
    /// What was expected there and what was printed, if both are there to show.
    #[serde(skip)]
    pub sides: Option<(String, String)>,
    /// The first line on which the two texts differ, counted from 1. It is `None` if their order is ignored.
    #[serde(skip)]
    pub line: Option<usize>,
    pub expected: Window,
    pub output: Window,
    /// Whether all the tokens agree, so that only the white space differs.
    pub layout_only: bool,
}

/// A line that either the submission or the interactor sent to the other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TranscriptLine {
    pub by_submission: bool,
    pub line: String,
}

/// A few lines around a difference. `first_line` counts from 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Window {
    pub first_line: u64,
    pub lines: Vec<String>,
}

impl TestResult {
    pub fn not_run(name: &str, verdict: Verdict, message: String) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            share: 0.0,
            usage: None,
            message,
            student_message: None,
            hint: None,
            points: None,
            cause: Cause::default(),
            evidence: None,
            texts: None,
        }
    }
}

impl SubmissionResult {
    pub fn blank(problem: &Problem, verdict: Verdict) -> Self {
        Self {
            problem: problem.id.clone(),
            author: None,
            submission: String::new(),
            language: String::new(),
            language_title: String::new(),
            limits: problem.run.limits,
            verdict,
            expected: Expectation::accepted(),
            objection: None,
            score: 0.0,
            max_score: problem.max_score(),
            message: String::new(),
            hint: None,
            groups: Vec::new(),
            tests: Vec::new(),
            advice: Vec::new(),
            unanswered: Vec::new(),
            diagnosis: None,
        }
    }

    pub fn deciding_test(&self) -> Option<&TestResult> {
        let has_failed = !matches!(self.verdict, Verdict::Ac | Verdict::Skip);
        self.tests.iter().find(|test| test.verdict == self.verdict).filter(|_| has_failed)
    }

    pub fn test_to_show(&self) -> Option<&TestResult> {
        let is_unpermitted = |test: &&TestResult| {
            self.expected.all_tests && test.verdict != Verdict::Skip && !self.expected.permitted.contains(&test.verdict)
        };
        self.tests.iter().find(is_unpermitted).or(self.deciding_test())
    }

    pub fn peak_usage(&self) -> Option<Usage> {
        self.tests.iter().filter_map(|test| test.usage).reduce(Usage::max)
    }

    /// Returns the score, or `None` if a student's work has yet to be judged or looked at.
    pub fn grade(&self) -> Option<f64> {
        Some(self.score).filter(|_| !self.author.as_ref().is_some_and(Author::needs_a_decision))
    }

    /// Unlike `grade`, is also `None` for a result outside a class that lacks a verdict.
    pub fn final_grade(&self) -> Option<f64> {
        self.grade().filter(|_| self.author.is_some() || !self.lacks_a_verdict())
    }

    /// Whether the submission or a test could not be judged: the problem or the machine failed, or it was interrupted.
    pub fn lacks_a_verdict(&self) -> bool {
        // A test that was skipped only because an earlier one failed has no message.
        let could_not_be_judged = |test: &TestResult| {
            test.verdict == Verdict::Je || (test.verdict == Verdict::Skip && !test.message.is_empty())
        };
        matches!(self.verdict, Verdict::Je | Verdict::Skip) || self.tests.iter().any(could_not_be_judged)
    }

    pub fn is_as_expected(&self) -> bool {
        self.objection.is_none() && self.verdict != Verdict::Skip && !self.expected.is_unknown
    }
}
