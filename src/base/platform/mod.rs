//! Holds what differs between operating systems, apart from running a program under limits, which is in `exec`.
//!
//! Nothing outside these two modules names a system's own API. `unix` and `windows` have the same functions and
//! constants. Those of `unix` say what each is for, and those of `windows` say only what is different there.

#[cfg(not(native_linux))]
mod temporary_files;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(not(native_linux))]
pub use self::temporary_files::*;
#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

/// Programs that are built here then behave as on the judges that run Windows.
pub const IS_WINDOWS: bool = cfg!(windows);

/// How the languages' commands, which are written for Linux, are changed on this system.
pub struct ToolchainChanges {
    /// Taken out of every compile command, before any are added.
    pub flags_removed: &'static [&'static str],
    pub c_flags_added: &'static [&'static str],
    /// Replaces the flags of `--sanitize` for C and C++, on a system that has no sanitizers to name a line.
    pub c_sanitize_flags: Option<&'static [&'static str]>,
    pub rustc_flags_added: &'static [&'static str],
    pub java_flags_added: &'static [&'static str],
    /// An interpreter's first thread has at most this much stack, whatever the limits say.
    pub interpreter_stack_mib: Option<u64>,
    /// Each pair is a language's name and how to install it.
    pub install_advice: &'static [(&'static str, &'static str)],
}
