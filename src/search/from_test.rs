//! Finds a small counterexample after `grader test` has seen a submission fail on a test. If the problem declares an
//! input format, some small random inputs are tried first. The one that failed is shrunk, or else the test's input.

use std::time::Duration;

use super::building::build;
use super::engine::{DEFAULT_TIME, Search, ShapeUse};
use super::goals::FindFailure;
use super::goals::failure::failure_on_test;
use super::shrinking::{Shrinking, ShrinkingFormat};
use super::sources::InputSource;
use super::steering::Budget;
use crate::base::{Diagnostic, Result, Size};
use crate::compile::Build;
use crate::events::Event;
use crate::inputs::levels;
use crate::judge::schedule::{Submission, WorkerPool};
use crate::judge::{DiffTester, Engine};
use crate::model::{Counterexample, SubmissionResult, Verdict};

/// `test` searches this long for a small failing input. Without `--shrink`, shrinking then gets twice as long.
const BRIEF_SEARCH_TIME: Duration = Duration::from_secs(1);
const BRIEF_SEARCH_ROUNDS: usize = 200;
/// An input up to this size can be read at a glance, so it is shrunk only with `--shrink`.
const SMALL_INPUT: Size = Size(120);
/// Without `--shrink`, a counterexample of more bytes than this is not shown.
const MAX_SHOWN_BYTES: usize = 2000;

/// Looks for a smaller input on which a submission fails in the same way as on its failed test.
///
/// `was_asked` means that `--shrink` was given. Without it, shrinking is brief, and is skipped if the submission
/// exceeded a limit or if the problem has no input format or validator.
pub fn shrink_failed_test(
    engine: &Engine<'_>,
    submission: &Submission,
    result: &SubmissionResult,
    was_asked: bool,
) -> Result<Option<Counterexample>> {
    let problem = &submission.prepared.problem;
    let is_within_limits = |verdict: Verdict| matches!(verdict, Verdict::Wa | Verdict::Pe | Verdict::Pa | Verdict::Re);
    let Some(failed) = result.deciding_test() else { return Ok(None) };
    let original_size = match &failed.evidence {
        Some(it) if was_asked || (it.input.size > SMALL_INPUT && is_within_limits(failed.verdict)) => it.input.size.0,
        _ => return Ok(None),
    };
    let Some(index) = problem.tests.iter().position(|test| test.name == failed.name) else { return Ok(None) };
    if problem.lacks_a_reference() {
        let note = Diagnostic::note("there is no reference to shrink the failing test against")
            .help("use `grader stress` with --against FILE");
        if was_asked {
            engine.diagnostics.push(note);
        }
        return Ok(None);
    } else if !problem.can_validate_inputs() && !was_asked {
        return Ok(None);
    }
    let pool = &mut WorkerPool::new(engine);
    let Build::Ready(runnable) = build(pool, submission, &[], false)? else { return Ok(None) };
    let tester = DiffTester::new(&submission.prepared, runnable, None);
    let mut show_progress =
        |_| engine.report(Event::Progress { done: 0, total: 1, activity: "looking for a small counterexample" });
    let mut failure = None;
    if let Some(input) = problem.input.declared.clone() {
        let source = InputSource::Declared(input, levels::small_scale);
        let mut goal = FindFailure::new(tester.clone(), &submission.program);
        goal.must_resemble = Some(failed);
        let budget = Budget { time: Some(BRIEF_SEARCH_TIME), rounds: Some(BRIEF_SEARCH_ROUNDS) };
        let mut search = Search::new(&submission.prepared, source, 0, ShapeUse::Never);
        failure = search.run(pool, &goal, budget, &mut show_progress)?.found;
    }
    if failure.is_none() {
        failure = failure_on_test(pool.worker(), &tester, index, &engine.cancel)?;
    }
    // The quickest test gives an estimate of the submission's start-up time.
    let quickest = result.tests.iter().filter_map(|test| Some(test.usage?.cpu)).min().unwrap_or_default();
    let unknown = ShrinkingFormat::Unknown { program: Some(&submission.program), statement: None, valid_inputs: &[] };
    let format = problem.input.declared.as_ref().map_or(unknown, |it| ShrinkingFormat::Declared(&it.format));
    let time = if was_asked { DEFAULT_TIME } else { 2 * BRIEF_SEARCH_TIME };
    let shrinking = Shrinking { tester: &tester, format, startup: quickest.min(tester.limits.time / 10), time };
    let found = failure.map(|failure| shrinking.counterexample(pool, failure)).transpose()?;
    let found = found.filter(|found| (found.failure.input.len() as u64) < original_size);
    if !was_asked && found.as_ref().is_some_and(|found| found.failure.input.len() > MAX_SHOWN_BYTES) {
        let note = Diagnostic::note("the brief automatic search found no small counterexample");
        engine.diagnostics.push(note.help("try --shrink, or `grader stress`"));
        return Ok(None);
    }
    Ok(found)
}
