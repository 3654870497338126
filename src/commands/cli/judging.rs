//! Judges submissions for `run`, `test` and `export`.

use super::{Console, ExitStatus};
use crate::base::Result;
use crate::commands::watch::WatchState;
use crate::commands::watch::retry::Retried;
use crate::events::Event;
use crate::judge::Engine;
use crate::judge::schedule::{self, Submission};
use crate::model::{Counterexample, SubmissionResult, Verdict};
use crate::report::records::Results;

/// Reports each result, once `complete` has added to it. The failed tests are remembered for the next round of
/// `--watch`.
pub fn judge(
    engine: &Engine<'_>,
    submissions: &[Submission],
    retried: &Retried,
    watch_state: &mut WatchState<'_>,
    complete: fn(&Engine<'_>, &Submission, &mut SubmissionResult),
) -> Result<Vec<SubmissionResult>> {
    let mut results = Vec::new();
    schedule::judge_all(engine, submissions, retried, &mut |index, mut result| {
        complete(engine, &submissions[index], &mut result);
        engine.report(Event::Result { index, result: &result });
        let key = (result.problem.clone(), result.submission.clone());
        match result.test_to_show().filter(|_| result.objection.is_some()) {
            Some(failed) => drop(watch_state.failed_tests.insert(key, failed.name.clone())),
            // No test was run, so the earlier failure is still the one to try first.
            None if result.verdict == Verdict::Ce => {}
            None => drop(watch_state.failed_tests.remove(&key)),
        }
        results.push(result);
    })?;
    Ok(results)
}

/// `counterexamples` is either empty or has an entry for each result.
pub fn report_results(
    results: &[SubmissionResult],
    counterexamples: &[Option<Counterexample>],
    console: &Console<'_>,
) -> ExitStatus {
    console.write_reports(Results::InMemory(results), counterexamples);
    ExitStatus::unexpected_if(results.iter().any(|result| result.objection.is_some()))
}
