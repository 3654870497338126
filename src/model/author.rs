//! Whose a result is, when a class is graded. Every report can show that, so it stands below `class`.

use serde::{Deserialize, Serialize};

use super::WrongRun;
use crate::base::text::count;
use crate::base::units::show_score;

/// A `Status` says whether a student's work on a problem was graded, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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

/// The student that a result belongs to, and what only a class's results have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Author {
    pub student: String,
    pub status: Status,
    #[serde(default)]
    pub account: Account,
    /// What the teacher can do about work that was not graded. It is empty if plainly nothing was handed in.
    #[serde(default)]
    pub remedy: String,
    #[serde(default)]
    pub lateness: Option<Lateness>,
    #[serde(default)]
    pub by_hand: Option<HandChange>,
    /// The files that were judged. The first is the entry point.
    #[serde(default)]
    pub sources: Vec<SourceText>,
    /// Set if the teacher has chosen to give these. It is none of the hidden tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failing_input: Option<WrongRun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Site {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

/// Identifies a student on a course site. Whatever is not known is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub site: Option<Site>,
    pub id: String,
    pub email: String,
    /// Moodle takes feedback for the student in a folder of this name.
    pub moodle_folder: String,
    /// The id, or failing that the name, by which a roster lists the student.
    pub roster_key: String,
    /// The team whose work counts for the student.
    pub team: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lateness {
    /// `None` if the course site says only that the work was late.
    pub minutes: Option<u64>,
    pub points_lost: f64,
}

/// What the teacher has changed about one result, in the file that `--overrides` names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HandChange {
    pub points: Option<f64>,
    pub comment: Option<String>,
    /// The file that was judged in place of the one that the grader would have chosen.
    pub file: Option<String>,
    /// The score that the result had before `points` replaced it.
    pub judged_score: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceText {
    /// The file's path below the folder that holds all the files of its program.
    pub name: String,
    pub text: String,
}

impl Author {
    pub fn has_points_by_hand(&self) -> bool {
        self.by_hand.as_ref().is_some_and(|change| change.points.is_some())
    }

    /// Whether the student may have earned points that the grader could not determine.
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
            let cost = has_a_cost.then(|| format!(", which cost {} of the points", show_score(points_lost)));
            format!("It was handed in {how_late}late{}.", cost.unwrap_or_default())
        });
        let change = self.by_hand.clone().unwrap_or_default();
        let file = change.file.map(|file| format!("The teacher chose the file {file}."));
        let points = change.points.map(|points| {
            let judged = format!(", in place of {}", show_score(change.judged_score));
            let judged = if self.status == Status::Graded { &judged } else { "" };
            format!("The teacher set the points to {}{judged}.", show_score(points))
        });
        let comment = change.comment.map(|comment| format!("The teacher's comment: {comment}"));
        let team = (!self.account.team.is_empty()).then(|| format!("It counts for all of {}.", self.account.team));
        [team.filter(|_| self.status == Status::Graded), lateness, file, points, comment]
            .into_iter()
            .flatten()
            .collect()
    }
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
