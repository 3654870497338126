//! Notices solutions that a problem's author has forgotten to list.

use std::path::PathBuf;

use crate::base::{Diagnostic, files, text};
use crate::compile;
use crate::model::{Problem, Program};

/// Returns a warning about the sources in `solutions/` that the problem neither names nor uses.
pub fn unlisted_solutions_warning(problem: &Problem) -> Option<Diagnostic> {
    let folder = files::find_ignoring_case(&problem.folder, "solutions").filter(|_| !problem.package.is_read_only)?;
    let programs: Vec<&Program> =
        problem.solutions.iter().map(|it| &it.program).chain(problem.own_programs()).collect();
    let is_visible = |entry: &walkdir::DirEntry| !files::name_of(entry.path()).starts_with('.');
    let mut unlisted: Vec<PathBuf> =
        files::walk_through_links(&folder, 3, is_visible).flatten().map(|it| it.into_path()).collect();
    unlisted.retain(|file| {
        problem.run.profile.language_of(file).is_some()
            && programs.iter().all(|it| it.path() != Some(file))
            && problem.driver_files().all(|driver| driver != file)
    });
    for program in programs {
        // Finding a program's other files takes reading them, and is seldom needed.
        let used = if unlisted.is_empty() { Vec::new() } else { compile::files_of(program, &problem.run.profile) };
        unlisted.retain(|file| !used.contains(file));
    }
    unlisted.sort();
    let names: Vec<String> = unlisted.into_iter().map(|file| problem.name_of(&Program::file(file))).collect();
    let help = format!("list each under [solutions] with its verdict, as in {:?} = \"WA\"", names.first()?);
    let message = format!("these solutions are not listed, so they are not judged: {}", text::list(&names));
    Some(Diagnostic::warning(message).in_file(&problem.source).help(help))
}
