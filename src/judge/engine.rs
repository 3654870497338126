//! What all workers share, and what each has for itself.

use std::fs::File;
use std::sync::Arc;

use super::Data;
use super::gate::Gate;
use super::ruling::Allowance;
use crate::cache::Cache;
use crate::cancel::Cancel;
use crate::compile::{Build, Compiler, Reach, Runnable};
use crate::diagnostic::Diagnostics;
use crate::error::{Error, Result};
use crate::exec::{self, Level, Outcome, Runner, Sandbox};
use crate::model::{Profile, Program};

pub struct Engine<'a> {
    pub cache: &'a Cache,
    pub diagnostics: &'a Diagnostics,
    pub compiler: Compiler<'a>,
    pub jobs: usize,
    /// Stops all of the engine's work.
    pub cancel: Cancel,
    sandbox: Sandbox,
    gate: Gate,
}

pub struct Worker<'a> {
    pub engine: &'a Engine<'a>,
    runner: Option<Runner>,
}

/// A finished run and what it printed.
pub struct Ran {
    pub outcome: Outcome,
    pub output: Arc<File>,
}

impl<'a> Engine<'a> {
    pub fn new(
        cache: &'a Cache,
        diagnostics: &'a Diagnostics,
        compiler: Compiler<'a>,
        sandbox: Sandbox,
        jobs: usize,
    ) -> Self {
        Self { cache, diagnostics, compiler, jobs, cancel: Cancel::default(), sandbox, gate: Gate::default() }
    }

    pub fn worker(&'a self) -> Worker<'a> {
        Worker { engine: self, runner: None }
    }
}

impl Worker<'_> {
    pub fn runner(&mut self) -> Result<&mut Runner> {
        let runner = match self.runner.take().filter(|runner| !runner.is_broken()) {
            Some(runner) => runner,
            None => Runner::new(&self.engine.sandbox, self.engine.cache.temporary_folder()?)?,
        };
        Ok(self.runner.insert(runner))
    }

    /// A program that is `trusted` belongs to the problem, and may use the problem's other files.
    pub fn build(&mut self, program: &Program, profile: &Profile, trusted: bool) -> Result<Build> {
        let engine = self.engine;
        let reach = if trusted || engine.sandbox.level != Level::Strict { Reach::Any } else { Reach::HeadersBesideIt };
        let _pass = engine.gate.enter(false, &engine.cancel)?;
        engine.compiler.build(program, profile, reach, self.runner()?, &engine.cancel)
    }

    /// Fails if not even the grader's own executable can be run in the sandbox.
    pub fn check_launcher(&mut self) -> Result<()> {
        let mut command = exec::Command::of_executable(exec::OWN_EXECUTABLE);
        let (cancel, runner) = (&self.engine.cancel, self.runner()?);
        let folder = runner.fresh_folder()?;
        runner.start(
            command.arg("--version"),
            Allowance::HELPER.caps(),
            &folder,
            Data::nothing().open()?,
            exec::memory_file()?,
        )?;
        Allowance::HELPER
            .fault(&runner.finish(cancel)?, None)
            .map_or(Ok(()), |fault| Err(Error::Machine(format!("cannot run programs here: {}", fault.message))))
    }

    /// Fails if a crash of this program may be the fault of its toolchain.
    pub fn vouch_for(&mut self, program: &Runnable) -> Result<()> {
        let engine = self.engine;
        let _pass = engine.gate.enter(false, &engine.cancel)?;
        engine.compiler.vouch_for(program, self.runner()?)
    }

    /// Makes an attempt. If its result is in doubt and other programs ran meanwhile, makes it again alone.
    pub fn fairly<T>(
        &mut self,
        cancel: &Cancel,
        in_doubt: impl Fn(&T) -> bool,
        mut attempt: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let gate = &self.engine.gate;
        let pass = gate.enter(false, cancel)?;
        let first = attempt(self)?;
        if !(in_doubt(&first) && pass.had_company()) {
            return Ok(first);
        }
        drop((first, pass));
        let _pass = gate.enter(true, cancel)?;
        attempt(self)
    }

    /// Runs a program from standard input to standard output, in an empty folder.
    pub fn run(
        &mut self,
        program: &Runnable,
        args: &[String],
        input: &Data,
        allowance: Allowance,
        cancel: &Cancel,
    ) -> Result<Ran> {
        let mut command = program.command(allowance.memory);
        command.words.extend(args.iter().map(Into::into));
        let attempt = |worker: &mut Self| {
            let (runner, output) = (worker.runner()?, exec::memory_file()?);
            let folder = runner.fresh_folder()?;
            runner.start(&command, allowance.caps(), &folder, input.open()?, &output)?;
            Ok(Ran { outcome: runner.finish(cancel)?, output: Arc::new(output) })
        };
        self.fairly(cancel, |ran: &Ran| allowance.leaves_doubt(&ran.outcome), attempt)
    }
}
