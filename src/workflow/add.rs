//! `grader add`: one more test, from a pasted input.

use std::path::Path;

use super::new_test::{Name, NewTest};
use super::{Environment, folders_of};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::files;
use crate::judge::{Bench, Data};
use crate::load::Site;
use crate::model::Change;
use crate::text::{self, Excerpt};

pub struct Request<'a> {
    pub problem: Option<&'a Path>,
    pub input: &'a Path,
    pub answer: Option<&'a Path>,
    pub name: Option<&'a str>,
}

/// Also gives the answer, if the reference made it. `prompt` asks for a text, and says whether someone is there to type it.
pub fn add(
    environment: &Environment<'_>,
    request: &Request<'_>,
    mut prompt: impl FnMut(&Path, &str) -> bool,
) -> Result<(Vec<Change>, Option<Excerpt>)> {
    if let Some(name) =
        request.name.filter(|name| name.is_empty() || name.starts_with('.') || name.contains(['/', '\\']))
    {
        return Err(Diagnostic::error(format!("`{name}` cannot name a test's files"))
            .help("use a plain name such as sample-2")
            .into());
    }
    let (loader, here) = (environment.loader(), files::working_folder());
    let site = match request.problem {
        Some(folder) if folder.is_dir() && files::children(folder).is_empty() => {
            Site::plain(files::absolute(folder), 1)
        }
        Some(_) => loader.choose(request.problem, None)?,
        None => loader.choose_unasked(None)?.unwrap_or_else(|| Site::plain(here.join("tests"), 1)),
    };
    let bench = Bench::new(loader.load(&site)?);
    let (problem, engine) = (&bench.problem, environment.engine(folders_of(&bench.problem))?);
    let (worker, name) = (&mut engine.worker(), request.name.unwrap_or("the new test"));

    let is_typed = prompt(request.input, "the input");
    let warn_of_pasted_characters = |data: &Data, what: &str| {
        let found = data.bytes().ok().and_then(|bytes| text::pasted_character_in_test(&bytes, what));
        engine.diagnostics.extend(found.filter(|_| !problem.binary).map(Diagnostic::warning));
    };
    let (input, description) = bench.given(worker, request.input)?;
    warn_of_pasted_characters(&input, "the input");
    bench.require_valid_given(worker, request.input, &description, &input)?;
    if is_typed && input.size()?.0 == 0 {
        return Err(Diagnostic::error("the input is empty, so no test was added").into());
    }
    let what = if problem.reference.is_some() {
        "the expected output (or nothing, for the reference's)"
    } else {
        "the expected output"
    };
    let given = match request.answer.or(Some(Path::new("-")).filter(|_| is_typed && problem.uses_answers())) {
        Some(path) => {
            let is_typed = prompt(path, what);
            let answer = bench.cleaned(worker, &Data::given(path)?)?;
            warn_of_pasted_characters(&answer, "the expected output");
            (answer.size()?.0 > 0 || (!is_typed && path != request.input)).then_some(answer)
        }
        None => None,
    };
    let computed =
        match (&given, &problem.reference) {
            (None, _) if !problem.uses_answers() => None,
            (None, Some(_)) => Some(bench.solve(worker, &input, |limits| limits, name)?),
            (None, None) => {
                let fault = Diagnostic::error("there is no expected output, and no reference to make it");
                return Err(fault.help("pass it with --answer FILE, or run this on a terminal and paste it").into());
            }
            (Some(answer), reference) => {
                if reference.is_some()
                    && let Ok(Some(objection)) = bench.objection_to_reference(worker, name, &input, answer)
                {
                    let warning = Diagnostic::warning(format!("with this answer, {objection}"));
                    engine.diagnostics.push(warning.help(
                        "`grader regen` replaces it and keeps a copy, unless the test's name starts with `sample`",
                    ));
                }
                None
            }
        };
    let answer = given.as_ref().or(computed.as_ref()).map(Data::bytes).transpose()?;
    let test = NewTest {
        name: request.name.map_or(Name::Numbered("added"), Name::Given),
        input: &input.bytes()?,
        answer: answer.as_deref(),
    };
    let changes =
        test.save(&engine, problem, here)?.into_iter().map(|file| Change::new_file(&problem.id, file)).collect();
    Ok((changes, computed.map(|answer| answer.excerpt()).transpose()?))
}
