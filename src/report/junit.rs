//! Writes JUnit XML. Each problem is a suite, and each submission a case, which passes if its result is as expected.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::Report;
use super::terminal::{self, Page};
use crate::base::Level;
use crate::base::text::escape;
use crate::model::{Author, Status, SubmissionResult, Verdict};

pub fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut suites: Vec<TestSuite> = Vec::new();
    let mut add = |suite: &str, mut case: TestCase| {
        let index = suites.iter().rposition(|known| known.name.as_str() == suite).unwrap_or(suites.len());
        if index == suites.len() {
            suites.push(TestSuite::new(suite));
        }
        let time = suites[index].time.unwrap_or_default() + case.time.unwrap_or_default();
        case.set_classname(suite);
        suites[index].set_time(time).add_test_case(case);
    };
    for result in report.results.iter() {
        let result = result?;
        add(&escape(&result.problem), case(&result));
    }
    // A problem that could not be read has no results, and must not look like one that passed.
    for (error, number) in report.diagnostics.iter().filter(|error| error.level == Level::Error).zip(1..) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status
            .set_message(escape(&error.message))
            .set_description(Page::plain_text(|page| terminal::diagnostic(page, error)));
        add("grader", TestCase::new(format!("error {number}"), status));
    }
    let mut document = quick_junit::Report::new("grader");
    document.set_time(suites.iter().filter_map(|suite| suite.time).sum()).add_test_suites(suites);
    // The xUnit schema allows this attribute on a suite, but not on the root, whose tag comes first.
    let skipped = format!(" skipped=\"{}\"", document.skipped);
    out.write_all(document.to_string().map_err(io::Error::other)?.replacen(&skipped, "", 1).as_bytes())
}

fn case(result: &SubmissionResult) -> TestCase {
    let is_unjudged = |author: &Author| author.status == Status::Unjudged && !author.has_points_by_hand();
    let mut status = match result.verdict {
        _ if result.verdict == Verdict::Je || result.author.as_ref().is_some_and(is_unjudged) => {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        }
        Verdict::Skip => TestCaseStatus::skipped(),
        // The problem labels this solution in a way that the grader does not recognise, so no verdict is expected.
        _ if result.expected.is_unknown && result.objection.is_none() => TestCaseStatus::skipped(),
        _ if result.is_as_expected() => TestCaseStatus::success(),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    // The objection says why the result is not as expected. For a judge error, the error itself is more useful.
    let message = result.objection.as_ref().filter(|_| result.verdict != Verdict::Je).unwrap_or(&result.message);
    status.set_message(escape(message));
    if !matches!(result.verdict, Verdict::Skip | Verdict::Je) {
        status.set_type(result.verdict.code()).set_description(Page::plain_text(|page| {
            terminal::failure(page, result, false, &|_| None);
            terminal::summary(page, result);
        }));
    }
    let mut case =
        TestCase::new(escape(result.author.as_ref().map_or(&result.submission, |author| &author.student)), status);
    case.set_time(result.tests.iter().filter_map(|test| Some(test.usage?.wall)).sum());
    case
}
