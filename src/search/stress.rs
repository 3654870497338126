//! Builds the programs for `grader stress`, and runs rounds until one fails. `outcome` does the rest.
//!
//! A round generates one input and judges the submission on it against the reference solution. With `--against`, the
//! reference is assumed to be a brute force, which may be too slow for some inputs.

use std::time::{Duration, Instant};

use super::building::build;
use super::engine::{DEFAULT_TIME, Search, ShapeUse};
use super::formats::{
    InferredInput, gather_evidence, inferred_inputs, narrowed_input, no_format, warn_of_unused_statement,
};
use super::goals::FindFailure;
use super::goals::failure::failure_on_test;
use super::inferred;
use super::outcome::{FinishedSearch, StressRequest};
use super::results::StressResult;
use super::sources::InputSource;
use super::steering::Budget;
use crate::base::{Error, Result};
use crate::compile::{Build, CompileError};
use crate::events::Event;
use crate::infer::{Boldness, Evidence, Sample};
use crate::inputs::levels;
use crate::judge::schedule::{Searched, Submission, WorkerPool};
use crate::judge::{DiffTester, Engine, Worker};
use crate::model::Failure;

/// On each input, a brute force gets a tenth of the search's time, but at least this long.
pub const MIN_TIME_FOR_A_BRUTE_FORCE: Duration = Duration::from_secs(1);

/// Before a search with an inferred format, both programs run on at most this many samples.
const MAX_SAMPLES_JUDGED: usize = 8;

pub enum StressOutcome {
    Finished(Box<StressResult>),
    CompileError { message: String, hint: Option<String> },
}

/// Searches for a counterexample until one is found, or until the requested time or rounds are used up.
pub fn stress(engine: &Engine<'_>, submission: &Submission, request: &StressRequest<'_>) -> Result<StressOutcome> {
    let (prepared, problem) = (&*submission.prepared, &submission.prepared.problem);
    let pool = &mut WorkerPool::new(engine);
    let inference = problem.must_infer_inputs().then(|| infer(engine, submission, request)).transpose()?;
    let declared = if inference.is_some() { None } else { narrowed_input(problem, request.constraints)? };
    let source = match (&inference, declared.clone().filter(|_| request.generator.is_none())) {
        (Some((_, formats)), _) => InputSource::Inferred(formats[0].clone(), levels::small_scale),
        (None, Some(input)) => InputSource::Declared(input, levels::scale),
        (None, None) => InputSource::Generators(problem.input.generators.clone()),
    };
    if let ShapeUse::Only(shape) = &request.shapes {
        let format = source.format().ok_or_else(|| no_format(problem, "--shape has no variables to apply to"))?;
        format.check_shape(shape)?;
    }
    warn_of_unused_statement(problem, request.statement, engine.diagnostics);
    let time = request.time.or(request.rounds.is_none().then_some(DEFAULT_TIME));
    let reference_time_limit = request.against.map(|_| MIN_TIME_FOR_A_BRUTE_FORCE.max(time.unwrap_or_default() / 10));
    let generators = if let InputSource::Generators(all) = &source { &all[..] } else { &[] };
    let tester = match build(pool, submission, generators, inference.is_some())? {
        Build::Ready(runnable) => DiffTester::new(prepared, runnable, reference_time_limit),
        Build::Refused(CompileError { message, hint, .. }) => return Ok(StressOutcome::CompileError { message, hint }),
    };

    prepared.require_trusted_reference(pool.worker())?;

    let mut search = Search::new(prepared, source, request.seed, request.shapes.clone());
    let mut goal = FindFailure::new(tester, &submission.program);
    let budget = Budget { time, rounds: request.rounds };
    let started = Instant::now();
    let searched = find_failure(pool, &mut search, &mut goal, request, inference.as_ref(), budget);
    let Searched { tried, found: failure } = searched.map_err(|error| with_seed(error, request.seed))?;
    if let Some(((evidence, _), failure)) = inference.as_ref().zip(failure.as_ref()) {
        inferred::check_comparable(evidence, problem, failure)?;
    }
    let elapsed = started.elapsed();
    let tally = std::mem::take(&mut *goal.tally());
    goal.tester.reference_time_limit = reference_time_limit;
    let cautious_format = inference.as_ref().map(|(_, formats)| &formats[0]);
    let declared = declared.as_ref().map(|declared| &declared.format);
    let (search, goal) = (&search, &goal);
    let finished =
        FinishedSearch { submission, request, search, goal, tally, tried, elapsed, declared, cautious_format };
    Ok(StressOutcome::Finished(Box::new(finished.result(pool, failure)?)))
}

