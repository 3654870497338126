//! Chooses which inputs `grader stress` tries in which order, and which failure it settles for.
//!
//! The first failure is not always the one to show. A TLE may hide a wrong answer, and where the format is inferred, an
//! input that may be invalid is worth less than one that is known to be valid.

use std::time::{Duration, Instant};

use super::engine::{Search, ShapeUse};
use super::formats::InferredInput;
use super::goals::FindFailure;
use super::goals::failure::failure_on_test;
use super::goals::failure::timeouts::WithPypy;
use super::inferred::{self, InferredFormats};
use super::leniency::check_comparable;
use super::outcome::StressRequest;
use super::steering::Budget;
use crate::base::{Diagnostic, Error, Result};
use crate::events::Event;
use crate::infer::Sample;
use crate::judge::schedule::{Searched, WorkerPool};
use crate::judge::{Engine, Worker};
use crate::model::{Failure, Verdict};

/// Before a search with an inferred format, both programs run on at most this many samples.
const MAX_SAMPLES_JUDGED: usize = 8;

pub struct Hunt<'a> {
    pub request: &'a StressRequest<'a>,
    pub search: Search<'a>,
    pub goal: FindFailure<'a>,
    pub inferred: Option<InferredFormats>,
    pub budget: Budget,
    /// The rounds so far.
    pub tried: usize,
}

pub struct Finding {
    pub failure: Failure,
    /// The inferred format that made the input, if one did.
    pub format: Option<InferredInput>,
    /// The TLE that came first, if the search went on and found another failure.
    pub earlier_timeout: Option<Failure>,
    /// The time that PyPy takes on the first input that was too slow for CPython, if it passes that.
    pub time_with_pypy: Option<Duration>,
}

