//! `tests.lock`: the hash of each answer that `regen` wrote, and of the input behind it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::toml_file::{FORMAT_VERSION, TomlFile};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::model::LockedTest;
use crate::units::Size;

const LIMIT: Size = Size::mib(32);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LockFile {
    version: i64,
    #[serde(default)]
    tests: BTreeMap<String, LockedTest>,
}

pub fn path(tests_folder: &Path) -> PathBuf {
    tests_folder.join("tests.lock")
}

pub fn read(tests_folder: &Path) -> Result<BTreeMap<String, LockedTest>> {
    let path = path(tests_folder);
    if !path.exists() {
        return Ok(BTreeMap::new());
    }
    let parsed = TomlFile::read(&path, LIMIT)?.parse_versioned(|lock: &LockFile| Some(lock.version));
    parsed.map(|lock| lock.tests).map_err(|error| match Diagnostic::from(error) {
        newer if newer.message.contains("format version") => newer.into(),
        damaged => damaged.help("restore this file, or delete it and run `grader regen`").into(),
    })
}

pub fn render(tests: &BTreeMap<String, LockedTest>) -> String {
    let body = toml::to_string(&LockFile { version: FORMAT_VERSION, tests: tests.clone() })
        .expect("a lock is tables of strings");
    format!("# Written by `grader regen`: BLAKE3 hashes of each answer and of the input behind it.\n{body}")
}
