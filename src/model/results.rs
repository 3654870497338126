//! This module holds the results of judging. Any text in them that came from a program is already escaped.
//!
//! `class` saves these types to files and reads them back, to resume a run or to merge its parts. A new field therefore
//! needs a default, and no field may change its name.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Author, Expectation, Limits, NearMiss, Problem, Status, Verdict};
use crate::base::text::Excerpt;
use crate::base::units::Size;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub problem: String,
    /// This is set only when a class is graded.
    pub author: Option<Author>,
    pub submission: String,
    pub language: String,
    pub language_title: String,
    /// These are the limits that applied, including any extra time and memory for the language.
    pub limits: Limits,
    pub verdict: Verdict,
    pub expected: Expectation,
    /// This says how the result differs from `expected`, if it does.
    pub objection: Option<String>,
    pub score: f64,
    pub max_score: f64,
    pub message: String,
    pub hint: Option<String>,
    pub groups: Vec<GroupResult>,
    pub tests: Vec<TestResult>,
    /// These are the runs on the inputs that have no answer. They count toward neither the verdict nor the score.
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
    /// This is the fraction of the test's points that was earned, from 0 to 1.
    pub share: f64,
    /// This holds the time and memory used, or `None` if the submission was not run.
    pub usage: Option<Usage>,
    pub message: String,
    /// If this is set, a student sees it instead of `message`, which may hold what a checker meant only for the judges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
    /// This is the hint that `[hints]` in `problem.toml` has for those who fail this test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// These are the points that a Kattis checker gave, if they are to be combined as `kattis_grading.rs` describes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// The cause is not serialised, because only a search for failing inputs compares failures.
    #[serde(skip)]
    pub cause: Cause,
    /// This is set if the submission ran and was not accepted.
    pub evidence: Option<Box<FailureDetails>>,
    /// This is set if the command has asked for the test's texts (see `judge::TextsKept`).
    #[serde(skip)]
    pub texts: Option<Box<TestTexts>>,
}

/// A `Cause` says why a test got its verdict. Code should branch on this, and never on the words of a message.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cause {
    /// The verdict comes from what the program printed, whether right or wrong. A result that was not run, or was read
    /// from a file, has this cause too.
    #[default]
    Output,
    MissingOutputFile,
    /// A limit was exceeded. The run either had to be stopped or ended by itself.
    Limit {
        was_stopped: bool,
    },
    /// The program crashed. Equal crashes are treated as the same bug, so this holds nothing that depends on the input.
    Crash {
        /// This names the uncaught exception, or the kind of error that a sanitizer reported.
        exception: Option<String>,
        /// This is the exit status or the signal, or the place in the source that a sanitizer reported.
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
    /// Returns the larger amount of each resource.
    pub fn max(self, other: Self) -> Self {
        Self { cpu: self.cpu.max(other.cpu), wall: self.wall.max(other.wall), memory: self.memory.max(other.memory) }
    }
}

/// These details help a user to understand a failed test.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FailureDetails {
    pub input: Excerpt,
    pub input_file: Option<PathBuf>,
    pub difference: Option<Difference>,
    /// These are the last lines exchanged between the submission and an interactor.
    pub dialogue: Vec<TranscriptLine>,
    /// This is the submission's output. It is set only if a checker judged it and there is no interactor.
    pub output: Option<Excerpt>,
    pub stderr: String,
    pub hint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near_miss: Option<NearMiss>,
}

/// These are all the texts of one run, for showing a test whole.
#[derive(Clone, Debug)]
pub struct TestTexts {
    pub input: Excerpt,
    pub output: Excerpt,
    /// This is `None` if the test has no answer, or has one that is only data for a checker or an interactor.
    pub expected: Option<Excerpt>,
    pub stderr: String,
    /// This is set, and replaces the output, if the problem has an interactor.
    pub dialogue: Option<Vec<TranscriptLine>>,
}

