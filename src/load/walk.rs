//! Walking users' folders: links are followed, clutter is passed over, and nothing hangs.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::test_names;
use crate::diagnostic::{Diagnostic, Diagnostics, Level};
use crate::error::{Result, reason};
use crate::text;

/// Hidden files, and what macOS adds to zips.
pub fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    entry.depth() > 0 && (name.starts_with(b".") || name == b"__MACOSX")
}

/// A loop or a dangling link hides nothing, so it is only a warning.
pub fn describe(error: &walkdir::Error) -> Diagnostic {
    let path = error.path().unwrap_or(Path::new("."));
    let diagnostic = match error.io_error() {
        None => Diagnostic::warning("this link leads back to a folder that holds it, so it is not followed"),
        Some(_) if path.is_symlink() && !path.exists() => Diagnostic::warning("this link leads nowhere"),
        Some(cause) => {
            Diagnostic::error(format!("cannot read this folder: {}", reason(cause))).help("check its permissions")
        }
    };
    diagnostic.in_file(path)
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
    text::decode_name(path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes())
}
