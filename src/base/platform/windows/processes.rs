//! Deals with the grader's own process: its executable, Ctrl-C, and running it in the background.

use std::io;
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::Threading::{
    BELOW_NORMAL_PRIORITY_CLASS, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, GetCurrentProcess, GetProcessTimes,
    SetPriorityClass,
};

/// Windows has no such path. This one only marks the user's sources in debugging information.
pub const OWN_WORKING_FOLDER: &str = "/grader-build";
pub const FOLDER_VARIABLES: [&str; 3] = ["TMPDIR", "TMP", "TEMP"];
pub const FIXED_LOCALE: &str = "C.UTF-8";
const TIME_TO_STOP: Duration = Duration::from_secs(3);
const USUAL_STACK_BYTES: usize = 8 << 20;

/// The flag that an interrupt sets, and the status with which to exit by force.
static ON_INTERRUPT: OnceLock<(Arc<AtomicBool>, u8)> = OnceLock::new();

pub fn own_executable() -> PathBuf {
    std::env::current_exe().unwrap_or_default()
}

pub fn own_cpu_time() -> Duration {
    let mut times = [FILETIME::default(); 4];
    let [created, exited, kernel, user] = &mut times;
    // SAFETY: all four pointers are to live locals.
    unsafe { GetProcessTimes(GetCurrentProcess(), created, exited, kernel, user) };
    let ticks = |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos((ticks(kernel) + ticks(user)) * 100)
}

pub fn visible_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The main thread has only 1 or 2 MiB here.
pub fn with_usual_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(USUAL_STACK_BYTES).spawn_scoped(scope, work);
        thread.expect("a first thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

pub fn catch_interrupts(interrupted: &Arc<AtomicBool>, exit_status: u8) -> io::Result<()> {
    /// Windows calls this on a new thread, for Ctrl-C, Ctrl-Break and the closing of the console.
    extern "system" fn on_interrupt(_event: u32) -> i32 {
        let Some((interrupted, exit_status)) = ON_INTERRUPT.get() else { return 0 };
        if !interrupted.swap(true, Ordering::Relaxed) {
            std::thread::sleep(TIME_TO_STOP);
        }
        std::process::exit((*exit_status).into())
    }
    let _ = ON_INTERRUPT.set((interrupted.clone(), exit_status));
    // SAFETY: the handler is a function, which lives as long as the process.
    match unsafe { SetConsoleCtrlHandler(Some(on_interrupt), 1) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

pub fn detach(command: &mut Command) -> &mut Command {
    command.current_dir(std::env::temp_dir()).creation_flags(CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP)
}

pub fn lower_priority() {
    // SAFETY: the handle of the current process is always valid.
    unsafe { SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS) };
}

pub fn release_freed_memory() {}

pub const HOW_TO_GET_A_DEBUGGER: &str = "install gdb: in MSYS2, `pacman -S mingw-w64-ucrt-x86_64-gdb`";

/// A process cannot be replaced here, so the grader waits, and leaves Ctrl-C to the command.
pub fn hand_over_to(command: &mut Command) -> io::Error {
    extern "system" fn ignore(_event: u32) -> i32 {
        1
    }
    // SAFETY: the handler is a function, which lives as long as the process.
    unsafe { SetConsoleCtrlHandler(Some(ignore), 1) };
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
