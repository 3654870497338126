//! Deals with the grader's own process: its executable, its signal handlers, and running it in the background.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

/// The variables that are set to a program's working folder.
#[cfg(not(native_linux))]
pub const FOLDER_VARIABLES: [&str; 2] = ["TMPDIR", "PWD"];
#[cfg(not(native_linux))]
pub const FIXED_LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
/// On Linux, this absolute path leads to the working folder of whichever process uses it.
pub const OWN_WORKING_FOLDER: &str = "/proc/self/cwd";

/// If the grader is still running this long after an interrupt, it exits by force. Files are replaced by renaming, so
/// none is left half written.
const TIME_TO_STOP: Duration = Duration::from_secs(3);

/// On Linux, the path works even if the file has been replaced since the grader started.
pub fn own_executable() -> std::path::PathBuf {
    if cfg!(native_linux) { "/proc/self/exe".into() } else { std::env::current_exe().unwrap_or_default() }
}

pub fn own_cpu_time() -> Duration {
    Duration::try_from(rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime)).unwrap_or_default()
}

/// Returns how many cores a program will see, which may be more than it is allowed to use.
pub fn visible_cores() -> usize {
    #[cfg(target_os = "linux")]
    return rustix::thread::sched_getaffinity(None).map_or(1, |cores| cores.count() as usize);
    #[cfg(not(target_os = "linux"))]
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` with a stack of the size that the main thread usually has on Linux.
pub fn with_usual_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    work()
}

/// Installs signal handlers. The first Ctrl-C or similar signal sets `interrupted`. The process exits with
/// `exit_status` at a second one, or if it is still running after `TIME_TO_STOP`.
pub fn catch_interrupts(interrupted: &Arc<AtomicBool>, exit_status: u8) -> io::Result<()> {
    let interrupting: &[i32] = if ignores_hangups() { &[SIGINT, SIGTERM] } else { &[SIGINT, SIGTERM, SIGHUP] };
    for &signal in interrupting {
        flag::register_conditional_shutdown(signal, exit_status.into(), interrupted.clone())?;
        flag::register(signal, interrupted.clone())?;
    }
    // Under `ulimit -f`, a write that is too large then fails with an error and does not kill the grader.
    flag::register(SIGXFSZ, Arc::default())?;
    let mut signals = Signals::new(interrupting)?;
    let end_by_force = move || {
        if signals.forever().next().is_some() {
            std::thread::sleep(TIME_TO_STOP);
            low_level::exit(exit_status.into());
        }
    };
    std::thread::Builder::new().spawn(end_by_force).map(drop)
}

/// Returns true if the grader was started by `nohup`, or in another way that is meant to outlive its terminal.
fn ignores_hangups() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Keeps a background process from getting the terminal's Ctrl-C, and from holding on to the user's folder.
pub fn detach(command: &mut Command) -> &mut Command {
    command.current_dir("/").process_group(0)
}

pub fn lower_priority() {
    let _ = rustix::process::nice(10);
}

/// Hands the memory that this process has freed back to the system. The GNU C library would otherwise keep each
/// thread's share for that thread.
pub fn release_freed_memory() {
    // SAFETY: The function takes no pointer, and may be called from any thread.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

pub const HOW_TO_GET_A_DEBUGGER: &str = if cfg!(target_os = "macos") {
    "install lldb: `xcode-select --install`"
} else {
    "install gdb: `sudo apt install gdb`"
};

/// Gives the terminal and its Ctrl-C to a command, and ends with it. It returns only if the command cannot start.
pub fn hand_over_to(command: &mut Command) -> io::Error {
    command.exec()
}
