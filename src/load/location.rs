//! Tells what kind of problem a folder or a file holds.

use std::path::{Path, PathBuf};

use super::other_tests::Surroundings;
use super::toml_file::{self, METADATA_LIMIT};
use super::{archive, formats, problem_toml};
use crate::base::files;

/// A problem that has been found but not yet read.
#[derive(Clone, Debug, PartialEq)]
pub struct ProblemLocation {
    /// The problem's folder, or its file if it is a zip, a `.prob` file or cargo-compete's YAML file.
    pub folder: PathBuf,
    pub(super) format: LocationKind,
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
    pub fn of_tests(folder: PathBuf, depth: usize) -> Self {
        Self { folder, format: LocationKind::Tests { depth, beside: None, around: None } }
    }

    /// Makes the location of tests that were found in the folder `around`, near `source`.
    pub(super) fn beside(source: Option<&Path>, around: &Path, folder: PathBuf, depth: usize) -> Self {
        let (beside, around) = (source.map(Path::to_owned), Some((around.to_owned(), Surroundings::Shared)));
        Self { folder, format: LocationKind::Tests { depth, beside, around } }
    }

    /// Makes the location for a source that has no tests yet, or else for the working folder.
    pub fn of_future_tests(source: Option<&Path>) -> Self {
        let folder = source.map_or(files::working_folder(), files::parent).join("tests");
        Self { folder, format: LocationKind::Tests { depth: 1, beside: source.map(Path::to_owned), around: None } }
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
        Some(Self { folder: folder.to_owned(), format })
    }

    /// `.kpp` is Kattis's extension for a zipped package.
    pub(super) fn in_zip(file: &Path) -> Option<Self> {
        let is_package = ["zip", "kpp"].contains(&&*files::extension_of(file))
            && archive::has_at_top(file, &formats::FILES_THAT_MARK_A_ZIP);
        is_package.then(|| Self { folder: file.to_owned(), format: LocationKind::ZippedPackage })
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
