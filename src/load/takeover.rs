//! Tells whether a folder can be given a `problem.toml`. That file would claim every source in and under the folder,
//! whatever tests each has had so far.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::loader::Loader;
use super::{Overrides, discover, walk};
use crate::base::{Diagnostic, Diagnostics, Result, files, text};

/// Sources that lie deeper than this are not looked at.
const DEPTH: usize = 3;

impl Loader<'_> {
    /// Fails if what is in the folder belongs to more than `allowed` problems.
    pub fn check_takeover(&self, folder: &Path, allowed: usize) -> Result<()> {
        let unheard = Diagnostics::default();
        let loader = Loader::new(self.cache, self.settings, Overrides::default(), &unheard);
        // Each problem is known by its place and its tests, and is shown by one of its sources.
        let mut problems: BTreeMap<(PathBuf, Vec<String>), PathBuf> = BTreeMap::new();
        let inner: Vec<PathBuf> = discover::under(folder, &unheard).into_iter().map(|found| found.folder).collect();
        problems.extend(inner.iter().map(|place| ((place.clone(), Vec::new()), place.clone())));
        let is_searched =
            |entry: &walkdir::DirEntry| !walk::is_hidden(entry) && !inner.iter().any(|it| it == entry.path());
        let profile = self.settings.default_profile();
        let paths = files::walk_through_links(folder, DEPTH, is_searched).flatten().map(walkdir::DirEntry::into_path);
        for source in paths.filter(|path| profile.language_of(path).is_some() && path.is_file()) {
            let location = loader.infer_problem(Some(&source)).ok().flatten();
            if let Some(problem) = location.and_then(|location| loader.load(&location).ok()) {
                let tests: Vec<String> = problem.tests.into_iter().map(|test| test.name).collect();
                if !tests.is_empty() || problem.source.is_file() {
                    problems.entry((problem.source, tests)).or_insert(source);
                }
            }
            if problems.len() > allowed {
                break;
            }
        }
        if problems.len() <= allowed {
            return Ok(());
        }
        let names = text::list(problems.values().map(|source| walk::relative_name(source, folder)));
        let message = format!("nothing was written, because a problem.toml here would replace the tests of {names}");
        Err(Diagnostic::error(message).in_file(folder).help("give this problem a folder of its own").into())
    }
}
