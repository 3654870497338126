//! Notices that files have been saved.
//!
//! It polls, because inotify misses saves from Windows under WSL and on network drives, and loses a file that an editor
//! saves by renaming. A folder counts as changed only when the names in it do.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::base::{files, sync};

const SHORTEST_PAUSE: Duration = Duration::from_millis(30);
/// The pause between polls is this many times as long as a poll, so that watching thousands of files stays cheap.
const POLL_PAUSE_FACTOR: u32 = 20;
/// An editor may remove a file before it puts the new one in its place, and this is how long that may take. It is also
/// the longest pause between polls.
const LONGEST_SAVE: Duration = Duration::from_secs(1);

pub struct Watcher {
    /// The last seen state of each watched path, or `None` if the path does not exist.
    states: Mutex<HashMap<PathBuf, Option<String>>>,
    /// The grader itself writes these files, so they must not make the command run again.
    ignored: Vec<PathBuf>,
}

impl Watcher {
    pub fn new(ignored: Vec<PathBuf>) -> Self {
        Self { states: Mutex::default(), ignored }
    }

    pub fn add(&self, paths: impl IntoIterator<Item = PathBuf>) {
        let mut states = sync::lock(&self.states);
        for path in paths.into_iter().filter(|path| !self.ignored.iter().any(|ignored| path.starts_with(ignored))) {
            states.entry(path).or_insert_with_key(|path| self.state_of(path));
        }
    }

    /// Waits until a watched path changes or `should_stop` returns true.
    pub fn wait(&self, should_stop: impl Fn() -> bool) {
        while !should_stop() {
            let started = Instant::now();
            if sync::lock(&self.states).iter().any(|(path, state)| self.state_of(path) != *state) {
                return;
            }
            std::thread::sleep((started.elapsed() * POLL_PAUSE_FACTOR).clamp(SHORTEST_PAUSE, LONGEST_SAVE));
        }
    }

    /// Waits until the files have stopped changing, for at most `LONGEST_SAVE`, and records their new states.
    pub fn settle(&self) {
        let (started, mut states) = (Instant::now(), sync::lock(&self.states));
        let present: Vec<PathBuf> =
            states.iter().filter(|(_, state)| state.is_some()).map(|(path, _)| path.clone()).collect();
        loop {
            let mut is_changing = present.iter().any(|path| !path.exists());
            for (path, state) in states.iter_mut() {
                let before = std::mem::replace(state, self.state_of(path));
                is_changing |= before != *state;
            }
            if !is_changing || started.elapsed() > LONGEST_SAVE {
                return;
            }
            std::thread::sleep(SHORTEST_PAUSE / 2);
        }
    }

    /// Returns a text that changes when the path does: a folder's list of entries, or a file's identity, size and time.
    fn state_of(&self, path: &Path) -> Option<String> {
        let metadata = path.metadata().ok()?;
        let is_relevant = |child: &PathBuf| {
            !is_hidden_or_temporary(&files::name_of(child))
                && !self.ignored.iter().any(|ignored| ignored.starts_with(child))
        };
        Some(match metadata.is_dir() {
            true => format!("{:?}", files::children(path).into_iter().filter(is_relevant).collect::<Vec<_>>()),
            false => files::stamp(&metadata),
        })
    }
}

/// Vim creates `4913` to test that it can write.
fn is_hidden_or_temporary(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || ["~", ".swp", ".tmp", ".bak", "___"].iter().any(|end| name.ends_with(end))
        || name == "4913"
}
