//! A class: who handed in what, and what became of it.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Program, SubmissionResult, Verdict};

pub struct Student {
    pub name: String,
    /// One for each problem.
    pub work: Vec<Result<Program, NoSubmission>>,
}

/// Why there is nothing to judge.
#[derive(Clone, Debug)]
pub struct NoSubmission {
    pub status: Status,
    pub message: String,
}

/// What sets a student's source apart from one of the user's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StudentSource {
    /// Its path in the students' folder, through any zips.
    pub name: String,
    /// The student's own folder or lone file. Nothing outside joins the build.
    pub within: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Graded,
    Missing,
    Ambiguous,
    Unreadable,
    /// By the fault of the problem or the machine, so there is no score, not even 0.
    Unjudged,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Author {
    pub student: String,
    pub status: Status,
}

/// The `number`th of `count` parts of the work, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

/// The scores alone, which stay small for a class of any size.
#[derive(Default)]
pub struct Gradebook {
    pub problems: Vec<String>,
    pub students: Vec<(String, Vec<Mark>)>,
}

pub struct Mark {
    pub status: Status,
    pub verdict: Verdict,
    pub score: Option<f64>,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Missing => "missing",
            Self::Ambiguous => "ambiguous",
            Self::Unreadable => "unreadable",
            Self::Unjudged => "not judged",
        }
    }
}

impl Gradebook {
    /// Results come student by student, each with every problem.
    pub fn add(&mut self, result: &SubmissionResult) {
        let Some(Author { student, status }) = &result.author else { return };
        if !self.problems.contains(&result.problem) {
            self.problems.push(result.problem.clone());
        }
        let mark = Mark { status: *status, verdict: result.verdict, score: result.grade() };
        match self.students.last_mut() {
            Some((name, marks)) if name == student => marks.push(mark),
            _ => self.students.push((student.clone(), vec![mark])),
        }
    }
}

impl Mark {
    /// `None` if any score is.
    pub fn total(marks: &[Self]) -> Option<f64> {
        marks.iter().map(|mark| mark.score).sum()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').and_then(|(number, count)| Some((number.parse().ok()?, count.parse().ok()?)));
        match parts {
            Some((number @ 1.., count @ ..=100_000)) if number <= count => Ok(Self { number, count }),
            _ => Err("write it like 2/8: the first number is from 1 to the second".to_owned()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}
