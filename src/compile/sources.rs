//! Describes the files of one build. They are copied to the build folder, so the user's own are never touched.

use std::path::{Path, PathBuf};

use toml::Table;

use super::access::HOW_TO_ALLOW;
use crate::base::files::{self, Hash, Key};
use crate::base::{Context, Result, platform, text};
use crate::model::Language;
use crate::source::{Source, Syntax};

pub const MAX_FILES: usize = 1000;

pub type SourceFile = (PathBuf, Vec<u8>);

#[derive(Clone, Default)]
pub struct Sources {
    /// The paths are those in the build folder. The first is the main file.
    pub files: Vec<SourceFile>,
    /// The file that the compiler or the interpreter starts from, if a driver has taken the main file's place.
    pub entry: Option<PathBuf>,
    pub main_class: String,
    /// The sources that are passed to the compiler besides the main file.
    pub others: Vec<PathBuf>,
    /// The user's files that the build depends on, at their original paths.
    pub originals: Vec<PathBuf>,
    /// The files or crates that the sources need, and `FileAccess` does not allow.
    pub withheld: Vec<PathBuf>,
    /// Whether they were withheld as private, and not for being outside the program's own folder.
    pub withholds_only_private: bool,
    /// The sources name these files by absolute paths, so the tools read them where they are.
    pub read_in_place: Vec<PathBuf>,
    /// Whether the program is a whole folder, or the problem adds a folder of files to it. Its files then also appear
    /// in its working folder when it runs.
    pub is_a_folder: bool,
    /// The standard or edition to use in place of the newest.
    pub standard: Option<String>,
    pub links_statically: bool,
    pub cargo: Option<CargoBuild>,
    pub build_variables: Vec<(&'static str, String)>,
    /// The `node_modules` folder in which Node.js would look for packages if it ran in the user's folder.
    pub node_modules: Option<PathBuf>,
}

impl Sources {
    /// Makes the sources for a probe, the trivial program that checks a toolchain.
    pub fn of_text(text: &str, language: &Language) -> Self {
        Self::named(vec![("probe".into(), format!("{text}\n").into_bytes())], language, None)
    }

    /// Renames the main file. Its new name is one that the compiler accepts, and does not depend on the original name,
    /// so that equal sources share a cached build.
    pub fn named(mut files: Vec<SourceFile>, language: &Language, extension: Option<String>) -> Self {
        let mut stem = match language.java_classes {
            true => java_source(&files[0].1).java_classes().file_stem,
            false => "submission".to_owned(),
        };
        let extension = extension.or_else(|| language.extensions.first().cloned()).unwrap_or_else(|| "txt".to_owned());
        let path_for = |stem: &str| files[0].0.with_file_name(format!("{stem}.{extension}"));
        // In Java the name can only clash for a class that is not public, whose file may have any name.
        while files[1..].iter().any(|(other, _)| *other == path_for(&stem) && *other != files[0].0) {
            stem.push('_');
        }
        files[0].0 = path_for(&stem);
        Self { main_class: main_class_of(&files[0], language), files, ..Self::default() }
    }

    pub fn main_path(&self) -> &Path {
        &self.files[0].0
    }

    pub fn entry_path(&self) -> &Path {
        self.entry.as_deref().unwrap_or(self.main_path())
    }

    pub fn main_bytes(&self) -> &[u8] {
        &self.files[0].1
    }

    pub fn contents(&self) -> impl Iterator<Item = &[u8]> {
        self.files.iter().map(|(_, bytes)| &bytes[..])
    }

    pub fn contains_text(&self, text: &str) -> bool {
        self.contents().any(|bytes| memchr::memmem::find(bytes, text.as_bytes()).is_some())
    }

    pub fn beside_main(&self, name: &str) -> Option<&[u8]> {
        let path = self.main_path().with_file_name(name);
        self.files.iter().find(|(known, _)| *known == path).map(|(_, bytes)| &bytes[..])
    }

    /// Says which files were kept from the build, why, and what to do about it.
    pub fn withheld_files(&self) -> Option<String> {
        let names = text::list(self.withheld.iter().map(|file| files::name_of(file)));
        (!names.is_empty()).then(|| match self.withholds_only_private {
            true => format!(
                "the sandbox has kept {names} from it: a program gets no answers, and of your other files only sources \
                 and what is in its own folder; {HOW_TO_ALLOW}"
            ),
            false => format!(
                "the strict sandbox has kept {names} from it: a submission gets only the headers in its own folder, or \
                 in a class its student's own files; for code that you trust, use --sandbox guard"
            ),
        })
    }

    pub fn add_to(&self, key: &mut Key) {
        for (path, bytes) in &self.files {
            key.add_path(path).add(bytes);
        }
        key.add_data(&(&self.standard, self.cargo.as_ref().map(|cargo| cargo.key), self.others.len()));
        if self.links_statically {
            key.add("static");
        }
        for (name, value) in &self.build_variables {
            key.add(name).add(value);
        }
    }

    pub fn write_into(&self, folder: &Path) -> Result<()> {
        // The main file goes last, so that no other of the same name replaces it.
        self.files.iter().rev().try_for_each(|(path, bytes)| {
            files::write_with_parents(&folder.join(path), bytes)?;
            let is_script = path.extension().is_none() || bytes.starts_with(b"#!");
            if is_script { platform::make_executable(&folder.join(path)).on_path("write in", folder) } else { Ok(()) }
        })
    }
}

pub fn java_source(bytes: &[u8]) -> Source {
    Source::new(bytes, Syntax::of_extension("java"))
}

/// Returns the class that has `main`. It is empty unless the runtime has to be told the class.
pub fn main_class_of((path, source): &SourceFile, language: &Language) -> String {
    if language.java_classes {
        java_source(source).java_classes().main
    } else if language.extensions.iter().any(|extension| extension == "kt") {
        Source::new(source, language.syntax_of(path)).kotlin_class_with_main(&files::stem_of(path)).unwrap_or_default()
    } else {
        String::new()
    }
}

/// Puts `./` before a path that starts with a dash, which a compiler would otherwise mistake for a flag.
pub fn protect_leading_dash(path: PathBuf) -> PathBuf {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") { Path::new(".").join(path) } else { path }
}

#[derive(Clone)]
pub struct CargoBuild {
    pub manifest: Table,
    pub lock_file: Option<PathBuf>,
    pub config_file: Option<PathBuf>,
    /// The folders of the crates that it depends on by their paths, and the manifest of their workspace.
    pub local_crates: Vec<PathBuf>,
    /// Changes with the manifest, the lock file, Cargo's configuration and the files of path dependencies.
    pub key: Hash,
}
