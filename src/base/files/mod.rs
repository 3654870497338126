//! This module has the functions for files and paths that the rest of the program shares.
//!
//! `paths` normalises paths and shortens them for display, `finding` and `walking` search folders, and `reading` reads
//! within a size limit. `writing` replaces a user's file atomically, through a `PendingWrite`. `hash` has three ways to
//! notice a change: a `Hash` of content, a `Key` that combines several values for the cache, and a stamp, which is a
//! cheap fingerprint of a file's metadata.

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
