//! Shows all of a test: its input, the output beside the expected output, and standard error.

use unicode_width::UnicodeWidthStr;

use super::details::{self, dialogue, hints};
use super::page::{BOLD, DIM, GREEN, PLAIN, Page, RED, label, plain, styled, verdict};
use crate::base::text::Excerpt;
use crate::base::units::show_time;
use crate::model::{Diagnosis, Execution, Limits, TestResult, TestTexts, Usage, Verdict};

/// A failed test is shown whole without being asked for if its input and its outputs have at most this many lines.
const SMALL_INPUT_LINES: usize = 30;
const SMALL_OUTPUT_LINES: usize = 20;

/// Shows a test that was run, whatever its verdict.
pub fn whole_test(page: &mut Page, test: &TestResult) {
    let Some(texts) = &test.texts else { return };
    let outcome = if test.verdict == Verdict::Skip { styled(BOLD, "Ran") } else { verdict(test.verdict) };
    let usage = styled(DIM, format!(" · {}", usage_text(test.usage.unwrap_or_default())));
    let mut message = test.message.lines();
    let first_line = message.next().map(|line| format!(": {line}")).unwrap_or_default();
    page.line([outcome, plain(" on "), styled(BOLD, &test.name), plain(first_line), usage]);
    page.labelled("", message);
    labelled_whole(page, "input", &texts.input);
    match &texts.dialogue {
        Some(lines) => dialogue(page, lines),
        None => outputs(page, test, texts),
    }
    page.labelled_in_full("stderr", &texts.stderr);
    test.evidence.iter().for_each(|evidence| hints(page, evidence));
}

/// Whether a test's input and outputs can be shown whole on one screen.
pub fn is_small(page: &Page, texts: &TestTexts) -> bool {
    let fits = |text: &Excerpt, max_lines: usize| {
        text.whole && text.text.lines().count() <= max_lines && widest(text) + label("").width() <= page.width
    };
    fits(&texts.input, SMALL_INPUT_LINES)
        && texts.expected.iter().chain([&texts.output]).all(|it| fits(it, SMALL_OUTPUT_LINES))
}

fn widest(text: &Excerpt) -> usize {
    text.text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0)
}

/// Shows the expected output and the program's. If they have several lines and there is room, they stand side by side.
pub fn outputs(page: &mut Page, test: &TestResult, texts: &TestTexts) {
    const TITLE: &str = "expected";
    const MARK: &str = "◀ first difference";
    let Some(expected) = &texts.expected else { return labelled_whole(page, "output", &texts.output) };
    let (wanted, got): (Vec<&str>, Vec<&str>) = (expected.text.lines().collect(), texts.output.text.lines().collect());
    let (left_width, right_width) = (widest(expected).max(TITLE.len()), widest(&texts.output));
    let has_room = label("").width() + left_width + right_width + MARK.width() + 5 <= page.width;
    if wanted.len() < 2 || got.is_empty() || !has_room || !expected.whole || !texts.output.whole {
        labelled_whole(page, TITLE, expected);
        return labelled_whole(page, "got", &texts.output);
    }
    let differing_line = test.evidence.as_ref().and_then(|evidence| evidence.difference.as_ref()?.line);
    let padded = |text: &str, width: usize| format!("{text}{}", " ".repeat(width - text.width()));
    page.detail("output", DIM, format!("{} │ got", padded(TITLE, left_width)));
    for index in 0..wanted.len().max(got.len()) {
        let (left, right) = (padded(wanted.get(index).unwrap_or(&""), left_width), got.get(index).unwrap_or(&""));
        page.line(match differing_line == Some(index + 1) {
            true => {
                let right = styled(RED.bold(), padded(right, right_width));
                vec![label(""), styled(GREEN.bold(), left), styled(DIM, " │ "), right, styled(DIM, format!("  {MARK}"))]
            }
            false => vec![label(""), plain(left), styled(DIM, " │"), plain(format!(" {right}"))],
        });
    }
}

/// Shows a text without cutting its lines.
pub fn labelled_whole(page: &mut Page, name: &str, text: &Excerpt) {
    for (index, line) in if text.size.0 == 0 { "(empty)" } else { &text.text }.split('\n').enumerate() {
        page.detail(if index == 0 { name } else { "" }, PLAIN, line);
    }
    if !text.whole {
        page.detail("", DIM, format!("… {} in all", text.size));
    }
}

pub fn execution(page: &mut Page, run: &Execution, limits: Limits, diagnosis: &Diagnosis) {
    let usage = styled(DIM, format!(" · {} (limits: {limits})", usage_text(run.usage)));
    match &run.failure {
        Some((failure, message)) => page.line([verdict(*failure), plain(format!(": {message}")), usage]),
        None if run.lost_its_reader => page.line([styled(DIM, "Stopped, as nothing reads its output"), usage]),
        None if run.printed_nothing => page.line([styled(DIM, "Finished with no output"), usage]),
        None => page.line([styled(DIM, "Finished"), usage]),
    }
    details::hint(page, run.hint.as_deref());
    details::diagnosis(page, diagnosis);
}

fn usage_text(usage: Usage) -> String {
    format!("{} · {}", show_time(usage.cpu), usage.memory)
}
