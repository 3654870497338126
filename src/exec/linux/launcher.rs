//! Runs the main loop of the launcher, a small process that starts and watches programs for the grader.
//!
//! The grader starts it from its own executable, with a socket as standard input (see `runner.rs`). It serves one run
//! after another until that socket closes. Its `Confiner` prepares the sandbox, and its `Spawner` starts each program.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::time::Duration;

use rustix::process::{Resource, Rlimit};

use super::launcher_memory::{CHUNK_BYTES, CodePages};
use super::protocol::{LaunchError, LauncherRequest, Reply, RunOrder};
use super::sandbox::Confiner;
use super::spawn::Spawner;
use super::watchdog;
use crate::base::reason;
use crate::exec::unix::{LAUNCHER_ARGUMENT, close_inherited_descriptors, messages};

/// If `role`, the process's first argument, asks for a launcher, serves requests until the grader closes the socket.
pub fn serve_if_launcher(role: &std::ffi::OsStr) -> Option<ExitCode> {
    (role == LAUNCHER_ARGUMENT).then(|| match serve(CHUNK_BYTES) {
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    })
}

pub fn serve(chunk_bytes: usize) -> io::Result<()> {
    close_inherited_descriptors();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // Everything that does not depend on the sandbox is done first, since a launcher may be started before the grader
    // knows which sandbox to use.
    let code = CodePages::split_into(chunk_bytes);
    let spawner = detach().and_then(|()| Spawner::new(&code));
    code.release();
    let (LauncherRequest::Setup { sandbox, lets_fork, temporary_folder }, _) = messages::receive(&socket)? else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    // If the setup fails, the launcher keeps running, so that it can report the error in reply to each request.
    let mut setup_result =
        spawner.and_then(|spawner| Ok((spawner, Confiner::install(sandbox, lets_fork, temporary_folder.as_ref())?)));
    loop {
        if let (LauncherRequest::RunOrder(run), descriptors) = messages::receive(&socket)? {
            let reply = match &mut setup_result {
                Ok((spawner, confiner)) => run_one(spawner, confiner, &run, descriptors, &socket),
                Err(error) => Err(LaunchError::Machine(format!("cannot set up the sandbox: {}", reason(error)))),
            };
            messages::send(&socket, &reply, &[])?;
            // Watching a long run brings more of the launcher's code into memory. Releasing it again takes little time
            // compared with such a run.
            if reply.is_ok_and(|outcome| outcome.usage.wall > Duration::from_millis(100)) {
                code.release();
            }
        }
    }
}

fn run_one(
    spawner: &mut Spawner<'_>,
    confiner: &mut Confiner,
    run: &RunOrder,
    descriptors: Vec<OwnedFd>,
    socket: &UnixStream,
) -> Reply {
    // The kernel drops attached descriptors if the receiver has too many files open.
    let mut descriptors = descriptors.into_iter();
    let (stdin, stdout) =
        descriptors.next().zip(descriptors.next()).ok_or(io::Error::from_raw_os_error(libc::EMFILE))?;
    let confinement = confiner.prepare(run, stdin.as_fd())?;
    let program = spawner.spawn(run, confinement, stdin, stdout, descriptors.next())?;
    let outcome = watchdog::watch(program, run, socket, confiner);
    confiner.temporary_files.remove_all();
    Ok(outcome?)
}

impl From<io::Error> for LaunchError {
    fn from(error: io::Error) -> Self {
        Self::Machine(format!("cannot run a program: {}", reason(&error)))
    }
}

/// Makes the launcher survive signals meant for the grader, so that it can still kill the program afterwards. It also
/// makes the launcher adopt orphaned processes, and turns off core dumps.
fn detach() -> io::Result<()> {
    rustix::process::setsid()?;
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    // SAFETY: the set is initialised by `sigfillset`, and no handlers are being replaced.
    unsafe {
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, std::ptr::null_mut());
        // Ignored signals survive exec, and Rust ignores SIGPIPE.
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
    // A core size limit of 1, unlike 0, also prevents dumps that are piped to a handler program.
    let core = Some(rustix::process::getrlimit(Resource::Core).maximum.unwrap_or(1).min(1));
    Ok(rustix::process::setrlimit(Resource::Core, Rlimit { current: core, maximum: core })?)
}
