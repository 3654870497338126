//! Running a compiler, and checking that a toolchain works at all.

use std::fs::{self, File};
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
use crate::model::Variant;
use crate::text;
use crate::units::{Size, show_limit};

const COMPILER_MEMORY: Size = Size::gib(2);
const COMPILER_DISK: Size = Size::mib(512);
const STANDARD_FILE: &str = "standard";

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
        key.add_hash(toolchain.identity()).add(&standard).add([u8::from(self.strict)]);
        sources.add_to(&mut key);
        if toolchain.language.variant == Variant::QuickStart {
            key.add(format!("{:?}", toolchain.language.quick_start));
        }
        let is_current = |entry: &Entry| !toolchain.language.c_headers || headers::are_unchanged(&entry.folder);
        let entry = self.cache.entry_if(key.finish(), cancel, is_current, |folder| {
            if let Some(complaint) = cancel::lock(&self.refusals).get(&key.finish()) {
                return Err(NotBuilt::Refused(complaint.clone()));
            }
            let (mut command, shortcut) = (
                toolchain.compile_command(sources, &standard),
                Shortcut::of(toolchain, sources, &standard, self.strict),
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

    fn compile(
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

    fn with_time_limit(&self, time_limit: Duration) -> Self {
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

    /// Builds and runs the language's trivial program, and returns the newest standard that it builds with.
    /// If even that fails, the machine is at fault and no submission may be blamed.
    pub(super) fn prove(&self, toolchain: &Arc<Toolchain>, runner: &mut Runner) -> Result<String> {
        let language = &toolchain.language;
        let standards = if toolchain.needs_standard() && !language.standards.is_empty() {
            language.standards.as_slice()
        } else {
            &[String::new()]
        };
        if language.probe.is_empty() {
            return Ok(standards[0].clone());
        }
        let try_each = |entry: &Path| {
            let mut complaint = Vec::new();
            for standard in standards {
                match self.try_probe(toolchain, standard, runner) {
                    Ok(()) => return files::write_new(&entry.join(STANDARD_FILE), standard.as_bytes()),
                    Err(NotBuilt::Refused(said)) => complaint = said,
                    Err(NotBuilt::Error(error)) => return Err(error),
                }
            }
            let said = text::escape_lines(&complaint).lines().take(3).map(str::trim).collect::<Vec<_>>().join(" / ");
            Err(Error::NoToolchain {
                reason: format!("the {} toolchain fails even on an empty program: {said}", language.title),
                remedy: format!("check its commands in your settings, or {}", language.install),
            })
        };
        let prove = || {
            let key = Key::new("proof")
                .add_hash(toolchain.identity())
                .add(format!("{:?}", (&language.run, &language.probe, self.strict)))
                .finish();
            let file = self.cache.entry(key, &Cancel::default(), try_each)?.folder.join(STANDARD_FILE);
            fs::read_to_string(&file).on_path("read", &file)
        };
        toolchain.proof.get_or_init(prove).clone()
    }

    fn try_probe(&self, toolchain: &Arc<Toolchain>, standard: &str, runner: &mut Runner) -> Result<(), NotBuilt> {
        let (folder, cancel) = (self.cache.temporary_folder()?, Cancel::default());
        let sources = Sources::of_text(&toolchain.language.probe, &toolchain.language);
        // The limit for users' builds may be too short for an honest toolchain on a slow machine.
        let patient = self.with_time_limit(self.time_limit.max(Duration::from_secs(60)));
        let command = toolchain.compile_command(&sources, standard);
        patient.compile(command, &sources, folder.path(), runner, &cancel)?;
        let runnable = Runnable {
            toolchain: Some(toolchain.clone()),
            ..Runnable::ready_made(toolchain.run_command(&sources, folder.path()), toolchain.identity())
        };
        match patient.run_tool(&runnable.command(Size::mib(256)), &runner.fresh_folder()?, runner, &cancel)? {
            (Outcome { exit: Exit::Code(0), .. }, _) => Ok(()),
            (_, said) => Err(NotBuilt::Refused(said)),
        }
    }
}

/// A source can make the compiler print anything, so the disk itself is asked too.
fn is_disk_full(said: &[u8], folder: &Path) -> bool {
    memchr::memmem::find(said, b"No space left on device").is_some()
        && rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_bavail * disk.f_frsize < COMPILER_DISK.0)
}
