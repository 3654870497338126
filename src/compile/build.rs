//! Running a compiler.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::runnable::{Renaming, Runnable};
use super::shortcut::Shortcut;
use super::sources::Sources;
use super::toolchain::Toolchain;
use super::{Compiler, OVER_A_LIMIT, headers};
use crate::cache::Entry;
use crate::cancel::{self, Cancel};
use crate::error::{Context, Error, Result};
use crate::exec::{self, Caps, Command, Exit, Kill, Outcome, Runner};
use crate::files::{self, Key};
use crate::text;
use crate::units::{Size, show_limit};

const COMPILER_MEMORY: Size = Size::gib(2);
const COMPILER_DISK: Size = Size::mib(512);

/// Why a build gave no program.
pub(super) enum NotBuilt {
    /// With the compiler's words.
    Refused(Vec<u8>),
    Error(Error),
}

impl From<Error> for NotBuilt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Compiler<'_> {
    pub(super) fn build_sources(
        &self,
        toolchain: &Arc<Toolchain>,
        sources: &Sources,
        users_name: &str,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<Runnable, NotBuilt> {
        let standard = if toolchain.needs_standard() { self.prove(toolchain, runner)? } else { String::new() };
        let mut key = Key::new("build");
        // A build made without the strict sandbox may hold what strict would have kept from it.
        key.add_hash(toolchain.identity()).add(&standard).add([u8::from(self.is_strict())]);
        sources.add_to(&mut key);
        // A compiler that is given several sources lists only the headers of the last.
        if toolchain.language.c_headers && !sources.others.is_empty() {
            key.add_hash(toolchain.installation());
        }
        let is_current = |entry: &Entry| !toolchain.language.c_headers || headers::are_unchanged(&entry.folder);
        let entry = self.cache.entry_if(key.finish(), cancel, is_current, |folder| {
            if let Some(complaint) = cancel::lock(&self.refusals).get(&key.finish()) {
                return Err(NotBuilt::Refused(complaint.clone()));
            }
            let (mut command, shortcut) = (
                toolchain.compile_command(sources, &standard),
                Shortcut::of(toolchain, sources, &standard, self.is_strict()),
            );
            let found = shortcut.as_ref().and_then(|shortcut| shortcut.find(self.cache));
            if let (Some(shortcut), Some(found), Some(command)) = (&shortcut, &found, &mut command)
                && found.join(shortcut.product()).exists()
            {
                shortcut.apply(found, command);
            }
            let built = self.compile(command, sources, folder, runner, cancel);
            shortcut.filter(|_| found.is_none()).into_iter().for_each(|shortcut| self.miss(shortcut));
            match &built {
                Ok(()) if toolchain.language.c_headers => {
                    headers::record(folder, &folder.join(sources.main_path()), found.as_deref())?
                }
                Err(NotBuilt::Refused(complaint)) => {
                    drop(cancel::lock(&self.refusals).insert(key.finish(), complaint.clone()))
                }
                _ => {}
            }
            built
        })?;
        key.add(format!("{:?}", toolchain.language.run)).add(headers::stamps_in(&entry.folder));
        Ok(Runnable {
            command: toolchain.run_command(sources, &entry.folder),
            identity: key.finish(),
            toolchain: Some(toolchain.clone()),
            renaming: Renaming::new(&entry.folder, sources.main_path(), users_name),
        })
    }

    pub(super) fn compile(
        &self,
        command: Option<Command>,
        sources: &Sources,
        folder: &Path,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<(), NotBuilt> {
        sources.write_into(folder)?;
        if let Some(command) = command {
            let (mut outcome, mut said) = self.run_tool(&command, folder, runner, cancel)?;
            // It was neither waiting for something nor given a whole core, so the machine is busy.
            if outcome.kill == Some(Kill::Wall)
                && (self.time_limit / 10..self.time_limit * 3 / 4).contains(&outcome.usage.cpu)
            {
                (outcome, said) =
                    self.with_time_limit(self.time_limit * 4).run_tool(&command, folder, runner, cancel)?;
            }
            // A compiler's children report a file over the size limit in many ways, so look at the files.
            let over_disk = outcome.exit != Exit::Code(0)
                && (files::tree_size(folder) > COMPILER_DISK
                    || text::escape_lines(&said).contains("File size limit exceeded"));
            let limit = match outcome.kill {
                Some(Kill::Cpu | Kill::Wall) => format!("its time limit of {}", show_limit(self.time_limit)),
                Some(Kill::Memory) => format!("its memory limit of {COMPILER_MEMORY}"),
                Some(Kill::Tasks(most)) => format!("its limit of {most} threads and processes"),
                _ if outcome.kill.is_some() || over_disk || outcome.output_size > COMPILER_DISK => {
                    format!("its disk limit of {COMPILER_DISK}")
                }
                _ if outcome.exit == Exit::Code(0) => String::new(),
                _ if is_disk_full(&said, folder) => {
                    return Err(Error::Machine(format!(
                        "the disk that holds {} is full",
                        files::shown(self.cache.root())
                    ))
                    .into());
                }
                _ if said.trim_ascii().is_empty() => {
                    return Err(NotBuilt::Refused(b"the compiler failed without a message".to_vec()));
                }
                _ => return Err(NotBuilt::Refused(said)),
            };
            if !limit.is_empty() {
                return Err(NotBuilt::Refused(format!("{OVER_A_LIMIT} {limit}").into_bytes()));
            }
        }

        Ok(())
    }

    pub(super) fn with_time_limit(&self, time_limit: Duration) -> Self {
        Self::new(self.cache, self.sandbox.clone(), time_limit)
    }

    /// Also gives what the tool printed, on both streams.
    pub(super) fn run_tool(
        &self,
        command: &Command,
        folder: &Path,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<(Outcome, Vec<u8>)> {
        // Compilers use several cores, so the wall clock is their limit.
        let caps = Caps {
            cpu: self.time_limit * 16,
            wall: self.time_limit,
            memory: COMPILER_MEMORY,
            file_size: COMPILER_DISK,
            disk: COMPILER_DISK,
        };
        let output = exec::memory_file()?;
        runner.start(command, caps, folder, File::open("/dev/null").trying_to("open /dev/null")?, &output)?;
        let outcome = runner.finish(cancel)?;
        let said =
            [files::read_range(&output, 0, 16 * 1024).trying_to("read a compiler's output")?, outcome.stderr.clone()]
                .concat();
        Ok((outcome, said))
    }
}

/// A source can make the compiler print anything, so the disk itself is asked too.
pub(super) fn is_disk_full(said: &[u8], folder: &Path) -> bool {
    memchr::memmem::find(said, b"No space left on device").is_some()
        && rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_bavail * disk.f_frsize < COMPILER_DISK.0)
}
