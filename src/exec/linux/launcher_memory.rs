//! Keeps the launcher's memory use small, since the kernel never reports a program's peak memory as less than that of
//! the process that started it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};

/// Mappings are split into chunks, so that one page fault brings back no more than a chunk. Each split delays the first
/// run, and the launcher touches few of the constants, so those get larger chunks.
const CODE_CHUNK_BYTES: usize = 64 * 1024;
const CONSTANTS_CHUNK_BYTES: usize = 256 * 1024;

/// The launcher's code and constants, which the kernel maps in again when they are needed.
pub struct CodePages(Vec<Mapping>);

struct Mapping {
    start: usize,
    end: usize,
    chunk_bytes: usize,
}

impl CodePages {
    pub fn split() -> Self {
        let ranges = unchanged_file_mappings();
        // A page fault also maps the neighbouring pages, up to megabytes of them, but only within one mapping. Giving
        // different advice for every other chunk splits the mapping into small ones.
        for &Mapping { start, end, chunk_bytes } in &ranges {
            for chunk in (start.next_multiple_of(2 * chunk_bytes)..end).step_by(2 * chunk_bytes) {
                advise(chunk, end.min(chunk + chunk_bytes), libc::MADV_RANDOM);
            }
        }
        Self(ranges)
    }

    /// Drops the resident pages, and resets the launcher's recorded peak.
    pub fn release(&self) {
        self.0.iter().for_each(|mapping| advise(mapping.start, mapping.end, libc::MADV_DONTNEED));
        // Writing 5 to this file resets the process's recorded peak memory.
        let _ = fs::write("/proc/self/clear_refs", "5");
    }
}

fn advise(start: usize, end: usize, advice: i32) {
    // SAFETY: the range is a read-only mapping of a file with no private pages, so it reads the same afterwards.
    unsafe { libc::madvise(start as *mut libc::c_void, end - start, advice) };
}

fn unchanged_file_mappings() -> Vec<Mapping> {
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
            (Some(range), Some("r-xp")) if line.contains(" /") => candidate = mapping_of(range, CODE_CHUNK_BYTES),
            (Some(range), Some("r--p")) if line.contains(" /") => candidate = mapping_of(range, CONSTANTS_CHUNK_BYTES),
            _ => {}
        }
    }
    droppable
}

fn mapping_of(range: &str, chunk_bytes: usize) -> Option<Mapping> {
    let (start, end) = range.split_once('-')?;
    Some(Mapping {
        start: usize::from_str_radix(start, 16).ok()?,
        end: usize::from_str_radix(end, 16).ok()?,
        chunk_bytes,
    })
}
