//! Keeps the cache's paths out of the description of a failure.
//!
//! A program may print the path of its own copy or of its scratch folder, which are both in the cache. Those paths mean
//! nothing to its author, and a student should not be shown the teacher's folders. They are replaced before a message
//! is made, because one that has been cut short could not be found. Verdicts are always decided on what was really
//! printed.

use std::fs::File;

use super::classify::RunLimits;
use super::judgement::Judgement;
use super::{Case, TestData, Worker};
use crate::base::{Context, Result, files, text};
use crate::compile::Runnable;
use crate::exec::Outcome;
use crate::model::Verdict;

const PIECE_BYTES: usize = 256 * 1024;

impl Worker<'_> {
    pub(super) fn without_scratch_folder(&self, printed: &[u8]) -> Vec<u8> {
        match self.scratch_folder() {
            Some(folder) => text::replace_bytes(printed, &folder.to_string_lossy(), "."),
            None => printed.to_vec(),
        }
    }

    pub fn without_cache_paths(&self, program: &Runnable, printed: &[u8]) -> Vec<u8> {
        let printed = program.with_own_paths(&self.without_scratch_folder(printed));
        text::replace_bytes(&printed, &self.engine.cache.root().to_string_lossy(), "CACHE")
    }

    /// Takes the cache's paths out of a referee's message, including one that it has cut short.
    pub(super) fn message_without_cache_paths(&self, program: &Runnable, message: &str) -> String {
        let message = String::from_utf8_lossy(&self.without_cache_paths(program, message.as_bytes())).into_owned();
        let root = self.engine.cache.root().to_string_lossy();
        let starts = root.char_indices().rev().map(|(end, _)| &root[..end]);
        let starts = starts.take_while(|start| start.matches(std::path::is_separator).count() >= 2);
        starts.fold(message, |message, start| message.replace(start, "CACHE"))
    }

    /// Returns `None` if the output has none of the cache's paths.
    pub(super) fn output_without_cache_paths(&self, program: &Runnable, output: &TestData) -> Result<Option<TestData>> {
        let root = self.engine.cache.root().to_string_lossy();
        match contains(&*output.shared()?, &root).trying_to("read an output")? {
            true => TestData::of_bytes(&self.without_cache_paths(program, &output.bytes()?)).map(Some),
            false => Ok(None),
        }
    }

    pub(super) fn outcome_without_cache_paths(&self, program: &Runnable, outcome: &Outcome) -> Outcome {
        Outcome { stderr: self.without_cache_paths(program, &outcome.stderr), ..outcome.clone() }
    }

    /// Returns the exceeded limit or the crash of the submission that this worker has just run. The verdict comes from
    /// its real standard error, and the message from a copy without the cache's paths.
    pub(super) fn fault_of(&self, program: &Runnable, outcome: &Outcome, run_limits: RunLimits) -> Option<Judgement> {
        let fault = run_limits.fault(outcome, program.language())?;
        let for_display = run_limits.fault(&self.outcome_without_cache_paths(program, outcome), program.language());
        Some(Judgement { message: for_display.map_or(fault.message, |it| it.message), ..fault })
    }
}

impl Case<'_> {
    /// Rewrites a rejection's message and difference from the output that is shown, which has no paths of the cache.
    pub(super) fn describe_again(self, worker: &mut Worker<'_>, shown: &TestData, judgement: &mut Judgement) {
        match self.check_output(worker, shown) {
            Ok(again) if again.verdict != Verdict::Ac => {
                (judgement.message, judgement.student_message) = (again.message, again.student_message);
                judgement.difference = again.difference;
            }
            // The verdict is already decided, and the first description may quote a path.
            _ => {
                judgement.message = "the output has the path of the program or of its working folder".to_owned();
                (judgement.student_message, judgement.difference) = (None, None);
            }
        }
    }
}

/// Searches a file of any size without holding it in memory.
fn contains(file: &File, text: &str) -> std::io::Result<bool> {
    let finder = memchr::memmem::Finder::new(text);
    for offset in (0..file.metadata()?.len()).step_by(PIECE_BYTES) {
        if finder.find(&files::read_range(file, offset, PIECE_BYTES + text.len())?).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
