//! How the grader itself takes signals.

use std::sync::Arc;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

use super::signals::ignores_hangups;
use crate::cancel::INTERRUPTED;
use crate::error::{Context, Result};

pub const INTERRUPTED_STATUS: u8 = 130;
/// Work that has not noticed an interruption by then is ended by force. Files are replaced by renames, so none is torn.
const TIME_TO_STOP: Duration = Duration::from_secs(3);

/// The first signal asks all work to stop. A second one ends the process at once.
pub fn catch_signals() -> Result<()> {
    let install = || -> std::io::Result<()> {
        let interrupting: &[i32] = if ignores_hangups() { &[SIGINT, SIGTERM] } else { &[SIGINT, SIGTERM, SIGHUP] };
        for &signal in interrupting {
            flag::register_conditional_shutdown(signal, INTERRUPTED_STATUS.into(), INTERRUPTED.clone())?;
            flag::register(signal, INTERRUPTED.clone())?;
        }
        // Under `ulimit -f`, a write that is too large then fails with an error and does not kill the grader.
        flag::register(SIGXFSZ, Arc::default())?;
        let mut signals = Signals::new(interrupting)?;
        let end_by_force = move || {
            if signals.forever().next().is_some() {
                std::thread::sleep(TIME_TO_STOP);
                low_level::exit(INTERRUPTED_STATUS.into());
            }
        };
        std::thread::Builder::new().spawn(end_by_force).map(drop)
    };
    install().trying_to("catch signals")
}
