//! Names the suspect lines from examples that are already known, and looks for no fix. A class has many programs to explain.

use std::time::Duration;

use super::Inquiry;
use super::suspects::Evidence;
use super::trials::Trials;
use super::watching::Watcher;
use crate::base::Result;
use crate::diagnose::crash_of;
use crate::judge::schedule::WorkerPool;
use crate::judge::{DiffTester, Example, Original};
use crate::model::{Failure, Program, SuspectLine, Verdict};
use crate::source::Likelihood;

/// Repairs are tried for about `time`.
pub fn suspects_in_brief(
    pool: &mut WorkerPool<'_>,
    program: &Program,
    tester: &DiffTester<'_>,
    failure: &Failure,
    examples: Vec<Example>,
    time: Duration,
) -> Result<Vec<SuspectLine>> {
    let mut evidence = Evidence::default();
    evidence.needs_strong_reasons = true;
    let original = Original::of(pool.engine, program, &tester.prepared.problem.run.profile, false);
    let original = original.filter(|original| original.source.is_parsed());
    evidence.learn_source(program.name(), original.as_ref().map(|it| &it.source), &tester.submission);
    evidence.crash = crash_of(pool.worker(), program, tester, failure)?;
    evidence.is_endless = failure.input.len() <= super::TINY_INPUT;
    let Some(original) = original else { return Ok(evidence.suspects(None)) };
    let (passing, failing) = examples.into_iter().partition(|it| it.run.passes);
    let inquiry = Inquiry::new(program, original, tester.clone(), failure, [failing, passing]);
    if let Some(watcher) = Watcher::build(pool.worker(), &inquiry, None)? {
        evidence.coverage = watcher.coverage(pool)?;
        evidence.wrong_print = watcher.values(pool.worker(), None)?.and_then(|values| values.printed_by);
    }
    if failure.result.verdict != Verdict::Tle {
        let repairs = inquiry.repairs(&evidence);
        let trials = Trials::new(&inquiry, &repairs);
        trials.run(pool, Likelihood::Usual, time)?;
        trials.take_effects().iter().for_each(|effect| evidence.note(effect));
    }
    Ok(evidence.suspects(None))
}
