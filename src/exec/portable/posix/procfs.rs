//! Stands in for `darwin.rs` when the portable code is tested on Linux.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::ProcessUsage;
use crate::base::{Size, files};

pub const BYTES_PER_MAXRSS_UNIT: u64 = 1024;

/// Returns `None` if the processes cannot be listed.
pub fn processes_in_group(group: i32) -> Option<Vec<ProcessUsage>> {
    let all = files::children(Path::new("/proc"));
    (!all.is_empty()).then(|| all.iter().filter_map(|folder| usage_if_in_group(folder, group)).collect())
}

fn usage_if_in_group(folder: &Path, group: i32) -> Option<ProcessUsage> {
    let pid = folder.file_name()?.to_str()?.parse().ok()?;
    let stat = fs::read_to_string(folder.join("stat")).ok()?;
    // proc(5) numbers the fields from 1, and the third is the first after the program's name.
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    if field(5)? != group as u64 {
        return None;
    }
    let rollup = fs::read_to_string(folder.join("smaps_rollup")).unwrap_or_default();
    let kib = rollup.lines().find_map(|line| line.strip_prefix("Pss:")?.trim().strip_suffix(" kB")?.parse().ok());
    let cpu = Duration::from_millis((field(14)? + field(15)?) * 1000 / rustix::param::clock_ticks_per_second());
    Some(ProcessUsage { pid, cpu, memory: Size::kib(kib.unwrap_or(0)), threads: field(20)? as usize })
}
