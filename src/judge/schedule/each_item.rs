//! Does one job for each item of a list, in parallel.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use super::PROGRESS_INTERVAL;
use crate::base::Result;
use crate::events::Event;
use crate::judge::{Engine, Worker};

/// Returns the results in the order of the items. `activity` describes the work in progress events.
pub fn map<T: Sync, R: Send>(
    engine: &Engine<'_>,
    items: &[T],
    activity: &str,
    job: impl Fn(&mut Worker<'_>, &T) -> R + Sync,
) -> Result<Vec<R>> {
    let (sender, receiver) = mpsc::channel();
    let next_index = AtomicUsize::new(0);
    let mut results = BTreeMap::new();
    std::thread::scope(|scope| {
        // Each thread owns a sender, so the channel disconnects once they have all finished.
        for sender in std::iter::repeat_n(sender, engine.jobs.min(items.len())) {
            let (next_index, job) = (&next_index, &job);
            scope.spawn(move || {
                let mut worker = engine.worker();
                let claim_index = || {
                    let index = next_index.fetch_add(1, Ordering::Relaxed);
                    (index < items.len() && !engine.cancel.is_set()).then_some(index)
                };
                while let Some(index) = claim_index() {
                    let _ = sender.send((index, job(&mut worker, &items[index])));
                }
            });
        }
        loop {
            match receiver.recv_timeout(PROGRESS_INTERVAL) {
                Ok((index, result)) => _ = results.insert(index, result),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
            }
            engine.report(Event::Progress { done: results.len(), total: items.len(), activity });
        }
    });
    engine.cancel.check()?;
    Ok(results.into_values().collect())
}
