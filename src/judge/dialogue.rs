//! The pipes between a submission and an interactor, and a record of what passes through them.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::Mutex;
use std::thread::Scope;

use crate::cancel;
use crate::error::{Context, Result};
use crate::model::Utterance;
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
    fn note(&mut self, by_submission: bool, bytes: &[u8]) {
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

    pub fn into_utterances(self) -> Vec<Utterance> {
        self.lines
            .into_iter()
            .map(|(by_submission, line, _)| Utterance { by_submission, line: escape_bytes(line.trim_ascii_end()) })
            .collect()
    }
}

/// One direction of the dialogue. With a transcript it goes through a thread, which doubles its cost.
pub fn channel<'scope>(
    scope: &'scope Scope<'scope, '_>,
    transcript: Option<&'scope Mutex<Transcript>>,
    by_submission: bool,
) -> Result<(PipeReader, PipeWriter)> {
    let (mut heard, speaker) = io::pipe().trying_to("make a pipe")?;
    let Some(transcript) = transcript else { return Ok((heard, speaker)) };
    let (listener, mut passed_on) = io::pipe().trying_to("make a pipe")?;
    scope.spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = heard.read(&mut buffer) {
            cancel::lock(transcript).note(by_submission, &buffer[..count]);
            if passed_on.write_all(&buffer[..count]).is_err() {
                break;
            }
        }
    });
    Ok((listener, speaker))
}

/// Stands in for a reader that has ended, so that the writer neither blocks nor gets SIGPIPE.
pub fn discard<'scope>(scope: &'scope Scope<'scope, '_>, mut pipe: PipeReader) {
    scope.spawn(move || io::copy(&mut pipe, &mut io::sink()));
}
