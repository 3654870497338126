//! Builds the programs that a search needs.

use std::sync::{Arc, OnceLock};

use crate::base::Result;
use crate::compile::{self, Build, Runnable};
use crate::events::Event;
use crate::judge::Worker;
use crate::judge::schedule::{Submission, WorkerPool};
use crate::model::{BuildVariant, Helper, Problem, Program};

enum BuildJob<'a> {
    Submission,
    SanitizedSubmission,
    Reference,
    SanitizedReference,
    CheckerAndInteractor,
    GeneratorOrValidator(&'a Helper),
}

/// Builds all the programs in parallel beforehand, so that compiling does not use up the search's time. Returns the
/// submission's build. `infers_inputs` is true if the search needs the reference with sanitizers too.
pub fn build(
    pool: &mut WorkerPool<'_>,
    submission: &Submission,
    generators: &[Helper],
    infers_inputs: bool,
) -> Result<Build> {
    let (prepared, problem) = (&*submission.prepared, &submission.prepared.problem);
    // The problem's own programs come first, because most include testlib.h and take longest to compile.
    let mut jobs: Vec<BuildJob<'_>> = generators.iter().map(BuildJob::GeneratorOrValidator).collect();
    jobs.extend(infers_inputs.then_some(BuildJob::SanitizedReference));
    jobs.extend([BuildJob::CheckerAndInteractor, BuildJob::Submission]);
    jobs.extend(problem.input.validators.iter().map(BuildJob::GeneratorOrValidator));
    if problem.uses_answers() {
        jobs.push(if problem.lacks_a_reference() { BuildJob::SanitizedSubmission } else { BuildJob::Reference });
    }

    let submission_build = OnceLock::new();
    let total = jobs.len();
    let engine = pool.engine;
    let mut show_progress = |done| engine.report(Event::Progress { done, total, activity: "building" });
    pool.find_first(total, None, &mut show_progress, |worker, index, _| {
        match jobs[index] {
            BuildJob::Submission => {
                let build = submission.build(worker)?;
                let has_compile_error = matches!(build, Build::Refused(_));
                submission_build.get_or_init(|| build);
                // If the submission does not compile, a result is returned, which stops the remaining builds.
                return Ok(has_compile_error.then_some(()));
            }
            BuildJob::SanitizedSubmission => drop(sanitized_build(worker, &submission.program, problem)),
            BuildJob::Reference => drop(prepared.reference(worker)?),
            BuildJob::SanitizedReference => drop(prepared.sanitized_reference(worker)),
            BuildJob::CheckerAndInteractor => prepared.build_checker_and_interactor(worker)?,
            // A generator or validator that does not build is reported when it is first used.
            BuildJob::GeneratorOrValidator(helper) => drop(prepared.helper(worker, &helper.program)),
        }
        Ok(None)
    })?;
    Ok(submission_build.into_inner().expect("no job before the submission's ends the others without an error"))
}

/// Returns `None` if the submission has sanitizers already, or if its language or this machine has none.
pub fn sanitized_build(worker: &mut Worker<'_>, program: &Program, problem: &Problem) -> Option<Arc<Runnable>> {
    let sanitized = Program { variant: BuildVariant::Sanitized, ..program.clone() };
    let has_sanitizers = compile::language_of(&sanitized, &problem.run.profile).ok()??.variant == sanitized.variant;
    if !has_sanitizers || program.variant == sanitized.variant {
        return None;
    }
    match worker.build(&sanitized, &problem.run.profile, false).ok()? {
        Build::Ready(runnable) => Some(runnable),
        Build::Refused(_) => None,
    }
}
