//! `grader init` copies the problems that are bundled in the executable into a folder of the user's own.

use std::path::Path;

use super::cli::rerun::as_argument;
use super::cli::{Console, ExitStatus};
use crate::base::text::{self, count};
use crate::base::{Diagnostic, Result, files};
use crate::load::bundled;
use crate::model::Change;
use crate::report::json::Body;

pub const EXAMPLES: &str = "\
Examples:
  grader init mine && grader run mine";

/// Writes nothing if that would replace a file with other content.
fn init(folder: &Path) -> Result<Vec<Change>> {
    let mut to_write = Vec::new();
    for (id, _) in bundled::names() {
        let files = bundled::files_of(&id).into_iter();
        to_write.extend(files.map(|(path, content)| (id.clone(), files::absolute(folder).join(path), content)));
    }
    // A file that already has the right content is neither written nor a conflict.
    to_write.retain(|(_, file, content)| !std::fs::read(file).is_ok_and(|old| old == *content));
    let taken = to_write.iter().filter(|(_, file, _)| file.symlink_metadata().is_ok());
    let conflicts: Vec<String> = taken.map(|(_, file, _)| files::display_path(file)).collect();
    if !conflicts.is_empty() {
        let message = format!("nothing was written, because these files would be replaced: {}", text::list(conflicts));
        return Err(Diagnostic::error(message).help("move them away, or choose another folder").into());
    }
    let write = |(problem, file, content): (String, std::path::PathBuf, &[u8])| {
        files::create(&file, content).map(|()| Change::new_file(&problem, file))
    };
    to_write.into_iter().map(write).collect()
}

pub fn execute(folder: &Path, console: &Console<'_>) -> Result<ExitStatus> {
    let changes = init(folder)?;
    let name = folder.to_string_lossy();
    let argument = crate::base::platform::quote(&as_argument(name.to_string()));
    console.say(&format!("Wrote {} into {name}. Try `grader run {argument}`.", count(changes.len(), "file")));
    console.show_json(|| Body::changes(&changes));
    Ok(ExitStatus::AsExpected)
}
