//! Runs a tool, such as a compiler, and captures what it prints.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use crate::base::{Cancel, Context, Result, Size, files, platform};
use crate::exec::{self, Command, Job, KillLimits, Outcome, Runner};

pub const COMPILER_MEMORY: Size = Size::gib(2);
pub const COMPILER_DISK: Size = Size::mib(512);
pub const MAX_CAPTURED_BYTES: usize = 16 * 1024;

/// Compilers use several cores, so the CPU limit is loose and the wall time is what limits them.
pub fn compiler_limits(wall: Duration) -> KillLimits {
    KillLimits { cpu: wall * 16, wall, memory: COMPILER_MEMORY, file_size: COMPILER_DISK, disk: Some(COMPILER_DISK) }
}

/// Runs a tool with no input. Returns the outcome, and the start of its standard output followed by its standard error.
/// The run is repeated if something outside the grader seems to have disturbed it.
pub fn run_and_capture(
    command: &Command,
    kill_limits: KillLimits,
    folder: &Path,
    runner: &mut Runner,
    cancel: &Cancel,
) -> Result<(Outcome, Vec<u8>)> {
    let attempt = || {
        let output = files::memory_file()?;
        let no_input = File::open(platform::NULL_DEVICE).trying_to("open an empty input")?;
        let outcome = runner.run(Job { command, kill_limits, folder }, &no_input, &output, cancel)?;
        let stdout = files::read_range(&output, 0, MAX_CAPTURED_BYTES).trying_to("read a tool's output")?;
        let both_streams = [&stdout[..], &outcome.stderr].concat();
        Ok((outcome, both_streams))
    };
    exec::run_undisturbed(cancel, |(outcome, _)| vec![outcome], attempt)
}
