//! Locks mutexes without regard to poisoning.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread may have panicked while holding the mutex, and the other threads must still finish.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
