//! Reads the previous run's scores, with which a regrade is compared. They come from its `results.json`, which every
//! release writes.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;

use super::gradebook::{GradeChange, Gradebook};
use super::name_index::NameIndex;
use crate::base::units::show_score;
use crate::model::Status;

pub const RESULTS_JSON: &str = "results.json";

#[derive(Deserialize)]
pub struct EarlierScores {
    /// Those of one student are consecutive.
    pub results: Vec<EarlierScore>,
}

#[derive(Deserialize)]
pub struct EarlierScore {
    pub student: String,
    pub problem: String,
    pub status: Status,
    pub score: Option<f64>,
    pub max_score: f64,
    site_id: Option<String>,
}

impl EarlierScores {
    pub fn read(out: &Path) -> Option<Self> {
        serde_json::from_reader(BufReader::new(File::open(out.join(RESULTS_JSON)).ok()?)).ok()
    }

    /// Returns the scores of each earlier student, with that student's row in the gradebook if there still is one. A
    /// student's name changes when a roster is added.
    pub fn by_student(&self, gradebook: &Gradebook) -> Vec<(&[EarlierScore], Option<usize>)> {
        let rows = &gradebook.students;
        let by_name: HashMap<&str, usize> = rows.iter().enumerate().map(|(at, row)| (&*row.name, at)).collect();
        let mut index = NameIndex::default();
        for (position, row) in rows.iter().enumerate() {
            index.add_name(position, &row.name);
            [&row.account.id, &row.account.roster_key].into_iter().for_each(|id| index.add_id(position, id));
        }
        let students = || self.results.chunk_by(|a, b| a.student == b.student);
        let mut is_taken = vec![false; rows.len()];
        students().filter_map(|scores| by_name.get(&*scores[0].student)).for_each(|&at| is_taken[at] = true);
        let mut row_of = |EarlierScore { student, site_id, .. }: &EarlierScore| {
            by_name.get(&**student).copied().or_else(|| {
                let ways = [index.with_id(site_id.as_deref().unwrap_or(student)), index.with_name(student)];
                let found = ways.into_iter().find(|found| found.len() == 1)?[0];
                (!std::mem::replace(&mut is_taken[found], true)).then_some(found)
            })
        };
        students().map(|scores| (scores, row_of(&scores[0]))).collect()
    }

    pub fn changes_in(&self, gradebook: &Gradebook) -> Vec<GradeChange> {
        let (mut earlier, mut changes, mut gone) = (HashMap::new(), Vec::new(), Vec::new());
        for (scores, row) in self.by_student(gradebook) {
            for score in scores {
                match row.filter(|_| gradebook.problems.contains(&score.problem)) {
                    Some(row) => drop(earlier.insert((row, &score.problem), score.score)),
                    None => gone.push(score),
                }
            }
        }
        for (position, row) in gradebook.students.iter().enumerate() {
            for (problem, mark) in gradebook.problems.iter().zip(&row.marks) {
                // A newcomer is listed only for the points that they have earned.
                let before = earlier.get(&(position, problem)).copied();
                let is_new_and_none = before.is_none() && mark.score.is_none_or(|score| score == 0.0);
                if !is_new_and_none && before.flatten().map(show_score) != mark.score.map(show_score) {
                    let (student, problem) = (row.name.clone(), problem.clone());
                    changes.push(GradeChange { student, problem, before: before.flatten(), after: mark.score });
                }
            }
        }
        for EarlierScore { student, problem, score, .. } in gone.into_iter().filter(|it| it.score > Some(0.0)) {
            changes.push(GradeChange {
                student: student.clone(),
                problem: problem.clone(),
                before: *score,
                after: None,
            });
        }
        changes
    }
}
