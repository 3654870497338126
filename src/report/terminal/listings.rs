//! Shows the lists of commands such as `list`, `regen` and `doctor`, and the status lines of `--watch` and `listen`.

use super::page::{BOLD, CYAN, DIM, GREEN, Page, RED, YELLOW, plain, styled};
use crate::base::files::display_path;
use crate::base::text::count;
use crate::base::units::show_limit;
use crate::model::{Check, MachineReport, Problem, ProblemSummary, Regenerated, Test, Validation};

pub fn problems(page: &mut Page, problems: &[ProblemSummary]) {
    let title =
        |it: &str| if matches!(it, "time" | "memory" | "tests") { styled(DIM, it).right() } else { styled(DIM, it) };
    let titles = ["problem", "time", "memory", "tests", "aliases", "title"].map(title).to_vec();
    let row = |problem: &ProblemSummary| {
        vec![
            styled(BOLD, &problem.id),
            plain(problem.time_limit.map_or_else(|| "derived".to_owned(), show_limit)).right(),
            plain(problem.memory_limit.to_string()).right(),
            plain(problem.test_count.to_string()).right(),
            plain(problem.about.aliases.join(", ")),
            plain(&problem.about.title),
        ]
    };
    page.table("", [titles].into_iter().chain(problems.iter().map(row)).collect());
}

/// Lists the files that `regen` wrote for each problem or, with `check`, those that it would write.
pub fn regenerated(page: &mut Page, problems: &[Regenerated], check: bool) {
    for Regenerated { problem, tests, changes, .. } in problems {
        let state = match changes.len() {
            0 => "up to date".to_owned(),
            changed => format!("{} {}", count(changed, "file"), if check { "would change" } else { "written" }),
        };
        page.line([styled(BOLD, problem), plain(format!(": {}, {state}", count(*tests, "test")))]);
        let kind = |is_new: bool| if is_new { styled(GREEN, "new") } else { styled(YELLOW, "changed") };
        let rows =
            changes.iter().map(|it| vec![kind(it.is_new), plain(display_path(&it.file)), styled(DIM, &it.detail)]);
        page.table("  ", rows.collect());
    }
    if check && problems.iter().any(|problem| problem.is_writable && !problem.changes.is_empty()) {
        page.line([plain("Run `grader regen` without --check to write these changes.")]);
    }
}

/// `validations` must not be empty.
pub fn validations(page: &mut Page, validations: &[Validation], verbose: bool) {
    for Validation { input, fault, .. } in validations {
        match fault {
            Some(fault) => super::diagnostic(page, fault),
            None if verbose => page.line([styled(GREEN, "valid"), plain(format!(": {input}"))]),
            None => {}
        }
    }
    let invalid = validations.iter().filter(|validation| validation.fault.is_some()).count();
    let state =
        if invalid == 0 { styled(GREEN, "all valid") } else { styled(RED.bold(), format!("{invalid} invalid")) };
    page.line([plain(format!("{} of {}: ", count(validations.len(), "input"), validations[0].problem)), state]);
}

pub fn machine_report(page: &mut Page, report: &MachineReport) {
    let mut rows = Vec::new();
    for (title, checks) in
        [("Toolchains", &report.toolchains), ("Limits", &report.measurements), ("Sandbox", &report.sandbox)]
    {
        rows.push(vec![styled(BOLD, title)]);
        for Check { name, ok, detail, fix } in checks {
            rows.push(vec![if *ok { styled(GREEN, "✓") } else { styled(RED, "✗") }, plain(name), plain(detail)]);
            rows.extend(fix.iter().map(|fix| vec![plain(""), plain(""), styled(CYAN, fix)]));
        }
    }
    page.table("  ", rows);
    page.line([styled(BOLD, "Cache")]);
    page.line([plain(format!("  {}: {} of {}", display_path(&report.cache), report.cache_size, report.cache_cap))]);
}

pub fn waiting(page: &mut Page) {
    page.line([styled(DIM, "Waiting for a save. Press Ctrl-C to stop.")]);
}

pub fn received_problem(page: &mut Page, folder: &std::path::Path, summary: &str) {
    page.clipped([styled(BOLD, display_path(folder)), plain(format!(": {summary}"))]);
}

pub fn tests_of(page: &mut Page, problem: &Problem) {
    let row = |test: &Test| vec![plain(&test.name), styled(DIM, display_path(&problem.place_of(test))).truncatable()];
    page.table("  ", problem.tests.iter().chain(&problem.unanswered).map(row).collect());
}