/// An `Execution` says how a run of `grader exec` ended.
#[derive(Default)]
pub struct Execution {
    pub printed_nothing: bool,
    /// This is true if the program was stopped because nothing read its output any more, as after `| head`.
    pub lost_its_reader: bool,
    pub usage: Usage,
    /// This holds the verdict and its message, if the program crashed or exceeded a limit.
    pub failure: Option<(Verdict, String)>,
    pub hint: Option<String>,
}

/// A `Diagnosis` holds the likely causes of a submission's failure that were found after it had been judged.
#[derive(Clone, Debug, Default)]
pub struct Diagnosis {
    pub failing_case: Option<FailingCase>,
    /// Each of these compiler warnings starts with `file:line:column`.
    pub warnings: Vec<String>,
    pub hint: Option<String>,
}

/// A `FailingCase` is the first case that goes wrong in a test of many cases.
#[derive(Clone, Debug)]
pub struct FailingCase {
    /// This counts from 1.
    pub number: usize,
    pub count: usize,
    /// This is a complete input that holds only this case.
    pub input: Vec<u8>,
    /// This file holds `input`.
    pub file: PathBuf,
    pub passes_alone: bool,
}

/// This is the first difference between the expected output and the submission's, ready to be shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub summary: String,
    /// This is the position of the difference, as in `line 3, token 2`.
    #[serde(skip)]
    pub place: String,
    /// This holds what was expected there and what was printed, if both are there to show.
    #[serde(skip)]
    pub sides: Option<(String, String)>,
    /// This is the first line on which the two texts differ, counted from 1. It is `None` if their order is ignored.
    #[serde(skip)]
    pub line: Option<usize>,
    pub expected: Window,
    pub output: Window,
    /// This is true if all the tokens agree, so that only the white space differs.
    pub layout_only: bool,
}

/// This is a line that either the submission or the interactor sent to the other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TranscriptLine {
    pub by_submission: bool,
    pub line: String,
}

/// A `Window` holds a few lines around a difference. `first_line` counts from 1.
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
    /// Returns a result with the given verdict and no submission or tests, for the caller to fill in.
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
            unanswered: Vec::new(),
            diagnosis: None,
        }
    }

    /// Returns the first test that has the submission's verdict, unless that is AC or SKIP.
    pub fn deciding_test(&self) -> Option<&TestResult> {
        self.tests
            .iter()
            .find(|test| test.verdict == self.verdict)
            .filter(|_| !matches!(self.verdict, Verdict::Ac | Verdict::Skip))
    }

    /// Returns the test to show to the user: one whose verdict is not permitted, or else the deciding one.
    pub fn test_to_show(&self) -> Option<&TestResult> {
        let is_unpermitted = |test: &&TestResult| {
            self.expected.all_tests && test.verdict != Verdict::Skip && !self.expected.permitted.contains(&test.verdict)
        };
        self.tests.iter().find(is_unpermitted).or(self.deciding_test())
    }

    /// Returns the largest amount of each resource that any test used.
    pub fn peak_usage(&self) -> Option<Usage> {
        let usages = self.tests.iter().filter_map(|test| test.usage);
        usages.reduce(Usage::max)
    }

    /// Returns the score, or `None` if a student's work could not be judged.
    pub fn grade(&self) -> Option<f64> {
        let has_a_score = |author: &Author| author.status != Status::Unjudged || author.has_points_by_hand();
        Some(self.score).filter(|_| self.author.as_ref().is_none_or(has_a_score))
    }

    /// Returns the score, unless it would be unfair to record it because the work has yet to be judged or looked at.
    pub fn final_grade(&self) -> Option<f64> {
        let is_open = self.author.as_ref().map_or_else(|| self.lacks_a_verdict(), Author::needs_a_decision);
        (!is_open).then_some(self.score)
    }

    /// Returns true if the submission, or one of its tests, could not be judged, as after a fault of the problem or the
    /// machine, or an interruption.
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
