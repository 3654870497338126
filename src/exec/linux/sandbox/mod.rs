//! Confines programs with Landlock and seccomp, two kernel features that need neither root nor namespaces.
//!
//! Landlock restricts access to files, and from its sixth ABI version also signals. seccomp blocks the network, and
//! whatever the kernel's Landlock is too old to restrict. A refused call returns an error; it does not kill the
//! program. A few calls are passed to the launcher (see `../launcher.rs`) for a decision, through a descriptor called
//! the "listener".

mod bpf;
mod calls;
mod decision;
mod metadata;
mod paths;
mod program_memory;
mod settings;
mod signals;
mod supervisor;
mod support;
mod temporary_files;
mod variables;

use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::rc::Rc;

use rustix::thread::CapabilitySet;

pub use self::settings::Sandbox;
pub use self::signals::SignalGuard;
pub(super) use self::supervisor::answer_request;
pub use self::support::sandbox_checks;
pub use self::temporary_files::TemporaryFiles;
use super::protocol::RunOrder;
use crate::exec::job::SandboxLevel;

/// The part of the sandbox that is set up once in the launcher, and that every program inherits.
pub(super) struct Confiner {
    sandbox: Sandbox,
    /// Receives the calls that the launcher decides on. `None` if each run has its own listener, or none is available.
    pub listener: Option<OwnedFd>,
    pub temporary_files: TemporaryFiles,
    /// The secret that gets the launcher's own calls past the filters that it shares with programs.
    key: u64,
    base_environment: BTreeMap<OsString, OsString>,
    rulesets: paths::Rulesets,
    /// The last run's environment, after the working folder and the variables that it was built from.
    last_environment: Option<(OsString, Variables, Rc<[CString]>)>,
}

type Variables = Vec<(OsString, OsString)>;

/// The part of the sandbox that belongs to one run. The launcher prepares it, and the child process enters it.
pub(super) struct Confinement {
    /// Each entry has the form `NAME=value`.
    pub environment: Rc<[CString]>,
    /// The secret that gets the launcher's own `clone` past the filter that keeps programs from forking.
    pub clone_key: u64,
    ruleset: Option<Rc<OwnedFd>>,
    signal_guard: Option<SignalGuard>,
    /// Refuses all changes to a file's metadata. It is installed if no listener can pass them to the launcher.
    metadata_filter: Option<bpf::Filter>,
}

impl Confiner {
    /// Restricts the calling process, which is the launcher. This cannot be undone.
    pub fn install(sandbox: Sandbox, lets_fork: bool, temporary_folder: &Path) -> io::Result<Self> {
        let (temporary_files, mut listener) = (TemporaryFiles::new(temporary_folder)?, None);
        let mut key = [0; 8];
        File::open("/dev/urandom")?.read_exact(&mut key)?;
        let key = u64::from_ne_bytes(key);
        if sandbox.level != SandboxLevel::Off {
            rustix::thread::set_no_new_privs(true)?;
            drop_capabilities()?;
            if sandbox.layers.seccomp {
                let filter = calls::for_all_programs(&sandbox);
                // A process can have only one listener. Where Landlock cannot restrict signals, each run's
                // `SignalGuard` needs it.
                if sandbox.layers.seccomp_listener && sandbox.layers.landlock_covers_signals() {
                    let mut listening = filter.clone();
                    temporary_files::intercept(&mut listening);
                    metadata::intercept(&mut listening, key);
                    listener = listening.install_with_listener().ok();
                }
                if listener.is_none() {
                    filter.install()?;
                }
            }
        }
        if !lets_fork {
            calls::for_strict_programs(key).install()?;
        }
        let base_environment = variables::inherited(sandbox.level);
        let rulesets = paths::Rulesets::default();
        Ok(Self { sandbox, listener, temporary_files, key, base_environment, rulesets, last_environment: None })
    }

    pub fn prepare(&mut self, run: &RunOrder, stdin: BorrowedFd<'_>) -> io::Result<Confinement> {
        let Sandbox { level, layers, .. } = self.sandbox;
        let confined = level != SandboxLevel::Off;
        let guards_signals = confined && layers.seccomp && !layers.landlock_covers_signals();
        // A linker has to mark its output as executable.
        let needs_metadata_filter = confined && layers.seccomp && self.listener.is_none() && !run.command.may_fork;
        Ok(Confinement {
            environment: self.environment(run)?,
            ruleset: if self.sandbox.confines_files() {
                self.rulesets.for_run(&self.sandbox, run, stdin)?
            } else {
                None
            },
            clone_key: self.key,
            signal_guard: guards_signals.then(|| SignalGuard::new(layers.seccomp_listener, self.key)),
            metadata_filter: needs_metadata_filter.then(|| {
                let mut filter = bpf::Filter::new();
                metadata::refuse(&mut filter);
                filter
            }),
        })
    }

    fn environment(&mut self, run: &RunOrder) -> io::Result<Rc<[CString]>> {
        if let Some((folder, command_variables, environment)) = &self.last_environment
            && *folder == run.folder
            && *command_variables == run.command.env
        {
            return Ok(environment.clone());
        }
        let mut variables = self.base_environment.clone();
        // A fixed locale keeps the encoding of text and the decimal point the same on every machine.
        variables.extend([
            ("LC_ALL".into(), "C.UTF-8".into()),
            ("TMPDIR".into(), run.folder.clone()),
            ("PWD".into(), run.folder.clone()),
        ]);
        if self.sandbox.level == SandboxLevel::Strict {
            variables.insert("HOME".into(), run.folder.clone());
        }
        variables.extend(run.command.env.iter().cloned());
        let entries = variables
            .into_iter()
            .map(|(name, value)| CString::new([name, value].join("=".as_ref()).into_encoded_bytes()));
        let environment: Rc<[CString]> = entries.collect::<Result<_, _>>()?;
        self.last_environment = Some((run.folder.clone(), run.command.env.clone(), environment.clone()));
        Ok(environment)
    }
}

impl Confinement {
    /// Runs in the child, so it must not allocate.
    pub fn enter(&mut self) -> io::Result<()> {
        if let Some(ruleset) = &self.ruleset
            // SAFETY: the call takes two integers.
            && unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } != 0
        {
            return Err(io::Error::last_os_error());
        }
        self.signal_guard.as_mut().map_or(Ok(()), SignalGuard::enter)?;
        let has_a_listener = self.signal_guard.as_ref().is_some_and(|guard| guard.listener.is_some());
        self.metadata_filter.as_ref().filter(|_| !has_a_listener).map_or(Ok(()), bpf::Filter::install)
    }

    pub fn take_listener(&mut self) -> Option<OwnedFd> {
        self.signal_guard.as_mut()?.listener.take()
    }
}

/// Drops all of root's capabilities except its access to files, so that programs can still read what their user can.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = rustix::thread::capabilities(None)?;
    let kept = CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH;
    sets.effective &= kept;
    sets.permitted &= kept;
    sets.inheritable &= kept;
    Ok(rustix::thread::set_capabilities(None, sets)?)
}
