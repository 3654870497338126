//! Finds the user's own files that a source imports: headers, modules and packages. Each language's `companions`
//! setting says how to recognise an import, and which files an imported name may refer to.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::code_files::{code_under, is_in_the_language_of, nearest, paths_in};
use super::source_finder::SourceFinder;
use super::sources::{MAX_FILES, SourceFile};
use crate::base::{Diagnostic, Result, files, platform};
use crate::model::{Language, LocalImports};
use crate::source::{Source, Syntax};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum AbsolutePaths {
    /// A copy of such a file would not be used.
    Skipped,
    Followed,
}

impl SourceFinder<'_> {
    /// Returns the files that the sources name by absolute paths, with all that those import. If there are such paths,
    /// it also returns every file that the program is not allowed to read.
    pub(super) fn files_named_absolutely(self, copied: &[SourceFile]) -> Result<(Vec<PathBuf>, Option<Vec<PathBuf>>)> {
        let has = |text: &[u8]| copied.iter().any(|(_, bytes)| memchr::memmem::find(bytes, text).is_some());
        if !self.access.allows_packages() || ![b"\"/", b"'/", b"</"].iter().any(|start| has(&start[..])) {
            return Ok((Vec::new(), None));
        }
        let mut found = copied.to_vec();
        let withheld = self.add_imports(&mut found, AbsolutePaths::Followed)?;
        let mut in_place: Vec<PathBuf> = found.into_iter().skip(1).map(|(path, _)| path).collect();
        // Python names a folder instead, and then imports from it.
        let (main, text) = (&copied[0].0, String::from_utf8_lossy(&copied[0].1));
        for folder in text.lines().filter(|line| line.contains("sys.path")).flat_map(paths_in) {
            let modules = code_under(folder, 3).filter(|file| is_in_the_language_of(main, file));
            in_place.extend(modules.filter(|_| folder.is_absolute()));
        }
        Ok((in_place, Some(withheld)))
    }

    /// Adds the files that `found` imports, recursively. Returns those that the program is not allowed to read.
    pub(super) fn add_imports(self, found: &mut Vec<SourceFile>, absolute: AbsolutePaths) -> Result<Vec<PathBuf>> {
        let Some(companions) = &self.language.companions else { return Ok(Vec::new()) };
        let main = found[0].0.clone();
        let mut withheld = Vec::new();
        let pattern = Regex::new(&companions.pattern).map_err(|error| {
            Diagnostic::error(format!("the language's `companions.pattern` is not valid: {error}")).in_file(&main)
        })?;
        let mut next = 0;
        while let Some((path, bytes)) = found.get(next) {
            // A module inside a package may import relative to the main file's folder instead of its own.
            let folders = [files::parent(path).to_owned(), files::parent(&main).to_owned()];
            let source = Source::new(bytes, self.language.syntax_of(path));
            let mut names = source.imported_names(&pattern, companions.lists);
            names.retain(|name| !companions.except.iter().any(|it| it == name));
            let is_followed =
                |name: &str| absolute == AbsolutePaths::Followed && !platform::is_system_folder(name.as_ref());
            names.retain(|name| !name.starts_with('/') || is_followed(name));
            for name in names {
                let mut candidates = folders.iter().map(|folder| self.files_named(name, folder, companions));
                for file in candidates.find(|files| !files.is_empty()).unwrap_or_default() {
                    // The main file gets another name in the build, so a module that imports it needs a second copy.
                    let is_known = found[1..].iter().any(|(known, _)| *known == file) || (file == main && next == 0);
                    if !is_known && !withheld.contains(&file) {
                        if self.is_generated(&file) || self.access.allows(&main, &file) {
                            found.push((file.clone(), self.read(&file)?));
                        } else {
                            withheld.push(file);
                        }
                    }
                    check_file_count(found)?;
                }
            }
            next += 1;
        }
        // Node.js asks the nearest package.json whether a `.js` file is a module.
        if files::extension_of(&main) == "js"
            && let Some(file) = nearest(&main, "package.json").filter(|file| self.access.allows(&main, file))
        {
            found.push((file.clone(), self.read(&file)?));
        }
        Ok(withheld)
    }

    /// A file that the grader generates for the problem need not exist on disk.
    fn is_generated(self, path: &Path) -> bool {
        self.additions.generated_files.iter().any(|(generated, _)| generated == path)
    }

    /// Returns the files that an imported name stands for in `folder`. A file that is too large to be a source is left
    /// out without an error, since the line that imports it may never be compiled.
    fn files_named(self, name: &str, folder: &Path, companions: &LocalImports) -> Vec<PathBuf> {
        let is_usable = |path: &PathBuf| {
            self.is_generated(path)
                || path.metadata().is_ok_and(|found| found.is_file() && found.len() <= Language::SOURCE_LIMIT.0)
        };
        let files_of = |template: &String| -> Vec<PathBuf> {
            let path = files::absolute(&folder.join(template.replace("{name}", name)));
            // A template that ends with a slash stands for all the sources in that folder.
            if !template.ends_with('/') {
                return vec![path];
            }
            let inside = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().flatten();
            let inside = inside.map(walkdir::DirEntry::into_path);
            inside
                .filter(|path| self.language.extensions.contains(&files::extension_of(path)))
                .take(MAX_FILES)
                .collect()
        };
        companions.files.iter().flat_map(files_of).filter(is_usable).collect()
    }

    /// Adds `go.mod` and the packages of that module which the files import. Returns whether there were any.
    pub(super) fn add_go_packages(self, found: &mut Vec<SourceFile>) -> Result<bool> {
        let main = found[0].0.clone();
        let manifest = (files::extension_of(&main) == "go").then(|| nearest(&main, "go.mod")).flatten();
        let Some(manifest) = manifest.filter(|manifest| self.access.allows(&main, manifest)) else { return Ok(false) };
        let text = String::from_utf8_lossy(&self.read(&manifest)?).into_owned();
        let Some(module) = text.lines().find_map(|line| line.strip_prefix("module ")?.split_whitespace().next()) else {
            return Ok(false);
        };
        let prefix = format!("{}/", module.trim_matches('"'));
        let count_before = found.len();
        let mut next = 0;
        while let Some((_, bytes)) = found.get(next) {
            let source = Source::new(bytes, Syntax::of_extension("go"));
            let packages = source.strings().filter_map(|quoted| quoted.strip_prefix(&prefix));
            for file in packages.flat_map(|package| files::children(&files::parent(&manifest).join(package))) {
                let is_new = found.iter().all(|(known, _)| *known != file);
                if is_new && files::extension_of(&file) == "go" && self.access.allows(&main, &file) {
                    found.push((file.clone(), self.read(&file)?));
                    check_file_count(found)?;
                }
            }
            next += 1;
        }
        let has_packages = found.len() > count_before;
        if has_packages {
            found.push((manifest, text.into_bytes()));
        }
        Ok(has_packages)
    }
}

fn check_file_count(found: &[SourceFile]) -> Result<()> {
    let message = format!("this source needs more than the limit of {MAX_FILES} files");
    if found.len() > MAX_FILES { Err(Diagnostic::error(message).in_file(&found[0].0).into()) } else { Ok(()) }
}
