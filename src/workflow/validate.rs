//! `grader validate`: inputs against the problem's rules.

use std::path::{Path, PathBuf};

use super::{Environment, folders_of};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::judge::{Bench, Worker};
use crate::model::{Event, Validation};
use crate::{files, schedule};

/// With no `inputs`, the problem's own tests.
pub fn validate(
    environment: &Environment<'_>,
    asked: Option<&Path>,
    inputs: &[PathBuf],
    on_event: &mut dyn FnMut(Event<'_>),
) -> Result<Vec<Validation>> {
    let mut problem = environment.problem_of_input(asked, inputs.first().map(PathBuf::as_path))?;
    if !problem.has_rules() && (!inputs.is_empty() || problem.groups.iter().all(|group| group.validator.is_none())) {
        return Err(Diagnostic::error("this problem has no rules to check inputs against")
            .in_file(&problem.source)
            .help("declare an [input] table or name a `validator` in problem.toml")
            .into());
    }
    if inputs.is_empty() {
        let Some(selected) = environment.select_tests(vec![problem])?.pop() else { return Ok(Vec::new()) };
        problem = selected;
    }
    let (engine, bench) = (environment.engine(folders_of(&problem))?, Bench::new(problem));
    let problem = &bench.problem;
    let check = |worker: &mut Worker<'_>, &index: &usize| -> Result<Validation> {
        let (input, fault) = match inputs.get(index) {
            Some(path) => {
                let (input, name) = bench.given(worker, path)?;
                (files::shown(path), bench.fault_in(worker, &name, &input)?.map(|fault| fault.in_file(path)))
            }
            None => {
                let (test, input) = (&problem.tests[index], bench.input(worker, index)?);
                (test.name.clone(), bench.fault_in_test(worker, test, &input)?)
            }
        };
        Ok(Validation { problem: problem.id.clone(), input, fault })
    };
    let indices: Vec<usize> = (0..if inputs.is_empty() { problem.tests.len() } else { inputs.len() }).collect();
    let checked = schedule::map(&engine, &indices, "validating", on_event, check)?;
    Ok(checked
        .into_iter()
        .filter_map(|checked| checked.map_err(|error| environment.diagnostics.push(error)).ok())
        .collect())
}
