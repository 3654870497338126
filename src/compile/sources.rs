//! The files of one build. They are copied to the build folder, so the user's own are never touched.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::{folders, java};
use crate::diagnostic::Diagnostic;
use crate::error::{Context, Result};
use crate::files::{self, Key};
use crate::model::{Additions, Companions, Language, Packaging, Program};
use crate::text;

pub const MOST_FILES: usize = 1000;

/// Which of the files that a source asks for it may have.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    Any,
    /// For code that may be after answers or other submissions.
    HeadersBesideIt,
    /// Any file in a folder that is the author's alone.
    Within(&'a Path),
}

impl<'a> Reach<'a> {
    /// `otherwise` is for a program that no student handed in.
    pub fn of(program: &'a Program, otherwise: Self) -> Self {
        program.handed_in.as_ref().map_or(otherwise, |own| Self::Within(&own.within))
    }
}

pub struct Sources {
    /// Paths in the build folder, and contents. The first is the main file.
    files: Vec<(PathBuf, Vec<u8>)>,
    pub main_class: String,
    /// Those that the compiler is given beside the main file.
    pub others: Vec<PathBuf>,
    /// Where the files came from.
    pub originals: Vec<PathBuf>,
}

impl Sources {
    pub fn of(
        path: &Path,
        packaging: &Packaging,
        language: &Language,
        additions: &Additions,
        reach: Reach<'_>,
    ) -> Result<Self> {
        let read = |path: &Path| read_with(path, additions);
        let joined = additions.joined.iter().find(|(name, _)| name.as_ref().is_none_or(|name| *name == language.name));
        if path.is_dir() || joined.is_some() {
            let files = folders::files(
                path,
                joined.map(|(_, folder)| folder.as_path()),
                packaging.entry.as_deref(),
                language,
                &read,
            )?;
            let classes = language.java_classes.then(|| java::classes(&String::from_utf8_lossy(&files[0].1)));
            let is_source = |file: &&PathBuf| {
                language.compiles_together && language.extensions.contains(&files::extension_of(file))
            };
            let others = files[1..].iter().map(|(file, _)| file).filter(is_source).cloned().collect();
            let originals =
                walkdir::WalkDir::new(path).into_iter().flatten().map(walkdir::DirEntry::into_path).collect();
            return Ok(Self {
                files,
                others,
                originals,
                main_class: classes.map(|classes| classes.main).unwrap_or_default(),
            });
        }
        let given = [path].into_iter().chain(packaging.other_sources.iter().map(PathBuf::as_path));
        let mut found = given.map(|path| Ok((path.to_owned(), read(path)?))).collect::<Result<Vec<_>>>()?;
        if let Some(companions) = &language.companions {
            gather(&mut found, companions, &language.extensions, additions, reach)
                .map_err(|fault| Diagnostic::from(fault).in_file(path))?;
        }
        // The files keep their places relative to each other, so `../lib.h` is still found.
        let top = files::parent(path)
            .ancestors()
            .find(|top| found.iter().all(|(file, _)| file.starts_with(top)))
            .unwrap_or(Path::new("/"));
        let extension = Some(files::extension_of(path)).filter(|extension| language.extensions.contains(extension));
        let originals = found.iter().map(|(file, _)| file.clone()).collect();
        let files: Vec<_> = found
            .into_iter()
            .map(|(file, bytes)| (file.strip_prefix(top).unwrap_or(&file).to_owned(), bytes))
            .collect();
        let others = files[1..=packaging.other_sources.len()].iter().map(|(file, _)| file.clone()).collect();
        Ok(Self { others, originals, ..Self::named(files, language, extension) })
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
        Self { files, main_class, others: Vec::new(), originals: Vec::new() }
    }

    pub fn main_path(&self) -> &Path {
        &self.files[0].0
    }

    pub fn main_bytes(&self) -> &[u8] {
        &self.files[0].1
    }

    pub fn beside_main(&self, name: &str) -> Option<&[u8]> {
        let path = self.main_path().with_file_name(name);
        self.files.iter().find(|(known, _)| *known == path).map(|(_, bytes)| &bytes[..])
    }

