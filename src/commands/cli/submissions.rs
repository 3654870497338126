//! Pairs each of the user's programs with the problem that it is for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flags::ProgramArgs;
use crate::base::{Diagnostic, Result, files};
use crate::exec::SandboxLevel;
use crate::judge::PreparedProblem;
use crate::judge::environment::{Environment, Purpose};
use crate::judge::schedule::Submission;
use crate::load::{ProblemLocation, contest};
use crate::model::{Origin, Program};

/// A file that cannot be judged is reported, and the others are still returned.
pub fn plan(environment: &Environment<'_>, args: &ProgramArgs) -> Result<Vec<Submission>> {
    let loader = environment.loader();
    // Each problem is prepared only once. `None` records that it had an error, which has already been reported.
    let mut prepared_problems: Vec<(ProblemLocation, Option<Arc<PreparedProblem>>)> = Vec::new();
    let mut plan_one = |program: Program| -> Result<Option<Submission>> {
        let file = identifying_file(&program)?;
        let location = loader.choose(args.target.problem.as_deref(), file.as_deref())?;
        // The strict sandbox is for programs that the user does not trust. If the problem was inferred and is inside
        // the submission's folder, its tests may have been written by the submission's author. They count only if
        // the user is working in that folder, which suggests that it is their own.
        if args.target.problem.is_none()
            && environment.options.sandbox == SandboxLevel::Strict
            && let Some(folder) = file.as_deref().map(files::parent)
            && files::is_inside(&location.folder, folder)
            && !files::is_inside(files::working_folder(), folder)
        {
            let error = Diagnostic::error("these tests are in the submission's own folder, so they are not trusted");
            return Err(error.in_file(&location.folder).help("name the problem with -p").into());
        }
        if prepared_problems.iter().all(|(known, _)| *known != location) {
            let prepared = environment.prepare(vec![loader.load(&location)?], Purpose::JudgeSubmissions)?.pop();
            prepared_problems.push((location.clone(), prepared));
        }
        let Some((_, Some(prepared))) = prepared_problems.iter().find(|(known, _)| *known == location) else {
            return Ok(None);
        };
        environment.check_language(&program, &prepared.problem)?;
        Ok(Some(Submission { stop_at_failure: !environment.options.all, ..Submission::new(prepared.clone(), program) }))
    };
    let programs = origins(environment, args)?.into_iter().map(|origin| Program {
        language: args.target.language.clone(),
        variant: environment.options.variant,
        ..Program::new(origin)
    });
    Ok(programs
        .filter_map(|program| plan_one(program).map_err(|error| environment.diagnostics.push(error)).ok().flatten())
        .collect())
}

/// Returns the files and the command to judge, or the newest source file if there are none.
fn origins(environment: &Environment<'_>, args: &ProgramArgs) -> Result<Vec<Origin>> {
    let mut origins: Vec<Origin> = args.files.iter().map(|file| Origin::File(contest::locate(file))).collect();
    if let Some(command) = &args.command {
        let words = crate::base::platform::split_command(command)
            .map_err(|error| Diagnostic::error(format!("cannot split the command into words: {error}")))?;
        // A word that was quoted or escaped is spelled differently in the command, and is meant as an argument.
        let is_unquoted = |word: &String| command.split_whitespace().any(|spelled| spelled == word);
        let is_operator = |word: &String| word.starts_with(['|', '<', '>', '&', ';']) || word.starts_with("2>");
        if let Some(operator) = words.iter().find(|word| is_operator(word) && is_unquoted(word)) {
            let error = Diagnostic::error(format!("-c runs no shell, so `{operator}` would only be an argument"));
            let help = "the grader already sends the test to standard input; for a shell, use -c \"sh -c '...'\"";
            return Err(error.help(help).into());
        } else if words.is_empty() {
            let error = Diagnostic::error("the command is empty");
            return Err(error.help("give one, as in -c 'python3 solution.py'").into());
        }
        origins.push(Origin::Command(words.into_iter().map(Into::into).collect()));
    }
    if origins.is_empty() {
        origins.push(Origin::File(super::newest_source::choose(environment, args.target.problem.as_deref())?));
    }
    Ok(origins)
}

/// Returns the file whose name and location can tell which problem a program is for. Fails if a submitted file is
/// missing or is a folder.
///
/// For a command, this is its last word that names a file. The first word is skipped if it is an absolute path and
/// arguments follow, because it is then probably an interpreter such as `/usr/bin/python3`.
pub fn identifying_file(program: &Program) -> Result<Option<PathBuf>> {
    match &program.origin {
        Origin::File(path) if path.is_dir() => Err(Diagnostic::error("this is a folder, not a submission")
            .in_file(path)
            .help("name a source file, and give a problem's folder with -p")
            .into()),
        Origin::File(path) if !path.exists() => {
            let help = files::similar_file_name(path)
                .map_or("check its path".to_owned(), |meant| format!("did you mean `{meant}`?"));
            Err(Diagnostic::error("there is no such file").in_file(path).help(help).into())
        }
        Origin::File(path) => Ok(Some(path.clone())),
        Origin::Command(words) => {
            let is_interpreter =
                |word: &OsString| words.len() > 1 && *word == words[0] && Path::new(word).is_absolute();
            let candidates = words.iter().rev().filter(|word| !is_interpreter(word));
            Ok(candidates.map(|word| files::absolute(word.as_ref())).find(|path| path.is_file()))
        }
        Origin::Builtin(..) => Ok(None),
    }
}
