//! `grader init`: copy the bundled problems into a workspace of the user's own.

use std::path::Path;

use crate::cli::console::Console;
use crate::cli::exit_status::ExitStatus;
use crate::cli::rerun::as_argument;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::load::bundled;
use crate::model::Change;
use crate::report::json;
use crate::report::terminal::plain;
use crate::text::count;
use crate::{files, text};

pub const EXAMPLES: &str = "\
Examples:
  grader init mine && grader run mine";

/// Writes the bundled problems into `folder`. Nothing is written if that would replace a file with other content.
pub fn init(folder: &Path) -> Result<Vec<Change>> {
    let mut wanted = Vec::new();
    for (id, _) in bundled::names() {
        wanted.extend(
            bundled::files_of(&id)
                .into_iter()
                .map(|(path, content)| (id.clone(), files::absolute(folder).join(path), content)),
        );
    }
    wanted.retain(|(_, file, content)| !std::fs::read(file).is_ok_and(|old| old == *content));
    let in_the_way: Vec<String> = wanted
        .iter()
        .filter(|(_, file, _)| file.symlink_metadata().is_ok())
        .map(|(_, file, _)| files::shown(file))
        .collect();
    if !in_the_way.is_empty() {
        return Err(Diagnostic::error(format!(
            "nothing was written, because these files would be replaced: {}",
            text::list(in_the_way)
        ))
        .help("move them away, or choose another folder")
        .into());
    }
    let write = |(problem, file, content): (String, std::path::PathBuf, &[u8])| {
        files::create(&file, content).map(|()| Change::new_file(&problem, file))
    };
    wanted.into_iter().map(write).collect()
}

pub fn execute(folder: &Path, console: &mut Console<'_>) -> Result<ExitStatus> {
    let changes = init(folder)?;
    let name = folder.to_string_lossy();
    console.show(|page| {
        page.line([plain(format!(
            "Wrote {} into {name}. Try `grader run {}`.",
            count(changes.len(), "file"),
            shell_words::quote(&as_argument(name.to_string()))
        ))])
    });
    console.document(|| json::changes(&changes));
    Ok(ExitStatus::AsExpected)
}
