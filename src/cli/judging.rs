//! `run` and `test`.

use std::path::PathBuf;

use super::Ending;
use super::args::{Format, JudgingArgs, RunArgs, TestArgs};
use super::console::Console;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::files;
use crate::judge::Engine;
use crate::model::{Counterexample, Event, Origin, SubmissionResult, Verdict};
use crate::records::Results;
use crate::report::terminal;
use crate::schedule::{self, Submission};
use crate::workflow::{self, Environment};

pub fn run(args: &RunArgs, console: &mut Console<'_>) -> Result<Ending> {
    let paths = &args.paths.paths;
    console.reports.clone_from(&args.reports.files);
    let environment =
        Environment::open(&[&files::absolute(&paths[0])], args.selection.options(&args.judging), console.diagnostics)?;
    let submissions = workflow::run::plan(&environment, paths, &mut |event| console.progress(&event))?;
    let (quiet, verbose) = (console.args.quiet, console.args.verbose);
    // On a terminal the progress bar shows that work goes on, and the table says the rest.
    let line_for_each = verbose || !(quiet || console.is_terminal());
    let engine = environment.engine_for(&submissions)?;
    workflow::audit::tests(&engine, &submissions, &mut |event| console.progress(&event))?;
    let results = judge(&engine, &submissions, console, |page, submission, result| {
        if line_for_each || result.objection.is_some() {
            terminal::one_line(page, result);
        }
        if verbose {
            terminal::test_rows(page, result, true);
        }
        if result.objection.is_some() {
            let problem = submission.bench.problem.folder.clone();
            terminal::failure(page, result, verbose, &|test| {
                Some(rerun_command(submission, Some(&problem), &args.judging, test))
            });
            page.blank();
        }
    })?;
    workflow::audit::time_limits(&engine, &submissions, &results)?;
    if !results.is_empty() {
        let judged: Vec<_> = submissions.iter().map(|submission| &submission.bench.problem).zip(&results).collect();
        console.show(|page| {
            if line_for_each && results.last().is_some_and(|last| last.objection.is_none()) {
                page.blank();
            }
            terminal::table(page, &judged, quiet);
        });
    }
    Ok(conclude(&results, console))
}

pub fn test(args: &TestArgs, console: &mut Console<'_>) -> Result<Ending> {
    console.reports.clone_from(&args.reports.files);
    let first_file =
        args.files.first().map_or_else(|| files::working_folder().to_owned(), |file| files::absolute(file));
    let environment = Environment::open(
        &[files::working_folder(), &first_file],
        args.selection.options(&args.judging),
        console.diagnostics,
    )?;
    let request = workflow::test::Request {
        files: &args.files,
        command: args.command.as_deref(),
        problem: args.target.problem.as_deref(),
        language: args.target.language.as_deref(),
    };
    let submissions = workflow::test::plan(&environment, &request, &mut |event| console.progress(&event))?;
    let (quiet, verbose) = (console.args.quiet, console.args.verbose);
    let mut is_first = true;
    let engine = environment.engine_for(&submissions)?;
    let results = judge(&engine, &submissions, console, |page, submission, result| {
        if !std::mem::take(&mut is_first) && !quiet {
            page.blank();
        }
        if !quiet || result.verdict != Verdict::Ac || submissions.len() > 1 {
            terminal::heading(page, &submission.bench.problem, result);
        }
        terminal::failure(page, result, verbose, &|test| {
            Some(rerun_command(submission, args.target.problem.as_ref(), &args.judging, test))
        });
        if !quiet {
            terminal::test_rows(page, result, verbose);
        }
        terminal::summary(page, result);
    })?;
    let is_watched = console.is_terminal() && console.args.format == Format::Text && !quiet;
    if args.shrink || (is_watched && !args.no_shrink && submissions.len() == 1) {
        let found = submissions
            .iter()
            .zip(&results)
            .map(|(submission, result)| shrink(&engine, submission, result, args.shrink, console));
        let found: Vec<Option<Counterexample>> = found.collect();
        console.deliver(Results::Held(&results), &found);
    }
    Ok(conclude(&results, console))
}

/// The verdict stands, whatever goes wrong here.
fn shrink(
    engine: &Engine<'_>,
    submission: &Submission,
    result: &SubmissionResult,
    was_asked: bool,
    console: &mut Console<'_>,
) -> Option<Counterexample> {
    let found = workflow::stress::smaller_than_test(engine, submission, result, was_asked, &mut |event| {
        console.progress(&event)
    });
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

fn judge(
    engine: &Engine<'_>,
    submissions: &[Submission],
    console: &mut Console<'_>,
    mut show: impl FnMut(&mut terminal::Page, &Submission, &SubmissionResult),
) -> Result<Vec<SubmissionResult>> {
    let mut results = Vec::new();
    schedule::judge_all(engine, submissions, None, &mut |event| match event {
        Event::Judged { index, result } => {
            console.show(|page| show(page, &submissions[index], &result));
            results.push(result);
        }
        progress => console.progress(&progress),
    })?;
    console.end_progress();
    Ok(results)
}

fn conclude(results: &[SubmissionResult], console: &mut Console<'_>) -> Ending {
    console.deliver(Results::Held(results), &[]);
    Ending::unless(results.iter().any(|result| result.objection.is_some()))
}

fn rerun_command(submission: &Submission, problem: Option<&PathBuf>, judging: &JudgingArgs, test: &str) -> String {
    let (program, problem) = (&submission.program, problem.map(|problem| files::shown(problem)));
    let mut words: Vec<String> = match &program.origin {
        Origin::Builtin(..) => ["grader", "run"].map(String::from).into_iter().chain(problem.clone()).collect(),
        Origin::Command(_) => ["grader", "test", "-c", &program.name()].map(String::from).into(),
        Origin::File(_) => ["grader", "test", &as_argument(program.name())].map(String::from).into(),
    };
    let problem = problem.filter(|_| !matches!(program.origin, Origin::Builtin(..)));
    for (flag, value) in [("-p", problem), ("-l", program.language.clone())] {
        words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
    }
    words.extend(judging.flags());
    words.extend(if test.starts_with('-') {
        vec![format!("--only={test}")]
    } else {
        vec!["--only".to_owned(), test.to_owned()]
    });
    shell_words::join(words)
}

/// A path that cannot be taken for a flag.
pub fn as_argument(path: String) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path }
}
