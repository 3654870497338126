//! The quick builds that stay with one worker.

use std::ffi::OsString;
use std::sync::Arc;

use super::engine::Ran;
use super::ruling::Allowance;
use super::{Data, Engine};
use crate::cancel::Cancel;
use crate::exec::{self, Command, Resident};
use crate::units::Size;

/// A generator, a reference and a submission.
const MOST: usize = 3;

/// What a resident is started with, and cannot change.
#[derive(PartialEq)]
struct Terms {
    executable: OsString,
    words: usize,
    memory: Size,
    output: Size,
}

/// `None` for one that has failed, and is not started again.
#[derive(Default)]
pub struct Residents(Vec<(Terms, Option<Resident>)>);

impl Residents {
    /// `None` if the program has to be run in the usual way.
    pub fn run(
        &mut self,
        engine: &Engine<'_>,
        command: &Command,
        input: &Data,
        allowance: Allowance,
        cancel: &Cancel,
    ) -> Option<Ran> {
        let Allowance { time, memory, output } = allowance;
        let terms = Terms { executable: command.words[0].clone(), words: command.words.len(), memory, output };
        let place = self.0.iter().position(|(known, _)| *known == terms).unwrap_or(self.0.len());
        if place == self.0.len() && place < MOST {
            let started = engine.new_runner().and_then(|runner| Resident::start(runner, command, allowance.caps()));
            self.0.push((terms, started.ok()));
        }
        let (_, slot) = self.0.get_mut(place)?;
        let (resident, stdout) = (slot.take()?, exec::memory_file().ok()?);
        let outcome = resident.run(command, &input.open().ok()?, &stdout, &cancel.with_time_limit(time))?;
        *slot = Some(resident);
        Some(Ran { outcome, output: Some(Arc::new(stdout)) })
    }
}