impl Hunt<'_> {
    pub fn run(&mut self, pool: &mut WorkerPool<'_>) -> Result<Option<Finding>> {
        show_progress(pool.engine, self.budget)(0);
        if let Some(previous) = self.request.previous_counterexample
            && let Some(failure) = self.goal.retry(pool.worker(), &previous.failure)?
        {
            // An input that was made from a guess is no surer for having failed before.
            let inferred = self.inferred.as_ref().filter(|_| previous.is_from_inferred_format);
            return Ok(Some(Finding::of(failure, inferred.map(|formats| formats.likeliest().clone()))));
        }
        let mut finding = self.first_failure(pool)?;
        // A counterexample from the problem's own tests stands, whatever the validator thinks of the random inputs.
        self.goal.tally().has_seen_a_valid_input |= finding.is_some();
        self.goal.report_rejections(pool.worker(), &self.search.source)?;
        let Some(found) = &mut finding else { return Ok(None) };
        // What has been found is still shown if the further search fails or is interrupted.
        match self.look_past_a_timeout(pool, found).and_then(|()| self.look_for_a_surer_input(pool, found)) {
            Ok(()) | Err(Error::Cancelled) => {}
            Err(error) => pool.engine.diagnostics.push(Diagnostic::from(error).into_warning()),
        }
        Ok(finding)
    }

    /// Tries the samples, random inputs and the problem's tests.
    fn first_failure(&mut self, pool: &mut WorkerPool<'_>) -> Result<Option<Finding>> {
        let (prepared, request) = (self.goal.tester.prepared, self.request);
        let tests = &prepared.problem.tests;
        if let Some(inferred) = &mut self.inferred {
            let index_of = |sample: &Sample| tests.iter().position(|test| test.name == sample.name);
            let samples: Vec<usize> =
                inferred.evidence.samples.iter().filter_map(index_of).take(MAX_SAMPLES_JUDGED).collect();
            self.goal.tester.sanitized_reference = prepared.sanitized_reference(pool.worker());
            inferred.reference_time = inferred::learn_from_reference(pool, &mut self.goal.tester, &samples)?;
            if let Some(finding) = self.on_tests(pool, &samples, &mut |_| {})? {
                return Ok(Some(finding));
            }
        }
        if request.starts_from_tests
            && request.constraints.is_empty()
            && let Some(finding) = self.on_all_tests(pool)?
        {
            return Ok(Some(finding));
        }
        let finding = self.in_rounds(pool, self.budget)?;
        let is_default_search = request.against.is_empty()
            && request.generator.is_none()
            && request.constraints.is_empty()
            && request.rounds.is_none()
            && !matches!(request.shapes, ShapeUse::Only(_));
        if finding.is_some() || !is_default_search || request.starts_from_tests {
            return Ok(finding);
        }
        // Try the problem's own tests too, so that a program which fails one of them is not reported as passing.
        self.on_all_tests(pool)
    }

    fn on_all_tests(&self, pool: &mut WorkerPool<'_>) -> Result<Option<Finding>> {
        let (engine, total) = (pool.engine, self.goal.tester.prepared.problem.tests.len());
        let mut on_tick =
            |done| engine.report(Event::Progress { done, total, activity: "judging the problem's tests" });
        self.on_tests(pool, &Vec::from_iter(0..total), &mut on_tick)
    }

    fn on_tests(
        &self,
        pool: &mut WorkerPool<'_>,
        tests: &[usize],
        on_tick: &mut dyn FnMut(usize),
    ) -> Result<Option<Finding>> {
        let judge = |worker: &mut Worker<'_>, at: usize, cancel: &_| {
            failure_on_test(worker, &self.goal.tester, tests[at], cancel)
        };
        Ok(pool.find_first(tests.len(), None, on_tick, judge)?.found.map(|failure| Finding::of(failure, None)))
    }

    fn in_rounds(&mut self, pool: &mut WorkerPool<'_>, budget: Budget) -> Result<Option<Finding>> {
        let on_tick = &mut show_progress(pool.engine, budget);
        let searched = match &self.inferred {
            Some(inferred) => inferred.search(pool, &mut self.search, &mut self.goal, budget, on_tick)?,
            None => {
                self.search.start_steering(budget);
                self.search.run(pool, &self.goal, budget, on_tick)?
            }
        };
        Ok(self.finding_of(searched))
    }

    fn finding_of(&mut self, searched: Searched<Failure>) -> Option<Finding> {
        self.tried += searched.tried;
        Some(Finding::of(searched.found?, self.search.source.inferred().cloned()))
    }

    fn look_past_a_timeout(&mut self, pool: &mut WorkerPool<'_>, found: &mut Finding) -> Result<()> {
        if found.failure.result.verdict != Verdict::Tle {
            return Ok(());
        }
        pool.engine.report(Event::Counterexample { failure: &found.failure });
        match self.goal.try_pypy(pool.worker(), &found.failure)? {
            WithPypy::Passes { cpu } => found.time_with_pypy = Some(cpu),
            WithPypy::AnswersWrongly(failure) if self.goal.has_a_valid_input(pool.worker(), &failure)? => {
                self.check_comparable(&failure)?;
                found.earlier_timeout = Some(std::mem::replace(&mut found.failure, *failure));
                return Ok(());
            }
            _ => {}
        }
        let problem = &self.goal.tester.prepared.problem;
        let can_find_a_wrong_answer = !problem.lacks_a_reference() || problem.output.checks_without_an_answer;
        if !can_find_a_wrong_answer || matches!(self.request.shapes, ShapeUse::Only(_)) {
            return Ok(());
        }
        self.goal.pass_over_timeouts();
        let Budget { time, rounds } = self.budget;
        let budget =
            Budget { time: time.map(|time| time / 2), rounds: rounds.map(|all| all.saturating_sub(self.tried)) };
        if let Some(Finding { failure, format, .. }) = self.in_rounds(pool, budget)? {
            self.check_comparable(&failure)?;
            found.earlier_timeout = Some(std::mem::replace(&mut found.failure, failure));
            found.format = format;
        }
        Ok(())
    }

    /// A difference that the statement may allow must not replace a failure that is certain.
    fn check_comparable(&self, failure: &Failure) -> Result<()> {
        check_comparable(&self.goal.tester.prepared.problem, &self.request.program, self.request.statement, failure)
    }

    fn look_for_a_surer_input(&mut self, pool: &mut WorkerPool<'_>, found: &mut Finding) -> Result<()> {
        let Some((inferred, used)) = self.inferred.as_ref().zip(found.format.as_ref()) else { return Ok(()) };
        // Small inputs that resemble the samples do not time out.
        let is_settled = inferred.confirms(&found.failure.input)
            || self.goal.tester.prepared.problem.can_validate_inputs()
            || found.failure.result.verdict == Verdict::Tle
            || matches!(self.request.shapes, ShapeUse::Only(_));
        if is_settled {
            return Ok(());
        }
        let engine = pool.engine;
        let mut on_tick =
            |_| engine.report(Event::Progress { done: 0, total: 1, activity: "looking for a surer counterexample" });
        let searched = inferred.search_for_a_surer_input(used, pool, &mut self.search, &mut self.goal, &mut on_tick)?;
        if let Some(surer) = self.finding_of(searched).filter(|surer| surer.failure.result.verdict != Verdict::Tle) {
            if found.failure.result.verdict != Verdict::Wa {
                self.check_comparable(&surer.failure)?;
            }
            (found.failure, found.format) = (surer.failure, surer.format);
        }
        Ok(())
    }
}

impl Finding {
    fn of(failure: Failure, format: Option<InferredInput>) -> Self {
        Self { failure, format, earlier_timeout: None, time_with_pypy: None }
    }
}

fn show_progress(engine: &Engine<'_>, budget: Budget) -> impl FnMut(usize) {
    let started = Instant::now();
    move |rounds| {
        let (elapsed_ms, max_ms) =
            (started.elapsed().as_millis() as u64, budget.time.map(|time| time.as_millis() as u64));
        engine.report(Event::Search { rounds, elapsed_ms, max_rounds: budget.rounds, max_ms });
    }
}
