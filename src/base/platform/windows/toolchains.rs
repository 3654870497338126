//! Says where installers put compilers and interpreters on Windows, and how their commands differ there.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::FileExt;
use std::path::{Path, PathBuf};

use super::files::EXECUTABLE_EXTENSIONS;
use crate::base::Size;
use crate::base::platform::ToolchainChanges;

/// The address space reserved for the stack, unless a profile sets a size. Only what is used counts as memory.
const DEFAULT_STACK: Size = Size::mib(512);
/// Every thread reserves as much as the first, and a 32-bit program has only 2 GiB of addresses for them all.
const LARGEST_32_BIT_STACK: Size = Size::mib(128);

/// A static program needs none of MinGW's DLLs on PATH. `FOR_LINUX` makes testlib accept the LF line ends that tests
/// have here. MinGW has no sanitizer libraries, so the checks that `--sanitize` adds simply stop the program.
pub const TOOLCHAIN_CHANGES: ToolchainChanges = ToolchainChanges {
    flags_removed: &["-lm", "-static", "-J-XX:+UseTransparentHugePages"],
    c_flags_added: &["-static", "-DFOR_LINUX"],
    c_sanitize_flags: Some(&[
        "-O1",
        "-fsanitize=undefined",
        "-fsanitize-undefined-trap-on-error",
        "-D_GLIBCXX_DEBUG",
        "-static",
    ]),
    rustc_flags_added: &[],
    java_flags_added: &["-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8"],
    interpreter_stack_mib: Some(8),
    install_advice: &[
        ("c", "install MSYS2, and run `pacman -S mingw-w64-ucrt-x86_64-gcc` in it"),
        ("cpp", "install MSYS2, and run `pacman -S mingw-w64-ucrt-x86_64-gcc` in it"),
        ("java", "install a JDK: `winget install EclipseAdoptium.Temurin.21.JDK`"),
        ("kotlin", "install a JDK and Kotlin's command-line compiler, and add its bin folder to PATH"),
        ("python", "install Python: `winget install Python.Python.3.13`"),
        ("pypy", "unpack PyPy for Windows, and add its folder to PATH"),
        ("go", "install Go: `winget install GoLang.Go`"),
        ("javascript", "install Node.js: `winget install OpenJS.NodeJS.LTS`"),
        ("csharp", "install the .NET SDK: `winget install Microsoft.DotNet.SDK.8`"),
        ("mono", "install Mono, and add its bin folder to PATH"),
    ],
};

/// Installers often leave these folders off PATH. Each is a variable that names a folder, and a path under it. A part
/// that ends in `*` stands for every name that starts so.
const USUAL_FOLDERS: [(&str, &str); 17] = [
    ("JAVA_HOME", "bin"),
    ("SystemDrive", "/msys64/ucrt64/bin"),
    ("SystemDrive", "/msys64/mingw64/bin"),
    ("SystemDrive", "/msys64/clang64/bin"),
    ("SystemDrive", "/mingw64/bin"),
    ("SystemDrive", "/MinGW/bin"),
    ("SystemDrive", "/kotlinc/bin"),
    ("ProgramFiles", "CodeBlocks/MinGW/bin"),
    ("ProgramFiles", "LLVM/bin"),
    ("ProgramFiles", "Python3*"),
    ("ProgramFiles", "Java/jdk*/bin"),
    ("ProgramFiles", "Eclipse Adoptium/jdk*/bin"),
    ("ProgramFiles", "Microsoft/jdk*/bin"),
    ("ProgramFiles", "JetBrains/IntelliJ*/plugins/Kotlin/kotlinc/bin"),
    ("LOCALAPPDATA", "Programs/Python/Python3*"),
    ("USERPROFILE", ".jdks/*/bin"),
    ("USERPROFILE", ".cargo/bin"),
];

