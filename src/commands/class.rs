//! `grader class` grades a class's submissions. With `--shard`, it does one part, and `grader merge` joins the parts.

use std::path::{Path, PathBuf};

use clap::Args;

use super::cli::flags::{JudgingArgs, ReportArgs};
use super::cli::{Console, ExitStatus};
use crate::base::text::count;
use crate::base::units::show_score;
use crate::base::{Context, Diagnostic, Result, files};
use crate::class::assignment::{Assignment, Download, Points, Renaming, Spelled};
use crate::class::handouts::{self, Handouts};
use crate::class::shard::Shard;
use crate::class::upload::DateAndTime;
use crate::class::{self, ClassRequest, EarlierScores, Graded, LatePenalty, RESULTS_JSON, import, shards, summary};
use crate::report::Exporter;
use crate::report::records::Results;
use crate::report::terminal::{self, plain};

pub const EXAMPLES: &str = "\
Examples:
  grader class students --problems week3 --out grades
  grader class export.zip --problems week3 --out grades --partial-credit --roster gradebook.csv
  grader class late.zip --out grades
  grader class --out grades --audit --save
  grader class --out grades --overrides changes.csv --forget late-penalty
  grader class students --problems week3 --out part2 --shard 2/8";

#[derive(Args)]
pub struct ClassArgs {
    /// A folder or zip with a folder or zip for each student, or a course site's export. It adds to the earlier ones
    #[arg(value_name = "STUDENTS")]
    pub downloads: Vec<PathBuf>,
    /// A problem, or a folder of them; repeatable
    #[arg(long, value_name = "PATH")]
    pub problems: Vec<PathBuf>,
    /// Where the results go. Its assignment.toml remembers the other arguments for later runs
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Switch off a setting that is remembered, as in late-penalty, or drop a download; repeatable
    #[arg(long, value_name = "FLAG", value_hint = clap::ValueHint::Other, allow_hyphen_values = true)]
    pub forget: Vec<String>,
    /// Score a problem that has no test groups by the fraction of its tests passed
    #[arg(long)]
    pub partial_credit: bool,
    /// Let this run's feedback show hidden tests that fail, and not only samples
    #[arg(long)]
    pub reveal_tests: bool,
    /// Look for wrong programs that pass the tests, and group the class's mistakes; this changes no grade
    #[arg(long, conflicts_with = "shard")]
    pub audit: bool,
    /// Add the fewest tests that catch those programs to their problems, for the next run to judge
    #[arg(long, requires = "audit")]
    pub save: bool,
    /// Give each student a small failing input that is no hidden test; this implies --audit
    #[arg(long, conflicts_with = "shard")]
    pub failing_inputs: bool,
    /// Accept a student's source file under any name; only for a single problem
    #[arg(long)]
    pub any_name: bool,
    /// A CSV file of your own changes, with `student` or `mistake`, `problem`, and any of `points`, `comment` and `file`
    #[arg(long, value_name = "FILE")]
    pub overrides: Option<PathBuf>,
    /// Say whose the work under some name is, as in "annie=Ann Lee"; repeatable
    #[arg(long, value_name = "NAME=STUDENT", value_hint = clap::ValueHint::Other)]
    pub rename: Vec<Renaming>,
    /// Leave this name out of the class; repeatable
    #[arg(long, value_name = "NAME", value_hint = clap::ValueHint::Other)]
    pub leave_out: Vec<String>,
    /// Take only this student's work from STUDENTS, given by name or id; repeatable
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
    /// The course site's gradebook as CSV, or a list of students; import.csv then has the grades for that site
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column for this assignment
    #[arg(long, value_name = "TITLE", value_hint = clap::ValueHint::Other)]
    column: Option<String>,
    /// Scale the grades in import.csv to this many points [default: what the roster says]
    #[arg(long, value_name = "POINTS", value_hint = clap::ValueHint::Other)]
    out_of: Option<Points>,
    /// Who is in which group, as Canvas exports it, or a CSV file with `student` and `group`
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
    /// Write the judged sources into sources/PROBLEM/STUDENT/, for JPlag, MOSS or Dolos
    #[arg(long)]
    sources: bool,
    /// Write gradescope/STUDENT/results.json, as Gradescope expects of an autograder
    #[arg(long)]
    gradescope: bool,
}

