//! This module makes the JSON documents. Other programs rely on their fields, so fields may be added but never changed
//! or removed.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::contents::Report;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::display_path;
use crate::model::{
    AuditResult, Author, Change, Counterexample, Diagnosis, Execution, Expectation, FailingCase, GroupResult,
    HandChange, MachineReport, NearMiss, NeededLimit, ProblemSummary, ShapedInput, Status, SubmissionResult,
    TestResult, TestTexts, TimeLimitFindings, TranscriptLine, Validation, Verdict, Weakness,
};
use crate::search::results::{CostlyInput, Growth, GrowthFit, GrowthLaw, StressResult};

const SCHEMA_VERSION: u32 = 1;

/// Writes a document with the schema version, the command's own fields from `body`, and the diagnostics.
pub fn document(body: impl Serialize, diagnostics: &[Diagnostic], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<T> {
        schema: u32,
        #[serde(flatten)]
        body: T,
        diagnostics: Vec<Value>,
    }
    let document = Document { schema: SCHEMA_VERSION, body, diagnostics: diagnostics.iter().map(diagnostic).collect() };
    serde_json::to_writer(&mut *out, &document)?;
    writeln!(out)
}

pub fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    document(results(report), report.diagnostics, out)
}

pub fn results(report: Report<'_>) -> impl Serialize {
    BTreeMap::from([("results", StreamedResults(report))])
}

/// This serializes the results one at a time, so that they need not all be in memory at once.
struct StreamedResults<'a>(Report<'a>);

impl Serialize for StreamedResults<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for (index, result) in self.0.results.iter().enumerate() {
            let result = result.map_err(S::Error::custom)?;
            let counterexample = self.0.counterexamples.get(index).and_then(Option::as_ref).map(counterexample);
            list.serialize_element(&SubmissionJson { counterexample, ..submission(&result) })?;
        }
        list.end()
    }
}

#[derive(Serialize)]
struct SubmissionJson<'a> {
    problem: &'a str,
    submission: &'a str,
    language: &'a str,
    student: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(flatten)]
    course: Option<Value>,
    verdict: Verdict,
    expected: &'a Expectation,
    as_expected: bool,
    score: Value,
    max_score: Value,
    message: String,
    time_limit_ms: Value,
    memory_limit_kib: u64,
    groups: Vec<Value>,
    tests: Vec<TestJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unanswered: Vec<TestJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diagnosis: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<Value>,
}

#[derive(Serialize)]
struct TestJson<'a> {
    name: &'a str,
    verdict: Verdict,
    /// This is the fraction of the test's points that was earned, from 0 to 1.
    share: Value,
    cpu_ms: Value,
    wall_ms: Value,
    memory_kib: u64,
    message: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hints: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    texts: Option<Value>,
}

fn submission(result: &SubmissionResult) -> SubmissionJson<'_> {
    SubmissionJson {
        problem: &result.problem,
        submission: &result.submission,
        language: &result.language,
        student: result.author.as_ref().map(|author| author.student.as_str()),
        status: result.author.as_ref().map(|author| author.status),
        course: result.author.as_ref().map(course_fields),
        verdict: result.verdict,
        expected: &result.expected,
        as_expected: result.is_as_expected(),
        score: result.grade().map_or(Value::Null, number),
        max_score: number(result.max_score),
        message: result
            .hint
            .as_ref()
            .map_or_else(|| result.message.clone(), |hint| format!("{}\nhint: {hint}", result.message)),
        time_limit_ms: millis(result.limits.time),
        memory_limit_kib: result.limits.memory.in_kib(),
        groups: result.groups.iter().map(group).collect(),
        tests: result.tests.iter().map(test).collect(),
        unanswered: result.unanswered.iter().map(test).collect(),
        diagnosis: result.diagnosis.as_deref().map(diagnosis),
        counterexample: None,
    }
}

fn course_fields(author: &Author) -> Value {
    let by_hand = |it: &HandChange| json!({ "points": it.points.map(number), "comment": it.comment, "file": it.file, "judged_score": number(it.judged_score) });
    json!({
        "site_id": Some(&author.account.id).filter(|id| !id.is_empty()),
        "needs_decision": author.needs_a_decision(),
        "late": author.lateness.map(|it| json!({ "minutes": it.minutes, "points_lost": number(it.points_lost) })),
        "override": author.by_hand.as_ref().map(by_hand),
    })
}

