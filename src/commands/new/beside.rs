//! Writes a side file for a source, such as `c_checker.py` for `c.cpp`.

use std::path::{Path, PathBuf};

use super::referee::RefereeTemplate;
use crate::base::{Diagnostic, Result, files};
use crate::commands::cli::Console;
use crate::judge::environment::{Environment, Options};
use crate::load::{SideFile, SideFiles};
use crate::search::formats::statement_text;

/// Returns the new file. A statement is read from standard input.
pub fn write(source: &Path, kind: SideFile, language: &str, console: &Console<'_>) -> Result<PathBuf> {
    let refuse =
        |why: &str, file: &Path| Diagnostic::error(format!("nothing was written, because {why}")).in_file(file);
    if !source.is_file() {
        return Err(refuse("there is no such source", source).help("name your solution, as in c.cpp").into());
    }
    let extension = if language == "cpp" { "cpp" } else { "py" };
    let own_stem = files::stem_of(&kind.beside(source, extension));
    if let Some(file) = SideFiles::of(source).files(kind).find(|it| files::stem_of(it).eq_ignore_ascii_case(&own_stem))
    {
        return Err(refuse("this file is there already", file).help("edit it, or move it away").into());
    }
    let (extension, text) = match (kind, language) {
        (SideFile::Statement, _) => {
            console.prompt_for(Path::new("-"), "the statement");
            ("txt", statement_text(Path::new("-"))?)
        }
        (SideFile::Generator, "python") => (extension, include_str!("gen.py").to_owned()),
        (SideFile::Generator, "cpp") => (extension, include_str!("gen.cpp").to_owned()),
        (SideFile::Generator, _) => return Err(Diagnostic::error("a generator can be written in python or cpp").into()),
        _ => {
            let environment = Environment::for_submissions(&[source.to_owned()], None, Options::default(), console)?;
            let location = environment.loader().infer_problem(Some(source))?;
            if let Some(elsewhere) = location.filter(|location| !location.takes_side_files_of(source)) {
                let error = refuse("this source's problem is kept elsewhere", &elsewhere.folder);
                return Err(error.help("name that folder in place of the source").into());
            }
            (extension, RefereeTemplate::of(kind == SideFile::Interactor, language)?.source.to_owned())
        }
    };
    let file = kind.beside(source, extension);
    files::create(&file, text.as_bytes())?;
    Ok(file)
}
