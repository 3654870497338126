//! Defines `Edit`, one change to a source's text.

use std::ops::Range;

use super::Source;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub(super) range: Range<usize>,
    pub(super) replacement: String,
}

impl Edit {
    /// A line that the edit leaves blank is removed.
    pub fn applied_to(&self, source: &Source) -> String {
        let (before, after) = (&source.text[..self.range.start], &source.text[self.range.end..]);
        let start_of_line = before.rfind('\n').map_or(0, |at| at + 1);
        let (rest_of_line, later_lines) = after.split_once('\n').unwrap_or((after, ""));
        match [&before[start_of_line..], &self.replacement, rest_of_line].iter().all(|part| part.trim().is_empty()) {
            true => [&before[..start_of_line], later_lines].concat(),
            false => [before, &self.replacement, after].concat(),
        }
    }

    /// How many bytes the text gains.
    pub fn growth(&self) -> usize {
        self.replacement.len().saturating_sub(self.range.len())
    }

    /// Returns the number of the first line that changes.
    pub fn line(&self, source: &Source) -> usize {
        let old = source.text[self.range.clone()].bytes();
        let unchanged = old.zip(self.replacement.bytes()).take_while(|(old, new)| old == new).count();
        source.line_at(self.range.start + unchanged.min(self.range.len().saturating_sub(1)))
    }
}

impl Source {
    /// Lines count from 1.
    pub(super) fn line_at(&self, offset: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() + 1
    }
}
