//! Reads `/proc` to find and measure the processes of the current run, which are the launcher's descendants. The
//! launcher adopts orphans (it is a subreaper), so no process escapes by changing its session or group.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use crate::base::{Size, files};

/// A snapshot of `/proc/PID/stat`.
pub struct Process {
    pub pid: i32,
    parent: i32,
    pub own_cpu: Duration,
    /// The CPU time of the children that it has waited for.
    pub reaped_cpu: Duration,
    pub threads: usize,
    pub resident: Size,
    /// Whether a signal such as SIGSTOP has stopped it.
    pub is_stopped: bool,
}

impl Process {
    fn read(pid: i32) -> Option<Self> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The name before the fields may hold any bytes, brackets too.
        let after_name = std::str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
        let fields: Vec<u64> =
            after_name.split_ascii_whitespace().take(22).map(|field| field.parse().unwrap_or(0)).collect();
        // Fields are numbered as in `man 5 proc`, where the first one after the name is number 3.
        let field = |number: usize| fields.get(number - 3).copied();
        let time = |ticks: u64| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        Some(Self {
            pid,
            parent: field(4)? as i32,
            own_cpu: time(field(14)? + field(15)?),
            reaped_cpu: time(field(16)? + field(17)?),
            threads: field(20)? as usize,
            resident: Size(field(24)? * rustix::param::page_size() as u64),
            is_stopped: after_name.starts_with(" T"),
        })
    }

    /// Returns the resident memory, with each shared page divided among the processes that use it. This is slow.
    pub fn proportional_memory(&self) -> Size {
        labelled_number(self.pid, "smaps_rollup", "Pss:").map_or(self.resident, Size::kib)
    }

    pub fn stack(&self) -> Size {
        Size::kib(labelled_number(self.pid, "status", "VmStk:").unwrap_or(0))
    }

    /// Returns the longest total time that any one of its threads has spent waiting for a free core.
    pub fn time_starved(&self) -> Duration {
        // The second number in `schedstat` is that time in nanoseconds.
        let wait_time =
            |task: PathBuf| fs::read_to_string(task.join("schedstat")).ok()?.split(' ').nth(1)?.parse().ok();
        Duration::from_nanos(thread_folders(self.pid).into_iter().filter_map(wait_time).max().unwrap_or(0))
    }
}

#[derive(PartialEq)]
pub enum Activity {
    Working,
    ReadingAPipe,
    Waiting,
}

pub fn thread_activities() -> Vec<Activity> {
    let activity = |task: PathBuf| {
        let stat = fs::read(task.join("stat")).ok()?;
        let wait_channel = fs::read_to_string(task.join("wchan")).unwrap_or_default();
        // The letter after the name is the state, and S means sleeping. `wchan` names the kernel function in which the
        // thread sleeps.
        Some(match stat.get(memchr::memrchr(b')', &stat)? + 2)? {
            b'S' if wait_channel.contains("pipe_read") || wait_channel.contains("pipe_wait") => Activity::ReadingAPipe,
            b'S' => Activity::Waiting,
            _ => Activity::Working,
        })
    };
    descendants().iter().flat_map(|process| thread_folders(process.pid)).filter_map(activity).collect()
}

fn own_pid() -> i32 {
    rustix::process::getpid().as_raw_pid()
}

fn thread_folders(pid: i32) -> Vec<PathBuf> {
    files::children(format!("/proc/{pid}/task").as_ref())
}

/// Returns the number that follows `label` at the start of a line in `/proc/PID/FILE`.
fn labelled_number(pid: i32, file: &str, label: &str) -> Option<u64> {
    let bytes = fs::read(format!("/proc/{pid}/{file}")).ok()?;
    String::from_utf8_lossy(&bytes)
        .lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_ascii_whitespace()
        .next()?
        .parse()
        .ok()
}

/// Lists the processes of the current run. Parents are read before their children, so a child that is reaped meanwhile
/// is never counted twice.
pub fn descendants() -> Vec<Process> {
    static KERNEL_LISTS_CHILDREN: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if *KERNEL_LISTS_CHILDREN {
        collect_descendants(listed_children)
    } else {
        collect_descendants(children_by_scanning())
    }
}

fn collect_descendants(children_of: impl Fn(i32) -> Vec<i32>) -> Vec<Process> {
    let mut found: Vec<Process> = Vec::new();
    let mut seen = std::collections::HashSet::new();
    let mut pending = children_of(own_pid());
    while let Some(pid) = pending.pop() {
        if seen.insert(pid)
            && let Some(process) = Process::read(pid)
        {
            found.push(process);
            pending.extend(children_of(pid));
        }
    }
    found
}

fn listed_children(pid: i32) -> Vec<i32> {
    let lists: String =
        thread_folders(pid).iter().filter_map(|task| fs::read_to_string(task.join("children")).ok()).collect();
    lists.split_ascii_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// For kernels that do not list a process's children.
fn children_by_scanning() -> impl Fn(i32) -> Vec<i32> {
    let all: Vec<Process> = files::children("/proc".as_ref())
        .iter()
        .filter_map(|path| Process::read(path.file_name()?.to_str()?.parse().ok()?))
        .collect();
    move |pid| all.iter().filter(|process| process.parent == pid).map(|process| process.pid).collect()
}

/// Returns whether a process or thread belongs to the current run, or `None` if it does not exist.
pub fn is_descendant(pid: i32) -> Option<bool> {
    let mut ancestor = Process::read(pid)?.parent;
    while ancestor != own_pid() {
        match Process::read(ancestor) {
            Some(process) => ancestor = process.parent,
            None => return Some(false),
        }
    }
    Some(true)
}

/// Returns how many processes the kernel has killed for lack of memory since the machine started.
pub fn out_of_memory_kills() -> Option<u64> {
    let counters = std::fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn scanning_finds_a_child_as_the_kernels_list_does() {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let pid = child.id() as i32;
        assert!(descendants().iter().any(|process| process.pid == pid));
        assert!(collect_descendants(children_by_scanning()).iter().any(|process| process.pid == pid));
        assert_eq!(is_descendant(pid), Some(true));
        assert_eq!(is_descendant(own_pid()), Some(false));
        child.wait().unwrap();
    }
}
