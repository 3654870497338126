//! Decides which files a run may read and write.
//!
//! Landlock, a kernel feature, enforces this through a ruleset: a list of paths, each with the rights that apply to
//! everything beneath it. Whatever is not on that list can be neither read nor written.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use landlock::{
    ABI, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, Scope,
};
use rustix::fs::FileType;

use super::settings::Sandbox;
use crate::base::files;
use crate::exec::job::SandboxLevel;
use crate::exec::linux::protocol::RunOrder;

/// Later versions of Landlock's ABI add no file restriction that seccomp does not already provide.
const NEWEST_FILE_ABI: u32 = 3;
const WRITABLE_DEVICES: [&str; 2] = ["/dev/null", "/dev/zero"];
/// Every program may read these.
const SYSTEM_PATHS: [&str; 18] = [
    "/usr",
    "/bin",
    "/sbin",
    "/snap",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew",
    "/var/lib/gems",
    "/var/lib/ghc",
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
const SYSTEM_SETTINGS: [&str; 19] = [
    "clang",
    "dotnet",
    "fpc",
    "group",
    "perl",
    "php",
    "R",
    "scala",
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

/// A search takes turns between a generator, a reference, a submission and their sanitized builds.
const RULESETS_KEPT: usize = 6;
/// Each rule makes a program's start a little slower, so a ruleset is replaced once it names this many inputs.
const MAX_INPUTS: usize = 24;

/// Makes rulesets, and keeps what the next run is likely to need again.
#[derive(Default)]
pub struct Rulesets {
    /// The paths that every program may read, which are opened on first use.
    shared: Option<Vec<(PathBuf, PathFd)>>,
    /// Paths that commands have asked to read but that need no rule, mostly because a shared path covers them.
    already_covered: HashSet<OsString>,
    /// The latest comes first.
    kept: VecDeque<KeptRuleset>,
}

struct KeptRuleset {
    /// The inode number of the working folder. It cannot be reused while a rule refers to it.
    folder: u64,
    readable: Vec<OsString>,
    ruleset: Rc<OwnedFd>,
    inputs: usize,
}

impl Rulesets {
    /// Returns `None` if the kernel cannot make a ruleset.
    pub fn for_run(
        &mut self,
        sandbox: &Sandbox,
        run: &RunOrder,
        stdin: BorrowedFd<'_>,
    ) -> io::Result<Option<Rc<OwnedFd>>> {
        let (folder, readable) = (std::fs::metadata(&run.folder)?.ino(), &run.command.readable);
        let is_for_this_run = |kept: &KeptRuleset| kept.folder == folder && kept.readable == *readable;
        let mut kept = match self.kept.iter().position(is_for_this_run).and_then(|index| self.kept.remove(index)) {
            Some(kept) => kept,
            None => match Option::<OwnedFd>::from(self.build(sandbox, run).map_err(io::Error::other)?) {
                Some(ruleset) => KeptRuleset { folder, readable: readable.clone(), ruleset: ruleset.into(), inputs: 0 },
                None => return Ok(None),
            },
        };
        kept.inputs += usize::from(allow_reopening(stdin, &kept.ruleset)?);
        let ruleset = kept.ruleset.clone();
        // With a kept ruleset, a program can still open its earlier inputs. A student's could print a hidden one.
        if sandbox.level == SandboxLevel::Guard && !run.command.may_fork && kept.inputs < MAX_INPUTS {
            self.kept.push_front(kept);
            self.kept.truncate(RULESETS_KEPT);
        }
        Ok(Some(ruleset))
    }

    fn build(&mut self, sandbox: &Sandbox, run: &RunOrder) -> Result<RulesetCreated, RulesetError> {
        let (abi, reading) = (ABI::from(sandbox.layers.landlock_abi.min(NEWEST_FILE_ABI) as i32), &sandbox.reading);
        let read_rights = AccessFs::from_read(abi);
        let all_rights = read_rights | AccessFs::from_write(abi);
        let mut ruleset = Ruleset::default().handle_access(all_rights)?;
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
        writable.flat_map(PathFd::new).try_for_each(|opened| allow(opened.as_fd(), all_rights))?;
        let mut listable = run.command.listable.iter().flat_map(PathFd::new);
        listable.try_for_each(|opened| allow(opened.as_fd(), AccessFs::ReadDir.into()))?;
        let shared = self.shared.get_or_insert_with(|| {
            let paths = system_paths().into_iter().chain(reading.installed.iter().map(PathBuf::from));
            let mut real: Vec<PathBuf> = paths.flat_map(|path| readable_parts(&path, &reading.private)).collect();
            real.sort();
            real.dedup_by(|later, earlier| later.starts_with(earlier));
            real.into_iter().filter_map(|path| PathFd::new(&path).ok().map(|opened| (path, opened))).collect()
        });
        shared.iter().try_for_each(|(_, opened)| allow(opened.as_fd(), read_rights))?;
        reading.allowed.iter().flat_map(PathFd::new).try_for_each(|opened| allow(opened.as_fd(), read_rights))?;
        for path in &run.command.readable {
            if self.already_covered.contains(path) {
                continue;
            }
            let mut parts = readable_parts(path.as_ref(), &reading.private);
            // A path beneath a shared path needs no rule, except in /proc, where a link can lead anywhere.
            parts
                .retain(|part| part.starts_with("/proc") || !shared.iter().any(|(folder, _)| part.starts_with(folder)));
            if parts.is_empty() {
                self.already_covered.insert(path.clone());
            }
            parts.iter().flat_map(PathFd::new).try_for_each(|opened| allow(opened.as_fd(), read_rights))?;
        }
        Ok(rules)
    }
}

/// Lets a program reopen its input as /dev/stdin, and returns whether that took a rule. Pipes and files in memory need
/// none, and Landlock accepts none for them.
fn allow_reopening(stdin: BorrowedFd<'_>, ruleset: &OwnedFd) -> io::Result<bool> {
    /// The kernel's `landlock_path_beneath_attr`. The `landlock` crate cannot add to a ruleset that it has handed over.
    #[repr(C, packed)]
    struct Rule(u64, i32);
    const PATH_BENEATH: u32 = 1;
    let metadata = rustix::fs::fstat(stdin)?;
    if !FileType::from_raw_mode(metadata.st_mode).is_file() || metadata.st_nlink == 0 {
        return Ok(false);
    }
    let rule = Rule(AccessFs::ReadFile as u64, stdin.as_raw_fd());
    // SAFETY: the kernel only reads the rule, which outlives the call.
    match unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), PATH_BENEATH, &raw const rule, 0) } {
        0 => Ok(true),
        _ => Err(io::Error::last_os_error()),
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
