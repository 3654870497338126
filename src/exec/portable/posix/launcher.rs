//! Runs the main loop of the launcher, which starts programs for the grader (see `mod.rs`).
//!
//! For each run, it gets an `Order` with three descriptors, and replies with the program's process id. It sends an
//! empty message when that process has exited. The grader sends one when the run is to end, and gets an `Ending`.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::ExitCode;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, kill_process_group, setrlimit, waitid};
use serde::{Deserialize, Serialize};

use super::inspection::BYTES_PER_MAXRSS_UNIT;
use crate::base::Size;
use crate::exec::portable::Sample;
use crate::exec::unix::{LAUNCHER_ARGUMENT, close_inherited_descriptors, messages, resource_limits};
use crate::exec::{Command, Exit, KillLimits};

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub command: Command,
    pub kill_limits: KillLimits,
    pub folder: OsString,
}

/// The process id, or the number of the error that kept the program from starting.
pub type Started = Result<i32, i32>;
pub(super) type Ending = (Exit, Sample);

/// If `role`, the process's first argument, asks for a launcher, serves orders until the grader closes the socket.
pub fn serve_if_launcher(role: &OsStr) -> Option<ExitCode> {
    (role == LAUNCHER_ARGUMENT).then(|| {
        // The loop ends only with an error, which is normally the end of the socket.
        let _ = serve();
        ExitCode::SUCCESS
    })
}

fn serve() -> io::Result<()> {
    close_inherited_descriptors();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    // SAFETY: no handler is being replaced. An ignored SIGCHLD is inherited, and would discard the exit statuses.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    loop {
        let (order, descriptors) = messages::receive::<Order>(&socket)?;
        let pid = match start(&order, descriptors) {
            Ok(pid) => pid,
            Err(error) => {
                messages::send(&socket, &Started::Err(error.raw_os_error().unwrap_or(libc::EINVAL)), &[])?;
                continue;
            }
        };
        let ended = std::thread::scope(|scope| {
            let announced = messages::send(&socket, &Started::Ok(pid.as_raw_pid()), &[]);
            scope.spawn(|| {
                // The process is not reaped yet, so that its id, which is also the group's, cannot be reused.
                let wait = || retry_on_intr(|| waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT));
                // On macOS, the call also returns for a child that is only stopped.
                while wait().is_ok_and(|status| status.is_some_and(|it| !(it.exited() || it.killed() || it.dumped()))) {
                    std::thread::sleep(Duration::from_millis(5));
                }
                let _ = messages::send(&socket, &(), &[]);
            });
            let ended = announced.and_then(|()| messages::receive::<()>(&socket));
            let _ = kill_process_group(pid, Signal::KILL);
            ended
        });
        let ending = reap(pid)?;
        ended?;
        messages::send(&socket, &ending, &[])?;
    }
}

fn start(order: &Order, descriptors: Vec<OwnedFd>) -> io::Result<Pid> {
    let streams = <[OwnedFd; 3]>::try_from(descriptors).map_err(|_| io::Error::from_raw_os_error(libc::EMFILE))?;
    streams.iter().try_for_each(|stream| fcntl_setfd(stream, FdFlags::CLOEXEC))?;
    let ([stdin, stdout, stderr], words) = (streams, &order.command.words);
    let limits = resource_limits(&order.command, order.kill_limits);
    let mut command = std::process::Command::new(&words[0]);
    command.args(&words[1..]).envs(order.command.env.iter().cloned()).current_dir(&order.folder);
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    let set_up = move || {
        rustix::process::setsid()?;
        // macOS may refuse a stack limit that is not a whole number of pages. The program then keeps the usual one.
        limits.into_iter().for_each(|(resource, limit)| _ = setrlimit(resource, limit));
        Ok(())
    };
    // SAFETY: `set_up` makes only system calls, and this process has one thread between runs.
    let child = unsafe { command.pre_exec(set_up) }.spawn()?;
    Ok(Pid::from_child(&child))
}

fn reap(pid: Pid) -> io::Result<Ending> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) < 0 {
            return Err(io::Error::last_os_error());
        }
        usage
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let memory = Some(Size(usage.ru_maxrss as u64 * BYTES_PER_MAXRSS_UNIT)).filter(|memory| memory.0 > 0);
    Ok((Exit::of_status(status), Sample { cpu: Some(time(usage.ru_utime) + time(usage.ru_stime)), memory, tasks: 0 }))
}
