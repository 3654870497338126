//! What to run, and under which limits.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::units::Size;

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
    pub(in crate::exec) fn stack(self) -> Size {
        self.memory.clamp(Size::mib(8), Size::gib(2))
    }
}

/// One program to run.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub command: &'a Command,
    pub caps: Caps,
    /// Its working folder, which is also the only place where it may write.
    pub folder: &'a std::path::Path,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum SandboxLevel {
    /// No confinement; the limits still apply
    Off,
    /// No network, no signals to others, writes only in a scratch folder
    #[default]
    Guard,
    /// For other people's code: also no reading of your files, and no new processes
    Strict,
}
