//! A program that stays, and forks a copy of itself for each run. Loading its libraries is most of what
//! a small C++ program costs, and the copies are spared that.
//!
//! To its launcher it is one long run, confined and capped like any other. It reports on its copies by itself, so it
//! is only for the references and generators of a search.

use std::fs::File;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::net::{AddressFamily, RecvFlags, SocketFlags, SocketType, recv, socketpair, sockopt};

use super::runner::CANCEL_CHECK_INTERVAL;
use super::{Caps, Command, Exit, Outcome, Runner, protocol};
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::files;
use crate::model::Usage;
use crate::units::Size;

const LONGEST_REQUEST: usize = 2000;
const LONGEST_STAY: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct Resident {
    socket: OwnedFd,
    runner: Runner,
}

impl Resident {
    /// C, for the library that `start` needs.
    pub fn source() -> String {
        let code = include_str!("resident.c");
        format!("#define LONGEST_REQUEST {LONGEST_REQUEST}\n{code}")
    }

    /// Whether the loader would put the library into this executable, beside nothing of the user's.
    pub fn can_preload(library: &Path, executable: &Path) -> bool {
        let is_one_word = !library.as_os_str().as_encoded_bytes().iter().any(|byte| b" :$".contains(byte));
        let names_the_loader = memchr::memmem::find(&files::start_of(executable, 2048), b"/ld-linux").is_some();
        is_one_word && names_the_loader && std::env::var_os("LD_PRELOAD").is_none()
    }

    pub fn start(mut runner: Runner, library: &Path, command: &Command, caps: Caps) -> Result<Self> {
        let (socket, theirs) = socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)
            .trying_to("make a socket")?;
        sockopt::set_socket_timeout(&socket, sockopt::Timeout::Recv, Some(CANCEL_CHECK_INTERVAL))
            .trying_to("make a socket")?;
        let (mut command, folder) = (Command { may_fork: true, ..command.clone() }, runner.fresh_folder()?);
        command.env.extend([("LD_PRELOAD".into(), library.into()), ("LD_BIND_NOW".into(), "1".into())]);
        runner.start(&command, Caps { cpu: LONGEST_STAY, wall: LONGEST_STAY, ..caps }, &folder, &theirs, &theirs)?;
        Ok(Self { socket, runner })
    }

    /// `command` has as many words as the one that it was started with.
    /// After `None`, which stands for anything unusual, it is of no further use.
    pub fn run(&self, command: &Command, stdin: &File, stdout: &File, cancel: &Cancel) -> Option<Outcome> {
        let request: Vec<u8> =
            command.words.iter().flat_map(|word| word.as_encoded_bytes().iter().copied().chain([0])).collect();
        if request.len() > LONGEST_REQUEST || !self.runner.has_fresh_folder() {
            return None;
        }
        let (started, mut reply) = (Instant::now(), [[0; 8]; 3]);
        protocol::send_bytes(&self.socket, &request, &[stdin.as_fd(), stdout.as_fd()]).ok()?;
        loop {
            match recv(&self.socket, reply.as_flattened_mut(), RecvFlags::empty()) {
                Ok((length, _)) if length == size_of_val(&reply) => break,
                Err(rustix::io::Errno::AGAIN | rustix::io::Errno::INTR) if !cancel.is_set() => {}
                _ => return None,
            }
        }
        let [status, micros, kib] = reply.map(u64::from_ne_bytes);
        Some(Outcome {
            usage: Usage { cpu: Duration::from_micros(micros), wall: started.elapsed(), memory: Size::kib(kib) },

            output_size: Size(stdout.metadata().ok()?.len()),
            ..Outcome::of_exit(Exit::of_status(status as i32))
        })
    }
}
