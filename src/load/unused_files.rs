//! Recognises files that seem meant as tests, and reports those that cannot be judged. A pass without them would mean
//! less than the user thinks, so that is an error.

use std::collections::HashMap;
use std::path::Path;

use super::test_names;
use crate::base::{Diagnostic, files, text};
use crate::model::Problem;

/// The extensions of programs, and of other files that are never tests, such as editors' backups.
const NEVER_TESTS: &str = "c cc cpp cxx c++ h hpp rs java kt py py3 pypy go js mjs cjs ts rb cs hs pas \
                           sh bat class jar exe pyc bak orig swp lock interaction statement download prob";
/// Files with these extensions look like tests only if they are named like one, as in `input1.json`.
const DOCUMENTS: [&str; 16] = [
    "md", "html", "pdf", "tex", "png", "jpg", "jpeg", "svg", "toml", "yaml", "yml", "json", "xml", "log", "desc",
    "hint",
];
const ARCHIVES: [&str; 8] = ["zip", "7z", "rar", "gz", "tgz", "tar", "xz", "bz2"];

fn is_never_a_test(name: &str, extension: &str) -> bool {
    NEVER_TESTS.split(' ').any(|known| known == extension)
        || name.ends_with('~')
        || name.to_lowercase().contains("statement.")
}

/// Guesses from the file's name and its first bytes whether it was meant as a test, or as an archive of tests.
pub fn looks_like_a_test(path: &Path) -> bool {
    let (name, extension) = (files::name_of(path), files::extension_of(path));
    let (has_marker, has_number) = (test_names::has_marker_word(&name), name.contains(|c: char| c.is_ascii_digit()));
    if is_never_a_test(&name, &extension) {
        return false;
    } else if DOCUMENTS.contains(&extension.as_str()) {
        return has_marker && has_number;
    } else if ARCHIVES.contains(&extension.as_str()) {
        return has_marker || has_number || text::fold(&name).contains("test") || text::fold(&name).contains("data");
    }
    let content_starts_with_a_digit = || files::start_of(path, 1).first().is_some_and(u8::is_ascii_digit);
    (has_marker || has_number || content_starts_with_a_digit()) && !files::starts_like_a_program(path)
}

/// Returns whether the file could be given to a program as it is.
pub fn may_be_test_data(path: &Path) -> bool {
    let extension = files::extension_of(path);
    let is_a_document = DOCUMENTS.contains(&extension.as_str()) && !["json", "xml"].contains(&extension.as_str());
    let is_something_else =
        is_never_a_test(&files::name_of(path), &extension) || ARCHIVES.contains(&extension.as_str()) || is_a_document;
    !is_something_else && !files::starts_like_a_program(path)
}

/// Keeps the suspects that are more than a solver's scratch files: each has a marker (see `test_names.rs`) or a
/// partner, or is not a plain file.
pub fn keep_the_likeliest(names: &mut Vec<String>) {
    let digits = |name: &str| name.matches(|c: char| c.is_ascii_digit()).collect::<String>();
    let key_of = |name: &String| {
        Some(digits(name)).filter(|digits| !digits.is_empty()).unwrap_or_else(|| files::stem_of(name.as_ref()))
    };
    let mut counts = HashMap::<String, usize>::new();
    names.iter().for_each(|name| *counts.entry(key_of(name)).or_default() += 1);
    names.retain(|name| {
        let extension = files::extension_of(name.as_ref());
        let is_scratch = files::stem_of(name.as_ref()).chars().all(char::is_alphabetic) && extension == "txt";
        let may_hold_many = extension.is_empty() || ARCHIVES.contains(&extension.as_str());
        !is_scratch && (test_names::has_marker_word(name) || may_hold_many || counts[&key_of(name)] > 1)
    });
}

/// Makes the error for these files, which are named relative to `place`. `remedy` says how to have them judged.
pub fn error(problem: &Problem, place: &Path, fault: &str, names: &[String], remedy: &str) -> Option<Diagnostic> {
    let first = match place.is_dir() && place.starts_with(&problem.folder) {
        true => super::walk::relative_name(&place.join(names.first()?), &problem.folder),
        false => names.first()?.clone(),
    };
    let otherwise = match problem.source.is_file() && !problem.package.is_read_only {
        true => format!("name them in problem.toml, as in ignore = [{}]", toml::Value::from(first)),
        false => "move them away".to_owned(),
    };
    let error = Diagnostic::error(format!("{fault}: {}", text::list(names))).in_file(place);
    Some(error.help(format!("{remedy}; if they are not tests, {otherwise}")))
}
