//! Walks users' folders. Links are followed, hidden files are skipped, and loops of links are detected.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::ignored::Ignored;
pub use super::ignored::relative_name;
use super::test_names;
use crate::base::files::{self, WalkError};
use crate::base::{Diagnostic, Diagnostics, Result, reason};

/// macOS adds `__MACOSX` to zips.
pub fn is_hidden_name(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX"
}

/// The folder where the walk starts never counts as hidden.
pub fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && is_hidden_name(entry.file_name())
}

/// Returns whether Cargo or another tool has marked the folder as holding its generated files.
pub fn is_build_folder(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}

/// Skipping a link that forms a loop loses no file, so it is not an error.
pub fn link_loop_warning(link: &Path) -> Diagnostic {
    Diagnostic::warning("this link leads back to a folder that holds it, so it is not followed").in_file(link)
}

pub fn unreadable_folder_error(folder: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read this folder: {}", reason(cause)))
        .in_file(folder)
        .help("check its permissions")
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// Each may have led to a folder of tests.
    pub dead_links: Vec<PathBuf>,
}

/// Lists the regular files under a folder of tests, down to `depth` levels, except in hidden folders and build folders.
/// It fails if a folder or something named like a test's file is unusable, so that no test is silently left out.
pub fn files_under(folder: &Path, depth: usize, ignored: &Ignored, diagnostics: &Diagnostics) -> Result<Listing> {
    let names_a_test =
        |path: &Path| test_names::parse(&relative_name(path, folder), "out").is_some_and(|parsed| !parsed.is_unmarked);
    let unusable = |path: &Path| {
        Diagnostic::error("this test file is not a regular file, or is a link that leads nowhere")
            .in_file(path)
            .help("replace or delete it")
    };
    let mut listing = Listing::default();
    let is_build_output =
        |entry: &DirEntry| entry.depth() > 0 && entry.file_type().is_dir() && is_build_folder(entry.path());
    let is_wanted =
        |entry: &DirEntry| !is_hidden(entry) && !is_build_output(entry) && !ignored.covers(entry.path(), folder);
    for entry in files::walk_through_links(folder, depth, is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => listing.files.push(entry.into_path()),
            Ok(entry) if !entry.file_type().is_dir() && names_a_test(entry.path()) => {
                return Err(unusable(entry.path()).into());
            }
            Ok(_) => {}
            Err(WalkError::Loop(link)) => diagnostics.push(link_loop_warning(&link)),
            Err(WalkError::Unreadable(path, _)) if ignored.covers(&path, folder) => {}
            Err(WalkError::Unreadable(link, _)) if link.is_symlink() && !link.exists() => match names_a_test(&link) {
                true => return Err(unusable(&link).into()),
                false if is_hidden_name(link.file_name().unwrap_or_default()) => {}
                false => listing.dead_links.push(link),
            },
            Err(WalkError::Unreadable(path, cause)) => return Err(unreadable_folder_error(&path, &cause).into()),
            Err(WalkError::TooManyPaths(refusal)) => return Err(refusal.into()),
        }
    }
    listing.files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(listing)
}
