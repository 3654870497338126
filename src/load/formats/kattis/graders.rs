//! Reads the legacy Kattis format's scoring as a tree, for packages whose groups do not simply add up.
//!
//! Each folder's grader, the format's default one or the package's own, gives the folder a verdict and a score.

use super::data::TestFolder;
use super::programs;
use crate::base::Result;
use crate::load::formats::package::Package;
use crate::load::formats::yaml::Yaml;
use crate::model::{GradedGroup, GroupMember, Program};

pub fn read(package: &mut Package<'_>, root: &TestFolder) -> Result<GradedGroup> {
    let mut grader = None;
    if root.all_folders().iter().any(|node| node.inherited("grading").is("custom")) {
        let [path] = programs::list_folder(package, &package.problem.folder.join("graders"))
            .try_into()
            .map_err(|_| package.error("`grading: custom` needs exactly one program in graders/", "put it there"))?;
        grader = Some(programs::from_path(package, path));
    }
    group_of(package, root, grader.as_ref())
}

fn group_of(package: &Package<'_>, node: &TestFolder, custom_grader: Option<&Program>) -> Result<GradedGroup> {
    // The tests were numbered in the format's order, in which files and folders are mixed.
    let mut members: Vec<(usize, GroupMember)> =
        node.tests.iter().map(|&test| (test, GroupMember::Test(package.problem.tests[test].name.clone()))).collect();
    for child in &node.children {
        if let Some(first_test) = child.all_tests().into_iter().min() {
            members.push((first_test, GroupMember::Group(group_of(package, child, custom_grader)?.into())));
        }
    }
    members.sort_by_key(|(first_test, _)| *first_test);
    Ok(GradedGroup {
        name: node.name.clone(),
        grader: custom_grader.filter(|_| node.inherited("grading").is("custom")).cloned(),
        grader_flags: node.inherited("grader_flags").words()?,
        stops_at_rejection: !node.inherited("on_reject").is("continue"),
        accept_score: node.inherited("accept_score").number()?.unwrap_or(1.0),
        reject_score: node.inherited("reject_score").number()?.unwrap_or(0.0),
        max_score: stated_maximum(node)?,
        members: members.into_iter().map(|(_, member)| member).collect(),
    })
}

/// Returns the upper end of a folder's own `range`. An inherited one is that of an outer folder's total.
pub fn stated_maximum(node: &TestFolder) -> Result<Option<f64>> {
    upper_end(&node.settings[0].get("range"))
}

pub fn upper_end(range: &Yaml) -> Result<Option<f64>> {
    Ok(range.words()?.get(1).and_then(|end| end.parse::<f64>().ok()).filter(|end| end.is_finite()))
}
