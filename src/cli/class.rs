//! `class` and `merge`, and the folder that they fill.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Ending;
use super::args::{ClassArgs, MergeArgs};
use super::console::Console;
use super::flags::ReportArgs;
use crate::diagnostic::Diagnostic;
use crate::error::{Context, Result};
use crate::exec::Level;
use crate::files::{self, PendingWrite};
use crate::model::{Gradebook, SubmissionResult};
use crate::records::Results;
use crate::report::terminal::{self, plain};
use crate::report::{self, Exporter, feedback};
use crate::text::{self, count};
use crate::workflow::Options;
use crate::workflow::class::{self, Graded, Request, shards};

pub fn class(args: &ClassArgs, console: &mut Console<'_>) -> Result<Ending> {
    (console.reports, console.shows_time_left) = (reports_beside(&args.reports, &args.out)?, true);
    let request = Request {
        students: files::absolute(&args.students),
        problems: args.problems.iter().map(|path| files::absolute(path)).collect(),
        out: files::absolute(&args.out),
        shard: args.shard,
        partial_credit: args.partial_credit,
        reveals_tests: args.reveal_tests,
        takes_any_name: args.any_name,
    };
    let options =
        Options { sandbox: args.judging.sandbox.unwrap_or(Level::Strict), all: args.all, ..args.judging.options() };
    let graded = class::grade(&request, options, console.diagnostics, &mut |event| console.progress(&event))?;
    console.end_progress();
    let Some(shard) = args.shard else { return publish(&graded, &request.out, console) };
    shards::write(&request.out, shard, &graded, console.diagnostics.since(0))?;
    console.reports.extend(ReportArgs::file(request.out.join("results.json")));
    console.deliver(Results::Spooled(&graded.results), &[]);
    let (results, out) = (count(graded.results.filled_slots().count(), "result"), files::shown(&request.out));
    console.show(|page| {
        page.line([plain(format!(
            "Shard {shard}: {results} in {out}.{} Join the shards with `grader merge`.",
            effort(&graded)
        ))])
    });
    Ok(Ending::AsExpected)
}

pub fn merge(args: &MergeArgs, console: &mut Console<'_>) -> Result<Ending> {
    console.reports = reports_beside(&args.reports, &args.out)?;
    let (folders, out): (Vec<_>, _) =
        (args.shards.iter().map(|path| files::absolute(path)).collect(), files::absolute(&args.out));
    publish(&shards::merge(&folders, &out, console.diagnostics)?, &out, console)
}

fn reports_beside(reports: &ReportArgs, out: &Path) -> Result<Vec<(PathBuf, Exporter)>> {
    match reports.files.iter().find(|(file, _)| files::lies_in(file, &out.join("grades.csv"))) {
        Some((file, _)) => Err(Diagnostic::error("this report would replace the grades")
            .in_file(file)
            .help("give it another name")
            .into()),
        None => Ok(reports.files.clone()),
    }
}

fn publish(graded: &Graded, out: &Path, console: &mut Console<'_>) -> Result<Ending> {
    let (results, folder) = (Results::Spooled(&graded.results), out.join("feedback"));
    let (mut gradebook, mut taken, mut own) = (Gradebook::default(), HashSet::new(), Vec::<SubmissionResult>::new());
    let mut all = results.iter().peekable();
    while let Some(result) = all.next() {
        let result = result.on_path("read in", out)?.into_owned();
        gradebook.add(&result);
        let student = result.author.as_ref().map(|author| author.student.clone()).unwrap_or_default();
        own.push(result);
        if !matches!(all.peek(), Some(Ok(next)) if next.author.as_ref().is_some_and(|author| author.student == student))
        {
            let text = feedback::feedback(&student, &std::mem::take(&mut own), graded.terms.reveals_tests);
            let file = folder.join(file_name(&student, &mut taken));
            if !std::fs::read(&file).is_ok_and(|old| old == text.as_bytes()) {
                files::write_atomically(&file, text.as_bytes())?;
            }
        }
    }
    // What was written for a student who is gone, or has another name now.
    for stale in files::children(&folder).iter().filter(|file| !taken.contains(&text::fold(&files::name_of(file)))) {
        if stale.is_file() && std::fs::read(stale).is_ok_and(|old| old.ends_with(feedback::SIGNATURE.as_bytes())) {
            std::fs::remove_file(stale).on_path("remove", stale)?;
        }
    }
    PendingWrite::by(&out.join("grades.csv"), |file| report::csv::grades(&gradebook, file))?.commit()?;
    console
        .reports
        .extend(["results.json", "report.html"].into_iter().flat_map(|name| ReportArgs::file(out.join(name))));
    console.deliver(results, &[]);
    let quiet = console.args.quiet;
    console.show(|page| {
        terminal::gradebook(page, &gradebook, quiet);
        page.line([plain(format!(
            "{} has grades.csv, report.html, results.json and feedback/.{}",
            files::shown(out),
            effort(graded)
        ))]);
    });
    Ok(Ending::AsExpected)
}

fn effort(graded: &Graded) -> String {
    graded.tests_run.map(|tests| format!(" This run judged {}.", count(tests, "test"))).unwrap_or_default()
}

/// One that Windows takes too, and that differs from the others by more than letter case.
fn file_name(student: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_control() || "/\\:*?\"<>|".contains(c) { '_' } else { c };
    let stem: String = student.trim_start_matches('.').chars().map(safe).take(60).collect();
    let mut names = (1..).map(|number| {
        if number == 1 && !stem.is_empty() { format!("{stem}.txt") } else { format!("{stem} ({number}).txt") }
    });
    names.find(|name| taken.insert(text::fold(name))).expect("the numbers do not run out")
}
