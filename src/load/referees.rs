//! Reads the keys `checker`, `interactor`, `files` and `validator` of `problem.toml`.
//!
//! A referee is a checker or an interactor, and its protocol is how it is called and gives its verdict.

use super::programs;
use super::toml_file::TomlFile;
use super::toml_types::{Scalar, ShortOr, Spanned, Words, scalar, scalars};
use crate::base::{Result, units};
use crate::model::{FileIo, Helper, Problem, Protocol, Referee, Role};
use serde::Deserialize;

pub type RefereeEntry = ShortOr<RefereeTable>;
pub type ValidatorEntry = ShortOr<ValidatorTable>;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ValidatorTable {
    /// The validator.
    program: Spanned<String>,
    /// Its arguments.
    args: Option<Spanned<Words>>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RefereeTable {
    /// The checker or the interactor.
    program: Spanned<String>,
    /// Default: testlib.
    #[cfg_attr(test, schemars(extend("enum" = ["testlib", "kattis", "cms"])))]
    protocol: Option<Spanned<String>>,
    /// More arguments.
    args: Option<Spanned<Words>>,
    /// Its own CPU time. Default: 10 s.
    time_limit: Option<Spanned<Scalar>>,
}

/// This names the files that a solution uses in place of standard input and output.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table such as { input = \"a.in\", output = \"a.out\" }")]
pub struct FilesTable {
    /// The file that programs read.
    input: Option<String>,
    /// The file that programs write.
    output: Option<String>,
}

/// Sets the problem's checker, interactor and input and output files, and refuses combinations that cannot work.
pub fn read(
    file: &TomlFile,
    checker: Option<&Spanned<RefereeEntry>>,
    interactor: Option<&Spanned<RefereeEntry>>,
    files: Option<&Spanned<FilesTable>>,
    problem: &mut Problem,
) -> Result<()> {
    problem.output.checker = checker.map(|entry| referee(file, entry)).transpose()?;
    problem.output.interactor = interactor.map(|entry| referee(file, entry)).transpose()?;
    problem.run.files = files.map(|files| file.convert(files, file_io)).transpose()?.unwrap_or_default();
    let Some((entry, interactor)) = interactor.zip(problem.output.interactor.as_ref()) else { return Ok(()) };
    let (message, help) = match interactor.protocol {
        Protocol::Cms | Protocol::Cph => ("an interactor cannot use the cms protocol", "use \"testlib\" or \"kattis\""),
        Protocol::Kattis if checker.is_some() => {
            ("a kattis interactor leaves nothing for a checker to read", "remove the checker")
        }
        _ if files.is_some() => ("an interactive problem talks through standard input and output", "remove `files`"),
        _ => return Ok(()),
    };
    Err(file.refuse(entry, message, help))
}

fn referee(file: &TomlFile, entry: &Spanned<RefereeEntry>) -> Result<Referee> {
    let table = match entry.get_ref() {
        ShortOr::Table(table) => table,
        ShortOr::Short(name) => &RefereeTable {
            program: Spanned::new(entry.span(), file.convert(entry, |_| scalar(name))?),
            protocol: None,
            args: None,
            time_limit: None,
        },
    };
    let protocol = file.optional(&table.protocol, |name| protocol(name))?.unwrap_or(Protocol::Testlib);
    let mut referee = Referee::new(programs::read(file, &table.program, Role::Referee)?, protocol);
    referee.helper.args = file.optional(&table.args, scalars)?.unwrap_or_default();
    if let Some(limit) = &table.time_limit {
        referee.time_limit = file.convert(limit, |limit| units::parse_duration(&scalar(limit)?))?;
    }
    Ok(referee)
}

pub fn validator(file: &TomlFile, entry: &Spanned<ValidatorEntry>) -> Result<Helper> {
    let (name, args) = match entry.get_ref() {
        ShortOr::Table(table) => (table.program.clone(), &table.args),
        ShortOr::Short(name) => (Spanned::new(entry.span(), file.convert(entry, |_| scalar(name))?), &None),
    };
    let program = programs::read(file, &name, Role::Validator)?;
    Ok(Helper { program, args: file.optional(args, scalars)?.unwrap_or_default() })
}

fn protocol(name: &str) -> Result<Protocol, String> {
    match name.trim().to_lowercase().as_str() {
        "testlib" => Ok(Protocol::Testlib),
        "kattis" => Ok(Protocol::Kattis),
        "cms" => Ok(Protocol::Cms),
        _ => Err(format!("`{name}` is not a protocol: use testlib, kattis or cms")),
    }
}

pub fn check_file_name(name: &str) -> Result<(), String> {
    let has_a_separator = name.contains(|c| c == '\0' || std::path::is_separator(c));
    if ["", ".", ".."].contains(&name) || has_a_separator || crate::base::platform::is_reserved_name(name) {
        return Err(format!("`{name}` is not a plain file name: use one such as \"milk.in\""));
    }
    Ok(())
}

fn file_io(table: &FilesTable) -> Result<FileIo, String> {
    table.input.iter().chain(&table.output).try_for_each(|name| check_file_name(name))?;
    if table.input == table.output {
        return Err("`input` and `output` must name two different files".to_owned());
    }
    Ok(FileIo { input: table.input.clone(), output: table.output.clone(), input_aliases: Vec::new() })
}
