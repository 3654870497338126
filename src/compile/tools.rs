//! Finds the real executable of a compiler or interpreter, even if PATH leads to a wrapper such as a pyenv shim.
//!
//! Version managers' wrappers are slow, need their environment, and hide upgrades. So the wrapper is asked once for the
//! real executable, and the answer is cached until anything that selects a version changes.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::installation::prefix_of;
use super::tool_output::run_and_capture;
use crate::base::cache::Entry;
use crate::base::files::{self, Key};
use crate::base::units::show_limit;
use crate::base::{Cache, Cancel, Error, Result, Size, platform};
use crate::exec::{Command, Exit, KillLimits, Runner, Sandbox};

/// The prefixes of the environment variables that can affect which version a wrapper selects.
const SELECTING_VARIABLES: [&str; 11] =
    ["PATH", "HOME", "PYENV_", "RUSTUP_", "ASDF_", "MISE_", "CONDA_", "VIRTUAL_ENV", "NODENV_", "JENV_", "GOROOT"];
/// The files that pin a version for a folder and everything under it.
const SELECTING_FILES: [&str; 9] = [
    ".python-version",
    ".tool-versions",
    "rust-toolchain",
    "rust-toolchain.toml",
    "mise.toml",
    ".mise.toml",
    ".node-version",
    ".java-version",
    ".go-version",
];
/// The files that set the default version.
const SELECTING_FILES_AT_HOME: [&str; 5] =
    [".pyenv/version", ".rustup/settings.toml", ".config/mise/config.toml", ".nodenv/version", ".jenv/version"];
/// The executables that act as whichever tool they are called as.
const VERSION_MANAGERS: [&str; 4] = ["rustup", "mise", "volta-shim", "snap"];
/// Holds, in a cache entry, the path that the wrapper reported.
const PATH_FILE: &str = "path";
/// A version manager that takes longer than this is probably waiting for the network, a lock or the user.
const WRAPPER_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// Made from the file's metadata, so it changes when the tool is upgraded.
    pub stamp: String,
}

/// Describes how to make a tool print its own location. Returns the arguments, the label that precedes the path in the
/// output, and the suffix to append to that path.
fn location_query(name: &str) -> Option<(&'static [&'static str], &'static str, String)> {
    let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let in_bin = |tool: &str| format!("{0}bin{0}{tool}{EXE_SUFFIX}", std::path::MAIN_SEPARATOR);
    Some(match family {
        "python" | "pypy" => (&["-I", "-X", "utf8", "-c", "import sys; print(sys.executable)"], "", String::new()),
        "node" => (&["-p", "process.execPath"], "", String::new()),
        "rustc" => (&["--print", "sysroot"], "", in_bin("rustc")),
        "go" => (&["env", "GOROOT"], "", in_bin("go")),
        "java" => (&["-XshowSettings:properties", "-version"], "java.home = ", in_bin("java")),
        "javac" => (&["-J-XshowSettings:properties", "-version"], "java.home = ", in_bin("javac")),
        _ => return None,
    })
}

/// Finds a tool by its name or path. Version managers are run in `folder`, since a folder can pin a version.
pub fn find(name: &str, folder: &Path, cache: &Cache) -> Result<Option<Tool>> {
    let path = if name.contains(std::path::is_separator) {
        let spellings = [name.to_owned(), format!("{name}{EXE_SUFFIX}")].map(|name| files::absolute(name.as_ref()));
        spellings.into_iter().find(|path| platform::is_executable(path))
    } else {
        let resolve = |found: PathBuf| match resolve_wrapper(name, found.clone(), folder, cache) {
            // Windows and macOS come with stubs for tools that are not installed.
            Err(Error::NoToolchain { .. }) if platform::is_a_launcher_of_tools(&found) => Ok(None),
            resolved => resolved.map(Some),
        };
        files::find_executable(name).map(resolve).transpose()?.flatten()
    };
    Ok(path.map(|path| Tool { stamp: files::stamp_of(&path), path }))
}

