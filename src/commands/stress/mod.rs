//! `grader stress` searches for an input on which a solution fails. The search itself is in `search/`.

mod plan;
mod question;
mod saving;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use self::question::Reply;
use super::cli::flags::{
    CheckerArgs, DebuggingArgs, Format, InputArgs, JudgingArgs, NO_SHAPES, StatementArgs, TargetArgs, parse_shape_use,
};
use super::cli::rerun::{as_argument, command_line, flag_words, path_argument};
use super::cli::{Console, ExitStatus};
use super::watch::{self, WatchState};
use crate::base::units::parse_duration;
use crate::base::{Diagnostic, Result, files, random};
use crate::compile;
use crate::infer::Statement;
use crate::judge::environment::Environment;
use crate::judge::schedule::Submission;
use crate::judge::{Engine, TestData};
use crate::load::contest;
use crate::model::{InputOrigin, Program, Validity};
use crate::report::json::{Body, StressJson};
use crate::report::terminal::{self, Page};
use crate::search::results::StressResult;
use crate::search::{self, ShapeUse, StressOutcome, StressRequest};
use crate::source::Syntax;

pub const EXAMPLES: &str = "\
Examples:
  grader stress sol.cpp
  grader stress sol.cpp --against accepted.py
  grader stress sol.cpp --statement page.html
  grader stress sol.cpp -p 17485
  grader stress sol.cpp --where 'N <= 10' --for 1m --save
  grader stress sol.cpp --against brute.py --generator gen.py";

#[derive(Args)]
pub struct StressArgs {
    /// A source file or an executable
    pub file: PathBuf,
    #[command(flatten)]
    pub target: TargetArgs,
    /// Compare with this accepted solution or brute force instead of the problem's reference solution; repeat it to use only inputs on which they all agree
    #[arg(long, value_name = "FILE")]
    pub against: Vec<PathBuf>,
    /// Compare with no other solution and use no side file's program, so as to look only for timeouts and crashes
    #[arg(long, conflicts_with = "against")]
    pub alone: bool,
    /// Make inputs with this program, which gets a seed as its only argument
    #[arg(long, value_name = "FILE", conflicts_with = "constraints")]
    pub generator: Option<PathBuf>,
    #[command(flatten)]
    pub checker: CheckerArgs,
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub statement: StatementArgs,
    /// Try only inputs of this shape, as in 'N=max,A=falling'; `none` tries only random ones
    #[arg(long, value_hint = clap::ValueHint::Other, value_parser = parse_shape_use, conflicts_with = "generator")]
    pub shape: Option<ShapeUse>,
    /// Pass over the input in this file, which the problem does not allow; repeatable
    #[arg(long, value_name = "FILE")]
    pub exclude: Vec<PathBuf>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub rounds: Option<u32>,
    /// Search for this long [default: 10s, or as long as --rounds take]
    #[arg(long = "for", value_name = "DURATION", value_hint = clap::ValueHint::Other, value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// Keep the counterexample as a test
    #[arg(long)]
    pub save: bool,
    #[command(flatten)]
    pub debugging: DebuggingArgs,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

/// What a command does with a search. `why` does more than `stress`.
pub trait Purpose {
    const STARTS_FROM_TESTS: bool;

    fn show(&self, page: &mut Page, result: &StressResult, request: &StressRequest<'_>);

    /// Runs once the user has settled on the result.
    fn finish(
        &self,
        engine: &Engine<'_>,
        submission: &Submission,
        result: &StressResult,
        console: &Console<'_>,
    ) -> Result<ExitStatus>;
}

impl Purpose for StressArgs {
    const STARTS_FROM_TESTS: bool = false;

    fn show(&self, page: &mut Page, result: &StressResult, request: &StressRequest<'_>) {
        let [repeat, why] = ["stress", "why"].map(|command| repeat_command(command, self, request, result));
        let has_lines = Syntax::of_extension(&files::extension_of(&self.file)).has_a_grammar();
        terminal::stress_result(page, result, &repeat, has_lines.then_some(&*why));
    }

