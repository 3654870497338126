//! Builds lines and tables of styled text. Control characters are escaped, so no user's text reaches a terminal raw.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::base::text::{clip, escape};
use crate::model::Verdict;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// A piece of escaped text in one style: a part of a line, or a cell of a table.
#[derive(Clone)]
pub struct Span {
    text: String,
    style: Style,
    right_aligned: bool,
    truncatable: bool,
}

pub fn styled(style: Style, text: impl AsRef<str>) -> Span {
    Span { text: escape(text.as_ref()), style, right_aligned: false, truncatable: false }
}

pub fn plain(text: impl AsRef<str>) -> Span {
    styled(PLAIN, text)
}

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GREEN.bold(),
        Verdict::Wa | Verdict::Pe | Verdict::Re => RED.bold(),
        Verdict::Pa | Verdict::Tle | Verdict::Mle | Verdict::Ole => YELLOW.bold(),
        Verdict::Ce | Verdict::Je => AnsiColor::Magenta.on_default().bold(),
        Verdict::Skip => DIM,
    }
}

pub fn verdict(verdict: Verdict) -> Span {
    styled(verdict_style(verdict), verdict.code())
}

impl Span {
    pub fn right(self) -> Self {
        Self { right_aligned: true, ..self }
    }

    /// Marks a row's last cell as one that may be cut to keep the row on one line.
    pub fn truncatable(self) -> Self {
        Self { truncatable: true, ..self }
    }

    pub fn width(&self) -> usize {
        self.text.width()
    }
}

/// A buffer of styled lines, laid out for a terminal that is `width` columns wide.
pub struct Page {
    text: String,
    pub width: usize,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self { text: String::new(), width }
    }

    /// Returns what `write` adds to a new page, without styles, for use in a file.
    pub fn plain_text(write: impl FnOnce(&mut Self)) -> String {
        let mut page = Self::new(120);
        write(&mut page);
        anstream::adapter::strip_str(&page.text).to_string()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn blank(&mut self) {
        self.text.push('\n');
    }

    /// Adds a line that is shown whole, however long it is.
    pub fn line(&mut self, spans: impl IntoIterator<Item = Span>) {
        for Span { text, style, .. } in spans.into_iter().filter(|span| !span.text.is_empty()) {
            // `{style}` switches the style on, and `{style:#}` switches it off.
            let _ = write!(self.text, "{style}{text}{style:#}");
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.blank();
    }

    /// Adds one indented line with a label, which is shown whole.
    pub fn detail(&mut self, name: &str, style: Style, text: impl AsRef<str>) {
        self.line([label(name), styled(style, text)]);
    }

    /// Adds a line that is cut at the page's width.
    pub fn clipped(&mut self, spans: impl IntoIterator<Item = Span>) {
        let mut columns_left = self.width;
        self.line(spans.into_iter().map_while(|span| {
            let text = (columns_left > 0).then(|| clip(&span.text, columns_left))?;
            columns_left = columns_left.saturating_sub(span.width());
            Some(Span { text, ..span })
        }));
    }

    /// Adds indented lines, with the label beside the first of them.
    pub fn labelled<T: AsRef<str>>(&mut self, label: &str, lines: impl IntoIterator<Item = T>) {
        for (index, line) in lines.into_iter().enumerate() {
            self.clipped([self::label(if index == 0 { label } else { "" }), plain(line)]);
        }
    }

    /// Works like `labelled`, for a text that must not be cut.
    pub fn labelled_in_full(&mut self, label: &str, text: &str) {
        for (index, line) in text.lines().enumerate() {
            self.detail(if index == 0 { label } else { "" }, PLAIN, line);
        }
    }

    /// Adds rows in aligned columns. A row with one cell is a heading, and does not affect the columns' widths.
    pub fn table(&mut self, indent: &str, rows: Vec<Vec<Span>>) {
        let mut widths: Vec<usize> = Vec::new();
        for row in rows.iter().filter(|row| row.len() > 1) {
            widths.resize(widths.len().max(row.len()), 0);
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.width().max(*width);
            }
        }
        for row in rows {
            if row.len() <= 1 {
                self.line(row);
                continue;
            }
            let mut spans = vec![plain(indent)];
            for (mut cell, width) in row.into_iter().zip(&widths).filter(|(_, width)| **width > 0) {
                if cell.truncatable {
                    let columns_left = self.width.saturating_sub(spans.iter().map(Span::width).sum());
                    cell.text = if columns_left > 1 { clip(&cell.text, columns_left) } else { String::new() };
                }
                let padding = plain(" ".repeat(width.saturating_sub(cell.width())));
                spans.extend(if cell.right_aligned { [padding, cell] } else { [cell, padding] });
                spans.push(plain("  "));
            }
            self.line(spans);
        }
    }
}

/// Makes the fixed-width label at the left of a line of details, such as `input` or `hint`.
pub fn label(text: &str) -> Span {
    styled(DIM, format!("  {text:<9}"))
}
