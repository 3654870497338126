//! Asking work to stop: for one job, or for everything on Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// Set by a signal handler.
pub static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

static STALE: AtomicBool = AtomicBool::new(false);

/// Under `--watch`, a save makes all work stale, until the next round begins.
pub fn set_stale(is_stale: bool) {
    STALE.store(is_stale, Ordering::Relaxed);
}

pub fn is_stale() -> bool {
    STALE.load(Ordering::Relaxed)
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Set by `cancel`, by its parent's `cancel`, by its deadline, by a signal, or by a save.
#[derive(Clone, Default)]
pub struct Cancel {
    own: Arc<AtomicBool>,
    parent: Option<Box<Cancel>>,
    deadline: Option<Instant>,
}

impl Cancel {
    pub fn child(&self) -> Self {
        Self { own: Arc::default(), parent: Some(Box::new(self.clone())), deadline: None }
    }

    pub fn with_time_limit(&self, time: Duration) -> Self {
        Self { deadline: Some(Instant::now() + time), ..self.child() }
    }

    pub fn cancel(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.own.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.parent.as_ref().map_or_else(|| interrupted() || is_stale(), |parent| parent.is_set())
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
