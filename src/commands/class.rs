//! `grader class` grades a class's submissions. With `--shard`, it does one part, and `grader merge` joins the parts.

use std::path::{Path, PathBuf};

use clap::Args;

use super::cli::flags::{JudgingArgs, ReportArgs};
use super::cli::{Console, ExitStatus};
use crate::base::text::count;
use crate::base::units::show_score;
use crate::base::{Context, Diagnostic, Result, files};
use crate::class::handouts::{self, Handouts};
use crate::class::roster::Roster;
use crate::class::shard::Shard;
use crate::class::upload::DateAndTime;
use crate::class::{
    self, ClassRequest, EarlierScores, Graded, KeptResults, LatePenalty, LatePolicy, RESULTS_JSON, import, shards,
    summary,
};
use crate::exec::SandboxLevel;
use crate::judge::environment::Options;
use crate::report::Exporter;
use crate::report::records::Results;
use crate::report::terminal::plain;

pub const EXAMPLES: &str = "\
Examples:
  grader class students --problems week3 --out grades
  grader class export.zip --problems week3 --out grades --partial-credit --roster gradebook.csv
  grader class export.zip --problems week3 --out grades --overrides changes.csv --only \"Ann Lee\"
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
    /// A CSV file of your own changes, with `student`, `problem`, and any of `points`, `comment` and `file`
    #[arg(long, value_name = "FILE")]
    pub overrides: Option<PathBuf>,
    /// Grade only this student, given by name or id, and keep the others' results; repeatable
    #[arg(long, value_name = "STUDENT", value_hint = clap::ValueHint::Other, conflicts_with = "shard")]
    pub only: Vec<String>,
    /// The deadline, as in "2026-03-01 23:59", for a download that says when each file came in
    #[arg(long, value_name = "TIME", value_hint = clap::ValueHint::Other)]
    pub due: Option<DateAndTime>,
    /// Take this much of its points from late work, as in 10% or 10%/day
    #[arg(long, value_name = "PERCENT", value_hint = clap::ValueHint::Other)]
    pub late_penalty: Option<LatePenalty>,
    /// Do the Kth of N equal parts of the work, for `grader merge` to join
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Keep judging after a test fails
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub handouts: HandoutArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

/// `class` and `merge` share these flags, which ask for more files in the output folder.
#[derive(Args)]
pub struct HandoutArgs {
    /// The course site's gradebook as CSV, or a list of students; it is written to import.csv with the grades filled in
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column for this assignment, if several could be meant
    #[arg(long, value_name = "TITLE", value_hint = clap::ValueHint::Other, requires = "roster")]
    column: Option<String>,
    /// Write the judged sources into sources/PROBLEM/STUDENT/, for JPlag, MOSS or Dolos
    #[arg(long)]
    sources: bool,
    /// Write gradescope/STUDENT/results.json, as Gradescope expects of an autograder
    #[arg(long)]
    gradescope: bool,
}

impl HandoutArgs {
    /// One of the command's `paths` may be named like the assignment's column.
    pub fn read_roster(&self, paths: &[&PathBuf], console: &Console<'_>) -> Result<Option<Roster>> {
        let names: Vec<String> = paths.iter().map(|path| files::stem_of(&files::absolute(path))).collect();
        let read =
            |file: &PathBuf| Roster::read(&files::absolute(file), self.column.as_deref(), &names, console.diagnostics);
        self.roster.as_ref().map(read).transpose()
    }
}

