//! Runs programs by sending requests to a launcher over a socket (see `mod.rs`).

use std::cell::Cell;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, io};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, WaitOptions};
use tempfile::TempDir;

use super::launcher_memory::{CHUNK_BYTES, LARGE_CHUNK_BYTES};
use super::pause::PauseMeter;
use super::protocol::{LaunchError, LauncherRequest, Reply, RunOrder};
use crate::base::{Cancel, Context, Error, Result, files, platform, reason, sync};
use crate::exec::job::{Command, Job};
use crate::exec::outcome::{Kill, Outcome};
use crate::exec::unix::{LAUNCHER_ARGUMENT, cannot_execute, messages};
use crate::exec::{Interference, Sandbox};

const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(10);
const SCRATCH_MODE: u32 = 0o700;

/// Runs one program at a time, and owns a scratch folder for the programs to work in.
pub struct Runner {
    /// Holds the scratch folder and the runs' temporary files. It is declared first, so that it is deleted while the
    /// launchers are exiting.
    root_folder: TempDir,
    launcher: Launcher,
    /// The one that is not in use. The strict sandbox needs two launchers, since only compilers may fork.
    other_launcher: Option<Launcher>,
    /// Whether `launcher` lets its programs fork. It is `None` until a launcher has been configured.
    lets_fork: Option<bool>,
    sandbox: Sandbox,
    scratch: PathBuf,
    /// Detects pauses of the grader itself. Ctrl-Z stops the grader but not its launchers, so an interactive run may
    /// time out while it waits for the grader.
    pause_meter: Cell<PauseMeter>,
    /// For error messages and the debug log.
    current_executable: PathBuf,
}

/// The grader's handle on one launcher process. Dropping it ends the process.
struct Launcher {
    socket: UnixStream,
    process: Pid,
    is_broken: bool,
}

/// Left by `Runner::start_launcher_early` for the first runner to take.
static PRESTARTED_LAUNCHER: Mutex<Option<Launcher>> = Mutex::new(None);

impl Runner {
    /// Lets the first runner's launcher get ready while the problem is still being read. Call it before any thread is
    /// started. `favours_speed` makes it ready sooner, but a little more memory is then counted for tiny programs.
    pub fn start_launcher_early(favours_speed: bool) {
        let chunk_bytes = if favours_speed { LARGE_CHUNK_BYTES } else { CHUNK_BYTES };
        *sync::lock(&PRESTARTED_LAUNCHER) = Launcher::fork(chunk_bytes).ok();
    }

    /// `root_folder` should be empty.
    pub fn new(sandbox: &Sandbox, root_folder: TempDir) -> Result<Self> {
        let prestarted = sync::lock(&PRESTARTED_LAUNCHER).take();
        let mut runner = Self {
            launcher: prestarted.map_or_else(Launcher::start, Ok).trying_to("start the launcher")?,
            other_launcher: None,
            lets_fork: None,
            sandbox: sandbox.clone(),
            scratch: root_folder.path().join("scratch"),
            root_folder,
            pause_meter: Cell::default(),
            current_executable: PathBuf::new(),
        };
        // If every program may fork, only one kind of launcher is needed, so it can be set up at once.
        if sandbox.lets_fork(&Command::default()) {
            runner.choose_launcher(true)?;
        }
        Ok(runner)
    }

    /// Makes `launcher` one that does or does not let programs fork, starting and configuring it if necessary.
    fn choose_launcher(&mut self, lets_fork: bool) -> Result<()> {
        let temporary_folder = self.root_folder.path().join("temporary");
        let mut needs_setup = self.lets_fork.is_none();
        if needs_setup {
            fs::create_dir_all(&temporary_folder).on_path("make", &temporary_folder)?;
        }
        let has_wrong_kind = self.lets_fork == Some(!lets_fork);
        if has_wrong_kind {
            needs_setup = self.other_launcher.is_none();
            let next = self.other_launcher.take().map_or_else(Launcher::start, Ok).trying_to("start the launcher")?;
            self.other_launcher = Some(std::mem::replace(&mut self.launcher, next));
        }
        self.lets_fork = Some(lets_fork);
        if self.launcher.is_broken {
            self.launcher = Launcher::start().trying_to("start the launcher")?;
            needs_setup = true;
        }
        if needs_setup {
            let setup = LauncherRequest::Setup {
                sandbox: self.sandbox.clone(),
                lets_fork,
                temporary_folder: temporary_folder.into(),
            };
            messages::send(&self.launcher.socket, &setup, &[]).map_err(|error| self.launcher.mark_broken(&error))?;
        }
        Ok(())
    }

    fn is_scratch_clean(&self) -> bool {
        fs::symlink_metadata(&self.scratch).is_ok_and(|metadata| metadata.mode() & 0o7777 == SCRATCH_MODE)
            && fs::read_dir(&self.scratch).is_ok_and(|mut entries| entries.next().is_none())
    }

    pub fn scratch_folder(&self) -> PathBuf {
        self.scratch.clone()
    }

    /// Returns the folder's path, which is the same on every call, so any files that an earlier run left are lost.
    pub fn clear_scratch_folder(&mut self) -> Result<PathBuf> {
        let scratch = &self.scratch;
        if !self.is_scratch_clean() {
            files::remove_tree(scratch)
                .and_then(|()| fs::DirBuilder::new().mode(SCRATCH_MODE).create(scratch))
                .on_path("empty", scratch)?;
        }
        Ok(scratch.clone())
    }

