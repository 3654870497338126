//! Finds "siblings": sources that a program uses without naming their files, such as `In.java` beside `Main.java`.
//!
//! A contestant's folder is full of unrelated programs, so these are only guesses. They are added to a build only after
//! the source has failed to compile on its own, which is how an online judge would compile it. A "library" here is a
//! source in the same folder that has no `main`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::access::FileAccess;
use super::source_finder::SourceFinder;
use super::sources::{MAX_FILES, Sources, java_source};
use crate::base::{Result, files};
use crate::model::{Language, Packaging};
use crate::source::Source;

impl SourceFinder<'_> {
    /// Like `find`, but includes the siblings that the build would add if the source did not compile on its own.
    pub fn find_with_siblings(self, path: &Path, packaging: &Packaging) -> Result<Sources> {
        let alone = self.find(path, packaging)?;
        Ok(self.with_siblings(path, packaging, &alone)?.unwrap_or(alone))
    }

    /// Returns `None` if the sources seem to use no siblings.
    pub fn with_siblings(self, path: &Path, packaging: &Packaging, alone: &Sources) -> Result<Option<Sources>> {
        let may_have_siblings = self.language.compiles_together
            && !alone.is_a_folder
            && !matches!(self.access, FileAccess::HeadersBesideIt)
            && self.access.allows(path, files::parent(path))
            && match self.additions.driver_for(self.language) {
                // Anywhere else, a sibling that has the driver's function is another solution.
                Some(_) => matches!(self.access, FileAccess::Within(_)),
                None => Source::new(alone.main_bytes(), self.language.syntax_of(path)).has_main(),
            };
        if !may_have_siblings {
            return Ok(None);
        }
        let mut packaging = packaging.clone();
        let mut extended = None::<Sources>;
        let libraries = if self.language.java_classes { Vec::new() } else { self.sources_without_main(path) };
        // A sibling that is added may need further siblings in turn.
        loop {
            let sources = extended.as_ref().unwrap_or(alone);
            let used = match self.language.java_classes {
                true => java_classes_used_by(path, sources),
                false => self.libraries_used_by(sources, &libraries),
            };
            let is_new = |file: &PathBuf| !sources.originals.contains(file) && self.access.allows(path, file);
            let new: Vec<PathBuf> = used.into_iter().filter(is_new).collect();
            if new.is_empty() {
                return Ok(extended);
            }
            packaging.other_sources.extend(new);
            extended = Some(self.find(path, &packaging)?);
        }
    }

    /// Lists the libraries in the folder of `path`, each with the names that it declares.
    fn sources_without_main(self, path: &Path) -> Vec<(PathBuf, Vec<String>)> {
        let is_source = |file: &PathBuf| {
            let name = files::name_of(file);
            self.language.extensions.contains(&files::extension_of(file))
                && !name.starts_with('.')
                && !name.ends_with("_test.go")
        };
        let library = |file: PathBuf| {
            let names = self.source_without_main(&file)?.declared_names().into_iter().map(str::to_owned).collect();
            Some((file, names))
        };
        files::children(files::parent(path)).into_iter().filter(is_source).take(MAX_FILES).filter_map(library).collect()
    }

    fn source_without_main(self, file: &Path) -> Option<Source> {
        Some(Source::new(&self.read(file).ok()?, self.language.syntax_of(file))).filter(|source| !source.has_main())
    }

    /// Picks the libraries that declare a name which the sources use, and the sources named after an included header.
    fn libraries_used_by(self, sources: &Sources, libraries: &[(PathBuf, Vec<String>)]) -> BTreeSet<PathBuf> {
        let headers = sources.originals.iter().filter(|file| Language::is_header(file));
        let extensions = || self.language.extensions.iter().map(String::as_str).chain(["c"]);
        let has_no_main = |file: &PathBuf| self.source_without_main(file).is_some();
        let beside_headers = headers.flat_map(|header| extensions().map(|extension| header.with_extension(extension)));
        // Most folders have no library, and then nothing has to be parsed.
        let users = sources.contents().filter(|_| !libraries.is_empty());
        let users: Vec<Source> =
            users.map(|bytes| Source::new(bytes, self.language.syntax_of(sources.main_path()))).collect();
        let words: BTreeSet<&str> = users.iter().flat_map(Source::used_names).collect();
        let is_used = |(_, names): &&(PathBuf, Vec<String>)| names.iter().any(|name| words.contains(name.as_str()));
        beside_headers
            .filter(has_no_main)
            .chain(libraries.iter().filter(is_used).map(|(file, _)| file.clone()))
            .collect()
    }
}

/// As for javac, a class is in the file of its name, in the folder of its package.
fn java_classes_used_by(main: &Path, sources: &Sources) -> BTreeSet<PathBuf> {
    let users: Vec<Source> = sources.contents().map(java_source).collect();
    let declared: BTreeSet<&str> = users.iter().flat_map(Source::declared_java_classes).collect();
    let package_depth = users[0].java_classes().main.matches('.').count();
    // The source of a class in the package `a.b` is two folders below the root of the source tree.
    let root = main.ancestors().nth(1 + package_depth).unwrap_or(files::parent(main));

    let mut used = BTreeSet::new();
    for (source, file) in users.iter().zip(&sources.originals) {
        // A dotted name may be a path through folders, as in `import util.Reader;`.
        let mut folders = BTreeSet::from([files::parent(file).to_owned()]);
        for names in source.dotted_names() {
            let path = names.iter().scan(root.to_owned(), |folder, name| {
                folder.push(name);
                folder.is_dir().then(|| folder.clone())
            });
            folders.extend(path.last());
        }
        let names = &source.used_names() - &declared;
        let is_used = |file: &PathBuf| files::extension_of(file) == "java" && names.contains(&*files::stem_of(file));
        used.extend(folders.iter().flat_map(|folder| files::children(folder)).filter(is_used));
    }
    used
}
