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
        libc::SIGALRM => "SIGALRM",
        libc::SIGSYS => "SIGSYS",
        libc::SIGXCPU => "SIGXCPU",
        libc::SIGXFSZ => "SIGXFSZ (wrote a file over the size limit)",
        other => return format!("signal {other}"),
    };
    known.to_owned()
}
