//! `grader explain` runs the problem's explainer: a program that prints how the right answer to an input is reached.

use std::path::PathBuf;

use clap::Args;

use super::cli::flags::JudgingArgs;
use super::cli::{Console, ExitStatus};
use crate::base::{Diagnostic, Result, files};
use crate::judge::environment::Environment;
use crate::report::json::Body;
use crate::report::terminal;

pub const EXAMPLES: &str = "\
Examples:
  echo 1 2 2 4 0 | grader explain -p ddr";

#[derive(Args)]
pub struct ExplainArgs {
    /// An input file, or - for standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// A problem's folder, id or alias [default: the problem that contains the input or this folder]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

pub fn execute(args: &ExplainArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let environment = Environment::open(&[files::working_folder()], args.judging.options(), console)?;
    let problem = environment.problem_of_input(args.problem.as_deref(), Some(&args.input))?;
    let Some(explainer) = problem.explainer.clone() else {
        let help =
            "name a program in problem.toml that reads an input and prints an explanation: explainer = \"explain.py\"";
        return Err(Diagnostic::error("this problem has no explainer").in_file(&problem.source).help(help).into());
    };
    let (engine, prepared) = environment.prepare_one(problem)?;
    let worker = &mut engine.worker();
    console.prompt_for(&args.input, "an input");
    let input = prepared.read_valid_user_input(worker, &args.input)?;
    let explanation = prepared.explain(worker, &explainer, &input)?;
    console.show(|page| explanation.lines().for_each(|line| page.line([terminal::plain(line)])));
    console.show_json(|| Body::Explain { explanation: &explanation });
    Ok(ExitStatus::AsExpected)
}
