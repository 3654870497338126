//! `grader export` writes a problem as a package for Kattis or DOMjudge. The work is in `export/`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::judging::judge;
use super::run::submissions_of;
use crate::cli::console::Console;
use crate::cli::exit_status::ExitStatus;
use crate::cli::flags::JudgingArgs;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::export::{self, Destination, ExportRequest, FormatVersion, Judge};
use crate::files;
use crate::report::terminal;
use crate::schedule::Submission;
use crate::setup::{self, Environment, Purpose};
use crate::text::count;
use crate::watch::WatchState;

pub const EXAMPLES: &str = "\
Examples:
  grader export problems/ddr --to kattis --out ddr
  grader export problems/ddr --to domjudge --out ddr.zip
  grader export --to kattis --format-version 2025-09 --out ../ddr.zip --force";

#[derive(Args)]
pub struct ExportArgs {
    /// A problem's folder, id or alias [default: the problem that contains this folder]
    pub problem: Option<PathBuf>,
    /// The judge that the package is for
    #[arg(long, value_name = "JUDGE")]
    pub to: Judge,
    /// The folder to write, or the zip if its name ends in .zip
    #[arg(long, value_name = "PATH")]
    pub out: PathBuf,
    /// The version of the Kattis problem package format
    #[arg(long, value_name = "VERSION", default_value = "legacy")]
    pub format_version: FormatVersion,
    /// Leave out the groups and scores, and accept only what earns all the points
    #[arg(long)]
    pub pass_fail: bool,
    /// Replace the package that is at PATH
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

pub fn execute(args: &ExportArgs, console: &mut Console<'_>) -> Result<ExitStatus> {
    let start = args.problem.as_ref().filter(|path| path.exists()).map(|path| files::absolute(path));
    let start = start.as_deref().unwrap_or(files::working_folder());
    let environment = Environment::open(&[start], args.judging.options(), console.diagnostics)?;
    let problem = environment.problem_of_input(args.problem.as_deref(), None)?;
    let request = ExportRequest { judge: args.to, version: args.format_version, is_pass_fail: args.pass_fail };
    export::check_expressible(&problem, request)?;
    let destination = Destination::new(&args.out, args.force, &problem)?;
    console.diagnostics.extend(setup::unlisted_solutions_warning(&problem));
    let no_tests = Diagnostic::error("this problem has no tests to export").in_file(&problem.source);
    let prepared =
        environment.prepare(vec![problem], Purpose::CheckSolutions, &mut |event| console.progress(&event))?;
    let prepared = prepared.first().ok_or(no_tests)?;

    // A solution's folder in the package depends on its verdicts on all the tests.
    let on_every_test = |submission| Submission { stop_at_failure: false, ..submission };
    let submissions: Vec<Submission> = submissions_of(&environment, prepared).map(on_every_test).collect();
    let engine = environment.engine([&prepared.problem], [])?;
    let results = judge(
        &engine,
        &submissions,
        &Default::default(),
        &mut WatchState::default(),
        console,
        |_, _| {},
        |_, _, _, _| {},
    )?;
    let objections = results.iter().filter_map(|it| Some(format!("{}: {}", it.submission, it.objection.as_ref()?)));
    let objections: Vec<String> = objections.collect();
    if !objections.is_empty() {
        let error = Diagnostic::error(format!("nothing is exported, because of {}", objections.join("; ")));
        return Err(error.in_file(&prepared.problem.source).help("`grader run` shows the details").into());
    } else if console.diagnostics.has_errors() {
        return Ok(ExitStatus::AsExpected);
    }

    let judged: Vec<_> = submissions.iter().map(|submission| submission.program.clone()).zip(results).collect();
    let package = export::export(&engine, prepared, &judged, request, &mut |event| console.progress(&event))?;
    console.end_progress();
    destination.write(&package, args.to, console.diagnostics)?;
    let path = files::display_path(&files::absolute(&args.out));
    console.show(|page| {
        let (tests, solutions) = (count(package.tests, "test"), count(package.solutions.len(), "solution"));
        page.line([terminal::plain(format!("Wrote {path}, with {tests} and {solutions}:"))]);
        package.solutions.iter().for_each(|(_, path)| page.line([terminal::plain(format!("  {path}"))]));
    });
    let solutions: Vec<_> =
        package.solutions.iter().map(|(name, path)| json!({ "name": name, "path": path })).collect();
    console.show_json(|| json!({ "package": { "path": path, "tests": package.tests, "solutions": solutions } }));
    Ok(ExitStatus::AsExpected)
}
