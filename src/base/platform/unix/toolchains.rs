//! Says where compilers and interpreters are found, and how their commands differ on macOS.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::Size;
use crate::base::platform::ToolchainChanges;

const ON_LINUX: ToolchainChanges = ToolchainChanges {
    flags_removed: &[],
    c_flags_added: &[],
    c_sanitize_flags: None,
    rustc_flags_added: &[],
    java_flags_added: &[],
    interpreter_stack_mib: None,
    install_advice: &[],
};

/// macOS has no static C library. Its stack limit is about 64 MiB, unless the linker sets a size, of up to 512 MiB.
const ON_MACOS: ToolchainChanges = ToolchainChanges {
    flags_removed: &["-static", "-march=native", "-J-XX:+UseTransparentHugePages"],
    c_flags_added: &["-Wl,-stack_size,0x20000000"],
    rustc_flags_added: &["-C", "link-arg=-Wl,-stack_size,0x20000000"],
    interpreter_stack_mib: Some(60),
    install_advice: &[
        ("c", "install Apple's compiler: `xcode-select --install`"),
        ("cpp", "install Apple's compiler: `xcode-select --install`"),
        ("java", "install a JDK: `brew install --cask temurin`"),
        ("kotlin", "install Kotlin: `brew install kotlin`"),
        ("python", "install Python: `brew install python`"),
        ("pypy", "install PyPy: `brew install pypy3`"),
        ("go", "install Go: `brew install go`"),
        ("javascript", "install Node.js: `brew install node`"),
        ("csharp", "install the .NET SDK: `brew install --cask dotnet-sdk`"),
        ("mono", "install Mono: `brew install mono`"),
    ],
    ..ON_LINUX
};

pub const TOOLCHAIN_CHANGES: ToolchainChanges = if cfg!(target_os = "macos") { ON_MACOS } else { ON_LINUX };

/// Lists the files that may be the tool of this name, the best first. They need not exist.
pub fn places_of_tool(name: &str) -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).map(|folder| folder.join(name)).collect()
}

/// Whether the executable is one of the system's own that only starts the real tool.
pub fn is_a_launcher_of_tools(executable: &Path) -> bool {
    cfg!(target_os = "macos") && executable.starts_with("/usr/bin")
}

/// Sets the stack size of a program that has just been built. Here it is set when the program is linked or run.
pub fn set_stack_size(_executable: &Path, _size: Option<Size>) -> io::Result<()> {
    Ok(())
}
