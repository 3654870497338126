//! Deals with permissions, links, file metadata and the user's folders.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

pub const NULL_DEVICE: &str = "/dev/null";
/// Separates the entries of a variable such as PATH.
pub const PATH_SEPARATOR: &str = ":";

pub fn is_system_folder(folder: &Path) -> bool {
    folder.starts_with("/usr")
}

/// Rebuilds a path from the bytes that `OsStr::as_encoded_bytes` returned.
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

pub fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, Permissions::from_mode(0o755))
}

pub fn give_owner_access(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// Temporary files are private by default, which is wrong for one that will become a file of the user's.
pub fn with_usual_permissions<'b, 'p, 's>(builder: &'b mut tempfile::Builder<'p, 's>) -> &'b tempfile::Builder<'p, 's> {
    builder.permissions(Permissions::from_mode(0o666))
}

/// Returns the inode number, which changes when another file takes this one's name.
pub fn file_number(metadata: &Metadata) -> u64 {
    metadata.ino()
}

/// Returns seconds and nanoseconds. Unlike the modification time, no program can set this time back.
pub fn last_change(metadata: &Metadata) -> (i64, i64) {
    (metadata.ctime(), metadata.ctime_nsec())
}

pub fn space_on_disk(metadata: &Metadata) -> u64 {
    metadata.blocks() * 512
}

/// Reads without moving the file's own position.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

/// Opens a file for reading. It fails on a symbolic link, and does not block on a named pipe.
pub fn open_without_following(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)
}

/// Whether `sync_folders` works. Otherwise each file has to be synced by itself, which is much slower.
pub const CAN_SYNC_FOLDERS: bool = cfg!(target_os = "linux");

/// Waits until all that was written in these folders is on the disk.
pub fn sync_folders<'a>(folders: impl IntoIterator<Item = &'a Path>) -> io::Result<()> {
    let mut synced_disks = BTreeSet::new();
    for folder in folders {
        let folder = File::open(folder)?;
        if synced_disks.insert(folder.metadata()?.dev()) {
            #[cfg(target_os = "linux")]
            rustix::fs::syncfs(&folder)?;
        }
    }
    Ok(())
}

/// Waits until a file's content is on the disk.
pub fn sync_file(file: &File) -> io::Result<()> {
    // On macOS, `sync_data` asks for a full flush, which network shares refuse.
    file.sync_data().or_else(|_| Ok(rustix::fs::fsync(file)?))
}

/// Returns a spelling of an existing folder under which a path may have any length.
pub fn for_long_paths(folder: &Path) -> io::Result<PathBuf> {
    Ok(folder.to_owned())
}

/// Makes `link` stand for the file `target`, which is given from the link's folder.
pub fn link_to_file(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Opens a file whose lock stands for the lock of this folder.
pub fn open_folder_lock(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Makes a file or a folder appear at `target` too.
#[cfg(not(native_linux))]
pub fn link_or_copy(source: &Path, target: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(source, target)
}

/// Renames or deletes something. Here, that works even if another process has it open.
pub fn retry_while_in_use<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    change()
}

/// Whether no file can have this name, although it holds no separator.
pub fn is_reserved_name(_name: &str) -> bool {
    false
}

/// Returns a spelling of an existing path that every program can take as an argument, or `None` if it has none.
pub fn path_for_any_program(path: &Path) -> Option<PathBuf> {
    Some(path.to_owned())
}

pub fn cache_home() -> Option<PathBuf> {
    xdg_folder("XDG_CACHE_HOME", ".cache")
}

pub fn config_home() -> Option<PathBuf> {
    xdg_folder("XDG_CONFIG_HOME", ".config")
}

/// Lists the folders under which an editor may keep the user's settings. The second is that of macOS.
pub fn editor_settings_homes() -> impl Iterator<Item = PathBuf> {
    config_home().into_iter().chain(std::env::home_dir().map(|home| home.join("Library/Application Support")))
}

/// Returns the value of `variable` if it is an absolute path, and otherwise `fallback` under the home folder.
fn xdg_folder(variable: &str, fallback: &str) -> Option<PathBuf> {
    let from_variable = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    from_variable.or_else(|| Some(std::env::home_dir()?.join(fallback)))
}
