//! A student, and what they have handed in.

use super::upload::Upload;
use crate::model::{Account, Author, Program, Status};

pub struct Student {
    pub name: String,
    pub account: Account,
    /// One for each problem.
    pub work: Vec<Result<HandedIn, NoSubmission>>,
    /// All of the student's files, from which the teacher can choose another submission.
    pub files: Vec<HandedIn>,
}

#[derive(Clone)]
pub struct HandedIn {
    pub program: Program,
    pub upload: Upload,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NoSubmission {
    pub status: Status,
    pub message: String,
    /// What the teacher can do about it. It is empty if the student has plainly handed in nothing.
    pub remedy: &'static str,
}

impl NoSubmission {
    pub const NOTHING: Self = Self { status: Status::Missing, message: String::new(), remedy: "" };
}

impl Student {
    pub fn absent(name: String, account: Account, problem_count: usize) -> Self {
        Self { name, account, work: vec![Err(NoSubmission::NOTHING); problem_count], files: Vec::new() }
    }
}

impl Author {
    pub fn new(student: &Student, status: Status) -> Self {
        Self {
            student: student.name.clone(),
            status,
            account: student.account.clone(),
            remedy: String::new(),
            lateness: None,
            by_hand: None,
            sources: Vec::new(),
        }
    }
}
