//! Writes a checker or an interactor for the user to fill in. Either is called a referee.

use std::path::Path;

use crate::base::files::{self, IfPresent, PendingWrite};
use crate::base::{Diagnostic, Diagnostics, Result};
use crate::load::METADATA_LIMIT;
use crate::model::Change;

pub struct RefereeTemplate {
    /// The key that names it in `problem.toml`.
    pub key: &'static str,
    pub file_name: &'static str,
    pub source: &'static str,
    /// An interactor's example is a guessing game, and this solution plays it.
    pub solution: Option<&'static str>,
}

impl RefereeTemplate {
    pub fn of(is_interactor: bool, language: &str) -> Result<Self> {
        let (file_name, source, solution) = match (is_interactor, language) {
            (false, "python") => ("checker.py", include_str!("checker.py"), None),
            (false, "cpp") => ("checker.cpp", include_str!("checker.cpp"), None),
            (true, "python") => ("interactor.py", include_str!("interactor.py"), Some(include_str!("guess.py"))),
            (true, "cpp") => ("interactor.cpp", include_str!("interactor.cpp"), Some(include_str!("guess.cpp"))),
            _ => {
                let error = Diagnostic::error(format!("there is no checker or interactor to fill in for {language}"));
                return Err(error.help("use -l python or -l cpp; solutions can still be in any language").into());
            }
        };
        Ok(Self { key: if is_interactor { "interactor" } else { "checker" }, file_name, source, solution })
    }

    /// Adds the key after the first block of lines, and so before any table. Returns `None` if that is not valid.
    pub fn with_key(&self, problem_toml: &str) -> Option<String> {
        let line_end = if problem_toml.contains("\r\n") { "\r\n" } else { "\n" };
        let mut wanted: toml::Table = problem_toml.parse().ok()?;
        wanted.insert(self.key.to_owned(), self.file_name.into());
        let first_block = problem_toml
            .split_inclusive('\n')
            .take_while(|line| line.ends_with('\n') && !line.trim().is_empty() && !line.starts_with('['));
        // The first block may end inside a string or a list of several lines. The top of the file is always safe.
        [first_block.map(str::len).sum(), 0].into_iter().find_map(|at: usize| {
            let (before, after) = problem_toml.split_at(at);
            let extended = format!("{before}{} = \"{}\"{line_end}{after}", self.key, self.file_name);
            extended.parse::<toml::Table>().is_ok_and(|table| table == wanted).then_some(extended)
        })
    }

    /// Writes the referee into a folder that exists, and names it in the `problem.toml` there. A folder without one may
    /// hold several problems, so it gets one only for an interactor, which no flag can name.
    pub fn add_to(&self, folder: &Path, diagnostics: &Diagnostics) -> Result<Vec<Change>> {
        let (file, problem_toml) = (folder.join(self.file_name), folder.join("problem.toml"));
        let id = files::name_of(folder);
        let refuse =
            |why: &str, file: &Path| Diagnostic::error(format!("nothing was written, because {why}")).in_file(file);
        if file.symlink_metadata().is_ok() {
            return Err(refuse("this file would be replaced", &file).help("edit it, or move it away").into());
        }
        let old =
            problem_toml.exists().then(|| files::read_limited(&problem_toml, METADATA_LIMIT, "file")).transpose()?;
        let old = old
            .map(|bytes| String::from_utf8(bytes).map_err(|_| refuse("this file is not saved as UTF-8", &problem_toml)))
            .transpose()?;
        let needs_a_file = self.solution.is_some().then(|| format!("version = {}\n", crate::load::FORMAT_VERSION));
        let cannot_add = || match old.as_ref().is_some_and(|text| text.parse::<toml::Table>().is_ok()) {
            true => refuse(&format!("this file already has the key `{}`", self.key), &problem_toml)
                .help("to start again, delete that line"),
            false => refuse("this file is not valid TOML", &problem_toml).help("`grader list` shows the mistake"),
        };
        let extended =
            old.clone().or(needs_a_file).map(|text| self.with_key(&text).ok_or_else(cannot_add)).transpose()?;
        let pending = extended.map(|text| PendingWrite::new(&problem_toml, text.as_bytes())).transpose()?;
        files::create(&file, self.source.as_bytes())?;
        let mut changes = vec![Change::new_file(&id, file)];
        if let Some(pending) = pending {
            diagnostics.extend(pending.commit(IfPresent::Replace)?);
            changes.push(Change { is_new: old.is_none(), ..Change::new_file(&id, problem_toml) });
        }
        Ok(changes)
    }
}
