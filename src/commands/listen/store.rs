//! Writes a problem from the Competitive Companion browser extension into a folder of its own.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::text::count;
use crate::base::{Context, Diagnostic, Result, files};
use crate::load::companion::CompanionProblem;
use crate::load::{Settings, contest};
use crate::model::{Change, Language};

pub struct StoredProblem {
    pub folder: PathBuf,
    pub letter: Option<String>,
    /// The new copy of the template.
    pub source: Option<PathBuf>,
    pub summary: String,
    pub written: Vec<Change>,
    pub warnings: Vec<String>,
}

/// The user's own source file, from which each problem's solution starts.
pub struct Template {
    name: PathBuf,
    content: Vec<u8>,
}

impl Template {
    pub fn read(file: &Path) -> Result<Self> {
        let content = files::read_limited(file, Language::SOURCE_LIMIT, "template")
            .map_err(|error| Diagnostic::from(error).help("correct `template` in your settings"))?;
        Ok(Self { name: files::name_of(file).into(), content })
    }

    /// A Java file keeps its name, which must be that of its class.
    fn name_for(&self, letter: Option<&str>) -> String {
        match files::extension_of(&self.name).as_str() {
            "java" | "" => files::name_of(&self.name),
            extension => format!("{}.{extension}", letter.unwrap_or("sol")),
        }
    }
}

pub struct Store {
    pub folder: PathBuf,
    /// Whether the user has named the folder, which then holds the first contest itself.
    pub is_for_a_contest: bool,
    pub settings: Settings,
    pub template: Option<Template>,
}

impl Store {
    /// Writes the problem into a new folder, unless it is already there.
    pub fn add(&self, problem: &CompanionProblem) -> Result<StoredProblem> {
        let rendered = problem.render(&self.settings);
        let letter = contest::letter_in_title(&problem.name);
        let mut contents: Vec<(String, &[u8])> =
            rendered.files.iter().map(|(name, text)| (name.clone(), text.as_bytes())).collect();
        contents.extend(self.template.as_ref().map(|it| (it.name_for(letter.as_deref()), &it.content[..])));
        for attempt in 0.. {
            let Some(folder) = self.place_for(problem, letter.as_deref(), attempt) else { continue };
            if problem.is_in(&folder) {
                let summary = "already here, and left as it is".to_owned();
                let (written, warnings) = (Vec::new(), Vec::new());
                return Ok(StoredProblem { folder, letter, source: None, summary, written, warnings });
            } else if let Some(written) = write_folder(&folder, &contents)? {
                let samples = count(problem.tests.len(), "sample");
                let summary = [vec![problem.name.clone(), samples], rendered.limits].concat().join(" · ");
                let source = self.template.as_ref().map(|it| folder.join(it.name_for(letter.as_deref())));
                return Ok(StoredProblem { folder, letter, source, summary, written, warnings: rendered.warnings });
            }
        }
        unreachable!("some numbered name is free")
    }

    /// Returns another folder for each attempt. A problem with a letter lies only among those of its own contest, so
    /// that the letter alone always finds it.
    fn place_for(&self, problem: &CompanionProblem, letter: Option<&str>, attempt: usize) -> Option<PathBuf> {
        let numbered = |name: String| self.folder.join(if attempt > 1 { format!("{name}-{attempt}") } else { name });
        let Some(letter) = letter else { return (attempt > 0).then(|| numbered(problem.id())) };
        let root = if attempt == 0 { self.folder.clone() } else { numbered(problem.contest_id()) };
        let same_letter = contest::folders_with_letter(&root, letter);
        if let Some(own) = same_letter.iter().find(|folder| problem.is_in(folder)) {
            return Some(own.clone());
        }
        let is_free = same_letter.is_empty() && (root.is_dir() || root.symlink_metadata().is_err());
        let has_no_other_contest =
            || contest::problem_folders(&root).iter().all(|it| problem.shares_its_contest_with(it));
        (is_free && (attempt > 0 || self.is_for_a_contest) && has_no_other_contest()).then(|| root.join(problem.id()))
    }
}

/// Makes a folder with these files, either completely or not at all. Returns `None` if the name is already taken.
fn write_folder(folder: &Path, contents: &[(String, &[u8])]) -> Result<Option<Vec<Change>>> {
    if folder.symlink_metadata().is_ok() {
        return Ok(None);
    }
    let parent = files::parent(folder);
    std::fs::create_dir_all(parent).on_path("make", parent)?;
    let staging =
        tempfile::Builder::new().prefix(files::PENDING_PREFIX).tempdir_in(parent).on_path("write in", parent)?;
    let staged = staging.path().join("new");
    contents.iter().try_for_each(|(name, content)| files::write_with_parents(&staged.join(name), content))?;
    // A plain rename is safe here, because it replaces neither a file nor a folder that has anything in it.
    let renamed = files::rename(&staged, folder);
    let is_taken =
        |error: &io::Error| matches!(error.kind(), io::ErrorKind::DirectoryNotEmpty | io::ErrorKind::NotADirectory);
    if renamed.as_ref().is_err_and(is_taken) {
        return Ok(None);
    }
    renamed.on_path("write", folder)?;
    Ok(Some(contents.iter().map(|(name, _)| Change::new_file(&files::name_of(folder), folder.join(name))).collect()))
}
