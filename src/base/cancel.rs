//! Cancels work: a single job, or everything when the user presses Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use super::{Error, Result};

/// A signal handler sets this when the user interrupts the grader.
pub static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

static STALE: AtomicBool = AtomicBool::new(false);

/// Under `--watch`, saving a file marks all current work as stale, which cancels it. The next round clears the mark.
pub fn set_stale(is_stale: bool) {
    STALE.store(is_stale, Ordering::Relaxed);
}

pub fn is_stale() -> bool {
    STALE.load(Ordering::Relaxed)
}

/// A pipe closes also when the program at its other end is killed, and Windows has no signal to send.
pub fn interrupt_at_end_of_input() -> std::io::Result<()> {
    let wait = || {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        INTERRUPTED.store(true, Ordering::Relaxed);
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// A cancellation token, which long work polls. It is set when `cancel` is called on it or on an ancestor, when its
/// deadline passes, when the user interrupts, or when a save under `--watch` makes the work stale.
#[derive(Clone, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    parent: Option<Box<Cancel>>,
    deadline: Option<Instant>,
}

impl Cancel {
    /// Makes a token that is cancelled with this one, but can also be cancelled by itself.
    pub fn child(&self) -> Self {
        Self { flag: Arc::default(), parent: Some(Box::new(self.clone())), deadline: None }
    }

    pub fn with_time_limit(&self, time: Duration) -> Self {
        Self { deadline: Some(Instant::now() + time), ..self.child() }
    }

    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        // Only the root token looks at the two global flags, and the others learn of them through their parents.
        self.flag.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.parent.as_ref().map_or_else(|| interrupted() || is_stale(), |parent| parent.is_set())
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
