//! The JSON form of what events carry. The documents of `--format json` are made of the same types. Other programs rely
//! on the fields, so they may be added to, but never changed or removed.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::Number;

use crate::base::files::display_path;
use crate::base::{Diagnostic, Level};
use crate::model::{
    Author, Counterexample, Diagnosis, Expectation, Failure, GroupResult, NearMiss, Status, SubmissionResult,
    TestResult, TestTexts, Usage, Validity, Verdict,
};

pub const SCHEMA_VERSION: u32 = 1;
/// A search may go through hundreds of failing inputs, of many megabytes each.
const MAX_BYTES_IN_AN_EVENT: usize = 32 * 1024;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ResultJson<'a> {
    problem: &'a str,
    submission: &'a str,
    language: &'a str,
    student: Option<&'a str>,
    #[serde(flatten)]
    course: Option<CourseJson<'a>>,
    verdict: Verdict,
    expected: &'a Expectation,
    as_expected: bool,
    score: Option<Number>,
    max_score: Number,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    time_limit_ms: Number,
    memory_limit_kib: u64,
    groups: Vec<GroupJson<'a>>,
    tests: Vec<TestJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unanswered: Vec<TestJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diagnosis: Option<DiagnosisJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<CounterexampleJson<'a>>,
}

impl<'a> ResultJson<'a> {
    pub fn new(result: &'a SubmissionResult, counterexample: Option<&'a Counterexample>) -> Self {
        Self {
            problem: &result.problem,
            submission: &result.submission,
            language: &result.language,
            student: result.author.as_ref().map(|author| author.student.as_str()),
            course: result.author.as_ref().map(CourseJson::new),
            verdict: result.verdict,
            expected: &result.expected,
            as_expected: result.is_as_expected(),
            score: result.grade().map(number),
            max_score: number(result.max_score),
            message: &result.message,
            hint: result.hint.as_deref(),
            time_limit_ms: millis(result.limits.time),
            memory_limit_kib: result.limits.memory.in_kib(),
            groups: result.groups.iter().map(GroupJson::new).collect(),
            tests: result.tests.iter().map(TestJson::new).collect(),
            unanswered: result.unanswered.iter().map(TestJson::new).collect(),
            diagnosis: result.diagnosis.as_deref().map(DiagnosisJson::new),
            counterexample: counterexample.map(CounterexampleJson::new),
        }
    }

