//! Noticing that files have been saved.
//!
//! It polls: inotify misses saves from Windows under WSL and on network drives, and loses a file that an editor
//! saves by renaming. A folder counts as changed only when the names in it do.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::{files, sync};

const INTERVAL: Duration = Duration::from_millis(30);
/// The pause between polls is this many times as long as a poll, so that watching thousands of files stays cheap.
const POLL_PAUSE_FACTOR: u32 = 20;
/// An editor may take a file away before it puts the new one in its place.
const LONGEST_SAVE: Duration = Duration::from_secs(1);

pub struct Watcher {
    /// The last seen state of each watched path, or `None` if the path does not exist.
    states: Mutex<HashMap<PathBuf, Option<String>>>,
    /// The files that the grader itself writes, which must not trigger another round.
    own: Vec<PathBuf>,
}

impl Watcher {
    pub fn new(own: Vec<PathBuf>) -> Self {
        Self { states: Mutex::default(), own }
    }

    pub fn add(&self, paths: impl IntoIterator<Item = PathBuf>) {
        let mut states = sync::lock(&self.states);
        for path in paths.into_iter().filter(|path| !self.own.iter().any(|own| path.starts_with(own))) {
            states.entry(path).or_insert_with_key(|path| self.state_of(path));
        }
    }

    /// Waits for a change, or until it should `give_up`.
    pub fn wait(&self, give_up: impl Fn() -> bool) {
        while !give_up() {
            let started = Instant::now();
            if sync::lock(&self.states).iter().any(|(path, state)| self.state_of(path) != *state) {
                return;
            }
            std::thread::sleep((started.elapsed() * POLL_PAUSE_FACTOR).clamp(INTERVAL, LONGEST_SAVE));
        }
    }

    /// Waits until the files have stopped changing, and records their new states.
    pub fn settle(&self) {
        let (started, mut states) = (Instant::now(), sync::lock(&self.states));
        let present: Vec<PathBuf> =
            states.iter().filter(|(_, state)| state.is_some()).map(|(path, _)| path.clone()).collect();
        loop {
            let mut is_moving = present.iter().any(|path| !path.exists());
            for (path, state) in states.iter_mut() {
                let before = std::mem::replace(state, self.state_of(path));
                is_moving |= before != *state;
            }
            if !is_moving || started.elapsed() > LONGEST_SAVE {
                return;
            }
            std::thread::sleep(INTERVAL / 2);
        }
    }

    fn state_of(&self, path: &Path) -> Option<String> {
        let metadata = path.metadata().ok()?;
        let is_content = |child: &PathBuf| {
            !is_editors_own(&files::name_of(child)) && !self.own.iter().any(|own| own.starts_with(child))
        };
        Some(match metadata.is_dir() {
            true => format!("{:?}", files::children(path).into_iter().filter(is_content).collect::<Vec<_>>()),
            false => files::stamp(&metadata),
        })
    }
}

/// Whether this is the name of an editor's temporary or backup file. Vim creates `4913` to test that it can write.
fn is_editors_own(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || ["~", ".swp", ".tmp", ".bak", "___"].iter().any(|end| name.ends_with(end))
        || name == "4913"
}
