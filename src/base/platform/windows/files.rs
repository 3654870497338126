//! Deals with files and their names. Windows has no permission bits, and few users may make links.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_OPEN_REPARSE_POINT, GetShortPathNameW};

pub const NULL_DEVICE: &str = "NUL";
pub const PATH_SEPARATOR: &str = ";";
pub const CAN_SYNC_FOLDERS: bool = false;
pub(super) const EXECUTABLE_EXTENSIONS: [&str; 3] = ["exe", "bat", "cmd"];
/// An antivirus or the search index may hold a new file open for about this long.
const TIME_IN_USE: Duration = Duration::from_secs(2);
const TICKS_PER_SECOND: u64 = 10_000_000;

/// Spells a path as the system's calls want it, in UTF-16 with a zero at the end.
pub fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

pub fn is_system_folder(_folder: &Path) -> bool {
    false
}

pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

pub fn is_executable(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXECUTABLE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file()
}

pub fn make_executable(_file: &Path) -> io::Result<()> {
    Ok(())
}

/// Here it is a file's own read-only attribute that can keep it from being deleted.
#[expect(clippy::permissions_set_readonly_false, reason = "that only gives others access on Unix")]
pub fn give_owner_access(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let mut permissions = entry.metadata()?.permissions();
        if permissions.readonly() {
            permissions.set_readonly(false);
            fs::set_permissions(entry.path(), permissions)?;
        }
    }
    Ok(())
}

pub fn with_usual_permissions<'b, 'p, 's>(builder: &'b mut tempfile::Builder<'p, 's>) -> &'b tempfile::Builder<'p, 's> {
    builder
}

/// A file's real number could only be had by opening it, so the time when it was made stands in.
pub fn file_number(metadata: &Metadata) -> u64 {
    metadata.creation_time()
}

pub fn last_change(metadata: &Metadata) -> (i64, i64) {
    let ticks = metadata.last_write_time();
    ((ticks / TICKS_PER_SECOND) as i64, (ticks % TICKS_PER_SECOND) as i64 * 100)
}

pub fn space_on_disk(metadata: &Metadata) -> u64 {
    metadata.len().next_multiple_of(4096)
}

/// Moves the file's own position here, so it must not be used on a file that a program is still writing.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

pub fn open_without_following(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT).open(path)
}

pub fn sync_folders<'a>(_folders: impl IntoIterator<Item = &'a Path>) -> io::Result<()> {
    Ok(())
}

pub fn sync_file(file: &File) -> io::Result<()> {
    file.sync_data()
}

/// Returns the form that starts with `\\?\`. Without it, `tempfile` cannot rename past 260 characters.
pub fn for_long_paths(folder: &Path) -> io::Result<PathBuf> {
    Ok(fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned()))
}

/// Few users may make links, so this makes a copy.
pub fn link_to_file(target: &Path, link: &Path) -> io::Result<()> {
    fs::copy(link.with_file_name("").join(target), link).map(drop)
}

/// A folder cannot be locked, so a temporary file that is named after it is.
pub fn open_folder_lock(folder: &Path) -> io::Result<File> {
    let mut hasher = DefaultHasher::new();
    fs::canonicalize(folder)?.hash(&mut hasher);
    let path = std::env::temp_dir().join(format!("grader-{:x}.lock", hasher.finish()));
    File::options().read(true).append(true).create(true).open(path)
}

pub fn link_or_copy(source: &Path, target: &Path) -> io::Result<()> {
    if !source.is_dir() {
        return fs::copy(source, target).map(drop);
    }
    fs::create_dir(target)?;
    fs::read_dir(source)?
        .try_for_each(|entry| entry.and_then(|entry| link_or_copy(&entry.path(), &target.join(entry.file_name()))))
}

/// A file that another process has open can be neither renamed nor deleted, and nor can its folder.
pub fn retry_while_in_use<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let deadline = Instant::now() + TIME_IN_USE;
    loop {
        let result = change();
        let code = result.as_ref().err().and_then(io::Error::raw_os_error).map(|code| code as u32);
        if !matches!(code, Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION)) || Instant::now() > deadline {
            return result;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The names of devices, such as `con` and `aux`, are reserved with any extension, and so are some characters.
pub fn is_reserved_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let is_a_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']);
    is_a_port || ["con", "prn", "aux", "nul"].contains(&&*stem) || name.contains([':', '*', '?', '"', '<', '>', '|'])
}

/// MinGW's programs and Java get their arguments in the system's code page, which may lack the letters of a path. Most
/// disks also keep a short name in ASCII for every file.
pub fn path_for_any_program(path: &Path) -> Option<PathBuf> {
    if path.as_os_str().is_ascii() {
        return Some(path.to_owned());
    }
    let mut buffer = vec![0; 1024];
    // SAFETY: the name ends in a zero, and the buffer's length is passed with it.
    let length = unsafe { GetShortPathNameW(wide(path).as_ptr(), buffer.as_mut_ptr(), buffer.len() as u32) };
    let short = OsString::from_wide(buffer.get(..length as usize)?);
    (!short.is_empty() && short.is_ascii()).then(|| short.into())
}

pub fn cache_home() -> Option<PathBuf> {
    std::env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

pub fn config_home() -> Option<PathBuf> {
    std::env::var_os("APPDATA").map(PathBuf::from)
}

pub fn editor_settings_homes() -> impl Iterator<Item = PathBuf> {
    config_home().into_iter()
}
