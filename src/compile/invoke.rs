//! Runs a compiler under its limits, and works out why it failed.

use std::path::Path;

use super::compiler::Compiler;
use super::failure::{BuildFailure, BuildFailureKind, NotBuilt};
use super::sources::Sources;
use super::tool_output::run_and_capture;
use super::toolchain::Toolchain;
use super::{dotnet, headers, warnings};
use crate::base::units::show_limit;
use crate::base::{Cancel, Error, Result, Size, files, text};
use crate::exec::{Command, Exit, Kill, KillLimits, Outcome, Runner};

pub const COMPILER_MEMORY: Size = Size::gib(2);
pub const COMPILER_DISK: Size = Size::mib(512);

impl Compiler<'_> {
    /// Writes the sources into `folder`, and runs the compiler there. A failure with no clear cause is tried once more.
    /// Trouble on the machine is reported as an error, never as a compile error.
    pub(super) fn compile(
        &self,
        toolchain: &Toolchain,
        command: Option<Command>,
        sources: &Sources,
        folder: &Path,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<(), NotBuilt> {
        sources.write_into(folder)?;
        if toolchain.language.c_headers {
            headers::write_fallback(sources, folder)?;
        } else if let Some(dotnet) = toolchain.dotnet() {
            dotnet::prepare_folder(dotnet, folder)?;
        }
        let Some(command) = command else { return Ok(()) };
        // Go and Cargo keep their own files in the cache, and those count toward its size cap too.
        let size_of_tool_folders = || command.writable.iter().map(|it| files::tree_size(it.as_ref()).0).sum::<u64>();
        let size_before = size_of_tool_folders();
        let mut attempt = self.compile_once(&command, sources, folder, runner, cancel)?;
        if attempt.as_ref().is_some_and(|(failure, _)| failure.kind == BuildFailureKind::Unexplained) {
            attempt = self.compile_once(&command, sources, folder, runner, cancel)?;
        }
        if let growth @ 1.. = size_of_tool_folders().saturating_sub(size_before) {
            self.cache.record_growth(Size(growth));
        }
        let Some((mut failure, outcome)) = attempt else { return Ok(()) };
        if failure.kind == BuildFailureKind::Unexplained {
            let trouble = (outcome.shortage.map(|shortage| shortage.to_string()))
                .or_else(|| outcome.may_have_been_killed_from_outside().then(|| "it is killed each time".to_owned()))
                .or_else(|| failure.system_trouble(sources));
            if let Some(trouble) = trouble {
                return Err(Error::Machine(format!("the compiler cannot do its work here: {trouble}")).into());
            } else if failure.output.trim_ascii().is_empty() {
                failure.output = b"the compiler failed without a message".to_vec();
            }
        }
        Err(NotBuilt::Refused(failure))
    }

    /// Returns `None` if the compiler succeeded.
    fn compile_once(
        &self,
        command: &Command,
        sources: &Sources,
        folder: &Path,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<Option<(BuildFailure, Outcome)>> {
        // A compiler that timed out with this much CPU time was working, but a busy machine gave it no whole core.
        let was_starved_of_cpu = |outcome: &Outcome| {
            outcome.kill == Some(Kill::Wall)
                && (self.time_limit / 10..self.time_limit * 3 / 4).contains(&outcome.usage.cpu)
        };
        let (mut outcome, mut output) = self.run_tool(command, folder, runner, cancel)?;
        if was_starved_of_cpu(&outcome) {
            (outcome, output) = self.with_time_limit(self.time_limit * 4).run_tool(command, folder, runner, cancel)?;
        }
        // A compiler's children report a file over the size limit in many ways, so look at the files too.
        let wrote_too_much = || {
            files::tree_size(folder) > COMPILER_DISK || text::escape_lines(&output).contains("File size limit exceeded")
        };
        let has_failed = outcome.exit != Exit::Code(0);
        let limit = match outcome.kill {
            Some(Kill::Cpu | Kill::Wall) => format!("its time limit of {}", show_limit(self.time_limit)),
            Some(Kill::Memory) => format!("its memory limit of {COMPILER_MEMORY}"),
            Some(Kill::Tasks(max_tasks)) => format!("its limit of {max_tasks} threads and processes"),
            None if !has_failed && outcome.output_size <= COMPILER_DISK => {
                return warnings::record(folder, &output).map(|()| None);
            }
            None if has_failed && (outcome.shortage.is_some() || !wrote_too_much()) => {
                // The linker names temporary files by their full paths, which mean nothing once the folder is gone.
                let output = String::from_utf8_lossy(&output).replace(&*folder.join("").to_string_lossy(), "");
                let mut failure = BuildFailure::of(output.into_bytes());
                // javac reports a class file that it cannot write as an error on the line that declares the class.
                if failure.system_trouble(sources).is_some() {
                    failure.kind = BuildFailureKind::Unexplained;
                }
                return Ok(Some((failure, outcome)));
            }
            // Every remaining case means that the compiler wrote too much.
            _ => format!("its disk limit of {COMPILER_DISK}"),
        };
        let output = format!("the compiler exceeded {limit}").into_bytes();
        Ok(Some((BuildFailure { kind: BuildFailureKind::LimitExceeded, output }, outcome)))
    }

    /// Runs a tool under a compiler's limits. Returns the outcome and what it printed on both streams.
    pub(super) fn run_tool(
        &self,
        command: &Command,
        folder: &Path,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<(Outcome, Vec<u8>)> {
        // Compilers use several cores, so the CPU limit is loose and the wall time is what limits them.
        let kill_limits = KillLimits {
            cpu: self.time_limit * 16,
            wall: self.time_limit,
            memory: COMPILER_MEMORY,
            file_size: COMPILER_DISK,
            disk: Some(COMPILER_DISK),
        };
        run_and_capture(command, kill_limits, folder, runner, cancel)
    }
}
