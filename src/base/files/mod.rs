//! Finds, reads, writes and hashes files, and normalises paths.

mod finding;
mod hash;
mod paths;
mod reading;
mod walking;
mod writing;

pub use self::finding::*;
pub use self::hash::*;
pub use self::paths::*;
pub use self::reading::*;
pub use self::walking::*;
pub use self::writing::*;
