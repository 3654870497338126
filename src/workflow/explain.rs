//! `grader explain`: how the right answer comes about.

use std::path::Path;

use super::{Environment, folders_of};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::judge::Bench;

/// `input` is `-` for standard input, which is read only after `before_reading`.
pub fn explain(
    environment: &Environment<'_>,
    asked: Option<&Path>,
    input: &Path,
    before_reading: impl FnOnce(),
) -> Result<String> {
    let problem = environment.problem_of_input(asked, Some(input))?;
    let Some(explainer) = problem.explainer.clone() else {
        let help =
            "name a program in problem.toml that reads an input and prints an explanation: explainer = \"explain.py\"";
        return Err(Diagnostic::error("this problem has no explainer").in_file(&problem.source).help(help).into());
    };
    let (engine, bench) = (environment.engine(folders_of(&problem))?, Bench::new(problem));
    let worker = &mut engine.worker();
    before_reading();
    let input = bench.valid_given(worker, input)?;
    bench.explain(worker, &explainer, &input)
}
