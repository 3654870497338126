//! Shows why a submission failed, briefly enough to fit on one screen.

use super::details::{diagnosis, dialogue, excerpt_fits, hint, hints};
use super::diff::diff;
use super::page::{BOLD, DIM, PLAIN, Page, plain, styled, verdict};
use super::whole_test::{is_small, labelled_whole, outputs};
use crate::base::files::display_path;
use crate::base::text::last_lines;
use crate::model::{Cause, FailureDetails, SubmissionResult, TestResult, Verdict};

const COMPILER_LINES: usize = 16;
const OUTPUT_LINES: usize = 4;
const INPUT_LINES: usize = 8;
const SMALL_TEST_STDERR_LINES: usize = 10;

/// Shows the failed test or the compile error. `rerun` gives the command that judges one test again.
pub fn failure(page: &mut Page, result: &SubmissionResult, verbose: bool, rerun: &dyn Fn(&str) -> Option<String>) {
    // A judge error (JE) has already been explained by its diagnostic.
    let failed = result.test_to_show().filter(|test| test.verdict != Verdict::Je);
    if let Some(test) = failed {
        failed_test(page, test, verbose);
    } else if result.verdict == Verdict::Ce {
        compile_error(page, &result.message, result.hint.as_deref(), verbose);
    }
    result.diagnosis.iter().for_each(|found| diagnosis(page, found));
    if let Some(command) = failed.and_then(|test| rerun(&test.name)) {
        page.detail("rerun", PLAIN, command);
    }
}

pub fn failed_test(page: &mut Page, test: &TestResult, verbose: bool) {
    let first_line = test.message.lines().next().unwrap_or_default();
    page.line([verdict(test.verdict), plain(" on "), styled(BOLD, &test.name), plain(": "), plain(first_line)]);
    page.labelled("", test.message.lines().skip(1).take(3));
    let Some(evidence) = &test.evidence else { return };
    // Only the diff makes a difference in white space visible.
    let is_about_layout = evidence.difference.as_ref().is_some_and(|difference| difference.layout_only);
    match test.texts.as_deref().filter(|texts| texts.dialogue.is_none() && !is_about_layout && is_small(page, texts)) {
        Some(texts) => {
            labelled_whole(page, "input", &texts.input);
            if texts.output.size.0 > 0 || test.cause == Cause::Output {
                outputs(page, test, texts);
            }
            trailing_details(page, evidence, if verbose { usize::MAX } else { SMALL_TEST_STDERR_LINES });
        }
        None => failure_details(page, evidence, verbose),
    }
    page.labelled_in_full("hint", test.hint.as_deref().unwrap_or_default());
}

pub fn compile_error(page: &mut Page, message: &str, advice: Option<&str>, verbose: bool) {
    if let left_out @ 1.. = compiler_lines(page, message, verbose) {
        page.line([styled(DIM, format!("  … and {left_out} more lines; -v shows them"))]);
    }
    hint(page, advice);
}

pub fn compile_error_for_a_student(page: &mut Page, message: &str) {
    if let left_out @ 1.. = compiler_lines(page, message, false) {
        page.line([plain(format!("  … and {left_out} more lines"))]);
    }
}

/// Returns how many lines were left out.
fn compiler_lines(page: &mut Page, message: &str, verbose: bool) -> usize {
    page.line([verdict(Verdict::Ce), plain(": the compiler said")]);
    let lines: Vec<&str> = message.lines().collect();
    // Warnings can push the first error off the screen, so the excerpt starts at that error if it comes late.
    let first_error = lines.iter().position(|line| line.contains("error"));
    let first_error = first_error.filter(|&first| !verbose && first > COMPILER_LINES / 2).unwrap_or(0);
    // For an error inside a template, this earlier line is the only one that points into the user's source.
    let origin = lines[..first_error].iter().rev().find(|line| line.ends_with("required from here"));
    let max_lines = if verbose { usize::MAX } else { COMPILER_LINES };
    let shown: Vec<&&str> = origin.into_iter().chain(&lines[first_error..]).take(max_lines).collect();
    for line in &shown {
        // An editor can follow `file:line:column` only at the very start of a line.
        page.line([plain(crate::base::text::clip(line, page.width * 2))]);
    }
    lines.len() - shown.len()
}

fn failure_details(page: &mut Page, evidence: &FailureDetails, verbose: bool) {
    let input = &evidence.input;
    if excerpt_fits(page, input, INPUT_LINES) {
        page.labelled("input", input.text.split('\n').map(|line| if input.size.0 == 0 { "(empty)" } else { line }));
    } else {
        let place =
            evidence.input_file.as_deref().map(|file| format!(" in {}", display_path(file))).unwrap_or_default();
        page.detail("input", PLAIN, format!("{}{place}", input.size));
        // The start of a long input is shown only if there is no file in which the user can read it.
        page.labelled("", input.text.lines().take(if place.is_empty() { INPUT_LINES / 2 } else { 0 }));
    }
    if let Some(difference) = &evidence.difference {
        diff(page, difference);
    }
    if let Some(output) = evidence.output.as_ref().filter(|output| output.size.0 > 0) {
        let more =
            (!output.whole || output.text.lines().count() > OUTPUT_LINES).then(|| format!("… {} in all", output.size));
        page.labelled("output", output.text.lines().take(OUTPUT_LINES).map(str::to_owned).chain(more));
    }
    // Less of stderr is shown when there is an output or a dialogue to show as well.
    let is_crowded = evidence.difference.is_some() || evidence.output.is_some() || !evidence.dialogue.is_empty();
    let stderr_lines = if is_crowded { 3 } else { 8 };
    trailing_details(page, evidence, if verbose { usize::MAX } else { stderr_lines });
}

/// Shows what follows the input and the outputs.
pub fn trailing_details(page: &mut Page, evidence: &FailureDetails, stderr_lines: usize) {
    dialogue(page, &evidence.dialogue);
    page.labelled("stderr", last_lines(&evidence.stderr, stderr_lines));
    hints(page, evidence);
}
