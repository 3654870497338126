//! Hashes, whole-or-nothing writes, and paths as people want to see them.

use std::fmt;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, BufWriter, Read};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::cancel::Cancel;
use crate::diagnostic::Diagnostic;
use crate::error::{Context, Result, reason};
use crate::units::Size;

/// A BLAKE3 hash, written in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hash(blake3::Hash);

impl Hash {
    pub fn of_reader(reader: impl Read) -> io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(reader)?.finalize()))
    }

    pub fn of_file(path: &Path) -> Result<Self> {
        File::open(path).and_then(Self::of_reader).on_path("read", path)
    }

    pub fn leading_bits(self) -> u64 {
        self.0.as_bytes()[..8].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> Self {
        hash.to_string()
    }
}

impl TryFrom<String> for Hash {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self).map_err(|_| "a hash is 64 hexadecimal digits")
    }
}

/// Hashes a list of parts so that no two lists collide by running together.
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new(purpose: &str) -> Self {
        let mut key = Self(blake3::Hasher::new());
        key.add(purpose);
        key
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        let part = part.as_ref();
        self.0.update(&(part.len() as u64).to_le_bytes()).update(part);
        self
    }

    pub fn add_path(&mut self, path: &Path) -> &mut Self {
        self.add(path.as_os_str().as_encoded_bytes())
    }

    pub fn add_hash(&mut self, hash: Hash) -> &mut Self {
        self.add(hash.0.as_bytes())
    }

    pub fn finish(&self) -> Hash {
        Hash(self.0.finalize())
    }
}

/// Changes whenever the file does. For files too large or too many to hash.
pub fn stamp(metadata: &Metadata) -> String {
    format!("{}:{}:{}.{}", metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec())
}

pub fn stamp_of(path: &Path) -> String {
    fs::metadata(path).map_or_else(|_| "missing".to_owned(), |metadata| stamp(&metadata))
}

/// Reads from its own position, so that several readers can share one file.
pub struct ReadFrom<'a>(pub &'a File, pub u64);

impl Read for ReadFrom<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read_at(buffer, self.1)?;
        self.1 += count as u64;
        Ok(count)
    }
}

/// At most `length` bytes from `offset`.
pub fn read_range(file: &File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ReadFrom(file, offset).take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a user's file whole, refusing anything but a regular file of at most `limit`.
pub fn read_limited(path: &Path, limit: Size, what: &str) -> Result<Vec<u8>> {
    let refuse = |message: String| Diagnostic::error(message).in_file(path);
    let unreadable = |error: io::Error| refuse(format!("cannot read this {what}: {}", reason(&error)));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(refuse(format!("a {what} must be a regular file")).into());
    }
    if metadata.len() > limit.0 {
        return Err(refuse(format!("this {what} is {}, over the limit of {limit}", Size(metadata.len()))).into());
    }
    Ok(fs::read(path).map_err(unreadable)?)
}

/// A file's new content, complete on disk beside its target but not yet in place.
pub struct PendingWrite {
    temporary: tempfile::TempPath,
    target: PathBuf,
}

/// Hidden, so that one left by a killed process is never taken for a test.
pub const PENDING_PREFIX: &str = ".grader-pending-";

impl PendingWrite {
    pub fn new(target: &Path, mut content: impl Read) -> Result<Self> {
        Self::by(target, |file| io::copy(&mut content, file).map(drop))
    }

