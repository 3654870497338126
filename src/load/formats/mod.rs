//! Reads packages, which are problems in the formats of other tools, in place and without converting their files.
//!
//! Each format has a module whose `read` fills in a `Package`, and all give the same kind of `Problem`. A feature that
//! the grader cannot judge is recorded as `unsupported` on the problem or the program.

pub(super) mod cargo_compete;
mod kattis;
mod library_checker;
mod package;
mod polygon;
mod profiles;
mod testcase_ac;
mod unknown_words;
mod yaml;

use std::path::{Path, PathBuf};

use self::package::Package;
use self::profiles::PackageProfiles;
pub use self::testcase_ac::candidates_in;
use super::Settings;
use super::loader::Loader;
use crate::base::{Diagnostic, Result, files};
use crate::model::{PackageTraits, Problem};

pub const FILES_THAT_MARK_A_ZIP: [&str; 2] = [polygon::FILE_NAME, kattis::FILE_NAME];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PackageFormat {
    Kattis,
    LibraryChecker,
    Polygon,
    TestcaseAc,
}

impl PackageFormat {
    /// Recognises the format of a folder from the paths in it. If several formats fit, the first one listed wins.
    pub fn of(children: &[PathBuf]) -> Option<Self> {
        // Every folder above a source is looked at, and some are large. Comparing bytes first is much quicker.
        let is_named = |child: &Path, name: &str| {
            child.as_os_str().as_encoded_bytes().ends_with(name.as_bytes()) && child.ends_with(name)
        };
        let has = |name: &str| children.iter().any(|child| is_named(child, name));
        let known = [
            (Self::Polygon, has(polygon::FILE_NAME)),
            (Self::Kattis, has(kattis::FILE_NAME)),
            (Self::LibraryChecker, has(library_checker::FILE_NAME) && has("sol")),
            (Self::TestcaseAc, has(testcase_ac::FILE_NAME) && testcase_ac::has_programs(children)),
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
            package: PackageTraits { is_read_only: true, is_finalized: true, ..PackageTraits::default() },
            ..Problem::new(folder, &source, settings.default_profile())
        };
        // A Kattis validator may be a folder of several sources.
        let helpers = problem.run.profile.for_helpers(self != Self::Kattis);
        let profiles = PackageProfiles { solutions: (*profile).clone(), helpers };
        let mut package = Package { loader, profiles, problem };

        read(&mut package)?;
        let mut problem = package.problem;
        problem.run.profile = package.profiles.solutions.into();
        problem.run.helper_profile = package.profiles.helpers.into();
        Ok(problem)
    }
}

/// Removes the revision and the system that Polygon adds, as in `sum-7$linux.zip`.
pub fn id_of_zip(zip: &Path) -> String {
    let stem = files::stem_of(zip);
    stem.split_once('$').and_then(|(name, _)| name.rsplit_once('-')).map_or(&*stem, |(name, _)| name).to_owned()
}
