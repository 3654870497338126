//! Writes the `results.json` of a Gradescope autograder. Students read it, so it holds no more than their feedback.

use std::io::{self, Write};

use serde::Serialize;

use super::feedback;
use crate::model::SubmissionResult;
use crate::report::Report;
use crate::report::terminal::Page;

#[derive(Serialize)]
struct Results {
    output_format: &'static str,
    /// Without a score, Gradescope tells the student to contact the teacher, and records no grade.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: &'static str,
    tests: Vec<ProblemResult>,
}

#[derive(Serialize)]
struct ProblemResult {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    max_score: f64,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

/// Writes the results of `grader test`.
pub fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let results = report.results.iter().map(|result| Ok(result?.into_owned())).collect::<io::Result<Vec<_>>>()?;
    out.write_all(&document(&results, false))
}

/// `results` are those of one student.
pub fn document(results: &[SubmissionResult], reveals_tests: bool) -> Vec<u8> {
    let entry = |result: &SubmissionResult| ProblemResult {
        name: result.problem.clone(),
        score: result.final_grade(),
        max_score: result.max_score,
        status: if result.final_grade().is_some_and(|score| score >= result.max_score) { "passed" } else { "failed" },
        output: Page::plain_text(|page| feedback::problem_section(page, result, reveals_tests)),
        visibility: "visible",
    };
    let score = results.iter().map(SubmissionResult::final_grade).sum::<Option<f64>>().filter(|_| !results.is_empty());
    let apology = "This could not all be graded, which is not a score of 0. Please tell your teacher.";
    let output = if score.is_some() { "" } else { apology };
    let document = Results { output_format: "text", score, output, tests: results.iter().map(entry).collect() };
    serde_json::to_vec(&document).expect("texts and numbers can be written as JSON")
}