/// Infers the formats to search with, from the most cautious to the boldest.
fn infer(
    engine: &Engine<'_>,
    submission: &Submission,
    request: &StressRequest<'_>,
) -> Result<(Evidence, Vec<InferredInput>)> {
    let problem = &submission.prepared.problem;
    let mut evidence = gather_evidence(problem, &[&submission.program], request.statement, engine.diagnostics);
    evidence.wanted = request.constraints.to_vec();
    let boldness = match request.shapes {
        ShapeUse::Only(_) => &[Boldness::Likely][..],
        _ => &[Boldness::Cautious, Boldness::Likely, Boldness::Bold],
    };
    let mut formats = inferred_inputs(&mut evidence, boldness, problem, engine.diagnostics)?;
    formats.dedup_by(|later, earlier| {
        later.table.to_toml() == earlier.table.to_toml() && earlier.boldness != Boldness::Cautious
    });
    Ok((evidence, formats))
}

/// Tries the previous counterexample, random inputs and the problem's tests, and returns the first failure.
fn find_failure(
    pool: &mut WorkerPool<'_>,
    search: &mut Search<'_>,
    goal: &mut FindFailure<'_>,
    request: &StressRequest<'_>,
    inference: Option<&(Evidence, Vec<InferredInput>)>,
    budget: Budget,
) -> Result<Searched<Failure>> {
    let (prepared, started) = (goal.tester.prepared, Instant::now());
    let tests = &prepared.problem.tests;
    let engine = pool.engine;
    let mut show_progress = |rounds: usize| {
        let elapsed_ms = started.elapsed().as_millis() as u64;
        let max_ms = budget.time.map(|time| time.as_millis() as u64);
        engine.report(Event::Search { rounds, elapsed_ms, max_rounds: budget.rounds, max_ms });
    };
    show_progress(0);
    if let Some(previous) = request.previous_counterexample
        && let Some(failure) = goal.retry(pool.worker(), &previous.failure)?
    {
        return Ok(Searched { tried: 0, found: Some(failure) });
    }
    let mut searched = match inference {
        Some((evidence, formats)) => {
            let index_of = |sample: &Sample| tests.iter().position(|test| test.name == sample.name);
            let samples: Vec<usize> = evidence.samples.iter().filter_map(index_of).take(MAX_SAMPLES_JUDGED).collect();
            goal.tester.sanitized_reference = prepared.sanitized_reference(pool.worker());
            let reference_time = inferred::learn_from_reference(pool, &mut goal.tester, &samples)?;
            let judge = |worker: &mut Worker<'_>, at: usize, cancel: &_| {
                failure_on_test(worker, &goal.tester, samples[at], cancel)
            };
            match pool.find_first(samples.len(), None, &mut |_| {}, judge)?.found {
                Some(failure) => Searched { tried: 0, found: Some(failure) },
                None => inferred::search(pool, search, goal, formats, budget, reference_time, &mut show_progress)?,
            }
        }
        None => {
            search.start_steering(budget);
            search.run(pool, goal, budget, &mut show_progress)?
        }
    };
    let is_default_search = request.against.is_none()
        && request.generator.is_none()
        && request.constraints.is_empty()
        && request.rounds.is_none()
        && !matches!(request.shapes, ShapeUse::Only(_));
    // Try the problem's own tests too, so that a program which fails one of them is not reported as passing.
    if searched.found.is_none() && is_default_search {
        let mut show_progress =
            |done| engine.report(Event::Progress { done, total: tests.len(), activity: "judging the problem's tests" });
        let judge = |worker: &mut Worker<'_>, test, cancel: &_| failure_on_test(worker, &goal.tester, test, cancel);
        searched.found = pool.find_first(tests.len(), None, &mut show_progress, judge)?.found;
    }
    // A counterexample from the problem's own tests stands, whatever the validator thinks of the random inputs.
    goal.tally().has_seen_a_valid_input |= searched.found.is_some();
    goal.report_rejections(pool.worker(), &search.source)?;
    Ok(searched)
}

/// Adds the seed to an error from one of the problem's programs, so that the user can repeat the search.
pub fn with_seed(error: Error, seed: u64) -> Error {
    let Error::Invalid(mut fault) = error else { return error };
    fault.message += &format!("; --seed {seed} repeats this search");
    Error::Invalid(fault)
}
