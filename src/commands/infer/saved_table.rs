//! Adds an inferred `[input]` table to a problem's `problem.toml`, and makes that file if there is none.

use std::path::{Path, PathBuf};

use crate::base::files::{self, IfPresent, PendingWrite};
use crate::base::{Diagnostic, Error, Result, text};
use crate::judge::environment::Environment;
use crate::load::{FORMAT_VERSION, METADATA_LIMIT, ProblemLocation, SideFile, SideFiles};
use crate::model::Problem;

const PASTE_HELP: &str = "put the problem's samples in a folder of their own, and run `grader infer --save` there";

impl Environment<'_> {
    /// Returns the file, of which all that it held stays as it is. Where the problem can have no `problem.toml` of its
    /// own, the table goes into a side file of the `source`, which the problem must take.
    pub fn save_table(&self, problem: &Problem, source: Option<&Path>, table: &str) -> Result<PathBuf> {
        let side_file =
            source.and_then(|source| SideFiles::within(source, problem).files(SideFile::Settings).next().cloned());
        let source = source.filter(|_| problem.input.declared.is_none());
        if let Some(file) = side_file.filter(|_| source.is_some()) {
            self.diagnostics.extend(append(&file, table)?);
            return Ok(file);
        }
        match (self.save_in_problem_toml(problem, table), source) {
            (Err(Error::Invalid(_)), Some(source)) if !has_a_problem_toml(problem) => {
                let file = SideFile::Settings.beside(source, "toml");
                files::create(&file, format!("version = {FORMAT_VERSION}\n\n{table}").as_bytes())?;
                Ok(file)
            }
            (saved, _) => saved,
        }
    }

    fn save_in_problem_toml(&self, problem: &Problem, table: &str) -> Result<PathBuf> {
        let refuse = |reason: &str, help: &str| {
            let error = Diagnostic::error(format!("the table is not saved, because {reason}"));
            Err(error.in_file(&problem.source).help(help).into())
        };
        let is_only_tests = problem.source == problem.data.folder;
        let is_own_file = has_a_problem_toml(problem);
        if problem.input.declared.is_some() {
            let help = "delete that one first, if you want to replace it";
            return refuse("this problem already has an [input] table", help);
        } else if problem.package.is_read_only
            || problem.folder.starts_with(self.cache.root())
            || !(is_own_file || is_only_tests)
        {
            return refuse("this problem is kept in another tool's format", PASTE_HELP);
        } else if is_own_file {
            self.diagnostics.extend(append(&problem.source, table)?);
            return Ok(problem.source.clone());
        }

        let (tests, name) = (&problem.source, files::name_of(&problem.source));
        let is_beside = tests.is_file() || ["tests", "test"].contains(&name.to_lowercase().as_str());
        let (folder, tests_key) =
            if is_beside { (files::parent(tests), name.as_str()) } else { (tests.as_path(), ".") };
        // A `problem.toml` takes all the tests in its folder, including those of other sources.
        if self.loader().load(&ProblemLocation::of_tests(tests.clone(), usize::MAX))?.tests.len() > problem.tests.len()
        {
            return refuse("this folder also has the tests of other problems", PASTE_HELP);
        }
        self.loader().check_takeover(folder, 1)?;
        let tests_line =
            if tests_key == "tests" { String::new() } else { format!("tests = {}\n", toml::Value::from(tests_key)) };
        let file = folder.join("problem.toml");
        files::create(&file, format!("version = {FORMAT_VERSION}\n{tests_line}\n{table}").as_bytes())?;
        Ok(file)
    }
}

fn has_a_problem_toml(problem: &Problem) -> bool {
    files::name_of(&problem.source).to_lowercase().starts_with("problem.toml")
}

/// Keeps to the file's own line ends and encoding.
fn append(file: &Path, table: &str) -> Result<Option<Diagnostic>> {
    let old = files::read_limited(file, METADATA_LIMIT, "metadata file")?;
    let (old_text, encoding, _) = text::decode_with_encoding(&old);
    let gap = if old_text.ends_with('\n') || old_text.is_empty() { "\n" } else { "\n\n" };
    let line_end = if old.contains(&b'\r') { "\r\n" } else { "\n" };
    let added = format!("{gap}{table}").replace('\n', line_end);
    let added: Vec<u8> = match encoding {
        _ if encoding == encoding_rs::UTF_16LE => added.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == encoding_rs::UTF_16BE => added.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(&added).0.into_owned(),
    };
    PendingWrite::new(file, &[old, added].concat()[..])?.commit(IfPresent::Replace)
}
