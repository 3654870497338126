//! The commands that make problems and tests: `new`, `add`, `listen` and `init`.

use std::path::Path;

use super::Ending;
use super::args::{AddArgs, ListenArgs, NewArgs};
use super::console::Console;
use super::judging::as_argument;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::files::{self, shown};
use crate::report::json;
use crate::report::terminal::{self, plain};
use crate::text::count;
use crate::workflow::listen::{Arrival, Listener};
use crate::workflow::{self, Environment};

pub fn new(args: &NewArgs, console: &mut Console<'_>) -> Result<Ending> {
    let (folder, changes) = workflow::scaffold::scaffold(&args.name, args.language.as_deref())?;
    console.show(|page| {
        changes.iter().for_each(|change| page.line([plain(format!("Wrote {}", shown(&change.file)))]));
        page.line([plain(format!("Try `grader run {}`.", shell_words::quote(&as_argument(shown(&folder)))))]);
    });
    console.document(|| json::changes(&changes));
    Ok(Ending::AsExpected)
}

pub fn add(args: &AddArgs, console: &mut Console<'_>) -> Result<Ending> {
    let environment = Environment::open(&[files::working_folder()], args.judging.options(), console.diagnostics)?;
    let request = workflow::add::Request {
        problem: args.problem.as_deref(),
        input: &args.input,
        answer: args.answer.as_deref(),
        name: args.name.as_deref(),
    };
    let (changes, computed) = workflow::add::add(&environment, &request, |path, what| console.prompt_for(path, what))?;
    console.show(|page| {
        let written: Vec<String> = changes.iter().rev().map(|change| shown(&change.file)).collect();
        page.line([plain(format!("Wrote {}.", written.join(" and ")))]);
        if let Some(answer) = &computed {
            page.line([plain("The answer is the reference's:")]);
            page.labelled("", answer.text.lines().take(5));
        }
    });
    console.document(|| json::changes(&changes));
    Ok(Ending::AsExpected)
}

pub fn listen(args: &ListenArgs, console: &mut Console<'_>) -> Result<Ending> {
    let listener = Listener::open(&files::absolute(&args.dir), args.port)?;
    let (port, folder) = (listener.port, shown(&listener.folder));
    console.show(|page| {
        page.line([plain(format!("Listening on localhost:{port}. Problems go into {folder}/ until you press Ctrl-C."))])
    });
    let mut changes = Vec::new();
    let ending = listener.serve(args.once, &mut |arrival| match arrival {
        Ok(Arrival { folder, summary, written, warnings }) => {
            console.show(|page| terminal::arrival(page, &folder, &summary));
            warnings
                .into_iter()
                .for_each(|warning| console.diagnostics.push(Diagnostic::warning(warning).in_file(&folder)));
            console.show_diagnostics();
            changes.extend(written);
        }
        Err(why) => {
            console.diagnostics.push(Diagnostic::warning(format!("a request was refused: {why}")));
            console.show_diagnostics();
        }
    });
    if let Err(Error::Invalid(fault)) = &ending {
        console.diagnostics.push((**fault).clone());
    }
    console.document(|| json::changes(&changes));
    if matches!(ending, Err(Error::Cancelled)) {
        console.fall_silent();
    }
    ending.map(|()| Ending::AsExpected)
}

pub fn init(folder: &Path, console: &mut Console<'_>) -> Result<Ending> {
    let changes = workflow::init::init(folder)?;
    let name = folder.to_string_lossy();
    console.show(|page| {
        page.line([plain(format!(
            "Wrote {} into {name}. Try `grader run {}`.",
            count(changes.len(), "file"),
            shell_words::quote(&as_argument(name.to_string()))
        ))])
    });
    console.document(|| json::changes(&changes));
    Ok(Ending::AsExpected)
}
