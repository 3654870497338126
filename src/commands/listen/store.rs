//! This module writes a problem that was received from the Competitive Companion browser extension into a folder of its
//! own.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::text::count;
use crate::load::companion::CompanionProblem;
use crate::load::{Settings, contest};
use crate::model::{Change, Language};

/// This describes a received problem: its folder, a one-line summary, and the files that were written for it.
pub struct StoredProblem {
    pub folder: PathBuf,
    pub summary: String,
    pub written: Vec<Change>,
    pub warnings: Vec<String>,
}

/// A `Template` is the user's own source file, from which each problem's solution starts.
pub struct Template {
    name: PathBuf,
    content: Vec<u8>,
}

impl Template {
    /// Reads the template that the settings name, if they name one.
    pub fn of(settings: &Settings) -> Result<Option<Self>> {
        let Some(file) = &settings.template else { return Ok(None) };
        let content = files::read_limited(file, Language::SOURCE_LIMIT, "template")
            .map_err(|error| Diagnostic::from(error).help("correct `template` in your settings"))?;
        Ok(Some(Self { name: files::name_of(file).into(), content }))
    }

    /// Returns the name of the copy for a problem. A Java file keeps its name, which must be that of its class.
    fn name_for(&self, letter: Option<&str>) -> String {
        match files::extension_of(&self.name).as_str() {
            "java" | "" => files::name_of(&self.name),
            extension => format!("{}.{extension}", letter.unwrap_or("sol")),
        }
    }
}

/// Writes the problem into a new folder inside `problems_folder`, unless it is already there. If something else has its
/// name, a number is appended.
pub fn store(
    problems_folder: &Path,
    problem: &CompanionProblem,
    settings: &Settings,
    template: Option<&Template>,
) -> Result<StoredProblem> {
    let (mut rendered, mut folder) = (problem.render(settings), problems_folder.join(problem.id()));
    let letter = contest::letter_in_title(&problem.name);
    let mut contents: Vec<(String, &[u8])> =
        rendered.files.iter().map(|(name, text)| (name.clone(), text.as_bytes())).collect();
    contents.extend(template.map(|template| (template.name_for(letter.as_deref()), &template.content[..])));
    if letter.is_some_and(|letter| !contest::folders_with_letter(problems_folder, &letter).is_empty()) {
        let warning = "another contest here has a problem with this letter, so the letter alone will not find it; \
                       give each contest a folder of its own, as in `grader listen round-2`";
        rendered.warnings.push(warning.to_owned());
    }
    for number in 2.. {
        if problem.is_in(&folder) {
            break;
        } else if let Some(written) = write_folder(&folder, &contents)? {
            let samples = count(problem.tests.len(), "sample");
            let summary = [vec![problem.name.clone(), samples], rendered.limits].concat().join(" · ");
            return Ok(StoredProblem { folder, summary, written, warnings: rendered.warnings });
        }
        folder.set_file_name(format!("{}-{number}", problem.id()));
    }
    Ok(StoredProblem {
        folder,
        summary: "already here, and left as it is".to_owned(),
        written: Vec::new(),
        warnings: Vec::new(),
    })
}

/// Makes a folder with these files, either completely or not at all. Returns `None` if the name is already taken.
fn write_folder(folder: &Path, contents: &[(String, &[u8])]) -> Result<Option<Vec<Change>>> {
    if folder.symlink_metadata().is_ok() {
        return Ok(None);
    }
    let parent = files::parent(folder);
    let staging =
        tempfile::Builder::new().prefix(files::PENDING_PREFIX).tempdir_in(parent).on_path("write in", parent)?;
    let staged = staging.path().join("new");
    contents.iter().try_for_each(|(name, content)| files::write_with_parents(&staged.join(name), content))?;
    // A plain rename is safe here, because it replaces neither a file nor a folder that has anything in it.
    match files::rename(&staged, folder) {
        Err(error) if matches!(error.kind(), io::ErrorKind::DirectoryNotEmpty | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        renamed => {
            renamed.on_path("write", folder)?;
            Ok(Some(
                contents.iter().map(|(name, _)| Change::new_file(&files::name_of(folder), folder.join(name))).collect(),
            ))
        }
    }
}
