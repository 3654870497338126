//! The labelled parts that failures, whole tests and counterexamples have in common.

use std::path::Path;

use super::page::{BOLD, CYAN, DIM, PLAIN, Page, YELLOW, label, styled};
use crate::base::Size;
use crate::base::files::display_path;
use crate::base::text::{Excerpt, escape_lines};
use crate::model::{Diagnosis, FailureDetails, NearMiss, TranscriptLine};

const CASE_LINES: usize = 20;

/// Shows a labelled text in full if it fits, or else its first lines, its size and the file that holds it.
pub fn labelled_text(page: &mut Page, name: &str, text: &[u8], max_lines: usize, file: Option<&Path>) {
    if fits(page, text, max_lines) {
        return page
            .labelled(name, if text.is_empty() { "(empty)".to_owned() } else { escape_lines(text) }.split('\n'));
    }
    let first_lines = text.split(|&byte| byte == b'\n').take(max_lines.min(4)).filter(|line| !line.is_empty());
    let first_lines: Vec<String> =
        first_lines.map(|line| escape_lines(&line[..line.len().min(4 * page.width)])).collect();
    page.labelled(name, first_lines);
    let place = file.map(|file| format!(", in {}", display_path(file))).unwrap_or_default();
    page.detail("", DIM, format!("… {} in all{place}", Size(text.len() as u64)));
}

pub fn dialogue(page: &mut Page, lines: &[TranscriptLine]) {
    for TranscriptLine { by_submission, line } in lines {
        let (name, style) = if *by_submission { ("you", BOLD) } else { ("judge", DIM) };
        page.clipped([label(name), styled(style, line)]);
    }
}

pub fn hints(page: &mut Page, evidence: &FailureDetails) {
    hint(page, evidence.hint.as_deref());
    hint(page, evidence.near_miss.map(NearMiss::advice).as_deref());
}

pub fn hint(page: &mut Page, hint: Option<&str>) {
    if let Some(hint) = hint {
        page.detail("hint", CYAN, hint);
    }
}

pub fn diagnosis(page: &mut Page, diagnosis: &Diagnosis) {
    if let Some(case) = &diagnosis.failing_case {
        let title = format!("the first to go wrong is case {} of {}; on its own, it is", case.number, case.count);
        page.detail("case", PLAIN, title);
        labelled_text(page, "", &case.input, CASE_LINES, Some(&case.file));
        let leftover = "this case passes on its own, so something is left over from an earlier one: an array that is not \
                        reset, input that was not read, or a missing line break";
        hint(page, case.passes_alone.then_some(leftover));
    }
    hint(page, diagnosis.hint.as_deref());
    // An editor can follow `file:line:column` only at the very start of a line.
    diagnosis.warnings.iter().for_each(|warning| page.line([styled(YELLOW, warning)]));
}

pub fn excerpt_fits(page: &Page, Excerpt { text, whole, .. }: &Excerpt, max_lines: usize) -> bool {
    *whole && text.lines().count() <= max_lines && text.lines().all(|line| line.len() + 12 <= page.width)
}

pub fn fits(page: &Page, text: &[u8], max_lines: usize) -> bool {
    let mut lines = text.trim_ascii_end().split(|&byte| byte == b'\n').enumerate();
    lines.all(|(index, line)| index < max_lines && line.len() + label("").width() <= page.width)
}
