//! The last lines that a submission and an interactor have sent each other.

use std::collections::VecDeque;

use crate::model::TranscriptLine;
use crate::text::escape_bytes;

const LINES_KEPT: usize = 8;
const LINE_BYTES: usize = 200;

/// The end of a dialogue.
#[derive(Default)]
pub struct Transcript {
    /// Who spoke, and the line with its newline if it has one yet.
    lines: VecDeque<(bool, Vec<u8>, bool)>,
}

impl Transcript {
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

    pub fn into_utterances(self) -> Vec<TranscriptLine> {
        self.lines
            .into_iter()
            .map(|(by_submission, line, _)| TranscriptLine { by_submission, line: escape_bytes(line.trim_ascii_end()) })
            .collect()
    }
}
