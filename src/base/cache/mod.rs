//! Keeps things that can be made again, such as builds and generated inputs. Several graders can share it safely.
//!
//! An entry is a folder of files, found by a hash of what it was made from. It is made in `tmp/` and renamed into
//! place, so it is either complete or absent. Every grader holds a shared lock on the cache, and entries are removed
//! only under an exclusive lock. An outdated entry is not overwritten, because another grader may be running a program
//! from it. Its replacement, the successor, gets a new folder.

mod manifest;
mod trim;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

pub use self::manifest::Entry;
use super::files::{self, Hash, Key};
use super::{Cancel, Context, Diagnostic, Error, Result, Size, reason};

/// Everything lives below this name, so a cache folder may safely hold other things too.
const STORE_FOLDER: &str = "store-v1";
/// In the folder of a key's original entry, once that has been replaced: the folder name of the latest successor.
const SUCCESSOR_FILE: &str = "successor";
/// Raise it whenever an unchanged key should give different files than before, as when generated inputs have changed.
const CONTENT_VERSION: u32 = 2;
const REMEDY: &str = "set GRADER_CACHE_DIR to a folder that you can write to";
/// Backup tools skip a folder whose `CACHEDIR.TAG` file starts with this signature.
const CACHEDIR_TAG: &str =
    "Signature: 8a477f597d28d172789f06886806bc55\n# Made by grader. `grader clean` empties it.\n";

pub struct Cache {
    root: PathBuf,
    lock: File,
    pub size_cap: Size,
}

impl Cache {
    pub const DEFAULT_SIZE_CAP: Size = Size::gib(4);

