//! Reads a program that is a folder of sources, or a submission to which the problem package adds files of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::access::{FileAccess, HOW_TO_ALLOW};
use super::source_finder::SourceFinder;
use super::sources::{MAX_FILES, SourceFile, Sources, java_source, main_class_of, protect_leading_dash};
use crate::base::{Diagnostic, Result, files};
use crate::model::{Language, Packaging};

impl SourceFinder<'_> {
    /// Collects every file of `program` and of the package's `extra` folder, whose files replace any of the same name.
    /// Imports are not followed.
    pub fn find_in_folders(self, program: &Path, extra: Option<&Path>, packaging: &Packaging) -> Result<Sources> {
        let language = self.language;
        // A link in someone else's package could lead to any file of the user's.
        let read = |file: &Path| match self.access {
            FileAccess::NotPrivate(_) if file.is_symlink() && file != program && !self.access.allows(file, file) => {
                Err(Diagnostic::error("this link leads to a private file").in_file(file).help(HOW_TO_ALLOW).into())
            }
            _ => self.read(file),
        };
        let mut found = BTreeMap::new();
        for root in [program].into_iter().chain(extra) {
            // The Kattis package format forbids a name such as `bits/stdc++.h`, but headers are harmless and are kept.
            let is_included = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || files::has_portable_name(entry.path()) || Language::is_header(entry.path())
            };
            let entries = files::walk_through_links(root, usize::MAX, is_included).flatten();
            for entry in entries.filter(|entry| entry.file_type().is_file()) {
                let (bytes, name) = (read(entry.path())?, entry.path().strip_prefix(root).unwrap_or(entry.path()));
                // At depth 0 the program is a single file. A Java file must then be named after its public class.
                let name = match entry.depth() {
                    0 if language.java_classes => {
                        format!("{}.java", java_source(&bytes).java_classes().file_stem).into()
                    }
                    0 => entry.file_name().into(),
                    _ => name.to_owned(),
                };
                found.insert(protect_leading_dash(name), bytes);
                if found.len() > MAX_FILES {
                    let error = Diagnostic::error(format!("this program has more than the limit of {MAX_FILES} files"));
                    return Err(error.in_file(root).into());
                }
            }
        }
        let mut found: Vec<SourceFile> = found.into_iter().collect();
        // `max_by_key` keeps the last of equal items, so reversing makes the first path win a tie.
        let rank = |&index: &usize| rank_as_main(&found[index], program, packaging.entry.as_deref(), language);
        let Some(main) = (0..found.len()).rev().max_by_key(rank) else {
            return Err(Diagnostic::error("this program's folder is empty").in_file(program).into());
        };
        found.swap(0, main);
        let is_source =
            |file: &&PathBuf| language.compiles_together && language.extensions.contains(&files::extension_of(file));
        Ok(Sources {
            others: found[1..].iter().map(|(file, _)| file).filter(is_source).cloned().collect(),
            originals: walkdir::WalkDir::new(program).into_iter().flatten().map(walkdir::DirEntry::into_path).collect(),
            main_class: main_class_of(&found[0], language),
            is_a_folder: true,
            files: found,
            ..Sources::default()
        })
    }
}

/// The clues are compared in order, so the strongest comes first. `entry` may name the main file.
fn rank_as_main((path, bytes): &SourceFile, program: &Path, entry: Option<&str>, language: &Language) -> [bool; 6] {
    let stem = files::stem_of(path);
    let is_entry = entry.is_some_and(|name| path == Path::new(name) || name.rsplit('.').next() == Some(&stem));
    let has_main = memchr::memmem::find(bytes, b"main(").is_some();
    let is_source = language.extensions.contains(&files::extension_of(path));
    [is_entry, is_source, stem == "__main__", stem.eq_ignore_ascii_case("main"), has_main, program.ends_with(path)]
}
