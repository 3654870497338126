//! Reads and renders `tests.lock`, which records each answer that `grader regen` wrote or confirmed, with the input
//! that it is for and the reference that gave it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::toml_file::TomlFile;
use crate::base::{Diagnostic, Result, Size};
use crate::model::LockedTest;

const MAX_FILE_SIZE: Size = Size::mib(32);
/// Version 1 has no `generated`, and versions 1 and 2 have no `written` or `reference`.
const NEWEST_VERSION: i64 = 3;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LockFile {
    version: i64,
    #[serde(default)]
    tests: BTreeMap<String, LockedTest>,
}

pub fn path(tests_folder: &Path) -> PathBuf {
    tests_folder.join(LockedTest::FILE_NAME)
}

/// Returns the entries by test name.
pub fn read(tests_folder: &Path) -> Result<BTreeMap<String, LockedTest>> {
    let path = path(tests_folder);
    if !path.exists() {
        return Ok(BTreeMap::new());
    }
    let file = TomlFile::read(&path, MAX_FILE_SIZE)?;
    let parsed = file.parse::<LockFile>();
    // A file in a newer format may not parse. Reporting its version is more helpful then.
    if !parsed.as_ref().is_ok_and(|lock| (1..=NEWEST_VERSION).contains(&lock.version)) {
        file.check_version(NEWEST_VERSION)?;
    }
    let help = "restore this file, or delete it and run `grader regen`";
    parsed.map(|lock| lock.tests).map_err(|error| Diagnostic::from(error).help(help).into())
}

pub fn render(tests: &BTreeMap<String, LockedTest>) -> String {
    let body = toml::to_string(&LockFile { version: NEWEST_VERSION, tests: tests.clone() })
        .expect("a lock is tables of strings");
    format!(
        "# Written by `grader regen`: BLAKE3 hashes of each answer and of the input and the reference behind it.\n{body}"
    )
}
