//! Keeps the last lines that a submission and an interactor have sent each other, to show after a failure.

use std::collections::VecDeque;

use crate::base::text::escape_bytes;
use crate::model::TranscriptLine;

/// The number of lines shown beside a failure. A test that is shown whole gets `SHOWN_LINES`.
pub const LAST_LINES: usize = 8;
const SHOWN_LINES: usize = 1000;
const SHOWN_LINE_BYTES: usize = 200;
/// More is kept than is shown, so that a path which starts in the shown part can be recognised whole.
const MAX_LINE_BYTES: usize = 1024;

/// The last `SHOWN_LINES` lines of the dialogue, oldest first.
#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<Line>,
}

struct Line {
    by_submission: bool,
    /// The line's first bytes, up to `MAX_LINE_BYTES`.
    bytes: Vec<u8>,
    is_complete: bool,
}

impl Transcript {
    /// The bytes need not be whole lines.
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

    /// `censor` takes out of each line what must not be shown.
    pub fn into_transcript_lines(self, censor: impl Fn(&[u8]) -> Vec<u8>) -> Vec<TranscriptLine> {
        let shown = |line: Line| {
            let mut bytes = censor(&line.bytes);
            bytes.truncate(SHOWN_LINE_BYTES);
            TranscriptLine { by_submission: line.by_submission, line: escape_bytes(bytes.trim_ascii_end()) }
        };
        self.lines.into_iter().map(shown).collect()
    }
}
