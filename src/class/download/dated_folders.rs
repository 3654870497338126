//! Reads a student's folder that has a folder for each attempt, as Moodle's VPL writes it:
//! `Lee Ann 41 alee/2026-03-01-12-00-59/`.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Entry;
use super::sites::EntryName;
use crate::base::files;
use crate::class::upload::Upload;
use crate::load::walk;
use crate::model::Account;

/// The number is Moodle's own for the user, which no roster has.
static OWNER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?<name>.+) \d+ (?<user>\S+)$").expect("the pattern is valid"));

/// Returns nothing unless the folder has only such attempts.
pub fn attempts_in(folder: &Path) -> Vec<Entry> {
    let folder_name = files::name_of(folder);
    let Some(owner) = OWNER.captures(&folder_name) else { return Vec::new() };
    let mut children = files::children(folder);
    // `DATE.ceg` holds what VPL's own run of the attempt printed.
    children
        .retain(|child| files::extension_of(child) != "ceg" && !walk::is_hidden_name(files::name_of(child).as_ref()));
    let attempt = |child: std::path::PathBuf| {
        let upload = Upload { time: Some(files::name_of(&child).parse().ok()?), ..Upload::default() };
        let account = Account { id: owner["user"].to_owned(), ..Account::default() };
        Some((child, EntryName { student: owner["name"].to_owned(), account, upload, ..EntryName::default() }))
    };
    children.into_iter().map(attempt).collect::<Option<_>>().unwrap_or_default()
}