/// Returns the real executable behind `found` if that is a known kind of wrapper, and otherwise `found` itself.
fn resolve_wrapper(name: &str, found: PathBuf, folder: &Path, cache: &Cache) -> Result<PathBuf> {
    let real = dunce::canonicalize(&found).unwrap_or_else(|_| found.clone());
    // conda's kotlinc is a wrapper that works only in an activated environment. This is the file that it calls.
    let behind_conda = prefix_of(&real).join("libexec/kotlin/bin").join(name);
    if platform::is_executable(&behind_conda) {
        return Ok(behind_conda);
    }
    let is_script = files::start_of(&real, 2) == b"#!";
    let is_manager = VERSION_MANAGERS.contains(&files::name_of(&real).as_str())
        || real.with_file_name(format!("rustup{EXE_SUFFIX}")).exists()
        || platform::is_a_launcher_of_tools(&found);
    let Some((args, label, suffix)) = location_query(name).filter(|_| is_script || is_manager) else {
        return Ok(found);
    };
    let cached_path = |entry: &Entry| {
        let path = platform::path_from_bytes(fs::read(entry.folder.join(PATH_FILE)).ok()?);
        platform::is_executable(&path).then_some(path)
    };
    let ask = |entry: &Path| {
        let mut command = Command::of_executable(&found);
        command.words.extend(args.iter().map(OsString::from));
        command.env.push(("TMPDIR".into(), std::env::temp_dir().into()));
        let (cpu, wall) = (WRAPPER_TIMEOUT, WRAPPER_TIMEOUT);
        let kill_limits = KillLimits { cpu, wall, memory: Size::gib(2), file_size: Size::mib(512), disk: None };
        let mut runner = Runner::new(&Sandbox::off(), cache.temporary_folder()?)?;
        let (outcome, output) = run_and_capture(&command, kill_limits, folder, &mut runner, &Cancel::default())?;
        let wrapper = files::display_path(&found);
        if outcome.kill.is_some() {
            return Err(Error::NoToolchain {
                reason: format!("{wrapper} gives no answer within {}", show_limit(WRAPPER_TIMEOUT)),
                remedy: format!("run `{name}` in a terminal, to see what its version manager is waiting for"),
            });
        }
        let has_succeeded = outcome.exit == Exit::Code(0);
        let answer = String::from_utf8_lossy(&output)
            .lines()
            .find_map(|line| line.trim().strip_prefix(label).map(|path| format!("{path}{suffix}")));
        match answer.filter(|path| has_succeeded && platform::is_executable(path.as_ref())) {
            Some(path) => files::write_with_parents(&entry.join(PATH_FILE), path.as_bytes()),
            None if has_succeeded => {
                files::write_with_parents(&entry.join(PATH_FILE), found.as_os_str().as_encoded_bytes())
            }
            None => {
                if let Some(shortage) = outcome.shortage {
                    return Err(Error::Machine(format!("{wrapper} cannot run here: {shortage}")));
                }
                let message = crate::base::text::escape_lines(&output);
                let first_line = message.lines().next().unwrap_or("it fails silently");
                Err(Error::NoToolchain {
                    reason: format!("{wrapper} does not work: {first_line}"),
                    remedy: "select an installed version in its version manager".to_owned(),
                })
            }
        }
    };
    let key = selection_key(&found, folder);
    let entry = cache.entry_if(&key, &Cancel::default(), |entry| cached_path(entry).is_some(), ask)?;
    Ok(cached_path(&entry).unwrap_or(found))
}

/// Makes a cache key from everything that can affect which version the wrapper selects.
fn selection_key(wrapper: &Path, folder: &Path) -> Key {
    let mut key = Key::new("tool behind a wrapper");
    key.add_path(wrapper).add(files::stamp_of(wrapper));
    let selects =
        |name: &OsString| SELECTING_VARIABLES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()));
    let variables: std::collections::BTreeMap<_, _> = std::env::vars_os().filter(|(name, _)| selects(name)).collect();
    for (name, value) in &variables {
        key.add(name.as_encoded_bytes()).add(value.as_encoded_bytes());
    }
    let pinned = folder.ancestors().flat_map(|folder| SELECTING_FILES.map(|name| folder.join(name)));
    let at_home = std::env::home_dir().into_iter().flat_map(|home| SELECTING_FILES_AT_HOME.map(|name| home.join(name)));
    let relocated = [("PYENV_ROOT", "version"), ("RUSTUP_HOME", "settings.toml")]
        .into_iter()
        .filter_map(|(root, name)| Some(Path::new(&std::env::var_os(root)?).join(name)));
    for file in pinned.chain(at_home).chain(relocated).filter(|file| file.exists()) {
        key.add_path(&file).add(files::stamp_of(&file));
    }
    key
}