    pub(super) fn write<S: Serializer>(result: &&'a SubmissionResult, out: S) -> Result<S::Ok, S::Error> {
        Self::new(result, None).serialize(out)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct CourseJson<'a> {
    status: Status,
    site_id: Option<&'a str>,
    needs_decision: bool,
    late: Option<LatenessJson>,
    r#override: Option<OverrideJson<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct LatenessJson {
    minutes: Option<u64>,
    points_lost: Number,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct OverrideJson<'a> {
    points: Option<Number>,
    comment: Option<&'a str>,
    file: Option<&'a str>,
    judged_score: Number,
}

impl<'a> CourseJson<'a> {
    fn new(author: &'a Author) -> Self {
        Self {
            status: author.status,
            site_id: Some(author.account.id.as_str()).filter(|id| !id.is_empty()),
            needs_decision: author.needs_a_decision(),
            late: author.lateness.map(|it| LatenessJson { minutes: it.minutes, points_lost: number(it.points_lost) }),
            r#override: author.by_hand.as_ref().map(|it| OverrideJson {
                points: it.points.map(number),
                comment: it.comment.as_deref(),
                file: it.file.as_deref(),
                judged_score: number(it.judged_score),
            }),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GroupJson<'a> {
    name: &'a str,
    verdict: Verdict,
    score: Number,
    max_score: Number,
}

impl<'a> GroupJson<'a> {
    pub fn new(group: &'a GroupResult) -> Self {
        let GroupResult { name, verdict, score, max_score } = group;
        Self { name, verdict: *verdict, score: number(*score), max_score: number(*max_score) }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct UsageJson {
    cpu_ms: Number,
    wall_ms: Number,
    memory_kib: u64,
}

impl UsageJson {
    pub fn new(usage: Usage) -> Self {
        Self { cpu_ms: millis(usage.cpu), wall_ms: millis(usage.wall), memory_kib: usage.memory.in_kib() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestJson<'a> {
    name: &'a str,
    verdict: Verdict,
    /// The fraction of the test's points that was earned, from 0 to 1.
    share: Number,
    #[serde(flatten)]
    usage: UsageJson,
    message: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hints: Vec<String>,
    /// The first line on which the output differs from the expected one, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    wrong_line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    texts: Option<TextsJson<'a>>,
}

impl<'a> TestJson<'a> {
    fn new(test: &'a TestResult) -> Self {
        let found = test.evidence.iter().flat_map(|it| [it.hint.clone(), it.near_miss.map(NearMiss::advice)]);
        Self {
            name: &test.name,
            verdict: test.verdict,
            share: number(test.share),
            usage: UsageJson::new(test.usage.unwrap_or_default()),
            message: &test.message,
            hints: found.chain([test.hint.clone()]).flatten().collect(),
            wrong_line: test.evidence.as_ref().and_then(|it| it.difference.as_ref()?.line),
            texts: test.texts.as_deref().map(TextsJson::new),
        }
    }

    pub(super) fn write<S: Serializer>(test: &&'a TestResult, out: S) -> Result<S::Ok, S::Error> {
        Self::new(test).serialize(out)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct TextsJson<'a> {
    input: &'a str,
    output: &'a str,
    expected: Option<&'a str>,
    stderr: &'a str,
    dialogue: Option<Vec<DialogueLine<'a>>>,
    whole: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "from", content = "line", rename_all = "lowercase")]
enum DialogueLine<'a> {
    Submission(&'a str),
    Interactor(&'a str),
}

impl<'a> TextsJson<'a> {
    fn new(texts: &'a TestTexts) -> Self {
        let dialogue = texts.dialogue.as_ref().map(|lines| {
            lines.iter().map(|it| match it.by_submission {
                true => DialogueLine::Submission(&it.line),
                false => DialogueLine::Interactor(&it.line),
            })
        });
        Self {
            input: &texts.input.text,
            output: &texts.output.text,
            expected: texts.expected.as_ref().map(|expected| expected.text.as_str()),
            stderr: &texts.stderr,
            dialogue: dialogue.map(Iterator::collect),
            whole: texts.expected.iter().chain([&texts.input, &texts.output]).all(|text| text.whole),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DiagnosisJson<'a> {
    failing_case: Option<FailingCaseJson<'a>>,
    warnings: &'a [String],
    hint: Option<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct FailingCaseJson<'a> {
    number: usize,
    count: usize,
    input: Cow<'a, str>,
    passes_alone: bool,
}

impl<'a> DiagnosisJson<'a> {
    pub fn new(diagnosis: &'a Diagnosis) -> Self {
        let failing_case = diagnosis.failing_case.as_ref().map(|case| FailingCaseJson {
            number: case.number,
            count: case.count,
            input: String::from_utf8_lossy(&case.input),
            passes_alone: case.passes_alone,
        });
        Self { failing_case, warnings: &diagnosis.warnings, hint: diagnosis.hint.as_deref() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FailureJson<'a> {
    input: Cow<'a, str>,
    expected: Option<Cow<'a, str>>,
    output: Cow<'a, str>,
    /// The size of the whole input. An event has only the start of each text.
    input_bytes: usize,
    verdict: Verdict,
    message: &'a str,
    sanitized: bool,
}

impl<'a> FailureJson<'a> {
    fn new(failure: &'a Failure, max_bytes: usize) -> Self {
        let text = |bytes: &'a [u8]| String::from_utf8_lossy(&bytes[..bytes.len().min(max_bytes)]);
        Self {
            input: text(&failure.input),
            expected: failure.expected.as_deref().map(text),
            output: text(&failure.output),
            input_bytes: failure.input.len(),
            verdict: failure.result.verdict,
            message: &failure.result.message,
            sanitized: failure.is_sanitized,
        }
    }

    pub(super) fn write<S: Serializer>(failure: &&'a Failure, out: S) -> Result<S::Ok, S::Error> {
        Self::new(failure, MAX_BYTES_IN_AN_EVENT).serialize(out)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CounterexampleJson<'a> {
    #[serde(flatten)]
    failure: FailureJson<'a>,
    original: Cow<'a, str>,
    /// Whether the problem is known to allow the input. If not, the verdict holds only if it does.
    confirmed: bool,
    /// The statement's sentences that an unconfirmed input must be checked against.
    unread: &'a [String],
    validated: bool,
    flaky: bool,
    explanation: Option<&'a str>,
}

impl<'a> CounterexampleJson<'a> {
    pub fn new(found: &'a Counterexample) -> Self {
        Self {
            failure: FailureJson::new(&found.failure, usize::MAX),
            original: String::from_utf8_lossy(&found.original),
            confirmed: found.validity.doubts().is_none(),
            unread: found.validity.doubts().map_or(&[], |doubts| &doubts.unread),
            validated: matches!(found.validity, Validity::Validated),
            flaky: found.is_flaky,
            explanation: found.explanation.as_deref(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DiagnosticJson<'a> {
    level: Level,
    message: &'a str,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    help: Option<&'a str>,
}

impl<'a> DiagnosticJson<'a> {
    pub fn new(diagnostic: &'a Diagnostic) -> Self {
        Self {
            level: diagnostic.level,
            message: &diagnostic.message,
            file: diagnostic.file.as_deref().map(display_path),
            line: diagnostic.place.as_ref().map(|place| place.line),
            column: diagnostic.place.as_ref().map(|place| place.column),
            help: diagnostic.help.as_deref(),
        }
    }

    pub(super) fn write<S: Serializer>(diagnostic: &&'a Diagnostic, out: S) -> Result<S::Ok, S::Error> {
        Self::new(diagnostic).serialize(out)
    }
}

pub fn millis(time: Duration) -> Number {
    number(time.as_micros() as f64 / 1000.0)
}

/// A whole number is written as `100`, not `100.0`.
pub fn number(value: f64) -> Number {
    Number::from_f64(value).filter(|_| value.fract() != 0.0 || value.abs() >= 1e18).unwrap_or((value as i64).into())
}
