//! Assigns tests to the "open" groups (subtasks), which are defined by `where` constraints instead of a list of tests.

use super::Environment;
use crate::base::{Diagnostic, Result};
use crate::judge::schedule;
use crate::model::{DeclaredInput, Problem};

/// Reports an error and returns `None` if an open group stays empty and `--only` was not given.
pub fn assign_tests(environment: &Environment<'_>, problem: Problem) -> Result<Option<Problem>> {
    let open_groups: Vec<usize> =
        (0..problem.groups.len()).filter(|&group| problem.groups[group].selects_by_constraints).collect();
    if open_groups.is_empty() {
        return Ok(Some(problem));
    }
    let (engine, prepared) = environment.prepare_one(problem)?;
    let indices: Vec<usize> = (0..prepared.problem.tests.len()).collect();
    let memberships = schedule::map(&engine, &indices, "grouping the tests", |worker, &index| {
        let text = prepared.input(worker, index).and_then(|input| input.bytes());
        let satisfies = |declared: Option<&DeclaredInput>| {
            text.as_ref().ok().zip(declared).is_some_and(|(text, declared)| declared.format.check(text).is_ok())
        };
        let belongs_to = |group: &usize| satisfies(prepared.problem.groups[*group].input.as_deref());
        let groups: Vec<usize> = open_groups.iter().copied().filter(belongs_to).collect();
        // An unreadable or invalid test joins all the open groups, so that none gives points without it.
        let is_invalid = groups.is_empty() && !satisfies(prepared.problem.input.declared.as_deref());
        if is_invalid { open_groups.clone() } else { groups }
    })?;

    let mut problem = prepared.problem;
    let empty = open_groups.iter().find(|group| !memberships.iter().any(|groups| groups.contains(group)));
    if let Some(&group) = empty.filter(|_| environment.options.only.is_empty()) {
        let message = format!("no test satisfies the `where` of the group `{}`", problem.groups[group].name);
        let help = "add such tests, as with a [[generate]] entry with the same `where`";
        environment.diagnostics.push(Diagnostic::error(message).in_file(&problem.source).help(help));
        return Ok(None);
    }
    for (test, groups) in problem.tests.iter_mut().zip(memberships) {
        test.groups.extend(groups);
        test.groups.sort_unstable();
    }
    Ok(Some(problem))
}
