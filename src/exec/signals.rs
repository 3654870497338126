//! Signals: their names, and what this process has been sent or told to ignore.

/// A signal's name and its usual meaning.
pub fn describe_signal(signal: i32) -> String {
    let known = match signal {
        libc::SIGSEGV => "SIGSEGV (invalid memory access)",
        libc::SIGABRT => "SIGABRT (aborted)",
        libc::SIGFPE => "SIGFPE (arithmetic error, such as division by zero)",
        libc::SIGILL => "SIGILL (illegal instruction, often from a missing return)",
        libc::SIGBUS => "SIGBUS (invalid memory access)",
        libc::SIGTRAP => "SIGTRAP (trap)",
        libc::SIGPIPE => "SIGPIPE (wrote to a closed pipe)",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        libc::SIGINT => "SIGINT",
        libc::SIGHUP => "SIGHUP",
        libc::SIGALRM => "SIGALRM",
        libc::SIGSYS => "SIGSYS",
        libc::SIGXCPU => "SIGXCPU",
        libc::SIGXFSZ => "SIGXFSZ (wrote a file over the size limit)",
        other => return format!("signal {other}"),
    };
    known.to_owned()
}

/// Whether the grader was started by `nohup`, or in another way that is meant to outlive its terminal.
pub fn ignores_hangups() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// A signal that was sent to the whole job since the last call. It is for the launcher, which blocks all signals.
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
