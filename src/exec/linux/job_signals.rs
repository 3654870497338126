//! Detects signals sent to a whole job: the grader and all of its processes, which a batch scheduler signals together.

/// Consumes the pending signals of the kinds that are sent to a whole job, and returns the lowest. This only works in
/// the launcher, where signals stay pending because it blocks them all.
pub(super) fn take_job_signal() -> Option<i32> {
    const SENT_TO_JOBS: [i32; 7] =
        [libc::SIGCONT, libc::SIGTERM, libc::SIGINT, libc::SIGHUP, libc::SIGQUIT, libc::SIGUSR1, libc::SIGUSR2];
    let no_wait = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the set is initialised by `sigemptyset`, and the kernel only reads it and the timeout.
    unsafe {
        let mut wanted = std::mem::zeroed();
        libc::sigemptyset(&mut wanted);
        for signal in SENT_TO_JOBS {
            libc::sigaddset(&mut wanted, signal);
        }
        let next = || Some(libc::sigtimedwait(&wanted, std::ptr::null_mut(), &no_wait)).filter(|&signal| signal > 0);
        std::iter::from_fn(next).min()
    }
}
