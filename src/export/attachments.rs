//! Writes a package's `attachments` folder, which contestants can download.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::{Content, Export, Package, cannot_express};
use crate::base::files::{self, Hash};
use crate::base::{Result, text};
use crate::judge::TestData;
use crate::model::{Problem, Test};

pub fn add(export: &Export<'_>, package: &mut Package) -> Result<()> {
    let problem = export.problem;
    let secrets = if problem.package.is_read_only { HashSet::new() } else { secret_contents(problem) };
    let is_visible = |entry: &walkdir::DirEntry| entry.depth() == 0 || !files::name_of(entry.path()).starts_with('.');
    let entries =
        problem.about.attachments.iter().flat_map(|path| files::walk_through_links(path, usize::MAX, is_visible));
    for file in entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file()) {
        let name = files::name_of(&file);
        let refuse =
            |why: &str, help: &str| Err(cannot_express(problem, &format!("the attachment {name}, {why}"), help));
        if !files::is_inside(&file, &problem.folder) {
            return refuse("which is outside the problem's folder", "replace the link with a copy");
        } else if hashes_in(&file).iter().any(|hash| secrets.contains(hash)) {
            let why = "which holds a hidden test, a solution or a statement's source";
            return refuse(why, "take it out of `attachments`");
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

/// Returns the hash of a file, and those of its entries if it is a zip.
fn hashes_in(file: &Path) -> Vec<Hash> {
    let mut hashes: Vec<Hash> = Hash::of_file(file).into_iter().collect();
    if let Some(mut zip) = File::open(file).ok().and_then(|file| zip::ZipArchive::new(file).ok()) {
        hashes.extend((0..zip.len()).filter_map(|index| Hash::of_reader(zip.by_index(index).ok()?).ok()));
    }
    hashes
}

/// Returns the hashes of what contestants must not get. A sample may have the same answer as a hidden test.
fn secret_contents(problem: &Problem) -> HashSet<Hash> {
    let (samples, hidden): (Vec<&Test>, Vec<&Test>) =
        problem.tests.iter().partition(|test| text::is_shown_to_students(&test.name));
    let files_of = |test: &Test| [test.input_file.clone(), Some(test.answer_file.clone())];
    let solutions = problem.all_solutions().into_iter().map(|solution| solution.program.path().map(PathBuf::from));
    // A statement's source has the setter's comments.
    let is_a_source = |file: &PathBuf| {
        text::fold(&files::name_of(file)).starts_with("statement.")
            && ["md", "tex"].contains(&&*files::extension_of(file))
    };
    let statements = files::files_in(&problem.folder).into_iter().filter(is_a_source);
    let hashes = |files: Vec<PathBuf>| files.iter().flat_map(|file| Hash::of_file(file)).collect::<HashSet<_>>();
    let mut harmless = hashes(samples.into_iter().flat_map(files_of).flatten().collect());
    harmless.extend(Hash::of_reader(std::io::empty()));
    &hashes(hidden.into_iter().flat_map(files_of).chain(solutions).flatten().chain(statements).collect()) - &harmless
}
