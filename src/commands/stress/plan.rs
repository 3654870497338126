//! Turns the options of `grader stress` into the problem and the programs that the search uses.

use std::path::Path;
use std::sync::Arc;

use crate::base::{Diagnostic, Diagnostics, Result, files};
use crate::commands::cli::submissions::identifying_file;
use crate::judge::PreparedProblem;
use crate::judge::environment::{Environment, time_limit};
use crate::judge::schedule::Submission;
use crate::load::{ProblemLocation, SideFile, SideFiles};
use crate::model::{BuildVariant, Helper, Problem, Program};
use crate::search::leniency::compare_as_stated;
use crate::search::{MIN_TIME_FOR_A_BRUTE_FORCE, ShapeUse, StressRequest};

/// `--against` and `--generator` replace the problem's own reference and generators.
pub fn plan(environment: &Environment<'_>, request: &mut StressRequest<'_>, is_alone: bool) -> Result<Submission> {
    let (loader, file) = (environment.loader(), identifying_file(&request.program)?);
    let side_files = file.as_deref().map(SideFiles::of).unwrap_or_default();
    // With a generator or a format, a search can run even if no problem is found.
    let has_inputs = [SideFile::Generator, SideFile::Settings].iter().any(|&it| side_files.files(it).next().is_some());
    let location = if request.problem.is_none() && (request.generator.is_some() || has_inputs) {
        loader.infer_problem(file.as_deref())?.unwrap_or_else(|| ProblemLocation::of_future_tests(file.as_deref()))
    } else {
        loader.choose(request.problem, file.as_deref())?
    };
    let mut problem = time_limit::derive_time_limit(environment, loader.load(&location)?)?;
    if is_alone {
        problem.reference = None;
    } else {
        let side_files = file.as_deref().map(|file| SideFiles::within(file, &problem)).unwrap_or_default();
        fill_in(request, &side_files, &problem, environment.diagnostics)?;
    }
    problem.reference = request.against.first().cloned().or(problem.reference);
    compare_as_stated(&mut problem, &request.program, request.statement, environment.diagnostics);
    if let Some(generator) = &request.generator {
        problem.input.generators = vec![Helper { program: program_at(generator)?, args: vec!["{seed}".to_owned()] }];
    }
    let hash_of = |program: &Program| files::Hash::of_file(program.path()?).ok();
    let submission_hash = hash_of(&request.program);
    let is_a_copy = |other: &&Program| submission_hash.is_some() && hash_of(other) == submission_hash;
    if let Some(copy) =
        problem.reference.iter().chain(&request.against).find(is_a_copy).filter(|_| problem.output.checker.is_none())
    {
        let message =
            format!("the submission and the reference {} are identical, so no wrong answer can be found", copy.name());
        let fault = Diagnostic::error(message);
        let fault = fault.help("pass another solution with --against FILE");
        // A setter may search the problem's own reference for crashes and slow inputs.
        if !request.against.is_empty() {
            return Err(fault.into());
        }
        environment.diagnostics.push(fault.into_warning());
    }
    // Statically linked programs start faster, and these run in every round.
    let generators = problem.input.generators.iter_mut().map(|generator| &mut generator.program);
    generators.chain(&mut problem.reference).for_each(|program| program.variant = BuildVariant::Static);
    environment.check_language(&request.program, &problem)?;
    let mut prepared = PreparedProblem::new(problem);
    prepared.brute_force_time = request.against.first().map(|_| MIN_TIME_FOR_A_BRUTE_FORCE);
    Ok(Submission::new(Arc::new(prepared), request.program.clone()))
}

/// Side files stand in for `--against` and `--generator`, unless the problem has its own.
fn fill_in(
    request: &mut StressRequest<'_>,
    side_files: &SideFiles,
    problem: &Problem,
    diagnostics: &Diagnostics,
) -> Result<()> {
    if request.against.is_empty() && problem.reference.is_none() {
        let brutes = side_files.programs(SideFile::Brute, &problem.run.profile);
        diagnostics.extend(brutes.iter().map(|file| SideFile::Brute.note_of_use(file)));
        request.against = brutes.into_iter().map(Program::file).collect();
    }
    let asks_for_the_format = !request.constraints.is_empty() || matches!(request.shapes, ShapeUse::Only(_));
    if request.generator.is_none() && problem.input.generators.is_empty() && !asks_for_the_format {
        request.generator = side_files.program(SideFile::Generator, &problem.run.helper_profile)?;
        diagnostics.extend(request.generator.iter().map(|file| SideFile::Generator.note_of_use(file)));
    }
    Ok(())
}

/// Fails if the path is missing or is a folder.
pub fn program_at(path: &Path) -> Result<Program> {
    let program = Program::file(files::absolute(path));
    identifying_file(&program).map(|_| program)
}
