//! Reads the `[[groups]]` entries of `problem.toml`, which are the problem's subtasks.
//!
//! A group names its tests by patterns (`tests`), or else takes every test whose input meets its constraints (`where`).

use std::collections::{BTreeSet, HashMap};

use super::input::{Constraints, InputReader};
use super::referees::{self, ValidatorEntry};
use super::toml_types::{Scalar, Spanned, Words, scalar, scalars};
use crate::base::{Result, text};
use crate::model::{Group, Test};
use serde::Deserialize;

/// Each group lists all its indirect dependencies, so the cost of a chain grows with the square of its length.
pub const MAX_GROUPS: usize = 2000;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct GroupEntry {
    /// The group's name.
    name: Spanned<Scalar>,
    /// What it is worth.
    points: Option<Spanned<f64>>,
    /// Patterns of test names.
    tests: Option<Spanned<Words>>,
    /// What its tests keep to.
    r#where: Option<Spanned<Constraints>>,
    /// Checks its tests.
    validator: Option<Spanned<ValidatorEntry>>,
    /// The groups that must pass too.
    depends: Option<Spanned<Words>>,
}

/// Reads the groups, and records in each test which groups match it by name.
pub fn read(input: &InputReader<'_>, entries: &[GroupEntry], tests: &mut [Test]) -> Result<Vec<Group>> {
    let file = input.file;
    let names = entries.iter().map(|entry| file.convert(&entry.name, scalar)).collect::<Result<Vec<_>>>()?;
    // The names are inserted in reverse, so that a repeated name keeps its first index.
    let index_by_name: HashMap<&String, usize> =
        names.iter().enumerate().rev().map(|(index, name)| (name, index)).collect();
    let index_of = |name: &String| {
        let index = index_by_name.get(name).copied();
        index.ok_or_else(|| format!("there is no group `{name}`: use one of {}", text::list(&names)))
    };
    if let Some(entry) = entries.get(MAX_GROUPS) {
        let message = format!("there are more than the limit of {MAX_GROUPS} groups");
        return Err(file.refuse(&entry.name, message, "merge some of them"));
    }
    let mut groups = Vec::new();
    for (index, (entry, name)) in entries.iter().zip(&names).enumerate() {
        if index_of(name) != Ok(index) {
            return Err(file.refuse(&entry.name, format!("two groups are named `{name}`"), "give each its own name"));
        }
        let points = file.optional(&entry.points, checked_points)?.unwrap_or(0.0);
        let depends = file.optional(&entry.depends, |depends| scalars(depends)?.iter().map(index_of).collect())?;
        // A group has an input format of its own only if it has a `where`.
        let input = input.narrowed(entry.r#where.as_ref())?.filter(|_| entry.r#where.is_some());
        let patterns = file.optional(&entry.tests, |patterns| add_to_group(scalars(patterns)?, index, tests))?;
        if patterns.is_none() && input.is_none() {
            let help = "add patterns, as in tests = [\"small-*\"], or constraints, as in where = [\"N <= 6\"]";
            return Err(file.refuse(&entry.name, format!("the group `{name}` has no tests"), help));
        }
        let validator = entry.validator.as_ref().map(|entry| referees::validator(file, entry)).transpose()?;
        groups.push(Group {
            name: name.clone(),
            points,
            depends: depends.unwrap_or_default(),
            input,
            selects_by_constraints: entry.tests.is_none(),
            patterns: patterns.unwrap_or_default(),
            validator,
            ..Group::default()
        });
    }
    if let Some(index) = add_transitive_dependencies(&mut groups) {
        let message = format!("the group `{}` depends on itself", names[index]);
        return Err(file.refuse(&entries[index].name, message, "remove one of the `depends` that form the cycle"));
    }
    Ok(groups)
}

pub fn checked_points(points: &f64) -> Result<f64, String> {
    (0.0..=1e9).contains(points).then_some(*points).ok_or_else(|| "points must be a number from 0 to 10^9".to_owned())
}

/// Returns the indices of the tests whose names match the pattern. It is an error if there are none.
pub fn tests_matching(pattern: &str, tests: &[Test]) -> Result<Vec<usize>, String> {
    let glob = text::glob(pattern)?;
    let indices: Vec<usize> = (0..tests.len()).filter(|&index| glob.is_match(&tests[index].name)).collect();
    if indices.is_empty() {
        let names = text::list(tests.iter().map(|test| &test.name));
        return Err(format!("`{pattern}` matches no test: the tests are {names}"));
    }
    Ok(indices)
}

/// Returns the patterns.
fn add_to_group(patterns: Vec<String>, group: usize, tests: &mut [Test]) -> Result<Vec<String>, String> {
    if patterns.is_empty() {
        return Err("a group needs at least one test".to_owned());
    }
    for pattern in &patterns {
        for index in tests_matching(pattern, tests)? {
            let test = &mut tests[index];
            // An earlier pattern of this group may have matched the test already.
            if test.groups.last() != Some(&group) {
                test.groups.push(group);
            }
        }
    }
    Ok(patterns)
}

/// Returns the index of a group that depends on itself, if any does.
pub fn add_transitive_dependencies(groups: &mut [Group]) -> Option<usize> {
    let direct: Vec<BTreeSet<usize>> = groups.iter().map(|group| group.depends.clone()).collect();
    for (group, direct_dependencies) in groups.iter_mut().zip(&direct) {
        let mut is_reached = vec![false; direct.len()];
        let mut pending = Vec::from_iter(direct_dependencies);
        while let Some(&next) = pending.pop() {
            if !is_reached[next] {
                is_reached[next] = true;
                pending.extend(direct[next].iter().filter(|further| !is_reached[**further]));
            }
        }
        group.depends = (0..direct.len()).filter(|&other| is_reached[other]).collect();
    }
    (0..groups.len()).find(|&index| groups[index].depends.contains(&index))
}
