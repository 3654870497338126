//! `grader list` shows the problems under the given paths.

use super::cli::flags::PathArgs;
use super::cli::{Console, ExitStatus};
use crate::base::{Result, files};
use crate::judge::environment::{Environment, Options};
use crate::report::json::{Body, ProblemJson};
use crate::report::terminal;

pub const EXAMPLES: &str = "\
Examples:
  grader list ~/problems --format json";

pub fn execute(args: &PathArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let environment = Environment::open(&[&files::absolute(&args.paths[0])], Options::default(), console)?;
    let problems = environment.loader().summaries(&args.paths);
    if !problems.is_empty() {
        console.show(|page| terminal::problems(page, &problems));
    }
    console.show_json(|| Body::List { problems: problems.iter().map(ProblemJson::new).collect() });

    Ok(ExitStatus::AsExpected)
}
