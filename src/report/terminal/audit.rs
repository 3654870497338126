//! Shows what `grader audit` has found in a problem.

use super::details::excerpt_fits;
use super::page::{BOLD, CYAN, DIM, GREEN, Page, RED, YELLOW, label, plain, styled, verdict};
use crate::base::files::display_path;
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
    page.line([label("inputs"), plain(format!("{} tried, with --seed {}", result.inputs, result.seed))]);
    if let Some(times) = result.time_limit.as_ref().filter(|times| times.proposed == Some(times.current)) {
        let too_slow = times.fastest_too_slow.as_ref().map(|it| format!(", and {it}")).unwrap_or_default();
        page.line([
            label("limit"),
            plain(format!("{} is good: {}{too_slow}", show_limit(times.current), times.slowest_accepted)),
        ]);
    }
    result.cautions.iter().for_each(|sentence| page.line([label("caution"), styled(YELLOW, sentence)]));
    let by_hand = result.weaknesses.iter().filter(|weakness| weakness.remedy.is_some()).count();
    let by_saving = result.weaknesses.len() - by_hand;
    if let Some(first) = result.saved.first() {
        let names = list(result.saved.iter().map(|file| crate::base::files::stem_of(file)));
        page.line([label("saved"), plain(format!("{names}, in {}/", display_path(crate::base::files::parent(first))))]);
    }
    let found =
        format!("{} {}", result.weaknesses.len(), if result.weaknesses.len() == 1 { "weakness" } else { "weaknesses" });
    let next_step = match (by_saving, result.saved.len()) {
        (0, 0) => String::new(),
        (_, 0) => format!(" · `grader audit --save` adds tests that close {by_saving}"),
        (_, saved) => format!(" · {by_saving} closed by {}", count(saved, "new test")),
    };
    match result.weaknesses.is_empty() {
        true if result.is_incomplete => {
            page.line([styled(YELLOW.bold(), "Not everything could be checked; the rest shows no fault")])
        }
        true => page.line([styled(GREEN.bold(), "No weakness found")]),
        false => page.line([styled(RED.bold(), found), plain(next_step)]),
    }
}

fn weakness(page: &mut Page, weakness: &Weakness) {
    let title = match weakness.kind {
        WeaknessKind::AcceptedSolutionFails | WeaknessKind::WrongSolutionPasses | WeaknessKind::CaughtByOneTest => {
            "Solution"
        }
        WeaknessKind::Checker => "Checker",
        WeaknessKind::Validator => "Validator",
        WeaknessKind::TimeLimit => "Time limit",
        WeaknessKind::OnlySamples
        | WeaknessKind::UnreachedBounds
        | WeaknessKind::SameAnswers
        | WeaknessKind::SlowInput => "Gap",
        WeaknessKind::SurvivingMutant => "Mutant",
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
        page.line([label(""), styled(DIM, format!("… {} in all, in {}", input.start.size, display_path(&input.file)))]);
    }
    weakness.output.iter().for_each(|output| _ = excerpt(page, "output", output));
    if let Some((code, message)) = &weakness.verdict {
        page.clipped([label("gets"), verdict(*code), plain(": "), plain(message.lines().next().unwrap_or_default())]);
    }
    page.line([
        label("to do"),
        styled(CYAN, weakness.remedy.as_deref().unwrap_or("add a test for it, as --save does")),
    ]);
}

/// Shows a text, or its start if it is long. Returns whether all of it was shown.
fn excerpt(page: &mut Page, name: &str, text: &Excerpt) -> bool {
    let fits = excerpt_fits(page, text, INPUT_LINES);
    let lines = if text.text.trim().is_empty() { "(empty)" } else { &text.text }.lines();
    page.labelled(name, lines.take(if fits { INPUT_LINES } else { 2 }));
    fits
}
