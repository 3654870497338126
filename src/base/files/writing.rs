//! Changes files atomically, and locks them against other writers.
//!
//! The user's files are written through a `PendingWrite`, which fills a temporary file and then renames it. It never
//! writes through a target that is a link, and it can keep a copy of the file that it replaces. `write_with_parents` is
//! for the grader's own folders, and does none of this.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::{Hash, absolute, name_of, parent};
use crate::base::{Cancel, Context, Diagnostic, Result, platform};

/// A file's new content, held in a temporary file beside the target until `commit` renames it.
pub struct PendingWrite {
    temporary: tempfile::TempPath,
    target: PathBuf,
}

/// Hides the temporary files, so that one left by a killed process is never mistaken for a test.
pub const PENDING_PREFIX: &str = ".grader-pending-";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IfPresent {
    Fail,
    /// For a file that the grader wrote, or new content that holds all of the old. A link is still kept, renamed.
    Replace,
    /// If its content differs, the old file stays beside the new one, with `.bak` added to its name.
    KeepCopy,
}

impl PendingWrite {
    pub fn new(target: &Path, mut content: impl Read) -> Result<Self> {
        Self::with_writer(target, |file| io::copy(&mut content, file).map(drop))
    }

    pub fn with_writer(target: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<Self> {
        Self::write(target, true, fill)
    }

    /// Works like `new`, but does not wait for the disk, which takes minutes for many files. `sync_all` must follow.
    pub fn unsynced(target: &Path, mut content: impl Read) -> Result<Self> {
        Self::write(target, !platform::CAN_SYNC_FOLDERS, |file| io::copy(&mut content, file).map(drop))
    }

    pub fn sync_all(all: &[Self]) -> Result<()> {
        let folders: std::collections::BTreeSet<&Path> = all.iter().map(|write| parent(&write.target)).collect();
        platform::sync_folders(folders).trying_to("write the files to the disk")
    }

    fn write(target: &Path, syncs: bool, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<Self> {
        let target = absolute(target);
        let folder = parent(&target);
        super::check_no_reserved_name(&target).map_err(|fault| Diagnostic::error(fault).help("choose another name"))?;
        // `exists` follows links, so a link for which it is false is a broken one.
        let mut missing_folders = folder.ancestors().take_while(|ancestor| !ancestor.exists());
        if let Some(link) = missing_folders.find(|ancestor| ancestor.is_symlink()) {
            let fault =
                Diagnostic::error(format!("this link leads nowhere, so {} cannot be written", name_of(&target)));
            return Err(fault.in_file(link).help("restore the folder that it leads to, or delete the link").into());
        }
        let write = || -> io::Result<NamedTempFile> {
            fs::create_dir_all(folder)?;
            let file = platform::with_usual_permissions(tempfile::Builder::new().prefix(PENDING_PREFIX))
                .tempfile_in(platform::for_long_paths(folder)?)?;
            if let Ok(old) = fs::metadata(&target) {
                file.as_file().set_permissions(old.permissions())?;
            }
            let mut writer = BufWriter::new(file.as_file());
            fill(&mut writer)?;
            writer.into_inner()?;
            if syncs {
                platform::sync_file(file.as_file())?;
            }
            Ok(file)
        };
        Ok(Self { temporary: write().on_path("write", &target)?.into_temp_path(), target })
    }

    /// Returns a warning for the user if the old file was kept under another name.
    pub fn commit(self, if_present: IfPresent) -> Result<Option<Diagnostic>> {
        let Self { temporary, target } = self;
        // The temporary file's path is spelled so that it may be long.
        let destination = temporary.with_file_name(target.file_name().unwrap_or_default());
        if if_present == IfPresent::Fail {
            return temporary.persist_noclobber(&destination).map(|()| None).on_path("write", &target);
        }
        let is_link = target.is_symlink();
        let differs = || target.is_file() && Hash::of_file(&target).ok() != Hash::of_file(&temporary).ok();
        let mut warning = None;
        if is_link || (if_present == IfPresent::KeepCopy && differs()) {
            let copy = name_of(&keep_copy(&target).on_path("keep a copy of", &target)?);
            let message = match is_link {
                true => format!("this was a link, and nothing is written through one: the link is now {copy}"),
                false => format!("the grader did not write what this file held, so that is kept as {copy}"),
            };
            warning = Some(Diagnostic::warning(message).in_file(&target).help("delete the copy if you do not need it"));
        }
        let mut pending = Some(temporary);
        let persist = || {
            pending.take().map_or(Ok(()), |temporary| temporary.persist(&destination)).map_err(|refused| {
                pending = Some(refused.path);
                refused.error
            })
        };
        platform::retry_while_in_use(persist).map(|()| warning).on_path("write", &target)
    }
}

/// Keeps a file or a link under the first free name of `NAME.bak`, `NAME.2.bak` and so on, and returns that path.
fn keep_copy(file: &Path) -> io::Result<PathBuf> {
    let with_suffix = |suffix: String| PathBuf::from([file.as_os_str(), suffix.as_ref()].join("".as_ref()));
    let mut names = (1..).map(|number| with_suffix(if number == 1 { ".bak".into() } else { format!(".{number}.bak") }));
    let copy = names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not run out");
    // A hard link is tried first, so that the original name never goes missing. Not every file system has hard links.
    fs::hard_link(file, &copy).or_else(|_| fs::rename(file, &copy)).map(|()| copy)
}

/// Renames a file or a folder. If the system refuses because it is in use, this waits a little for that to pass.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    platform::retry_while_in_use(|| fs::rename(from, to))
}

/// Writes one of the user's files that must not exist yet.
pub fn create(target: &Path, content: &[u8]) -> Result<()> {
    PendingWrite::new(target, content)?.commit(IfPresent::Fail).map(drop)
}

/// For the cache and the grader's other folders only. It overwrites an existing file, and is not atomic.
pub fn write_with_parents(path: &Path, content: &[u8]) -> Result<()> {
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

/// Makes a folder if need be, and waits until no other grader is writing in it.
pub fn lock_folder(folder: &Path, cancel: &Cancel) -> Result<File> {
    let lock =
        fs::create_dir_all(folder).and_then(|()| platform::open_folder_lock(folder)).on_path("write in", folder)?;
    lock_exclusively(&lock, cancel).map(|()| lock)
}

/// Removes the temporary files that a killed grader has left under a folder. No other may be writing there.
pub fn remove_pending_files(folder: &Path) {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    for entry in entries.filter(|entry| name_of(entry.path()).starts_with(PENDING_PREFIX)) {
        let _ = fs::remove_file(entry.path());
    }
}

/// Works even if a program took away the permissions. A missing folder is not an error.
pub fn remove_tree(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            let mut pending = vec![folder.to_owned()];
            while let Some(next) = pending.pop() {
                platform::give_owner_access(&next)?;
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
        result => result,
    }
}

pub fn memory_file() -> Result<File> {
    platform::memory_file().trying_to("make a file in memory")
}
