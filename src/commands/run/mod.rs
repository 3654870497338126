//! `grader run` judges each problem's own solutions, and compares the results with their expected verdicts. Those
//! solutions are the reference, which is trusted to be right, and the ones that `problem.toml` lists.

mod margins;
mod test_checks;
pub mod unlisted;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::cli::flags::{DebuggingArgs, JudgingArgs, PathArgs, ReportArgs, SelectionArgs};
use super::cli::judging::{judge, report_results};
use super::cli::results_view::{Layout, ResultsView};
use super::cli::{Console, ExitStatus};
use super::watch::retry::Retried;
use super::watch::{self, WatchState};
use crate::base::{Diagnostic, Result, files};
use crate::judge::PreparedProblem;
use crate::judge::environment::{Environment, Options, Purpose};
use crate::judge::schedule::Submission;
use crate::model::{Expectation, Problem, Program, Solution};
use crate::report::terminal;

pub const EXAMPLES: &str = "\
Examples:
  grader run                        every problem under this folder
  grader run problems/ddr --watch   one problem, again on each save
  grader run --report junit.xml     with a report for CI";

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub paths: PathArgs,
    #[command(flatten)]
    pub debugging: DebuggingArgs,
    #[command(flatten)]
    pub selection: SelectionArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

fn plan(environment: &Environment<'_>, paths: &[PathBuf]) -> Result<Vec<Submission>> {
    let problems = environment.prepare(environment.loader().load_all(paths), Purpose::CheckSolutions)?;
    let mut submissions = Vec::new();
    for prepared in &problems {
        let problem = &prepared.problem;
        environment.diagnostics.extend(unlisted::unlisted_solutions_warning(problem));
        environment.diagnostics.extend(reason_to_skip(problem).map(|error| error.in_file(&problem.source)));
        submissions.extend(submissions_of(environment, prepared));
    }
    Ok(submissions)
}

/// Returns an error if nothing of the problem could be judged, whatever is installed.
fn reason_to_skip(problem: &Problem) -> Option<Diagnostic> {
    let solutions = problem.all_solutions();
    let message = match problem.check_supported() {
        Err(unsupported) => return Some(unsupported.into()),
        Ok(()) if solutions.is_empty() => "this problem has no solution to judge",
        Ok(()) if solutions.iter().any(|solution| solution.program.packaging.unsupported.is_none()) => return None,
        Ok(()) => "none of this problem's solutions is supported",
    };
    Some(Diagnostic::error(message).help("name a `reference` or list [solutions], or use `grader test FILE`"))
}

pub fn submissions_of(
    environment: &Environment<'_>,
    prepared: &Arc<PreparedProblem>,
) -> impl Iterator<Item = Submission> {
    prepared.problem.all_solutions().into_iter().map(|Solution { program, expected }| Submission {
        name: prepared.problem.name_of(&program),
        prepared: prepared.clone(),
        program: Program { variant: environment.options.variant, ..program },
        // With `--only`, just some of the tests are run, so expectations about scores and groups are dropped.
        expected: if environment.options.only.is_empty() {
            expected
        } else {
            Expectation { score: None, groups: Default::default(), rules: Vec::new(), ..expected }
        },
        stop_at_failure: !environment.options.all,
        belongs_to_problem: true,
    })
}

pub fn execute(args: &RunArgs, console: &Console<'_>) -> Result<ExitStatus> {
    console.add_reports(args.reports.files.clone());
    let paths_to_watch = || args.paths.paths.iter().flat_map(|path| [path.clone(), path.join("problems")]).collect();
    watch::repeat(&args.debugging, console, paths_to_watch, |console, watch_state| run_once(args, console, watch_state))
}

fn run_once(args: &RunArgs, console: &Console<'_>, watch_state: &mut WatchState<'_>) -> Result<ExitStatus> {
    let paths = &args.paths.paths;
    let rerun_flags = args.judging.rerun_flags(&args.debugging);
    let options = Options { variant: args.debugging.variant(), ..args.selection.options(&args.judging) };
    let environment = Environment::open(&[&files::absolute(&paths[0])], options, console)?;
    let submissions = plan(&environment, paths)?;
    let (quiet, verbose) = (console.args.quiet, console.args.verbose);
    // A terminal needs no line for each result, because it has the progress bar and then the final table.
    let shows_every_result = verbose || !(quiet || console.is_terminal());
    watch_state.watch_dependencies(&environment, &submissions);
    let view = ResultsView::new(console, &submissions, Layout::Run { shows_every_result }, rerun_flags);
    let mut engine = environment.engine_for(&submissions)?;
    engine.reporter = &view;
    let retried = Retried::judge(&engine, &submissions, watch_state)?;
    test_checks::check_tests(&engine, &submissions)?;
    let results = judge(&engine, &submissions, &retried, watch_state, |_, _, _| {})?;
    console.end_progress();
    margins::check_time_limits(&engine, &submissions, &results)?;
    if !results.is_empty() {
        let judged: Vec<_> = submissions.iter().map(|submission| &submission.prepared.problem).zip(&results).collect();
        console.show(|page| {
            if shows_every_result && results.last().is_some_and(|last| last.objection.is_none()) {
                page.blank();
            }
            terminal::results_table(page, &judged, quiet);
        });
    }
    Ok(report_results(&results, &[], console))
}
