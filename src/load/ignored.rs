//! Implements the key `ignore` of `problem.toml`, which names files and folders that are not tests.

use std::path::{Path, PathBuf};

use globset::GlobMatcher;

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
            let name = text::fold(&relative_name(path, base));
            self.patterns.iter().any(|pattern| pattern.is_match(&name))
        })
    }
}

pub fn relative_name(path: &Path, folder: &Path) -> String {
    // Cutting bytes is much quicker than going by components, and this is done for every test.
    let stripped = path
        .as_os_str()
        .as_encoded_bytes()
        .strip_prefix(folder.as_os_str().as_encoded_bytes())
        .and_then(|rest| rest.strip_prefix(std::path::MAIN_SEPARATOR_STR.as_bytes()));
    let relative = stripped.unwrap_or_else(|| path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes());
    crate::base::files::with_slashes(text::decode_name(relative))
}
