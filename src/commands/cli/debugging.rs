//! Opens a debugger, for `--debug`.

use super::flags::Format;
use super::{Console, ExitStatus};
use crate::base::{Context, Diagnostic, Result, platform};
use crate::judge::Debugger;

pub fn check_output_format(is_debugging: bool, console: &Console<'_>) -> Result<()> {
    match is_debugging && console.args.format != Format::Text {
        true => Err(Diagnostic::error("--debug talks to you, so it cannot be used with JSON output").into()),
        false => Ok(()),
    }
}

/// The grader ends with the debugger, so its own work must be over and cleaned up.
pub fn open(Debugger { mut command, advice }: Debugger, console: &Console<'_>) -> Result<ExitStatus> {
    console.end_progress();
    console.diagnostics.push(Diagnostic::note("the debugger runs outside the sandbox and the limits").help(advice));
    console.show_diagnostics();
    Err(platform::hand_over_to(&mut command)).trying_to("start the debugger")
}