/// PATH comes before the usual folders. The Microsoft Store's folder comes last, since its `python3.exe` may be a stub
/// that only opens the Store.
pub fn places_of_tool(name: &str) -> Vec<PathBuf> {
    let names: &[&str] = match name {
        "python3" => &["python", "python3", "py"],
        "pypy3" => &["pypy3", "pypy"],
        "gcc" => &["gcc", "clang"],
        "g++" => &["g++", "clang++"],
        _ => &[name],
    };
    let on_path: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    // The `java` on PATH may be an old runtime that cannot run what the JDK's `javac` has built.
    let of_the_jdk =
        (name == "java").then(|| places_of_tool("javac").into_iter().find(|javac| javac.is_file())).flatten();
    let mut places: Vec<PathBuf> = of_the_jdk.map(|javac| javac.with_file_name("java.exe")).into_iter().collect();
    for folders in [on_path, USUAL_FOLDERS.iter().flat_map(|&(variable, path)| expand(variable, path)).collect()] {
        for (name, folder) in names.iter().flat_map(|name| folders.iter().map(move |folder| (name, folder))) {
            places.push(folder.join(name));
            places.extend(EXECUTABLE_EXTENSIONS.map(|extension| folder.join(format!("{name}.{extension}"))));
        }
    }
    places.sort_by_key(|place| is_from_the_store(place));
    places
}

/// Returns the folders that one of `USUAL_FOLDERS` stands for, the newest version first.
fn expand(variable: &str, path: &str) -> Vec<PathBuf> {
    let step = |folders: Vec<PathBuf>, part: &str| match part.strip_suffix('*') {
        Some(start) => {
            let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
            let mut found: Vec<PathBuf> = entries
                .filter(|entry| entry.file_name().to_string_lossy().starts_with(start))
                .map(|it| it.path())
                .collect();
            found.sort_by(|a, b| crate::base::text::natural_order(&b.to_string_lossy(), &a.to_string_lossy()));
            found
        }
        None => folders.iter().map(|folder| folder.join(if part.is_empty() { "\\" } else { part })).collect(),
    };
    path.split('/').fold(std::env::var_os(variable).map(PathBuf::from).into_iter().collect(), step)
}

fn is_from_the_store(executable: &Path) -> bool {
    executable.parent().is_some_and(|folder| folder.ends_with("WindowsApps"))
}

/// Recognises `py.exe`, the Store's stubs, Oracle's `javapath`, and batch files such as pyenv's.
pub fn is_a_launcher_of_tools(executable: &Path) -> bool {
    let is_a_batch_file = !executable.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"));
    let is_oracles = executable.components().any(|part| part.as_os_str().to_string_lossy().starts_with("javapath"));
    is_a_batch_file || is_oracles || is_from_the_store(executable) || executable.ends_with("py.exe")
}

/// The size is a field in the executable's header, and is 1 or 2 MiB unless the linker is told otherwise. Each linker
/// has its own flag for it, so writing the field is the one way that works with all of them.
pub fn set_stack_size(executable: &Path, size: Option<Size>) -> io::Result<()> {
    const PE_HEADER_POINTER: u64 = 0x3c;
    /// The field is 72 bytes into the optional header, which follows a signature of 4 bytes and a file header of 20. It
    /// has 4 bytes in a 32-bit program, and 8 in a 64-bit one, whose upper half stays zero.
    const STACK_RESERVE: u64 = 4 + 20 + 72;
    /// The optional header of a 32-bit program starts with these bytes.
    const MAGIC_OF_32_BITS: [u8; 2] = [0x0b, 0x01];
    let file = File::options().read(true).write(true).open(executable)?;
    let read = |offset: u64| {
        let mut bytes = [0; 4];
        file.seek_read(&mut bytes, offset).map(|_| bytes)
    };
    let header = u64::from(u32::from_le_bytes(read(PE_HEADER_POINTER)?));
    if &read(header)? == b"PE\0\0" {
        let (size, has_32_bits) =
            (size.unwrap_or(DEFAULT_STACK), read(header + 4 + 20)?.starts_with(&MAGIC_OF_32_BITS));
        let size = if has_32_bits { size.min(LARGEST_32_BIT_STACK) } else { size };
        file.seek_write(&(size.0 as u32).to_le_bytes(), header + STACK_RESERVE)?;
    }
    Ok(())
}
