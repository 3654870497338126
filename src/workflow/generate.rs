//! `grader gen`: one valid input.

use std::path::Path;
use std::sync::Arc;

use super::{Environment, folders_of};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::inputs::Scale;
use crate::judge::Bench;
use crate::model::{DeclaredInput, Problem, Quote, Recipe, Test};

pub fn generate(
    environment: &Environment<'_>,
    asked: Option<&Path>,
    constraints: &[String],
    seed: u64,
    scale: Scale,
) -> Result<Vec<u8>> {
    let problem = environment.problem_of_input(asked, None)?;
    let recipe = match (narrowed_input(&problem, constraints)?, problem.generators.len() as u64) {
        (Some(input), _) if problem.validators.is_empty() => return Ok(input.generate(seed, scale)?),
        (Some(input), _) => Recipe::Declared { input, seed, scale },
        (None, count @ 1..) if !scale.is_largest => problem.generators[(seed % count) as usize].recipe(seed, 1),
        (None, _) => return Err(no_format(&problem, "there is nothing to make an input from").into()),
    };
    let (engine, bench) = (environment.engine(folders_of(&problem))?, Bench::new(problem));
    let (worker, test) =
        (&mut engine.worker(), Test { name: format!("seed {seed}"), recipe: Some(recipe), ..Test::default() });
    let input = bench.generate(worker, &test).and_then(|input| bench.cleaned(worker, &input))?;
    bench.require_valid(worker, &test, &input)?;
    input.bytes()
}

/// The problem's format, with the constraints of `--where`.
pub fn narrowed_input(problem: &Problem, constraints: &[String]) -> Result<Option<Arc<DeclaredInput>>> {
    let quotes = constraints.iter().map(|text| Quote { text: text.clone(), source: None }).collect();
    match &problem.input {
        Some(input) => Ok(Some(input.narrowed(quotes)?)),
        None if constraints.is_empty() => Ok(None),
        None => Err(no_format(problem, "--where has no names to refer to").into()),
    }
}

fn no_format(problem: &Problem, consequence: &str) -> Diagnostic {
    Diagnostic::error(format!("this problem declares no input format, so {consequence}"))
        .in_file(&problem.source)
        .help("add an [input] table to problem.toml")
}
