//! Cuts short pieces from long texts.

use std::fs::File;
use std::io;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::base::Size;
use crate::base::files::read_range;

/// The start of a file, with its control characters escaped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub text: String,
    pub size: Size,
    pub whole: bool,
}

impl Excerpt {
    const LENGTH: usize = 1024;

    pub fn of_file(file: &File) -> io::Result<Self> {
        Self::of_start(file, Self::LENGTH)
    }

    /// Takes at most `length` bytes.
    pub fn of_start(file: &File, length: usize) -> io::Result<Self> {
        let size = Size(file.metadata()?.len());
        let start = read_range(file, 0, length)?;
        Ok(Self { text: super::escape_lines(&start), size, whole: start.len() as u64 == size.0 })
    }
}

/// Returns at most `width` terminal columns of `text`, ending in an ellipsis if it was cut.
pub fn clip(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    // The count starts at 1 for the ellipsis. Whole graphemes are measured, because an emoji can be wider than the sum
    // of its characters.
    let mut used = 1;
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used <= width
    };
    text.graphemes(true).take_while(fits).chain(["…"]).collect()
}

pub fn last_lines(text: &str, count: usize) -> Vec<&str> {
    let lines: Vec<&str> = text.lines().collect();
    lines[lines.len().saturating_sub(count)..].to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hangul_takes_two_columns() {
        assert_eq!(clip("가나다", 6), "가나다");
        assert_eq!(clip("가나다라", 6), "가나…");
    }
}
