//! Programs of several files: a folder of sources, or a submission that a package adds files to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::java;
use super::sources::{MAX_FILES, not_a_flag};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::files;
use crate::model::Language;

/// Reads the files of `program` and of the folder that a package adds to it (`joined`). Each is returned with its path
/// in the build folder, and the likeliest entry point comes first.
pub fn files(
    program: &Path,
    joined: Option<&Path>,
    entry: Option<&str>,
    language: &Language,
    read: &dyn Fn(&Path) -> Result<Vec<u8>>,
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut found = BTreeMap::new();
    for top in [program].into_iter().chain(joined) {
        // The package format forbids a name such as `bits/stdc++.h`, but headers are harmless, so they are kept.
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || files::has_portable_name(entry.path()) || Language::is_header(entry.path())
        };
        let entries = files::walk_through_links(top, usize::MAX, is_visible).flatten();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let (bytes, name) = (read(entry.path())?, entry.path().strip_prefix(top).unwrap_or(entry.path()));
            let name = match entry.depth() {
                0 if language.java_classes => {
                    format!("{}.java", java::classes(&String::from_utf8_lossy(&bytes)).file_stem).into()
                }
                0 => entry.file_name().into(),
                _ => name.to_owned(),
            };
            found.insert(not_a_flag(name), bytes);
            if found.len() > MAX_FILES {
                return Err(Diagnostic::error(format!("this program has more than the limit of {MAX_FILES} files"))
                    .in_file(top)
                    .into());
            }
        }
    }
    let mut found: Vec<(PathBuf, Vec<u8>)> = found.into_iter().collect();
    let likeliness = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let stem = files::stem_of(path);
        let is_entry = entry.is_some_and(|entry| path == Path::new(entry) || entry.rsplit('.').next() == Some(&stem));
        let has_main = memchr::memmem::find(bytes, b"main(").is_some();
        let is_source = language.extensions.contains(&files::extension_of(path));
        (is_entry, is_source, stem == "__main__", stem.eq_ignore_ascii_case("main"), has_main, program.ends_with(path))
    };
    let Some(main) = (0..found.len()).rev().max_by_key(|&index| likeliness(&found[index])) else {
        return Err(Diagnostic::error("this program's folder is empty").in_file(program).into());
    };
    found.swap(0, main);
    Ok(found)
}
