//! From a command and its limits to what happened. Knows no verdicts.
//!
//! The kernel counts the spawning process's memory into a program's peak, so programs are not
//! started by the grader. Each `Runner` keeps a launcher: the grader executed again, small and
//! single-threaded, which gets a request and two descriptors over a socket, starts the program in
//! the sandbox, watches it, kills and reaps all that it started, and replies with an `Outcome`.
//! When the socket closes, the launcher ends the run, so no program outlives the grader.
//!
//! All `unsafe` and everything that needs Linux lives in this module.

mod capture;
mod footprint;
mod idle;
mod interference;
mod interrupts;
mod launcher;
mod memory_file;
mod pause;
mod processes;
mod protocol;
mod resident;
mod runner;
mod sandbox;
mod shortage;
mod signals;
mod spawn;
mod watchdog;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::interference::{Interference, run_undisturbed};
pub use self::interrupts::{INTERRUPTED_STATUS, catch_signals};
pub use self::launcher::{LAUNCHER_ARGUMENT, close_inherited_descriptors, serve_as_launcher};
pub use self::memory_file::{memory_file, rejoin_writers, reopen_read_only};
pub use self::resident::Resident;
pub use self::runner::Runner;
pub use self::sandbox::{Layers, Level, Sandbox};
pub use self::shortage::{Shortage, raise_inherited_limits};
pub use self::signals::describe_signal;
use crate::model::Usage;
use crate::units::Size;

/// The running grader, even if its file has been replaced since it started.
pub const OWN_EXECUTABLE: &str = "/proc/self/exe";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Command {
    /// The first word is an absolute path.
    pub words: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// What the program may read under `strict`, beside the system's files.
    pub readable: Vec<OsString>,
    /// Where it may write, beside its working folder.
    pub writable: Vec<OsString>,
    /// Files and folders that it finds under their own names in its working folder. It must be able to read them.
    pub working_files: Vec<OsString>,
    /// Whether it may start processes under `strict`, as compilers must.
    pub may_fork: bool,
    /// Whether it is a plain C or C++ program, which can be a `Resident`.
    pub can_stay: bool,
}

impl Command {
    pub fn of_executable(path: impl Into<PathBuf>) -> Self {
        let path = path.into().into_os_string();
        Self { words: vec![path.clone()], readable: vec![path], ..Self::default() }
    }

    /// Puts all that `folder` holds into the working folder, ahead of any other file of the same name.
    pub fn add_working_files_from(&mut self, folder: &std::path::Path) {
        self.working_files.splice(0..0, crate::files::children(folder).into_iter().map(OsString::from));
        self.readable.push(folder.into());
    }

    pub fn arg(&mut self, word: impl Into<OsString>) -> &mut Self {
        self.words.push(word.into());
        self
    }
}

/// The points at which a run is ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Caps {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
    /// For standard output, and for each file written.
    pub file_size: Size,
    /// For the working folder as a whole. `None` if that is one of the user's folders, which may hold anything.
    pub disk: Option<Size>,
}

impl Caps {
    /// The stack limit is also each thread's default stack, and the kernel refuses mappings larger than the machine.
    fn stack(self) -> Size {
        self.memory.clamp(Size::mib(8), Size::gib(2))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Exit {
    /// As `wait` gives it.
    fn of_status(status: i32) -> Self {
        if libc::WIFEXITED(status) {
            Self::Code(libc::WEXITSTATUS(status))
        } else {
            Self::Signal(libc::WTERMSIG(status))
        }
    }
}

/// Why the launcher ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kill {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    Tasks(usize),
    Asked,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub exit: Exit,
    pub kill: Option<Kill>,
    pub usage: Usage,
    pub interference: Option<Interference>,
    /// What the machine lacks that may be why the program failed.
    pub shortage: Option<Shortage>,
    /// Whether one of its processes was seen stopped by a signal.
    pub was_stopped: bool,
    /// Whether most of the memory was stack, when last sampled.
    pub mostly_stack: bool,
    /// Whether `Runner::end_input_when_idle` took effect before the run ended.
    pub input_ended: bool,
    pub output_size: Size,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
}

impl Outcome {
    /// A run of which nothing is known but how it ended.
    pub fn of_exit(exit: Exit) -> Self {
        Self {
            exit,
            kill: None,
            usage: Usage::default(),
            interference: None,
            shortage: None,
            was_stopped: false,
            mostly_stack: false,
            input_ended: false,
            output_size: Size(0),
            stderr: Vec::new(),
        }
    }
}
