//! Tells what kind of problem a folder or a file holds.

use std::path::{Path, PathBuf};

use super::other_tests::Surroundings;
use super::side_files::SideFiles;
use super::toml_file::{self, METADATA_LIMIT};
use super::{archive, formats, problem_toml};
use crate::base::files;

/// A problem that has been found but not yet read.
#[derive(Clone, Debug, PartialEq)]
pub struct ProblemLocation {
    /// The problem's folder, or its file if it is a zip, a `.prob` file or cargo-compete's YAML file.
    pub folder: PathBuf,
    pub(super) format: LocationKind,
    pub(super) side_files: SideFiles,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum LocationKind {
    /// Our own format, with the path of the `problem.toml`.
    Own(PathBuf),
    Package(formats::PackageFormat),
    ZippedPackage,
    /// A `.prob` file, with the source that it was found by, unless `-p` named the file.
    Cph(Option<PathBuf>),
    CargoCompete,
    /// Only tests, which are looked for down to `depth` levels of folders.
    Tests {
        depth: usize,
        /// The source near which the tests were found, if `-p` did not name them.
        beside: Option<PathBuf>,
        /// More tests are looked for in this folder.
        around: Option<(PathBuf, Surroundings)>,
    },
}

impl ProblemLocation {
    pub(super) fn new(folder: PathBuf, format: LocationKind) -> Self {
        Self { folder, format, side_files: SideFiles::default() }
    }

    pub(super) fn with_side_files_of(self, source: Option<&Path>) -> Self {
        match source.filter(|source| self.takes_side_files_of(source)) {
            Some(source) => Self { side_files: SideFiles::of(source).for_judging(), ..self },
            None => self,
        }
    }

    /// Side files can change a verdict, so they count only if the tests are the source's own too. Otherwise a student
    /// could hand in a checker.
    pub fn takes_side_files_of(&self, source: &Path) -> bool {
        match &self.format {
            LocationKind::Cph(Some(own)) | LocationKind::Tests { beside: Some(own), .. } => own == source,
            LocationKind::Package(_) | LocationKind::ZippedPackage => false,
            _ => self.folder.starts_with(files::parent(source)),
        }
    }

    pub fn of_tests(folder: PathBuf, depth: usize) -> Self {
        Self::new(folder, LocationKind::Tests { depth, beside: None, around: None })
    }

    /// Makes the location of tests that were found in the folder `around`, near `source`.
    pub(super) fn beside(source: Option<&Path>, around: &Path, folder: PathBuf, depth: usize) -> Self {
        let (beside, around) = (source.map(Path::to_owned), Some((around.to_owned(), Surroundings::Shared)));
        Self::new(folder, LocationKind::Tests { depth, beside, around })
    }

    /// Makes the location for a source that has no tests yet, or else for the working folder.
    pub fn of_future_tests(source: Option<&Path>) -> Self {
        let folder = source.map_or(files::working_folder(), files::parent).join("tests");
        Self::new(folder, LocationKind::Tests { depth: 1, beside: source.map(Path::to_owned), around: None })
            .with_side_files_of(source)
    }

    pub(super) fn at(folder: &Path) -> Option<Self> {
        let usual = folder.join(problem_toml::FILE_NAME);
        let format = if usual.symlink_metadata().is_ok() {
            LocationKind::Own(usual)
        } else {
            // The name may be in another letter case, or end in the `.txt` that Notepad adds.
            let is_problem_toml = |file: &&PathBuf| {
                let (name, wanted) = (file.file_name().unwrap_or_default().as_encoded_bytes(), problem_toml::FILE_NAME);
                name.split_at_checked(wanted.len()).is_some_and(|(start, rest)| {
                    start.eq_ignore_ascii_case(wanted.as_bytes())
                        && rest.chunks(4).all(|end| end.eq_ignore_ascii_case(b".txt"))
                })
            };
            let children = files::children(folder);
            match children.iter().find(is_problem_toml) {
                Some(file) => LocationKind::Own(file.clone()),
                None => LocationKind::Package(formats::PackageFormat::of(&children)?),
            }
        };
        Some(Self::new(folder.to_owned(), format))
    }

    /// `.kpp` is Kattis's extension for a zipped package.
    pub(super) fn in_zip(file: &Path) -> Option<Self> {
        let is_package = ["zip", "kpp"].contains(&&*files::extension_of(file))
            && archive::has_at_top(file, &formats::FILES_THAT_MARK_A_ZIP);
        is_package.then(|| Self::new(file.to_owned(), LocationKind::ZippedPackage))
    }

    pub(super) fn id(&self) -> String {
        match self.format {
            LocationKind::Package(format) => format.id_of(&self.folder),
            LocationKind::ZippedPackage => formats::id_of_zip(&self.folder),
            _ => files::name_of(&self.folder),
        }
    }

    /// Returns the problem that `path` names: its folder, its zip, or its main file such as `problem.toml`.
    pub(super) fn named_by(path: &Path) -> Option<Self> {
        let has_path_as_main_file = |location: &Self| match &location.format {
            LocationKind::Own(file) => file == path,
            _ => formats::PackageFormat::of(&[path.to_owned()]).is_some(),
        };
        Self::at(path)
            .or_else(|| Self::in_zip(path))
            .or_else(|| Self::at(files::parent(path)).filter(has_path_as_main_file))
    }

    pub(super) fn containing(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    pub(super) fn aliases(&self) -> Vec<String> {
        match &self.format {
            LocationKind::Own(file) => {
                problem_toml::aliases_in(&toml_file::read_text(file, METADATA_LIMIT).unwrap_or_default())
            }
            _ => Vec::new(),
        }
    }
}
