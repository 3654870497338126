//! Redirects the temporary files that the C library puts in `/tmp` and `/dev/shm`, whatever `TMPDIR` says.
//!
//! `tmpfile()` and the locks of Python's `multiprocessing` need them. Making those folders writable would expose the
//! user's own files there, and let one test leave something for the next. So seccomp passes the calls to the launcher,
//! which makes the files in a private folder, and gives the program their descriptors.
//!
//! Calls such as `openat` are passed on only if they use `AT_FDCWD`. The launcher may be under the same filter, so its
//! own calls here use a folder's descriptor instead, or it would wait for its own answer.

use std::ffi::{OsStr, c_long};
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, Mode, OFlags, linkat, openat, statat, unlinkat};

use super::bpf::{Argument, Filter, argument_is};
use super::calls::legacy;
use super::decision::Decision;
use super::program_memory::read_path;
use crate::base::{Size, files};

const SHARED_MEMORY: &str = "/dev/shm";
const TMP: &str = "/tmp";

/// The private folder that stands in for `/tmp` and `/dev/shm` during a run.
pub struct TemporaryFiles {
    path: PathBuf,
    folder: OwnedFd,
    is_used: bool,
}

/// Adds the rules that pass calls to the launcher if they link, unlink, or open a file for both reading and writing.
pub fn intercept(filter: &mut Filter) {
    let (notify, from_working_folder) = (libc::SECCOMP_RET_USER_NOTIF, argument_is(0, libc::AT_FDCWD as u32));
    let reads_and_writes = |index: u32| Argument { index, mask: libc::O_ACCMODE as u32, equals: libc::O_RDWR as u32 };
    for &call in legacy::OPEN {
        filter.when(call, reads_and_writes(1), notify);
    }
    filter.when_both(libc::SYS_openat, [from_working_folder, reads_and_writes(2)], notify);
    filter.always(legacy::LINK, notify).when(libc::SYS_linkat, from_working_folder, notify);
    filter.always(legacy::UNLINK, notify).when(libc::SYS_unlinkat, from_working_folder, notify);
}

impl TemporaryFiles {
    /// Programs must not be able to write in `folder`, or they could put links there for the launcher to follow.
    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self { path: folder.to_owned(), folder: File::open(folder)?.into(), is_used: false })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.path
    }

    pub fn size(&self) -> Size {
        if self.is_used { files::tree_size(&self.path) } else { Size(0) }
    }

    pub fn remove_all(&mut self) {
        if std::mem::take(&mut self.is_used) {
            for file in files::children(&self.path) {
                let _ = unlinkat(&self.folder, file.file_name().unwrap_or_default(), AtFlags::empty());
            }
        }
    }

    /// Carries out an open, link or unlink call in the private folder if it concerns a temporary file. Any other call
    /// is left to the kernel.
    pub(super) fn decide(&mut self, pid: u32, call: &libc::seccomp_data) -> Decision {
        let (number, args) = (c_long::from(call.nr), call.args);
        let path = |index: usize| read_path(pid, args[index]);
        let decision = match number {
            libc::SYS_openat => path(1).and_then(|path| self.open(&path, args[2])),
            libc::SYS_linkat => path(1).zip(path(3)).and_then(|(from, to)| self.link(&from, &to)),
            libc::SYS_unlinkat => path(1).and_then(|path| self.unlink(&path)),
            _ if legacy::OPEN.contains(&number) => path(0).and_then(|path| self.open(&path, args[1])),
            _ if legacy::LINK.contains(&number) => path(0).zip(path(1)).and_then(|(from, to)| self.link(&from, &to)),
            _ => path(0).and_then(|path| self.unlink(&path)),
        };
        decision.unwrap_or(Decision::Continue)
    }

    /// Like `link` and `unlink`, returns `None` to leave the call to the kernel.
    fn open(&mut self, path: &Path, flags: u64) -> Option<Decision> {
        let flags = OFlags::from_bits_retain(flags as u32);
        let is_unnamed = flags.contains(OFlags::TMPFILE) && [TMP, SHARED_MEMORY].iter().any(|it| path == Path::new(it));
        let name = if is_unnamed { ".".as_ref() } else { temporary_name(path)? };
        // Unless the program creates it exclusively, a file in /tmp may be one of the user's, so it is not redirected.
        let is_temporary = flags.contains(OFlags::CREATE | OFlags::EXCL) || path.starts_with(SHARED_MEMORY);
        if !(is_unnamed || is_temporary || self.contains(name)) {
            return None;
        }
        self.is_used = true;
        Some(match openat(&self.folder, name, flags | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::RUSR | Mode::WUSR) {
            Ok(file) => Decision::Opened { file, closes_on_exec: flags.contains(OFlags::CLOEXEC) },
            Err(error) => Decision::Fail(error.raw_os_error()),
        })
    }

    fn link(&self, from: &Path, to: &Path) -> Option<Decision> {
        let (from, to) = (temporary_name(from).filter(|name| self.contains(name))?, temporary_name(to)?);
        Some(decision_from(linkat(&self.folder, from, &self.folder, to, AtFlags::empty())))
    }

    fn unlink(&self, path: &Path) -> Option<Decision> {
        let name = temporary_name(path).filter(|name| self.contains(name))?;
        Some(decision_from(unlinkat(&self.folder, name, AtFlags::empty())))
    }

    fn contains(&self, name: &OsStr) -> bool {
        self.is_used && statat(&self.folder, name, AtFlags::SYMLINK_NOFOLLOW).is_ok()
    }
}

fn decision_from(result: rustix::io::Result<()>) -> Decision {
    result.map_or_else(|error| Decision::Fail(error.raw_os_error()), |()| Decision::Done)
}

/// Returns the file's name if it is directly in `/tmp` or `/dev/shm`. The name is never `..`, and has no slash.
fn temporary_name(path: &Path) -> Option<&OsStr> {
    path.file_name().filter(|_| [TMP, SHARED_MEMORY].iter().any(|folder| path.parent() == Some(Path::new(folder))))
}
