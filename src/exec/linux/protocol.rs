//! These are the messages between the grader and a launcher, the process that starts programs for it (see
//! `launcher.rs`). Each consists of a four-byte length and a body, and may have file descriptors attached.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::exec::Sandbox;
use crate::exec::job::{Command, KillLimits};
use crate::exec::outcome::Outcome;

#[derive(Serialize, Deserialize)]
pub enum LauncherRequest {
    /// This configures the launcher. It is always the first message.
    Setup { sandbox: Sandbox, lets_fork: bool, temporary_folder: OsString },
    /// This starts a program. The descriptors for its standard input and output are attached. If a third one follows,
    /// standard error goes there and is not captured.
    RunOrder(RunOrder),
    /// This ends the current run. It may arrive just after the run ended by itself.
    Stop,
    /// The last write end of the run's input pipe is attached. The launcher closes it once the run has read everything
    /// and waits for more.
    EndInputWhenIdle,
}

/// A `RunOrder` tells the launcher which program to run, under which limits, and in which working folder.
#[derive(Serialize, Deserialize)]
pub struct RunOrder {
    pub command: Command,
    pub kill_limits: KillLimits,
    pub folder: OsString,
}

/// The launcher sends one `Reply` for each `RunOrder`.
pub type Reply = Result<Outcome, LaunchError>;

#[derive(Serialize, Deserialize)]
pub enum LaunchError {
    /// `execve` failed with this error number.
    NotStarted(i32),
    /// Something other than the program failed, and this message says what.
    Machine(String),
}

pub fn send(mut socket: &UnixStream, message: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = (bytes.len() - 4) as u32;
    bytes[..4].copy_from_slice(&length.to_ne_bytes());
    let sent = send_bytes(socket, &bytes, descriptors)?;
    socket.write_all(&bytes[sent..])
}

/// Sends bytes with the descriptors attached, and returns how many bytes were sent.
fn send_bytes(socket: impl AsFd, bytes: &[u8], descriptors: &[BorrowedFd<'_>]) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    Ok(retry_on_intr(|| sendmsg(&socket, &[IoSlice::new(bytes)], &mut control, SendFlags::NOSIGNAL))?)
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received =
        retry_on_intr(|| recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::CMSG_CLOEXEC))?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, descriptors))
}
