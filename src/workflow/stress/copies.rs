//! Which rounds of a search fork copies of programs that stay, and do not start them anew.
//!
//! Programs are still started in the usual way for the first rounds and a share of the others, since a copy finds other
//! garbage in its memory.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use crate::error::Result;
use crate::judge::{Bench, Data, Worker};
use crate::model::Test;

const USUAL_ROUNDS_FIRST: usize = 128;
const ONE_USUAL_ROUND_IN: usize = 37;
const CHECKED_INPUTS_FIRST: usize = 16;

#[derive(Default)]
pub struct Copies {
    library: OnceLock<Option<Arc<Path>>>,
    generators_differ: AtomicBool,
}

impl Copies {
    /// `None` for a usual round.
    pub fn library_for(&self, round: usize, bench: &Bench, worker: &mut Worker<'_>) -> Option<&Arc<Path>> {
        let engine = worker.engine;
        let build = || {
            engine
                .compiler
                .resident_library(&bench.problem.profile, worker.runner().ok()?, &engine.cancel)
                .map(Arc::from)
        };
        (round >= USUAL_ROUNDS_FIRST && !round.is_multiple_of(ONE_USUAL_ROUND_IN))
            .then(|| self.library.get_or_init(build))?
            .as_ref()
    }

    /// All copies have the same addresses, so a generator that seeds itself from one would repeat its input.
    /// Copies make inputs only for as long as they make the same as a usual run.
    pub fn generate(&self, round: usize, bench: &Bench, worker: &mut Worker<'_>, test: &Test) -> Result<Data> {
        let library =
            self.library_for(round, bench, worker).filter(|_| !self.generators_differ.load(Ordering::Relaxed));
        let input = worker.with_copies(library, |worker| bench.generate(worker, test))?;
        if library.is_some() && (round < USUAL_ROUNDS_FIRST + CHECKED_INPUTS_FIRST || round % ONE_USUAL_ROUND_IN == 1) {
            self.generators_differ.fetch_or(bench.generate(worker, test)?.hash()? != input.hash()?, Ordering::Relaxed);
        }
        Ok(input)
    }
}
