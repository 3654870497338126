//! A student, and what they have handed in.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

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

/// Whoever a download says that some work is from. Several senders may be one student, and one may be a team.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sender {
    pub name: String,
    pub account: Account,
}

#[derive(Clone)]
pub struct HandedIn {
    pub program: Program,
    pub upload: Upload,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoSubmission {
    pub status: Status,
    pub message: Cow<'static, str>,
    /// What the teacher can do about it. It is empty if the student has plainly handed in nothing.
    pub remedy: Cow<'static, str>,
    /// Whether it is about files that hold no program, such as a report, and so cannot replace an earlier attempt.
    pub is_no_attempt: bool,
}

impl NoSubmission {
    pub const NOTHING: Self =
        Self { status: Status::Missing, message: Cow::Borrowed(""), remedy: Cow::Borrowed(""), is_no_attempt: true };
    pub const LEFT_OUT: Self = Self {
        status: Status::Unjudged,
        message: Cow::Borrowed("--only has left this student out"),
        remedy: Cow::Borrowed("give the download again without --only"),
        is_no_attempt: false,
    };

    pub fn new(status: Status, message: impl Into<String>, remedy: &'static str) -> Self {
        Self { status, message: Cow::Owned(message.into()), remedy: remedy.into(), is_no_attempt: false }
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
            failing_input: None,
        }
    }
}