impl HandoutArgs {
    pub fn assignment(&self) -> Assignment {
        Assignment {
            roster: self.roster.as_deref().map(files::absolute),
            column: self.column.clone().map(Spelled),
            out_of: self.out_of.map(Spelled),
            groups: self.groups.as_deref().map(files::absolute),
            sources: self.sources,
            gradescope: self.gradescope,
            ..Assignment::default()
        }
    }
}

impl ClassArgs {
    fn assignment(&self) -> Assignment {
        let only: Vec<_> = self.only.iter().cloned().map(Spelled).collect();
        let download = |path: &PathBuf| Download { path: files::absolute(path), only: only.clone() };
        let own = Assignment {
            downloads: self.downloads.iter().map(download).collect(),
            problems: self.problems.iter().map(|path| files::absolute(path)).collect(),
            any_name: self.any_name,
            rename: self.rename.iter().cloned().map(Spelled).collect(),
            leave_out: self.leave_out.iter().cloned().map(Spelled).collect(),
            partial_credit: self.partial_credit,
            due: self.due.map(Spelled),
            late_penalty: self.late_penalty.map(Spelled),
            overrides: self.overrides.as_deref().map(files::absolute),
            failing_inputs: self.failing_inputs,
            all: self.all,
            ..Assignment::of_judging_flags(self.judging.options().overrides, self.judging.running.sandbox)
        };
        self.handouts.assignment().updated_by(&own)
    }
}

pub fn execute(args: &ClassArgs, console: &Console<'_>) -> Result<ExitStatus> {
    console.add_reports(requested_reports(&args.reports, &args.out)?);
    console.show_time_left();
    let request = ClassRequest {
        given: args.assignment(),
        forget: args.forget.clone(),
        out: files::absolute(&args.out),
        shard: args.shard,
        jobs: args.judging.options().jobs,
        reveals_tests: args.reveal_tests,
        audits: args.audit || args.failing_inputs,
        saves_tests: args.save,
    };
    if !args.only.is_empty() && args.downloads.is_empty() {
        console
            .diagnostics
            .push(Diagnostic::note("--only chooses from a download, and none is given, so everyone is graded"));
    }
    let graded = class::grade(&request, console)?;
    console.end_progress();
    let Some(shard) = args.shard else { return publish(&graded, &request.out, console) };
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
pub fn publish(graded: &Graded, out: &Path, console: &Console<'_>) -> Result<ExitStatus> {
    let (results, diagnostics, roster) =
        (Results::OnDisk(&graded.results), console.diagnostics, graded.roster.as_ref());
    let gradebook = class::review(results, diagnostics).on_path("read in", out)?;
    let earlier = EarlierScores::read(out);
    let handouts = Handouts {
        reveals_tests: graded.shared_settings.reveals_tests,
        has_sources: graded.assignment.sources,
        has_gradescope_results: graded.assignment.gradescope,
        import: roster.map(|it| import::make(it, &gradebook, earlier.as_ref(), out, diagnostics)).transpose()?,
    };
    let extra_files = handouts::write(results, &gradebook, &handouts, out, diagnostics)?;
    console.add_reports([RESULTS_JSON, handouts::REPORT].into_iter().flat_map(|name| ReportArgs::file(out.join(name))));
    console.write_class_reports(results, &graded.findings);
    let quiet = console.args.quiet;
    console.show(|page| {
        summary::gradebook(page, &gradebook, quiet);
        if let Some(earlier) = &earlier {
            summary::grade_changes(page, &earlier.changes_in(&gradebook));
        }
        terminal::class_findings(page, &graded.findings, quiet);
        if !graded.is_audited && !quiet {
            page.line([plain("To find wrong programs that pass the tests, and to group the mistakes, add --audit.")]);
        }
        let written = [&["grades.csv"], &extra_files[..], &[handouts::REPORT, RESULTS_JSON]].concat().join(", ");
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
