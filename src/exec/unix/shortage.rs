//! Raises the `ulimit` limits that the grader inherited, and detects when they or a full disk may have failed a run.

use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::base::Size;
use crate::exec::job::{KillLimits, task_cap};
use crate::exec::outcome::Exit;
use crate::exec::shortage::{InheritedLimit, MIN_FREE_SPACE, Shortage};

/// Runtimes such as the JVM reserve several GiB of addresses that they never touch.
const RESERVED_ADDRESSES: Size = Size::gib(8);
const ENOUGH_OPEN_FILES: u64 = 256;
const MIN_FREE_INODES: u64 = 16;

impl InheritedLimit {
    const ALL: [Self; 7] =
        [Self::CpuTime, Self::Stack, Self::AddressSpace, Self::Data, Self::FileSize, Self::Processes, Self::OpenFiles];

    fn resource(self) -> Resource {
        match self {
            Self::AddressSpace => Resource::As,
            Self::Data => Resource::Data,
            Self::FileSize => Resource::Fsize,
            Self::Stack => Resource::Stack,
            Self::CpuTime => Resource::Cpu,
            Self::Processes => Resource::Nproc,
            Self::OpenFiles => Resource::Nofile,
        }
    }

    /// Returns the lowest value of this limit that does not restrict a run more than `kill_limits` do.
    fn needed(self, kill_limits: KillLimits) -> u64 {
        match self {
            Self::AddressSpace | Self::Data => kill_limits.memory.0 + RESERVED_ADDRESSES.0,
            Self::FileSize => kill_limits.file_size.0,
            // macOS always has a low limit, which a C or C++ program gets past through its linker.
            Self::Stack if cfg!(target_os = "macos") => 0,
            Self::Stack => kill_limits.stack().0,
            Self::CpuTime => kill_limits.cpu.as_secs() + 1,
            // This limit counts all of a user's threads, and does not apply to root.
            Self::Processes if rustix::process::getuid().is_root() => 0,
            Self::Processes => 2 * task_cap() as u64,
            Self::OpenFiles => ENOUGH_OPEN_FILES,
        }
    }

    fn can_cause(self, exit: Exit) -> bool {
        match self {
            Self::Stack => exit == Exit::Signal(libc::SIGSEGV),
            Self::CpuTime => matches!(exit, Exit::Signal(libc::SIGKILL | libc::SIGXCPU)),
            _ => exit != Exit::Signal(libc::SIGFPE),
        }
    }

    fn shortage(self, kill_limits: KillLimits) -> Option<Shortage> {
        let value = getrlimit(self.resource()).maximum?;
        (value < self.needed(kill_limits)).then_some(Shortage::Limit(self, value))
    }
}

/// Raises the inherited limits as far as this user may, since only a problem's own limits should restrict a program.
pub fn raise_inherited_limits() {
    for limit in InheritedLimit::ALL {
        let inherited = getrlimit(limit.resource());
        // In an `Rlimit`, `current` is the soft limit, `maximum` is the hard limit, and `None` means unlimited.
        let wanted = match limit {
            // Programs that close every possible descriptor are slow under a very high limit.
            InheritedLimit::OpenFiles => inherited.current.map(|current| current.max(4 * ENOUGH_OPEN_FILES)),
            _ => None,
        };
        // Only a privileged user may raise the hard limit. If that fails, only the soft limit is raised.
        let raised_maximum = inherited.maximum.zip(wanted).map(|(old, new)| old.max(new));
        for maximum in [raised_maximum, inherited.maximum] {
            let current = match limit {
                // Each run sets its own stack size, and only needs the room to do so.
                InheritedLimit::Stack => inherited.current,
                // The lower of the two, which is unlimited only if both are.
                _ => wanted.into_iter().chain(maximum).min(),
            };
            let raised = Rlimit { current, maximum };
            if raised == inherited || setrlimit(limit.resource(), raised).is_ok() {
                break;
            }
        }
    }
}

impl Shortage {
    pub fn of_limits(kill_limits: KillLimits) -> Vec<Self> {
        InheritedLimit::ALL.into_iter().filter_map(|limit| limit.shortage(kill_limits)).collect()
    }

    /// Returns the limit on file size, if an output of this size has reached it. Some runtimes ignore a failed write,
    /// and exit as if all were well.
    pub(in crate::exec) fn of_cut_output(output_size: Size, kill_limits: KillLimits) -> Option<Self> {
        let is_reached = |it: &Self| matches!(*it, Self::Limit(_, bytes) if output_size.0 >= bytes);
        InheritedLimit::FileSize.shortage(kill_limits).filter(is_reached)
    }

    pub(in crate::exec) fn likely_cause(exit: Exit, kill_limits: KillLimits, folder: &Path) -> Option<Self> {
        let possible_causes = InheritedLimit::ALL.into_iter().filter(|limit| limit.can_cause(exit));
        possible_causes.filter_map(|limit| limit.shortage(kill_limits)).next().or_else(|| {
            let disk = rustix::fs::statvfs(folder).ok()?;
            if disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < MIN_FREE_SPACE.0 {
                return Some(Self::DiskSpace);
            }
            // Some file systems have no fixed number of inodes, and report none.
            (disk.f_files > 0 && disk.f_favail < MIN_FREE_INODES).then_some(Self::Inodes)
        })
    }
}

/// Returns the limits on file size and stack for a run. There is no address-space limit, because that stops the JVM, Go
/// and sanitizers from starting, and turns MLE into a crash.
pub fn resource_limits(command: &crate::exec::Command, kill_limits: KillLimits) -> [(Resource, Rlimit); 2] {
    let with_soft_limit = |resource: Resource, wanted: u64| {
        let maximum = getrlimit(resource).maximum;
        Rlimit { current: Some(wanted.min(maximum.unwrap_or(u64::MAX))), maximum }
    };
    // Allowing one byte more than the cap makes it possible to see that the cap was exceeded.
    let file_size = with_soft_limit(Resource::Fsize, kill_limits.file_size.0 + 1).current;
    let stack = with_soft_limit(Resource::Stack, command.stack.unwrap_or(kill_limits.stack()).0);
    [(Resource::Fsize, Rlimit { current: file_size, maximum: file_size }), (Resource::Stack, stack)]
}
