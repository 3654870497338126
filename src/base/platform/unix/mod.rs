//! Implements `platform` for Linux and macOS.

mod files;
#[cfg(native_linux)]
mod memory_files;
mod processes;
mod streams;
mod toolchains;

pub use self::files::*;
#[cfg(native_linux)]
pub use self::memory_files::*;
pub use self::processes::*;
pub use self::streams::*;
pub use self::toolchains::*;