    /// Starts a program with these standard streams, of which standard error may be left out. `finish` must follow.
    pub(in crate::exec) fn start(&mut self, job: Job<'_>, streams: &[&fs::File]) -> Result<()> {
        let Job { command, kill_limits, folder } = job;
        debug!("running {}", shell_words::join(command.words.iter().map(|word| word.to_string_lossy())));
        self.choose_launcher(self.sandbox.lets_fork(command))?;
        for file in command.working_files.iter().map(Path::new) {
            // A file that is already there, such as a checker's input, is not replaced.
            match std::os::unix::fs::symlink(file, folder.join(file.file_name().unwrap_or_default())) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                linked => linked.on_path("write in", folder)?,
            }
        }
        self.pause_meter.set(PauseMeter::default());
        self.current_executable = command.words.first().cloned().unwrap_or_default().into();
        let request =
            LauncherRequest::RunOrder(RunOrder { command: command.clone(), kill_limits, folder: folder.into() });
        messages::send(&self.launcher.socket, &request, &streams.iter().map(AsFd::as_fd).collect::<Vec<_>>())
            .map_err(|error| self.launcher.mark_broken(&error))
    }

    pub(in crate::exec) fn stop(&self) {
        // If the launcher is gone, `finish` will say so.
        let _ = messages::send(&self.launcher.socket, &LauncherRequest::Stop, &[]);
    }

    /// Asks the launcher to close `write_end` of the run's input pipe once the run has read everything and waits for
    /// more. Whatever the run does before then cannot be a response to the end of its input.
    pub(in crate::exec) fn end_input_when_idle(&self, write_end: fs::File) {
        let _ = messages::send(&self.launcher.socket, &LauncherRequest::EndInputWhenIdle, &[write_end.as_fd()]);
    }

    /// Waits for the current run, ending it if `cancel` is set.
    pub(in crate::exec) fn finish(&mut self, cancel: &Cancel) -> Result<Outcome> {
        if Self::first_to_end(&[self], cancel).is_err() {
            self.stop();
        }
        let (reply, _) =
            messages::receive::<Reply>(&self.launcher.socket).map_err(|error| self.launcher.mark_broken(&error))?;
        if let Ok(Outcome { exit, kill, usage, .. }) = &reply {
            let executable = self.current_executable.display();
            match kill {
                Some(kill) => debug!("{executable} was killed by the grader (reason: {kill:?}), and used {usage:?}"),
                None => debug!("{executable} ended with {exit:?}, and used {usage:?}"),
            }
        }
        match reply {
            Ok(outcome) if outcome.kill == Some(Kill::Requested) && cancel.is_set() => Err(Error::Cancelled),
            Ok(outcome) if self.pause_meter.get().saw_a_pause() && outcome.kill == Some(Kill::Wall) => {
                Ok(Outcome { interference: Some(Interference::Paused), ..outcome })
            }
            Ok(outcome) => Ok(outcome),
            Err(LaunchError::NotStarted(errno)) => Err(cannot_execute(&self.current_executable, errno)),
            Err(LaunchError::Machine(message)) => Err(Error::Machine(message)),
        }
    }

    /// Waits until one of the runs has ended, and returns its runner's index. It fails only if `cancel` is set.
    pub(in crate::exec) fn first_to_end(runners: &[&Self], cancel: &Cancel) -> Result<usize> {
        let mut sockets: Vec<PollFd<'_>> =
            runners.iter().map(|runner| PollFd::new(&runner.launcher.socket, PollFlags::IN)).collect();
        loop {
            let wait_started = Instant::now();
            let _ = poll(&mut sockets, Timespec::try_from(CANCEL_CHECK_INTERVAL).ok().as_ref());
            for runner in runners {
                let mut pause_meter = runner.pause_meter.get();
                pause_meter.note_wait(wait_started, CANCEL_CHECK_INTERVAL);
                runner.pause_meter.set(pause_meter);
            }
            if let Some(index) = sockets.iter().position(|socket| !socket.revents().is_empty()) {
                return Ok(index);
            }
            cancel.check()?;
        }
    }
}

impl Drop for Runner {
    /// No run is in progress, so the launcher can already be told to exit.
    fn drop(&mut self) {
        let _ = self.launcher.socket.shutdown(std::net::Shutdown::Both);
    }
}

impl Launcher {
    fn start() -> io::Result<Self> {
        let (socket, launcher_socket) = UnixStream::pair()?;
        let process = std::process::Command::new(platform::own_executable())
            .arg(LAUNCHER_ARGUMENT)
            .stdin(OwnedFd::from(launcher_socket))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { socket, process: Pid::from_child(&process), is_broken: false })
    }

    /// Works like `start`, but saves loading the executable again, which is a large part of a short command's time.
    /// That is only possible while the grader has one thread, and has used hardly any memory.
    fn fork(chunk_bytes: usize) -> io::Result<Self> {
        let (socket, launcher_socket) = UnixStream::pair()?;
        // SAFETY: this process has one thread, so its copy can go on running any code.
        match unsafe { libc::fork() } {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                let is_connected = rustix::stdio::dup2_stdin(&launcher_socket).is_ok();
                drop((socket, launcher_socket));
                if is_connected {
                    let _ = super::launcher::serve(chunk_bytes);
                }
                // SAFETY: the copy must end here, without running anything that belongs to the grader.
                unsafe { libc::_exit(0) }
            }
            pid => Ok(Self { socket, process: Pid::from_raw(pid).expect("the id is positive"), is_broken: false }),
        }
    }

    /// Has the next run start a new launcher, and returns the error to report.
    fn mark_broken(&mut self, error: &io::Error) -> Error {
        self.is_broken = true;
        Error::Machine(format!("the process that starts programs has ended unexpectedly ({})", reason(error)))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(self.process), WaitOptions::empty()));
    }
}
