//! Holds what the readers of all the package formats have in common.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::profiles::PackageProfiles;
use super::yaml;
use crate::base::{Diagnostic, Error, Result, Size, files};
use crate::load::groups::MAX_GROUPS;
use crate::load::loader::Loader;
use crate::model::{Expectation, Problem, Program, Verdict};

pub const MAX_TESTS: usize = 100_000;

/// PA is not among them, because a partial score is not a failure.
pub const FAILURES: [Verdict; 6] = [Verdict::Wa, Verdict::Pe, Verdict::Tle, Verdict::Mle, Verdict::Ole, Verdict::Re];

/// The state of reading one package: the problem so far, and the profiles that it will get.
pub struct Package<'a> {
    pub loader: &'a Loader<'a>,
    pub problem: Problem,
    pub profiles: PackageProfiles,
}

impl Package<'_> {
    pub fn error(&self, message: impl Into<String>, help: &str) -> Error {
        Diagnostic::error(message).in_file(&self.problem.source).help(help).into()
    }

    pub fn lacks(&self, what: &str) -> Error {
        self.error(format!("the package has no {what}"), "download the complete package again")
    }

    pub fn warn(&self, message: impl Into<String>, help: &str) {
        self.loader.diagnostics.push(Diagnostic::warning(message).in_file(&self.problem.source).help(help));
    }

    pub fn read_yaml(&self, file: &Path) -> Result<yaml::Yaml> {
        yaml::Yaml::read(file, self.loader.diagnostics)
    }

    /// Finds a file that the package names. It must be inside the package.
    pub fn file(&self, relative: &str) -> Result<PathBuf> {
        let folder = &self.problem.folder;
        let found = files::find_ignoring_case(folder, relative).filter(|file| file.starts_with(folder));
        found.ok_or_else(|| self.lacks(&format!("`{relative}`")))
    }

    /// Finds a source that the package names. One in an unknown language is never run, even if it is executable.
    pub fn program(&self, relative: &str) -> Result<Program> {
        self.file(relative).map(|file| self.profiles.program(file))
    }

    pub fn check_test_count(&self, count: usize) -> Result<()> {
        let message = format!("this problem has {count} tests, over the limit of {MAX_TESTS}");
        if count > MAX_TESTS { Err(self.error(message, "check the list of tests")) } else { Ok(()) }
    }

    pub fn check_group_count(&self, count: usize) -> Result<()> {
        let message = format!("this problem has more than the limit of {MAX_GROUPS} groups");
        if count > MAX_GROUPS { Err(self.error(message, "merge some of them")) } else { Ok(()) }
    }

    /// `what` names the setting in the error.
    pub fn seconds(&self, what: &str, seconds: f64) -> Result<Duration> {
        let is_sensible = (0.001..=3600.0).contains(&seconds);
        is_sensible
            .then(|| Duration::from_secs_f64(seconds))
            .ok_or_else(|| self.error(format!("{what} is {seconds} s"), "give one from 1 ms to an hour"))
    }

    /// `what` names the setting in the error.
    pub fn mebibytes(&self, what: &str, mib: f64) -> Result<Size> {
        let is_sensible = (0.001..=1e6).contains(&mib);
        is_sensible
            .then(|| Size((mib * Size::mib(1).0 as f64) as u64))
            .ok_or_else(|| self.error(format!("{what} is {mib} MiB"), "give a positive size"))
    }
}

/// Builds the expectation that every test gets AC or a `required` or `tolerated` verdict, and that some test gets one
/// of the `required` verdicts, if there are any.
pub fn expect_verdicts(required: &[Verdict], tolerated: &[Verdict]) -> Expectation {
    let listed = [&[Verdict::Ac], required, tolerated].concat();
    let permitted: Vec<Verdict> = Verdict::ON_A_TEST.into_iter().filter(|verdict| listed.contains(verdict)).collect();
    // If only AC is permitted, the first failure decides. Otherwise a later test could still change the outcome.
    let all_tests = permitted.len() > 1;
    // After a TLE, the remaining slow tests are worth running only if some other verdict still has to appear.
    let ends_at_timeout = required.is_empty() || required.contains(&Verdict::Tle);
    Expectation { permitted, required: required.to_vec(), all_tests, ends_at_timeout, ..Expectation::default() }
}
