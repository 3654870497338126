//! Judges the submission on the smaller inputs that the shrinker proposes, and says which still fail.

use std::time::{Duration, Instant};

use super::{GUESSES, INPUT_NAME, depends_on_the_answer, is_same_failure};
use crate::base::{Cancel, Error, Result, Size};
use crate::events::Event;
use crate::inputs::Oracle;
use crate::judge::schedule::WorkerPool;
use crate::judge::{Answer, DiffTester, TestData, TrialResult, Warmth, Worker};
use crate::model::{Cause, Failure, Verdict};
use crate::search::hangs::Hangs;

/// The final input is judged again this many times, to check that it fails every time.
const REPEATS: usize = 2;
/// On a smaller input, a program gets this long, and this many times what it took on the original.
const LEAST_TIME: Duration = Duration::from_millis(100);
const TIMES_THE_ORIGINAL: u32 = 4;

/// Keeps the smallest failure so far in `best`.
pub struct Judge<'a, 'e> {
    pub pool: &'a mut WorkerPool<'e>,
    pub tester: DiffTester<'a>,
    pub best: Failure,
    pub on_smaller: &'a dyn Fn(&Failure),
    pub has_validator: bool,
    /// Whether a validator or a format checks every input that is tried.
    pub is_validated: bool,
    pub guess_budget: usize,
    pub warmth: Warmth,
    pub hangs: Hangs,
    /// Set while `best` has come from warm runs. It is the last failure that has not.
    pub last_confirmed: Option<Failure>,
    pub started: Instant,
    pub time: Duration,
    /// An error stops shrinking, and is kept here because the methods of `Oracle` cannot return it.
    pub error: Option<Error>,
}

impl Judge<'_, '_> {
    /// A smaller input should take no longer than the original. One on which a program hangs must not use up the time.
    pub fn shorten_limits(&mut self) {
        let Self { pool, tester, best, .. } = self;
        if best.result.verdict == Verdict::Tle {
            return;
        }
        let in_proportion = |original: Duration| LEAST_TIME + TIMES_THE_ORIGINAL * original;
        let usual = tester.limits.time;
        tester.limits.time = best.result.usage.map_or(usual, |usage| in_proportion(usage.cpu).min(usual));
        let (started, cancel) = (Instant::now(), &pool.engine.cancel);
        let answer = |input: TestData| tester.answer(pool.worker(), INPUT_NAME, &input, cancel);
        if best.expected.is_some() && matches!(TestData::of_bytes(&best.input).and_then(answer), Ok(Answer::Given(_))) {
            let usual = tester.reference_time_limit.unwrap_or(2 * usual);
            tester.reference_time_limit = Some(in_proportion(started.elapsed()).min(usual));
        }
    }

    /// Shrinks with warm runs, and confirms the result with fresh ones. Returns false if shrinking must be done fresh.
    pub fn shrink_warm(&mut self, shrink: impl Fn(&mut Self)) -> bool {
        // A limit is judged only on fresh runs.
        if matches!(self.best.result.cause, Cause::Limit { .. }) {
            return false;
        }
        let guess_budget = self.guess_budget;
        if self.tester.submission.can_run_warm() && guess_budget > 0 {
            self.guess_budget = GUESSES;
        }
        self.warmth = Warmth::ForAll;
        shrink(self);
        (self.warmth, self.guess_budget) = (Warmth::Compared, guess_budget);
        let Some(confirmed) = self.last_confirmed.take() else {
            self.warmth = Warmth::Never;
            return true;
        };
        let smallest = std::mem::replace(&mut self.best, confirmed).input;
        let error = self.error.take();
        let is_confirmed = self.first_failing(&[smallest]).is_some();
        self.warmth = Warmth::Never;
        is_confirmed && error.is_none()
    }

