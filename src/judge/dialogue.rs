//! The last lines that a submission and an interactor have sent each other.

use std::collections::VecDeque;

use crate::model::TranscriptLine;
use crate::text::escape_bytes;

const LINES_KEPT: usize = 8;
const LINE_BYTES: usize = 200;

/// The last few lines of the dialogue between a submission and an interactor.
#[derive(Default)]
pub struct Transcript {
    /// Each entry holds whether the submission sent the line, its first bytes, and whether its newline has arrived.
    lines: VecDeque<(bool, Vec<u8>, bool)>,
}

impl Transcript {
    /// Records bytes that one side has sent. They need not be whole lines.
    pub fn note(&mut self, by_submission: bool, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !matches!(self.lines.back(), Some(&(speaker, _, false)) if speaker == by_submission) {
                self.lines.push_back((by_submission, Vec::new(), false));
                self.lines.drain(..self.lines.len().saturating_sub(LINES_KEPT));
            }
            if let Some((_, line, finished)) = self.lines.back_mut() {
                line.extend(piece.iter().take(LINE_BYTES - line.len()));
                *finished = piece.ends_with(b"\n");
            }
        }
    }

    pub fn into_transcript_lines(self) -> Vec<TranscriptLine> {
        self.lines
            .into_iter()
            .map(|(by_submission, line, _)| TranscriptLine { by_submission, line: escape_bytes(line.trim_ascii_end()) })
            .collect()
    }
}