    pub fn add_to(&self, key: &mut Key) {
        for (path, bytes) in &self.files {
            key.add_path(path).add(bytes);
        }
    }

    pub fn write_into(&self, folder: &Path) -> Result<()> {
        // The main file goes last, so that no companion of the same name replaces it.
        self.files.iter().rev().try_for_each(|(path, bytes)| {
            files::write_new(&folder.join(path), bytes)?;
            let is_script = path.extension().is_none() || bytes.starts_with(b"#!");
            if is_script {
                std::fs::set_permissions(folder.join(path), Permissions::from_mode(0o755)).on_path("write in", folder)
            } else {
                Ok(())
            }
        })
    }
}

fn gather(
    found: &mut Vec<(PathBuf, Vec<u8>)>,
    companions: &Companions,
    extensions: &[String],
    additions: &Additions,
    reach: Reach<'_>,
) -> Result<()> {
    let pattern = Regex::new(&companions.pattern)
        .map_err(|error| Diagnostic::error(format!("the language's `companions.pattern` is not valid: {error}")))?;
    let own_folder = files::parent(&found[0].0).canonicalize().unwrap_or_default();
    let is_in_reach = |real: PathBuf| match reach {
        Reach::Any => true,
        Reach::HeadersBesideIt => real.starts_with(&own_folder) && Language::is_header(&real),
        Reach::Within(folder) => folder.canonicalize().is_ok_and(|folder| real.starts_with(folder)),
    };
    let is_allowed = |path: &PathBuf| {
        additions.made_files.iter().any(|(made, _)| made == path)
            || (path.is_file() && path.canonicalize().is_ok_and(is_in_reach))
    };
    let mut next = 0;
    while let Some((path, bytes)) = found.get(next) {
        let (folder, source) = (files::parent(path).to_owned(), String::from_utf8_lossy(bytes).into_owned());
        let names = pattern
            .captures_iter(&source)
            .filter_map(|groups| groups.iter().skip(1).flatten().next())
            .flat_map(|found| match companions.lists {
                true => found.as_str().split(',').filter_map(|item| item.trim().split(['.', ' ']).next()).collect(),
                false => vec![found.as_str()],
            });
        for name in names.filter(|name| {
            !name.is_empty() && !name.starts_with('/') && !companions.except.iter().any(|except| except == name)
        }) {
            let files_of = |template: &String| -> Vec<PathBuf> {
                let path = files::absolute(&folder.join(template.replace("{name}", name)));
                if !template.ends_with('/') {
                    return Some(path).filter(is_allowed).into_iter().collect();
                }
                let inside = walkdir::WalkDir::new(path)
                    .sort_by_file_name()
                    .into_iter()
                    .flatten()
                    .map(walkdir::DirEntry::into_path);
                inside
                    .filter(|path| extensions.contains(&files::extension_of(path)) && is_allowed(path))
                    .take(MOST_FILES)
                    .collect()
            };
            for file in companions.files.iter().map(files_of).find(|files| !files.is_empty()).unwrap_or_default() {
                if found.iter().all(|(known, _)| *known != file) {
                    let bytes = read_with(&file, additions)?;
                    found.push((file, bytes));
                }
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

fn read_with(path: &Path, additions: &Additions) -> Result<Vec<u8>> {
    if let Some((_, text)) = additions.made_files.iter().find(|(made, _)| made == path) {
        return Ok(text.clone().into_bytes());
    }
    let bytes = read_source(path)?;
    Ok(match str::from_utf8(&bytes) {
        Ok(text) if !additions.constants.is_empty() && path.starts_with(&additions.package) => additions
            .constants
            .iter()
            .fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
            .into_bytes(),
        _ => bytes,
    })
}

/// The source as UTF-8 where its encoding is known, and as it is otherwise.
fn read_source(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read_limited(path, Language::SOURCE_LIMIT, "source file")?;
    let Some(mut text) = text::decode(&bytes).filter(|text| !text.contains('\0')) else {
        return Ok(bytes);
    };
    // Python's encoding line must describe the text as it is now.
    if std::str::from_utf8(&bytes).ok().is_none_or(|text| text.starts_with('\u{feff}')) {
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
