//! Reads the keys of `problem.toml` that a teacher uses: `points` and `[hints]`.

use std::collections::BTreeMap;

use super::groups;
use super::toml_file::TomlFile;
use super::toml_types::Spanned;
use crate::base::{Result, text};
use crate::model::Problem;

/// Sets what the problem is worth. Its groups keep their proportions.
pub fn read_points(file: &TomlFile, points: &Spanned<f64>, problem: &mut Problem) -> Result<()> {
    let (total, of_groups) = (file.convert(points, groups::checked_points)?, problem.max_score());
    if of_groups == 0.0 {
        let message = "these points cannot be divided, because no group is worth any";
        return Err(file.refuse(points, message, "give the groups `points`, which then count as proportions"));
    }
    problem.groups.iter_mut().for_each(|group| group.points = group.points * total / of_groups);
    problem.course.points = Some(total);
    Ok(())
}

/// Gives each test the first hint whose pattern matches its name.
pub fn read_hints(file: &TomlFile, hints: &BTreeMap<Spanned<String>, String>, problem: &mut Problem) -> Result<()> {
    let mut hints: Vec<_> = hints.iter().collect();
    hints.sort_by_key(|(pattern, _)| pattern.span().start);
    for (pattern, hint) in hints {
        for index in file.convert(pattern, |pattern| groups::tests_matching(pattern, &problem.tests))? {
            let name = problem.tests[index].name.clone();
            problem.course.hints.entry(name).or_insert_with(|| text::escape_lines(hint.as_bytes()));
        }
    }
    Ok(())
}
