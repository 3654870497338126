//! `grader validate` checks inputs against the format that `problem.toml` declares, and with the problem's validators.

use std::path::{Path, PathBuf};

use clap::Args;

use super::cli::flags::JudgingArgs;
use super::cli::{Console, ExitStatus};
use crate::base::{Diagnostic, Result, files};
use crate::judge::environment::{Environment, Options, Purpose};
use crate::judge::{Worker, schedule};
use crate::model::Validation;
use crate::report::json::{Body, ValidationJson};
use crate::report::terminal;

pub const EXAMPLES: &str = "\
Examples:
  grader validate -p ddr            the problem's own tests
  grader validate mine.in -p ddr";

#[derive(Args)]
pub struct ValidateArgs {
    /// Input files, or - for standard input [default: the problem's tests]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// A problem's folder, id or alias [default: the problem that contains the input or this folder]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    /// Only the tests whose names match; repeatable
    #[arg(long, value_name = "GLOB", value_hint = clap::ValueHint::Other)]
    pub only: Vec<String>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

/// Validates the problem's own tests if `inputs` is empty. `problem_arg` is the value of `-p`.
fn validate(environment: &Environment<'_>, problem_arg: Option<&Path>, inputs: &[PathBuf]) -> Result<Vec<Validation>> {
    let problem = environment.problem_of_input(problem_arg, inputs.first().map(PathBuf::as_path))?;
    // A group's validator applies only to the tests in that group, and so never to a file that the user names.
    let has_group_validator = inputs.is_empty() && problem.groups.iter().any(|group| group.validator.is_some());
    if !problem.can_validate_inputs() && !has_group_validator {
        let error = Diagnostic::error("this problem has no rules to check inputs against").in_file(&problem.source);
        return Err(error.help("declare an [input] table or name a `validator` in problem.toml").into());
    }
    let (engine, prepared) = if inputs.is_empty() {
        let Some(prepared) = environment.prepare(vec![problem], Purpose::MaintainTests)?.pop() else {
            return Ok(Vec::new());
        };
        (environment.engine([&prepared.problem], [])?, prepared)
    } else {
        environment.prepare_one(problem).map(|(engine, prepared)| (engine, prepared.into()))?
    };
    let problem = &prepared.problem;
    let check = |worker: &mut Worker<'_>, &index: &usize| -> Result<Validation> {
        let (input, fault) = match inputs.get(index) {
            Some(path) => {
                let (input, name) = prepared.read_user_input(worker, path)?;
                let fault = prepared.validate_input(worker, &name, &input)?;
                (files::display_path(path), fault.map(|fault| fault.in_file(path)))
            }
            None => {
                let (test, input) = (&problem.tests[index], prepared.input(worker, index)?);
                (test.name.clone(), prepared.validate_test(worker, test, &input)?)
            }
        };
        Ok(Validation { problem: problem.id.clone(), input, fault })
    };
    let indices: Vec<usize> = (0..if inputs.is_empty() { problem.tests.len() } else { inputs.len() }).collect();
    let checked = schedule::map(&engine, &indices, "validating", check)?.into_iter();
    Ok(checked.filter_map(|checked| checked.map_err(|error| environment.diagnostics.push(error)).ok()).collect())
}

pub fn execute(args: &ValidateArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let options = Options { only: args.only.clone(), ..args.judging.options() };
    let environment = Environment::open(&[files::working_folder()], options, console)?;
    if args.inputs.iter().any(|input| console.prompt_for(input, "an input")) {
        // The progress bar would overwrite what the user is typing.
        console.hide_progress();
    }
    let validations = validate(&environment, args.problem.as_deref(), &args.inputs)?;
    console.end_progress();
    let verbose = console.args.verbose;
    if !validations.is_empty() {
        console.show(|page| terminal::validations(page, &validations, verbose));
    }
    console.show_json(|| Body::Validate { inputs: validations.iter().map(ValidationJson::new).collect() });
    Ok(ExitStatus::unexpected_if(validations.iter().any(|validation| validation.fault.is_some())))
}
