//! Works out whether the kernel can enforce the sandbox level that was asked for.
//!
//! The sandbox has two layers, both kernel features: Landlock restricts access to files, and seccomp filters system
//! calls. The levels `off`, `guard` and `strict` are described at `SandboxLevel`.

use serde::{Deserialize, Serialize};

use super::bpf;
use crate::base::Diagnostic;
use crate::exec::job::{Command, ReadingRules, SandboxLevel};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Layers {
    /// Landlock's ABI version, or 0 if the kernel has no Landlock.
    pub landlock_abi: u32,
    pub seccomp: bool,
    /// Whether seccomp may pass calls to the launcher for a decision.
    pub seccomp_listener: bool,
}

impl Layers {
    pub const LANDLOCK_REMEDY: &str = "Landlock needs Linux 5.13 or later, with `landlock` in the kernel's lsm= list; a container must allow its system calls";
    pub const SECCOMP_REMEDY: &str = "seccomp needs a kernel built with CONFIG_SECCOMP_FILTER, on x86-64 or ARM64";

    /// The `GRADER_TEST_*` variables hide layers, so that tests can imitate older kernels.
    pub fn detect() -> Self {
        let test_override = |name: &str| std::env::var(name).ok().and_then(|value| value.parse::<u32>().ok());
        // 0 hides seccomp, 1 hides only its ability to pass calls on, and 2 hides nothing.
        let seccomp = test_override("GRADER_TEST_SECCOMP").unwrap_or(2);
        Self {
            landlock_abi: kernel_abi().min(test_override("GRADER_TEST_LANDLOCK_ABI").unwrap_or(u32::MAX)),
            seccomp: seccomp > 0 && bpf::is_available(),
            seccomp_listener: seccomp > 1,
        }
    }

    pub fn landlock_covers_signals(self) -> bool {
        self.landlock_abi >= 6
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sandbox {
    pub level: SandboxLevel,
    pub(super) layers: Layers,
    pub(super) reading: ReadingRules,
}

impl Sandbox {
    /// A missing layer can be mended here, so the warning about it is repeated until it is.
    pub const WARNS_ONLY_ONCE: bool = false;

    /// Checks the level against the kernel. A missing layer is an error under `strict`, and a warning under `guard`.
    pub fn new(
        level: SandboxLevel,
        reading: impl FnOnce() -> ReadingRules,
    ) -> Result<(Self, Option<Diagnostic>), Box<Diagnostic>> {
        let layers = Layers::detect();
        let reading = if level == SandboxLevel::Off { ReadingRules::default() } else { reading() };
        // The missing layer, what programs can do without it, and how to get it.
        let missing = match (layers.landlock_abi > 0, layers.seccomp) {
            _ if level == SandboxLevel::Off => None,
            (true, true) => None,
            (false, true) => Some(("Landlock", "read and write your files", Layers::LANDLOCK_REMEDY)),
            (true, false) if layers.landlock_covers_signals() => {
                Some(("seccomp", "use the network", Layers::SECCOMP_REMEDY))
            }
            (true, false) => Some(("seccomp", "use the network and signal other processes", Layers::SECCOMP_REMEDY)),
            (false, false) => Some(("Landlock and seccomp", "do whatever you can", Layers::LANDLOCK_REMEDY)),
        };
        let warning = match missing {
            Some((layer, _, remedy)) if level == SandboxLevel::Strict => {
                return Err(Diagnostic::error(format!("the strict sandbox needs {layer}, which this kernel lacks"))
                    .help(format!("{remedy}; to go on without it, for code that you trust, pass --sandbox guard"))
                    .into());
            }
            Some((layer, danger, remedy)) => Some(
                Diagnostic::warning(format!("this kernel lacks {layer}, so judged programs can {danger}")).help(remedy),
            ),
            None => None,
        };
        Ok((Self { level, layers, reading }, warning))
    }

    /// For the user's own tools, which need only limits.
    pub fn off() -> Self {
        let layers = Layers { landlock_abi: 0, seccomp: false, seccomp_listener: false };
        Self { level: SandboxLevel::Off, layers, reading: ReadingRules::default() }
    }

    pub fn confines_files(&self) -> bool {
        self.level != SandboxLevel::Off && self.layers.landlock_abi > 0
    }

    pub(in crate::exec) fn lets_fork(&self, command: &Command) -> bool {
        self.level != SandboxLevel::Strict || command.may_fork
    }
}

/// Returns the kernel's Landlock ABI version, or 0 if it has no Landlock.
pub fn kernel_abi() -> u32 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the kernel reads no attributes.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_VERSION) };
    version.try_into().unwrap_or(0)
}
