//! Reads and completes cache entries. An entry's folder holds the cached files in `files/`, and a manifest with each
//! file's hash and stamp (see `files::stamp`), so that damage can be detected.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::base::files::{self, Hash};
use crate::base::{Context, Result, Size};

pub(super) const MANIFEST: &str = "manifest.json";
const VERSION: u32 = 1;
/// Hashing more than this on every use would be too slow. A larger entry is checked only by its files' stamps.
const REHASH_LIMIT: Size = Size::mib(16);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Manifest {
    version: u32,
    files: BTreeMap<String, ManifestFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ManifestFile {
    size: Size,
    hash: Hash,
    stamp: String,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub folder: PathBuf,
    manifest: Manifest,
}

impl Entry {
    pub(super) fn content_folder(entry_folder: &Path) -> PathBuf {
        entry_folder.join("files")
    }

    /// Returns the entry at `entry_folder` if it is intact, and marks it as recently used.
    pub(super) fn open(entry_folder: &Path) -> Option<Self> {
        let file = File::open(entry_folder.join(MANIFEST)).ok()?;
        let manifest: Manifest = serde_json::from_str(&std::io::read_to_string(&file).ok()?).ok()?;
        let folder = Self::content_folder(entry_folder);
        let total_size = manifest.files.values().fold(0u64, |total, listed| total.saturating_add(listed.size.0));
        let is_too_large_to_hash = total_size > REHASH_LIMIT.0;
        let is_intact = |(name, listed): (&String, &ManifestFile)| {
            let path = folder.join(name);
            files::stamp_of(&path) == listed.stamp
                && (is_too_large_to_hash || Hash::of_file(&path).is_ok_and(|hash| hash == listed.hash))
        };
        // Windows allows this only through a file that is open for writing.
        let touch = |file: &File| file.set_modified(SystemTime::now());
        let _ = touch(&file).or_else(|_| touch(&File::options().write(true).open(entry_folder.join(MANIFEST))?));
        (manifest.version == VERSION && manifest.files.iter().all(is_intact)).then_some(Self { folder, manifest })
    }

    /// Returns the entry as it will be once `staged`, where its files were made, has been renamed to `entry_folder`.
    pub(super) fn write_manifest(staged: &Path, entry_folder: &Path) -> Result<Self> {
        let content = Self::content_folder(staged);
        let mut manifest = Manifest { version: VERSION, files: BTreeMap::new() };
        for item in walkdir::WalkDir::new(&content) {
            let item = item.on_path("read", &content)?;
            let metadata = item.metadata().on_path("read", item.path())?;
            if let Some(name) = item.path().strip_prefix(&content).ok().and_then(Path::to_str)
                && metadata.is_file()
            {
                let listed = ManifestFile {
                    size: Size(metadata.len()),
                    hash: Hash::of_file(item.path())?,
                    stamp: files::stamp(&metadata),
                };
                manifest.files.insert(name.to_owned(), listed);
            }
        }
        let json = serde_json::to_vec(&manifest).trying_to("describe a cache entry")?;
        fs::write(staged.join(MANIFEST), json).on_path("write in", staged)?;
        Ok(Self { folder: Self::content_folder(entry_folder), manifest })
    }

    /// Estimates the disk space that the entry takes.
    pub(super) fn size(&self) -> Size {
        // Files take whole blocks. The three extra blocks are for the manifest and the two folders.
        Size(self.manifest.files.values().map(|listed| listed.size.0.next_multiple_of(4096)).sum::<u64>() + 3 * 4096)
    }
}
