//! Notices that a cached C or C++ build is out of date because a header outside the build folder has changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::sources::Sources;
use crate::base::{Context, Result, files, platform};

/// Ask the compiler to list every header that it reads.
pub const LISTING_FLAGS: [&str; 3] = ["-MD", "-MF", LISTING];
/// Make the compiler look in a folder of the build after all others, where it finds `ALL_HEADERS`.
pub const FALLBACK_FLAGS: [&str; 2] = ["-idirafter", "fallback-headers"];
const ALL_HEADERS: &str = "bits/stdc++.h";
const LISTING: &str = "headers.d";
const STAMPS: &str = "headers.json";

/// Writes the grader's own `bits/stdc++.h` into a build folder, if the sources mention that header.
pub fn write_fallback(sources: &Sources, folder: &Path) -> Result<()> {
    let file = folder.join(FALLBACK_FLAGS[1]).join(ALL_HEADERS);
    if sources.contains_text(ALL_HEADERS) {
        files::write_with_parents(&file, include_bytes!("all_headers.h"))
    } else {
        Ok(())
    }
}

/// Saves a stamp of each outside header that the build in `folder` has read, so that later changes are noticed.
/// `first_written` is a file written just before the compiler started. The compiler does not list the headers inside a
/// precompiled header, so their stamps are copied from its folder, `precompiled`.
pub fn record(folder: &Path, first_written: &Path, precompiled: Option<&Path>) -> Result<()> {
    let changed_at = |path: &Path| fs::metadata(path).map(|found| platform::last_change(&found)).ok();
    let started = changed_at(first_written);
    let listing = fs::read(folder.join(LISTING)).unwrap_or_default();
    let outside = listed_paths(&String::from_utf8_lossy(&listing))
        .into_iter()
        .filter(|path| path.is_absolute() && precompiled.is_none_or(|precompiled| !path.starts_with(precompiled)));
    // A header saved during the build may or may not be in it, so it gets a stamp that never matches.
    let stamp = |path: &Path| if changed_at(path) < started { files::stamp_of(path) } else { String::new() };
    let mut stamps: BTreeMap<PathBuf, String> = outside.map(|path| (path.clone(), stamp(&path))).collect();
    stamps.extend(precompiled.and_then(read_stamps).unwrap_or_default());
    let _ = fs::remove_file(folder.join(LISTING));
    files::write_with_parents(&folder.join(STAMPS), &serde_json::to_vec(&stamps).trying_to("list a build's headers")?)
}

fn read_stamps(folder: &Path) -> Option<BTreeMap<PathBuf, String>> {
    serde_json::from_slice(&fs::read(folder.join(STAMPS)).ok()?).ok()
}

pub fn are_unchanged(folder: &Path) -> bool {
    read_stamps(folder).is_some_and(|stamps| stamps.iter().all(|(path, stamp)| files::stamp_of(path) == *stamp))
}

/// The bytes are hashed into the program's identity.
pub fn recorded_stamps(folder: &Path) -> Vec<u8> {
    fs::read(folder.join(STAMPS)).unwrap_or_default()
}

/// Extracts the prerequisites from the Makefile rule that the compiler wrote.
fn listed_paths(rule: &str) -> Vec<PathBuf> {
    // An escaped space becomes a NUL for the moment, so that the split does not cut a path in two.
    let unescaped = rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    unescaped
        .split_ascii_whitespace()
        .filter(|word| !word.ends_with(':'))
        .map(|word| word.replace('\0', " ").into())
        .collect()
}
