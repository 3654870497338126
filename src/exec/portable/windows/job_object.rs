//! Wraps a job object, through which Windows limits, measures and kills a group of processes.

use std::io;
use std::mem::{size_of, zeroed};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_JOB_TIME,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};

use crate::base::Size;
use crate::exec::KillLimits;
use crate::exec::job::task_cap;

/// A job's own memory limit counts pages that were asked for and never touched, which a judge does not. So it is this
/// much higher than the cap, and only protects the machine.
const UNTOUCHED_MEMORY: Size = Size::gib(4);
/// Windows counts time in units of 100 ns.
const NANOSECONDS_PER_TICK: u64 = 100;
const MAX_LISTED_PROCESSES: usize = 1024;

pub struct JobObject(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for many ids.
#[repr(C)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_LISTED_PROCESSES],
}

fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

impl JobObject {
    /// The job's own limits are all above the caps. The watchdog acts first, and so knows why a run has ended.
    pub fn new(kill_limits: KillLimits) -> io::Result<Self> {
        // SAFETY: both arguments may be null.
        let handle = unsafe { CreateJobObjectW(null(), null()) };
        check(i32::from(!handle.is_null()))?;
        // SAFETY: the handle has just been made, and nothing else owns it.
        let job = Self(unsafe { OwnedHandle::from_raw_handle(handle) });
        let memory = usize::try_from(2 * kill_limits.memory.0 + UNTOUCHED_MEMORY.0).unwrap_or(usize::MAX);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION { JobMemoryLimit: memory, ..Default::default() };
        let basic = &mut limits.BasicLimitInformation;
        basic.PerJobUserTimeLimit =
            ((2 * kill_limits.cpu + Duration::from_secs(1)).as_nanos() as u64 / NANOSECONDS_PER_TICK) as i64;
        basic.ActiveProcessLimit = 2 * task_cap() as u32;
        basic.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_JOB_MEMORY
            | JOB_OBJECT_LIMIT_JOB_TIME
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        let (pointer, size) = ((&raw const limits).cast(), size_of::<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>() as u32);
        // SAFETY: the pointer and the size are those of the struct that this class of information has.
        check(unsafe { SetInformationJobObject(handle, JobObjectExtendedLimitInformation, pointer, size) })?;
        Ok(job)
    }

    pub fn assign(&self, process: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    pub fn terminate(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        check(unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) })
    }

    /// Returns the CPU time of every process that has been in the job, or `None` if the system keeps no accounts, as
    /// Wine does not. A time of 0 would not show that, since the clock is coarse, but no process starts without a page
    /// fault.
    pub fn cpu_time(&self) -> Option<Duration> {
        // SAFETY: this is the struct of that class, and it holds only integers.
        let accounts: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            unsafe { self.query(JobObjectBasicAccountingInformation) }?;
        let ticks = (accounts.TotalUserTime + accounts.TotalKernelTime) as u64;
        (accounts.TotalPageFaultCount > 0 || ticks > 0).then(|| Duration::from_nanos(ticks * NANOSECONDS_PER_TICK))
    }

    pub fn process_ids(&self) -> Vec<u32> {
        // SAFETY: `ProcessIds` has the layout of that class, and holds only integers.
        let list: Option<ProcessIds> = unsafe { self.query(JobObjectBasicProcessIdList) };
        list.iter().flat_map(|list| list.ids.iter().take(list.listed as usize)).map(|&id| id as u32).collect()
    }

    /// # Safety
    ///
    /// `T` must have the layout that `class` calls for, and all zeros must be a valid `T`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> Option<T> {
        // SAFETY: the caller vouches for `T`, and the call writes no more than the size that it is given.
        unsafe {
            let mut value: T = zeroed();
            let (pointer, size) = ((&raw mut value).cast(), size_of::<T>() as u32);
            (QueryInformationJobObject(self.0.as_raw_handle(), class, pointer, size, null_mut()) != 0).then_some(value)
        }
    }
}
