//! Defines the `Engine`, which all judging threads share, and the `Worker` that each thread has for itself.
//!
//! Every build and run holds a permit from the `ExclusiveRunLock`, so that a run can be repeated with nothing else
//! running.

use std::path::PathBuf;
use std::sync::Arc;

use super::classify::RunLimits;
use super::exclusive_run::ExclusiveRunLock;
use super::warm::{Records, WarmRuns};
use super::{TestData, file_io};
use crate::base::{Cache, Cancel, Diagnostic, Diagnostics, Error, Result, files, platform, text};
use crate::compile::{self, Build, Compiler, FileAccess, Runnable};
use crate::events::{Event, Reporter};
use crate::exec::{self, Command, Job, Outcome, Runner, Sandbox, SandboxLevel};
use crate::model::{FileIo, Profile, Program};

pub struct Engine<'a> {
    pub cache: &'a Cache,
    pub diagnostics: &'a Diagnostics,
    pub reporter: &'a dyn Reporter,
    pub compiler: Compiler<'a>,
    /// At most this many workers run at the same time.
    pub jobs: usize,
    /// Cancelling this stops all of the engine's work.
    pub cancel: Cancel,
    pub(super) sandbox: Sandbox,
    pub(super) exclusive_run_lock: ExclusiveRunLock,
    pub(super) warm_records: Records,
}

pub struct Worker<'a> {
    pub engine: &'a Engine<'a>,
    /// Each runner is started when it is first needed. The second one runs interactors.
    runners: [Option<Runner>; 2],
    pub(super) warm: WarmRuns,
}

impl<'a> Engine<'a> {
    pub fn report(&self, event: Event<'_>) {
        self.reporter.report(event);
    }

    fn runner_in<'s>(&self, slot: &'s mut Option<Runner>) -> Result<&'s mut Runner> {
        let runner = match slot.take() {
            Some(runner) => runner,
            None => Runner::new(&self.sandbox, self.cache.temporary_folder()?)?,
        };
        Ok(slot.insert(runner))
    }

    /// Decides which files the compiler may read while it builds a program. A `trusted` one belongs to the problem.
    pub fn file_access_for<'p>(&'p self, program: &'p Program, trusted: bool) -> FileAccess<'p> {
        let usual = match self.sandbox.level {
            SandboxLevel::Off => FileAccess::Any,
            SandboxLevel::Strict if !trusted => FileAccess::HeadersBesideIt,
            SandboxLevel::Guard | SandboxLevel::Strict => FileAccess::NotPrivate(&self.compiler.private),
        };
        FileAccess::of(program, usual)
    }

    /// Returns the path of a copy, for an input that may be too long to show.
    pub fn keep_in_cache(&self, input: &[u8]) -> Result<PathBuf> {
        const FILE_NAME: &str = "input.txt";
        Ok(self.cache.folder_with(&[(FILE_NAME, input)])?.join(FILE_NAME))
    }

    pub fn confines_files(&self) -> bool {
        self.sandbox.confines_files()
    }

    pub fn worker(&'a self) -> Worker<'a> {
        Worker { engine: self, runners: [None, None], warm: WarmRuns::default() }
    }
}

