//! This module judges submissions and shows each result as it comes, for `run` and `test`.
//!
//! Under `--watch`, each run of the command is a round. A result has an `objection` if it is not what was expected.

use super::console::Console;
use super::exit_status::ExitStatus;
use crate::base::error::Result;
use crate::commands::watch::WatchState;
use crate::commands::watch::retry::Retried;
use crate::judge::Engine;
use crate::judge::schedule::{self, Submission};
use crate::model::{Event, SubmissionResult, Verdict};
use crate::report::records::Results;
use crate::report::terminal;

/// Under `--watch`, judges and shows the tests that failed in the previous round, before any other test.
pub fn retry_failures(
    engine: &Engine<'_>,
    submissions: &[Submission],
    watch_state: &WatchState<'_>,
    console: &mut Console<'_>,
) -> Result<Retried> {
    let failed_test_of = |submission: &Submission| {
        watch_state.failed_tests.get(&(submission.prepared.problem.id.clone(), submission.name.clone())).cloned()
    };
    let retried = Retried::judge(engine, submissions, failed_test_of, &mut |event| console.progress(&event))?;
    let verbose = console.args.verbose;
    for (&index, (_, test)) in &retried.0 {
        console.show(|page| {
            terminal::retried_test(page, (submissions.len() > 1).then_some(&submissions[index].name), test);
            if test.verdict != Verdict::Ac {
                terminal::failed_test(page, test, verbose);
            }
            page.blank();
        });
    }
    Ok(retried)
}

/// Judges the submissions, shows each result, and remembers the failed tests for the next round of `--watch`.
/// `complete` may add to a result before it is shown. The last argument of `show` is false if `retry_failures` has
/// already shown this failure.
pub fn judge(
    engine: &Engine<'_>,
    submissions: &[Submission],
    retried: &Retried,
    watch_state: &mut WatchState<'_>,
    console: &mut Console<'_>,
    mut complete: impl FnMut(&Submission, &mut SubmissionResult),
    mut show: impl FnMut(&mut terminal::Page, &Submission, &SubmissionResult, bool),
) -> Result<Vec<SubmissionResult>> {
    let mut results = Vec::new();
    schedule::judge_all(engine, submissions, retried, &mut |event| match event {
        Event::Judged { index, mut result } => {
            complete(&submissions[index], &mut result);
            let failed = result.test_to_show().filter(|_| result.objection.is_some()).map(|test| &test.name);
            let is_new_failure = retried.0.get(&index).is_none_or(|(_, test)| Some(&test.name) != failed);
            console.show(|page| show(page, &submissions[index], &result, is_new_failure));
            let key = (result.problem.clone(), result.submission.clone());
            match failed {
                Some(test) => drop(watch_state.failed_tests.insert(key, test.clone())),
                // No test was run, so the earlier failure is still the one to try first.
                None if result.verdict == Verdict::Ce => {}
                None => drop(watch_state.failed_tests.remove(&key)),
            }
            results.push(result);
        }
        progress => console.progress(&progress),
    })?;
    console.end_progress();
    Ok(results)
}

/// Writes the reports and the JSON document, and returns `Unexpected` if any result has an objection.
pub fn report_results(results: &[SubmissionResult], console: &mut Console<'_>) -> ExitStatus {
    console.write_reports(Results::InMemory(results), &[]);
    ExitStatus::unexpected_if(results.iter().any(|result| result.objection.is_some()))
}
