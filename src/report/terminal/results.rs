//! Shows headings, rows and totals for judged submissions.
//!
//! A result has an `objection` if it is not what was expected. An expected verdict is unknown if the problem describes
//! it in a way that the grader does not recognise.

use super::page::{BOLD, DIM, GREEN, Page, RED, Span, plain, styled, verdict, verdict_style};
use crate::base::text::{self, count};
use crate::base::units::{show_score, show_time};
use crate::model::{
    BuildVariant, GroupResult, Language, Problem, Program, SubmissionResult, TestResult, Usage, Verdict,
};

/// Shows the submission, the problem that was picked for it, and the limits in force.
pub fn heading(page: &mut Page, problem: &Problem, program: &Program, language: Option<&Language>) {
    let title = if problem.about.title.is_empty() { String::new() } else { format!(" ({})", problem.about.title) };
    let name = if problem.source.is_dir() {
        format!("the tests in {}/", crate::base::files::display_path(&problem.folder))
    } else {
        problem.id.clone()
    };
    let problem_spans = problem.source.exists().then(|| [plain(" on "), styled(BOLD, name), plain(title)]);
    page.line([styled(BOLD, program.name())].into_iter().chain(problem_spans.into_iter().flatten()));
    let limits = problem.limits_for(language);
    let is_sanitized = language.is_some_and(|language| language.variant == BuildVariant::Sanitized);
    // Bonuses are the extra time and memory that some languages get. A sanitized build's relaxed limits are not one.
    let bonus = if limits == problem.run.limits || is_sanitized { "" } else { " with bonuses" };
    let language = language.map_or(program.kind(), |language| &language.title);
    page.line([styled(DIM, format!("{language} · {limits}{bonus} · {} profile", problem.run.profile.name))]);
}

/// Counts the tests that passed, as in `3 of 9 tests passed, 5 not run`.
pub fn pass_count_text(result: &SubmissionResult) -> String {
    let count_of = |wanted: Verdict| result.tests.iter().filter(|test| test.verdict == wanted).count();
    let passed = format!("{} of {} passed", count_of(Verdict::Ac), count(result.tests.len(), "test"));
    match count_of(Verdict::Skip) {
        0 => passed,
        skipped => format!("{passed}, {skipped} not run"),
    }
}

fn usage_cells(usage: Option<Usage>) -> [Span; 2] {
    let memory = |usage: Usage| format!("{:.1} MiB", usage.memory.in_kib() as f64 / 1024.0);
    [usage.map(|usage| show_time(usage.cpu)), usage.map(memory)].map(|cell| plain(cell.unwrap_or_default()).right())
}

/// Shows a row for every test if `verbose`, or if there are few and all passed. Otherwise it lists the failures after
/// the first, which is shown in detail separately.
pub fn test_rows(page: &mut Page, result: &SubmissionResult, verbose: bool) {
    const MAX_ROWS: usize = 10;
    let is_failure = |test: &&TestResult| !matches!(test.verdict, Verdict::Ac | Verdict::Skip);
    let shows_all = verbose || (result.verdict == Verdict::Ac && result.tests.len() <= MAX_ROWS);
    let later_failures = || result.tests.iter().filter(is_failure).skip(1).collect();
    let tests: Vec<&TestResult> = if shows_all { result.tests.iter().collect() } else { later_failures() };
    let shown = if shows_all { tests.len() } else { tests.len().min(MAX_ROWS) };
    let row = |test: &&TestResult| {
        let message = styled(DIM, test.message.lines().next().unwrap_or_default());
        let [time, memory] = usage_cells(test.usage);
        vec![verdict(test.verdict), plain(&test.name), time, memory, message.truncatable()]
    };
    page.table("  ", tests[..shown].iter().map(row).collect());
    if shown < tests.len() {
        page.line([styled(DIM, format!("  … and {} more failures; -v shows every test", tests.len() - shown))]);
    }
}

/// Shows the score in each group, and then a closing line with the verdict and the totals.
pub fn summary(page: &mut Page, result: &SubmissionResult) {
    let mut parts = Vec::new();
    if let Some(usage) = result.peak_usage() {
        parts.extend([pass_count_text(result), show_time(usage.cpu), usage.memory.to_string()]);
    }
    if !result.groups.is_empty() || result.verdict == Verdict::Pa {
        parts.insert(0, format!("{} of {} points", show_score(result.score), show_score(result.max_score)));
    }
    if !result.unanswered.is_empty() {
        let failed = result.unanswered.iter().find(|test| test.verdict != Verdict::Skip);
        let failure = failed.map(|test| format!(" ({} on {})", test.verdict, test.name)).unwrap_or_default();
        parts.push(format!("not counted: {} with no answer{failure}", count(result.unanswered.len(), "input")));
    }
    group_rows(page, result);
    let details: String = parts.iter().map(|part| format!(" · {part}")).collect();
    let outcome = format!("{} {}", result.verdict, result.verdict.meaning());
    page.line([styled(verdict_style(result.verdict), outcome), plain(details)]);
}

pub fn group_rows(page: &mut Page, result: &SubmissionResult) {
    let row = |group: &GroupResult| {
        let points = format!("{} of {}", show_score(group.score), show_score(group.max_score));
        vec![verdict(group.verdict), plain(&group.name), plain(points).right()]
    };
    page.table("  ", result.groups.iter().map(row).collect());
}