    pub fn open(size_cap: Size) -> Result<Self> {
        let from_variable = std::env::var_os("GRADER_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = from_variable
            .or_else(|| Some(crate::base::platform::cache_home()?.join("grader")))
            .ok_or_else(|| Diagnostic::error("there is no home folder to keep the cache in").help(REMEDY))?;
        Self::open_in(&folder, size_cap)
    }

    /// Opens the cache for work that does not know the user's size cap, and so must not trim it.
    pub fn open_without_cap() -> Result<Self> {
        Self::open(Size(u64::MAX))
    }

    pub fn open_in(folder: &Path, size_cap: Size) -> Result<Self> {
        let open = || -> std::io::Result<Self> {
            fs::create_dir_all(folder.join(STORE_FOLDER).join("tmp"))?;
            let root = dunce::canonicalize(folder.join(STORE_FOLDER))?;
            // Compilers and programs get paths inside the cache as arguments.
            let root = crate::base::platform::path_for_any_program(&root).unwrap_or(root);
            let lock = File::options().read(true).append(true).create(true).open(root.join("lock"))?;
            // A file system without locks still serves one grader at a time.
            let _ = lock.lock_shared();
            if !root.join("CACHEDIR.TAG").exists() {
                fs::write(root.join("CACHEDIR.TAG"), CACHEDIR_TAG)?;
            }
            Ok(Self { root, lock, size_cap })
        };
        open().map_err(|error| {
            Diagnostic::error(format!("cannot use this folder as the cache: {}", reason(&error)))
                .in_file(folder)
                .help(REMEDY)
                .into()
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn temporary_folder(&self) -> Result<TempDir> {
        let parent = self.root.join("tmp");
        tempfile::Builder::new().prefix("").rand_bytes(12).tempdir_in(&parent).on_path("make a folder in", &parent)
    }

    /// Returns a persistent folder whose contents an external tool manages by itself.
    pub fn tool_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.root.join("entries").join(format!("tool-{name}"));
        fs::create_dir_all(&folder).on_path("make", &folder)?;
        Ok(folder)
    }

    fn original_folder_of(&self, key: Hash) -> PathBuf {
        let key = Key::new("cache entry").add_data(&CONTENT_VERSION).add_hash(key).finish();
        self.root.join("entries").join(&key.to_string()[..32])
    }

    fn latest_folder_of(&self, key: Hash) -> PathBuf {
        let original = self.original_folder_of(key);
        match fs::read_to_string(original.join(SUCCESSOR_FILE)) {
            Ok(name) => original.with_file_name(name),
            Err(_) => original,
        }
    }

    /// Returns the entry for `key` if it exists, is undamaged, and `is_current` accepts it.
    pub fn find(&self, key: &Key, is_current: impl Fn(&Entry) -> bool) -> Option<Entry> {
        let entry_folder = self.latest_folder_of(key.finish());
        let entry = Entry::open(&entry_folder).filter(is_current);
        debug!(
            "cache {} for {}: {}",
            if entry.is_some() { "hit" } else { "miss" },
            key.purpose,
            entry_folder.display()
        );
        entry
    }

    /// Returns the entry for `key`. If it is absent or damaged, `make` is first called to fill a folder with its files.
    pub fn entry(&self, key: &Key, cancel: &Cancel, make: impl FnOnce(&Path) -> Result<()>) -> Result<Entry> {
        self.entry_if(key, cancel, |_| true, make)
    }

    /// Returns a cached folder that holds the given files. Each is a pair of a relative path and its content.
    pub fn folder_with(&self, contents: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<PathBuf> {
        let mut key = Key::new("files");
        for (path, bytes) in contents {
            key.add_path(path.as_ref()).add(bytes);
        }
        let write = |folder: &Path| {
            contents.iter().try_for_each(|(path, bytes)| files::write_with_parents(&folder.join(path), bytes.as_ref()))
        };
        Ok(self.entry(&key, &Cancel::default(), write)?.folder)
    }

    /// Works like `entry`, but also makes the entry again if `is_current` rejects it, and lets `make` have its own
    /// error type.
    pub fn entry_if<E: From<Error>>(
        &self,
        key: &Key,
        cancel: &Cancel,
        is_current: impl Fn(&Entry) -> bool,
        make: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<Entry, E> {
        if let Some(entry) = self.find(key, &is_current) {
            return Ok(entry);
        }
        let key = key.finish();
        let lock_path = self.root.join("tmp").join(format!("{key}.lock"));
        let entry_lock = File::create(&lock_path).on_path("write", &lock_path)?;
        files::lock_exclusively(&entry_lock, cancel)?;
        // Another thread or grader may have made it while this one waited for the lock.
        if let Some(entry) = Entry::open(&self.latest_folder_of(key)).filter(&is_current) {
            return Ok(entry);
        }
        let staging = self.temporary_folder()?;
        let staged = staging.path().join("new");
        let content = Entry::content_folder(&staged);
        fs::create_dir_all(&content).on_path("make", &content)?;
        make(&content)?;
        let original = self.original_folder_of(key);
        // A successor is named after the original, with the staging folder's random name as its extension.
        let entry_folder =
            if original.exists() { original.with_extension(files::name_of(staging.path())) } else { original.clone() };
        let entry = Entry::write_manifest(&staged, &entry_folder)?;
        fs::create_dir_all(files::parent(&entry_folder))
            .and_then(|()| files::rename(&staged, &entry_folder))
            .on_path("write", &entry_folder)?;
        if entry_folder != original {
            let pointer = staging.path().join(SUCCESSOR_FILE);
            files::write_with_parents(&pointer, files::name_of(&entry_folder).as_bytes())?;
            files::rename(&pointer, &original.join(SUCCESSOR_FILE)).on_path("write in", &original)?;
        }
        self.record_growth(entry.size());
        Ok(entry)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    /// Asks for an entry with one file, and counts in `times_made` how often it had to be made.
    fn fetch(cache: &Cache, times_made: &AtomicUsize) -> PathBuf {
        let make = |folder: &Path| {
            times_made.fetch_add(1, Ordering::Relaxed);
            files::write_with_parents(&folder.join("file"), b"content")
        };
        cache.entry(&Key::new("test"), &Cancel::default(), make).unwrap().folder.join("file")
    }

    fn empty_cache() -> (TempDir, Cache, AtomicUsize) {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open_in(folder.path(), Cache::DEFAULT_SIZE_CAP).unwrap();
        (folder, cache, AtomicUsize::new(0))
    }

    #[test]
    fn an_entry_is_made_once_however_many_ask_at_a_time() {
        let (_folder, cache, times_made) = empty_cache();
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| assert_eq!(fs::read(fetch(&cache, &times_made)).unwrap(), b"content"));
            }
        });
        assert_eq!(times_made.into_inner(), 1);
    }

    #[test]
    fn a_damaged_entry_is_made_again_in_another_place() {
        let (_folder, cache, times_made) = empty_cache();
        let original = fetch(&cache, &times_made);
        fs::remove_file(&original).unwrap();
        let second = fetch(&cache, &times_made);
        assert_ne!(original, second);
        assert_eq!(fetch(&cache, &times_made), second);
        assert_eq!(times_made.into_inner(), 2);
    }

    #[test]
    fn a_failure_leaves_no_entry() {
        let (_folder, cache, _) = empty_cache();
        let fail = |folder: &Path| files::write_with_parents(&folder.join("half"), b"").and(Err(Error::Cancelled));
        assert!(cache.entry(&Key::new("test"), &Cancel::default(), fail).is_err());
        assert!(cache.find(&Key::new("test"), |_| true).is_none());
    }
}
