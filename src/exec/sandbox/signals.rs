//! Keeps signals inside a run, on kernels whose Landlock cannot.
//!
//! A filter allows signals to the run's first process and its group. Any other goes to the launcher,
//! which allows it if the target belongs to the run. Only one filter in a chain may have a listener;
//! where that is taken, the others are refused.

use std::ffi::c_long;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use super::bpf::{ALLOW, Filter, argument_is, fail_with};
use crate::exec::processes;

/// The first argument of each is the target.
const CALLS: [c_long; 5] =
    [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];
/// Placeholders for what only the child knows. No process has such a number.
const OWN_PID: u32 = 0x7abc_def0;
const OWN_GROUP: u32 = 0x7abc_def1;

pub struct SignalGuard {
    filter: Filter,
    may_listen: bool,
    pub requests: Option<OwnedFd>,
}

impl SignalGuard {
    pub fn new(may_listen: bool) -> Self {
        let mut filter = Filter::new();
        filter.when(libc::SYS_kill, argument_is(0, 0), ALLOW).when(libc::SYS_kill, argument_is(0, OWN_GROUP), ALLOW);
        for call in CALLS {
            filter.when(call, argument_is(0, OWN_PID), ALLOW);
        }
        filter.always(&CALLS, libc::SECCOMP_RET_USER_NOTIF);
        Self { filter, may_listen, requests: None }
    }

    /// Runs in the child, which still shares the launcher's descriptors, so the listener is the launcher's too.
    pub fn enter(&mut self) -> io::Result<()> {
        let pid = rustix::process::getpid().as_raw_pid();
        self.filter.replace(OWN_PID, pid as u32);
        self.filter.replace(OWN_GROUP, -pid as u32);
        if self.may_listen
            && let Ok(listener) = self.filter.install(libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)
        {
            // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
            self.requests = Some(unsafe { OwnedFd::from_raw_fd(listener) });
            return Ok(());
        }
        self.filter.replace(libc::SECCOMP_RET_USER_NOTIF, fail_with(libc::EPERM));
        self.filter.install(0).map(drop)
    }
}

/// The target is a plain number in a register, so it cannot change after it has been checked.
pub fn answer_signal_request(requests: &OwnedFd) {
    // SAFETY: all zeros is what the kernel asks for, and it writes one `seccomp_notif`.
    let request = unsafe {
        let mut request: libc::seccomp_notif = std::mem::zeroed();
        if libc::ioctl(requests.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut request) != 0 {
            return;
        }
        request
    };
    // A negative target is a group, named after its leader. -1 is everyone, and process 1 is never ours.
    let (error, flags) = match processes::is_descendant((request.data.args[0] as i32).saturating_abs()) {
        Some(true) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        Some(false) => (-libc::EPERM, 0),
        None => (-libc::ESRCH, 0),
    };
    let response = libc::seccomp_notif_resp { id: request.id, val: 0, error, flags };
    // SAFETY: the kernel only reads the response. It fails harmlessly if the caller has died.
    unsafe { libc::ioctl(requests.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response) };
}
