//! Adapts the profiles to one package, which may need its own language versions, headers and files.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::files;
use crate::model::{Language, Packaging, Profile, Program};

/// A package's own copies of two profiles, which its reader changes as it goes.
pub struct PackageProfiles {
    pub solutions: Profile,
    pub helpers: Profile,
}

impl PackageProfiles {
    pub fn both(&mut self) -> [&mut Profile; 2] {
        [&mut self.solutions, &mut self.helpers]
    }

    pub fn include(&mut self, folder: PathBuf) {
        if folder.is_dir() {
            self.both().into_iter().for_each(|profile| profile.include.insert(0, folder.clone()));
        }
    }

    /// Defines the language `name` in both profiles as a copy of `base` with `change` applied, and returns `name`. If
    /// there is no language `base`, it starts from an empty one. An existing language called `name` is replaced only if
    /// it is `base` itself.
    pub fn define_language(&mut self, base: &str, name: &str, change: impl Fn(&mut Language)) -> String {
        for profile in self.both() {
            let mut language = profile.language_named(base).map(|language| (**language).clone()).unwrap_or_default();
            change(&mut language);
            language.name = name.to_owned();
            match profile.languages.iter_mut().find(|known| known.name == name) {
                Some(known) if base == name => *known = Arc::new(language),
                Some(_) => {}
                None => profile.languages.push(Arc::new(language)),
            }
        }
        name.to_owned()
    }

    /// Defines a variant of C or C++ that is compiled with the given standard, such as `gnu++17`, and returns its name.
    pub fn define_standard(&mut self, base: &str, name: &str, standard: &str) -> String {
        self.define_language(base, name, |language| {
            for word in language.compile.iter_mut().filter(|word| word.starts_with("-std=")) {
                *word = format!("-std={standard}");
            }
        })
    }

    /// Defines Python 2, unless the user has done so, and returns its name.
    pub fn define_python2(&mut self) -> String {
        self.define_language("python", "python2", |language| {
            language.title = "Python 2".to_owned();
            language.install = "install python2, or define [languages.python2] in grader.toml".to_owned();
            language.compile = Vec::new();
            language.run = ["python2", "{source}"].map(String::from).into();
        })
    }

    /// Makes PyPy the default for Python solutions, if it is installed. `-l python` still means CPython.
    pub fn prefer_pypy(&mut self) {
        let languages = &mut self.solutions.languages;
        let index_of = |name: &str| languages.iter().position(|language| language.name == name);
        if let (Some(python), Some(pypy)) = (index_of("python"), index_of("pypy"))
            && files::find_executable(&languages[pypy].run[0]).is_some()
        {
            let extensions = languages[python].extensions.clone();
            Arc::make_mut(&mut languages[pypy]).extensions.extend(extensions);
            // A file belongs to the first language that lists its extension, so PyPy has to come before CPython.
            languages.swap(python.min(pypy), pypy);
        }
    }

    pub fn program(&self, file: PathBuf) -> Program {
        let is_known = self.solutions.language_of(&file).is_some();
        let unsupported = (!is_known).then(|| match files::extension_of(&file) {
            extension if extension.is_empty() => "programs in no known language".to_owned(),
            extension => format!("the language of .{extension} files, unless you define it in grader.toml"),
        });
        Program { packaging: Packaging { unsupported, ..Packaging::default() }, ..Program::file(file) }
    }
}