    pub fn by(target: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<Self> {
        // Through a link, the file it points at is the one to replace.
        let target = fs::canonicalize(target).unwrap_or_else(|_| absolute(target));
        let folder = parent(&target);
        let write = || -> io::Result<NamedTempFile> {
            fs::create_dir_all(folder)?;
            let file = tempfile::Builder::new()
                .prefix(PENDING_PREFIX)
                .permissions(Permissions::from_mode(0o666))
                .tempfile_in(folder)?;
            if let Ok(old) = fs::metadata(&target) {
                file.as_file().set_permissions(old.permissions())?;
            }
            let mut writer = BufWriter::new(file.as_file());
            fill(&mut writer)?;
            writer.into_inner()?;
            file.as_file().sync_data()?;
            Ok(file)
        };
        Ok(Self { temporary: write().on_path("write", &target)?.into_temp_path(), target })
    }

    pub fn commit(self) -> Result<()> {
        self.temporary.persist(&self.target).on_path("write", &self.target)
    }
}

pub fn write_atomically(target: &Path, content: &[u8]) -> Result<()> {
    PendingWrite::new(target, content)?.commit()
}

/// Writes a file of our own, with the folders that lead to it.
pub fn write_new(path: &Path, content: &[u8]) -> Result<()> {
    fs::create_dir_all(parent(path)).and_then(|()| fs::write(path, content)).on_path("write", path)
}

/// Waits for an exclusive lock, which lasts until the file is closed.
pub fn lock_exclusively(file: &File, cancel: &Cancel) -> Result<()> {
    // Where the file system has no locks, atomic renames still keep each file whole.
    while let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        cancel.check()?;
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

/// Removes a folder, even if a program took away its permissions.
pub fn remove_tree(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            let mut pending = vec![folder.to_owned()];
            while let Some(next) = pending.pop() {
                fs::set_permissions(&next, Permissions::from_mode(0o700))?;
                let children = fs::read_dir(&next)?.flatten();
                pending.extend(
                    children
                        .filter(|child| child.file_type().is_ok_and(|kind| kind.is_dir()))
                        .map(|child| child.path()),
                );
            }
            fs::remove_dir_all(folder)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        done => done,
    }
}

/// The disk space that the files under `folder` take.
pub fn tree_size(folder: &Path) -> Size {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    Size(entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.blocks() * 512).sum())
}

/// The paths in a folder, sorted. Empty if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| absolute(&folder.join(name)))
        .find(|path| is_executable(path))
}

/// A script's `#!` line, or an empty string.
pub fn interpreter_line(path: &Path) -> String {
    let start = File::open(path).and_then(|file| read_range(&file, 0, 100)).unwrap_or_default();
    String::from_utf8_lossy(&start).lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default().to_owned()
}

pub fn working_folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_else(|_| "/".into()));
    &FOLDER
}

/// An absolute path without `.` and `..`. Links stay as they are unless `..` steps out of one.
pub fn absolute(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in working_folder().join(path).components() {
        if component == Component::ParentDir {
            if result.is_symlink() {
                result = fs::canonicalize(&result).unwrap_or(result);
            }
            result.pop();
        } else {
            result.push(component);
        }
    }
    result
}

/// Whether `path` is `folder` or inside it, wherever links lead.
pub fn lies_in(path: &Path, folder: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| absolute(path));
    real(path).starts_with(real(folder))
}

pub fn is_same_place(a: &Path, b: &Path) -> bool {
    lies_in(a, b) && lies_in(b, a)
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub fn name_of(path: &Path) -> String {
    crate::text::decode_name(path.file_name().unwrap_or(path.as_os_str()).as_encoded_bytes())
}

pub fn stem_of(path: &Path) -> String {
    name_of(&path.with_extension(""))
}

/// The extension in lower case, or an empty string.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A path for people: relative to the working folder where it lies inside or beside it.
pub fn shown(path: &Path) -> String {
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

/// Finds `relative` under `base`, forgiving letter case, Hangul composition and backslashes.
pub fn find_forgivingly(base: &Path, relative: &str) -> Option<PathBuf> {
    let exact = absolute(&base.join(relative));
    if exact.exists() {
        return Some(exact);
    }
    let mut found = base.to_owned();
    for component in Path::new(&relative.replace('\\', "/")).components() {
        let next = found.join(component);
        if next.exists() {
            found = next;
            continue;
        }
        let wanted = crate::text::fold(&component.as_os_str().to_string_lossy());
        let mut alike = children(&found).into_iter().filter(|child| crate::text::fold(&name_of(child)) == wanted);
        found = alike.next().filter(|_| alike.next().is_none())?;
    }
    found.exists().then(|| absolute(&found))
}

/// An XDG base folder: the variable if it holds an absolute path, else `fallback` under the home folder.
pub fn xdg_folder(variable: &str, fallback: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    named.or_else(|| Some(std::env::home_dir()?.join(fallback)))
}
