//! `grader why` finds a counterexample as `stress` does, and then the lines that are likely to be at fault.

use std::sync::Mutex;

use clap::Args;

use super::cli::rerun::{command_line, path_argument};
use super::cli::{Console, ExitStatus, debugging};
use super::stress::{self, Purpose, StressArgs};
use crate::base::{Result, sync};
use crate::judge::schedule::Submission;
use crate::judge::{Debugger, Engine};
use crate::report::json::{Body, WhyJson};
use crate::report::terminal::{self, Page};
use crate::search::StressRequest;
use crate::search::results::StressResult;
use crate::why;
use crate::why::findings::{Findings, SelfChecks};

pub const EXAMPLES: &str = "\
Examples:
  grader why sol.cpp --against accepted.py
  grader why sol.cpp -p 17485 --fix     also show the change that repairs it
  grader why sol.py                     with no trusted solution: its answers to the tiniest inputs
  grader why sol.cpp --debug            open a debugger at the suspect line";

#[derive(Args)]
pub struct WhyArgs {
    /// Show a small change that repairs the program, if one is found; your file is never changed
    #[arg(long)]
    pub fix: bool,
    /// Then open gdb, lldb, pdb or jdb on the failing input
    #[arg(long, conflicts_with = "watch")]
    pub debug: bool,
    #[command(flatten)]
    pub search: StressArgs,
}

struct Why<'a> {
    args: &'a WhyArgs,
    debugger: Mutex<Option<Debugger>>,
}

pub fn execute(args: &WhyArgs, console: &Console<'_>) -> Result<ExitStatus> {
    debugging::check_output_format(args.debug, console)?;
    let purpose = Why { args, debugger: Mutex::default() };
    let status = stress::execute(&args.search, &purpose, console)?;
    sync::lock(&purpose.debugger).take().map_or(Ok(status), |debugger| debugging::open(debugger, console))
}

impl Purpose for Why<'_> {
    const STARTS_FROM_TESTS: bool = true;

    fn show(&self, page: &mut Page, result: &StressResult, _: &StressRequest<'_>) {
        terminal::stress_summary(page, result);
    }

    fn finish(
        &self,
        engine: &Engine<'_>,
        submission: &Submission,
        result: &StressResult,
        console: &Console<'_>,
    ) -> Result<ExitStatus> {
        let (mut findings, mut alone) = (Findings::default(), SelfChecks::default());
        let (program, problem) = (&submission.program, &submission.prepared.problem);
        if let Some(found) = &result.counterexample {
            findings = why::explain(engine, submission, found, &result.follow_up)?;
            console.end_progress();
            console
                .show(|page| terminal::findings(page, &findings, &program.name(), &found.failure.input, self.args.fix));
        } else if result.lacks_a_reference {
            alone = why::self_checks(engine, submission, &result.follow_up, result.seed)?;
            console.end_progress();
            let brute = ["grader", "new", &path_argument(&self.args.search.file), "--brute"].map(String::from);
            console.show(|page| terminal::self_checks(page, &alone, &command_line(brute)));
        }
        console.show_json(|| Body::Why(Box::new(WhyJson::new(result, &findings, &alone))));
        let failing = result
            .counterexample
            .as_ref()
            .map(|it| &it.failure.input)
            .or(alone.contradiction.as_ref().map(|it| &it.usual.input));
        if let Some(input) = failing.filter(|_| self.args.debug && !engine.cancel.is_set()) {
            let line = findings.suspects.first().map(|suspect| suspect.line);
            *sync::lock(&self.debugger) = Some(Debugger::of(&mut engine.worker(), program, problem, input, line)?);
        }
        Ok(ExitStatus::unexpected_if(failing.is_some()))
    }
}
