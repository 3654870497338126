//! `grader list` shows the problems under the given paths, or the tests and the side files of a source.

use std::path::Path;

use super::cli::flags::PathArgs;
use super::cli::{Console, ExitStatus};
use crate::base::{Result, files};
use crate::judge::environment::{Environment, Options};
use crate::load::{ProblemLocation, SideFiles, contest};
use crate::model::ProblemSummary;
use crate::report::json::{Body, ProblemJson, SourceJson};
use crate::report::terminal;

pub const EXAMPLES: &str = "\
Examples:
  grader list ~/problems --format json
  grader list c.cpp                 the tests that this source is judged on";

pub fn execute(args: &PathArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let first = contest::locate(&args.paths[0]);
    let environment = Environment::open(&[&first], Options::default(), console)?;
    if args.paths.len() == 1 && first.is_file() && environment.settings.default_profile().language_of(&first).is_some()
    {
        return list_for_source(&first, console);
    }
    let problems = environment.loader().summaries(&args.paths);
    if !problems.is_empty() {
        console.show(|page| terminal::problems(page, &problems));
    }
    console.show_json(|| Body::List { problems: problems.iter().map(ProblemJson::new).collect(), source: None });
    Ok(ExitStatus::AsExpected)
}

fn list_for_source(source: &Path, console: &Console<'_>) -> Result<ExitStatus> {
    let environment = Environment::for_submissions(&[source.to_owned()], None, Options::default(), console)?;
    let loader = environment.loader();
    let location =
        loader.infer_problem(Some(source))?.unwrap_or_else(|| ProblemLocation::of_future_tests(Some(source)));
    let problem = loader.load(&location)?;
    let summary = [ProblemSummary::from(problem.clone())];
    console.show(|page| {
        terminal::problems(page, &summary);
        terminal::tests_of(page, &problem);
    });
    console.show_json(|| Body::List {
        problems: summary.iter().map(ProblemJson::new).collect(),
        source: Some(SourceJson::new(&problem, &SideFiles::within(source, &problem), &|file| {
            files::is_inside(file, environment.cache.root())
        })),
    });
    Ok(ExitStatus::AsExpected)
}
