//! Writes the HTML report, which is one self-contained page. The results are embedded as JSON, and the page's script
//! inserts them only as text, so a submission's output cannot inject markup.
//!
//! Each submission's failures are in a JSON block of their own, which is parsed only when one of them is opened.

mod data;

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;

use self::data::{Failure, Failures, ProblemTests, Row, Shared, Source};
use super::Report;
use crate::events::json::DiagnosticJson;
use crate::model::Verdict;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 8] = [
    include_str!("elements.js"),
    include_str!("charts.js"),
    include_str!("details.js"),
    include_str!("attention.js"),
    include_str!("mistakes.js"),
    include_str!("overview.js"),
    include_str!("grid.js"),
    include_str!("page.js"),
];

pub fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{PAGE}<style>\n{STYLE}</style>\n")?;
    let mut problems: Vec<ProblemTests> = Vec::new();
    let mut index_by_id = HashMap::new();
    for result in report.results.iter() {
        let result = result?;
        // Two different problems may have the same id, so their tests are compared too.
        let has_other_tests = |known: &ProblemTests| {
            !known.tests.is_empty()
                && !result.tests.is_empty()
                && !known.tests.iter().eq(result.tests.iter().map(|test| &test.name))
        };
        let known =
            index_by_id.get(&result.problem).copied().filter(|&index: &usize| !has_other_tests(&problems[index]));
        let problem_index = known.unwrap_or_else(|| {
            problems.push(ProblemTests::default());
            problems.len() - 1
        });
        index_by_id.insert(result.problem.clone(), problem_index);
        let problem = &mut problems[problem_index];
        if problem.tests.is_empty() {
            (problem.tests, problem.inputs) = result.tests.iter().map(|test| (test.name.clone(), None)).unzip();
        }
        embed_json(out, "row", &Row::new(&result, problem_index))?;
        let failures = Failures {
            message: &result.message,
            hint: result.hint.as_deref(),
            advice: &result.advice,
            tests: result.tests.iter().zip(&mut problem.inputs).map(|(test, input)| Failure::of(test, input)).collect(),
            sources: result.author.iter().flat_map(|author| &author.sources).map(Source::new).collect(),
        };
        embed_json(out, "failures", &failures)?;
    }
    let [urgent, diagnostics] = [true, false].map(|is_urgent| {
        report.diagnostics.iter().filter(|it| it.is_urgent == is_urgent).map(DiagnosticJson::new).collect()
    });
    let verdicts = Verdict::CAUSED_BY_SUBMISSION.into_iter().chain([Verdict::Je, Verdict::Skip]);
    let meanings = verdicts.map(|verdict| (verdict, verdict.meaning())).collect();
    embed_json(out, "shared", &Shared { problems, class: report.class, urgent, diagnostics, meanings })?;
    write!(out, "<script>\n\"use strict\";\n{}</script>\n</body>\n</html>\n", SCRIPTS.concat())
}

/// Every `<` is escaped, so that nothing in the data can close the `<script>` element.
fn embed_json(out: &mut dyn Write, class: &str, data: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string(data)?.replace('<', "\\u003c");
    writeln!(out, "<script type=\"application/json\" class=\"{class}\">{json}</script>")
}
