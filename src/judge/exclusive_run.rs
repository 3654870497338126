//! Lets programs run side by side, or one of them alone.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::Result;
use crate::sync;

#[derive(Default)]
pub struct ExclusiveRunLock {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    inside: usize,
    entries: u64,
    /// Those who wait to be alone, or are. Nobody else enters meanwhile.
    loners: usize,
}

pub struct RunPermit<'a> {
    exclusive_run_lock: &'a ExclusiveRunLock,
    alone: bool,
    /// The count of entries after this one, if nobody else was inside.
    sole_entry: Option<u64>,
}

impl ExclusiveRunLock {
    pub fn enter(&self, alone: bool, cancel: &Cancel) -> Result<RunPermit<'_>> {
        let mut state = sync::lock(&self.state);
        state.loners += usize::from(alone);
        while if alone { state.inside > 0 } else { state.loners > 0 } {
            if let Err(cancelled) = cancel.check() {
                state.loners -= usize::from(alone);
                self.changed.notify_all();
                return Err(cancelled);
            }
            state =
                self.changed.wait_timeout(state, Duration::from_millis(10)).unwrap_or_else(PoisonError::into_inner).0;
        }
        state.inside += 1;
        state.entries += 1;
        Ok(RunPermit { exclusive_run_lock: self, alone, sole_entry: (state.inside == 1).then_some(state.entries) })
    }
}

impl RunPermit<'_> {
    pub fn had_company(&self) -> bool {
        self.sole_entry != Some(sync::lock(&self.exclusive_run_lock.state).entries)
    }
}

impl Drop for RunPermit<'_> {
    fn drop(&mut self) {
        let mut state = sync::lock(&self.exclusive_run_lock.state);
        state.inside -= 1;
        if state.loners > 0 {
            state.loners -= usize::from(self.alone);
            self.exclusive_run_lock.changed.notify_all();
        }
    }
}
