//! The files of one build. They are copied to the build folder, so the user's own are never touched.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::java;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::files::{self, Key};
use crate::model::{Companions, Language};
use crate::text;
use crate::units::Size;

const SOURCE_LIMIT: Size = Size::mib(16);
const MOST_FILES: usize = 1000;
const HEADER_EXTENSIONS: [&str; 4] = ["h", "hpp", "hh", "hxx"];

/// Which of the files that a source asks for it may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Any,
    /// For code that may be after answers or other submissions.
    HeadersBesideIt,
}

pub struct Sources {
    /// Paths in the build folder, and contents. The first is the main file.
    files: Vec<(PathBuf, Vec<u8>)>,
    pub main_class: String,
}

impl Sources {
    pub fn read(path: &Path, language: &Language, reach: Reach) -> Result<Self> {
        let mut found = vec![(path.to_owned(), read_source(path)?)];
        if let Some(companions) = &language.companions {
            gather(&mut found, companions, reach).map_err(|fault| Diagnostic::from(fault).in_file(path))?;
        }
        // The files keep their places relative to each other, so `../lib.h` is still found.
        let top = files::parent(path)
            .ancestors()
            .find(|top| found.iter().all(|(file, _)| file.starts_with(top)))
            .unwrap_or(Path::new("/"));
        let extension = Some(files::extension_of(path)).filter(|extension| language.extensions.contains(extension));
        let files = found
            .into_iter()
            .map(|(file, bytes)| (file.strip_prefix(top).unwrap_or(&file).to_owned(), bytes))
            .collect();
        Ok(Self::named(files, language, extension))
    }

    pub fn of_text(text: &str, language: &Language) -> Self {
        Self::named(vec![("probe".into(), format!("{text}\n").into_bytes())], language, None)
    }

    /// The main file gets a name that every compiler accepts, and that equal sources share.
    fn named(mut files: Vec<(PathBuf, Vec<u8>)>, language: &Language, extension: Option<String>) -> Self {
        let classes = language.java_classes.then(|| java::classes(&String::from_utf8_lossy(&files[0].1)));
        let (stem, main_class) = classes
            .map_or_else(|| ("submission".to_owned(), String::new()), |classes| (classes.file_stem, classes.main));
        let extension = extension.or_else(|| language.extensions.first().cloned()).unwrap_or_else(|| "txt".to_owned());
        files[0].0.set_file_name(format!("{stem}.{extension}"));
        Self { files, main_class }
    }

    pub fn main_path(&self) -> &Path {
        &self.files[0].0
    }

    pub fn main_bytes(&self) -> &[u8] {
        &self.files[0].1
    }

    pub fn add_to(&self, key: &mut Key) {
        for (path, bytes) in &self.files {
            key.add_path(path).add(bytes);
        }
    }

    pub fn write_into(&self, folder: &Path) -> Result<()> {
        // The main file goes last, so that no companion of the same name replaces it.
        self.files.iter().rev().try_for_each(|(path, bytes)| files::write_new(&folder.join(path), bytes))
    }
}

fn gather(found: &mut Vec<(PathBuf, Vec<u8>)>, companions: &Companions, reach: Reach) -> Result<()> {
    let pattern = Regex::new(&companions.pattern)
        .map_err(|error| Diagnostic::error(format!("the language's `companions.pattern` is not valid: {error}")))?;
    let own_folder = files::parent(&found[0].0).canonicalize().unwrap_or_default();
    let is_header = |real: PathBuf| {
        real.starts_with(&own_folder) && HEADER_EXTENSIONS.contains(&files::extension_of(&real).as_str())
    };
    let is_allowed =
        |path: &PathBuf| path.is_file() && (reach == Reach::Any || path.canonicalize().is_ok_and(is_header));
    let mut next = 0;
    while let Some((path, bytes)) = found.get(next) {
        let (folder, source) = (files::parent(path).to_owned(), String::from_utf8_lossy(bytes).into_owned());
        let names = pattern
            .captures_iter(&source)
            .filter_map(|groups| groups.iter().skip(1).flatten().next())
            .map(|name| name.as_str());
        for name in
            names.filter(|name| !name.starts_with('/') && !companions.except.iter().any(|except| except == name))
        {
            let mut candidates =
                companions.files.iter().map(|file| files::absolute(&folder.join(file.replace("{name}", name))));
            if let Some(file) = candidates.find(is_allowed).filter(|file| found.iter().all(|(known, _)| known != file))
            {
                let bytes = read_source(&file)?;
                found.push((file, bytes));
            }
            if found.len() > MOST_FILES {
                return Err(
                    Diagnostic::error(format!("this source needs more than the limit of {MOST_FILES} files")).into()
                );
            }
        }
        next += 1;
    }
    Ok(())
}

/// The source as UTF-8 where its encoding is known, and as it is otherwise.
fn read_source(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read_limited(path, SOURCE_LIMIT, "source file")?;
    let Some(mut text) = text::decode(&bytes).filter(|text| !text.contains('\0')) else {
        return Ok(bytes);
    };
    // Python's encoding line must describe the text as it is now.
    if std::str::from_utf8(&bytes).is_err() {
        let declaration = Regex::new(r"\A(?:.*\n)??[ \t]*#.*coding[:=][ \t]*([-\w.]+)").expect("the pattern is valid");
        if let Some(name) = declaration.captures(&text).and_then(|groups| groups.get(1)) {
            if !["949", "kr", "16", "8"].iter().any(|end| name.as_str().to_lowercase().ends_with(end)) {
                return Ok(bytes);
            }
            text.replace_range(name.range(), "utf-8");
        }
    }
    Ok(text.into_bytes())
}
