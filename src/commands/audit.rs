//! `grader audit` looks for weaknesses in each problem's tests, checker, validator and time limit.

use std::time::Duration;

use clap::Args;

use super::cli::flags::{JudgingArgs, PathArgs};
use super::cli::{Console, ExitStatus};
use crate::audit::{self, AuditRequest};
use crate::base::units::parse_duration;
use crate::base::{Diagnostic, Error, Result, files};
use crate::judge::PreparedProblem;
use crate::judge::environment::{Environment, Purpose};
use crate::model::AuditResult;
use crate::report::json::{AuditJson, Body};
use crate::report::terminal;

pub const EXAMPLES: &str = "\
Examples:
  grader audit                      every problem under this folder
  grader audit problems/ddr --save  add tests that close the gaps
  grader audit --for 5m --seed 2";

#[derive(Args)]
pub struct AuditArgs {
    #[command(flatten)]
    pub paths: PathArgs,
    /// Add a few tests, with their answers, that close the gaps found
    #[arg(long)]
    pub save: bool,
    /// Search for at most about this long on each problem
    #[arg(long = "for", value_name = "DURATION", value_hint = clap::ValueHint::Other, value_parser = parse_duration, default_value = "1m")]
    pub time: Duration,
    /// Another seed gives other inputs, and tries the mutants in another order
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

pub fn execute(args: &AuditArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let paths = &args.paths.paths;
    let environment = Environment::open(&[&files::absolute(&paths[0])], args.judging.options(), console)?;
    let mut problems = environment.loader().load_all(paths);
    for problem in &mut problems {
        let accepted = problem.solutions.iter().find(|solution| solution.expected.demands_acceptance());
        problem.reference = problem.reference.take().or(accepted.map(|solution| solution.program.clone()));
        console.diagnostics.extend(super::run::unlisted::unlisted_solutions_warning(problem));
    }
    let problems = environment.prepare(problems, Purpose::CheckSolutions)?;
    let request = AuditRequest { seed: args.seed, time: args.time, save: args.save };
    let mut results = Vec::new();
    for prepared in &problems {
        let result = audit_one(&environment, prepared, &request);
        console.end_progress();
        match result {
            Ok(result) => {
                let (verbose, is_first) = (console.args.verbose, results.is_empty());
                console.show(|page| terminal::audit_result(page, &result, is_first, verbose));
                results.push(result);
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => {
                let mut error = Diagnostic::from(error);
                error.file.get_or_insert_with(|| prepared.problem.source.clone());
                console.diagnostics.push(error);
            }
        }
    }
    console.show_json(|| Body::Audit { audits: results.iter().map(AuditJson::new).collect() });
    Ok(ExitStatus::unexpected_if(results.iter().any(|result| !result.weaknesses.is_empty())))
}

fn audit_one(environment: &Environment<'_>, prepared: &PreparedProblem, request: &AuditRequest) -> Result<AuditResult> {
    let problem = &prepared.problem;
    problem.check_supported()?;
    if problem.reference.is_none() {
        let error = Diagnostic::error("this problem cannot be audited, because it has no accepted solution");
        return Err(error.help("name a `reference` in problem.toml").into());
    }
    audit::audit(&environment.engine([problem], [])?, prepared, request)
}
