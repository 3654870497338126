//! Shrinks the inputs on which the audit has seen a program fail, so that the setter can see why it does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Audit;
use crate::base::{Context, Error, Result};
use crate::compile::Runnable;
use crate::inputs::InputFormat;
use crate::judge::schedule::WorkerPool;
use crate::judge::{Answer, DiffTester, NEW_INPUT, TestData, TrialResult};
use crate::model::{Failure, Verdict, Weakness};
use crate::search::{Shrinking, ShrinkingFormat};

/// Shrinking gets this share of the search's time, but each input gets at least `MIN_TIME` while any is left.
pub const SHARE_OF_TIME: f64 = 0.1;
const MIN_TIME: Duration = Duration::from_millis(300);

/// The program that fails on a weakness's input.
pub struct Witness {
    pub program: Arc<Runnable>,
    /// A mutant's failure means something only where the solution that it was made from passes.
    pub original: Option<Arc<Runnable>>,
}

pub fn shrink_all(
    audit: &Audit<'_>,
    format: Option<&InputFormat>,
    found: Vec<(Weakness, Option<Witness>)>,
) -> Result<Vec<Weakness>> {
    let pool = &mut WorkerPool::new(audit.engine);
    let deadline = audit.deadline_after(SHARE_OF_TIME).max(Instant::now() + 2 * MIN_TIME);
    let (mut weaknesses, witnesses): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    // An input that exceeds a limit has to be large.
    let can_be_small = |it: &Weakness| !matches!(it.verdict, None | Some((Verdict::Tle | Verdict::Mle, _)));
    let pairs = weaknesses.iter_mut().zip(&witnesses).filter(|(weakness, _)| can_be_small(weakness));
    let mut pending: Vec<_> = pairs.filter_map(|(weakness, witness)| Some((weakness, witness.as_ref()?))).collect();
    // The largest is taken first, since it is the hardest to read as it is.
    pending.sort_by_key(|(weakness, _)| weakness.input.as_ref().map(|input| input.start.size));
    while let Some((weakness, witness)) = pending.pop()
        && let Some(time_left) = deadline.checked_duration_since(Instant::now())
    {
        let time = (time_left / (pending.len() as u32 + 1)).max(MIN_TIME);
        match smaller_failure(audit, pool, format, weakness, witness, time) {
            Ok(Some(failure)) => {
                weakness.input = Some(audit.keep(&failure.input)?);
                weakness.verdict = Some((failure.result.verdict, failure.result.message));
            }
            // The weakness stands, whatever the problem's programs make of smaller inputs.
            Ok(None) | Err(Error::Invalid(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(weaknesses)
}

fn smaller_failure(
    audit: &Audit<'_>,
    pool: &mut WorkerPool<'_>,
    format: Option<&InputFormat>,
    weakness: &Weakness,
    witness: &Witness,
    time: Duration,
) -> Result<Option<Failure>> {
    let Some(kept) = &weakness.input else { return Ok(None) };
    let input = std::fs::read(&kept.file).on_path("read", &kept.file)?;
    let tester = DiffTester::new(audit.prepared, witness.program.clone(), None);
    let Some(failure) = failure_on(pool, &tester, &input)? else { return Ok(None) };
    let unknown = ShrinkingFormat::Unknown { program: None, statement: None, valid_inputs: &[] };
    let format = format.map_or(unknown, ShrinkingFormat::Declared);
    let startup = failure.result.usage.unwrap_or_default().cpu;
    let shrunk = Shrinking { tester: &tester, format, startup, time }.smallest(pool, failure, &|_| {})?;
    let mut is_sound = !shrunk.is_flaky && audit.prepared.is_valid(pool.worker(), &shrunk.best.input)?;
    if let Some(original) = &witness.original {
        is_sound &= failure_on(pool, &tester.with_submission(original.clone()), &shrunk.best.input)?.is_none();
    }
    Ok(is_sound.then_some(shrunk.best))
}

fn failure_on(pool: &mut WorkerPool<'_>, tester: &DiffTester<'_>, input: &[u8]) -> Result<Option<Failure>> {
    let cancel = &pool.engine.cancel;
    let input = TestData::of_bytes(input)?;
    let answer = match tester.answer(pool.worker(), NEW_INPUT, &input, cancel)? {
        Answer::Given(answer) => Some(answer),
        Answer::NoReference | Answer::ExceededLimits | Answer::Crashed(_) => None,
    };
    Ok(match tester.trial(pool.worker(), NEW_INPUT, &input, answer.as_ref(), cancel)? {
        TrialResult::Failed(failure) => Some(*failure),
        TrialResult::Passed { .. } => None,
    })
}
