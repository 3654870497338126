//! Writes the debug log. With `GRADER_LOG=debug`, the grader prints what it does and why on standard error.

use std::io::Write;
use std::sync::LazyLock;
use std::time::Instant;

/// The time of the log's first use, or `None` if logging is off.
static START: LazyLock<Option<Instant>> = LazyLock::new(|| {
    std::env::var("GRADER_LOG").is_ok_and(|level| level.eq_ignore_ascii_case("debug")).then(Instant::now)
});

pub fn is_on() -> bool {
    START.is_some()
}

pub fn write(message: &str) {
    let seconds = START.map_or(0.0, |start| start.elapsed().as_secs_f64());
    // The line is written in a single call, so that lines from different threads do not interleave.
    let line = format!("debug {seconds:7.3}: {}\n", crate::base::text::escape(message));
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// Writes a line to the debug log, with the syntax of `format!`. The arguments are not evaluated while the log is off.
macro_rules! debug {
    ($($argument:tt)*) => {
        if $crate::base::log::is_on() {
            $crate::base::log::write(&format!($($argument)*));
        }
    };
}
