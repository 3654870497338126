//! Keeps the launcher's memory use small, since the kernel never reports a program's peak memory as less than that of
//! the process that started it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};

/// Mappings are split into chunks of this size, so that one page fault brings back no more than this.
pub const CHUNK_BYTES: usize = 32 * 1024;
/// With chunks of this size, the launcher is ready about 2 ms sooner, and takes about 1 MiB more.
pub const LARGE_CHUNK_BYTES: usize = 128 * 1024;

/// The address ranges of the launcher's code and constants, which the kernel maps in again when they are needed.
pub struct CodePages(Vec<(usize, usize)>);

impl CodePages {
    pub fn split_into(chunk_bytes: usize) -> Self {
        let ranges = unchanged_file_mappings();
        // A page fault also maps the neighbouring pages, up to megabytes of them, but only within one mapping. Giving
        // different advice for every other chunk splits the mapping into small ones.
        for &(start, end) in &ranges {
            for chunk in (start.next_multiple_of(2 * chunk_bytes)..end).step_by(2 * chunk_bytes) {
                advise(chunk, end.min(chunk + chunk_bytes), libc::MADV_RANDOM);
            }
        }
        Self(ranges)
    }

    /// Drops the resident pages, and resets the launcher's recorded peak.
    pub fn release(&self) {
        self.0.iter().for_each(|&(start, end)| advise(start, end, libc::MADV_DONTNEED));
        // Writing 5 to this file resets the process's recorded peak memory.
        let _ = fs::write("/proc/self/clear_refs", "5");
    }
}

fn advise(start: usize, end: usize, advice: i32) {
    // SAFETY: the range is a read-only mapping of a file with no private pages, so it reads the same afterwards.
    unsafe { libc::madvise(start as *mut libc::c_void, end - start, advice) };
}

fn unchanged_file_mappings() -> Vec<(usize, usize)> {
    let Ok(maps) = File::open("/proc/self/smaps") else { return Vec::new() };
    let (mut candidate, mut droppable) = (None, Vec::new());
    // Each mapping is described by a line with its addresses, permissions and file, and then by lines of statistics.
    // The candidates are the read-only mappings of files.
    for line in BufReader::new(maps).lines().map_while(Result::ok) {
        let mut words = line.split_ascii_whitespace();
        match (words.next(), words.next()) {
            // A mapping with anonymous pages is kept, since pages that the loader has relocated exist only in memory.
            (Some("Anonymous:"), size) => {
                if let Some(range) = candidate.take()
                    && size == Some("0")
                {
                    droppable.push(range);
                }
            }
            (Some(range), Some("r-xp" | "r--p")) if line.contains(" /") => candidate = address_range(range),
            _ => {}
        }
    }
    droppable
}

fn address_range(range: &str) -> Option<(usize, usize)> {
    let (start, end) = range.split_once('-')?;
    Some((usize::from_str_radix(start, 16).ok()?, usize::from_str_radix(end, 16).ok()?))
}
