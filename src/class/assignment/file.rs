//! Reads and writes `assignment.toml`. The teacher may edit it, so only the keys that change are rewritten.

use std::path::{Path, PathBuf};

use toml::{Table, Value};
use toml_edit::DocumentMut;

use super::Assignment;
use crate::base::files::{self, IfPresent, PendingWrite};
use crate::base::{Diagnostic, Diagnostics, Result};
use crate::load::toml_file::{FORMAT_VERSION, METADATA_LIMIT, TomlFile};

pub const FILE_NAME: &str = "assignment.toml";

const PREFACE: &str = "\
# What `grader class --out THIS_FOLDER` grades. Each key is one of its flags, and paths start from this folder.
# Edit a line to change a setting, or delete it to switch the setting off.
";

/// A key, with its old and its new value.
type Change = (String, Option<Value>, Option<Value>);

/// Returns the way from a folder to a path, so that the two can be moved together.
pub fn path_from(folder: &Path, path: &Path) -> PathBuf {
    let real = |path: &Path| {
        let known = path.ancestors().find_map(|start| Some((dunce::canonicalize(start).ok()?, start)));
        known.map_or(path.to_owned(), |(real, start)| real.join(path.strip_prefix(start).unwrap_or(path)))
    };
    // `..` starts from where a link leads. The path itself may be a link that the teacher wants to keep using.
    let (folder, path) = (real(folder), real(files::parent(path)).join(path.file_name().unwrap_or_default()));
    let shares_a_folder = folder.components().take(2).eq(path.components().take(2));
    let way = pathdiff::diff_paths(&path, &folder).filter(|way| shares_a_folder && !way.as_os_str().is_empty());
    files::with_slashes(way.unwrap_or(path).to_string_lossy().into_owned()).into()
}

impl Assignment {
    /// Returns `None` if the folder has none.
    pub fn read(out: &Path) -> Result<Option<Self>> {
        let path = out.join(FILE_NAME);
        if !path.exists() {
            return Ok(None);
        }
        let stored: Self = TomlFile::read(&path, METADATA_LIMIT)?.parse_versioned(|it: &Self| it.version)?;
        Ok(Some(stored.with_paths(|path| files::absolute(&out.join(path)))))
    }

    /// Returns the keys that are set, as the file has them.
    pub(super) fn table(&self, out: &Path) -> Table {
        let relative = Self { version: Some(FORMAT_VERSION), ..self.with_paths(|path| path_from(out, path)) };
        let mut table = Table::try_from(relative).expect("texts and lists of them can be written as TOML");
        table.retain(|_, value| *value != Value::Boolean(false) && *value != Value::Array(Vec::new()));
        table
    }

    pub(super) fn without_keys(&self, keys: &[&str], out: &Path) -> Self {
        let mut table = self.table(out);
        table.retain(|key, _| !keys.contains(&key));
        let rest: Self = table.try_into().expect("what has just been written can be read");
        rest.with_paths(|path| files::absolute(&out.join(path)))
    }

    /// Returns the keys that this assignment has and `other` lacks.
    pub fn keys_beyond(&self, other: &Self, out: &Path) -> Vec<String> {
        let other = other.table(out);
        self.table(out).into_iter().map(|(key, _)| key).filter(|key| !other.contains_key(key)).collect()
    }

    /// Returns each key that differs from what the folder's file has.
    fn changes_in(&self, out: &Path) -> Result<Vec<Change>> {
        let (old, new) = (Self::read(out)?.map(|old| old.table(out)).unwrap_or_default(), self.table(out));
        let keys = new.keys().chain(old.keys().filter(|key| !new.contains_key(*key)));
        let changes = keys.map(|key| (key.clone(), old.get(key).cloned(), new.get(key).cloned()));
        Ok(changes.filter(|(_, old, new)| old != new).collect())
    }

    /// If the file was there, a note says what has changed in it.
    pub fn write(&self, out: &Path, diagnostics: &Diagnostics) -> Result<()> {
        let path = out.join(FILE_NAME);
        let old_text = path.exists().then(|| TomlFile::read(&path, METADATA_LIMIT)).transpose()?.map(|file| file.text);
        let mut changes = self.changes_in(out)?;
        if changes.is_empty() {
            return Ok(());
        }
        let first_keys = ["version", "downloads", "problems"];
        changes.sort_by_key(|(key, ..)| first_keys.iter().position(|first| first == key).unwrap_or(first_keys.len()));
        let mut document: DocumentMut = old_text.as_deref().unwrap_or_default().parse().map_err(|_| {
            Diagnostic::error("this file was changed while it was being read").in_file(&path).help("run it again")
        })?;
        for (key, _, new) in &changes {
            match new.as_ref().and_then(|new| new.to_string().parse::<toml_edit::Value>().ok()) {
                Some(mut new) => {
                    // A comment after the value stays.
                    if let Some(old) = document.get(key).and_then(toml_edit::Item::as_value) {
                        *new.decor_mut() = old.decor().clone();
                    }
                    document[key] = new.into();
                }
                None => drop(document.remove(key)),
            }
        }
        let text = format!("{}{document}", if old_text.is_some() { "" } else { PREFACE });
        diagnostics.extend(PendingWrite::new(&path, text.as_bytes())?.commit(IfPresent::Replace)?);
        for (key, old, new) in changes.into_iter().filter(|_| old_text.is_some()) {
            diagnostics.push(Diagnostic::note(describe_change(&key, old, new)).in_file(&path));
        }
        Ok(())
    }
}

fn describe_change(key: &str, old: Option<Value>, new: Option<Value>) -> String {
    match (old, new) {
        (Some(Value::Array(old)), Some(Value::Array(new))) if new.starts_with(&old) => {
            format!("{key} now also has {}", crate::base::text::list(new[old.len()..].iter().map(Value::to_string)))
        }
        (Some(old), Some(new)) => format!("{key} is now {new}, and was {old}"),
        (None, Some(new)) => format!("{key} is now {new}"),
        (old, None) => format!("{key} is now off, and was {}", old.map(|old| old.to_string()).unwrap_or_default()),
    }
}
