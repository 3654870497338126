//! Acts as the grader's side of a launcher (see `launcher.rs`).

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::inspection::processes_in_group;
use super::launcher::{Ending, Order, Started};
use crate::base::{Context, Result, Size, platform};
use crate::exec::portable::Sample;
use crate::exec::unix::{LAUNCHER_ARGUMENT, cannot_execute, messages};
use crate::exec::{Exit, Job};

/// Keeps a launcher from one run to the next.
#[derive(Default)]
pub struct Spawner(Option<Launcher>);

struct Launcher {
    socket: UnixStream,
    process: Child,
}

pub struct Process {
    pub started: Instant,
    socket: UnixStream,
    group: i32,
    /// The CPU time of each process id when last seen. It accounts for processes that nobody waits for.
    seen_cpu: HashMap<i32, Duration>,
}

impl Spawner {
    pub fn spawn(&mut self, job: Job<'_>, streams: [&File; 3]) -> Result<Process> {
        // A launcher that fails is dropped, so that the next run starts a new one.
        let launcher = self.0.take().map_or_else(Launcher::start, Ok).trying_to("start the launcher")?;
        let order = Order { command: job.command.clone(), kill_limits: job.kill_limits, folder: job.folder.into() };
        let (started, _) = messages::send(&launcher.socket, &order, &streams.map(AsFd::as_fd))
            .and_then(|()| messages::receive::<Started>(&launcher.socket))
            .trying_to("reach the process that starts programs")?;
        let socket = launcher.socket.try_clone().trying_to("watch a program")?;
        self.0 = Some(launcher);
        let group = started.map_err(|errno| cannot_execute(job.command.words[0].as_ref(), errno))?;
        Ok(Process { started: Instant::now(), socket, group, seen_cpu: HashMap::new() })
    }
}

impl Launcher {
    fn start() -> io::Result<Self> {
        let (socket, launcher_socket) = UnixStream::pair()?;
        // In a group of its own it survives Ctrl-C, and so can still kill the program.
        let process = std::process::Command::new(platform::own_executable())
            .arg(LAUNCHER_ARGUMENT)
            .process_group(0)
            .stdin(OwnedFd::from(launcher_socket))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { socket, process })
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}

impl Process {
    /// Whether the first process exits within this time.
    pub fn wait(&self, time: Duration) -> bool {
        let timeout = Timespec::try_from(time).ok();
        poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], timeout.as_ref()).is_ok_and(|ready| ready > 0)
    }

    pub(in crate::exec::portable) fn sample(&mut self) -> Sample {
        let Some(alive) = processes_in_group(self.group).filter(|alive| !alive.is_empty()) else {
            return Sample::default();
        };
        self.seen_cpu.extend(alive.iter().map(|process| (process.pid, process.cpu)));
        Sample {
            cpu: Some(self.seen_cpu.values().sum()),
            memory: Some(Size(alive.iter().map(|process| process.memory.0).sum())),
            tasks: alive.iter().map(|process| process.threads).sum(),
        }
    }

    /// Kills what is left of the run, and returns how its first process ended and what the run used in all.
    pub(in crate::exec::portable) fn kill_and_collect(&mut self) -> io::Result<(Exit, Sample)> {
        messages::send(&self.socket, &(), &[])?;
        messages::receive::<()>(&self.socket)?;
        Ok(messages::receive::<Ending>(&self.socket)?.0)
    }
}
