//! Starts a program in a job object, and measures its processes.

use std::fs::File;
use std::io;
use std::mem::size_of;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Child;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{ERROR_BAD_EXE_FORMAT, ERROR_VIRUS_INFECTED, HANDLE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, OpenProcess, PROCESS_QUERY_INFORMATION,
    PROCESS_VM_READ, WaitForSingleObject,
};

use super::job_object::JobObject;
use crate::base::{Context, Diagnostic, Error, Result, Size, reason};
use crate::exec::portable::Sample;
use crate::exec::{Exit, Job};

/// A killed process holds on to its files for a moment, and is waited for this long.
const TIME_TO_DIE: Duration = Duration::from_secs(2);

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The documented `ResumeThread` needs the handle of the first thread, which Rust's `Child` does not give out.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// Nothing has to be kept from one run to the next on Windows.
#[derive(Default)]
pub struct Spawner {}

pub struct Process {
    /// When the program was resumed. An antivirus mostly examines it before that, while it is being created.
    pub started: Instant,
    job: JobObject,
    first: Child,
    memory_at_start: Option<Size>,
}

impl Spawner {
    /// The program starts suspended, so that it cannot start another before it is in the job.
    pub fn spawn(&mut self, job: Job<'_>, streams: [&File; 3]) -> Result<Process> {
        let job_object = JobObject::new(job.kill_limits).trying_to("make a job object")?;
        let [stdin, stdout, stderr] = streams.map(|stream| stream.try_clone().trying_to("run a program"));
        // In a group of its own, the program ignores Ctrl-C. If the grader has no console to share, as when an editor
        // has started it, each program would open a window. SAFETY: the call takes no arguments.
        let window = if unsafe { GetConsoleCP() } == 0 { CREATE_NO_WINDOW } else { 0 };
        let words = &job.command.words;
        let mut first = std::process::Command::new(&words[0])
            .args(&words[1..])
            // Microsoft's linkers share one `mspdbsrv` unless told otherwise, and ending this job would kill it.
            .envs(job.command.may_fork.then(|| ("_MSPDBSRV_ENDPOINT_", new_endpoint())))
            .envs(job.command.env.iter().cloned())
            .current_dir(job.folder)
            .creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | window)
            .stdin(stdin?)
            .stdout(stdout?)
            .stderr(stderr?)
            .spawn()
            .map_err(|error| cannot_start(words[0].as_ref(), &error))?;
        let memory_at_start = memory_of(first.as_raw_handle()).map(|memory| Size(memory.WorkingSetSize as u64));
        // SAFETY: the handle is open.
        let resume = |()| match unsafe { NtResumeProcess(first.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("resuming it fails with the status {status:#X}"))),
        };
        if let Err(error) = job_object.assign(&first).and_then(resume) {
            let _ = first.kill().and_then(|()| first.wait());
            return Err(error).trying_to("run a program in a job object");
        }
        Ok(Process { started: Instant::now(), job: job_object, first, memory_at_start })
    }
}

fn new_endpoint() -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!("grader-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed))
}

fn cannot_start(path: &Path, error: &io::Error) -> Error {
    let help = match error.raw_os_error().map(|code| code as u32) {
        Some(ERROR_BAD_EXE_FORMAT) => "it is not a program for Windows",
        Some(ERROR_VIRUS_INFECTED) => {
            "an antivirus has blocked it; exclude the cache folder that `grader doctor` shows"
        }
        _ => "check that the file is complete, and that no antivirus has removed or blocked it",
    };
    Diagnostic::error(format!("cannot start this program: {}", reason(error))).in_file(path).help(help).into()
}

impl Process {
    /// Whether the first process exits within this time.
    pub fn wait(&self, time: Duration) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.first.as_raw_handle(), time.as_millis() as u32) == WAIT_OBJECT_0 }
    }

    pub(in crate::exec::portable) fn sample(&mut self) -> Sample {
        let others: Vec<OwnedHandle> =
            self.job.process_ids().into_iter().filter(|&id| id != self.first.id()).filter_map(open).collect();
        let handles = others.iter().map(AsRawHandle::as_raw_handle).chain([self.first.as_raw_handle()]);
        let counters: Vec<PROCESS_MEMORY_COUNTERS> = handles.filter_map(memory_of).collect();
        let together = counters.iter().map(|process| process.WorkingSetSize).sum();
        let memory = counters.iter().map(|process| Size(process.PeakWorkingSetSize.max(together) as u64)).max();
        Sample { cpu: self.job.cpu_time(), memory: memory.max(self.memory_at_start), tasks: others.len() + 1 }
    }

    /// Kills what is left of the run, and returns how its first process ended and what the run used in all.
    pub(in crate::exec::portable) fn kill_and_collect(&mut self) -> io::Result<(Exit, Sample)> {
        self.job.terminate()?;
        let (status, deadline) = (self.first.wait()?, Instant::now() + TIME_TO_DIE);
        while !self.job.process_ids().is_empty() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        let memory = memory_of(self.first.as_raw_handle()).map(|memory| Size(memory.PeakWorkingSetSize as u64));
        Ok((Exit::of_status(status.code().unwrap_or(1)), Sample { cpu: self.job.cpu_time(), memory, tasks: 0 }))
    }
}

fn open(id: u32) -> Option<OwnedHandle> {
    // SAFETY: the call takes only integers, and a handle that is not null is new and has no other owner.
    unsafe {
        let handle = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, 0, id);
        (!handle.is_null()).then(|| OwnedHandle::from_raw_handle(handle))
    }
}

/// Returns `None` if the system does not report the process's memory. Wine reports zero once a process has exited.
fn memory_of(process: HANDLE) -> Option<PROCESS_MEMORY_COUNTERS> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the pointer is to a live local, and its size is passed with it.
    let is_filled =
        unsafe { K32GetProcessMemoryInfo(process, &mut counters, size_of::<PROCESS_MEMORY_COUNTERS>() as u32) };
    (is_filled != 0 && counters.PeakWorkingSetSize > 0).then_some(counters)
}
