//! Runs a compiler under its limits, and works out why it failed.

use std::path::Path;

use super::build::Builder;
use super::failure::{BuildFailure, BuildFailureKind, NotBuilt};
use super::sources::Sources;
use super::tool_output::{COMPILER_DISK, COMPILER_MEMORY, compiler_limits, run_and_capture};
use super::{dotnet, headers, warnings};
use crate::base::units::show_limit;
use crate::base::{Error, Result, Size, files, text};
use crate::exec::{Command, Exit, Kill, Outcome};

/// `None` if the compiler succeeded.
type Attempt = Option<(BuildFailure, Outcome)>;

impl Builder<'_> {
    /// Writes the sources into `folder`, and runs the compiler there. A failure with no clear cause is tried once more.
    /// Trouble on the machine is reported as an error, never as a compile error.
    pub fn compile(&mut self, command: Option<Command>, sources: &Sources, folder: &Path) -> Result<(), NotBuilt> {
        sources.write_into(folder)?;
        if self.toolchain.language.c_headers {
            headers::write_fallback(sources, folder)?;
        } else if let Some(dotnet) = self.toolchain.dotnet() {
            dotnet::prepare_folder(dotnet, folder)?;
        }
        let Some(command) = command else { return Ok(()) };
        // Go and Cargo keep their own files in the cache, and those count toward its size cap too.
        let size_of_tool_folders = || command.writable.iter().map(|it| files::tree_size(it.as_ref()).0).sum::<u64>();
        let size_before = size_of_tool_folders();
        let mut attempt = self.compile_once(&command, sources, folder)?;
        if attempt.as_ref().is_some_and(|(failure, _)| failure.kind == BuildFailureKind::Unexplained) {
            attempt = self.compile_once(&command, sources, folder)?;
        }
        if let growth @ 1.. = size_of_tool_folders().saturating_sub(size_before) {
            self.compiler.cache.record_growth(Size(growth));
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

    fn compile_once(&mut self, command: &Command, sources: &Sources, folder: &Path) -> Result<Attempt> {
        // A compiler that timed out with this much CPU time was working, but a busy machine gave it no whole core.
        let was_starved_of_cpu = |outcome: &Outcome| {
            outcome.kill == Some(Kill::Wall)
                && (self.time_limit / 10..self.time_limit * 3 / 4).contains(&outcome.usage.cpu)
        };
        let mut run = |time| run_and_capture(command, compiler_limits(time), folder, self.runner, self.cancel);
        let (mut outcome, mut output) = run(self.time_limit)?;
        if was_starved_of_cpu(&outcome) {
            (outcome, output) = run(self.time_limit * 4)?;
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
}
