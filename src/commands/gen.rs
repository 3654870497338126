//! `grader gen` generates and prints one valid input.
//!
//! If the problem neither declares an input format nor names generators, the format is inferred from its samples.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::cli::flags::{InputArgs, JudgingArgs, StatementArgs, parse_shape_use};
use super::cli::{Console, ExitStatus};
use crate::base::{Diagnostic, Result, files, random, text};
use crate::infer::Boldness;
use crate::inputs::Scale;
use crate::judge::environment::Environment;
use crate::model::{DeclaredInput, Problem, Recipe, Test};
use crate::report::json::Body;
use crate::search::ShapeUse;
use crate::search::formats::{gather_evidence, inferred_inputs, narrowed_input, no_format, warn_of_unused_statement};

pub const EXAMPLES: &str = "\
Examples:
  grader gen -p moon-trip-small --seed 7
  grader gen -p 17485 --where 'N == 3' --where 'M <= 5'
  grader gen --shape 'T=min,A=falling'
  grader gen size-full-1 -p ddr     the input of a test";

#[derive(Args)]
pub struct GenArgs {
    /// Print the input of the test with this name, instead of a new one
    #[arg(value_hint = clap::ValueHint::Other, conflicts_with_all = ["seed", "constraints", "largest", "shape", "statement"])]
    pub test: Option<String>,
    /// A problem's folder, id or alias [default: the problem that contains this folder]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub statement: StatementArgs,
    /// Make every size as large as the constraints allow
    #[arg(long)]
    pub largest: bool,
    /// Make a hard input of this shape, as in 'N=max,A=falling'
    #[arg(long, value_hint = clap::ValueHint::Other, value_parser = parse_shape_use)]
    pub shape: Option<ShapeUse>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

/// Makes an input from the format, or else with one of the problem's generators.
fn generate(
    environment: &Environment<'_>,
    problem: Problem,
    format: Option<Arc<DeclaredInput>>,
    seed: u64,
    args: &GenArgs,
) -> Result<Vec<u8>> {
    let scale = if args.largest { Scale::LARGEST } else { Scale::ANY };
    let shape = if let Some(ShapeUse::Only(shape)) = &args.shape { Some(shape.clone()) } else { None };
    let recipe = match (format, problem.input.generators.len() as u64) {
        // With no validator to run, nothing has to be compiled or started.
        (Some(input), _) if problem.input.validators.is_empty() => {
            return Ok(input.generate(seed, scale, shape.as_ref())?);
        }
        (Some(input), _) => Recipe::Declared { input, seed, scale, shape },
        (None, _) if shape.is_some() => return Err(no_format(&problem, "--shape has no variables to apply to").into()),
        // The seed picks the generator. A generator cannot be asked for its largest input.
        (None, count @ 1..) if !scale.is_largest => problem.input.generators[(seed % count) as usize].recipe(seed, 1),
        (None, _) => return Err(no_format(&problem, "there is nothing to make an input from").into()),
    };
    let (engine, prepared) = environment.prepare_one(problem)?;
    let worker = &mut engine.worker();
    let test = Test { name: format!("seed {seed}"), recipe: Some(recipe), ..Test::default() };
    let input = prepared.generate(worker, &test).and_then(|input| prepared.cleaned(worker, &input))?;
    prepared.require_valid(worker, &test, &input)?;
    input.bytes()
}

fn input_of_test(environment: &Environment<'_>, problem: Problem, name: &str) -> Result<Vec<u8>> {
    let names = || problem.tests.iter().map(|test| test.name.as_str());
    let wanted = name.strip_suffix(".in").unwrap_or(name);
    let Some(index) =
        names().position(|own| own == name).or_else(|| names().position(|own| text::fold(own) == text::fold(wanted)))
    else {
        let help = text::closest(name, names()).map_or_else(
            || format!("the tests are {}", text::list(names())),
            |meant| format!("did you mean `{meant}`?"),
        );
        return Err(Diagnostic::error(format!("there is no test `{name}`")).in_file(&problem.source).help(help).into());
    };
    let (engine, prepared) = environment.prepare_one(problem)?;
    prepared.input(&mut engine.worker(), index)?.bytes()
}

pub fn execute(args: &GenArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let environment = Environment::open(&[files::working_folder()], args.judging.options(), console)?;
    let seed = args.input.seed.unwrap_or_else(random::fresh_seed);
    let problem = environment.problem_of_input(args.problem.as_deref(), None)?;
    if let Some(name) = &args.test {
        let input = input_of_test(&environment, problem, name)?;
        console.show_data(&input);
        console.show_json(|| Body::Gen { seed: None, input: String::from_utf8_lossy(&input), inferred_input: None });
        return Ok(ExitStatus::AsExpected);
    }
    let statement = console.read_statement(&args.statement)?;
    warn_of_unused_statement(&problem, statement.as_ref(), console.diagnostics);
    let (format, inferred_input) = if problem.must_infer_inputs() {
        let mut evidence = gather_evidence(&problem, &[], statement.as_ref(), console.diagnostics);
        evidence.wanted.clone_from(&args.input.constraints);
        let inferred = inferred_inputs(&mut evidence, &[Boldness::Likely], &problem, console.diagnostics)?.remove(0);
        let table = inferred.table.to_toml();
        let note = Diagnostic::note(format!("the input format is inferred from {}", text::list(&inferred.sources)));
        // Any other table is the fallback that only varies a sample, and `infer` does not print that one.
        let help = match inferred.boldness {
            Boldness::Likely => "`grader infer --save` keeps this table, for you to correct",
            _ => "this table only varies the values of a sample",
        };
        console.diagnostics.push(note.help(format!("{help}:\n{}", table.trim_end())));
        (Some(inferred.input), Some(table))
    } else {
        (narrowed_input(&problem, &args.input.constraints)?, None)
    };
    let input = generate(&environment, problem, format, seed, args)?;
    console.show_data(&input);
    if args.input.seed.is_none() && std::io::stderr().is_terminal() {
        console.diagnostics.push(Diagnostic::note(format!("--seed {seed} gives this input again")));
    }
    console.show_json(|| Body::Gen { seed: Some(seed), input: String::from_utf8_lossy(&input), inferred_input });
    Ok(ExitStatus::AsExpected)
}
