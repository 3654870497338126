//! `grader run` judges each problem's own solutions, and compares the results with their expected verdicts. Those
//! solutions are the reference, which is trusted to be right, and the ones that `problem.toml` lists.
//!
//! It also makes two checks for problem setters: `test_checks` looks for faults in the tests, and `margins` for a time
//! limit that is too close to a solution's time.

mod margins;
mod test_checks;
pub mod unlisted;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::cli::console::Console;
use super::cli::exit_status::ExitStatus;
use super::cli::flags::{DebuggingArgs, JudgingArgs, PathArgs, ReportArgs, SelectionArgs};
use super::cli::judging::{judge, report_results, retry_failures};
use super::cli::rerun::{rerun_command, saving_stress_command};
use super::watch::{self, WatchState};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Result;
use crate::base::files;
use crate::judge::PreparedProblem;
use crate::judge::environment::{Environment, Options, Purpose};
use crate::judge::schedule::Submission;
use crate::model::{Event, Expectation, Problem, Program, Solution, Verdict};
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

/// Loads the problems under `paths`, and makes a submission of each one's reference and listed solutions.
pub fn plan(
    environment: &Environment<'_>,
    paths: &[PathBuf],
    on_event: &mut dyn FnMut(Event<'_>),
) -> Result<Vec<Submission>> {
    let problems = environment.prepare(environment.loader().load_all(paths), Purpose::CheckSolutions, on_event)?;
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

/// Makes a submission of a problem's reference and of each listed solution.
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

pub fn execute(args: &RunArgs, console: &mut Console<'_>) -> Result<ExitStatus> {
    console.reports.clone_from(&args.reports.files);
    let paths_to_watch = || args.paths.paths.iter().flat_map(|path| [path.clone(), path.join("problems")]).collect();
    watch::repeat(&args.debugging, console, paths_to_watch, |console, watch_state| run_once(args, console, watch_state))
}

/// Judges the solutions and shows the results. Under `--watch`, this is called again after each save.
pub fn run_once(args: &RunArgs, console: &mut Console<'_>, watch_state: &mut WatchState<'_>) -> Result<ExitStatus> {
    let (paths, rerun_flags) = (&args.paths.paths, args.judging.rerun_flags(&args.debugging));
    let options = Options { variant: args.debugging.variant(), ..args.selection.options(&args.judging) };
    let environment = Environment::open(&[&files::absolute(&paths[0])], options, console.diagnostics)?;
    let submissions = plan(&environment, paths, &mut |event| console.progress(&event))?;
    let (quiet, verbose) = (console.args.quiet, console.args.verbose);
    // A terminal needs no line for each result, because it has the progress bar and then the final table.
    let shows_every_result = verbose || !(quiet || console.is_terminal());
    watch_state.watch_dependencies(&environment, &submissions);
    let engine = environment.engine_for(&submissions)?;
    let retried = retry_failures(&engine, &submissions, watch_state, console)?;
    test_checks::check_tests(&engine, &submissions, &mut |event| console.progress(&event))?;
    let results = judge(
        &engine,
        &submissions,
        &retried,
        watch_state,
        console,
        |_, _| {},
        |page, submission, result, is_new_failure| {
            if shows_every_result || result.objection.is_some() {
                terminal::result_line(page, result);
            }
            if verbose {
                terminal::test_rows(page, result, true);
            }
            if result.objection.is_some() && is_new_failure {
                let problem = submission.prepared.problem.folder.clone();
                terminal::failure(page, result, verbose, &|test| {
                    Some(rerun_command(submission, Some(&problem), &rerun_flags, test))
                });
                if let Some(command) =
                    saving_stress_command(submission, &rerun_flags).filter(|_| result.verdict == Verdict::Ac)
                {
                    page.labelled_in_full(
                        "hint",
                        &format!("no test catches it; this looks for one, and adds it:\n{command}"),
                    );
                }
                page.blank();
            }
        },
    )?;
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
    Ok(report_results(&results, console))
}
