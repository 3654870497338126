//! `grader class` grades the submissions of a whole class of students. The grading itself is in `class/`.
//!
//! With `--shard`, a run does only one part (a shard) of the work, and `grader merge` joins the parts.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::class::{self, ClassRequest, Graded, shards};
use crate::cli::console::Console;
use crate::cli::exit_status::ExitStatus;
use crate::cli::flags::{JudgingArgs, ReportArgs};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::exec::SandboxLevel;
use crate::files;
use crate::model::Shard;
use crate::records::Results;
use crate::report::terminal::{self, plain};
use crate::report::{Exporter, handouts};
use crate::setup::Options;
use crate::text::count;

pub const EXAMPLES: &str = "\
Examples:
  grader class students --problems week3 --out grades
  grader class export.zip --problems week3 --out grades --partial-credit
  grader class students --problems week3 --out part2 --shard 2/8";

#[derive(Args)]
pub struct ClassArgs {
    /// A folder or zip with a folder or zip for each student, or a course site's export
    pub students: PathBuf,
    /// A problem, or a folder of them; repeatable
    #[arg(long, value_name = "PATH", required = true)]
    pub problems: Vec<PathBuf>,
    /// Where the results go. A later run with the same folder rejudges only what has changed
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Score a problem that has no test groups by the fraction of its tests passed
    #[arg(long)]
    pub partial_credit: bool,
    /// Let the feedback show hidden tests that fail, and not only samples
    #[arg(long)]
    pub reveal_tests: bool,
    /// Accept a student's source file under any name; only for a single problem
    #[arg(long)]
    pub any_name: bool,
    /// Do the Kth of N equal parts of the work, for `grader merge` to join
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Keep judging after a test fails
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub reports: ReportArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

pub fn execute(args: &ClassArgs, console: &mut Console<'_>) -> Result<ExitStatus> {
    console.reports = requested_reports(&args.reports, &args.out)?;
    console.shows_time_left = true;
    let request = ClassRequest {
        students: files::absolute(&args.students),
        problems: args.problems.iter().map(|path| files::absolute(path)).collect(),
        out: files::absolute(&args.out),
        shard: args.shard,
        partial_credit: args.partial_credit,
        reveals_tests: args.reveal_tests,
        takes_any_name: args.any_name,
    };
    let options = Options {
        sandbox: args.judging.running.sandbox.unwrap_or(SandboxLevel::Strict),
        all: args.all,
        ..args.judging.options()
    };
    let graded = class::grade(&request, options, console.diagnostics, &mut |event| console.progress(&event))?;
    console.end_progress();
    let Some(shard) = args.shard else { return publish(&graded, &request.out, console) };
    shards::write(&request.out, shard, &graded, console.diagnostics)?;
    console.reports.extend(ReportArgs::file(request.out.join("results.json")));
    console.write_reports(Results::OnDisk(&graded.results), &[]);
    let (results, out) = (count(graded.results.filled_slots().count(), "result"), files::display_path(&request.out));
    console.show(|page| {
        page.line([plain(format!(
            "Shard {shard}: {results} in {out}.{} Join the shards with `grader merge`.",
            tests_run_sentence(&graded)
        ))])
    });
    Ok(ExitStatus::AsExpected)
}

/// Returns the files that `--report` asks for. Fails if one of them would overwrite the grades in `out`.
pub fn requested_reports(reports: &ReportArgs, out: &Path) -> Result<Vec<(PathBuf, Exporter)>> {
    match reports.files.iter().find(|(file, _)| files::is_inside(file, &out.join(handouts::GRADES))) {
        Some((file, _)) => Err(Diagnostic::error("this report would replace the grades")
            .in_file(file)
            .help("give it another name")
            .into()),
        None => Ok(reports.files.clone()),
    }
}

/// Writes the grades, the feedback and the reports into `out`, and prints the table of grades.
pub fn publish(graded: &Graded, out: &Path, console: &mut Console<'_>) -> Result<ExitStatus> {
    let results = Results::OnDisk(&graded.results);
    let gradebook = handouts::write(results, out, graded.shared_settings.reveals_tests, console.diagnostics)?;
    console
        .reports
        .extend(["results.json", "report.html"].into_iter().flat_map(|name| ReportArgs::file(out.join(name))));
    console.write_reports(results, &[]);
    let quiet = console.args.quiet;
    console.show(|page| {
        terminal::gradebook(page, &gradebook, quiet);
        page.line([plain(format!(
            "Wrote grades.csv, report.html, results.json and feedback/ into {}/.{}",
            files::display_path(out),
            tests_run_sentence(graded)
        ))]);
    });
    Ok(ExitStatus::AsExpected)
}

/// Returns a sentence on how many tests this run had to judge, or nothing after a merge.
fn tests_run_sentence(graded: &Graded) -> String {
    graded.tests_run.map(|tests| format!(" This run judged {}.", count(tests, "test"))).unwrap_or_default()
}