fn diagnosis(diagnosis: &Diagnosis) -> Value {
    let case = |case: &FailingCase| {
        let input = String::from_utf8_lossy(&case.input);
        json!({ "number": case.number, "count": case.count, "input": input, "passes_alone": case.passes_alone })
    };
    json!({ "failing_case": diagnosis.failing_case.as_ref().map(case), "warnings": diagnosis.warnings, "hint": diagnosis.hint })
}

fn texts(texts: &TestTexts) -> Value {
    let line = |it: &TranscriptLine| json!({ "from": if it.by_submission { "submission" } else { "interactor" }, "line": it.line });
    json!({
        "input": texts.input.text,
        "output": texts.output.text,
        "expected": texts.expected.as_ref().map(|expected| &expected.text),
        "stderr": texts.stderr,
        "dialogue": texts.dialogue.as_ref().map(|lines| lines.iter().map(line).collect::<Vec<_>>()),
        "whole": texts.expected.iter().chain([&texts.input, &texts.output]).all(|text| text.whole),
    })
}

pub fn execution(run: &Execution, found: &Diagnosis, output: &[u8], stderr: &[u8]) -> Value {
    json!({
        "verdict": run.failure.as_ref().map(|(verdict, _)| verdict),
        "message": run.failure.as_ref().map_or("", |(_, message)| message),
        "cpu_ms": millis(run.usage.cpu),
        "wall_ms": millis(run.usage.wall),
        "memory_kib": run.usage.memory.in_kib(),
        "output": String::from_utf8_lossy(output),
        "stderr": String::from_utf8_lossy(stderr),
        "hints": run.hint.as_slice(),
        "diagnosis": diagnosis(found),
    })
}

pub(super) fn group(group: &GroupResult) -> Value {
    json!({
        "name": group.name,
        "verdict": group.verdict,
        "score": number(group.score),
        "max_score": number(group.max_score),
    })
}

pub fn stress_result(result: &StressResult) -> Value {
    json!({
        "seed": result.seed,
        "rounds": result.rounds,
        "uncompared_rounds": result.uncompared,
        "shaped_rounds": result.shaped_rounds,
        "has_reference": !result.lacks_a_reference,
        "usual_answer": result.usual_answer.as_ref().map(|usual| json!({ "line": usual.line, "share": usual.share })),
        "near_limit": result.is_near_a_limit(),
        "found_with": result.origin.shaped().map(shaped_input),
        "growth": result.growth.as_ref().map(growth),
        "time_limit_ms": millis(result.limits.time),
        "memory_limit_kib": result.limits.memory.in_kib(),
        "slowest": result.slowest.as_ref().map(costly_input),
        "most_memory": result.most_memory.as_ref().map(costly_input),
        "inferred_input": result.inferred.as_ref().map(|inferred| inferred.table.to_toml()),
        "counterexample": result.counterexample.as_ref().map(counterexample),
        "saved": result.saved.as_deref().map(display_path),
    })
}

fn costly_input(input: &CostlyInput) -> Value {
    json!({
        "cpu_ms": millis(input.usage.cpu),
        "memory_kib": input.usage.memory.in_kib(),
        "file": input.file.to_string_lossy(),
        "made_with": input.shaped.as_ref().map(shaped_input),
    })
}

fn shaped_input(input: &ShapedInput) -> Value {
    json!({ "shape": input.shape.to_string(), "seed": input.seed })
}

fn growth(growth: &Growth) -> Value {
    // A size may be too large for a JSON integer.
    let size = |size: i128| u64::try_from(size).map_or(json!(size as f64), Value::from);
    let point = |&(at, cpu): &(i128, Duration)| json!({ "size": size(at), "cpu_ms": millis(cpu) });
    let fit = |fit: &GrowthFit| {
        let (exponent, base) = match fit.law {
            GrowthLaw::Power(exponent) => (Some(exponent), None),
            GrowthLaw::Exponential(base) => (None, Some(base)),
        };
        json!({
            "exponent": exponent,
            "base": base,
            "predicted_size": size(fit.predicted_size),
            "predicted_cpu_ms": (fit.predicted_seconds * 1000.0).round(),
        })
    };
    json!({
        "variable": growth.size,
        "other_variables": growth.others,
        "points": growth.points.iter().map(point).collect::<Vec<_>>(),
        "fit": growth.fit.as_ref().map(fit),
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
        "sanitized": failure.is_sanitized,
        "explanation": found.explanation,
    })
}

