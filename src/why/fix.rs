//! Checks the repairs that pass every example, until one also passes every test and a new search.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Inquiry;
use super::findings::Fix;
use super::trials::Effect;
use crate::base::{Error, Result};
use crate::compile::Runnable;
use crate::events::Event;
use crate::judge::schedule::WorkerPool;
use crate::judge::{Example, Original, Worker, judge_test};
use crate::model::{BuildVariant, Counterexample, Program, Verdict};
use crate::search::{FollowUp, Recheck};

const TIME_FOR_A_SEARCH: Duration = Duration::from_secs(4);
/// A slow brute force answers too few inputs in that time, and gets up to this long.
const TIME_FOR_A_SLOW_SEARCH: Duration = Duration::from_secs(24);
/// No further repair is checked once the checks have taken this long.
const TIME_FOR_ALL: Duration = Duration::from_secs(7);
/// A search of fewer inputs shows too little, unless the problem has no more.
const FEW_INPUTS: usize = 30;

pub struct FixSearch<'a> {
    inquiry: &'a Inquiry<'a>,
    follow_up: &'a FollowUp,
    /// The inputs on which earlier repairs have failed. They rule out most others at little cost.
    refutations: Vec<Example>,
    /// Any change may hide undefined behaviour by luck, as by moving a variable.
    needs_sanitizers: bool,
    time_spent: Duration,
    searches: u64,
    /// Whether a repair has failed on nothing, and was tried on too few inputs.
    pub has_left_one_unchecked: bool,
}

impl<'a> FixSearch<'a> {
    pub fn new(
        inquiry: &'a Inquiry<'a>,
        found: &Counterexample,
        follow_up: &'a FollowUp,
        needs_sanitizers: bool,
    ) -> Self {
        let original = Example {
            input: found.original.clone(),
            answer: found.original_answer.clone(),
            ..inquiry.failing[0].clone()
        };
        Self {
            inquiry,
            follow_up,
            needs_sanitizers,
            refutations: vec![original],
            time_spent: Duration::ZERO,
            searches: 0,
            has_left_one_unchecked: false,
        }
    }

    pub fn first_that_holds(&mut self, pool: &mut WorkerPool<'_>, candidates: &[Effect<'_>]) -> Result<Option<Fix>> {
        for candidate in candidates {
            let started = Instant::now();
            let fix = match self.time_spent < TIME_FOR_ALL {
                true => self.check(pool, candidate),
                false => break,
            };
            self.time_spent += started.elapsed();
            match fix {
                // A checker may give up on what a wrong repair prints.
                Ok(None) | Err(Error::Invalid(_)) => {}
                fix => return fix,
            }
        }
        Ok(None)
    }

    /// It does in a language, or on a machine, that has none.
    fn passes_with_sanitizers(&self, worker: &mut Worker<'_>, source: &str) -> Result<bool> {
        let Inquiry { tester, program, failing, .. } = self.inquiry;
        let has_sanitizers = tester.submission.language().is_some_and(|language| !language.sanitize.is_empty());
        let program = Program { variant: BuildVariant::Sanitized, ..(*program).clone() };
        let original = Original::of(worker.engine, &program, &tester.prepared.problem.run.profile, false);
        let built = original.filter(|_| has_sanitizers).and_then(|it| it.built_as(worker, source.to_owned()).ok()?);
        let Some(tester) = built.map(|built| tester.with_submission(built)) else { return Ok(true) };
        Ok(tester.glance(worker, &tester.submission, &failing[0], tester.limits.time)?.passes)
    }

    /// Also returns whether the problem had no more inputs.
    fn search(&self, pool: &mut WorkerPool<'_>, repaired: &Arc<Runnable>) -> Result<(Recheck, bool)> {
        let mut search_for = |time: Duration| {
            let (started, tester) = (Instant::now(), self.inquiry.tester.with_submission(repaired.clone()));
            let recheck = self.follow_up.recheck(pool, tester, self.inquiry.program, self.searches, time)?;
            Ok((recheck, started.elapsed() < time))
        };
        let (recheck, has_run_out) = search_for(TIME_FOR_A_SEARCH)?;
        let needs_longer = !has_run_out && recheck.failure.is_none() && recheck.compared < FEW_INPUTS;
        let needed = TIME_FOR_A_SEARCH.mul_f64(1.5 * FEW_INPUTS as f64 / recheck.compared.max(1) as f64);
        if needs_longer && needed <= TIME_FOR_A_SLOW_SEARCH { search_for(needed) } else { Ok((recheck, has_run_out)) }
    }

    fn check(&mut self, pool: &mut WorkerPool<'_>, Effect { repair, program, .. }: &Effect<'_>) -> Result<Option<Fix>> {
        let Inquiry { original, tester, .. } = self.inquiry;
        let (engine, prepared) = (pool.engine, tester.prepared);
        engine.report(Event::Progress { done: 0, total: 1, activity: "checking a fix" });
        for (example, program) in self.refutations.iter().rev().zip(program.iter().cycle()) {
            // The shared build is slower than the program, so its timeout proves nothing.
            let run = tester.glance(pool.worker(), program, example, TIME_FOR_A_SEARCH / 10)?;
            if !run.passes && (run.fault != Some(Verdict::Tle) || example.run.fault == run.fault) {
                return Ok(None);
            }
        }
        let source = repair.edit.applied_to(&original.source);
        debug!("checking a repair of line {}: {:?}", repair.line, source.lines().nth(repair.line - 1));
        let Some(repaired) = original.built_as(pool.worker(), source.clone())? else { return Ok(None) };
        let known: Vec<_> = self.inquiry.failing.iter().take(1).chain(&self.refutations).collect();
        let tests = prepared.problem.tests.len();
        let failed = pool.find_first(known.len() + tests, None, &mut |_| {}, |worker, index, cancel| {
            let passes = match known.get(index) {
                Some(example) => tester.glance(worker, &repaired, example, tester.limits.time)?.passes,
                None => {
                    judge_test(worker, prepared, index - known.len(), &repaired, tester.limits, cancel)?.verdict
                        == Verdict::Ac
                }
            };
            Ok((!passes).then_some(()))
        })?;
        if failed.found.is_some() || (self.needs_sanitizers && !self.passes_with_sanitizers(pool.worker(), &source)?) {
            return Ok(None);
        }
        self.searches += 1;
        let (Recheck { failure, compared, shaped, slow_input }, has_run_out_of_inputs) =
            self.search(pool, &repaired)?;
        if let Some(failure) = failure {
            debug!(
                "it gets {} on {:?}",
                failure.result.verdict,
                String::from_utf8_lossy(&failure.input[..failure.input.len().min(80)])
            );
            self.refutations.push(Example::of(&failure));
            return Ok(None);
        }
        // The repair is to blame for being slow only where the program was quick without it.
        if let Some(slow) = &slow_input
            && tester.glance(pool.worker(), &tester.submission, slow, tester.limits.time / 20)?.fault
                != Some(Verdict::Tle)
            && !tester.glance(pool.worker(), &repaired, slow, tester.limits.time)?.passes
        {
            self.refutations.push(slow.clone());
            return Ok(None);
        }
        let is_checked = compared >= FEW_INPUTS || (has_run_out_of_inputs && compared > 0);
        self.has_left_one_unchecked |= !is_checked;
        Ok(is_checked.then(|| Fix {
            line: repair.line,
            before: original.source.text().to_owned(),
            source,
            tests,
            rounds: compared,
            hard_rounds: shaped,
            has_skipped_slow_inputs: slow_input.is_some(),
        }))
    }
}
