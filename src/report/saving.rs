//! Writes a report to its file, without losing what the user has put there.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Exporter, Report};
use crate::base::files::{self, Hash, IfPresent, Key, PendingWrite};
use crate::base::{Cache, Diagnostic, Result};

/// If the file held anything but an unedited report, that is kept under another name and a warning is returned.
pub fn save(report: Report<'_>, export: Exporter, file: &Path) -> Result<Option<Diagnostic>> {
    let hash_file = hash_file_of(file);
    let hash_now = || Hash::of_file(file).map(|hash| hash.to_string()).unwrap_or_default();
    let hash_when_written = hash_file.as_ref().and_then(|hash_file| fs::read_to_string(hash_file).ok());
    // Without a record, there is no telling whether a report has been edited.
    let is_unedited = hash_when_written.is_some_and(|hash| hash == hash_now()) || files::start_of(file, 1).is_empty();
    let if_present = if is_unedited { IfPresent::Replace } else { IfPresent::KeepCopy };
    let warning = PendingWrite::with_writer(file, |out| export(report, out))?.commit(if_present)?;
    if let Some(hash_file) = hash_file {
        files::write_with_parents(&hash_file, hash_now().as_bytes())?;
    }
    Ok(warning)
}

/// Lets a report that the grader has moved still count as unedited. If this fails, the report only gets a copy.
pub fn note_a_move(from: &Path, to: &Path) {
    if let Some((from, to)) = hash_file_of(from).zip(hash_file_of(to)) {
        let _ = fs::rename(from, to);
    }
}

/// Returns where the hash of the last report written to `file` is kept: in the cache, so that the user's folder gets no
/// second file, and in a folder of its own there, so that it survives when old cache entries are removed.
fn hash_file_of(file: &Path) -> Option<PathBuf> {
    let folder = Cache::open_without_cap().ok()?.root().join("reports");
    Some(folder.join(Key::new("report").add_path(&files::absolute(file)).finish().to_string()))
}
