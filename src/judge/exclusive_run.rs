//! Lets programs run side by side, or lets one run alone so that the others cannot affect its measurements.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::base::{Cancel, Result, sync};

/// A read-write lock that prefers writers: ordinary runs share it, and a run that must be alone holds it exclusively.
#[derive(Default)]
pub struct ExclusiveRunLock {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    held: usize,
    /// The permits that have been issued in all.
    issued: u64,
    /// The threads that hold or wait for an exclusive permit. No shared permit is issued while there are any.
    exclusive_requests: usize,
}

/// Allows its owner to run a program. Dropping it releases the lock.
pub struct RunPermit<'a> {
    exclusive_run_lock: &'a ExclusiveRunLock,
    is_exclusive: bool,
    /// The value of `State::issued` just after this permit was issued, if no other permit was held then.
    issued_when_alone: Option<u64>,
}

impl ExclusiveRunLock {
    pub fn acquire_shared(&self, cancel: &Cancel) -> Result<RunPermit<'_>> {
        self.acquire(false, cancel)
    }

    pub fn acquire_exclusive(&self, cancel: &Cancel) -> Result<RunPermit<'_>> {
        self.acquire(true, cancel)
    }

    fn acquire(&self, is_exclusive: bool, cancel: &Cancel) -> Result<RunPermit<'_>> {
        let mut state = sync::lock(&self.state);
        state.exclusive_requests += usize::from(is_exclusive);
        let must_wait = |state: &State| if is_exclusive { state.held > 0 } else { state.exclusive_requests > 0 };
        while must_wait(&state) {
            if let Err(cancelled) = cancel.check() {
                state.exclusive_requests -= usize::from(is_exclusive);
                self.changed.notify_all();
                return Err(cancelled);
            }
            state =
                self.changed.wait_timeout(state, Duration::from_millis(10)).unwrap_or_else(PoisonError::into_inner).0;
        }
        state.held += 1;
        state.issued += 1;
        let issued_when_alone = (state.held == 1).then_some(state.issued);
        Ok(RunPermit { exclusive_run_lock: self, is_exclusive, issued_when_alone })
    }
}

impl RunPermit<'_> {
    /// Whether any other permit has been held at the same time as this one.
    pub fn was_shared(&self) -> bool {
        self.issued_when_alone != Some(sync::lock(&self.exclusive_run_lock.state).issued)
    }
}

impl Drop for RunPermit<'_> {
    fn drop(&mut self) {
        let mut state = sync::lock(&self.exclusive_run_lock.state);
        state.held -= 1;
        if state.exclusive_requests > 0 {
            state.exclusive_requests -= usize::from(self.is_exclusive);
            self.exclusive_run_lock.changed.notify_all();
        }
    }
}
