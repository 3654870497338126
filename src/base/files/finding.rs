//! Looks for files and folders.

use std::fs;
use std::path::{Path, PathBuf};

use super::{absolute, name_of, parent};
use crate::base::{Diagnostic, Result, Size, platform, reason};

/// Returns the paths in a folder, sorted. The list is empty if the folder cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    children_where(folder, |_| true)
}

/// Like `children`, but returns only the regular files and the links to them.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    // The listing already says what each entry is, so only a link has to be looked up.
    children_where(folder, |entry| {
        entry.file_type().is_ok_and(|kind| kind.is_file() || (kind.is_symlink() && entry.path().is_file()))
    })
}

fn children_where(folder: &Path, is_wanted: impl Fn(&fs::DirEntry) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.filter(is_wanted).map(|entry| entry.path()).collect();
    // They all start with the same folder, so comparing bytes gives the order of their names, and is much quicker.
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
}

/// Returns the disk space that `folder` and everything under it take.
pub fn tree_size(folder: &Path) -> Size {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    Size(entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| platform::space_on_disk(&metadata)).sum())
}

/// Finds an executable in the folders of `PATH`, or where this system usually installs it.
pub fn find_executable(name: &str) -> Option<PathBuf> {
    platform::places_of_tool(name).iter().map(|place| absolute(place)).find(|path| platform::is_executable(path))
}

/// Finds `relative` under `base`. If there is no exact match, it ignores letter case and Unicode composition, and
/// treats backslashes as separators. It finds nothing if several names match.
pub fn find_ignoring_case(base: &Path, relative: &str) -> Option<PathBuf> {
    let exact = absolute(&base.join(relative));
    if exact.exists() {
        return Some(exact);
    }
    let mut found = base.to_owned();
    for component in Path::new(&relative.replace('\\', "/")).components() {
        let next = found.join(component);
        if next.exists() {
            found = next;
            continue;
        }
        let wanted = crate::base::text::fold(&component.as_os_str().to_string_lossy());
        let mut matches =
            children(&found).into_iter().filter(|child| crate::base::text::fold(&name_of(child)) == wanted);
        found = matches.next()?;
        if matches.next().is_some() {
            return None;
        }
    }
    found.exists().then(|| absolute(&found))
}

/// Suggests a similar name in the same folder for a file that does not exist.
pub fn similar_file_name(path: &Path) -> Option<String> {
    let neighbours: Vec<String> = children(parent(path)).iter().map(|path| name_of(path)).collect();
    crate::base::text::closest(&name_of(path), neighbours.iter().map(String::as_str)).map(str::to_owned)
}

/// Fails if the working folder cannot be found, because relative paths would then silently start from `/`.
pub fn check_working_folder() -> Result<()> {
    std::env::current_dir().map(drop).map_err(|error| {
        Diagnostic::error(format!("cannot find the working folder: {}", reason(&error)))
            .help("it may have been deleted or replaced: `cd` into a folder that exists")
            .into()
    })
}
