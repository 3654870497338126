//! `grader run`: every problem's reference and listed solutions, against their expected verdicts.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Environment, timing};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::judge::Bench;
use crate::model::{Event, Expectation, Program, Solution};
use crate::schedule::Submission;

pub fn plan(
    environment: &Environment<'_>,
    paths: &[PathBuf],
    on_event: &mut dyn FnMut(Event<'_>),
) -> Result<Vec<Submission>> {
    let timed =
        environment.loader().load_all(paths).into_iter().map(|problem| timing::settle(environment, problem, on_event));
    let problems = environment.select_tests(timed.collect::<Result<_>>()?)?;
    let nothing_at_all = problems.iter().all(|problem| problem.reference.is_none() && problem.solutions.is_empty());
    let mut submissions = Vec::new();
    for problem in problems {
        let is_listed = |program: &_| problem.solutions.iter().any(|solution| solution.program == *program);
        let reference = problem
            .reference
            .clone()
            .filter(|program| !is_listed(program))
            .map(|program| Solution { program, expected: Expectation::accepted() });
        let solutions: Vec<Solution> = reference.into_iter().chain(problem.solutions.iter().cloned()).collect();
        if solutions.is_empty() {
            let complain = if nothing_at_all { Diagnostic::error } else { Diagnostic::warning };
            environment.diagnostics.push(
                complain("this problem has no solution to judge")
                    .in_file(&problem.source)
                    .help("name a `reference` or list [solutions], or use `grader test FILE`"),
            );
        }
        let bench = Arc::new(Bench::validating(problem));
        submissions.extend(solutions.into_iter().map(|Solution { program, expected }| Submission {
            name: bench.problem.name_of(&program),
            bench: bench.clone(),
            program: Program { variant: environment.options.variant, ..program },
            // Some of the tests say nothing of a score.
            expected: if environment.options.only.is_empty() {
                expected
            } else {
                Expectation { score: None, groups: Default::default(), rules: Vec::new(), ..expected }
            },
            stop_at_failure: !environment.options.all,
            is_problems_own: true,
        }));
    }
    Ok(submissions)
}
