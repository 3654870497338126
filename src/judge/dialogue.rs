//! This module keeps the last lines that a submission and an interactor have sent each other, to show after a failure.

use std::collections::VecDeque;

use crate::model::TranscriptLine;
use crate::text::escape_bytes;

/// This many lines are shown beside a failure, and `SHOWN_LINES` when a test is shown whole.
pub const LAST_LINES: usize = 8;
const SHOWN_LINES: usize = 1000;
const MAX_LINE_BYTES: usize = 200;

/// A `Transcript` holds the last `SHOWN_LINES` lines of the dialogue, oldest first.
#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<Line>,
}

struct Line {
    by_submission: bool,
    /// These are the line's first bytes, up to `MAX_LINE_BYTES`.
    bytes: Vec<u8>,
    /// This is true once the line's newline has arrived.
    is_complete: bool,
}

impl Transcript {
    /// Records bytes that one side has sent. They need not be whole lines.
    pub fn record(&mut self, by_submission: bool, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let continues_last_line =
                self.lines.back().is_some_and(|last| last.by_submission == by_submission && !last.is_complete);
            if !continues_last_line {
                self.lines.push_back(Line { by_submission, bytes: Vec::new(), is_complete: false });
                self.lines.drain(..self.lines.len().saturating_sub(SHOWN_LINES));
            }
            if let Some(line) = self.lines.back_mut() {
                line.bytes.extend(piece.iter().take(MAX_LINE_BYTES - line.bytes.len()));
                line.is_complete = piece.ends_with(b"\n");
            }
        }
    }

    pub fn into_transcript_lines(self) -> Vec<TranscriptLine> {
        self.lines
            .into_iter()
            .map(|line| TranscriptLine {
                by_submission: line.by_submission,
                line: escape_bytes(line.bytes.trim_ascii_end()),
            })
            .collect()
    }
}
