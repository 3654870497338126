//! Gives a problem the checker, the interactor and the settings that are among a source's side files.

use serde::Deserialize;

use super::input::{InputReader, InputTable};
use super::loader::Loader;
use super::problem_toml::{ToleranceTable, tolerance};
use super::side_files::{SideFile, SideFiles};
use super::toml_file::{METADATA_LIMIT, TomlFile};
use super::toml_types::{Scalar, ShortOr, Spanned, scalar};
use crate::base::{Diagnostic, Result, units};
use crate::model::{CompareMode, Problem, Program, Protocol, Referee};

/// The keys mean what they do in `problem.toml`.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct SettingsFile {
    version: Option<i64>,
    time_limit: Option<Spanned<Scalar>>,
    memory_limit: Option<Spanned<Scalar>>,
    compare: Option<CompareMode>,
    tolerance: Option<Spanned<ShortOr<ToleranceTable>>>,
    ignore_case: Option<bool>,
    input: Option<InputTable>,
}

impl Loader<'_> {
    pub(super) fn add_side_files(&self, side_files: &SideFiles, problem: &mut Problem) -> Result<()> {
        if let Some(file) = side_files.files(SideFile::Settings).next() {
            read_settings(&TomlFile::read(file, METADATA_LIMIT)?, problem)?;
            self.diagnostics.push(SideFile::Settings.note_of_use(file));
        }
        let referee = |kind: SideFile, own: &Option<Referee>| {
            let file = side_files.program(kind, &problem.run.helper_profile)?;
            let file = file.filter(|file| own.as_ref().is_none_or(|own| own.helper.program.path() != Some(file)));
            if let Some(file) = file.as_ref().filter(|_| own.is_some()) {
                let warning = Diagnostic::warning("this file is not used, because the problem names another");
                self.diagnostics.push(warning.in_file(file));
                return Ok(None);
            }
            self.diagnostics.extend(file.as_ref().map(|file| kind.note_of_use(file)));
            Ok::<_, crate::base::Error>(file.map(|file| Referee::new(Program::file(file), Protocol::Testlib)))
        };
        let interactor = referee(SideFile::Interactor, &problem.output.interactor)?;
        let decider = problem.output.checker.clone().or_else(|| problem.output.interactor.clone());
        let checker = if self.overrides.checker.is_none() { referee(SideFile::Checker, &decider)? } else { None };
        if interactor.is_some() {
            problem.output.interactor = interactor;
            (problem.package.unsupported, problem.package.workaround) = (None, None);
        }
        checker
            .into_iter()
            .for_each(|checker| problem.output.use_checker(Referee { is_found_by_name: true, ..checker }));
        Ok(())
    }
}

fn read_settings(file: &TomlFile, problem: &mut Problem) -> Result<()> {
    let parsed: SettingsFile = file.parse_versioned(|parsed: &SettingsFile| parsed.version)?;
    let (limits, output) = (&mut problem.run.limits, &mut problem.output);
    limits.time = file.optional(&parsed.time_limit, |it| units::parse_duration(&scalar(it)?))?.unwrap_or(limits.time);
    limits.memory = file.optional(&parsed.memory_limit, |it| scalar(it)?.parse())?.unwrap_or(limits.memory);
    output.compare = parsed.compare.or(output.compare);
    output.tolerance = file.optional(&parsed.tolerance, tolerance)?.or(output.tolerance);
    output.ignores_case = parsed.ignore_case.or(output.ignores_case);
    problem.input.declared = InputReader::new(file, parsed.input.as_ref())?.declared.or(problem.input.declared.take());
    Ok(())
}
