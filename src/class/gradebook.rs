//! A class's scores, and the tables that are written of them.

use std::io::{self, Write};

use crate::base::units::show_score;
use crate::model::{Account, Status, SubmissionResult, Verdict};
use crate::report::csv::{CsvTable, missing_score};

/// Leaves out the details of each test, so that it stays small.
#[derive(Default)]
pub struct Gradebook {
    pub problems: Vec<String>,
    pub students: Vec<GradebookRow>,
}

pub struct GradebookRow {
    pub name: String,
    pub account: Account,
    /// One for each of the gradebook's problems.
    pub marks: Vec<Mark>,
}

/// A score that differs from that of the previous run. `None` stands for no score.
pub struct GradeChange {
    pub student: String,
    pub problem: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
}

pub struct Mark {
    pub status: Status,
    pub verdict: Verdict,
    /// `None` if the work has yet to be judged or looked at.
    pub score: Option<f64>,
    pub max_score: f64,
    pub needs_a_decision: bool,
    pub is_late: bool,
    pub has_points_by_hand: bool,
}

impl Gradebook {
    /// All the results of one student must be added consecutively, with the problems in the same order.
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
    pub fn total(&self) -> Option<f64> {
        self.marks.iter().map(|mark| mark.score).sum()
    }

    pub fn needs_a_decision(&self) -> bool {
        self.marks.iter().any(|mark| mark.needs_a_decision)
    }

    pub fn has_handed_in_nothing(&self) -> bool {
        self.marks.iter().all(|it| it.status == Status::Missing && !it.needs_a_decision && !it.has_points_by_hand)
    }
}

pub fn grades(gradebook: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let mut table = CsvTable::new(out)?;
    table.row(&[&["student".to_owned()], &gradebook.problems[..], &["total".to_owned()]].concat())?;
    for row in &gradebook.students {
        let cell = |mark: &Mark| mark.score.map_or(missing_score(mark.status).to_owned(), show_score);
        let gravest =
            row.marks.iter().filter(|mark| mark.score.is_none()).max_by_key(|it| it.status == Status::Unjudged);
        let total = gravest.map_or_else(|| show_score(row.total().unwrap_or_default()), cell);
        let scores = row.marks.iter().map(cell).chain([total]);
        table.row(&[row.name.clone()].into_iter().chain(scores).collect::<Vec<_>>())?;
    }
    table.flush()
}
