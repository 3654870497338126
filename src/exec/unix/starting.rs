//! Helps to start a program, in the same way on every Unix system.

use std::io;
use std::path::Path;

use crate::base::{Diagnostic, Error, files, reason};

/// With this argument, the grader's executable acts as a launcher, the process that starts programs for the grader.
pub const LAUNCHER_ARGUMENT: &str = "--internal-launcher";

pub fn cannot_execute(path: &Path, errno: i32) -> Error {
    let first_line = files::start_of(path, 200);
    let first_line = first_line.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let help = match errno {
        libc::ENOENT if first_line.starts_with(b"#!") && first_line.ends_with(b"\r") => {
            "its #! line ends in CR: save it with LF line ends"
        }
        libc::ENOENT if path.exists() => "the interpreter or loader that it names is not installed",
        libc::ENOEXEC => "it is not a program for this machine; a script needs a #! line",
        libc::EACCES => "check that it is executable (`chmod +x`), and that its file system allows running programs",
        _ => "check that the file is complete and that the machine has memory and processes to spare",
    };
    Diagnostic::error(format!("cannot start this program: {}", reason(&io::Error::from_raw_os_error(errno))))
        .in_file(path)
        .help(help)
        .into()
}

const OWN_DESCRIPTORS: &str = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };

/// Closes all descriptors above standard error, so that those the user's shell left open do not reach judged programs.
pub fn close_inherited_descriptors() {
    for path in files::children(OWN_DESCRIPTORS.as_ref()) {
        if let Some(descriptor @ 3..) = path.file_name().and_then(|name| name.to_str()?.parse().ok()) {
            // SAFETY: nothing in this process owns a descriptor above 2 yet.
            unsafe { libc::close(descriptor) };
        }
    }
}
