//! Runs a single program, with the steps that each system's `Runner` provides.

use std::fs::File;

use super::{Job, Outcome, Runner};
use crate::base::{Cancel, Result};

impl Runner {
    pub fn run(&mut self, job: Job<'_>, stdin: &File, stdout: &File, cancel: &Cancel) -> Result<Outcome> {
        self.start(job, &[stdin, stdout])?;
        self.finish(cancel)
    }

    /// Works like `run`, but the caller supplies all three standard streams, so `Outcome::stderr` stays empty. If
    /// `stop` is set, the program is killed and its outcome is still returned.
    pub fn run_with_streams(
        &mut self,
        job: Job<'_>,
        streams: [File; 3],
        stop: &Cancel,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        self.start(job, &streams.each_ref())?;
        drop(streams);
        if Self::first_to_end(&[self], stop).is_err() {
            self.stop();
        }
        self.finish(cancel)
    }
}
