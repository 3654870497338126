//! Finding the problems under a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Site, walk};
use crate::diagnostic::Diagnostics;
use crate::text;

/// Each problem once, in natural order of path.
pub fn under(root: &Path, diagnostics: &Diagnostics) -> Vec<Site> {
    let mut sites = Vec::new();
    let mut seen: HashSet<PathBuf> = HashSet::new();
    // For each depth above the current entry: whether that folder holds `problems/`.
    let mut only_problems: Vec<bool> = Vec::new();
    let mut entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by(|a, b| text::natural_order(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy()))
        .into_iter();
    let is_passed_over = |only_problems: &[bool], depth: usize, path: &Path| {
        depth > 0 && only_problems.get(depth - 1) == Some(&true) && !path.ends_with("problems")
    };
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() => entry,
            Ok(entry) => {
                let is_searched =
                    !is_passed_over(&only_problems, entry.depth(), entry.path()) && !walk::is_clutter(&entry);
                sites.extend(is_searched.then(|| Site::in_zip(entry.path())).flatten());
                continue;
            }
            Err(error) => {
                if !error.path().is_some_and(|path| {
                    is_passed_over(&only_problems, error.depth(), path) || crate::files::name_of(path).starts_with('.')
                }) {
                    diagnostics.push(walk::describe(&error));
                }
                continue;
            }
        };
        let folder = entry.path();
        only_problems.truncate(entry.depth());
        let passed_over = is_passed_over(&only_problems, entry.depth(), folder)
            || walk::is_clutter(&entry)
            || (entry.depth() > 0 && folder.join("CACHEDIR.TAG").exists());
        if passed_over || !seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.to_owned())) {
            entries.skip_current_dir();
        } else if let Some(site) = Site::at(folder) {
            sites.push(site);
            entries.skip_current_dir();
        } else {
            only_problems.push(folder.join("problems").is_dir());
        }
    }
    sites
}
