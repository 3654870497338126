//! Reads a file, or a part of one, without exceeding a size limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::base::{Diagnostic, Result, Size, platform, reason};

/// Reads a file from the given offset. It advances only its own offset, so several readers can share the file.
pub struct ReadFrom<'a>(pub &'a File, pub u64);

impl Read for ReadFrom<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = platform::read_at(self.0, buffer, self.1)?;
        self.1 += count as u64;
        Ok(count)
    }
}

pub fn read_range(file: &File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ReadFrom(file, offset).take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads at most the first `length` bytes of a file. The result is empty if it cannot be read.
pub fn start_of(path: &Path, length: usize) -> Vec<u8> {
    File::open(path).and_then(|file| read_range(&file, 0, length)).unwrap_or_default()
}

/// `#!` alone is not enough, because it could be the first row of a grid in a test.
pub fn starts_like_a_program(path: &Path) -> bool {
    let start = start_of(path, 4);
    start == b"\x7fELF" || start.starts_with(b"#!/") || start == b"#! /"
}

/// Returns a script's `#!` line, or an empty string if it has none.
pub fn interpreter_line(path: &Path) -> String {
    let start = start_of(path, 100);
    String::from_utf8_lossy(&start).lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default().to_owned()
}

/// Reads a user's file, which must be regular and no larger than `limit`. `what` names its kind in error messages.
pub fn read_limited(path: &Path, limit: Size, what: &str) -> Result<Vec<u8>> {
    let refuse = |message: String| Diagnostic::error(message).in_file(path);
    let unreadable = |error: io::Error| refuse(format!("cannot read this {what}: {}", reason(&error)));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(refuse(format!("a {what} must be a regular file")).into());
    }
    if metadata.len() > limit.0 {
        return Err(refuse(format!("this {what} is {}, over the limit of {limit}", Size(metadata.len()))).into());
    }
    Ok(fs::read(path).map_err(unreadable)?)
}
