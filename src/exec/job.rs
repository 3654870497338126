//! Says what to run, and under which limits. `strict` below means `SandboxLevel::Strict`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::outcome::Kill;
use crate::base::Size;

/// A command line, its environment, and what the sandbox must allow it to do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Command {
    /// The absolute path of the program, followed by its arguments.
    pub words: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// In the sandbox, the program may read these paths as well as the system's files.
    pub readable: Vec<OsString>,
    /// The program may list the names in these folders, as an interpreter does to find a module.
    pub listable: Vec<OsString>,
    /// The program may write to these paths as well as to its working folder.
    pub writable: Vec<OsString>,
    /// Files and folders to link into the working folder under their own names. They must also be readable.
    pub working_files: Vec<OsString>,
    /// Whether the program may start processes even under `strict`, as compilers must.
    pub may_fork: bool,
    /// Replaces `KillLimits::stack`.
    pub stack: Option<Size>,
}

impl Command {
    pub fn of_executable(path: impl Into<PathBuf>) -> Self {
        let path = path.into().into_os_string();
        Self { words: vec![path.clone()], readable: vec![path], ..Self::default() }
    }

    /// The files take precedence over earlier ones of the same name.
    pub fn add_working_files_from(&mut self, folder: &std::path::Path) {
        self.working_files.splice(0..0, crate::base::files::children(folder).into_iter().map(OsString::from));
        self.readable.push(folder.into());
    }

    pub fn arg(&mut self, word: impl Into<OsString>) -> &mut Self {
        self.words.push(word.into());
        self
    }
}

/// A run is killed when its usage exceeds one of these limits, which are also called its caps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct KillLimits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
    /// The cap on standard output, and on each file written.
    pub file_size: Size,
    /// The cap on the working folder's total size. It is `None` for a folder of the user's, which may hold anything.
    pub disk: Option<Size>,
}

impl KillLimits {
    /// As `wall`, it stands for no limit.
    pub const ENDLESS: Duration = Duration::from_secs(365 * 24 * 60 * 60);

    /// The stack limit cannot be huge, because it is also each thread's default stack size, and the kernel refuses
    /// mappings larger than the machine's memory.
    #[cfg(unix)]
    pub(in crate::exec) fn stack(self) -> Size {
        self.memory.clamp(Size::mib(8), Size::gib(2))
    }
}

/// What a watchdog has seen of a run so far.
pub(super) struct Observed {
    pub memory: Size,
    pub output: Size,
    pub tasks: usize,
    pub cpu: Duration,
    /// Each system has its own way to tell a program that waits from one that is short of a core.
    pub is_over_the_wall_cap: bool,
    /// Adding up a folder is slow, so most samples have 0 here.
    pub disk: Size,
}

impl Observed {
    /// The order decides which cap is blamed when several are exceeded.
    pub fn exceeded_cap(&self, caps: KillLimits) -> Option<Kill> {
        let checks = [
            (self.memory > caps.memory, Kill::Memory),
            (self.output > caps.file_size, Kill::Output),
            (self.tasks > task_cap(), Kill::Tasks(task_cap())),
            (self.cpu > caps.cpu, Kill::Cpu),
            (self.is_over_the_wall_cap, Kill::Wall),
            (caps.disk.is_some_and(|cap| self.disk > cap), Kill::Disk),
        ];
        checks.into_iter().find_map(|(is_exceeded, kill)| is_exceeded.then_some(kill))
    }
}

/// Returns how many threads and processes a run may have in total. It grows with the number of cores, because runtimes
/// start a few threads for each.
pub(super) fn task_cap() -> usize {
    static CAP: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| 512 + 4 * crate::base::platform::visible_cores());
    *CAP
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub command: &'a Command,
    pub kill_limits: KillLimits,
    /// The working folder. In the sandbox, the program may write only here and in the command's `writable` paths.
    pub folder: &'a std::path::Path,
}

/// What all programs in a sandbox may read, besides the system's files and those of their `Command`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReadingRules {
    /// The paths that hold the toolchains which a program may start.
    pub installed: Vec<OsString>,
    /// Folders that stay unreadable, even inside a folder of the system, of a toolchain or of a `Command`. Their links
    /// have been resolved.
    pub private: Vec<OsString>,
    /// The user has asked for these to be readable, private or not.
    pub allowed: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum SandboxLevel {
    /// No confinement; the limits still apply
    Off,
    /// No network, and no access to answers, your other files or your variables
    #[default]
    Guard,
    /// For grading other people: also no new processes, and no sources from other folders
    Strict,
}
