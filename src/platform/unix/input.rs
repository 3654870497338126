//! These functions wait for input from a terminal or a socket. Each wait is short, so that the caller can notice
//! Ctrl-C.

use std::fs::File;
use std::io;
use std::net::TcpListener;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Returns standard input without Rust's buffer, because `has_input_within` cannot see data that is buffered there.
pub fn unbuffered_stdin() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

/// Returns true if standard input has been redirected from a regular file.
pub fn stdin_is_a_file() -> bool {
    unbuffered_stdin().and_then(|stdin| stdin.metadata()).is_ok_and(|metadata| metadata.is_file())
}

/// Makes a pipe, and returns its read end and its write end.
pub fn pipe() -> io::Result<(File, File)> {
    io::pipe().map(|(reader, writer)| (OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

pub fn has_input_within(stream: &File, time: Duration) -> bool {
    let timeout = Timespec::try_from(time).ok();
    poll(&mut [PollFd::new(stream, PollFlags::IN)], timeout.as_ref()).is_ok_and(|ready| ready > 0)
}

/// Drops what was typed or pasted and not yet read, so that the shell does not run it as commands.
pub fn discard_typed_input(terminal: &File) {
    let _ = rustix::termios::tcflush(terminal, rustix::termios::QueueSelector::IFlush);
}

/// Waits until one of the listeners has a connection to accept, or until `time` has passed.
pub fn wait_for_a_connection(listeners: &[TcpListener], time: Duration) {
    let mut sockets: Vec<PollFd<'_>> = listeners.iter().map(|socket| PollFd::new(socket, PollFlags::IN)).collect();
    let _ = poll(&mut sockets, Timespec::try_from(time).ok().as_ref());
}
