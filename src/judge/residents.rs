//! The programs that stay with one worker.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::engine::Ran;
use super::ruling::Allowance;
use super::{Data, Engine};
use crate::cancel::Cancel;
use crate::exec::{self, Command, Resident};
use crate::units::Size;

/// A reference and a few generators.
const MOST: usize = 5;

/// What a resident is started with, and cannot change.
#[derive(PartialEq)]
struct Terms {
    executable: OsString,
    words: usize,
    memory: Size,
    output: Size,
}

#[derive(Default)]
pub struct Residents {
    /// Set while programs may be run as copies.
    pub library: Option<Arc<Path>>,
    /// `None` for one that has failed, and is not started again.
    started: Vec<(Terms, Option<Resident>)>,
}

impl Residents {
    /// `None` if the program has to be started in the usual way, as it has to tell of a fault.
    pub fn run(
        &mut self,
        engine: &Engine<'_>,
        command: &Command,
        input: &Data,
        allowance: Allowance,
        cancel: &Cancel,
    ) -> Option<Ran> {
        let library = self.library.as_deref().filter(|_| command.can_stay)?;
        let Allowance { time, memory, output } = allowance;
        let terms = Terms { executable: command.words[0].clone(), words: command.words.len(), memory, output };
        let place = self.started.iter().position(|(known, _)| *known == terms).unwrap_or(self.started.len());
        if place == self.started.len() && place < MOST {
            let start = || Resident::start(engine.new_runner().ok()?, library, command, allowance.caps()).ok();
            let resident = Resident::can_preload(library, terms.executable.as_ref()).then(start).flatten();
            self.started.push((terms, resident));
        }
        let (_, slot) = self.started.get_mut(place)?;
        let (resident, stdout) = (slot.take()?, exec::memory_file().ok()?);
        let outcome = resident.run(command, &input.open().ok()?, &stdout, &cancel.with_time_limit(time))?;
        *slot = Some(resident);
        allowance.fault(&outcome, None).is_none().then(|| Ran { outcome, output: Some(Arc::new(stdout)) })
    }
}
