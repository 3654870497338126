use unicode_width::UnicodeWidthStr;

use super::page::{BOLD, CYAN, DIM, Page, RED, YELLOW, plain, styled};
use crate::diagnostic::{Diagnostic, Level};
use crate::files::shown;
use crate::text::escape;

/// How much of a long line is shown before the place that is pointed at.
const LEAD_CHARACTERS: usize = 40;

pub fn diagnostic(page: &mut Page, diagnostic: &Diagnostic) {
    let (word, style) = match diagnostic.level {
        Level::Error => ("error", RED.bold()),
        Level::Warning => ("warning", YELLOW.bold()),
        Level::Note => ("note", CYAN.bold()),
    };
    let position =
        diagnostic.place.as_ref().map(|place| format!(":{}:{}", place.line, place.column)).unwrap_or_default();
    let file = diagnostic.file.as_deref().map(|file| format!("{}{position}: ", shown(file))).unwrap_or_default();
    page.line([
        styled(style, word),
        plain(": "),
        styled(BOLD, file),
        plain(crate::text::clip(&diagnostic.message, 2000)),
    ]);
    if let Some(place) = diagnostic.place.as_ref().filter(|place| !place.line_text.trim().is_empty()) {
        let skipped = place.column.saturating_sub(LEAD_CHARACTERS + 1);
        let characters = || place.line_text.chars().skip(skipped).map(|c| if c == '\t' { ' ' } else { c });
        let lead = escape(&characters().take(place.column - 1 - skipped).collect::<String>());
        let gutter = format!("  {} | {}", place.line, if skipped > 0 { "…" } else { "" });
        page.clipped([styled(DIM, &gutter), plain(characters().take(page.width).collect::<String>())]);
        page.line([plain(" ".repeat(gutter.width() + lead.width())), styled(style, "^")]);
    }
    match diagnostic.help.as_deref() {
        // Help with several lines is a program's own output, so it is shown as a quotation.
        Some(words) if words.contains('\n') => {
            words.lines().for_each(|line| page.clipped([styled(DIM, "  | "), plain(line)]))
        }
        Some(help) => page.line([styled(CYAN, "  help"), plain(": "), plain(help)]),
        None => {}
    }
}
