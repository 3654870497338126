//! Walks a user's folders recursively, following symbolic links.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::Diagnostic;

/// Bounds a walk, since links can multiply the paths to a folder exponentially without forming a loop.
const MAX_PATHS_TO_A_FOLDER: usize = 100;

/// How often each folder has been entered, by its path with links resolved.
#[derive(Default)]
pub struct FolderVisits(HashMap<PathBuf, usize>);

impl FolderVisits {
    pub fn enter(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let real = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        let visits = self.0.entry(real.clone()).or_default();
        *visits += 1;
        if *visits <= MAX_PATHS_TO_A_FOLDER {
            return Ok(());
        }
        let message = format!("links lead to this folder by more than the limit of {MAX_PATHS_TO_A_FOLDER} paths");
        Err(Diagnostic::error(message).in_file(real).help("remove some of the links"))
    }
}

pub enum WalkError {
    /// A link leads back to a folder that holds it.
    Loop(PathBuf),
    Unreadable(PathBuf, io::Error),
    /// Too many links lead to one folder. The walk ends after this error.
    TooManyPaths(Diagnostic),
}

/// Walks in no particular order. An entry that `is_wanted` rejects is skipped with all that is under it.
pub fn walk_through_links(
    top: &Path,
    depth: usize,
    is_wanted: impl FnMut(&DirEntry) -> bool,
) -> impl Iterator<Item = Result<DirEntry, WalkError>> {
    let mut entries = Some(WalkDir::new(top).follow_links(true).max_depth(depth).into_iter().filter_entry(is_wanted));
    let mut visits = FolderVisits::default();
    std::iter::from_fn(move || {
        Some(match entries.as_mut()?.next()? {
            Ok(entry) if entry.depth() == 0 || !entry.file_type().is_dir() => Ok(entry),
            Ok(folder) => match visits.enter(folder.path()) {
                Ok(()) => Ok(folder),
                Err(diagnostic) => {
                    entries = None;
                    Err(WalkError::TooManyPaths(diagnostic))
                }
            },
            Err(error) => {
                let path = error.path().unwrap_or(top).to_owned();
                Err(match error.into_io_error() {
                    Some(cause) => WalkError::Unreadable(path, cause),
                    None => WalkError::Loop(path),
                })
            }
        })
    })
}

/// Returns `top` and everything readable under it, sorted by path. Errors are ignored.
pub fn sorted_walk(top: &Path) -> Vec<DirEntry> {
    let mut entries: Vec<DirEntry> = walk_through_links(top, usize::MAX, |_| true).flatten().collect();
    entries.sort_by(|a, b| a.path().cmp(b.path()));
    entries
}
