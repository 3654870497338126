//! Decides which grades go into `import.csv`, for the course site to import.
//!
//! A site erases a grade whose cell is empty, so a student who is to keep theirs gets no row at all.

mod marks;
mod table;

use std::collections::{HashMap, HashSet};
use std::path::Path;

pub use self::marks::MARKS_FILE;
use self::marks::{WrittenMarks, is_the_same};
use self::table::ImportTable;
use super::earlier::EarlierScores;
use super::gradebook::{Gradebook, GradebookRow};
use super::handouts::IMPORT;
use super::roster::{Roster, UNGRADED};
use super::student::Sender;
use crate::base::units::show_score;
use crate::base::{Context, Diagnostic, Diagnostics, Result};

/// What sites put into a cell that has no mark.
const NO_MARKS: [&str; 4] = ["", "-", UNGRADED[0], UNGRADED[1]];

/// What becomes of one person of the roster.
#[derive(Clone, PartialEq)]
enum Outcome {
    Mark(String),
    /// The work needs a decision, or it is unclear which is theirs.
    NoGradeYet,
    /// The roster has a mark that the grader did not write.
    KeepsOwnMark,
    /// The site would give the whole team the mark of one member, and theirs differ.
    TeamDiffers,
}

/// Returns the content of `import.csv`, whose marks have then been recorded in `out`.
pub fn make(
    roster: &Roster,
    gradebook: &Gradebook,
    earlier: Option<&EarlierScores>,
    out: &Path,
    diagnostics: &Diagnostics,
) -> Result<Vec<u8>> {
    let Pairing { rows, is_in_doubt, is_from_the_run } = Pairing::of(roster, gradebook)?;
    let column = roster.column_title();
    let mut written =
        WrittenMarks::read(out)?.unwrap_or_else(|| marks_of_earlier_release(roster, &rows, gradebook, earlier, out));
    let cell_of = |person: usize| roster.sheet.rows[roster.people[person].row].cells[roster.column].trim();
    let mut table = ImportTable::new(roster);
    let outcome_of = |(person, row): (usize, &Option<usize>)| {
        let (key, cell) = (roster.people[person].key(), cell_of(person));
        let mark = match row.map(|row| &gradebook.students[row]) {
            Some(row) => row.total().map(|total| scaled(total, row.marks.iter().map(|it| it.max_score).sum(), roster)),
            None => (!is_in_doubt && roster.people[person].has_submitted != Some(true)).then(|| "0".to_owned()),
        };
        let is_free = NO_MARKS.contains(&&*cell.to_lowercase()) || written.has(column, key, cell);
        match mark.filter(|_| !table.cannot_name(roster.people[person].row)) {
            Some(mark) if is_free || is_the_same(&mark, cell) => Outcome::Mark(mark),
            None if is_free => Outcome::NoGradeYet,
            _ => Outcome::KeepsOwnMark,
        }
    };
    let mut outcomes: Vec<Outcome> = rows.iter().enumerate().map(outcome_of).collect();
    for members in roster.teams_graded_together() {
        if members.iter().any(|&member| outcomes[member] != outcomes[members[0]]) {
            let marked: Vec<usize> =
                members.iter().copied().filter(|&it| matches!(outcomes[it], Outcome::Mark(_))).collect();
            marked.into_iter().for_each(|member| outcomes[member] = Outcome::TeamDiffers);
        }
    }

    let [mut absent, mut waiting, mut kept, mut teams, mut replaced] = [const { Vec::new() }; 5];
    for (position, (person, outcome)) in roster.people.iter().zip(&outcomes).enumerate() {
        let (row, cell) = (rows[position].map(|row| &gradebook.students[row]), cell_of(position));
        let name = row.filter(|_| is_from_the_run).map_or(&person.name, |row| &row.name).clone();
        written.note_on_the_site(column, person.key(), cell);
        match outcome {
            Outcome::Mark(mark) => {
                // A mark that only happens to equal the teacher's own is still the teacher's.
                if !is_the_same(mark, cell) {
                    replaced
                        .extend(written.has(column, person.key(), cell).then(|| format!("{name} ({cell} → {mark})")));
                    written.add(column, person.key(), mark);
                }
                table.add(person.row, mark);
                absent.extend(row.is_none_or(GradebookRow::has_handed_in_nothing).then_some(name));
                continue;
            }
            // `--leave-out` has named this person.
            Outcome::NoGradeYet if row.is_none() && is_from_the_run => {}
            Outcome::NoGradeYet => waiting.push(name),
            Outcome::KeepsOwnMark => kept.push(format!("{name} ({cell})")),
            Outcome::TeamDiffers => teams.push(name),
        }
        if roster.site.is_none() {
            table.add(person.row, if *outcome == Outcome::KeepsOwnMark { cell } else { "" });
        }
    }
    let paired: HashSet<&usize> = rows.iter().flatten().collect();
    let unlisted =
        gradebook.students.iter().enumerate().filter(|(at, row)| !paired.contains(at) && !row.has_handed_in_nothing());
    let unlisted: Vec<String> = unlisted.filter(|_| !is_from_the_run).map(|(_, row)| row.name.clone()).collect();
    // Every name is given, however many there are, since the teacher has to look into each.
    let about = |names: &[String], fact: &str| {
        (!names.is_empty())
            .then(|| Diagnostic::warning(format!("{fact}: {}", names.join("; "))).in_file(&roster.sheet.file))
    };
    diagnostics.extend(about(&absent, "these students handed in nothing, and get 0"));
    diagnostics.extend(about(&waiting, "these students have no grade yet, so import.csv has none for them"));
    diagnostics.extend(
        about(&unlisted, "these students are not found in the roster, so import.csv lacks their grades")
            .map(Diagnostic::urgent),
    );
    diagnostics.extend(about(&replaced, "import.csv replaces these marks, which the grader wrote earlier"));
    let kept = about(&kept, "these students keep a mark that the grader did not write");
    diagnostics.extend(kept.map(|it| it.help("to replace one, empty its cell in the roster").urgent()));
    let teams =
        about(&teams, "these students are left out, because their group's marks would differ and Canvas gives it one");
    diagnostics.extend(teams.map(|it| it.help("enter their grades on the site").urgent()));
    written.write(out)?;
    table.bytes().on_path("write", &out.join(IMPORT))
}

