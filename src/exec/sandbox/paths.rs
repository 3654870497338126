//! Which files a run may touch, as a Landlock ruleset.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, Scope,
};
use rustix::fs::FileType;

use super::{Level, Sandbox};
use crate::exec::protocol::Run;
use crate::files;

/// Later ABIs add nothing that seccomp does not already refuse.
const NEWEST_FILE_ABI: u32 = 3;
const WRITABLE_DEVICES: [&str; 2] = ["/dev/null", "/dev/zero"];
const SYSTEM: [&str; 12] = [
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
/// `/etc` also holds secrets, so only entries with names that start like these are opened.
const SYSTEM_SETTINGS: [&str; 10] = [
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

pub fn kernel_abi() -> u32 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the kernel reads no attributes.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_VERSION) };
    version.try_into().unwrap_or(0)
}

pub fn ruleset(sandbox: &Sandbox, run: &Run, stdin: BorrowedFd<'_>) -> io::Result<Option<OwnedFd>> {
    let build = || -> Result<RulesetCreated, RulesetError> {
        let abi = ABI::from(sandbox.layers.landlock_abi.min(NEWEST_FILE_ABI) as i32);
        let strict = sandbox.level == Level::Strict;
        let read = if strict { AccessFs::from_read(abi) } else { BitFlags::empty() };
        let handled = read | AccessFs::from_write(abi);
        let mut ruleset = Ruleset::default().handle_access(handled)?;
        if sandbox.layers.landlock_covers_signals() {
            ruleset = ruleset.scope(Scope::Signal)?;
        }
        let mut rules = ruleset.create()?;
        let writable =
            run.command.writable.iter().chain([&run.folder]).map(Path::new).chain(WRITABLE_DEVICES.map(Path::new));
        for path in writable {
            allow(&mut rules, path, handled)?;
        }
        if strict {
            for path in system_paths().iter().map(PathBuf::as_path).chain(run.command.readable.iter().map(Path::new)) {
                allow_reading(&mut rules, path, read, &sandbox.private)?;
            }
            // Programs reopen their input as /dev/stdin. Pipes and files in memory need no rule, and take none.
            if rustix::fs::fstat(stdin)
                .is_ok_and(|found| FileType::from_raw_mode(found.st_mode).is_file() && found.st_nlink > 0)
            {
                (&mut rules).add_rule(PathBeneath::new(stdin.as_fd(), AccessFs::ReadFile))?;
            }
        }
        Ok(rules)
    };
    build().map(Option::from).map_err(io::Error::other)
}

fn system_paths() -> &'static [PathBuf] {
    static PATHS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let is_setting = |path: &PathBuf| SYSTEM_SETTINGS.iter().any(|start| files::name_of(path).starts_with(start));
        let settings = files::children("/etc".as_ref()).into_iter().filter(is_setting);
        SYSTEM
            .iter()
            .chain(&["/etc/ssl/openssl.cnf"])
            .map(PathBuf::from)
            .chain(settings)
            .filter(|path| path.exists())
            .collect()
    });
    &PATHS
}

/// A rule covers a whole tree, so a folder that holds something private is opened child by child.
fn allow_reading(
    rules: &mut RulesetCreated,
    path: &Path,
    read: BitFlags<AccessFs>,
    private: &[OsString],
) -> Result<(), RulesetError> {
    let Ok(real) = path.canonicalize() else {
        // The grader's own executable may have been replaced, and is then reached only through its link.
        return allow(rules, path, read);
    };
    if private.iter().any(|folder| real == Path::new(folder)) {
        return Ok(());
    }
    if !private.iter().any(|folder| Path::new(folder).starts_with(&real)) {
        return allow(rules, &real, read);
    }
    files::children(&real)
        .iter()
        .filter(|child| !child.is_symlink())
        .try_for_each(|child| allow_reading(rules, child, read, private))
}

/// The crate drops the rights that make no sense for a file.
fn allow(rules: &mut RulesetCreated, path: &Path, rights: BitFlags<AccessFs>) -> Result<(), RulesetError> {
    match PathFd::new(path) {
        Ok(opened) => rules.add_rule(PathBeneath::new(opened, rights)).map(drop),
        Err(_) => Ok(()),
    }
}
