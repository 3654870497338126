//! Deals with pipes, the terminal and the shell.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};

/// Whether programs end their lines with CRLF without being asked to.
pub const PROGRAMS_WRITE_CRLF: bool = false;
/// What the user presses after the last line of a typed input.
pub const END_OF_INPUT_KEYS: &str = "Ctrl-D";

/// A terminal gives a line at a time, and drops whatever does not fit its buffer. Returns true if this line filled it.
pub fn may_be_a_cut_line(line: &[u8]) -> bool {
    line.len() >= if cfg!(target_os = "macos") { 1024 } else { 4096 }
}

/// Returns the text that the user meant, given all that was read from the terminal.
pub fn typed_text(read: Vec<u8>) -> Vec<u8> {
    read
}

pub fn stdin_is_a_file() -> bool {
    io::stdin().as_fd().try_clone_to_owned().is_ok_and(|stdin| is_regular_file(&stdin.into()))
}

pub fn is_regular_file(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Returns the read end and the write end.
pub fn pipe() -> io::Result<(File, File)> {
    io::pipe().map(|(reader, writer)| (OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

/// Drops what was typed or pasted and not yet read, so that the shell does not run it as commands.
pub fn discard_typed_input() {
    let _ = rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush);
}

/// Quotes a word, if it needs that, for a command that the user is to copy into a shell.
pub fn quote(word: &str) -> String {
    shell_words::quote(word).into_owned()
}

/// Splits a command that the user has typed into its words.
pub fn split_command(command: &str) -> Result<Vec<String>, shell_words::ParseError> {
    shell_words::split(command)
}
