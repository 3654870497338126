//! Settles who is in the class and what each has handed in, from the download, the roster, the overrides and `--only`.

use std::collections::HashSet;

use super::ClassRequest;
use super::earlier::KeptResults;
use super::name_index::NameIndex;
use super::overrides::{self, HandChanges, find_student};
use super::roster::{Pairing, Roster};
use super::slots::Slot;
use super::student::{NoSubmission, Student};
use crate::base::{Diagnostic, Diagnostics, Result, text};
use crate::model::{Account, Problem, Status, SubmissionResult};

pub struct Members {
    /// In natural order of name.
    pub students: Vec<Student>,
    pub changes: HandChanges,
    /// With `--only`, the names of the students to grade, and the earlier results of everyone.
    only: Option<(HashSet<String>, KeptResults)>,
}

impl Members {
    pub fn settle(
        mut students: Vec<Student>,
        problems: &[&Problem],
        request: &ClassRequest<'_>,
        diagnostics: &Diagnostics,
    ) -> Result<Self> {
        let kept = (!request.only.is_empty()).then(|| KeptResults::open(&request.out, problems)).transpose()?;
        // The download may hold only the students who are to be graded again.
        let names: HashSet<String> = students.iter().map(|student| student.name.clone()).collect();
        let earlier = kept.iter().flat_map(KeptResults::students).filter(|(name, _)| !names.contains(*name));
        let earlier = earlier.map(|(name, account)| Student::absent(name.clone(), account.clone(), problems.len()));
        let downloaded = students.len();
        students.extend(earlier);
        if let Some(roster) = request.roster {
            drop_stand_ins(&mut students, downloaded, roster);
            apply_roster(&mut students, roster, problems.len())?;
        }
        students.sort_by(|a, b| text::natural_order(&a.name, &b.name));
        let mut index = NameIndex::of_students(&students);
        if let Some(roster) = request.roster {
            for (person, pairing) in roster.people.iter().zip(pairings_of(roster, &students)?) {
                if let Pairing::Is(position) = pairing {
                    index.add_name(position, &person.name);
                    person.ids.iter().for_each(|id| index.add_id(position, id));
                }
            }
        }
        let changes = match &request.overrides {
            Some(file) => overrides::apply(file, &mut students, &index, problems, diagnostics)?,
            None => HandChanges::new(),
        };
        let chosen = |wanted: &String| {
            let position = find_student(wanted, &students, &index)
                .map_err(|fault| Diagnostic::error(format!("--only: {fault}")))?;
            let student = &students[position];
            if !names.contains(&student.name) && student.work.iter().all(Result::is_err) {
                let message = format!("--only: {} has no files in this download", student.name);
                return Err(Diagnostic::error(message).in_file(&request.students).into());
            }
            Ok(student.name.clone())
        };
        let chosen = request.only.iter().map(chosen).collect::<Result<HashSet<String>>>()?;
        Ok(Self { students, changes, only: kept.map(|kept| (chosen, kept)) })
    }

    /// Returns the result of a slot that `--only` leaves out, or `None` if the slot is to be graded.
    pub fn result_to_keep(&self, slot: &Slot<'_>, problem: &Problem) -> Result<Option<SubmissionResult>> {
        let name = &slot.student.name;
        let Some((_, kept)) = self.only.as_ref().filter(|(chosen, _)| !chosen.contains(name)) else { return Ok(None) };
        let chosen_file = self.changes.get(&(name.clone(), problem.id.clone())).and_then(|change| change.file.as_ref());
        Ok(match kept.get(name, &problem.id)? {
            // Overrides apply on every run, so a newly chosen file is judged.
            Some(result) if chosen_file.is_some_and(|file| *file != result.submission) => None,
            None if slot.work().is_ok() => {
                let (message, remedy) = ("--only has left this student out".to_owned(), "run it without --only");
                let absence = NoSubmission { status: Status::Unjudged, message, remedy };
                Some(slot.result_without_submission(&absence, problem))
            }
            result => result,
        })
    }
}

fn pairings_of(roster: &Roster, students: &[Student]) -> Result<Vec<Pairing>> {
    roster.pair_with(&students.iter().map(|student| (&*student.name, &student.account)).collect::<Vec<_>>())
}

/// An earlier run lists absent people under the roster's names. If their work has now come in under another spelling,
/// they must not be in the class twice. The first `downloaded` students are those of the download.
fn drop_stand_ins(students: &mut Vec<Student>, downloaded: usize, roster: &Roster) {
    if students.len() > downloaded
        && let Ok(pairings) = pairings_of(roster, &students[..downloaded])
    {
        let present = roster.people.iter().zip(pairings).filter(|(_, pairing)| matches!(pairing, Pairing::Is(_)));
        let present: HashSet<(&str, &str)> =
            present.map(|(it, _)| (&*it.name, it.ids.first().map_or("", |id| &**id))).collect();
        let earlier = students.split_off(downloaded);
        students.extend(earlier.into_iter().filter(|it| !present.contains(&(&*it.name, &*it.account.id))));
    }
}

/// Adds those who handed in nothing, and notes the lateness that only the roster knows of.
fn apply_roster(students: &mut Vec<Student>, roster: &Roster, problem_count: usize) -> Result<()> {
    let mut names: HashSet<String> = students.iter().map(|student| student.name.clone()).collect();
    for (person, pairing) in roster.people.iter().zip(pairings_of(roster, students)?) {
        match pairing {
            Pairing::Is(position) if person.minutes_late.is_some() => {
                let Student { work, files, .. } = &mut students[position];
                for handed_in in work.iter_mut().flatten().chain(files) {
                    (handed_in.upload.is_marked_late, handed_in.upload.minutes_late) = (true, person.minutes_late);
                }
            }
            Pairing::Absent => {
                let id = person.ids.first().cloned().unwrap_or_default();
                let spellings = [person.name.clone(), format!("{} ({id})", person.name)];
                let Some(name) = spellings.into_iter().find(|name| names.insert(name.clone())) else { continue };
                let account = Account { site: roster.site, id, ..Account::default() };
                let mut absent = Student::absent(name, account, problem_count);
                if person.has_submitted {
                    absent.work.fill(Err(NoSubmission {
                        status: Status::Missing,
                        message: "the roster says that work was submitted, but the download has none".to_owned(),
                        remedy: "download the submissions again, or set `file` or `points` in --overrides",
                    }));
                }
                students.push(absent);
            }
            Pairing::Is(_) | Pairing::MayBe(_) => {}
        }
    }
    Ok(())
}
