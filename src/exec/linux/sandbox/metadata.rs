//! Keeps a program from changing the mode, owner or times of a file that is not its own, which Landlock would allow.
//! Linkers and build scripts must still change those of the files that they make.
//!
//! seccomp passes such calls to the launcher, which opens the file, checks where that very file is, and makes the
//! change itself. So the program gains nothing by swapping a path or a link after the check.

use std::ffi::{CString, c_long};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags, open, openat};

use super::bpf::{Filter, fail_with};
use super::calls::{FCHMODAT2, legacy};
use super::decision::Decision;
use super::program_memory::{read_bytes, read_path};

const MODERN_CALLS: [c_long; 6] =
    [libc::SYS_fchmod, libc::SYS_fchmodat, FCHMODAT2, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat];
/// The launcher makes its own changes with these calls.
const OWN_CALLS: [c_long; 3] = [libc::SYS_fchmodat, libc::SYS_fchownat, libc::SYS_utimensat];
/// None of those calls uses the argument with this index.
const KEY_ARGUMENT: u32 = 5;

enum Change {
    Mode(u64),
    Owner(u64, u64),
    /// The address of two times in the program's memory, or 0 for the present.
    Times(u64),
}

pub fn changes_metadata(call: c_long) -> bool {
    [&MODERN_CALLS, legacy::CHMOD, legacy::CHOWN].iter().any(|calls| calls.contains(&call))
}

fn on_each_call(filter: &mut Filter, action: u32) {
    filter.always(&MODERN_CALLS, action).always(legacy::CHMOD, action).always(legacy::CHOWN, action);
}

/// Adds the rules that pass the calls to the launcher. It may be under the same filter, and would then wait for its own
/// answer, so its calls get past by carrying the secret `key`.
pub fn intercept(filter: &mut Filter, key: u64) {
    for call in OWN_CALLS {
        filter.allow_with_key(call, KEY_ARGUMENT, key);
    }
    on_each_call(filter, libc::SECCOMP_RET_USER_NOTIF);
}

pub fn refuse(filter: &mut Filter) {
    on_each_call(filter, fail_with(libc::EPERM));
}

/// Carries the call out if its file is in one of `own_folders`, whose links have been resolved.
pub fn decide(pid: u32, call: &libc::seccomp_data, own_folders: &[PathBuf], key: u64) -> Decision {
    let carry_out = || {
        let (file, change) = file_and_change(pid, call)?;
        let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
        let place = std::fs::read_link(&handle)?;
        if !own_folders.iter().any(|folder| place.starts_with(folder)) {
            return Err(io::Error::from_raw_os_error(libc::EPERM));
        }
        let mut times = [0; size_of::<[libc::timespec; 2]>()];
        let (number, first, second) = match change {
            Change::Mode(mode) => (libc::SYS_fchmodat, mode, 0),
            Change::Owner(user, group) => (libc::SYS_fchownat, user, group),
            Change::Times(0) => (libc::SYS_utimensat, 0, 0),
            Change::Times(address) => {
                read_bytes(pid, address, &mut times).ok_or(io::Error::from_raw_os_error(libc::EFAULT))?;
                (libc::SYS_utimensat, times.as_ptr().expose_provenance() as u64, 0)
            }
        };
        let handle = CString::new(handle)?;
        // SAFETY: the kernel only reads the path and the times, which outlive the call.
        match unsafe { libc::syscall(number, libc::AT_FDCWD, handle.as_ptr(), first, second, 0u64, key) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    };
    carry_out().map_or_else(|error| Decision::Fail(error.raw_os_error().unwrap_or(libc::EPERM)), |()| Decision::Done)
}

/// Opens the file that a call is about, as the program would have found it.
fn file_and_change(pid: u32, call: &libc::seccomp_data) -> io::Result<(OwnedFd, Change)> {
    let (number, [a, b, c, d, e, _]) = (c_long::from(call.nr), call.args);
    let (here, no_path) = (libc::AT_FDCWD as u64, 0);
    // Of the two older calls that change an owner, the second does not follow a link.
    let legacy_flags = if legacy::CHOWN.get(1) == Some(&number) { libc::AT_SYMLINK_NOFOLLOW as u64 } else { 0 };
    let (descriptor, address, flags, change) = match number {
        libc::SYS_fchmod => (a, no_path, 0, Change::Mode(b)),
        libc::SYS_fchmodat => (a, b, 0, Change::Mode(c)),
        FCHMODAT2 => (a, b, d, Change::Mode(c)),
        libc::SYS_fchown => (a, no_path, 0, Change::Owner(b, c)),
        libc::SYS_fchownat => (a, b, e, Change::Owner(c, d)),
        libc::SYS_utimensat => (a, b, d, Change::Times(c)),
        _ if legacy::CHMOD.contains(&number) => (here, a, 0, Change::Mode(b)),
        _ => (here, a, legacy_flags, Change::Owner(b, c)),
    };
    let path = if address == no_path { Some(PathBuf::new()) } else { read_path(pid, address) };
    let path = path.ok_or(io::Error::from_raw_os_error(libc::EFAULT))?;
    let process = PathBuf::from(format!("/proc/{pid}"));
    let start = match descriptor as i32 {
        libc::AT_FDCWD => process.join("cwd"),
        descriptor => process.join(format!("fd/{descriptor}")),
    };
    let handle_only = OFlags::PATH | OFlags::CLOEXEC;
    let start = open(start, handle_only, Mode::empty())?;
    if path == Path::new("") {
        return Ok((start, change));
    }
    let path = path.strip_prefix("/proc/self").map_or(path.clone(), |rest| process.join(rest));
    let follows_links = flags & libc::AT_SYMLINK_NOFOLLOW as u64 == 0;
    let flags = if follows_links { handle_only } else { handle_only | OFlags::NOFOLLOW };
    Ok((openat(&start, path, flags, Mode::empty())?, change))
}
