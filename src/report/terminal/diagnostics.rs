//! Shows an error, a warning or a note as a compiler does: the message, the file's line with a caret, and any help.

use unicode_width::UnicodeWidthStr;

use super::page::{BOLD, CYAN, DIM, Page, RED, YELLOW, plain, styled};
use crate::base::files::display_path;
use crate::base::text::{clip, escape};
use crate::base::{Diagnostic, Level};

/// At most this many characters of a long line are shown before the position that the caret points at.
const CHARACTERS_BEFORE_CARET: usize = 40;

pub fn urgent_warnings(page: &mut Page, warnings: &[Diagnostic]) {
    page.blank();
    page.line([styled(YELLOW.bold().invert(), " Check this before you hand out the grades ")]);
    warnings.iter().for_each(|warning| diagnostic(page, warning));
}

pub fn diagnostic(page: &mut Page, diagnostic: &Diagnostic) {
    let (word, style) = match diagnostic.level {
        Level::Error => ("error", RED.bold()),
        Level::Warning => ("warning", YELLOW.bold()),
        Level::Note => ("note", CYAN.bold()),
    };
    let position =
        diagnostic.place.as_ref().map(|place| format!(":{}:{}", place.line, place.column)).unwrap_or_default();
    let file = diagnostic.file.as_deref().map(|file| format!("{}{position}: ", display_path(file))).unwrap_or_default();
    page.line([styled(style, word), plain(": "), styled(BOLD, file), plain(clip(&diagnostic.message, 2000))]);
    if let Some(place) = diagnostic.place.as_ref().filter(|place| !place.line_text.trim().is_empty()) {
        let skipped = place.column.saturating_sub(CHARACTERS_BEFORE_CARET + 1);
        let characters = || place.line_text.chars().skip(skipped).map(|c| if c == '\t' { ' ' } else { c });
        let before_caret = escape(&characters().take(place.column - 1 - skipped).collect::<String>());
        let gutter = format!("  {} | {}", place.line, if skipped > 0 { "…" } else { "" });
        page.clipped([styled(DIM, &gutter), plain(characters().take(page.width).collect::<String>())]);
        page.line([plain(" ".repeat(gutter.width() + before_caret.width())), styled(style, "^")]);
    }
    match diagnostic.help.as_deref() {
        // Help with several lines is a program's own output, so it is shown as a quotation.
        Some(output) if output.contains('\n') => {
            output.lines().for_each(|line| page.clipped([styled(DIM, "  | "), plain(line)]))
        }
        Some(help) => page.line([styled(CYAN, "  help"), plain(": "), plain(help)]),
        None => {}
    }
}
