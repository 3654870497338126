//! Resources that the machine may be too short of for a run.

use serde::{Deserialize, Serialize};

/// A condition of the machine that can make a correct program fail: an inherited limit that is too low, or a full disk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shortage {
    /// A limit that is too low, and its value in bytes, in seconds or as a count.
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
