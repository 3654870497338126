//! Changing files: whole or not at all, and one writer at a time.

use super::{absolute, parent};
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::NamedTempFile;

/// A file's new content, complete on disk beside its target but not yet in place.
pub struct PendingWrite {
    temporary: tempfile::TempPath,
    target: PathBuf,
}

/// Hidden, so that one left by a killed process is never taken for a test.
pub const PENDING_PREFIX: &str = ".grader-pending-";

impl PendingWrite {
    pub fn new(target: &Path, mut content: impl Read) -> Result<Self> {
        Self::by(target, |file| io::copy(&mut content, file).map(drop))
    }

    pub fn by(target: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<Self> {
        // Through a link, the file it points at is the one to replace.
        let target = fs::canonicalize(target).unwrap_or_else(|_| absolute(target));
        let folder = parent(&target);
        let write = || -> io::Result<NamedTempFile> {
            fs::create_dir_all(folder)?;
            let file = tempfile::Builder::new()
                .prefix(PENDING_PREFIX)
                .permissions(Permissions::from_mode(0o666))
                .tempfile_in(folder)?;
            if let Ok(old) = fs::metadata(&target) {
                file.as_file().set_permissions(old.permissions())?;
            }
            let mut writer = BufWriter::new(file.as_file());
            fill(&mut writer)?;
            writer.into_inner()?;
            file.as_file().sync_data()?;
            Ok(file)
        };
        Ok(Self { temporary: write().on_path("write", &target)?.into_temp_path(), target })
    }

    pub fn commit(self) -> Result<()> {
        self.temporary.persist(&self.target).on_path("write", &self.target)
    }
}

pub fn write_atomically(target: &Path, content: &[u8]) -> Result<()> {
    PendingWrite::new(target, content)?.commit()
}

/// Writes a file of our own, with the folders that lead to it.
pub fn write_new(path: &Path, content: &[u8]) -> Result<()> {
    fs::create_dir_all(parent(path)).and_then(|()| fs::write(path, content)).on_path("write", path)
}

/// Waits for an exclusive lock, which lasts until the file is closed.
pub fn lock_exclusively(file: &File, cancel: &Cancel) -> Result<()> {
    // Where the file system has no locks, atomic renames still keep each file whole.
    while let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        cancel.check()?;
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

/// Removes a folder, even if a program took away its permissions.
pub fn remove_tree(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            let mut pending = vec![folder.to_owned()];
            while let Some(next) = pending.pop() {
                fs::set_permissions(&next, Permissions::from_mode(0o700))?;
                let children = fs::read_dir(&next)?.flatten();
                pending.extend(
                    children
                        .filter(|child| child.file_type().is_ok_and(|kind| kind.is_dir()))
                        .map(|child| child.path()),
                );
            }
            fs::remove_dir_all(folder)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        done => done,
    }
}
