//! This module writes the HTML report, which is one self-contained page. The results are embedded as JSON, and the
//! page's script inserts them only as text, so a submission's output cannot inject markup.
//!
//! Each submission's failures are in a JSON block of their own, which is parsed only when one of them is opened.

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::contents::Report;
use super::json;
use crate::base::text::Excerpt;
use crate::model::{Author, NearMiss, SourceText, SubmissionResult, TestResult, Verdict};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// Only this much of a student's source is shown, so that one huge file cannot swell the page.
const MAX_SOURCE_CHARACTERS: usize = 50_000;
const SCRIPTS: [&str; 7] = [
    include_str!("elements.js"),
    include_str!("charts.js"),
    include_str!("details.js"),
    include_str!("attention.js"),
    include_str!("overview.js"),
    include_str!("grid.js"),
    include_str!("page.js"),
];

/// This holds a problem's test names and inputs, which are stored once for all of its submissions.
#[derive(Default, Serialize)]
struct ProblemTests {
    tests: Vec<String>,
    inputs: Vec<Option<Excerpt>>,
}

pub fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{PAGE}<style>\n{STYLE}</style>\n")?;
    let (mut problems, mut index_by_id) = (Vec::<ProblemTests>::new(), HashMap::new());
    for result in report.results.iter() {
        let result = result?;
        // Two different problems may have the same id, so their tests are compared too.
        let has_other_tests = |known: &ProblemTests| {
            !known.tests.is_empty()
                && !result.tests.is_empty()
                && !known.tests.iter().eq(result.tests.iter().map(|test| &test.name))
        };
        let problem_index = index_by_id
            .get(&result.problem)
            .copied()
            .filter(|&problem_index: &usize| !has_other_tests(&problems[problem_index]))
            .unwrap_or(problems.len());
        if problem_index == problems.len() {
            problems.push(ProblemTests::default());
        }
        index_by_id.insert(result.problem.clone(), problem_index);
        let problem = &mut problems[problem_index];
        if problem.tests.is_empty() {
            (problem.tests, problem.inputs) = result.tests.iter().map(|test| (test.name.clone(), None)).unzip();
        }
        embed_json(out, "row", &row(&result, problem_index))?;
        let failures: Vec<Value> =
            result.tests.iter().zip(&mut problem.inputs).map(|(test, input)| failure(test, input)).collect();
        let sources: Vec<Value> = result.author.iter().flat_map(|author| &author.sources).map(source).collect();
        embed_json(
            out,
            "failures",
            &json!({ "message": result.message, "hint": result.hint, "tests": failures, "sources": sources }),
        )?;
    }
    let [urgent, diagnostics]: [Vec<Value>; 2] = [true, false].map(|is_urgent| {
        report.diagnostics.iter().filter(|it| it.is_urgent == is_urgent).map(json::diagnostic).collect()
    });
    let meanings: Vec<_> = Verdict::CAUSED_BY_SUBMISSION
        .into_iter()
        .chain([Verdict::Je, Verdict::Skip])
        .map(|verdict| (verdict, verdict.meaning()))
        .collect();
    embed_json(
        out,
        "shared",
        &json!({ "problems": problems, "urgent": urgent, "diagnostics": diagnostics, "meanings": meanings }),
    )?;
    write!(out, "<script>\n\"use strict\";\n{}</script>\n</body>\n</html>\n", SCRIPTS.concat())
}

/// Writes JSON in a `<script>` element. Every `<` is escaped, so that nothing in the data can close the element.
fn embed_json(out: &mut dyn Write, class: &str, data: &Value) -> io::Result<()> {
    writeln!(
        out,
        "<script type=\"application/json\" class=\"{class}\">{}</script>",
        data.to_string().replace('<', "\\u003c")
    )
}

/// Makes the summary of one submission. `problem_index` is its problem's position in the page's list of problems.
fn row(result: &SubmissionResult, problem_index: usize) -> Value {
    let cell = |test: &TestResult| match test.usage {
        Some(usage) => json!([test.verdict, json::millis(usage.cpu), usage.memory.in_kib()]),
        None => json!([test.verdict]),
    };
    json!({
        "problem": result.problem,
        "place": problem_index,
        "student": result.author.as_ref().map(|author| &author.student),
        "ungraded": result.author.as_ref().map(|author| author.status.word()).filter(|_| result.lacks_a_verdict()),
        "remedy": result.author.as_ref().filter(|author| author.needs_a_decision()).map(|author| &author.remedy),
        "remarks": result.author.iter().flat_map(Author::remarks).collect::<Vec<_>>(),
        "isLate": result.author.as_ref().is_some_and(|author| author.lateness.is_some()),
        "isOverridden": result.author.as_ref().is_some_and(|author| author.by_hand.is_some()),
        "hasPointsByHand": result.author.as_ref().is_some_and(Author::has_points_by_hand),
        "submission": result.submission,
        "language": result.language_title,
        "verdict": result.verdict,
        "expected": result.expected.to_string(),
        "hasUnknownLabel": result.expected.is_unknown,
        "objection": result.objection,
        "score": result.grade(),
        "maxScore": result.max_score,
        "limits": [json::millis(result.limits.time), result.limits.memory.in_kib()],
        "groups": result.groups.iter().map(json::group).collect::<Vec<_>>(),
        "cells": result.tests.iter().map(cell).collect::<Vec<_>>(),
    })
}

fn source(source: &SourceText) -> Value {
    let start: String = source.text.chars().take(MAX_SOURCE_CHARACTERS).collect();
    json!({ "name": source.name, "text": crate::base::text::escape_lines(start.as_bytes()), "whole": start.len() == source.text.len() })
}

/// Makes the details of a failed test. To keep the page small, the input is stored once for all submissions in
/// `shared_input`. It is included here only if it differs from that, as when a test runs the program twice.
fn failure(test: &TestResult, shared_input: &mut Option<Excerpt>) -> Value {
    let Some(evidence) = &test.evidence else {
        return if test.message.is_empty() { Value::Null } else { json!({ "message": test.message }) };
    };
    let is_shared = *shared_input.get_or_insert_with(|| evidence.input.clone()) == evidence.input;
    json!({
        "message": test.message,
        "input": (!is_shared).then_some(&evidence.input),
        "difference": evidence.difference.as_ref().map(|it| json!([it.expected, it.output, it.layout_only])),
        "output": evidence.output,
        "dialogue": evidence.dialogue,
        "stderr": evidence.stderr,
        "hint": test.hint.clone().or(evidence.hint.clone()).or(evidence.near_miss.map(NearMiss::advice)),
    })
}