    fn finish(
        &self,
        _: &Engine<'_>,
        _: &Submission,
        result: &StressResult,
        console: &Console<'_>,
    ) -> Result<ExitStatus> {
        console.show_json(|| Body::Stress(Box::new(StressJson::new(result))));
        Ok(ExitStatus::unexpected_if(result.counterexample.is_some()))
    }
}

pub fn execute(args: &StressArgs, purpose: &impl Purpose, console: &Console<'_>) -> Result<ExitStatus> {
    // Standard input can be read only once, so the statement is not read again under `--watch`.
    let statement = console.read_statement(&args.statement)?;
    let paths_to_watch = || vec![contest::locate(&args.file)];
    watch::repeat(&args.debugging, console, paths_to_watch, |console, watch_state| {
        stress_once(args, purpose, statement.as_ref(), console, watch_state)
    })
}

fn stress_once<P: Purpose>(
    args: &StressArgs,
    purpose: &P,
    statement: Option<&Statement>,
    console: &Console<'_>,
    watch_state: &mut WatchState<'_>,
) -> Result<ExitStatus> {
    let file = contest::locate(&args.file);
    let previous_counterexample = watch_state.counterexample.clone();
    let problem_arg = args.target.problem.as_deref();
    let mut options = args.judging.options();
    options.overrides.checker.clone_from(&args.checker.checker);
    let environment = Environment::for_submissions(std::slice::from_ref(&file), problem_arg, options, console)?;
    let mut request = StressRequest {
        program: Program {
            language: args.target.language.clone(),
            variant: args.debugging.variant(),
            ..Program::file(file)
        },
        problem: problem_arg,
        against: args.against.iter().map(|path| plan::program_at(path)).collect::<Result<_>>()?,
        generator: args.generator.clone(),
        constraints: args.input.constraints.clone(),
        excluded_inputs: args.exclude.iter().map(|file| TestData::given(file)?.bytes()).collect::<Result<_>>()?,
        statement,
        seed: args.input.seed.unwrap_or_else(random::fresh_seed),
        shapes: args.shape.clone().unwrap_or(ShapeUse::Steered),
        rounds: args.rounds.map(|rounds| rounds as usize),
        time: args.time,
        previous_counterexample: previous_counterexample.as_ref(),
        starts_from_tests: P::STARTS_FROM_TESTS,
    };
    let submission = plan::plan(&environment, &mut request, args.alone)?;
    watch_state.watch_dependencies(&environment, std::slice::from_ref(&submission));
    let problem = &submission.prepared.problem;
    let engine = environment.engine_for(std::slice::from_ref(&submission))?;
    if !console.args.quiet {
        let language = compile::language_of(&submission.program, &problem.run.profile)?;
        console.show(|page| terminal::heading(page, problem, &submission.program, language.as_deref()));
    }
    let result = search_until_settled(args, purpose, &mut request, &engine, &submission, console)?;
    watch_state.counterexample.clone_from(&result.counterexample);
    purpose.finish(&engine, &submission, &result, console)
}

/// Searches, shows the result, and searches again for as long as the user says that the input is not allowed.
fn search_until_settled(
    args: &StressArgs,
    purpose: &impl Purpose,
    request: &mut StressRequest<'_>,
    engine: &Engine<'_>,
    submission: &Submission,
    console: &Console<'_>,
) -> Result<StressResult> {
    let save = |result: &StressResult| {
        let found = result.counterexample.as_ref().filter(|_| args.save)?;
        saving::save(args, engine, submission, found).map_err(|error| engine.diagnostics.push(error)).ok()?
    };
    loop {
        let mut result = search_once(args, request, engine, submission, console)?;
        let is_in_doubt = result
            .counterexample
            .as_ref()
            .is_some_and(|it| it.is_from_inferred_format && it.validity.doubts().is_some());
        let asks = is_in_doubt && console.can_ask() && !args.debugging.watch && !engine.cancel.is_set();
        if !asks {
            result.saved = save(&result);
        }
        console.show(|page| purpose.show(page, &result, request));
        let (true, Some(found), Some(format)) = (asks, &mut result.counterexample, &result.inferred) else {
            return Ok(result);
        };
        match question::ask_about(&found.failure.input, format, console)? {
            Reply::Forbidden(rule) => {
                request.constraints.extend(rule);
                request.excluded_inputs.push(found.failure.input.clone());
                console.say("");
                continue;
            }
            Reply::Allowed => {
                found.validity = Validity::Allowed;
                console.say(&format!("Then it is a counterexample: {}.", found.failure.result.verdict));
            }
            Reply::Unsure => {}
        }
        if let Some(file) = save(&result) {
            console.say(&format!("Saved as {}", files::display_path(&file)));
        }
        return Ok(result);
    }
}

fn search_once(
    args: &StressArgs,
    request: &StressRequest<'_>,
    engine: &Engine<'_>,
    submission: &Submission,
    console: &Console<'_>,
) -> Result<StressResult> {
    let outcome = search::stress(engine, submission, request)?;
    console.end_progress();
    match outcome {
        StressOutcome::Finished(result) => Ok(*result),
        StressOutcome::CompileError { message, hint } => {
            let verbose = console.args.verbose;
            console.show(|page| terminal::compile_error(page, &message, hint.as_deref(), verbose));
            let error =
                Diagnostic::error("this does not compile, so it cannot be run").in_file(contest::locate(&args.file));
            // The compiler's message was not shown above if the output is JSON, so the error carries it.
            Err(if console.args.format == Format::Text { error } else { error.help(message) }.into())
        }
    }
}

/// Returns the command line that tries the failing input again.
fn repeat_command(command: &str, args: &StressArgs, request: &StressRequest<'_>, result: &StressResult) -> String {
    let (seed, shape) = match &result.origin {
        InputOrigin::Shape(shaped) => (shaped.seed, Some(shaped.shape.to_string())),
        InputOrigin::Seed if args.shape.is_none() => (result.seed, None),
        InputOrigin::Seed | InputOrigin::SeedWithoutShapes { .. } => (result.seed, Some(NO_SHAPES.to_owned())),
    };
    let (rounds, time) = match result.origin {
        InputOrigin::SeedWithoutShapes { rounds: Some(rounds) } => (Some(rounds), None),
        _ => (args.rounds.map(|rounds| rounds as usize), args.time),
    };
    let file_or_stdin = |file: &Path| if file == "-" { "-".to_owned() } else { path_argument(file) };
    let start = vec!["grader".to_owned(), command.to_owned(), path_argument(&args.file)];
    let needs_pypy = result.counterexample.as_ref().is_some_and(|found| found.failure.needs_pypy);
    let flags = [
        ("-p", args.target.problem.as_deref().map(files::display_path).map(as_argument)),
        ("-l", if needs_pypy { Some(search::PYPY.to_owned()) } else { args.target.language.clone() }),
        ("--generator", args.generator.as_deref().map(path_argument)),
        ("--statement", args.statement.file.as_deref().map(file_or_stdin)),
        ("--rounds", rounds.map(|rounds| rounds.to_string())),
        ("--for", time.map(|time| format!("{}s", time.as_secs_f64()))),
        ("--seed", Some(seed.to_string())),
        ("--shape", shape),
    ];
    let constraints = request.constraints.iter().map(|constraint| ("--where", Some(constraint.clone())));
    let against = args.against.iter().map(|path| ("--against", Some(path_argument(path))));
    let excluded = args.exclude.iter().map(|path| ("--exclude", Some(path_argument(path))));
    let flags = flag_words(constraints.chain(against).chain(excluded).chain(flags));
    let alone = Vec::from_iter(args.alone.then(|| "--alone".to_owned()));
    command_line([start, alone, flags, args.checker.rerun_flags(), args.judging.rerun_flags(&args.debugging)].concat())
}
