//! Reads a program that is a folder of sources, or a submission to which the problem package adds files of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::sources::{MAX_FILES, java_source, protect_leading_dash};
use crate::base::{Diagnostic, Result, files};
use crate::model::Language;

/// Reads the files of `program` and of the package's `extra_folder`, whose files replace any of the same name. Each is
/// returned with its path in the build folder. The likeliest main file comes first, and `entry_point` may name it.
pub fn files(
    program: &Path,
    extra_folder: Option<&Path>,
    entry_point: Option<&str>,
    language: &Language,
    read: &dyn Fn(&Path) -> Result<Vec<u8>>,
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut found = BTreeMap::new();
    for root in [program].into_iter().chain(extra_folder) {
        // The Kattis package format forbids a name such as `bits/stdc++.h`, but headers are harmless, so they are kept.
        let is_included = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || files::has_portable_name(entry.path()) || Language::is_header(entry.path())
        };
        let entries = files::walk_through_links(root, usize::MAX, is_included).flatten();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let (bytes, name) = (read(entry.path())?, entry.path().strip_prefix(root).unwrap_or(entry.path()));
            // The depth is 0 if the program is a single file. A Java file must then be named after its public class.
            let name = match entry.depth() {
                0 if language.java_classes => format!("{}.java", java_source(&bytes).java_classes().file_stem).into(),
                0 => entry.file_name().into(),
                _ => name.to_owned(),
            };
            found.insert(protect_leading_dash(name), bytes);
            if found.len() > MAX_FILES {
                return Err(Diagnostic::error(format!("this program has more than the limit of {MAX_FILES} files"))
                    .in_file(root)
                    .into());
            }
        }
    }
    let mut found: Vec<(PathBuf, Vec<u8>)> = found.into_iter().collect();
    // The clues are compared in order, so the strongest comes first.
    let rank_as_main = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let stem = files::stem_of(path);
        let is_entry =
            entry_point.is_some_and(|name| path == Path::new(name) || name.rsplit('.').next() == Some(&stem));
        let has_main = memchr::memmem::find(bytes, b"main(").is_some();
        let is_source = language.extensions.contains(&files::extension_of(path));
        (is_entry, is_source, stem == "__main__", stem.eq_ignore_ascii_case("main"), has_main, program.ends_with(path))
    };
    // `max_by_key` keeps the last of equal items, so reversing makes the first path win a tie.
    let Some(main) = (0..found.len()).rev().max_by_key(|&index| rank_as_main(&found[index])) else {
        return Err(Diagnostic::error("this program's folder is empty").in_file(program).into());
    };
    found.swap(0, main);
    Ok(found)
}
