//! Names the resources that the machine may have too little of for a run.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Size};

/// A disk with less free space counts as full. It is not 0, since a program that fails there often deletes its files.
pub(super) const MIN_FREE_SPACE: Size = Size::mib(8);

/// An inherited limit that is too low, or a full disk. Either can make a correct program fail.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shortage {
    /// The number is the limit's value in bytes, in seconds or as a count.
    Limit(InheritedLimit, u64),
    DiskSpace,
    Inodes,
}

/// A limit set by `ulimit`, which the grader inherits from the shell that starts it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum InheritedLimit {
    AddressSpace,
    Data,
    FileSize,
    Stack,
    CpuTime,
    Processes,
    OpenFiles,
}

impl Shortage {
    /// Returns the error to report, in place of a verdict, for a program that crashed during this shortage.
    pub fn crash_error(self) -> Error {
        Error::Machine(format!("the program crashed, but the machine may be the cause: {self}"))
    }
}

impl fmt::Display for Shortage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (limit, value) = match *self {
            Self::DiskSpace => return out.write_str("the disk that holds the cache is full"),
            Self::Inodes => return out.write_str("the disk that holds the cache has no room for more files"),
            Self::Limit(limit, value) => (limit, value),
        };
        let (flag, what) = match limit {
            InheritedLimit::AddressSpace => ('v', format!("the address space to {}", Size(value))),
            InheritedLimit::Data => ('d', format!("a program's data to {}", Size(value))),
            InheritedLimit::FileSize => ('f', format!("the size of a file to {}", Size(value))),
            InheritedLimit::Stack => ('s', format!("the stack to {}", Size(value))),
            InheritedLimit::CpuTime => ('t', format!("CPU time to {value} s")),
            InheritedLimit::Processes => ('u', format!("the number of processes to {value}")),
            InheritedLimit::OpenFiles => ('n', format!("the number of open files to {value}")),
        };
        write!(out, "`ulimit -{flag}` limits {what}, and the grader may not raise that; start it without this limit")
    }
}
