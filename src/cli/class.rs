//! `class` and `merge`.

use std::path::{Path, PathBuf};

use super::Ending;
use super::args::{ClassArgs, MergeArgs};
use super::console::Console;
use super::flags::ReportArgs;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::exec::Level;
use crate::files;
use crate::records::Results;
use crate::report::terminal::{self, plain};
use crate::report::{Exporter, handouts};
use crate::text::count;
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
    shards::write(&request.out, shard, &graded, console.diagnostics)?;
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
    match reports.files.iter().find(|(file, _)| files::lies_in(file, &out.join(handouts::GRADES))) {
        Some((file, _)) => Err(Diagnostic::error("this report would replace the grades")
            .in_file(file)
            .help("give it another name")
            .into()),
        None => Ok(reports.files.clone()),
    }
}

fn publish(graded: &Graded, out: &Path, console: &mut Console<'_>) -> Result<Ending> {
    let results = Results::Spooled(&graded.results);
    let gradebook = handouts::write(results, out, graded.terms.reveals_tests, console.diagnostics)?;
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
