//! The commands that work on inputs which are no tests: `stress`, `gen` and `explain`.

use std::io::IsTerminal;
use std::path::Path;

use serde_json::json;

use super::args::{ExplainArgs, GenArgs, StressArgs};
use super::console::Console;
use super::flags::Format;
use super::watch::{self, Rounds};
use super::{Ending, judging};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::inputs::Scale;
use crate::model::Program;
use crate::report::{self, terminal};
use crate::workflow::stress::{Outcome, Request};
use crate::workflow::{self, Environment};
use crate::{compile, files, random};

pub fn stress(args: &StressArgs, console: &mut Console<'_>) -> Result<Ending> {
    watch::repeat(
        &args.looping,
        console,
        || vec![args.file.clone()],
        |console, rounds| stress_once(args, console, rounds),
    )
}

fn stress_once(args: &StressArgs, console: &mut Console<'_>, rounds: &mut Rounds<'_>) -> Result<Ending> {
    let file = files::absolute(&args.file);
    let (asked, options) = (args.target.problem.as_deref(), args.judging.options());
    let environment = Environment::for_submissions(std::slice::from_ref(&file), asked, options, console.diagnostics)?;
    let request = Request {
        program: Program {
            language: args.target.language.clone(),
            variant: args.looping.variant(),
            ..Program::file(file)
        },
        problem: args.target.problem.as_deref(),
        against: args.against.as_deref(),
        generator: args.generator.as_deref(),
        constraints: &args.input.constraints,
        seed: args.input.seed.unwrap_or_else(random::fresh_seed),
        rounds: args.rounds.map(|rounds| rounds as usize),
        time: args.time,
        save: args.save,
        suspect: rounds.counterexample.as_ref(),
    };
    let submission = workflow::stress::plan(&environment, &request, &mut |event| console.progress(&event))?;
    rounds.depend_on(&environment, std::slice::from_ref(&submission));
    let (problem, engine) = (&submission.bench.problem, environment.engine_for(std::slice::from_ref(&submission))?);
    if !console.args.quiet {
        let language = compile::language_of(&submission.program, &problem.profile)?;
        console.show(|page| terminal::heading(page, problem, &submission.program, language.as_deref()));
    }
    let outcome = workflow::stress::stress(&engine, &submission, &request, &mut |event| console.progress(&event))?;
    console.end_progress();
    match outcome {
        Outcome::Stressed(stressed) => {
            console.show(|page| terminal::stressed(page, &stressed, &repeat_command(args, request.seed)));
            console.document(|| report::json::stressed(&stressed));
            rounds.counterexample = stressed.counterexample;
            Ok(Ending::unless(rounds.counterexample.is_some()))
        }
        Outcome::Refused { message, hint } => {
            let verbose = console.args.verbose;
            console.show(|page| terminal::compile_error(page, &message, hint.as_deref(), verbose));
            let fault = Diagnostic::error("this does not compile, so there is nothing to stress")
                .in_file(files::absolute(&args.file));
            Err(if console.args.format == Format::Json { fault.help(message) } else { fault }.into())
        }
    }
}

fn repeat_command(args: &StressArgs, seed: u64) -> String {
    let path = |path: &Path| judging::as_argument(files::shown(&files::absolute(path)));
    let mut words = vec!["grader".to_owned(), "stress".to_owned(), path(&args.file)];
    let flags = [
        ("-p", args.target.problem.as_deref().map(files::shown)),
        ("-l", args.target.language.clone()),
        ("--against", args.against.as_deref().map(path)),
        ("--generator", args.generator.as_deref().map(path)),
        ("--rounds", args.rounds.map(|rounds| rounds.to_string())),
        ("--for", args.time.map(|time| format!("{}s", time.as_secs_f64()))),
        ("--seed", Some(seed.to_string())),
    ];
    let constraints = args.input.constraints.iter().map(|constraint| ("--where", Some(constraint.clone())));
    words.extend(constraints.chain(flags).filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten());
    shell_words::join(words.into_iter().chain(args.judging.flags(&args.looping)))
}

pub fn generate(args: &GenArgs, console: &mut Console<'_>) -> Result<Ending> {
    let environment = Environment::open(&[files::working_folder()], args.judging.options(), console.diagnostics)?;
    let (seed, scale) =
        (args.input.seed.unwrap_or_else(random::fresh_seed), if args.largest { Scale::LARGEST } else { Scale::ANY });
    let input =
        workflow::generate::generate(&environment, args.problem.as_deref(), &args.input.constraints, seed, scale)?;
    console.show_data(&input);
    if args.input.seed.is_none() && std::io::stderr().is_terminal() {
        console.diagnostics.push(Diagnostic::note(format!("--seed {seed} gives this input again")));
    }
    console.document(|| json!({ "seed": seed, "input": String::from_utf8_lossy(&input) }));
    Ok(Ending::AsExpected)
}

pub fn explain(args: &ExplainArgs, console: &mut Console<'_>) -> Result<Ending> {
    let environment = Environment::open(&[files::working_folder()], args.judging.options(), console.diagnostics)?;
    let explanation = workflow::explain::explain(&environment, args.problem.as_deref(), &args.input, || {
        console.prompt_for(&args.input, "an input");
    })?;
    console.show(|page| explanation.lines().for_each(|line| page.line([terminal::plain(line)])));
    console.document(|| json!({ "explanation": explanation }));
    Ok(Ending::AsExpected)
}
