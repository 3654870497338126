//! `grader add` adds one test to a problem, from a pasted input or a file.
//!
//! If the user gives no expected output, the reference (the problem's trusted solution) computes it. If there is no
//! reference either, the input is kept without an answer, to be run and shown.

use std::path::{Path, PathBuf};

use clap::Args;

use super::cli::flags::JudgingArgs;
use super::cli::{Console, ExitStatus, newest_source};
use crate::base::files::{self, display_path};
use crate::base::text::{self, Excerpt};
use crate::base::{Diagnostic, Result, platform};
use crate::judge::environment::Environment;
use crate::judge::{Name, NewTest, TestData};
use crate::load::ProblemLocation;
use crate::model::{Change, Test};
use crate::report::json::Body;
use crate::report::terminal::plain;

pub const EXAMPLES: &str = "\
Examples:
  grader add                        paste an input, then its answer
  grader add big.txt                keep an input with no answer, to be run and shown
  grader add --name sample-2        a sample, which is judged first
  grader add big.txt -p sum         the reference gives the answer";

#[derive(Args)]
pub struct AddArgs {
    /// An input file, or - for standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// The expected output [default: asked for on a terminal, else the reference solution's, else none]
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
    /// The test's name [default: added-1, added-2 and so on]
    #[arg(long)]
    pub name: Option<String>,
    /// A problem's folder, id or alias, a folder of tests, or a source [default: the problem here, else tests/]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

/// Returns the files written, and an excerpt of the answer if the reference computed it.
fn add(environment: &Environment<'_>, args: &AddArgs, console: &Console<'_>) -> Result<(Vec<Change>, Option<Excerpt>)> {
    if let Some(name) = &args.name
        && (name.is_empty() || name.starts_with('.') || name.contains(['/', '\\']) || platform::is_reserved_name(name))
    {
        let error = Diagnostic::error(format!("`{name}` cannot name a test's files"));
        return Err(error.help("use a plain name such as sample-2").into());
    }
    let loader = environment.loader();
    let working_folder = files::working_folder();
    let location = match args.problem.as_deref() {
        Some(folder) if folder.is_dir() && files::children(folder).is_empty() => {
            ProblemLocation::of_tests(files::absolute(folder), 1)
        }
        Some(asked) => loader.choose(Some(asked), None)?,
        None => {
            // The sources in a folder may each have tests of their own.
            let source = newest_source::find(environment, None).filter(|file| files::parent(file) == working_folder);
            let of_source = loader.infer_problem(source.as_deref())?;
            let of_folder = loader.infer_problem(None)?;
            // A bundled problem that the source is merely named like cannot be added to.
            let is_writable = |location: &ProblemLocation| !location.folder.starts_with(environment.cache.root());
            let location = of_source.filter(is_writable).or(of_folder);
            location.unwrap_or_else(|| ProblemLocation::of_future_tests(source.as_deref()))
        }
    };
    let (engine, prepared) = environment.prepare_one(loader.load(&location)?)?;
    let problem = &prepared.problem;
    let worker = &mut engine.worker();
    let name = args.name.as_deref().unwrap_or("the new test");

    let input_is_typed = console.prompt_for(&args.input, "the input");
    // Text that was copied from a web page may hold look-alike characters, such as no-break spaces.
    let warn_of_pasted_characters = |data: &TestData, what: &str| {
        let found = data.bytes().ok().and_then(|bytes| text::pasted_character_in_test(&bytes, what));
        engine.diagnostics.extend(found.filter(|_| !problem.data.binary).map(Diagnostic::warning));
    };
    let (input, description) = prepared.read_user_input(worker, &args.input)?;
    warn_of_pasted_characters(&input, "the input");
    prepared.require_valid_user_input(worker, &args.input, &description, &input)?;
    if input_is_typed && input.size()?.0 == 0 {
        return Err(Diagnostic::error("the input is empty, so no test was added").into());
    }
    let what = if problem.reference.is_some() {
        "the expected output (or nothing, for the reference's)"
    } else {
        "the expected output (or nothing, to only run this input)"
    };
    let asks_for_answer = input_is_typed && problem.uses_answers();
    let given_answer = match args.answer.as_deref().or(asks_for_answer.then_some(Path::new("-"))) {
        Some(path) => {
            let answer_is_typed = console.prompt_for(path, what);
            let answer = prepared.cleaned(worker, &TestData::given(path)?)?;
            warn_of_pasted_characters(&answer, "the expected output");
            // An empty answer counts only if it has a source of its own. Otherwise it means that none was given.
            let may_be_empty = !answer_is_typed && path != args.input;
            (answer.size()?.0 > 0 || may_be_empty).then_some(answer)
        }
        None => None,
    };
    let has_reference = problem.reference.is_some();
    let mut computed_answer = None;
    if given_answer.is_none() && has_reference && problem.uses_answers() {
        prepared.require_trusted_reference(worker)?;
        computed_answer = Some(prepared.solve(worker, &input, |limits| limits, name)?);
    } else if let Some(answer) = given_answer.as_ref().filter(|_| has_reference)
        && let Ok(Some(objection)) = prepared.objection_of_reference(worker, name, &input, answer)
    {
        let help = "`grader regen` replaces it and keeps a copy, unless the test's name starts with `sample`";
        engine.diagnostics.push(Diagnostic::warning(format!("with this answer, {objection}")).help(help));
    }
    let answer = given_answer.as_ref().or(computed_answer.as_ref()).map(TestData::bytes).transpose()?;
    let is_unanswered = answer.is_none() && problem.uses_answers();
    if is_unanswered && input.size()?.0 == 0 {
        return Err(Diagnostic::error("the input is empty and there is no answer, so no test was added").into());
    } else if is_unanswered {
        let note =
            Diagnostic::note("this input has no answer, so `grader test` will run and show it, but not judge it");
        engine.diagnostics.push(note.help("to have it judged, save its answer beside it, with .out in place of .in"));
    }
    let given_name = args.name.as_deref().map(|name| match is_unanswered && !name.contains(Test::UNANSWERED) {
        true => format!("{name}-{}", Test::UNANSWERED),
        false => name.to_owned(),
    });
    let numbered = Name::Numbered(if is_unanswered { Test::UNANSWERED } else { "added" });
    let name = given_name.as_deref().map_or(numbered, Name::Given);
    let test = NewTest { name, input: &input.bytes()?, answer: answer.as_deref() };
    let written = test.save(&engine, problem, working_folder)?;
    let mut known = problem.tests.iter().chain(&problem.unanswered);
    if let Some(twin) = known.find(|test| test.input_file.as_ref() == written.last()) {
        let note = Diagnostic::note(format!("nothing was added, because the test {} is the same", twin.name));
        engine.diagnostics.push(note.in_file(problem.place_of(twin)));
        return Ok((Vec::new(), None));
    }
    let changes = written.into_iter().map(|file| Change::new_file(&problem.id, file)).collect();
    Ok((changes, computed_answer.map(|answer| answer.excerpt()).transpose()?))
}

pub fn execute(args: &AddArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let environment = Environment::open(&[files::working_folder()], args.judging.options(), console)?;
    let (changes, computed_answer) = add(&environment, args, console)?;
    console.show(|page| {
        let written: Vec<String> = changes.iter().rev().map(|change| display_path(&change.file)).collect();
        if !written.is_empty() {
            page.line([plain(format!("Wrote {}.", written.join(" and ")))]);
        }
        if let Some(answer) = &computed_answer {
            page.line([plain("The answer is the reference's:")]);
            page.labelled("", answer.text.lines().take(5));
        }
    });
    console.show_json(|| Body::changes(&changes));
    Ok(ExitStatus::AsExpected)
}