pub fn audits(results: &[AuditResult]) -> Value {
    let weakness = |it: &Weakness| {
        json!({
            "kind": it.kind,
            "message": it.message,
            "closed_by_save": it.remedy.is_none(),
            "remedy": it.remedy,
            "change": it.change,
            "input": it.input.as_ref().filter(|input| input.start.whole).map(|input| &input.start.text),
            "input_file": it.input.as_ref().map(|input| input.file.to_string_lossy()),
            "output": it.output.as_ref().map(|output| &output.text),
            "verdict": it.verdict.as_ref().map(|(verdict, _)| verdict),
        })
    };
    let needed =
        |it: &NeededLimit| json!({ "solution": it.solution, "ms": millis(it.time), "at_least": it.is_at_least });
    let time_limit = |it: &TimeLimitFindings| {
        json!({
            "current_ms": millis(it.current),
            "proposed_ms": it.proposed.map(millis),
            "slowest_accepted": needed(&it.slowest_accepted),
            "fastest_too_slow": it.fastest_too_slow.as_ref().map(needed),
        })
    };
    let audit = |it: &AuditResult| {
        json!({
            "problem": it.problem,
            "seed": it.seed,
            "weaknesses": it.weaknesses.iter().map(weakness).collect::<Vec<_>>(),
            "mutants": it.mutants,
            "inputs": it.inputs,
            "time_limit": it.time_limit.as_ref().map(time_limit),
            "cautions": it.cautions,
            "complete": !it.is_incomplete,
            "saved": it.saved.iter().map(|file| display_path(file)).collect::<Vec<_>>(),
        })
    };
    json!({ "audits": results.iter().map(audit).collect::<Vec<_>>() })
}

pub fn validations(validations: &[Validation]) -> Value {
    let entry = |validation: &Validation| {
        json!({
            "problem": validation.problem,
            "input": validation.input,
            "valid": validation.fault.is_none(),
            "fault": validation.fault.as_ref().map(diagnostic),
        })
    };
    json!({ "inputs": validations.iter().map(entry).collect::<Vec<_>>() })
}

fn test(test: &TestResult) -> TestJson<'_> {
    let usage = test.usage.unwrap_or_default();
    TestJson {
        name: &test.name,
        verdict: test.verdict,
        share: number(test.share),
        cpu_ms: millis(usage.cpu),
        wall_ms: millis(usage.wall),
        memory_kib: usage.memory.in_kib(),
        message: &test.message,
        hints: test
            .evidence
            .iter()
            .flat_map(|it| it.hint.clone().into_iter().chain(it.near_miss.map(NearMiss::advice)))
            .chain(test.hint.clone())
            .collect(),
        texts: test.texts.as_deref().map(texts),
    }
}

pub fn problems(problems: &[ProblemSummary]) -> Value {
    let entry = |problem: &ProblemSummary| {
        let about = &problem.about;
        json!({
            "id": problem.id, "path": display_path(&problem.folder), "title": about.title, "difficulty": about.difficulty,
            "tags": about.tags, "url": about.url, "aliases": about.aliases, "profile": problem.profile,
            "time_limit_ms": problem.time_limit.map(millis), "memory_limit_kib": problem.memory_limit.in_kib(),
            "tests": problem.test_count, "solutions": problem.solution_count,
        })
    };
    json!({ "problems": problems.iter().map(entry).collect::<Vec<_>>() })
}

pub fn changes<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Value {
    let entry = |change: &Change| {
        json!({
            "problem": change.problem,
            "file": display_path(&change.file),
            "new": change.is_new,
            "message": change.detail,
        })
    };
    json!({ "changes": changes.into_iter().map(entry).collect::<Vec<_>>() })
}

pub fn machine_report(report: &MachineReport) -> Value {
    json!({ "toolchains": report.toolchains, "measurements": report.measurements, "sandbox": report.sandbox, "cache": report.cache.to_string_lossy() })
}

pub(super) fn diagnostic(diagnostic: &Diagnostic) -> Value {
    json!({
        "level": diagnostic.level, "message": diagnostic.message, "file": diagnostic.file.as_deref().map(display_path),
        "line": diagnostic.place.as_ref().map(|place| place.line),
        "column": diagnostic.place.as_ref().map(|place| place.column),
        "help": diagnostic.help,
    })
}

pub(super) fn millis(time: Duration) -> Value {
    number(time.as_micros() as f64 / 1000.0)
}

/// Converts a number so that a whole one is written as `100`, not `100.0`.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}
