//! This module writes a package's `attachments` folder, which contestants can download.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Content, Export, Package, cannot_express};
use crate::error::Result;
use crate::judge::TestData;
use crate::model::Problem;
use crate::{files, text};

pub fn add(export: &Export<'_>, package: &mut Package) -> Result<()> {
    let problem = export.problem;
    let secrets = if problem.package.is_read_only { HashSet::new() } else { secret_files(problem) };
    let is_visible = |entry: &walkdir::DirEntry| entry.depth() == 0 || !files::name_of(entry.path()).starts_with('.');
    let entries =
        problem.about.attachments.iter().flat_map(|path| files::walk_through_links(path, usize::MAX, is_visible));
    for file in entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file()) {
        let name = files::name_of(&file);
        let refuse =
            |why: &str, help: &str| Err(cannot_express(problem, &format!("the attachment {name}, {why}"), help));
        if !files::is_inside(&file, &problem.folder) {
            return refuse("which is outside the problem's folder", "replace the link with a copy");
        } else if dunce::canonicalize(&file).is_ok_and(|real| secrets.contains(&real)) {
            return refuse(
                "which is a hidden test, a solution or a statement's source",
                "take it out of `attachments`",
            );
        } else if !files::has_portable_name(&file) {
            return refuse("because of its name", "use only ASCII letters, digits, `_`, `.` and `-`");
        }
        package.attachments.push(name.clone());
        // The format allows no folders here.
        if package.files.insert(format!("attachments/{name}"), Content::Data(TestData::File(file))).is_some() {
            return refuse("because two have that name", "rename one of them");
        }
    }
    Ok(())
}

/// Lists the files that contestants must not get, with their links resolved.
fn secret_files(problem: &Problem) -> HashSet<PathBuf> {
    let hidden = problem.tests.iter().filter(|test| !text::is_shown_to_students(&test.name));
    let of_tests =
        hidden.flat_map(|test| [test.input_file.clone(), test.archive.clone(), Some(test.answer_file.clone())]);
    let solutions = problem.all_solutions().into_iter().map(|solution| solution.program.path().map(PathBuf::from));
    // A statement's source has the setter's comments.
    let is_a_source = |file: &PathBuf| {
        text::fold(&files::name_of(file)).starts_with("statement.")
            && ["md", "tex"].contains(&&*files::extension_of(file))
    };
    let statements = files::files_in(&problem.folder).into_iter().filter(is_a_source);
    of_tests.chain(solutions).flatten().chain(statements).flat_map(dunce::canonicalize).collect()
}
