//! Reads the `[solutions]` table of `problem.toml`, which lists the solutions and the verdicts that they should get.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Value;

use super::programs;
use super::toml_file::TomlFile;
use super::toml_types::{Loose, OneOrMore, ShortOr, Spanned, scalars};
use crate::base::{Result, text};
use crate::model::{Expectation, Group, Problem, Role, Solution, Verdict};

pub type Verdicts = Loose<OneOrMore<Verdict>>;
pub type SolutionEntry = ShortOr<SolutionTable>;

#[derive(Deserialize, Default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SolutionTable {
    /// Of the first failing test.
    verdict: Option<Verdicts>,
    /// What any test may get.
    permitted: Option<Verdicts>,
    /// What some test must get.
    required: Option<Verdicts>,
    /// The points that it must get.
    score: Option<f64>,
    /// The verdicts permitted to each group.
    groups: BTreeMap<String, Verdicts>,
    /// Where the extension does not decide.
    language: Option<String>,
}

/// Reads the solutions in the order in which the file lists them.
pub fn read(
    file: &TomlFile,
    entries: &BTreeMap<Spanned<String>, Spanned<SolutionEntry>>,
    problem: &Problem,
) -> Result<Vec<Solution>> {
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    let read_one = |(name, entry): (&Spanned<String>, &Spanned<SolutionEntry>)| {
        let mut program = programs::read(file, name, Role::Solution)?;
        file.convert(entry, |entry| {
            let expected = match entry {
                ShortOr::Short(value) => Expectation { permitted: verdicts(value)?, ..Expectation::default() },
                ShortOr::Table(table) => {
                    if let Some(name) = &table.language {
                        program.language = Some(problem.run.profile.language_named(name)?.name.clone());
                    }
                    let groups = verdicts_by_group(table, &problem.groups)?;
                    Expectation { score: table.score, groups, ..expectation(table)? }
                }
            };
            Ok(Solution { program, expected })
        })
    };
    entries.into_iter().map(read_one).collect()
}

fn expectation(table: &SolutionTable) -> Result<Expectation, String> {
    let listed = |value: &Option<Verdicts>| value.as_ref().map(verdicts).transpose();
    let expected = match (listed(&table.verdict)?, listed(&table.permitted)?, listed(&table.required)?) {
        (Some(permitted), None, None) => Expectation { permitted, ..Expectation::default() },
        (Some(_), ..) => {
            let message = "`verdict` is about the first failing test, and `permitted` and `required` about all tests: \
                           use one or the other";
            return Err(message.to_owned());
        }
        (None, None, None) if table.score.is_none() && table.groups.is_empty() => {
            let message =
                "this solution has no expected result: add `verdict`, `permitted`, `required`, `score` or `groups`";
            return Err(message.to_owned());
        }
        (None, permitted, required) => Expectation {
            permitted: permitted.unwrap_or_else(|| Verdict::ON_A_TEST.into()),
            required: required.unwrap_or_default(),
            all_tests: true,
            ..Expectation::default()
        },
    };
    match expected.required.iter().find(|verdict| !expected.permitted.contains(verdict)) {
        Some(verdict) => Err(format!("{verdict} is required but not permitted: add it to `permitted`")),
        None => Ok(expected),
    }
}

/// Also checks that `score` is finite.
fn verdicts_by_group(table: &SolutionTable, groups: &[Group]) -> Result<BTreeMap<String, Vec<Verdict>>, String> {
    if table.score.is_some_and(|score| !score.is_finite()) {
        return Err("`score` must be a number".to_owned());
    }
    let read_one = |(name, value): (&String, &Verdicts)| {
        if groups.iter().all(|group| group.name != *name) {
            let names = text::list(groups.iter().map(|group| &group.name));
            return Err(format!("there is no group `{name}` among [{names}]"));
        }
        Ok((name.clone(), verdicts(value)?))
    };
    table.groups.iter().map(read_one).collect()
}

fn verdicts(value: &impl std::borrow::Borrow<Value>) -> Result<Vec<Verdict>, String> {
    match scalars(value)? {
        names if names.is_empty() => Err("an empty list permits nothing: name at least one verdict".to_owned()),
        names => names.iter().map(|name| name.parse()).collect(),
    }
}
