//! One self-contained page. The results are in it as JSON, and its script only ever makes text of them.
//!
//! Each submission's failures are a block of their own, which is parsed when one of them is opened.

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::{Report, json};
use crate::model::{SubmissionResult, TestResult, Verdict};
use crate::text::Excerpt;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 6] = [
    include_str!("elements.js"),
    include_str!("charts.js"),
    include_str!("details.js"),
    include_str!("overview.js"),
    include_str!("grid.js"),
    include_str!("page.js"),
];

/// What the submissions to one problem share.
#[derive(Default, Serialize)]
struct Problem {
    tests: Vec<String>,
    inputs: Vec<Option<Excerpt>>,
}

/// How every page starts, up to and with its unusual security policy.
pub fn mark() -> &'static str {
    PAGE.split_inclusive("script-src").next().unwrap_or(PAGE)
}

pub fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{PAGE}<style>\n{STYLE}</style>\n")?;
    let (mut problems, mut places) = (Vec::<Problem>::new(), HashMap::new());
    for result in report.results.iter() {
        let result = result?;
        // Two folders of tests may have one name.
        let has_other_tests = |known: &Problem| {
            !known.tests.is_empty()
                && !result.tests.is_empty()
                && !known.tests.iter().eq(result.tests.iter().map(|test| &test.name))
        };
        let place = places
            .get(&result.problem)
            .copied()
            .filter(|&place: &usize| !has_other_tests(&problems[place]))
            .unwrap_or(problems.len());
        problems.resize_with(problems.len().max(place + 1), Problem::default);
        places.insert(result.problem.clone(), place);
        let problem = &mut problems[place];
        if problem.tests.is_empty() {
            (problem.tests, problem.inputs) = result.tests.iter().map(|test| (test.name.clone(), None)).unzip();
        }
        block(out, "row", &row(&result, place))?;
        let failures: Vec<Value> =
            result.tests.iter().zip(&mut problem.inputs).map(|(test, input)| failure(test, input)).collect();
        block(out, "failures", &json!({ "message": result.message, "hint": result.hint, "tests": failures }))?;
    }
    let diagnostics: Vec<Value> = report.diagnostics.iter().map(json::diagnostic).collect();
    let meanings: Vec<_> = Verdict::EARNED
        .into_iter()
        .chain([Verdict::Je, Verdict::Skip])
        .map(|verdict| (verdict, verdict.meaning()))
        .collect();
    block(out, "shared", &json!({ "problems": problems, "diagnostics": diagnostics, "meanings": meanings }))?;
    write!(out, "<script>\n\"use strict\";\n{}</script>\n</body>\n</html>\n", SCRIPTS.concat())
}

/// With no `<` in it, nothing in the JSON can end its element.
fn block(out: &mut dyn Write, class: &str, data: &Value) -> io::Result<()> {
    writeln!(
        out,
        "<script type=\"application/json\" class=\"{class}\">{}</script>",
        data.to_string().replace('<', "\\u003c")
    )
}

fn row(result: &SubmissionResult, place: usize) -> Value {
    let cell = |test: &TestResult| match test.usage {
        Some(usage) => json!([test.verdict, json::millis(usage.cpu), usage.memory.in_kib()]),
        None => json!([test.verdict]),
    };
    json!({
        "problem": result.problem,
        "place": place,
        "student": result.author.as_ref().map(|author| &author.student),
        "lack": result.author.as_ref().map(|author| author.status.word()).filter(|_| result.is_unsettled()),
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

/// The input goes to `shared_input`, unless that has another, as in a later pass of a test.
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
        "hint": evidence.hint,
    })
}
