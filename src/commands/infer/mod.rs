//! `grader infer` works out a problem's `[input]` table from its samples, solutions and statement.

mod fitted_table;
mod saved_table;

use std::path::PathBuf;

use clap::Args;

use self::fitted_table::{FittedTable, infer_fitted_table};
use super::cli::flags::StatementArgs;
use super::cli::submissions::identifying_file;
use super::cli::{Console, ExitStatus};
use crate::base::{Diagnostic, Result, files};
use crate::judge::environment::{Environment, Options};
use crate::model::Program;
use crate::report::json::Body;
use crate::search::formats::gather_evidence;

pub const EXAMPLES: &str = "\
Examples:
  grader infer sol.cpp accepted.py
  grader infer sol.cpp --statement page.html --save";

#[derive(Args)]
pub struct InferArgs {
    /// Solutions that show how the input is read, with the one that you trust most first
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// A problem's folder, id or alias, or a folder or zip of tests [default: found from the first file or this folder]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub statement: StatementArgs,
    /// Add the table to problem.toml, or in a folder of several problems to the first file's NAME_problem.toml
    #[arg(long)]
    pub save: bool,
}

pub fn execute(args: &InferArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let sources: Vec<PathBuf> = args.files.iter().map(|file| files::absolute(file)).collect();
    let programs: Vec<Program> = sources.iter().map(Program::file).collect();
    programs.iter().try_for_each(|program| identifying_file(program).map(drop))?;
    let environment = Environment::for_submissions(&sources, args.problem.as_deref(), Options::default(), console)?;
    let (loader, source) = (environment.loader(), sources.first().map(PathBuf::as_path));
    let location = loader.choose(args.problem.as_deref(), source)?;
    let problem = loader.load(&location)?;
    let source = source.filter(|source| location.takes_side_files_of(source));
    let statement = console.read_statement(&args.statement)?;
    let mut evidence =
        gather_evidence(&problem, &programs.iter().collect::<Vec<_>>(), statement.as_ref(), console.diagnostics);
    let FittedTable { toml: table, unread, objection } =
        infer_fitted_table(&mut evidence, &problem, console.diagnostics)?;
    let saved = match objection {
        Some(objection) => Err(objection.into()),
        None => args.save.then(|| environment.save_table(&problem, source, &table)).transpose(),
    };
    // The table is shown even if it is unfinished or could not be saved.
    console.show_data(table.as_bytes());
    let saved = saved.map_err(|error| console.diagnostics.push(error)).ok().flatten();
    if let Some(file) = &saved {
        let help = "check its guesses: from now on, they count as the problem's constraints";
        console.diagnostics.push(Diagnostic::note("the table is saved").in_file(file).help(help));
    }
    console.show_json(|| Body::Infer {
        input: &table,
        unread: &unread,
        saved: saved.as_deref().map(files::display_path),
    });
    Ok(ExitStatus::AsExpected)
}
