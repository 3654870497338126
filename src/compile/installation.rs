//! Lists the files of an installed toolchain, which the sandbox must let programs read wherever they are.

use std::path::{Path, PathBuf};

use crate::base::{files, platform};

/// What lies beside the `bin` folder of most installations.
const USUAL_PARTS: [&str; 8] = ["bin", "lib", "lib64", "libexec", "include", "share", "pyvenv.cfg", "build.txt"];
/// A user's project may have these too, so they count only beside one of `MARKS`.
const FURTHER_PARTS: [&str; 7] = ["conf", "etc", "src", "pkg", "release", "VERSION", "go.env"];
/// The marks of a JDK, Go and a conda environment.
const MARKS: [&str; 3] = ["lib/modules", "pkg/tool", "conda-meta"];

/// Returns the installation prefix, such as `/usr` for `/usr/bin/gcc`.
pub fn prefix_of(executable: &Path) -> &Path {
    files::parent(files::parent(executable))
}

pub fn files_of(executable: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let real = dunce::canonicalize(executable).ok();
    for executable in [executable].into_iter().chain(real.as_deref()).filter(|it| !platform::is_system_folder(it)) {
        found.extend(files_around(files::parent(executable)));
        // A JDK inside a conda environment loads that environment's libraries.
        let environment = executable.ancestors().find(|folder| folder.join("conda-meta").is_dir());
        found.extend(environment.map(|environment| environment.join("lib")));
        found.extend((files::stem_of(executable) == "dotnet").then(|| super::dotnet::root_of(executable)));
        found.push(executable.to_owned());
    }
    found.dedup();
    found
}

/// Lists the installations of all the tools on PATH, and the libraries that the user has installed for them.
pub fn files_on_path() -> Vec<PathBuf> {
    let folders_in = |variable: &str| std::env::split_paths(&std::env::var_os(variable).unwrap_or_default()).collect();
    let [on_path, libraries]: [Vec<PathBuf>; 2] = ["PATH", "LD_LIBRARY_PATH"].map(folders_in);
    // Under WSL, PATH also has dozens of the folders of Windows, which are slow to reach.
    let is_wanted = |folder: &&PathBuf| {
        let is_a_windows_drive = folder.starts_with("/mnt") && folder.iter().nth(2).is_some_and(|name| name.len() == 1);
        folder.is_absolute() && !platform::is_system_folder(folder) && !is_a_windows_drive
    };
    let mut found: Vec<PathBuf> = on_path.iter().filter(is_wanted).flat_map(|folder| files_around(folder)).collect();
    found.extend(libraries.iter().filter(is_wanted).cloned());
    let of_pip = std::env::var_os("PYTHONUSERBASE").map(PathBuf::from).or_else(|| at_home(".local"));
    found.extend(of_pip.map(|base| base.join("lib")));
    found.extend([".gem", ".local/share/gem"].into_iter().filter_map(at_home));
    found
}

/// Lists what Cargo reads in its own folder, which also holds the user's credentials.
pub fn files_of_cargo() -> Vec<PathBuf> {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| at_home(".cargo")).unwrap_or_default();
    files::children(&home).into_iter().filter(|path| !files::name_of(path).starts_with("credentials")).collect()
}

fn at_home(relative: &str) -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(relative))
}

/// Lists the installation that a folder of executables belongs to.
fn files_around(folder: &Path) -> Vec<PathBuf> {
    let prefix = files::parent(folder);
    // The folders above `~/bin` and `~/.local/bin` belong to no toolchain.
    let is_shared = prefix.parent().is_none() || ["", ".local"].iter().any(|it| at_home(it).as_deref() == Some(prefix));
    if folder.ends_with("shims") && !is_shared {
        // A version manager keeps all its versions beside its shims.
        return vec![prefix.to_owned()];
    } else if !folder.ends_with("bin") {
        return folder.join("dotnet").exists().then(|| folder.to_owned()).into_iter().collect();
    } else if is_shared {
        return vec![folder.to_owned()];
    }
    let is_marked = MARKS.iter().any(|mark| prefix.join(mark).exists());
    let is_a_part = |child: &PathBuf| {
        let name = files::name_of(child);
        // conda's compilers keep their system root in a folder named after the target.
        USUAL_PARTS.contains(&&*name) || (is_marked && FURTHER_PARTS.contains(&&*name)) || name.contains("-linux-")
    };
    let mut found: Vec<PathBuf> = files::children(prefix).into_iter().filter(is_a_part).collect();
    if folder.join("rustup").exists() {
        found.extend(std::env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| at_home(".rustup")));
    }
    found.extend(editable_packages(prefix));
    // A virtual environment has no standard library of its own.
    let settings = std::fs::read_to_string(prefix.join("pyvenv.cfg")).unwrap_or_default();
    let base = settings.lines().find_map(|line| line.strip_prefix("home = ")).map(|base| Path::new(base.trim()));
    let is_an_installation =
        |base: &&Path| !platform::is_system_folder(base) && !base.with_file_name("pyvenv.cfg").exists();
    found.extend(base.filter(is_an_installation).into_iter().flat_map(files_around));
    let real_python = dunce::canonicalize(folder.join("python")).ok().filter(|_| !settings.is_empty());
    let real_folder = real_python.as_deref().map(files::parent).filter(is_an_installation);
    found.extend(real_folder.into_iter().flat_map(files_around));
    found
}

/// Lists the folders that `pip install -e` has linked into a virtual environment.
fn editable_packages(prefix: &Path) -> Vec<PathBuf> {
    if !prefix.join("pyvenv.cfg").exists() {
        return Vec::new();
    }
    let is_a_link =
        |file: &PathBuf| files::extension_of(file) == "pth" || files::name_of(file).starts_with("__editable__");
    let versions = files::children(&prefix.join("lib"));
    let links = versions.iter().flat_map(|version| files::children(&version.join("site-packages"))).filter(is_a_link);
    let texts: Vec<String> = links.flat_map(std::fs::read_to_string).collect();
    let lines =
        texts.iter().flat_map(|text| text.lines()).filter(|line| line.starts_with('/') || line.starts_with("MAPPING"));
    let paths = lines.flat_map(super::code_files::paths_in).filter(|path| path.is_absolute());
    paths.map(PathBuf::from).collect()
}
