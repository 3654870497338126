//! The JSON documents. Their fields are promised: add to them, and change or remove none.

use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use crate::diagnostic::Diagnostic;
use crate::files::shown;
use crate::model::{
    Change, Checkup, Counterexample, Expectation, GroupResult, Problem, Stressed, SubmissionResult, TestResult,
    Validation, Verdict,
};

const SCHEMA: u32 = 1;

/// `body` gives the command's own fields.
pub fn document(body: impl Serialize, diagnostics: &[Diagnostic]) -> String {
    #[derive(Serialize)]
    struct Document<T> {
        schema: u32,
        #[serde(flatten)]
        body: T,
        diagnostics: Vec<Value>,
    }
    let document = Document { schema: SCHEMA, body, diagnostics: diagnostics.iter().map(diagnostic).collect() };
    serde_json::to_string(&document).expect("a document has only string keys") + "\n"
}

#[derive(Serialize)]
pub struct Results<'a> {
    results: Vec<Submission<'a>>,
}

#[derive(Serialize)]
struct Submission<'a> {
    problem: &'a str,
    submission: &'a str,
    language: &'a str,
    student: Option<&'a str>,
    verdict: Verdict,
    expected: &'a Expectation,
    as_expected: bool,
    score: Value,
    max_score: Value,
    message: String,
    time_limit_ms: Value,
    memory_limit_kib: u64,
    groups: Vec<Value>,
    tests: Vec<Test<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<Value>,
}

#[derive(Serialize)]
struct Test<'a> {
    name: &'a str,
    verdict: Verdict,
    share: Value,
    cpu_ms: Value,
    wall_ms: Value,
    memory_kib: u64,
    message: &'a str,
}

pub fn results(results: &[SubmissionResult]) -> Results<'_> {
    Results { results: results.iter().map(submission).collect() }
}

impl Results<'_> {
    /// One for each result, in the same order.
    pub fn with_counterexamples(mut self, found: &[Option<Counterexample>]) -> Self {
        self.results
            .iter_mut()
            .zip(found)
            .for_each(|(result, found)| result.counterexample = found.as_ref().map(counterexample));
        self
    }
}

fn submission(result: &SubmissionResult) -> Submission<'_> {
    Submission {
        problem: &result.problem,
        submission: &result.submission,
        language: &result.language,
        student: None,
        verdict: result.verdict,
        expected: &result.expected,
        as_expected: result.is_as_expected(),
        score: number(result.score),
        max_score: number(result.max_score),
        message: result
            .hint
            .as_ref()
            .map_or_else(|| result.message.clone(), |hint| format!("{}\nhint: {hint}", result.message)),
        time_limit_ms: millis(result.limits.time),
        memory_limit_kib: result.limits.memory.in_kib(),
        groups: result.groups.iter().map(group).collect(),
        tests: result.tests.iter().map(test).collect(),
        counterexample: None,
    }
}

fn group(group: &GroupResult) -> Value {
    json!({ "name": group.name, "verdict": group.verdict, "score": number(group.score), "max_score": number(group.max_score) })
}

pub fn stressed(stressed: &Stressed) -> Value {
    json!({
        "seed": stressed.seed,
        "rounds": stressed.rounds,
        "uncompared_rounds": stressed.uncompared,
        "counterexample": stressed.counterexample.as_ref().map(counterexample),
        "saved": stressed.saved.as_deref().map(shown),
    })
}

fn counterexample(found: &Counterexample) -> Value {
    let (failure, text) = (&found.failure, String::from_utf8_lossy);
    json!({
        "input": text(&failure.input),
        "expected": failure.expected.as_deref().map(text),
        "output": text(&failure.output),
        "verdict": failure.result.verdict,
        "message": failure.result.message,
        "original": text(&found.original),
        "validated": found.is_validated,
        "flaky": found.is_flaky,
    "explanation": found.explanation,
    })
}

pub fn validations(validations: &[Validation]) -> Value {
    let one = |found: &Validation| json!({ "problem": found.problem, "input": found.input, "valid": found.fault.is_none(), "fault": found.fault.as_ref().map(diagnostic) });
    json!({ "inputs": validations.iter().map(one).collect::<Vec<_>>() })
}

fn test(test: &TestResult) -> Test<'_> {
    let usage = test.usage.unwrap_or_default();
    Test {
        name: &test.name,
        verdict: test.verdict,
        share: number(test.share),
        cpu_ms: millis(usage.cpu),
        wall_ms: millis(usage.wall),
        memory_kib: usage.memory.in_kib(),
        message: &test.message,
    }
}

pub fn problems(problems: &[Problem]) -> Value {
    let one = |problem: &Problem| {
        let about = &problem.about;
        json!({
            "id": problem.id, "path": shown(&problem.folder), "title": about.title, "difficulty": about.difficulty,
            "tags": about.tags, "url": about.url, "aliases": about.aliases, "profile": problem.profile.name,
            "time_limit_ms": problem.derived_time.is_none().then(|| millis(problem.limits.time)), "memory_limit_kib": problem.limits.memory.in_kib(),
            "tests": problem.tests.len(), "solutions": problem.solutions.len(),
        })
    };
    json!({ "problems": problems.iter().map(one).collect::<Vec<_>>() })
}

pub fn changes<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Value {
    let one = |change: &Change| json!({ "problem": change.problem, "file": shown(&change.file), "new": change.is_new, "message": change.detail });
    json!({ "changes": changes.into_iter().map(one).collect::<Vec<_>>() })
}

pub fn checkup(checkup: &Checkup) -> Value {
    json!({ "toolchains": checkup.toolchains, "sandbox": checkup.sandbox, "cache": checkup.cache.to_string_lossy() })
}

fn diagnostic(diagnostic: &Diagnostic) -> Value {
    json!({
        "level": diagnostic.level, "message": diagnostic.message, "file": diagnostic.file.as_deref().map(shown),
        "line": diagnostic.place.as_ref().map(|place| place.line), "column": diagnostic.place.as_ref().map(|place| place.column),
        "help": diagnostic.help,
    })
}

fn millis(time: Duration) -> Value {
    number(time.as_micros() as f64 / 1000.0)
}

/// `100`, not `100.0`.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}