/// Says whether the test that failed in the previous run passes this time.
pub fn retried_test(page: &mut Page, submission: Option<&str>, test: &TestResult) {
    let whose = submission.map(|name| format!(" for {name}")).unwrap_or_default();
    let now = if test.verdict == Verdict::Ac { "passes now" } else { "still fails" };
    page.line([styled(verdict_style(test.verdict), format!("{}{whose} {now}", test.name))]);
}

/// Shows one solution's result on one line, for use while others are still being judged.
pub fn result_line(page: &mut Page, result: &SubmissionResult) {
    let remark = match (&result.objection, result.verdict) {
        (Some(objection), _) => styled(RED, result.expected.missed_verdict(result).as_ref().unwrap_or(objection)),
        (None, Verdict::Skip) => styled(DIM, &result.message),
        (None, _) if result.expected.is_unknown => styled(DIM, "with an unknown expected verdict"),
        (None, _) => styled(DIM, "as expected"),
    };
    let name = styled(BOLD, format!("{} {}", result.problem, result.submission));
    page.line([name, plain(": "), verdict(result.verdict), plain(", "), remark]);
}

/// Shows the table that ends `grader run`, and its totals.
pub fn results_table(page: &mut Page, judged: &[(&Problem, &SubmissionResult)], totals_only: bool) {
    let title = |it: &str| if matches!(it, "time" | "memory") { styled(DIM, it).right() } else { styled(DIM, it) };
    let mut rows = vec![["", "solution", "verdict", "expected", "time", "memory", ""].map(title).to_vec()];
    let problems: Vec<_> = judged.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).collect();
    for results in &problems {
        let problem = results[0].0;
        let heading = format!("{} · {} · {}", problem.id, count(problem.tests.len(), "test"), problem.run.limits);
        rows.push(vec![styled(BOLD, heading)]);
        rows.extend(results.iter().map(|(problem, result)| row(problem, result)));
    }
    if !totals_only {
        page.table("", rows);
        page.blank();
        for results in problems.iter().filter(|results| !results[0].0.groups.is_empty()) {
            group_table(page, results);
        }
    }
    let results = || judged.iter().map(|(_, result)| result);
    let unexpected = results().filter(|result| result.objection.is_some()).count();
    let skipped: Vec<String> = results()
        .filter(|result| result.verdict == Verdict::Skip)
        .map(|result| format!("{} {}", result.problem, result.submission))
        .collect();
    let as_expected = results().filter(|result| result.is_as_expected()).count();
    let mut totals = vec![
        plain(format!("{} of {}: ", count(judged.len(), "solution"), count(problems.len(), "problem"))),
        styled(GREEN, format!("{as_expected} as expected")),
    ];
    if unexpected > 0 {
        totals.extend([plain(", "), styled(RED.bold(), format!("{unexpected} not as expected"))]);
    }
    if let unlabelled @ 1.. = judged.len() - as_expected - unexpected - skipped.len() {
        totals.push(plain(format!(", {unlabelled} with an unknown expected verdict")));
    }
    if !skipped.is_empty() {
        totals.push(plain(format!(", {} skipped ({})", skipped.len(), text::list(&skipped))));
    }
    if skipped.len() == judged.len() {
        totals.push(styled(RED.bold(), ". Nothing was judged."));
    }
    page.line(totals);
}

/// Shows each solution's verdict and score in each group of one problem.
fn group_table(page: &mut Page, results: &[(&Problem, &SubmissionResult)]) {
    let problem = results[0].0;
    let titles =
        problem.groups.iter().map(|group| styled(DIM, format!("{} ({})", group.name, show_score(group.points))));
    let mut rows = vec![[styled(BOLD, &problem.id)].into_iter().chain(titles).chain([styled(DIM, "score")]).collect()];
    for (_, result) in results {
        let cells = result.groups.iter().map(|group| {
            styled(verdict_style(group.verdict), format!("{} {}", group.verdict, show_score(group.score)))
        });
        let score = plain(show_score(result.score)).right();
        rows.push([plain(&result.submission)].into_iter().chain(cells).chain([score]).collect());
    }
    page.table("", rows);
    page.blank();
}

fn row(problem: &Problem, result: &SubmissionResult) -> Vec<Span> {
    let mark = match (result.verdict, result.is_as_expected()) {
        (Verdict::Skip, _) => styled(DIM, "-"),
        (_, true) => styled(GREEN, "✓"),
        _ if result.objection.is_none() => styled(DIM, "?"),
        (_, false) => styled(RED.bold(), "✗"),
    };
    let remark = match result.deciding_test() {
        Some(test) => format!("on {}", test.name),
        None if result.verdict == Verdict::Ac && result.limits != problem.run.limits => {
            format!("of {}", result.limits)
        }
        None => String::new(),
    };
    let [time, memory] = usage_cells(result.peak_usage());
    let expected = plain(result.expected.to_string());
    let remark = styled(DIM, remark).truncatable();
    vec![mark, plain(&result.submission), verdict(result.verdict), expected, time, memory, remark]
}
