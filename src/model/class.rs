//! This module holds the types for grading a class: the students, their submissions and their scores.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Account, Program, SubmissionResult, Upload, Verdict};
use crate::text::count;
use crate::units::show_score;

/// These are the keys of `problem.toml` that a teacher uses.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct CourseRules {
    /// This is what the problem is worth, if it says so.
    pub points: Option<f64>,
    /// This is true if the samples earn no partial credit.
    pub leaves_out_samples: bool,
    /// This maps the name of a test to the hint for those who fail it.
    pub hints: BTreeMap<String, String>,
}

pub struct Student {
    pub name: String,
    pub account: Account,
    /// For each problem, this holds the student's submission or the reason why there is none.
    pub work: Vec<Result<HandedIn, NoSubmission>>,
    /// These are all of the student's files, from which the teacher can choose another submission.
    pub files: Vec<HandedIn>,
}

/// This is a program that a student has handed in.
#[derive(Clone)]
pub struct HandedIn {
    pub program: Program,
    pub upload: Upload,
}

/// This says why a student has nothing to judge for a problem.
#[derive(Clone, Debug, PartialEq)]
pub struct NoSubmission {
    pub status: Status,
    pub message: String,
    /// This says what the teacher can do about it. It is empty if the student has plainly handed in nothing.
    pub remedy: &'static str,
}

/// A `StudentSource` records where a student's source file came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StudentSource {
    /// This is the source's path within the folder of submissions, including any zip archives on the way.
    pub name: String,
    /// This is the student's own folder or single file. The build may use none of the other students' files, so it is
    /// confined to this path.
    pub within: PathBuf,
}

/// A `Status` says whether a student's work on a problem was graded, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Graded,
    Missing,
    /// Several files fit the problem, or a file is named after several problems.
    Ambiguous,
    /// What was handed in cannot be used, as with a broken archive or a source that is too large.
    Unreadable,
    /// Judging failed through a fault of the problem or the machine, so there is no score, not even 0.
    Unjudged,
}

/// An `Author` names the student that a result belongs to, and holds what only a class's results have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Author {
    pub student: String,
    pub status: Status,
    #[serde(default)]
    pub account: Account,
    /// This is the `remedy` of a `NoSubmission`.
    #[serde(default)]
    pub remedy: String,
    #[serde(default)]
    pub lateness: Option<Lateness>,
    #[serde(default)]
    pub by_hand: Option<HandChange>,
    /// These are the files that were judged. The first is the entry point.
    #[serde(default)]
    pub sources: Vec<SourceText>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lateness {
    /// This is `None` if the course site says only that the work was late.
    pub minutes: Option<u64>,
    pub points_lost: f64,
}

/// This is what the teacher has changed about one result, in the file that `--overrides` names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HandChange {
    pub points: Option<f64>,
    pub comment: Option<String>,
    /// This names the file that was judged in place of the one that the grader would have chosen.
    pub file: Option<String>,
    /// This is the score that the result had before `points` replaced it.
    pub judged_score: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceText {
    /// This is the file's path below the folder that holds all the files of its program.
    pub name: String,
    pub text: String,
}

/// A `Shard` is one of `count` parts into which the work of grading is split. `number` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

/// A `Gradebook` holds a class's scores. It leaves out the details of each test, so that it stays small.
#[derive(Default)]
pub struct Gradebook {
    pub problems: Vec<String>,
    pub students: Vec<GradebookRow>,
}

pub struct GradebookRow {
    pub name: String,
    pub account: Account,
    /// There is one mark for each of the gradebook's problems.
    pub marks: Vec<Mark>,
}

/// This is a score that differs from that of the previous run. `None` stands for no score.
pub struct GradeChange {
    pub student: String,
    pub problem: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
}

/// A `Mark` is one student's result on one problem.
pub struct Mark {
    pub status: Status,
    pub verdict: Verdict,
    /// This is `None` if the work could not be judged.
    pub score: Option<f64>,
    pub max_score: f64,
    pub needs_a_decision: bool,
    pub is_late: bool,
    pub is_overridden: bool,
    pub has_points_by_hand: bool,
}

impl NoSubmission {
    pub const NOTHING: Self = Self { status: Status::Missing, message: String::new(), remedy: "" };
}

impl Student {
    /// Makes a student who has handed in nothing for any of `problem_count` problems.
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

    pub fn has_points_by_hand(&self) -> bool {
        self.by_hand.as_ref().is_some_and(|change| change.points.is_some())
    }

    /// Returns true if the student may have earned points that the grader could not determine.
    pub fn needs_a_decision(&self) -> bool {
        let is_settled = self.status == Status::Graded || (self.status == Status::Missing && self.remedy.is_empty());
        !is_settled && !self.has_points_by_hand()
    }

    /// Returns sentences on whatever has changed the score, apart from the tests. The student may read them.
    pub fn remarks(&self) -> Vec<String> {
        let lateness = self.lateness.map(|Lateness { minutes, points_lost }| {
            let how_late = match minutes.map(|minutes| minutes as usize) {
                None => String::new(),
                Some(minutes @ 0..120) => count(minutes, "minute") + " ",
                Some(minutes @ 120..2880) => count(minutes / 60, "hour") + " ",
                Some(minutes) => count(minutes / 1440, "day") + " ",
            };
            let has_a_cost = points_lost > 0.0 && !self.has_points_by_hand();
            let cost = if has_a_cost {
                format!(", which cost {} of the points", show_score(points_lost))
            } else {
                String::new()
            };
            format!("It was handed in {how_late}late{cost}.")
        });
        let change = self.by_hand.clone().unwrap_or_default();
        let file = change.file.map(|file| format!("The teacher chose the file {file}."));
        let points = change.points.map(|points| {
            let judged = format!(", in place of {}", show_score(change.judged_score));
            format!(
                "The teacher set the points to {}{}.",
                show_score(points),
                if self.status == Status::Graded { &judged } else { "" }
            )
        });
        let comment = change.comment.map(|comment| format!("The teacher's comment: {comment}"));
        [lateness, file, points, comment].into_iter().flatten().collect()
    }
}

impl Status {
    /// Returns the status as reports show it.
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
    /// Records a result. All the results of one student must be added consecutively, with the problems in the same
    /// order.
    pub fn add(&mut self, result: &SubmissionResult) {
        let Some(author) = &result.author else { return };
        if !self.problems.contains(&result.problem) {
            self.problems.push(result.problem.clone());
        }
        let mark = Mark {
            status: author.status,
            verdict: result.verdict,
            score: result.grade(),
            max_score: result.max_score,
            needs_a_decision: author.needs_a_decision(),
            is_late: author.lateness.is_some(),
            is_overridden: author.by_hand.is_some(),
            has_points_by_hand: author.has_points_by_hand(),
        };
        match self.students.last_mut() {
            Some(row) if row.name == author.student => row.marks.push(mark),
            _ => self.students.push(GradebookRow {
                name: author.student.clone(),
                account: author.account.clone(),
                marks: vec![mark],
            }),
        }
    }
}

impl GradebookRow {
    /// Returns the sum of the scores, or `None` if any of them is missing.
    pub fn total(&self) -> Option<f64> {
        self.marks.iter().map(|mark| mark.score).sum()
    }

    pub fn needs_a_decision(&self) -> bool {
        self.marks.iter().any(|mark| mark.needs_a_decision)
    }

    pub fn has_handed_in_nothing(&self) -> bool {
        self.marks
            .iter()
            .all(|mark| mark.status == Status::Missing && !mark.needs_a_decision && !mark.has_points_by_hand)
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
