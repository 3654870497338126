//! This module decides which files a run may read and write.
//!
//! Landlock, a kernel feature, enforces this through a ruleset: a list of paths, each with the rights that apply to
//! everything beneath it. Writing is always restricted, and reading only in the strict sandbox.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use landlock::{
    ABI, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, Scope,
};
use rustix::fs::FileType;

use super::settings::Sandbox;
use crate::exec::job::SandboxLevel;
use crate::exec::linux::protocol::RunOrder;
use crate::files;

/// Later versions of Landlock's ABI add no file restriction that seccomp does not already provide.
const NEWEST_FILE_ABI: u32 = 3;
const WRITABLE_DEVICES: [&str; 2] = ["/dev/null", "/dev/zero"];
/// Every program may read these, even in the strict sandbox.
const SYSTEM_PATHS: [&str; 12] = [
    "/usr",
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/proc",
    "/sys/devices/system",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
    "/dev/random",
    "/dev/urandom",
];
/// `/etc` also holds secrets, so only entries with names that start like these are readable.
const SYSTEM_SETTINGS: [&str; 11] = [
    "mono",
    "ld.so",
    "localtime",
    "timezone",
    "nsswitch.conf",
    "passwd",
    "os-release",
    "java",
    "python",
    "pypy",
    "crypto-policies",
];

/// This makes rulesets, and keeps what the next run is likely to need again.
#[derive(Default)]
pub struct Rulesets {
    /// This holds the readable system paths, which are opened on first use.
    system: Option<Vec<(PathBuf, PathFd)>>,
    /// Commands have asked to read these paths, but they need no rule of their own, mostly because a system path covers
    /// them.
    covered_by_system: HashSet<OsString>,
    /// This holds the inode number of the last run's working folder, and that run's ruleset. The number cannot be
    /// reused while a rule refers to it.
    last: Option<(u64, Rc<OwnedFd>)>,
}

impl Rulesets {
    /// Returns the descriptor of the ruleset for this run, or `None` if the kernel cannot make one.
    pub fn for_run(
        &mut self,
        sandbox: &Sandbox,
        run: &RunOrder,
        stdin: BorrowedFd<'_>,
    ) -> io::Result<Option<Rc<OwnedFd>>> {
        // In this common case the ruleset depends only on the working folder.
        let is_reusable = sandbox.level == SandboxLevel::Guard && run.command.writable.is_empty();
        let inode = if is_reusable { std::fs::metadata(&run.folder).ok().map(|metadata| metadata.ino()) } else { None };
        if let Some((last_inode, ruleset)) = &self.last
            && inode == Some(*last_inode)
        {
            return Ok(Some(ruleset.clone()));
        }
        let ruleset = Option::<OwnedFd>::from(self.build(sandbox, run, stdin).map_err(io::Error::other)?).map(Rc::new);
        self.last = inode.zip(ruleset.clone());
        Ok(ruleset)
    }

    fn build(
        &mut self,
        sandbox: &Sandbox,
        run: &RunOrder,
        stdin: BorrowedFd<'_>,
    ) -> Result<RulesetCreated, RulesetError> {
        let abi = ABI::from(sandbox.layers.landlock_abi.min(NEWEST_FILE_ABI) as i32);
        let strict = sandbox.level == SandboxLevel::Strict;
        let read_rights = if strict { AccessFs::from_read(abi) } else { BitFlags::empty() };
        let restricted_rights = read_rights | AccessFs::from_write(abi);
        let mut ruleset = Ruleset::default().handle_access(restricted_rights)?;
        if sandbox.layers.landlock_covers_signals() {
            ruleset = ruleset.scope(Scope::Signal)?;
        }
        let mut rules = ruleset.create()?;
        // For a path that is a file, the `landlock` crate drops the rights that only apply to folders.
        let mut allow = |opened: BorrowedFd<'_>, rights: BitFlags<AccessFs>| {
            (&mut rules).add_rule(PathBeneath::new(opened, rights)).map(drop)
        };
        let writable =
            run.command.writable.iter().chain([&run.folder]).map(Path::new).chain(WRITABLE_DEVICES.map(Path::new));
        writable.flat_map(PathFd::new).try_for_each(|opened| allow(opened.as_fd(), restricted_rights))?;
        if strict {
            let system = self.system.get_or_insert_with(|| {
                let mut real: Vec<PathBuf> =
                    system_paths().iter().flat_map(|path| readable_parts(path, &sandbox.private)).collect();
                real.sort();
                real.dedup_by(|later, earlier| later.starts_with(earlier));
                real.into_iter().filter_map(|path| PathFd::new(&path).ok().map(|opened| (path, opened))).collect()
            });
            system.iter().try_for_each(|(_, opened)| allow(opened.as_fd(), read_rights))?;
            for path in &run.command.readable {
                let mut parts = if self.covered_by_system.contains(path) {
                    Vec::new()
                } else {
                    readable_parts(path.as_ref(), &sandbox.private)
                };
                // A path beneath a system path needs no rule, except in /proc, where a link can lead anywhere.
                parts.retain(|part| {
                    part.starts_with("/proc") || !system.iter().any(|(folder, _)| part.starts_with(folder))
                });
                if parts.is_empty() {
                    self.covered_by_system.insert(path.clone());
                }
                parts.iter().flat_map(PathFd::new).try_for_each(|opened| allow(opened.as_fd(), read_rights))?;
            }
            // Programs may reopen their input as /dev/stdin. Pipes and files in memory need no rule, and Landlock
            // accepts none for them.
            if rustix::fs::fstat(stdin)
                .is_ok_and(|metadata| FileType::from_raw_mode(metadata.st_mode).is_file() && metadata.st_nlink > 0)
            {
                allow(stdin, AccessFs::ReadFile.into())?;
            }
        }
        Ok(rules)
    }
}

fn system_paths() -> Vec<PathBuf> {
    let is_setting = |path: &PathBuf| SYSTEM_SETTINGS.iter().any(|start| files::name_of(path).starts_with(start));
    let settings = files::children("/etc".as_ref()).into_iter().filter(is_setting);
    SYSTEM_PATHS.iter().chain(&["/etc/ssl/openssl.cnf"]).map(PathBuf::from).chain(settings).collect()
}

/// Returns the paths to allow so that all of `path` is readable except the private folders. A rule covers a whole tree,
/// so a folder that holds something private is allowed child by child.
fn readable_parts(path: &Path, private: &[OsString]) -> Vec<PathBuf> {
    // The grader's own executable may have been replaced, and is then reached only through its link.
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if private.iter().any(|folder| real == Path::new(folder)) {
        Vec::new()
    } else if private.iter().any(|folder| Path::new(folder).starts_with(&real)) {
        files::children(&real)
            .iter()
            .filter(|child| !child.is_symlink())
            .flat_map(|child| readable_parts(child, private))
            .collect()
    } else {
        vec![real]
    }
}
