//! Keeps a program from signalling processes outside its run, on kernels whose Landlock cannot do that.
//!
//! A seccomp filter allows signals to the run's first process and its group. Any other signal is passed through the
//! listener to the launcher, which allows it if the target belongs to the run. Only one of a process's filters may have
//! a listener, so if another filter already has one, those other signals are all refused.

use std::ffi::c_long;
use std::io;
use std::os::fd::OwnedFd;

use super::bpf::{ALLOW, Filter, argument_is, fail_with};
use super::decision::Decision;
use super::{metadata, temporary_files};
use crate::exec::linux::processes;

/// The system calls that send a signal. The first argument of each is the target.
pub const CALLS: [c_long; 5] =
    [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];
/// Placeholders for the child's process and group ids, which it fills in itself. No process has such a number.
const OWN_PID: u32 = 0x7abc_def0;
const OWN_GROUP: u32 = 0x7abc_def1;

/// The seccomp filter that restricts one run's signals, prepared both with and without a listener.
pub struct SignalGuard {
    with_listener: Option<Filter>,
    without_listener: Filter,
    /// Set once the child has installed the filter that has a listener.
    pub listener: Option<OwnedFd>,
}

impl SignalGuard {
    /// `key` is the launcher's secret (see `metadata::intercept`).
    pub fn new(may_listen: bool, key: u64) -> Self {
        let mut filter = Filter::new();
        filter.when(libc::SYS_kill, argument_is(0, 0), ALLOW).when(libc::SYS_kill, argument_is(0, OWN_GROUP), ALLOW);
        for call in CALLS {
            filter.when(call, argument_is(0, OWN_PID), ALLOW);
        }
        let with_listener = may_listen.then(|| {
            let mut filter = filter.clone();
            // This filter has the only listener, so it has the other rules that need one too.
            temporary_files::intercept(filter.always(&CALLS, libc::SECCOMP_RET_USER_NOTIF));
            metadata::intercept(&mut filter, key);
            filter
        });
        filter.always(&CALLS, fail_with(libc::EPERM));
        Self { with_listener, without_listener: filter, listener: None }
    }

    /// Runs in the child, which still shares the launcher's descriptors, so the launcher gets the listener too.
    pub fn enter(&mut self) -> io::Result<()> {
        let pid = rustix::process::getpid().as_raw_pid();
        for filter in self.with_listener.iter_mut().chain([&mut self.without_listener]) {
            filter.replace(OWN_PID, pid as u32);
            filter.replace(OWN_GROUP, -pid as u32);
        }
        self.listener = self.with_listener.as_ref().and_then(|filter| filter.install_with_listener().ok());
        if self.listener.is_some() { Ok(()) } else { self.without_listener.install() }
    }
}

/// Allows a signal only if its target belongs to the run. The target is a plain number in a register, so the program
/// cannot change it after the check.
pub fn decide(call: &libc::seccomp_data) -> Decision {
    // A negative target is a group, whose id is its leader's. -1 means all processes, and is refused because process 1
    // is never part of a run.
    match processes::is_descendant((call.args[0] as i32).saturating_abs()) {
        Some(true) => Decision::Continue,
        Some(false) => Decision::Fail(libc::EPERM),
        None => Decision::Fail(libc::ESRCH),
    }
}
