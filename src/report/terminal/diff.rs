//! Shows the few lines around the first difference between two outputs, as a coloured diff.

use std::time::{Duration, Instant};

use similar::{ChangeTag, DiffTag, TextDiff};

use super::page::{DIM, GREEN, Page, RED, label, plain, styled};
use crate::model::{Difference, Window};

/// After this long, a rougher diff is accepted.
const DIFF_TIME_LIMIT: Duration = Duration::from_millis(100);

pub fn diff(page: &mut Page, difference: &Difference) {
    let text = |window: &Window| {
        let lines = window.lines.iter().map(|line| {
            // Spaces are made visible when only the white space differs.
            if difference.layout_only { line.replace(' ', "·") + "\n" } else { line.trim_end().to_owned() + "\n" }
        });
        lines.collect::<String>()
    };
    let (expected, output) = (text(&difference.expected), text(&difference.output));
    let deadline = Instant::now() + DIFF_TIME_LIMIT;
    let diff = TextDiff::configure().deadline(deadline).diff_lines(&expected, &output);
    let number_width = (difference.expected.first_line.max(difference.output.first_line) + 3).to_string().len();
    let mut has_seen_change = false;
    for (index, op) in diff.ops().iter().enumerate() {
        // After a missing or extra line, one window reaches further into its file than the other. That last piece is
        // not a real difference.
        if has_seen_change && index + 1 == diff.ops().len() && matches!(op.tag(), DiffTag::Insert | DiffTag::Delete) {
            break;
        }
        has_seen_change |= op.tag() != DiffTag::Equal;

        for change in diff.iter_inline_changes_deadline(op, Some(deadline)) {
            let (name, style) = match change.tag() {
                ChangeTag::Equal => ("", DIM),
                ChangeTag::Delete => ("expected", GREEN),
                ChangeTag::Insert => ("got", RED),
            };
            // A line is numbered as in the submission's output, unless it is only in the expected output.
            let number = change.new_index().map_or_else(
                || difference.expected.first_line + change.old_index().unwrap_or(0) as u64,
                |line| difference.output.first_line + line as u64,
            );
            let mut spans = vec![label(name), styled(DIM, format!("line {number:>number_width$} │")), plain(" ")];
            spans.extend(change.iter_strings_lossy().map(|(is_emphasised, part)| {
                styled(if is_emphasised { style.bold().underline() } else { style }, part.trim_end_matches('\n'))
            }));
            page.clipped(spans);
        }
    }
}