    /// Whether further runs on the best input do not all fail in the same way. The known answer is used, because a
    /// brute force may be too slow to give it again.
    pub fn is_best_flaky(&mut self) -> bool {
        let Self { pool, tester, best, .. } = self;
        let cancel = &pool.engine.cancel;
        let mut fails_again = || -> Result<bool> {
            let answer = match &best.expected {
                Some(expected) => Some(TestData::of_bytes(expected)?),
                None => (!tester.prepared.problem.uses_answers()).then(TestData::empty),
            };
            let input = TestData::of_bytes(&best.input)?;
            Ok(match tester.trial(pool.worker(), INPUT_NAME, &input, answer.as_ref(), cancel)? {
                TrialResult::Failed(failure) => is_same_failure(&best.result, &failure.result),
                TrialResult::Passed { .. } => false,
            })
        };
        (0..REPEATS).any(|_| matches!(fails_again(), Ok(false)))
    }
}

impl Oracle for Judge<'_, '_> {
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Option<usize> {
        let Self { pool, tester, best, has_validator, is_validated, warmth, hangs, started, time, .. } = self;
        let engine = pool.engine;
        let activity = format!("shrinking a {}: {}", best.result.verdict, Size(best.input.len() as u64));
        let mut show_progress = |_| {
            engine.report(Event::Progress {
                done: started.elapsed().min(*time).as_secs() as usize,
                total: time.as_secs() as usize,
                activity: &activity,
            })
        };
        show_progress(0);
        let failure_on = |worker: &mut Worker<'_>, index: usize, cancel: &Cancel| {
            let input = TestData::of_bytes(&inputs[index])?;
            let is_invalid = |worker: &mut _| {
                Ok::<_, Error>(*has_validator && tester.prepared.run_validators(worker, INPUT_NAME, &input)?.is_some())
            };
            // Without a validator or a format, an input counts as valid if the reference can answer it.
            let needs_answer = depends_on_the_answer(&best.result)
                || !*is_validated
                || tester.prepared.problem.output.interactor.is_some();
            let answer = match needs_answer {
                _ if hangs.is_expected_on(&input)? || is_invalid(worker)? => return Ok(None),
                true => match tester.answer(worker, INPUT_NAME, &input, cancel)? {
                    Answer::Given(answer) => Some(answer),
                    Answer::NoReference => None,
                    Answer::ExceededLimits if best.expected.is_none() => None,
                    Answer::ExceededLimits => return hangs.note(&input, true).map(|()| None),
                    Answer::Crashed(_) => return Ok(None),
                },
                false => None,
            };
            let trial = tester.trial(worker, INPUT_NAME, &input, answer.as_ref(), cancel);
            hangs.note(
                &input,
                best.result.verdict != Verdict::Tle && trial.as_ref().is_ok_and(TrialResult::is_a_timeout),
            )?;
            match trial {
                Ok(TrialResult::Failed(failure)) if is_same_failure(&best.result, &failure.result) => {
                    Ok(tester.objection_to(worker, &failure, cancel)?.is_none().then_some(*failure))
                }
                // A checker may give up on an input that breaks the constraints.
                Err(Error::Invalid(_)) if !*is_validated => Ok(None),
                other => other.map(|_| None),
            }
        };
        let search = pool.find_first(inputs.len(), None, &mut show_progress, |worker, index, cancel| {
            let (failure, is_warm) = worker.with_warmth(*warmth, |worker| failure_on(worker, index, cancel));
            Ok(failure?.map(|failure| (failure, is_warm)))
        });
        let search = search.map_err(|error| self.error = Some(error)).ok()?;
        // The failure keeps the name of the test or round on which it was first found.
        let (mut failure, is_warm) = search.found?;
        failure.result.name.clone_from(&self.best.result.name);
        failure.needs_pypy = self.best.needs_pypy;
        let previous = std::mem::replace(&mut self.best, failure);
        if is_warm {
            self.last_confirmed.get_or_insert(previous);
        } else {
            self.last_confirmed = None;
            (self.on_smaller)(&self.best);
        }
        Some(search.tried - 1)
    }

    fn parallelism(&self) -> usize {
        self.pool.engine.jobs
    }

    fn guess_budget(&self) -> usize {
        self.guess_budget
    }

    fn is_exhausted(&self) -> bool {
        self.error.is_some() || self.pool.engine.cancel.is_set() || self.started.elapsed() >= self.time
    }
}
