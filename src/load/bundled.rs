//! Gives access to the bundled problems, which are embedded in the binary.

use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use super::problem_toml;
use crate::base::{Cache, Result, files};

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
static TESTCASES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/testcases");

pub fn names() -> impl Iterator<Item = (String, Vec<String>)> {
    PROBLEMS.dirs().map(|problem| {
        let text =
            PROBLEMS.get_file(problem.path().join(problem_toml::FILE_NAME)).and_then(|file| file.contents_utf8());
        (files::name_of(problem.path()), problem_toml::aliases_in(text.unwrap_or_default()))
    })
}

/// The paths start with `problems/` or `testcases/`.
pub fn files_of(id: &str) -> Vec<(PathBuf, &'static [u8])> {
    let mut found = Vec::new();
    for (top, tree) in [("problems", &PROBLEMS), ("testcases", &TESTCASES)] {
        let mut pending: Vec<&DirEntry<'_>> = tree.get_entry(id).into_iter().collect();
        while let Some(entry) = pending.pop() {
            match entry {
                DirEntry::Dir(folder) => pending.extend(folder.entries()),
                DirEntry::File(file) => found.push((Path::new(top).join(file.path()), file.contents())),
            }
        }
    }
    found.sort();
    found
}

pub fn unpack(cache: &Cache, id: &str) -> Result<PathBuf> {
    Ok(cache.folder_with(&files_of(id))?.join("problems").join(id))
}
