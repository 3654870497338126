//! Reads packages, which are problems in the formats of other tools, in place and without converting their files.
//!
//! Each format has a module whose `read` fills in a `Package`, and all give the same kind of `Problem`. A feature that
//! we cannot judge is recorded as `unsupported` on the problem or the program. A label is the verdict that a package
//! expects of one of its solutions.

mod dialects;
mod kattis;
mod library_checker;
mod polygon;
mod testcase_ac;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::dialects::PackageProfiles;
pub use self::testcase_ac::candidates_in;
use super::groups::MAX_GROUPS;
use super::{Loader, Settings};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::model::{Expectation, Problem, Program, Verdict};
use crate::units::Size;
use crate::{files, text};

/// The files by which a zip is known to be a package.
pub const PACKED_MARKS: [&str; 2] = [polygon::FILE_NAME, kattis::FILE_NAME];
const MAX_TESTS: usize = 100_000;
const FAILURES: [Verdict; 6] = [Verdict::Wa, Verdict::Pe, Verdict::Tle, Verdict::Mle, Verdict::Ole, Verdict::Re];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Kattis,
    LibraryChecker,
    Polygon,
    TestcaseAc,
}

/// The state of reading one package: the problem so far, and the profiles that it will get.
struct Package<'a> {
    loader: &'a Loader<'a>,
    problem: Problem,
    dialects: PackageProfiles,
}

impl Format {
    /// Recognises the format of a folder from the paths in it.
    pub fn of(children: &[PathBuf]) -> Option<Self> {
        let has = |name: &str| children.iter().any(|child| child.ends_with(name));
        let known = [
            (Self::Polygon, has(polygon::FILE_NAME)),
            (Self::Kattis, has(kattis::FILE_NAME)),
            (Self::LibraryChecker, has(library_checker::FILE_NAME) && has("sol")),
            (Self::TestcaseAc, testcase_ac::is_problem(children)),
        ];
        known.into_iter().find_map(|(format, fits)| fits.then_some(format))
    }

    pub fn id_of(self, folder: &Path) -> String {
        if self == Self::TestcaseAc { testcase_ac::id_of(folder) } else { files::name_of(folder) }
    }

    pub fn load(self, loader: &Loader<'_>, folder: &Path, settings: &Settings) -> Result<Problem> {
        let (file_name, profile, read): (_, _, fn(&mut Package<'_>) -> Result<()>) = match self {
            Self::Kattis => (kattis::FILE_NAME, "default", kattis::read),
            Self::LibraryChecker => (library_checker::FILE_NAME, "default", library_checker::read),
            Self::Polygon => (polygon::FILE_NAME, "default", polygon::read),
            Self::TestcaseAc => (testcase_ac::FILE_NAME, "boj", testcase_ac::read),
        };
        let profile =
            settings.profile(loader.overrides.profile.as_deref().unwrap_or(profile)).map_err(Diagnostic::error)?;
        let source = Some(folder.join(file_name)).filter(|file| file.exists()).unwrap_or_else(|| folder.to_owned());
        let problem = Problem {
            is_read_only: true,
            is_vetted: true,
            ..Problem::new(folder, &source, settings.default_profile())
        };
        let mut package = Package {
            loader,
            dialects: PackageProfiles::new(&profile, &problem.profile, self != Self::Kattis),
            problem,
        };

        read(&mut package)?;
        let (profile, helper_profile) = package.dialects.into_profiles();
        Ok(Problem { profile, helper_profile, ..package.problem })
    }
}

/// The warning for a key or a value of a package that is not among the `known` ones.
fn unknown_word(what: &str, word: &str, known: &[&str]) -> Option<Diagnostic> {
    (!known.contains(&word))
        .then(|| Diagnostic::warning(format!("the unknown {what} `{word}` is ignored")).help(suggestion(word, known)))
}

fn suggestion(word: &str, known: &[&str]) -> String {
    let meant = text::closest(word, known.iter().copied());
    meant.map_or_else(|| format!("the known ones are {}", known.join(", ")), |meant| format!("did you mean `{meant}`?"))
}

/// Returns the problem id for a zipped package. Polygon adds a revision and a system, as in `sum-7$linux.zip`, and
/// those are removed.
pub fn id_of_zip(zip: &Path) -> String {
    let stem = files::stem_of(zip);
    stem.split_once('$').and_then(|(name, _)| name.rsplit_once('-')).map_or(&*stem, |(name, _)| name).to_owned()
}

impl Package<'_> {
    /// Makes an error that points at the package's main file.
    fn fault(&self, message: impl Into<String>, help: &str) -> crate::error::Error {
        Diagnostic::error(message).in_file(&self.problem.source).help(help).into()
    }

    fn warn(&self, message: impl Into<String>, help: &str) {
        self.loader.diagnostics.push(Diagnostic::warning(message).in_file(&self.problem.source).help(help));
    }

    fn read_yaml(&self, file: &Path) -> Result<yaml::Yaml> {
        yaml::Yaml::read(file, self.loader.diagnostics)
    }

    /// Finds a file that the package names. It must lie inside the package.
    fn file(&self, relative: &str) -> Result<PathBuf> {
        let found = files::find_forgivingly(&self.problem.folder, relative)
            .filter(|file| file.starts_with(&self.problem.folder));
        found.ok_or_else(|| self.fault(format!("the package has no `{relative}`"), "get a whole copy of it"))
    }

    /// Finds a source that the package names. One in an unknown language is never run, even if it is executable.
    fn program(&self, relative: &str) -> Result<Program> {
        self.file(relative).map(|file| self.dialects.program(file))
    }

    fn check_test_count(&self, count: usize) -> Result<()> {
        let message = format!("this problem has {count} tests, over the limit of {MAX_TESTS}");
        if count > MAX_TESTS { Err(self.fault(message, "check the list of tests")) } else { Ok(()) }
    }

    fn check_group_count(&self, count: usize) -> Result<()> {
        let message = format!("this problem has more than the limit of {MAX_GROUPS} groups");
        if count > MAX_GROUPS { Err(self.fault(message, "merge some of them")) } else { Ok(()) }
    }

    fn seconds(&self, what: &str, seconds: f64) -> Result<Duration> {
        let is_sensible = (0.001..=3600.0).contains(&seconds);
        is_sensible
            .then(|| Duration::from_secs_f64(seconds))
            .ok_or_else(|| self.fault(format!("{what} is {seconds} s"), "give one from 1 ms to an hour"))
    }

    fn mebibytes(&self, what: &str, mib: f64) -> Result<Size> {
        let is_sensible = (0.001..=1e6).contains(&mib);
        is_sensible
            .then(|| Size((mib * Size::mib(1).0 as f64) as u64))
            .ok_or_else(|| self.fault(format!("{what} is {mib} MiB"), "give a positive size"))
    }
}

/// Builds the expectation that every test gets AC or one of the given verdicts, and that some test gets one of the
/// `required` verdicts, if there are any.
fn label(required: &[Verdict], tolerated: &[Verdict]) -> Expectation {
    let permitted: Vec<Verdict> = Verdict::ON_A_TEST
        .into_iter()
        .filter(|verdict| [&[Verdict::Ac], required, tolerated].concat().contains(verdict))
        .collect();
    // If only AC is permitted, the first failure decides. Otherwise a later test could still change the outcome.
    let all_tests = permitted.len() > 1;
    let ends_at_timeout = required.is_empty() || required.contains(&Verdict::Tle);
    Expectation { permitted, required: required.to_vec(), all_tests, ends_at_timeout, ..Expectation::default() }
}
