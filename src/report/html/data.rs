//! The data that the page's scripts read.

use serde::Serialize;
use serde_json::Number;

use crate::base::text::{self, Excerpt};
use crate::events::json::{DiagnosticJson, GroupJson, millis};
use crate::model::{
    Advice, Author, ClassFindings, NearMiss, SourceText, SubmissionResult, TestResult, TranscriptLine, Verdict, Window,
};

/// One huge file must not swell the page.
const MAX_SOURCE_CHARACTERS: usize = 50_000;

#[derive(Serialize)]
pub struct Shared<'a> {
    pub problems: Vec<ProblemTests>,
    pub class: Option<&'a ClassFindings>,
    pub urgent: Vec<DiagnosticJson<'a>>,
    pub diagnostics: Vec<DiagnosticJson<'a>>,
    pub meanings: Vec<(Verdict, &'static str)>,
}

#[derive(Default, Serialize)]
pub struct ProblemTests {
    pub tests: Vec<String>,
    pub inputs: Vec<Option<Excerpt>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row<'a> {
    problem: &'a str,
    /// An index into `Shared::problems`.
    place: usize,
    student: Option<&'a str>,
    ungraded: Option<&'a str>,
    remedy: Option<&'a str>,
    remarks: Vec<String>,
    is_late: bool,
    is_overridden: bool,
    has_points_by_hand: bool,
    submission: &'a str,
    language: &'a str,
    verdict: Verdict,
    expected: String,
    has_unknown_label: bool,
    objection: Option<&'a str>,
    score: Option<f64>,
    max_score: f64,
    limits: (Number, u64),
    groups: Vec<GroupJson<'a>>,
    cells: Vec<Cell>,
}

/// A list is far shorter than an object, and a class has tens of thousands of these.
#[derive(Serialize)]
#[serde(untagged)]
enum Cell {
    Run(Verdict, Number, u64),
    NotRun([Verdict; 1]),
}

impl<'a> Row<'a> {
    pub fn new(result: &'a SubmissionResult, place: usize) -> Self {
        let author = result.author.as_ref();
        let cell = |test: &TestResult| match test.usage {
            Some(usage) => Cell::Run(test.verdict, millis(usage.cpu), usage.memory.in_kib()),
            None => Cell::NotRun([test.verdict]),
        };
        Self {
            problem: &result.problem,
            place,
            student: author.map(|author| author.student.as_str()),
            ungraded: author.map(|author| author.status.word()).filter(|_| result.lacks_a_verdict()),
            remedy: author.filter(|author| author.needs_a_decision()).map(|author| author.remedy.as_str()),
            remarks: author.map(Author::remarks).unwrap_or_default(),
            is_late: author.is_some_and(|author| author.lateness.is_some()),
            is_overridden: author.is_some_and(|author| author.by_hand.is_some()),
            has_points_by_hand: author.is_some_and(Author::has_points_by_hand),
            submission: &result.submission,
            language: &result.language_title,
            verdict: result.verdict,
            expected: result.expected.to_string(),
            has_unknown_label: result.expected.is_unknown,
            objection: result.objection.as_deref(),
            score: result.grade(),
            max_score: result.max_score,
            limits: (millis(result.limits.time), result.limits.memory.in_kib()),
            groups: result.groups.iter().map(GroupJson::new).collect(),
            cells: result.tests.iter().map(cell).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Failures<'a> {
    pub message: &'a str,
    pub hint: Option<&'a str>,
    pub advice: &'a [Advice],
    pub tests: Vec<Option<Failure<'a>>>,
    pub sources: Vec<Source<'a>>,
}

#[derive(Serialize)]
pub struct Failure<'a> {
    message: &'a str,
    #[serde(flatten)]
    run: Option<FailedRun<'a>>,
}

#[derive(Serialize)]
struct FailedRun<'a> {
    input: Option<&'a Excerpt>,
    difference: Option<(&'a Window, &'a Window, bool)>,
    output: Option<&'a Excerpt>,
    dialogue: &'a [TranscriptLine],
    stderr: &'a str,
    hint: Option<String>,
}

impl<'a> Failure<'a> {
    /// To keep the page small, the input is stored once for all submissions, in `shared_input`. It is repeated only if
    /// it differs from that, as when a test runs the program twice.
    pub fn of(test: &'a TestResult, shared_input: &mut Option<Excerpt>) -> Option<Self> {
        let run = test.evidence.as_ref().map(|evidence| FailedRun {
            input: Some(&evidence.input).filter(|&input| shared_input.get_or_insert_with(|| input.clone()) != input),
            difference: evidence.difference.as_ref().map(|it| (&it.expected, &it.output, it.layout_only)),
            output: evidence.output.as_ref(),
            dialogue: &evidence.dialogue,
            stderr: &evidence.stderr,
            hint: test.hint.clone().or(evidence.hint.clone()).or(evidence.near_miss.map(NearMiss::advice)),
        });
        (run.is_some() || !test.message.is_empty()).then_some(Self { message: &test.message, run })
    }
}

#[derive(Serialize)]
pub struct Source<'a> {
    name: &'a str,
    text: String,
    whole: bool,
}

impl<'a> Source<'a> {
    pub fn new(source: &'a SourceText) -> Self {
        let start: String = source.text.chars().take(MAX_SOURCE_CHARACTERS).collect();
        Self { name: &source.name, text: text::escape_lines(start.as_bytes()), whole: start.len() == source.text.len() }
    }
}
