//! Lets programs run side by side, or lets one run alone so that the others cannot affect its measurements.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::Result;
use crate::sync;

/// Works like a read-write lock that prefers writers: ordinary runs share it, and a run that must be alone holds it
/// exclusively.
#[derive(Default)]
pub struct ExclusiveRunLock {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// How many permits are held at the moment.
    inside: usize,
    /// How many permits have been given out in all.
    entries: u64,
    /// How many threads hold or wait for an exclusive permit. No shared permit is given out while there are any.
    exclusive_requests: usize,
}

/// Permission to run a program. Dropping it releases the lock.
pub struct RunPermit<'a> {
    exclusive_run_lock: &'a ExclusiveRunLock,
    alone: bool,
    /// The value of `State::entries` just after this permit was given out, if no other permit was held then.
    sole_entry: Option<u64>,
}

impl ExclusiveRunLock {
    /// Waits for a permit, which is exclusive if `alone` is set.
    pub fn enter(&self, alone: bool, cancel: &Cancel) -> Result<RunPermit<'_>> {
        let mut state = sync::lock(&self.state);
        state.exclusive_requests += usize::from(alone);
        while if alone { state.inside > 0 } else { state.exclusive_requests > 0 } {
            if let Err(cancelled) = cancel.check() {
                state.exclusive_requests -= usize::from(alone);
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
    /// Whether any other permit has been held at some point during this one's life.
    pub fn was_shared(&self) -> bool {
        self.sole_entry != Some(sync::lock(&self.exclusive_run_lock.state).entries)
    }
}

impl Drop for RunPermit<'_> {
    fn drop(&mut self) {
        let mut state = sync::lock(&self.exclusive_run_lock.state);
        state.inside -= 1;
        if state.exclusive_requests > 0 {
            state.exclusive_requests -= usize::from(self.alone);
            self.exclusive_run_lock.changed.notify_all();
        }
    }
}
