//! Normalises and compares paths, takes them apart, and shortens them for display.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

/// Returns the grader's working folder, or `/` if it cannot be found. It is looked up only once.
pub fn working_folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_else(|_| "/".into()));
    &FOLDER
}

/// Returns an absolute path without `.` and `..`. A link is only resolved if `..` follows it.
pub fn absolute(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    let joined = working_folder().join(path);
    // On Windows, `C:x` starts from the working folder of its own drive.
    let joined = if joined.is_absolute() { joined } else { std::path::absolute(&joined).unwrap_or(joined) };
    for component in joined.components() {
        if component == Component::ParentDir {
            if result.is_symlink() {
                result = dunce::canonicalize(&result).unwrap_or(result);
            }
            result.pop();
        } else {
            result.push(component);
        }
    }
    result
}

/// Whether `path` is `folder` or is inside it, after links have been resolved.
pub fn is_inside(path: &Path, folder: &Path) -> bool {
    let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| absolute(path));
    real(path).starts_with(real(folder))
}

pub fn is_same_place(a: &Path, b: &Path) -> bool {
    is_inside(a, b) && is_inside(b, a)
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub fn name_of(path: &Path) -> String {
    crate::base::text::decode_name(path.file_name().unwrap_or(path.as_os_str()).as_encoded_bytes())
}

/// Whether the Kattis problem format allows the file's name. That format ignores all other files.
pub fn has_portable_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    // The format's own table of languages has the extension `.c++`.
    let name = name.strip_suffix(b".c++").unwrap_or(name);
    !name.starts_with(b".")
        && !name.starts_with(b"-")
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte))
}

/// Fails with a message if a part of the path is a name that this system reserves, such as `con` on Windows.
pub fn check_no_reserved_name(path: &Path) -> Result<(), String> {
    let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
    match parts
        .map(|part| part.as_os_str().to_string_lossy())
        .find(|name| crate::base::platform::is_reserved_name(name))
    {
        Some(name) => Err(format!("this system cannot have a file or a folder named `{name}`")),
        None => Ok(()),
    }
}

pub fn stem_of(path: &Path) -> String {
    name_of(&path.with_extension(""))
}

/// Returns the extension in lower case, or an empty string if there is none.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Makes the path relative if it is inside the working folder or its parent, unless the folder in question is `/`.
pub fn display_path(path: &Path) -> String {
    with_slashes(shortened(path))
}

/// Writes a path with `/` between its folders. Windows takes that too, and names are then the same on every system.
pub fn with_slashes(path: String) -> String {
    if std::path::MAIN_SEPARATOR == '/' { path } else { path.replace(std::path::MAIN_SEPARATOR, "/") }
}

fn shortened(path: &Path) -> String {
    match path.strip_prefix(working_folder()) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        Ok(inside) if working_folder() != Path::new("/") => inside.to_string_lossy().into_owned(),
        _ => match path.strip_prefix(parent(working_folder())) {
            Ok(beside) if working_folder().components().count() > 2 => {
                Path::new("..").join(beside).to_string_lossy().into_owned()
            }
            _ => path.to_string_lossy().into_owned(),
        },
    }
}
