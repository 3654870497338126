//! Keeps the cache under its size cap, and empties it on request.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use super::manifest::MANIFEST;
use crate::base::{Cache, Cancel, Context, Result, Size, files};

/// Gets a line with the size of each new entry, so that the total is known without walking the cache.
const SIZES_FILE: &str = "sizes";

impl Cache {
    pub fn record_growth(&self, size: Size) {
        let sizes = File::options().append(true).create(true).open(self.root.join(SIZES_FILE));
        let _ = sizes.and_then(|mut sizes| sizes.write_all(format!("{}\n", size.0).as_bytes()));
    }

    /// Returns the space freed. Calls `on_wait` if another grader is using the cache.
    pub fn empty(&self, cancel: &Cancel, on_wait: impl FnOnce()) -> Result<Size> {
        let _ = self.lock.unlock();
        if self.lock.try_lock().is_err() {
            on_wait();
            files::lock_exclusively(&self.lock, cancel)?;
        }
        let entries = self.root.join("entries");
        let size = files::tree_size(&entries);
        files::remove_tree(&entries).on_path("remove", &entries)?;
        let _ = fs::remove_file(self.root.join(SIZES_FILE));
        Ok(size)
    }

    /// Goes on until the cache takes at most three quarters of its cap.
    fn remove_least_recently_used(&self) {
        let last_use = |entry: &Path| {
            fs::metadata(entry.join(MANIFEST))
                .or_else(|_| fs::metadata(entry))
                .and_then(|metadata| metadata.modified())
                .ok()
        };
        let mut entries: Vec<_> = files::children(&self.root.join("entries"))
            .into_iter()
            .map(|entry| (last_use(&entry), files::tree_size(&entry).0, entry))
            .collect();
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        for (_, size, entry) in entries {
            // Leave room, or every later run would have to trim again.
            if total > self.size_cap.0 / 4 * 3 && files::remove_tree(&entry).is_ok() {
                total -= size;
            }
        }
        let _ = fs::write(self.root.join(SIZES_FILE), format!("{total}\n"));
    }
}

impl Drop for Cache {
    /// The last grader to close the cache removes temporary files, including those of killed graders, and trims the
    /// cache to its size cap. After Ctrl-C that work is left to a later grader, because it can take seconds.
    fn drop(&mut self) {
        // Every grader holds a shared lock, so the exclusive lock is only granted to the last one.
        if crate::base::cancel::interrupted() || self.lock.unlock().is_err() || self.lock.try_lock().is_err() {
            return;
        }
        for leftover in files::children(&self.root.join("tmp")) {
            let _ = fs::remove_file(&leftover).or_else(|_| files::remove_tree(&leftover));
        }
        let sizes = fs::read_to_string(self.root.join(SIZES_FILE)).unwrap_or_default();
        let total = sizes.lines().try_fold(0u64, |total, line| total.checked_add(line.parse().ok()?));
        // If the file of sizes is damaged, the total is unknown. Trimming measures it again.
        if total.is_none_or(|total| total > self.size_cap.0) {
            self.remove_least_recently_used();
        }
    }
}
