//! `grader test` judges the user's own programs, and may then look for a smaller input that fails in the same way.

use std::path::PathBuf;

use clap::Args;

use super::cli::flags::{CheckerArgs, DebuggingArgs, Format, JudgingArgs, ProgramArgs, ReportArgs, SelectionArgs};
use super::cli::judging::{judge, report_results};
use super::cli::results_view::{Layout, ResultsView};
use super::cli::{Console, ExitStatus, newest_source, submissions};
use super::watch::retry::Retried;
use super::watch::{self, WatchState};
use crate::base::{Diagnostic, Error, Result};
use crate::class::gradescope;
use crate::compile::Build;
use crate::exec::SandboxLevel;
use crate::judge::environment::{Environment, Options};
use crate::judge::schedule::Submission;
use crate::judge::{Engine, TextsKept, Worker};
use crate::load::contest;
use crate::model::{Counterexample, SubmissionResult, TestResult, Verdict};
use crate::report::{Exporter, terminal};
use crate::{diagnose, search};

pub const EXAMPLES: &str = "\
Examples:
  grader test 17485.cpp             the problem is found from the file's name
  grader test sol.py -p samples/    a folder of .in and .out files
  grader test --watch               the file that was saved last, again on each save
  grader test c.cpp --show          print every test of a contest's problem C, right or wrong
  grader test sol.cpp --sanitize    find the line of a crash
  grader test -c 'ruby sol.rb'      any command";

#[derive(Args)]
pub struct TestArgs {
    #[command(flatten)]
    pub programs: ProgramArgs,
    #[command(flatten)]
    pub selection: SelectionArgs,
    /// Print every test's input, output, expected output and standard error; this implies --all
    #[arg(long)]
    pub show: bool,
    #[command(flatten)]
    pub checker: CheckerArgs,
    /// Always look for a smaller failing input [default: briefly, for a large test on a terminal]
    #[arg(long, overrides_with = "no_shrink")]
    pub shrink: bool,
    /// Do not look for a smaller input when a large test fails
    #[arg(long, overrides_with = "shrink")]
    pub no_shrink: bool,
    #[command(flatten)]
    pub debugging: DebuggingArgs,
    /// Also write the results to this file, as Gradescope expects of an autograder; this implies --sandbox strict
    #[arg(long, value_name = "FILE")]
    pub gradescope: Option<PathBuf>,
    #[command(flatten)]
    pub reports: ReportArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

pub fn execute(args: &TestArgs, console: &Console<'_>) -> Result<ExitStatus> {
    console.add_reports(args.reports.files.clone());
    console.add_reports(args.gradescope.clone().map(|file| (file, gradescope::write as Exporter)));
    let paths_to_watch = || match args.programs.files.is_empty() && args.programs.command.is_none() {
        true => newest_source::paths_to_watch(),
        false => args.programs.files.iter().map(|file| contest::locate(file)).collect(),
    };
    watch::repeat(&args.debugging, console, paths_to_watch, |console, state| test_once(args, console, state))
}

fn test_once(args: &TestArgs, console: &Console<'_>, watch_state: &mut WatchState<'_>) -> Result<ExitStatus> {
    let rerun_flags = [args.checker.rerun_flags(), args.judging.rerun_flags(&args.debugging)].concat();
    let mut options = Options {
        variant: args.debugging.variant(),
        all: args.selection.all || args.show,
        texts_kept: if args.show { TextsKept::All } else { TextsKept::OfFailures },
        ..args.selection.options(&args.judging)
    };
    if args.gradescope.is_some() {
        options.sandbox = args.judging.running.sandbox.unwrap_or(SandboxLevel::Strict);
    }
    options.overrides.checker.clone_from(&args.checker.checker);
    let problem = args.programs.target.problem.as_deref();
    let environment = Environment::for_submissions(&args.programs.files, problem, options, console)?;
    let submissions = submissions::plan(&environment, &args.programs)?;
    watch_state.watch_dependencies(&environment, &submissions);
    let layout = Layout::Test { shows_whole_tests: args.show, problem };
    let view = ResultsView::new(console, &submissions, layout, rerun_flags);
    let mut engine = environment.engine_for(&submissions)?;
    engine.reporter = &view;
    let retried = Retried::judge(&engine, &submissions, watch_state)?;
    let mut results = judge(&engine, &submissions, &retried, watch_state, complete)?;
    for (submission, result) in submissions.iter().zip(&mut results).filter(|_| args.gradescope.is_some()) {
        let adviser = diagnose::Adviser::new(&submission.prepared, false);
        result.advice = adviser.advice(&mut engine.worker(), &submission.program, result).unwrap_or_default();
    }
    console.end_progress();
    let is_interactive = console.is_terminal() && console.args.format == Format::Text && !console.args.quiet;
    let shrinks = args.shrink || (is_interactive && !args.no_shrink && submissions.len() == 1);
    let to_shrink = submissions.iter().zip(&results).filter(|_| shrinks);
    let found: Vec<_> = to_shrink.map(|(it, result)| shrink(&engine, it, result, args.shrink, console)).collect();
    Ok(report_results(&results, &found, console))
}

/// Adds what only `test` finds out about a result.
fn complete(engine: &Engine<'_>, submission: &Submission, result: &mut SubmissionResult) {
    let worker = &mut engine.worker();
    match run_unanswered(worker, submission, result.verdict) {
        Ok(runs) => result.unanswered = runs,
        Err(Error::Cancelled) => {}
        Err(error) => engine.diagnostics.push(error),
    }
    result.diagnosis = diagnose::of_result(worker, submission, result).map(Box::new);
}

fn run_unanswered(worker: &mut Worker<'_>, submission: &Submission, verdict: Verdict) -> Result<Vec<TestResult>> {
    let (prepared, problem) = (&submission.prepared, &submission.prepared.problem);
    if problem.unanswered.is_empty() || verdict == Verdict::Ce {
        return Ok(Vec::new());
    } else if problem.tests.is_empty() {
        let error =
            Diagnostic::error("nothing was judged, because these inputs have no answer").in_file(&problem.source);
        worker.engine.diagnostics.push(error.help("to only run a solution, use `grader exec`"));
    }
    let Build::Ready(program) = worker.build(&submission.program, &problem.run.profile, false)? else {
        return Ok(Vec::new());
    };
    problem.unanswered.iter().map(|test| crate::judge::run_unanswered(worker, prepared, test, &program)).collect()
}

/// An error here is only a warning, because the verdict is already known.
fn shrink(
    engine: &Engine<'_>,
    submission: &Submission,
    result: &SubmissionResult,
    has_shrink_flag: bool,
    console: &Console<'_>,
) -> Option<Counterexample> {
    let found = search::shrink_failed_test(engine, submission, result, has_shrink_flag);
    console.end_progress();
    let found = found.unwrap_or_else(|error| {
        if !matches!(error, Error::Cancelled) {
            console.diagnostics.push(Diagnostic::from(error).into_warning());
        }
        None
    })?;
    console.show(|page| {
        page.blank();
        terminal::counterexample(page, &found);
        terminal::explanation(page, &found);
    });
    Some(found)
}