impl Worker<'_> {
    pub fn runner(&mut self) -> Result<&mut Runner> {
        self.engine.runner_in(&mut self.runners[0])
    }

    /// Returns the folder in which this worker runs submissions, or `None` if it has run nothing yet.
    pub(super) fn scratch_folder(&self) -> Option<PathBuf> {
        self.runners[0].as_ref().map(Runner::scratch_folder)
    }

    pub fn two_runners(&mut self) -> Result<[&mut Runner; 2]> {
        let [first, second] = &mut self.runners;
        Ok([self.engine.runner_in(first)?, self.engine.runner_in(second)?])
    }

    /// A `trusted` program belongs to the problem, and may use the problem's other files.
    pub fn build(&mut self, program: &Program, profile: &Profile, trusted: bool) -> Result<Build> {
        let engine = self.engine;
        let drivers = &profile.additions.drivers;
        if let Some(language) = compile::language_of(program, profile)?.filter(|_| !trusted && !drivers.is_empty())
            && profile.additions.driver_for(&language).is_none()
        {
            let names = text::list(drivers.iter().map(|driver| files::name_of(&driver.file)));
            let error = Diagnostic::error(format!("the problem has no driver for {}, only {names}", language.title));
            return Err(error.in_file(program.name()).help("add one to `driver` in problem.toml").into());
        }
        let _permit = engine.exclusive_run_lock.acquire_shared(&engine.cancel)?;
        let access = engine.file_access_for(program, trusted);
        engine.compiler.build(program, profile, access, self.runner()?, &engine.cancel)
    }

    /// Fails if not even the grader's own executable can be run in the sandbox.
    pub fn check_launcher(&mut self) -> Result<()> {
        let mut command = Command::of_executable(platform::own_executable());
        let (cancel, runner) = (&self.engine.cancel, self.runner()?);
        let folder = runner.clear_scratch_folder()?;
        let job =
            Job { command: command.arg("--version"), kill_limits: RunLimits::HELPER.kill_limits(), folder: &folder };
        let outcome = runner.run(job, &TestData::empty().open()?, &files::memory_file()?, cancel)?;
        RunLimits::HELPER
            .fault(&outcome, None)
            .map_or(Ok(()), |fault| Err(Error::Machine(format!("cannot run programs here: {}", fault.message))))
    }

    /// Fails if this program's toolchain does not work here, in which case a crash is not the program's fault.
    pub fn check_toolchain_of(&mut self, program: &Runnable) -> Result<()> {
        let engine = self.engine;
        let _permit = engine.exclusive_run_lock.acquire_shared(&engine.cancel)?;
        engine.compiler.check_toolchain_of(program, self.runner()?)
    }

    /// Calls `attempt`, and repeats it if the machine disturbed its measurements. `outcomes` lists the runs of an
    /// attempt, with the judged one first. If other programs ran meanwhile and may be why that run exceeded its
    /// `run_limits`, the attempt is repeated while nothing else runs.
    pub fn run_with_retries<T>(
        &mut self,
        cancel: &Cancel,
        run_limits: RunLimits,
        outcomes: impl Fn(&T) -> Vec<&Outcome>,
        mut attempt: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let exclusive_run_lock = &self.engine.exclusive_run_lock;
        let mut runs_alone = false;
        let result = exec::run_undisturbed(cancel, &outcomes, || {
            if !runs_alone {
                let permit = exclusive_run_lock.acquire_shared(cancel)?;
                let first = attempt(self)?;
                // Where the wall clock stands in for CPU time, any other process on the machine may be the load.
                let outcome = outcomes(&first)[0];
                let was_loaded = permit.was_shared() || (outcome.unmeasured.cpu && outcome.interference.is_none());
                runs_alone = was_loaded && run_limits.may_be_due_to_load(outcome);
                if !runs_alone {
                    return Ok(first);
                }
            }
            let _permit = exclusive_run_lock.acquire_exclusive(cancel)?;
            attempt(self)
        })?;
        self.engine.diagnostics.extend(outcomes(&result)[0].unmeasured.warning());
        Ok(result)
    }

    /// The output is `None` if the program had to write an output file and did not.
    pub fn run(
        &mut self,
        command: &Command,
        input: &TestData,
        files: &FileIo,
        run_limits: RunLimits,
        cancel: &Cancel,
    ) -> Result<(Outcome, Option<TestData>)> {
        let attempt = |worker: &mut Self| {
            let (runner, stdout) = (worker.runner()?, files::memory_file()?);
            let folder = runner.clear_scratch_folder()?;
            let mut kill_limits = run_limits.kill_limits();
            let stdin = file_io::provide_input(files, input, &folder, &mut kill_limits)?;
            let mut outcome = runner.run(Job { command, kill_limits, folder: &folder }, &stdin, &stdout, cancel)?;
            let output = file_io::collect_output(files, stdout, &folder, &mut outcome)?;
            Ok((outcome, output.map(Arc::new).map(TestData::Memory)))
        };
        self.run_with_retries(cancel, run_limits, |(outcome, _): &(Outcome, _)| vec![outcome], attempt)
    }
}
