//! Walking users' folders: links are followed, clutter is passed over, and nothing hangs.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::test_names;
use crate::diagnostic::{Diagnostic, Diagnostics, Level};
use crate::error::{Result, reason};
use crate::text;

/// Hidden files, and what macOS adds to zips.
pub fn is_clutter_name(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX"
}

pub fn is_clutter(entry: &DirEntry) -> bool {
    entry.depth() > 0 && is_clutter_name(entry.file_name())
}

/// A loop or a dangling link hides nothing, so it is only a warning.
pub fn looping(link: &Path) -> Diagnostic {
    Diagnostic::warning("this link leads back to a folder that holds it, so it is not followed").in_file(link)
}

pub fn dangling(link: &Path) -> Diagnostic {
    Diagnostic::warning("this link leads nowhere").in_file(link)
}

pub fn unreadable(folder: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read this folder: {}", reason(cause)))
        .in_file(folder)
        .help("check its permissions")
}

fn describe(error: &walkdir::Error) -> Diagnostic {
    let path = error.path().unwrap_or(Path::new("."));
    match error.io_error() {
        None => looping(path),
        Some(_) if path.is_symlink() && !path.exists() => dangling(path),
        Some(cause) => unreadable(path, cause),
    }
}

/// Every regular file under a folder of tests. Fails rather than leave a test out.
pub fn files_under(folder: &Path, depth: usize, diagnostics: &Diagnostics) -> Result<Vec<PathBuf>> {
    let names_a_test =
        |path: &Path| test_names::read(&relative_name(path, folder), "out").is_some_and(|reading| !reading.tentative);
    let unusable = |path: &Path| {
        Diagnostic::error("this test file is not a regular file, or is a link that leads nowhere")
            .in_file(path)
            .help("replace or delete it")
    };
    let mut paths = Vec::new();
    for entry in
        WalkDir::new(folder).follow_links(true).max_depth(depth).into_iter().filter_entry(|entry| !is_clutter(entry))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
            Ok(entry) if !entry.file_type().is_dir() && names_a_test(entry.path()) => {
                return Err(unusable(entry.path()).into());
            }
            Ok(_) => {}
            Err(error) => match (describe(&error), error.path()) {
                (fault, _) if fault.level == Level::Error => return Err(fault.into()),
                (_, Some(link)) if error.io_error().is_some() && names_a_test(link) => {
                    return Err(unusable(link).into());
                }
                (warning, _) => diagnostics.push(warning),
            },
        }
    }
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(paths)
}

pub fn relative_name(path: &Path, folder: &Path) -> String {
    // Cutting bytes is much quicker than going by components, and this is done for every test.
    let cut = path
        .as_os_str()
        .as_encoded_bytes()
        .strip_prefix(folder.as_os_str().as_encoded_bytes())
        .and_then(|rest| rest.strip_prefix(b"/"));
    text::decode_name(cut.unwrap_or_else(|| path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes()))
}
