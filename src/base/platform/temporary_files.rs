//! Stands in for files that live in memory, which only Linux has, with temporary files that have no name.

use std::fs::File;
use std::io::{self, Seek, Write};

/// Creates a file that is deleted when it is closed.
pub fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// Returns a copy of a `memory_file`, which has a position of its own, and which a program may change without harm.
pub fn reopen_read_only(file: &File) -> io::Result<File> {
    let (mut copy, mut buffer, mut offset) = (memory_file()?, vec![0; 1 << 16], 0);
    while let count @ 1.. = super::read_at(file, &mut buffer, offset)? {
        copy.write_all(&buffer[..count])?;
        offset += count as u64;
    }
    copy.rewind().map(|()| copy)
}
