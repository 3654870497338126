//! Shows what `grader audit` has found in a problem.

use super::details::excerpt_fits;
use super::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW, label, plain, styled, verdict};
use crate::base::files::{self, display_path};
use crate::base::text::{Excerpt, count, list};
use crate::base::units::show_limit;
use crate::model::{AuditResult, MutantCounts, Weakness, WeaknessKind};

/// Without `--verbose`, this many weaknesses of each kind are shown.
const SHOWN_OF_A_KIND: usize = 4;
const INPUT_LINES: usize = 6;

pub fn audit_result(page: &mut Page, result: &AuditResult, is_first: bool, verbose: bool) {
    if !is_first {
        page.blank();
    }
    page.line([styled(BOLD, &result.problem), styled(DIM, format!(" · {}", count(result.tests, "test")))]);
    for alike in result.weaknesses.chunk_by(|a, b| a.kind == b.kind) {
        let shown = if verbose { alike.len() } else { alike.len().min(SHOWN_OF_A_KIND) };
        alike[..shown].iter().for_each(|it| weakness(page, it));
        if shown < alike.len() {
            page.line([styled(DIM, format!("… and {} more of this kind; -v shows them", alike.len() - shown))]);
        }
    }
    if !result.weaknesses.is_empty() {
        page.blank();
    }
    let MutantCounts { caught, weaknesses, not_told_apart, not_tried } = result.mutants;
    if caught + weaknesses + not_told_apart + not_tried > 0 {
        let more = if not_tried > 0 { format!("; a longer --for would try {not_tried} more") } else { String::new() };
        let figures =
            format!("{caught} caught by the tests, {weaknesses} shown to be wrong, {not_told_apart} that seem right");
        page.line([label("mutants"), plain(figures), styled(DIM, more)]);
    }
    page.detail("inputs", PLAIN, format!("{} tried, with --seed {}", result.inputs, result.seed));
    if let Some(times) = result.time_limit.as_ref().filter(|times| times.proposed == Some(times.current)) {
        let too_slow = times.fastest_too_slow.as_ref().map(|it| format!(", and {it}")).unwrap_or_default();
        let limit = show_limit(times.current);
        page.detail("limit", PLAIN, format!("{limit} is good: {}{too_slow}", times.slowest_accepted));
    }
    result.cautions.iter().for_each(|sentence| page.detail("caution", YELLOW, sentence));
    let by_hand = result.weaknesses.iter().filter(|weakness| weakness.remedy.is_some()).count();
    let by_saving = result.weaknesses.len() - by_hand;
    if let Some(first) = result.saved.first() {
        let names = list(result.saved.iter().map(|file| files::stem_of(file)));
        page.detail("saved", PLAIN, format!("{names}, in {}/", display_path(files::parent(first))));
    }
    let next_step = match (by_saving, result.saved.len()) {
        (0, 0) => String::new(),
        (_, 0) => format!(" · `grader audit --save` adds tests that close {by_saving}"),
        (_, saved) => format!(" · {by_saving} closed by {}", count(saved, "new test")),
    };
    let outcome = match result.weaknesses.len() {
        0 if result.is_incomplete => styled(YELLOW.bold(), "Not everything could be checked; the rest shows no fault"),
        0 => styled(GREEN.bold(), "No weakness found"),
        1 => styled(RED.bold(), "1 weakness"),
        found => styled(RED.bold(), format!("{found} weaknesses")),
    };
    page.line([outcome, plain(if result.weaknesses.is_empty() { "" } else { &next_step })]);
}

fn weakness(page: &mut Page, weakness: &Weakness) {
    use WeaknessKind as Kind;
    let title = match weakness.kind {
        Kind::AcceptedSolutionFails | Kind::WrongSolutionPasses | Kind::CaughtByOneTest => "Solution",
        Kind::Checker => "Checker",
        Kind::Validator => "Validator",
        Kind::TimeLimit => "Time limit",
        Kind::OnlySamples | Kind::UnreachedBounds | Kind::SameAnswers | Kind::SlowInput => "Gap",
        Kind::SurvivingMutant => "Mutant",
    };
    page.blank();
    page.line([styled(YELLOW.bold(), title), plain(": "), plain(&weakness.message)]);
    if let Some(change) = &weakness.change {
        page.clipped([label("was"), styled(GREEN, &change.before)]);
        page.clipped([label("mutant"), styled(RED, &change.after)]);
    }
    if let Some(input) = &weakness.input
        && !excerpt(page, "input", &input.start)
    {
        page.detail("", DIM, format!("… {} in all, in {}", input.start.size, display_path(&input.file)));
    }
    weakness.output.iter().for_each(|output| _ = excerpt(page, "output", output));
    if let Some((code, message)) = &weakness.verdict {
        page.clipped([label("gets"), verdict(*code), plain(": "), plain(message.lines().next().unwrap_or_default())]);
    }
    page.detail("to do", CYAN, weakness.remedy.as_deref().unwrap_or("add a test for it, as --save does"));
}

/// Shows a text, or its start if it is long. Returns whether all of it was shown.
fn excerpt(page: &mut Page, name: &str, text: &Excerpt) -> bool {
    let fits = excerpt_fits(page, text, INPUT_LINES);
    let lines = if text.text.trim().is_empty() { "(empty)" } else { &text.text }.lines();
    page.labelled(name, lines.take(if fits { INPUT_LINES } else { 2 }));
    fits
}
