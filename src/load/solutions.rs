//! This module reads the `[solutions]` table of `problem.toml`, which lists a problem's solutions and the verdicts that
//! they should get.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::programs::ProgramReader;
use super::toml_file::{ShortOr, scalars};
use crate::base::error::Result;
use crate::model::{Expectation, Group, Role, Solution, Verdict};

pub type SolutionEntry = ShortOr<SolutionTable>;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct SolutionTable {
    /// The overall verdict, which is that of the first failing test, must be one of these.
    verdict: Option<Value>,
    /// Every test must get one of these verdicts.
    permitted: Option<Value>,
    required: Option<Value>,
    score: Option<f64>,
    groups: BTreeMap<String, Value>,
    language: Option<String>,
}

/// Reads the solutions in the order in which the file lists them.
pub fn read(
    programs: &ProgramReader<'_>,
    entries: &BTreeMap<Spanned<String>, Spanned<SolutionEntry>>,
    groups: &[Group],
) -> Result<Vec<Solution>> {
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    let read_one = |(name, entry): (&Spanned<String>, &Spanned<SolutionEntry>)| {
        let mut program = programs.read(name, Role::Solution)?;
        programs.file.convert(entry, |entry| {
            let expected = match entry {
                ShortOr::Short(value) => Expectation { permitted: verdicts(value)?, ..Expectation::default() },
                ShortOr::Table(table) => {
                    program.language = table
                        .language
                        .as_ref()
                        .map(|name| programs.profile.language_named(name).map(|language| language.name.clone()))
                        .transpose()?;
                    let groups = verdicts_by_group(table, groups)?;
                    Expectation { score: table.score, groups, ..expectation(table)? }
                }
            };
            Ok(Solution { program, expected })
        })
    };
    entries.into_iter().map(read_one).collect()
}

fn expectation(table: &SolutionTable) -> Result<Expectation, String> {
    let listed = |value: &Option<Value>| value.as_ref().map(verdicts).transpose();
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

/// Reads the verdicts that the solution may get in each group. It also checks that `score` is finite.
fn verdicts_by_group(table: &SolutionTable, groups: &[Group]) -> Result<BTreeMap<String, Vec<Verdict>>, String> {
    if table.score.is_some_and(|score| !score.is_finite()) {
        return Err("`score` must be a number".to_owned());
    }
    let read_one = |(name, value): (&String, &Value)| {
        if groups.iter().all(|group| group.name != *name) {
            return Err(format!(
                "there is no group `{name}` among [{}]",
                crate::base::text::list(groups.iter().map(|group| &group.name))
            ));
        }
        Ok((name.clone(), verdicts(value)?))
    };
    table.groups.iter().map(read_one).collect()
}

fn verdicts(value: &Value) -> Result<Vec<Verdict>, String> {
    match scalars(value)? {
        names if names.is_empty() => Err("an empty list permits nothing: name at least one verdict".to_owned()),
        names => names.iter().map(|name| name.parse()).collect(),
    }
}
