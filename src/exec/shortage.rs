//! What the machine may lack for a run: room under the limits that the grader inherited, or on the disk.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shortage {
    /// With its value, in bytes, seconds or as a count.
    Limit(InheritedLimit, u64),
    DiskSpace,
    Inodes,
}

/// A limit that `ulimit` sets.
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
