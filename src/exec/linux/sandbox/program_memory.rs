//! Copies the arguments of a system call out of a program's memory. The launcher acts only on the copy, so it does no
//! harm if the program changes the original meanwhile.

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

/// Returns how many bytes could be read.
pub fn read_bytes(pid: u32, address: u64, bytes: &mut [u8]) -> Option<usize> {
    File::open(format!("/proc/{pid}/mem")).ok()?.read_at(bytes, address).ok()
}

pub fn read_path(pid: u32, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = read_bytes(pid, address, &mut bytes)?;
    Some(OsStr::from_bytes(CStr::from_bytes_until_nul(&bytes[..length]).ok()?.to_bytes()).into())
}
