//! Starts and measures programs on Windows. A run is a job object, which holds the program and all that it starts. The
//! job kills them when its handle is closed, so no program outlives the grader.

mod job_object;
mod process;
mod statuses;

use std::ffi::OsStr;
use std::fs::File;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::process::ExitCode;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode};

pub use self::process::{Process, Spawner};
pub use self::statuses::describe_signal;
use crate::base::{Size, platform};
use crate::exec::shortage::MIN_FREE_SPACE;
use crate::exec::{Exit, KillLimits, Shortage};

/// Windows needs no launcher, since it measures each process by itself.
pub fn serve_if_launcher(_role: &OsStr) -> Option<ExitCode> {
    None
}

/// Windows has no `ulimit`. What programs do inherit is whether a crash opens a dialog, which would wait for a click.
pub fn raise_inherited_limits() {
    // SAFETY: the call takes only an integer.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    close_inherited_descriptors();
}

/// Keeps the grader's own standard streams from the processes that it starts. Whoever reads the grader's output would
/// otherwise wait for those too.
pub fn close_inherited_descriptors() {
    for handle in
        [std::io::stdin().as_raw_handle(), std::io::stdout().as_raw_handle(), std::io::stderr().as_raw_handle()]
    {
        // SAFETY: the call only changes a flag, and fails harmlessly if the handle is not valid.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// Looking into a pipe would block here while its reader is waiting, so none is ever known to have a backlog.
pub fn unread_bytes(_read_end: &File) -> u64 {
    0
}

impl Shortage {
    pub fn of_limits(_kill_limits: KillLimits) -> Vec<Self> {
        Vec::new()
    }

    /// Windows has no limit on the size of a file.
    pub(in crate::exec) fn of_cut_output(_output_size: Size, _kill_limits: KillLimits) -> Option<Self> {
        None
    }

    pub(in crate::exec) fn likely_cause(_exit: Exit, _kill_limits: KillLimits, folder: &Path) -> Option<Self> {
        let mut free = 0;
        // SAFETY: the name ends in a zero, and the one pointer that is not null is to a live local.
        let is_known =
            unsafe { GetDiskFreeSpaceExW(platform::wide(folder).as_ptr(), &mut free, null_mut(), null_mut()) != 0 };
        (is_known && free < MIN_FREE_SPACE.0).then_some(Self::DiskSpace)
    }
}
