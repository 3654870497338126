//! Turns a problem into a package in the Kattis problem format, which DOMjudge reads too.
//!
//! A package is first collected in memory, so nothing is written if any part of the problem cannot be expressed.
//! `expressible` checks the settings, `metadata` writes `problem.yaml`, `data` the tests and groups, `submissions` the
//! solutions, `validators` the checker, the interactor and the input validators, and `statement` the statement.
//! `writing` puts the result into a folder or a zip, with a `seal` that shows whether it has been edited since.

mod attachments;
mod data;
mod drivers;
mod expressible;
mod html;
mod latex;
mod markdown;
mod metadata;
mod scoring;
mod seal;
mod sources;
mod statement;
mod submissions;
mod time_limit;
mod validators;
mod writing;

use std::collections::BTreeMap;

use clap::ValueEnum;

pub use self::expressible::check_expressible;
pub use self::writing::{Destination, is_named_as_a_zip};
use crate::base::{Diagnostic, Error, Result};
use crate::judge::{Engine, PreparedProblem, TestData};
use crate::model::{Problem, Program, SubmissionResult};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Judge {
    Kattis,
    Domjudge,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FormatVersion {
    Legacy,
    #[value(name = "2025-09")]
    September2025,
}

#[derive(Clone, Copy)]
pub struct ExportRequest {
    pub judge: Judge,
    pub version: FormatVersion,
    /// Whether the groups are left out, and an output that earns only part of the points is rejected.
    pub is_pass_fail: bool,
}

/// The files to write, by their paths with `/` between the folders.
#[derive(Default)]
pub struct Package {
    files: BTreeMap<String, Content>,
    pub tests: usize,
    pub samples: Vec<String>,
    pub attachments: Vec<String>,
    /// Each pair is a solution's name in the problem, and its path in the package.
    pub solutions: Vec<(String, String)>,
}

enum Content {
    Bytes(Vec<u8>),
    Script(String),
    Data(TestData),
    /// The same as the file at this relative path. It becomes a link to that file where possible.
    Repeated(String, TestData),
}

struct Export<'a> {
    engine: &'a Engine<'a>,
    prepared: &'a PreparedProblem,
    problem: &'a Problem,
    request: ExportRequest,
    /// The problem's solutions, each judged on every test.
    judged: &'a [(Program, SubmissionResult)],
}

pub fn export(
    engine: &Engine<'_>,
    prepared: &PreparedProblem,
    judged: &[(Program, SubmissionResult)],
    request: ExportRequest,
) -> Result<Package> {
    let export = Export { engine, prepared, problem: &prepared.problem, request, judged };
    let mut package = Package::default();
    let slowest_accepted = submissions::add(&export, &mut package)?;
    let time_factors = time_limit::preserve(&export, &mut package, slowest_accepted);
    drivers::add(&export, &mut package)?;
    attachments::add(&export, &mut package)?;
    validators::add(&export, &mut package)?;
    let answers = data::add(&export, &mut package)?;
    let titles = statement::add(&export, &mut package)?;
    metadata::add(&export, &mut package, &titles, time_factors, &answers)?;
    seal::add(&mut package)?;
    Ok(package)
}

impl Package {
    fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(path.into(), Content::Bytes(bytes.into()));
    }

    fn add_yaml(&mut self, path: impl Into<String>, value: &impl serde::Serialize) -> Result<()> {
        let path = path.into();
        let yaml = serde_saphyr::to_string(value);
        self.add(&path, yaml.map_err(|error| Error::Machine(format!("cannot write {path}: {error}")))?);
        Ok(())
    }

    fn add_lines(&mut self, path: impl Into<String>, lines: &[String]) {
        self.add(path, lines.iter().flat_map(|line| [line, "\n"]).collect::<String>());
    }
}

impl Export<'_> {
    fn is_legacy(&self) -> bool {
        self.request.version == FormatVersion::Legacy
    }

    fn is_scored(&self) -> bool {
        !self.problem.groups.is_empty() && !self.request.is_pass_fail
    }

    fn has_output_validator(&self) -> bool {
        self.problem.output.checker.is_some() || self.problem.output.interactor.is_some()
    }

    fn warn(&self, message: impl Into<String>, help: impl Into<String>) {
        self.engine.diagnostics.push(Diagnostic::warning(message).in_file(&self.problem.source).help(help));
    }
}

fn cannot_express(problem: &Problem, what: &str, help: &str) -> Error {
    Diagnostic::error(format!("the package cannot express {what}")).in_file(&problem.source).help(help).into()
}

/// Returns a name that the format allows for a file.
fn portable_name(name: &str) -> String {
    let replace = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = name.chars().map(replace).take(100).collect();
    Some(name.trim_matches(['-', '_'])).filter(|name| !name.is_empty()).unwrap_or("unnamed").to_owned()
}
