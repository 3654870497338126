//! How the legacy Kattis format scores a submission.
//!
//! The tests form a tree of folders. In that format, a grader is a program that combines the verdicts and scores within
//! one folder into a verdict and a score for the folder.

use super::Program;

/// A folder of tests, with the settings for combining their results.
#[derive(Clone, Debug)]
pub struct GradedGroup {
    /// The folder's path relative to `data/`, so it is empty for the root.
    pub name: String,
    /// `None` stands for the format's default grader.
    pub grader: Option<Program>,
    pub grader_flags: Vec<String>,
    /// Whether the members after the first rejected one are left out of the grading.
    pub stops_at_rejection: bool,
    /// An accepted test gets these points, unless the checker or the interactor gives a score.
    pub accept_score: f64,
    pub reject_score: f64,
    /// The upper end of the folder's own `range`, if it states a finite one.
    pub max_score: Option<f64>,
    /// In the order in which they are graded.
    pub members: Vec<GroupMember>,
}

#[derive(Clone, Debug)]
pub enum GroupMember {
    Test(String),
    Group(Box<GradedGroup>),
}

impl GradedGroup {
    /// Returns this group and all those nested in it, each before its own members.
    pub fn all_groups(&self) -> Vec<&Self> {
        let inner = self.members.iter().flat_map(|member| match member {
            GroupMember::Group(group) => group.all_groups(),
            GroupMember::Test(_) => Vec::new(),
        });
        [self].into_iter().chain(inner).collect()
    }
}
