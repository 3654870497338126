//! Builds the programs for `grader stress`, and infers its formats. `hunt` runs the rounds, and `outcome` does the rest.
//!
//! A round generates one input and judges the submission on it against the reference solution. With `--against`, the
//! reference is assumed to be a brute force, which may be too slow for some inputs.

use std::time::{Duration, Instant};

use super::building::build;
use super::engine::{DEFAULT_TIME, Search, ShapeUse};
use super::follow_up::{FollowUp, Inputs};
use super::formats::{gather_evidence, inferred_inputs, narrowed_input, no_format, warn_of_unused_statement};
use super::goals::FindFailure;
use super::hunt::Hunt;
use super::inferred::InferredFormats;
use super::leniency::check_comparable;
use super::outcome::{FinishedSearch, StressRequest};
use super::results::StressResult;
use super::sources::InputSource;
use super::steering::Budget;
use crate::base::{Error, Result};
use crate::compile::{Build, CompileError};
use crate::infer::Boldness;
use crate::inputs::levels;
use crate::judge::schedule::{Submission, WorkerPool};
use crate::judge::{DiffTester, Engine, PreparedProblem};
use crate::model::{Problem, Program};

/// On each input, a brute force gets a tenth of the search's time, but at least this long.
pub const MIN_TIME_FOR_A_BRUTE_FORCE: Duration = Duration::from_secs(1);

pub enum StressOutcome {
    Finished(Box<StressResult>),
    CompileError { message: String, hint: Option<String> },
}

/// Searches for a counterexample until one is found, or until the requested time or rounds are used up.
pub fn stress(engine: &Engine<'_>, submission: &Submission, request: &StressRequest<'_>) -> Result<StressOutcome> {
    let (prepared, problem) = (&*submission.prepared, &submission.prepared.problem);
    let pool = &mut WorkerPool::new(engine);
    let inferred = problem.must_infer_inputs().then(|| infer(engine, submission, request)).transpose()?;
    let declared = if inferred.is_some() { None } else { narrowed_input(problem, &request.constraints)? };
    let source = match (&inferred, declared.clone().filter(|_| request.generator.is_none())) {
        (Some(formats), _) => InputSource::Inferred(formats.all[0].clone(), levels::small_scale),
        (None, Some(input)) => InputSource::Declared(input, levels::scale),
        (None, None) => InputSource::Generators(problem.input.generators.clone()),
    };
    if let ShapeUse::Only(shape) = &request.shapes {
        let format = source.format().ok_or_else(|| no_format(problem, "--shape has no variables to apply to"))?;
        format.check_shape(shape)?;
    }
    warn_of_unused_statement(problem, request.statement, engine.diagnostics);
    let time = request.time.or(request.rounds.is_none().then_some(DEFAULT_TIME));
    let reference_time_limit =
        request.against.first().map(|_| MIN_TIME_FOR_A_BRUTE_FORCE.max(time.unwrap_or_default() / 10));
    let generators = if let InputSource::Generators(all) = &source { &all[..] } else { &[] };
    let tester = match build(pool, submission, generators, inferred.is_some())? {
        Build::Ready(runnable) => DiffTester::new(prepared, runnable, reference_time_limit),
        Build::Refused(CompileError { message, hint, .. }) => return Ok(StressOutcome::CompileError { message, hint }),
    };

    prepared.require_trusted_reference(pool.worker())?;

    let others = other_references(pool, prepared, request)?;
    let tester = DiffTester { other_references: &others, excluded_inputs: &request.excluded_inputs, ..tester };

    let mut hunt = Hunt {
        request,
        search: Search::new(prepared, source, request.seed, request.shapes.clone()),
        goal: FindFailure::new(tester, &submission.program),
        inferred,
        budget: Budget { time, rounds: request.rounds },
        tried: 0,
    };
    let started = Instant::now();
    let finding = hunt.run(pool).map_err(|error| with_seed(error, request.seed))?;
    if let Some(finding) = &finding {
        check_comparable(problem, &submission.program, request.statement, &finding.failure)?;
    }
    let (elapsed, tally) = (started.elapsed(), std::mem::take(&mut *hunt.goal.tally()));
    let used = finding.as_ref().and_then(|finding| finding.format.clone());
    let finished =
        FinishedSearch { submission, hunt: &hunt, tally, elapsed, declared: declared.as_ref().map(|it| &it.format) };
    let mut result = finished.result(pool, finding)?;
    let inputs = match (&hunt.inferred, declared.clone().filter(|_| request.generator.is_none())) {
        (Some(formats), _) => {
            let input = result.counterexample.as_ref().map(|found| &found.failure.input[..]);
            Inputs::Inferred(Box::new(formats.for_following_up(used.as_ref().unwrap_or(formats.likeliest()), input)))
        }
        (None, declared) => declared.map_or(Inputs::FromGenerators, Inputs::Declared),
    };
    let sanitized_reference = hunt.goal.tester.sanitized_reference.clone();
    let usual_answers = hunt.goal.tester.usual_answers.clone();
    result.follow_up = FollowUp {
        inputs,
        seed: request.seed,
        reference_time_limit,
        sanitized_reference,
        usual_answers,
        other_references: others,
        excluded_inputs: request.excluded_inputs.clone(),
    };
    Ok(StressOutcome::Finished(Box::new(result)))
}

fn infer(engine: &Engine<'_>, submission: &Submission, request: &StressRequest<'_>) -> Result<InferredFormats> {
    let problem = &submission.prepared.problem;
    let programs: Vec<&Program> = request.against.iter().skip(1).chain([&submission.program]).collect();
    let mut evidence = gather_evidence(problem, &programs, request.statement, engine.diagnostics);
    evidence.wanted = request.constraints.clone();
    let boldness = match request.shapes {
        ShapeUse::Only(_) => &[Boldness::Likely][..],
        _ => &[Boldness::Cautious, Boldness::Likely, Boldness::Bold],
    };
    let mut formats = inferred_inputs(&mut evidence, boldness, problem, engine.diagnostics)?;
    formats.dedup_by(|later, earlier| {
        later.table.to_toml() == earlier.table.to_toml() && earlier.boldness != Boldness::Cautious
    });
    Ok(InferredFormats { evidence, all: formats, reference_time: Duration::ZERO })
}

/// Returns the problem once more for each solution of `--against` but the first. Each must pass the samples.
fn other_references(
    pool: &mut WorkerPool<'_>,
    prepared: &PreparedProblem,
    request: &StressRequest<'_>,
) -> Result<Vec<PreparedProblem>> {
    let with_reference = |program: &Program| {
        let mut other = PreparedProblem::new(Problem { reference: Some(program.clone()), ..prepared.problem.clone() });
        other.brute_force_time = prepared.brute_force_time;
        other.reference(pool.worker())?;
        other.require_trusted_reference(pool.worker()).map(|()| other)
    };
    request.against.iter().skip(1).map(with_reference).collect()
}

/// Adds the seed to an error from one of the problem's programs, so that the user can repeat the search.
pub fn with_seed(error: Error, seed: u64) -> Error {
    let Error::Invalid(mut fault) = error else { return error };
    fault.message += &format!("; --seed {seed} repeats this search");
    Error::Invalid(fault)
}
