//! Measures the processes of a running group, with the only calls that are particular to macOS.

use std::mem::{size_of, size_of_val, zeroed};
use std::sync::LazyLock;
use std::time::Duration;

use super::ProcessUsage;
use crate::base::Size;

pub const BYTES_PER_MAXRSS_UNIT: u64 = 1;
/// More than a run may have.
const MAX_PROCESSES: usize = 4096;

/// A tick of the Mach clock lasts `numerator / denominator` nanoseconds: 1 on Intel, and 125/3 on Apple silicon.
#[repr(C)]
struct Timebase {
    numerator: u32,
    denominator: u32,
}

unsafe extern "C" {
    fn mach_timebase_info(timebase: *mut Timebase) -> libc::c_int;
}

/// Returns `None` if the processes cannot be listed.
pub fn processes_in_group(group: i32) -> Option<Vec<ProcessUsage>> {
    let mut pids = vec![0_i32; MAX_PROCESSES];
    // SAFETY: the buffer is live, and its size in bytes is passed with it.
    let count = unsafe { libc::proc_listpgrppids(group, pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as i32) };
    pids.truncate(usize::try_from(count).ok()?);
    Some(pids.into_iter().filter(|&pid| pid > 0).filter_map(usage_of).collect())
}

fn usage_of(pid: i32) -> Option<ProcessUsage> {
    // SAFETY: all zeros is valid for both structs, and each call is told the kind or the size of the one that it fills.
    let (usage, task) = unsafe {
        let (mut usage, mut task): (libc::rusage_info_v2, libc::proc_taskinfo) = (zeroed(), zeroed());
        if libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut usage).cast()) != 0 {
            return None;
        }
        libc::proc_pidinfo(
            pid,
            libc::PROC_PIDTASKINFO,
            0,
            (&raw mut task).cast(),
            size_of::<libc::proc_taskinfo>() as i32,
        );
        (usage, task)
    };
    let cpu = duration_of(usage.ri_user_time + usage.ri_system_time);
    Some(ProcessUsage { pid, cpu, memory: Size(usage.ri_phys_footprint), threads: task.pti_threadnum.max(1) as usize })
}

fn duration_of(ticks: u64) -> Duration {
    static TIMEBASE: LazyLock<Timebase> = LazyLock::new(|| {
        let mut timebase = Timebase { numerator: 1, denominator: 1 };
        // SAFETY: the pointer is to a live local of the right layout.
        unsafe { mach_timebase_info(&mut timebase) };
        timebase
    });
    Duration::from_nanos((u128::from(ticks) * u128::from(TIMEBASE.numerator) / u128::from(TIMEBASE.denominator)) as u64)
}
