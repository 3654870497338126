//! Makes the feedback file that a student receives.
//!
//! Every test but the samples is hidden. A program can leak a hidden input through its message, exit status, time or
//! memory. So the student sees only how many hidden tests got each verdict, unless the teacher reveals the tests.

use crate::base::Diagnostic;
use crate::base::text::{self, count};
use crate::base::units::{show_score, show_time};
use crate::model::{Advice, Author, NearMiss, Problem, Status, SubmissionResult, TestResult, Verdict};
use crate::report::terminal::{self, Page, plain};

/// Every feedback file ends with this line, by which the grader recognises the files that it wrote.
pub const SIGNATURE: &str = "Written by grader (feedback format 1).\n";
const JUDGING_FAILED: &str = "Something went wrong in the judging. That is not your fault, and it is not a score of 0.";
const MAX_DETAILED_FAILURES: usize = 5;

/// Without a sample, a student who fails is shown no test at all.
pub fn lack_of_samples(problem: &Problem) -> Option<Diagnostic> {
    (!problem.tests.iter().any(|test| text::is_shown_to_students(&test.name))).then(|| {
        Diagnostic::warning(format!("no test of {} is a sample, so the feedback shows students no test", problem.id))
            .in_file(&problem.source)
            .help("start the name of a test with `sample`, or pass --reveal-tests to show them all")
    })
}

pub fn feedback(student: &str, results: &[SubmissionResult], reveals_tests: bool) -> String {
    let text = Page::plain_text(|page| {
        let most = show_score(results.iter().map(|result| result.max_score).sum());
        page.line([plain(match results.iter().map(SubmissionResult::final_grade).sum::<Option<f64>>() {
            Some(total) => format!("{student}: {} of {most} points", show_score(total)),
            None => format!("{student}: not all graded yet"),
        })]);
        for result in results {
            page.blank();
            problem_section(page, result, reveals_tests);
        }
        page.blank();
    });
    text + SIGNATURE
}

pub fn problem_section(page: &mut Page, result: &SubmissionResult, reveals_tests: bool) {
    let status = result.author.as_ref().map_or(Status::Graded, |author| author.status);
    let is_judged = status == Status::Graded && !result.lacks_a_verdict();
    let points =
        result.final_grade().map(|score| format!("{} of {} points", show_score(score), show_score(result.max_score)));
    let lack_of_points =
        if matches!(status, Status::Graded | Status::Unjudged) { "not judged" } else { "not graded yet" };
    page.line([plain(format!("== {}: {}", result.problem, points.as_deref().unwrap_or(lack_of_points)))]);
    for remark in result.author.iter().flat_map(Author::remarks) {
        remark.lines().for_each(|line| page.line([plain(line)]));
    }
    match status {
        _ if is_judged => {}
        // The message may be about the problem's own files.
        Status::Graded | Status::Unjudged if points.is_some() => return,
        Status::Graded | Status::Unjudged => return page.line([plain(JUDGING_FAILED)]),
        _ => return page.line([plain(&result.message)]),
    }
    page.line([plain(format!("{} · {} · {}", result.submission, result.language_title, result.limits))]);
    if result.verdict == Verdict::Ce {
        terminal::compile_error_for_a_student(page, &result.message);
        return advice(page, &result.advice);
    }
    let mut summary =
        format!("{} {} · {}", result.verdict, result.verdict.meaning(), terminal::pass_count_text(result));
    if let Some(usage) = result.peak_usage().filter(|_| reveals_tests) {
        summary += &format!(" · {} · {}", show_time(usage.cpu), usage.memory);
    }
    page.line([plain(summary)]);
    terminal::group_rows(page, result);

    let is_visible = |test: &&TestResult| reveals_tests || text::is_shown_to_students(&test.name);
    let failed = result.tests.iter().filter(|test| !matches!(test.verdict, Verdict::Ac | Verdict::Skip));
    let (visible, hidden): (Vec<&TestResult>, Vec<&TestResult>) = failed.partition(is_visible);
    let for_the_student = |test: &TestResult| {
        let mut test = test.clone();
        test.message = test.student_message.take().unwrap_or(test.message);
        // How outputs are compared is for the teacher to change, so the student gets only the description.
        if let Some(evidence) = &mut test.evidence {
            evidence.hint.take_if(|_| !evidence.is_hint_for_students);
            let near_miss = evidence.near_miss.take().filter(|it| evidence.hint.is_none() || is_an_ending(it));
            evidence.hint = near_miss.map(NearMiss::description).or(evidence.hint.take());
        }
        test
    };
    let visible: Vec<TestResult> = visible.into_iter().map(for_the_student).collect();
    visible.iter().take(MAX_DETAILED_FAILURES).for_each(|test| terminal::failed_test(page, test, false));
    for test in visible.iter().skip(MAX_DETAILED_FAILURES) {
        let first_line = test.message.lines().next().unwrap_or_default();
        page.clipped([plain(format!("{} on {}: {first_line}", test.verdict, test.name))]);
    }
    for verdict in Verdict::ON_A_TEST {
        if let number @ 1.. = hidden.iter().filter(|test| test.verdict == verdict).count() {
            page.line([plain(format!("{verdict} on {}", count(number, "hidden test")))]);
        }
    }
    let ending_of =
        |test: &TestResult| test.evidence.as_ref()?.near_miss.filter(is_an_ending).map(NearMiss::description);
    // A program that is right only on some tests must not be told that it is right.
    let only_ends_badly = hidden.iter().all(|test| ending_of(test).is_some());
    let mut hints_given = Vec::new();
    for hint in hidden.iter().filter_map(|test| ending_of(test).filter(|_| only_ends_badly).or(test.hint.clone())) {
        if !hints_given.contains(&hint) {
            page.labelled_in_full("hint", &hint);
            hints_given.push(hint);
        }
    }
    advice(page, &result.advice);
    if let Some(example) = result.author.as_ref().and_then(|author| author.failing_input.as_ref()) {
        let opening =
            if result.verdict == Verdict::Ac { "Your program passes the tests, but it" } else { "Your program" };
        page.line([plain(format!("{opening} gets {} on this input, which is not one of the tests", example.verdict))]);
        terminal::wrong_run(page, example);
    }
}

fn advice(page: &mut Page, all: &[Advice]) {
    for Advice { finding, usual_cause } in all {
        finding.iter().for_each(|finding| page.line([plain(finding)]));
        page.labelled_in_full("cause", usual_cause.as_deref().unwrap_or_default());
    }
}

fn is_an_ending(near_miss: &NearMiss) -> bool {
    matches!(near_miss, NearMiss::Ending { .. })
}
