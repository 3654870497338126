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

/// A submission, a reference and a few generators.
const MOST: usize = 6;
/// A copy is not charged for the pages of libraries that it shares, and libstdc++ and libc have about half of this.
const MEMORY_MARGIN: Size = Size::mib(8);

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
    /// `None` if the program has to be started in the usual way, as it has if the copy comes near a limit.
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
        let outcome = resident.run(command, &input.open().ok()?, &stdout, &cancel.with_time_limit(time / 2))?;
        // Such a program gains little from copies, so its resident is let go.
        if outcome.usage.cpu > time / 2 || outcome.usage.memory.0 + MEMORY_MARGIN.0 > memory.0 {
            return None;
        }
        *slot = Some(resident);
        Some(Ran { outcome, output: Some(Arc::new(stdout)) })
    }
}