struct Pairing {
    /// For each person of the roster, the index of their row in the gradebook.
    rows: Vec<Option<usize>>,
    /// Whether a person without a row must not get 0.
    is_in_doubt: bool,
    /// Whether the class was graded with this roster, so that the rows have its names.
    is_from_the_run: bool,
}

impl Pairing {
    fn of(roster: &Roster, gradebook: &Gradebook) -> Result<Self> {
        let students = &gradebook.students;
        let mut by_key = HashMap::<&str, Vec<usize>>::new();
        for (row, student) in students.iter().enumerate().filter(|(_, it)| !it.account.roster_key.is_empty()) {
            by_key.entry(&student.account.roster_key).or_default().push(row);
        }
        if !by_key.is_empty() {
            // People with the same key have the same name and no id, so neither has any work.
            let row_of = |key: &str| by_key.get(key).map(|rows| rows[0]);
            return Ok(Self {
                rows: roster.people.iter().map(|person| row_of(person.key())).collect(),
                is_in_doubt: true,
                is_from_the_run: true,
            });
        }
        // The roster was given only to `merge`.
        let without_id = |row: &GradebookRow| row.name.trim_end_matches(&format!(" ({})", row.account.id)).to_owned();
        let senders: Vec<Sender> =
            students.iter().map(|row| Sender { name: without_id(row), account: row.account.clone() }).collect();
        let claims = roster.claims_of(&senders.iter().collect::<Vec<_>>())?;
        let mut claimants = vec![Vec::new(); roster.people.len()];
        for (row, claim) in claims.iter().enumerate() {
            claim.people().iter().for_each(|&person| claimants[person].push(row));
        }
        Ok(Self {
            is_from_the_run: false,
            is_in_doubt: claims.iter().any(|claim| claim.leaves_doubt()) || claimants.iter().any(|rows| rows.len() > 1),
            rows: claimants.into_iter().map(|rows| rows.first().copied().filter(|_| rows.len() == 1)).collect(),
        })
    }
}

/// An earlier release kept no record, but what it wrote follows from its scores.
fn marks_of_earlier_release(
    roster: &Roster,
    rows: &[Option<usize>],
    gradebook: &Gradebook,
    earlier: Option<&EarlierScores>,
    out: &Path,
) -> WrittenMarks {
    let mut written = WrittenMarks::default();
    let Some(earlier) = earlier.filter(|_| out.join(IMPORT).exists()) else { return written };
    let by_row: HashMap<_, _> =
        earlier.by_student(gradebook).into_iter().filter_map(|(scores, row)| Some((row?, scores))).collect();
    for (person, scores) in
        roster.people.iter().zip(rows).filter_map(|(person, row)| Some((person, by_row.get(&(*row)?)?)))
    {
        if let Some(total) = scores.iter().map(|it| it.score).sum::<Option<f64>>() {
            let mark = scaled(total, scores.iter().map(|it| it.max_score).sum(), roster);
            written.add(roster.column_title(), person.key(), &mark);
        }
    }
    written
}

fn scaled(total: f64, possible: f64, roster: &Roster) -> String {
    show_score(roster.maximum.filter(|_| possible > 0.0).map_or(total, |maximum| total * maximum / possible))
}
