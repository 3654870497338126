//! This module implements the key `ignore` of `problem.toml`, which names files and folders that are not tests.

use std::path::{Path, PathBuf};

use globset::GlobMatcher;

use super::walk;
use crate::base::text;

#[derive(Default)]
pub struct Ignored {
    problem_folder: PathBuf,
    patterns: Vec<GlobMatcher>,
}

impl Ignored {
    pub fn new(problem_folder: &Path, patterns: &[String]) -> Result<Self, String> {
        let compile = |pattern: &String| {
            text::glob(text::fold(pattern).replace('\\', "/").trim_start_matches("./").trim_end_matches('/'))
        };
        let patterns = patterns.iter().map(compile).collect::<Result<_, _>>()?;
        Ok(Self { problem_folder: problem_folder.to_owned(), patterns })
    }

    /// Returns whether a pattern matches the path or a folder above it. A pattern starts from the problem's folder, or
    /// from `tests` if the path is elsewhere, as in `testcases/` or in an unpacked zip.
    pub fn covers(&self, path: &Path, tests: &Path) -> bool {
        if self.patterns.is_empty() {
            return false;
        }
        let base = if path.starts_with(&self.problem_folder) { &self.problem_folder } else { tests };
        let mut paths = path.ancestors().take_while(|path| *path != base && path.starts_with(base));
        paths.any(|path| {
            let name = text::fold(&walk::relative_name(path, base));
            self.patterns.iter().any(|pattern| pattern.is_match(&name))
        })
    }
}
