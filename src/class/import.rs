//! Fills the grades into the roster, for the course site to import. A cell stays as it was if its grade is in doubt.

use std::collections::HashSet;

use super::gradebook::{Gradebook, GradebookRow};
use super::roster::{Pairing, Roster};
use super::sheet::number_in;
use crate::base::units::show_score;
use crate::base::{Diagnostic, Diagnostics, Result};

/// Returns the roster's header and rows.
pub fn filled_in(roster: &Roster, gradebook: &Gradebook, diagnostics: &Diagnostics) -> Result<Vec<Vec<String>>> {
    let students = &gradebook.students;
    let pairings = roster.pair_with(&students.iter().map(|row| (&*row.name, &row.account)).collect::<Vec<_>>())?;
    let mut rows: Vec<Vec<String>> = roster.sheet.rows.iter().map(|row| row.cells.clone()).collect();
    let [mut absent, mut already_graded, mut doubtful] = [const { Vec::new() }; 3];
    for (person, pairing) in roster.people.iter().zip(&pairings) {
        let cell = &mut rows[person.row][roster.column];
        match *pairing {
            Pairing::MayBe(student) => doubtful.push(format!("{} (perhaps {})", person.name, students[student].name)),
            Pairing::Is(student) if students[student].needs_a_decision() => {}
            Pairing::Is(student) if !students[student].has_handed_in_nothing() => {
                *cell = scaled(&students[student], roster.maximum)
            }
            // The teacher may have excused this student, or graded work that came in another way.
            _ if !["", "-"].contains(&cell.trim()) && number_in(cell) != Some(0.0) => {
                already_graded.push(format!("{} ({})", person.name, cell.trim()))
            }
            _ => {
                *cell = "0".to_owned();
                absent.push(person.name.clone());
            }
        }
    }
    let paired: HashSet<&Pairing> = pairings.iter().collect();
    let unlisted = (0..students.len()).filter(|&student| !paired.contains(&Pairing::Is(student)));
    let unlisted = unlisted.filter(|&student| !students[student].has_handed_in_nothing());
    let unlisted: Vec<String> = unlisted.map(|student| students[student].name.clone()).collect();
    // Every name is given, however many there are, since the teacher has to look into each.
    let about = |names: &[String], fact: &str| {
        (!names.is_empty())
            .then(|| Diagnostic::warning(format!("{fact}: {}", names.join("; "))).in_file(&roster.sheet.file))
    };
    let help = "give their folders the names or ids that the roster has, or enter their grades on the site";
    diagnostics.extend(about(&absent, "these students handed in nothing, and get 0"));
    diagnostics.extend(about(&already_graded, "these students handed in nothing, and keep the grade that they have"));
    let unlisted = about(&unlisted, "these students are not found in the roster, so import.csv lacks their grades");
    diagnostics.extend(unlisted.map(|warning| warning.help(help).urgent()));
    let fact = "these students of the roster get no grade, because it is unclear which work is theirs";
    diagnostics.extend(about(&doubtful, fact).map(Diagnostic::urgent));
    Ok([roster.sheet.header.clone()].into_iter().chain(rows).collect())
}

fn scaled(student: &GradebookRow, maximum: Option<f64>) -> String {
    let total = student.total().unwrap_or_default();
    let possible: f64 = student.marks.iter().map(|mark| mark.max_score).sum();
    show_score(maximum.filter(|_| possible > 0.0).map_or(total, |maximum| total * maximum / possible))
}
