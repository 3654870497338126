//! Implements `platform` for Windows. `unix` says what each function is for.

mod files;
mod processes;
mod streams;
mod toolchains;

pub use self::files::*;
pub use self::processes::*;
pub use self::streams::*;
pub use self::toolchains::*;
