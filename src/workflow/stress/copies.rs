//! When a search forks copies of a reference or a generator that stays, and does not start it anew.
//!
//! The submission is always started anew. Copies, like static builds, have other memory beside their arrays, and all
//! have the same addresses, so they would hide overruns and rare faults of chance that a test shows.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use crate::error::Result;
use crate::judge::{Bench, Data, Worker};
use crate::model::Test;

/// A search that ends sooner would not repay the residents' start.
const FIRST_ROUND: usize = 32;
const CHECKED_INPUTS_FIRST: usize = 16;
const ONE_CHECKED_INPUT_IN: usize = 101;

#[derive(Default)]
pub struct Copies {
    library: OnceLock<Option<Arc<Path>>>,
    generators_differ: AtomicBool,
}

impl Copies {
    /// `None` if there are no copies in this round.
    pub fn library_for(&self, round: usize, bench: &Bench, worker: &mut Worker<'_>) -> Option<&Arc<Path>> {
        let engine = worker.engine;
        let build = || {
            engine
                .compiler
                .resident_library(&bench.problem.profile, worker.runner().ok()?, &engine.cancel)
                .map(Arc::from)
        };
        (round >= FIRST_ROUND).then(|| self.library.get_or_init(build))?.as_ref()
    }

    /// The copies of a generator that seeds itself from an address would repeat one input.
    /// Copies make inputs only for as long as they make the same as a usual run.
    pub fn generate(&self, round: usize, bench: &Bench, worker: &mut Worker<'_>, test: &Test) -> Result<Data> {
        let library =
            self.library_for(round, bench, worker).filter(|_| !self.generators_differ.load(Ordering::Relaxed));
        let input = worker.with_copies(library, |worker| bench.generate(worker, test))?;
        if library.is_some()
            && (round < FIRST_ROUND + CHECKED_INPUTS_FIRST || round.is_multiple_of(ONE_CHECKED_INPUT_IN))
        {
            self.generators_differ.fetch_or(bench.generate(worker, test)?.hash()? != input.hash()?, Ordering::Relaxed);
        }
        Ok(input)
    }
}