pub fn execute(args: &ClassArgs, console: &Console<'_>) -> Result<ExitStatus> {
    console.add_reports(requested_reports(&args.reports, &args.out)?);
    console.show_time_left();
    let paths: Vec<&PathBuf> = args.problems.iter().chain([&args.students, &args.out]).collect();
    let roster = args.handouts.read_roster(&paths, console)?;
    let request = ClassRequest {
        students: files::absolute(&args.students),
        problems: args.problems.iter().map(|path| files::absolute(path)).collect(),
        out: files::absolute(&args.out),
        shard: args.shard,
        partial_credit: args.partial_credit,
        reveals_tests: args.reveal_tests,
        takes_any_name: args.any_name,
        roster: roster.as_ref(),
        overrides: args.overrides.as_deref().map(files::absolute),
        only: &args.only,
        late_policy: LatePolicy { due: args.due, penalty: args.late_penalty },
    };
    let options = Options {
        sandbox: args.judging.running.sandbox.unwrap_or(SandboxLevel::Strict),
        all: args.all,
        ..args.judging.options()
    };
    let graded = class::grade(&request, options, console)?;
    console.end_progress();
    let Some(shard) = args.shard else {
        return publish(&graded, &request.out, &args.handouts, roster.as_ref(), console);
    };
    shards::write(&request.out, shard, &graded, console.diagnostics)?;
    console.add_reports(ReportArgs::file(request.out.join(RESULTS_JSON)));
    console.write_reports(Results::OnDisk(&graded.results), &[]);
    let results = count(graded.results.filled_slots().count(), "result");
    let out = files::display_path(&request.out);
    let tests_run = tests_run_sentence(&graded);
    console.say(&format!("Shard {shard}: {results} in {out}.{tests_run} Join the shards with `grader merge`."));
    Ok(ExitStatus::AsExpected)
}

/// Fails if a report would overwrite the grades in `out`.
pub fn requested_reports(reports: &ReportArgs, out: &Path) -> Result<Vec<(PathBuf, Exporter)>> {
    let holds_grades =
        |file: &Path| [handouts::GRADES, handouts::IMPORT].iter().any(|it| files::is_inside(file, &out.join(it)));
    if let Some((file, _)) = reports.files.iter().find(|(file, _)| holds_grades(file)) {
        let error = Diagnostic::error("this report would replace the grades").in_file(file);
        return Err(error.help("give it another name").into());
    }
    Ok(reports.files.clone())
}

/// Writes the grades, the feedback and the reports into `out`, and prints the table of grades.
pub fn publish(
    graded: &Graded,
    out: &Path,
    args: &HandoutArgs,
    roster: Option<&Roster>,
    console: &Console<'_>,
) -> Result<ExitStatus> {
    let (results, diagnostics) = (Results::OnDisk(&graded.results), console.diagnostics);
    let gradebook = class::review(results, diagnostics).on_path("read in", out)?;
    let handouts = Handouts {
        reveals_tests: graded.shared_settings.reveals_tests,
        has_sources: args.sources,
        has_gradescope_results: args.gradescope,
        import: roster.map(|roster| import::filled_in(roster, &gradebook, diagnostics)).transpose()?,
    };
    let earlier = EarlierScores::read(out);
    earlier.iter().try_for_each(|earlier| earlier.guard(&gradebook, out, diagnostics))?;
    let extra_files = handouts::write(results, &gradebook, &handouts, out, diagnostics)?;
    diagnostics.extend(KeptResults::write(&graded.results, out)?);
    console.add_reports([RESULTS_JSON, "report.html"].into_iter().flat_map(|name| ReportArgs::file(out.join(name))));
    console.write_reports(results, &[]);
    let quiet = console.args.quiet;
    console.show(|page| {
        summary::gradebook(page, &gradebook, quiet);
        if let Some(earlier) = &earlier {
            summary::grade_changes(page, &earlier.changes_in(&gradebook));
        }
        let written = [&["grades.csv"], &extra_files[..], &["report.html", RESULTS_JSON]].concat().join(", ");
        let folder = files::display_path(out);
        page.line([plain(format!("Wrote {written} and feedback/ into {folder}/.{}", tests_run_sentence(graded)))]);
        if let Some(roster) = roster {
            let scale = roster.maximum.map(|maximum| format!(", out of {}", show_score(maximum))).unwrap_or_default();
            let column = roster.column_title();
            page.line([plain(format!("In import.csv, the grades are in the column `{column}`{scale}."))]);
        }
    });
    Ok(ExitStatus::AsExpected)
}

/// Returns an empty text after a merge, which runs no test.
fn tests_run_sentence(graded: &Graded) -> String {
    graded.tests_run.map(|tests| format!(" This run judged {}.", count(tests, "test"))).unwrap_or_default()
}
