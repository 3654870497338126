//! `run` and `test`.

use std::path::PathBuf;

use super::Ending;
use super::args::{RunArgs, TestArgs};
use super::console::Console;
use super::flags::Format;
use super::watch::{self, Rounds};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::files;
use crate::judge::Engine;
use crate::model::{Counterexample, Event, Origin, SubmissionResult, Verdict};
use crate::records::Results;
use crate::report::terminal;
use crate::schedule::{self, Submission};
use crate::workflow::retry::Retried;
use crate::workflow::{self, Environment, Options};

pub fn run(args: &RunArgs, console: &mut Console<'_>) -> Result<Ending> {
    console.reports.clone_from(&args.reports.files);
    let named = || args.paths.paths.iter().flat_map(|path| [path.clone(), path.join("problems")]).collect();
    watch::repeat(&args.looping, console, named, |console, rounds| run_once(args, console, rounds))
}

fn run_once(args: &RunArgs, console: &mut Console<'_>, rounds: &mut Rounds<'_>) -> Result<Ending> {
    let (paths, flags) = (&args.paths.paths, args.judging.flags(&args.looping));
    let options = Options { variant: args.looping.variant(), ..args.selection.options(&args.judging) };
    let environment = Environment::open(&[&files::absolute(&paths[0])], options, console.diagnostics)?;
    let submissions = workflow::run::plan(&environment, paths, &mut |event| console.progress(&event))?;
    let (quiet, verbose) = (console.args.quiet, console.args.verbose);
    // On a terminal the progress bar shows that work goes on, and the table says the rest.
    let line_for_each = verbose || !(quiet || console.is_terminal());
    rounds.depend_on(&environment, &submissions);
    let engine = environment.engine_for(&submissions)?;
    let retried = retry_failures(&engine, &submissions, rounds, console)?;
    workflow::audit::tests(&engine, &submissions, &mut |event| console.progress(&event))?;
    let results = judge(&engine, &submissions, &retried, rounds, console, |page, submission, result, is_news| {
        if line_for_each || result.objection.is_some() {
            terminal::one_line(page, result);
        }
        if verbose {
            terminal::test_rows(page, result, true);
        }
        if result.objection.is_some() && is_news {
            let problem = submission.bench.problem.folder.clone();
            terminal::failure(page, result, verbose, &|test| {
                Some(rerun_command(submission, Some(&problem), &flags, test))
            });
            page.blank();
        }
    })?;
    workflow::margins::time_limits(&engine, &submissions, &results)?;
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
    let named = || match args.files.is_empty() && args.command.is_none() {
        true => workflow::test::sources_here().into_iter().chain([".".into()]).collect(),
        false => args.files.clone(),
    };
    watch::repeat(&args.looping, console, named, |console, rounds| test_once(args, console, rounds))
}

fn test_once(args: &TestArgs, console: &mut Console<'_>, rounds: &mut Rounds<'_>) -> Result<Ending> {
    let flags = args.judging.flags(&args.looping);
    let options = Options { variant: args.looping.variant(), ..args.selection.options(&args.judging) };
    let environment =
        Environment::for_submissions(&args.files, args.target.problem.as_deref(), options, console.diagnostics)?;
    let request = workflow::test::Request {
        files: &args.files,
        command: args.command.as_deref(),
        problem: args.target.problem.as_deref(),
        language: args.target.language.as_deref(),
    };
    let submissions = workflow::test::plan(&environment, &request, &mut |event| console.progress(&event))?;
    let (quiet, verbose) = (console.args.quiet, console.args.verbose);
    let mut is_first = true;
    rounds.depend_on(&environment, &submissions);
    let engine = environment.engine_for(&submissions)?;
    let retried = retry_failures(&engine, &submissions, rounds, console)?;
    let results = judge(&engine, &submissions, &retried, rounds, console, |page, submission, result, is_news| {
        if !std::mem::take(&mut is_first) && !quiet {
            page.blank();
        }
        if !quiet || result.verdict != Verdict::Ac || submissions.len() > 1 {
            let Submission { bench, program, .. } = submission;
            let language = crate::compile::language_of(program, &bench.problem.profile).ok().flatten();
            terminal::heading(page, &bench.problem, program, language.as_deref());
        }
        if is_news {
            terminal::failure(page, result, verbose, &|test| {
                Some(rerun_command(submission, args.target.problem.as_ref(), &flags, test))
            });
        }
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

/// Under `--watch`: judges and shows the tests that failed last time, before any other.
fn retry_failures(
    engine: &Engine<'_>,
    submissions: &[Submission],
    rounds: &Rounds<'_>,
    console: &mut Console<'_>,
) -> Result<Retried> {
    let failed = |submission: &Submission| {
        rounds.failed_tests.get(&(submission.bench.problem.id.clone(), submission.name.clone())).cloned()
    };
    let retried = Retried::of(engine, submissions, failed, &mut |event| console.progress(&event))?;
    let verbose = console.args.verbose;
    for (&index, (_, test)) in &retried.0 {
        console.show(|page| {
            terminal::last_failure(page, (submissions.len() > 1).then_some(&submissions[index].name), test);
            if test.verdict != Verdict::Ac {
                terminal::failed_test(page, test, verbose);
            }
            page.blank();
        });
    }
    Ok(retried)
}

/// `show` is also told whether the failure, if there is one, has yet to be shown.
fn judge(
    engine: &Engine<'_>,
    submissions: &[Submission],
    retried: &Retried,
    rounds: &mut Rounds<'_>,
    console: &mut Console<'_>,
    mut show: impl FnMut(&mut terminal::Page, &Submission, &SubmissionResult, bool),
) -> Result<Vec<SubmissionResult>> {
    let mut results = Vec::new();
    schedule::judge_all(engine, submissions, retried, &mut |event| match event {
        Event::Judged { index, result } => {
            let failed = result.telling_test().filter(|_| result.objection.is_some()).map(|test| &test.name);
            let is_news = retried.0.get(&index).is_none_or(|(_, test)| Some(&test.name) != failed);
            console.show(|page| show(page, &submissions[index], &result, is_news));
            let key = (result.problem.clone(), result.submission.clone());
            match failed {
                Some(test) => drop(rounds.failed_tests.insert(key, test.clone())),
                None if result.verdict == Verdict::Ce => {}
                None => drop(rounds.failed_tests.remove(&key)),
            }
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

fn rerun_command(submission: &Submission, problem: Option<&PathBuf>, flags: &[String], test: &str) -> String {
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
    words.extend_from_slice(flags);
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
