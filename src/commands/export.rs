//! `grader export` writes a problem as a package for Kattis or DOMjudge. The work is in `export/`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::cli::flags::JudgingArgs;
use super::cli::judging::judge;
use super::cli::{Console, ExitStatus};
use super::run::submissions_of;
use super::watch::WatchState;
use crate::base::text::{self, count};
use crate::base::{Diagnostic, Error, Level, Result, files};
use crate::export::{self, Destination, ExportRequest, FormatVersion, Judge};
use crate::judge::environment::{Environment, Purpose};
use crate::judge::schedule::Submission;
use crate::model::Problem;
use crate::report::json::{Body, PackageJson};
use crate::report::terminal;

pub const EXAMPLES: &str = "\
Examples:
  grader export problems/ddr --to kattis --out ddr
  grader export problems/ddr --to domjudge --out ddr.zip
  grader export --to kattis --format-version 2025-09 --out ../ddr.zip --force
  grader export contest --to domjudge --out packages";

#[derive(Args)]
pub struct ExportArgs {
    /// A problem's folder, id or alias, or a folder of problems [default: this folder]
    pub problem: Option<PathBuf>,
    /// The judge that the package is for
    #[arg(long, value_name = "JUDGE")]
    pub to: Judge,
    /// The folder to write, or the zip if its name ends in .zip; for a folder of problems, the folder for all of them
    #[arg(long, value_name = "PATH")]
    pub out: PathBuf,
    /// The version of the Kattis problem package format
    #[arg(long, value_name = "VERSION", default_value = "legacy")]
    pub format_version: FormatVersion,
    /// Leave out the groups and scores, and accept only what earns all the points
    #[arg(long)]
    pub pass_fail: bool,
    /// Replace an earlier export at PATH, unless it has been edited
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

pub fn execute(args: &ExportArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let start = args.problem.as_ref().filter(|path| path.exists()).map(|path| files::absolute(path));
    let start = start.as_deref().unwrap_or(files::working_folder());
    let environment = Environment::open(&[start], args.judging.options(), console)?;
    let is_a_path = args.problem.as_ref().is_none_or(|path| path.exists());
    if !(is_a_path && environment.loader().holds_problems(start)) {
        let problem = environment.problem_of_input(args.problem.as_deref(), None)?;
        let package = export_one(&environment, problem, &args.out, args, console)?;
        console.show_json(|| Body::ExportOne { package });
        return Ok(ExitStatus::AsExpected);
    } else if export::is_named_as_a_zip(&args.out) {
        let error = Diagnostic::error("this folder has problems under it, and each needs a package of its own");
        return Err(error.in_file(start).help("give --out a folder for all of them, or name one problem").into());
    }
    let (mut packages, mut names) = (Vec::new(), Vec::new());
    for problem in environment.loader().load_outside(&[start.to_owned()], &[&files::absolute(&args.out)]) {
        let name = package_name(&problem.id, args.to);
        if names.contains(&name) {
            let error = Diagnostic::error(format!("another problem's package is also called {name}"));
            console.diagnostics.push(error.in_file(&problem.source).help("rename one of their folders"));
            continue;
        }
        match export_one(&environment, problem, &args.out.join(&name), args, console) {
            Ok(package) => packages.push(package),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => console.diagnostics.push(error),
        }
        names.push(name);
    }
    console.show_json(|| Body::ExportMany { packages });
    Ok(ExitStatus::AsExpected)
}

/// DOMjudge imports zips, and Kattis takes only names of lower-case letters and digits.
fn package_name(id: &str, judge: Judge) -> String {
    let plain: String = text::fold(id).chars().filter(char::is_ascii_alphanumeric).collect();
    match judge {
        Judge::Domjudge => format!("{id}.zip"),
        Judge::Kattis if plain.is_empty() => id.to_owned(),
        Judge::Kattis => plain,
    }
}

fn export_one(
    environment: &Environment<'_>,
    problem: Problem,
    out: &Path,
    args: &ExportArgs,
    console: &Console<'_>,
) -> Result<PackageJson> {
    let earlier_diagnostics = console.diagnostics.since(0).len();
    let request = ExportRequest { judge: args.to, version: args.format_version, is_pass_fail: args.pass_fail };
    export::check_expressible(&problem, request)?;
    let destination = Destination::new(out, args.force, &problem, console.diagnostics)?;
    console.diagnostics.extend(super::run::unlisted::unlisted_solutions_warning(&problem));
    let not_exported = Diagnostic::error("this problem is not exported").in_file(&problem.source);
    let prepared = environment.prepare(vec![problem], Purpose::CheckSolutions)?;
    let prepared = prepared.first().ok_or(not_exported.clone())?;

    // A solution's folder in the package depends on its verdicts on all the tests.
    let on_every_test = |submission| Submission { stop_at_failure: false, ..submission };
    let submissions: Vec<Submission> = submissions_of(environment, prepared).map(on_every_test).collect();
    let engine = environment.engine([&prepared.problem], [])?;
    let results = judge(&engine, &submissions, &Default::default(), &mut WatchState::default(), |_, _, _| {})?;
    let objections = results.iter().filter_map(|it| Some(format!("{}: {}", it.submission, it.objection.as_ref()?)));
    let objections: Vec<String> = objections.collect();
    if !objections.is_empty() {
        let error = Diagnostic::error(format!("nothing is exported, because of {}", objections.join("; ")));
        return Err(error.in_file(&prepared.problem.source).help("`grader run` shows the details").into());
    } else if console.diagnostics.since(earlier_diagnostics).iter().any(|it| it.level == Level::Error) {
        return Err(not_exported.into());
    }

    let judged: Vec<_> = submissions.iter().map(|submission| submission.program.clone()).zip(results).collect();
    let package = export::export(&engine, prepared, &judged, request)?;
    console.end_progress();
    destination.write(&package, args.to, console.diagnostics)?;
    let path = files::display_path(&files::absolute(out));
    console.show(|page| {
        let (tests, solutions) = (count(package.tests, "test"), count(package.solutions.len(), "solution"));
        page.line([terminal::plain(format!("Wrote {path}, with {tests} and {solutions}:"))]);
        package.solutions.iter().for_each(|(_, path)| page.line([terminal::plain(format!("  {path}"))]));
        let samples = if package.samples.is_empty() { "none".to_owned() } else { package.samples.join(", ") };
        page.line([terminal::plain(format!("Samples, which contestants will see: {samples}"))]);
        if !package.attachments.is_empty() {
            page.line([terminal::plain(format!("Attachments: {}", package.attachments.join(", ")))]);
        }
    });
    Ok(PackageJson::new(path, package))
}
