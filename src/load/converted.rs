//! Loads a problem that another tool keeps in a single file, after its conversion to our own format.

use std::path::{Path, PathBuf};

use super::loader::Loader;
use super::{Settings, problem_toml, test_files};
use crate::base::Result;
use crate::model::{PackageTraits, Problem};

pub struct Converted<'a> {
    pub id: String,
    pub file: &'a Path,
    /// The paths and contents of `problem.toml` and of the tests.
    pub files: &'a [(String, String)],
    /// New tests go here, since the other tool would overwrite any that were added to its file.
    pub more_tests: PathBuf,
}

impl Converted<'_> {
    pub fn load(self, loader: &Loader<'_>, settings: &Settings) -> Result<Problem> {
        let folder = loader.cache.folder_with(self.files)?;
        let mut problem = Problem {
            id: self.id,
            source: self.file.to_owned(),
            package: PackageTraits { is_read_only: true, takes_new_tests: true, ..PackageTraits::default() },
            ..problem_toml::load(loader, &folder.join(problem_toml::FILE_NAME), settings)?
        };
        let mut more = test_files::find(loader, &self.more_tests, usize::MAX, &Default::default())?;
        for test in more.tests.iter_mut().filter(|test| problem.tests.iter().any(|it| it.name == test.name)) {
            test.name.insert_str(0, "more/");
        }
        problem.data.folder = self.more_tests;
        more.add_to(&mut problem, loader.diagnostics);
        problem.sort_tests();
        problem.set_aside_unanswered();
        Ok(problem)
    }
}
