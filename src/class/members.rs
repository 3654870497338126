//! Settles who is in the class and which work of each counts, from the downloads, what was kept of earlier ones, the
//! roster and the overrides.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::assignment::Assignment;
use super::attempts::{self, Delivery};
use super::audit::Record;
use super::directory::Directory;
use super::identity::{Identities, Identity};
use super::intake::Intake;
use super::kept::{Attempt, Kept, ProgramFiles};
use super::overrides::{self, HandChanges};
use super::roster::{Person, Roster};
use super::student::{HandedIn, NoSubmission, Sender, Student};
use crate::base::files::Hash;
use crate::base::{Diagnostic, Diagnostics, Result, text};
use crate::model::{Problem, Site, Status};

/// Each suggestion takes a look at every absent student, so their number is limited.
const MAX_SUGGESTIONS: usize = 12;

pub struct Members {
    /// In natural order of name.
    pub students: Vec<Student>,
    pub changes: HandChanges,
}

impl Members {
    pub fn settle(
        intake: &Intake,
        assignment: &Assignment,
        roster: Option<&Roster>,
        problems: &[&Problem],
        record: &Record,
        out: &Path,
        diagnostics: &Diagnostics,
    ) -> Result<Self> {
        let (work, identities) = (Work::new(intake, out), &intake.identities);
        let in_doubt: HashSet<&str> = work.real_attempts_of(&identities.in_doubt).map(|it| &*it.problem).collect();
        let mut students = Vec::new();
        for identity in &identities.students {
            let person = roster.zip(identity.person).map(|(roster, position)| &roster.people[position]);
            let settle = |problem: &&Problem| match work.newest_of(identity, problem) {
                Err(absence) if absence == NoSubmission::NOTHING => {
                    let is_in_doubt = person.is_some() && in_doubt.contains(&*problem.id);
                    Err(work.why_absent(identity, person, problem, is_in_doubt))
                }
                other => other,
            };
            let (name, account) = (identity.name.clone(), identity.account.clone());
            let mut student =
                Student { name, account, work: problems.iter().map(settle).collect(), files: work.files_of(identity) };
            if let Some((roster, person)) = roster.zip(person) {
                apply_lateness(
                    &mut student,
                    person,
                    work.is_newer_than_roster(identity, person, &intake.kept) && assignment.late_penalty.is_some(),
                )
                .map_err(|error| error.in_file(&roster.sheet.file))?;
            }
            students.push(student);
        }
        if let Some(roster) = roster {
            diagnostics
                .extend(doubts(identities, &students).into_iter().map(|it| it.in_file(&roster.sheet.file).urgent()));
        }
        if !identities.respelled.is_empty() {
            let note = Diagnostic::note(format!(
                "these are taken for one student each: {}",
                text::list(&identities.respelled)
            ));
            diagnostics.push(note.help("to keep two apart, give one another name with --rename \"NAME=OTHER\""));
        }
        let directory = Directory::of(&identities.students);
        for (name, upload, program) in &intake.kept.chosen {
            for position in directory.find(name).unwrap_or_default() {
                let files = &mut students[position].files;
                if files.iter().all(|file| file.program.name() != program.name) {
                    files.extend(program.restore(out, *upload));
                }
            }
        }
        let apply = |file: &_| overrides::apply(file, &mut students, &directory, problems, record, diagnostics);
        let changes = assignment.overrides.as_deref().map(apply).transpose()?.unwrap_or_default();
        for student in &identities.students {
            let is_overridden = |attempt: &&Attempt| {
                let change = changes.all.get(&(student.name.clone(), attempt.problem.clone()));
                change.is_some_and(|change| change.points.is_some() || change.file.is_some())
            };
            let newer = work
                .attempts_of(&student.senders)
                .filter(|it| it.is_real() && intake.kept.overrides.is_some_and(|age| age.is_before(it)));
            for Attempt { problem, .. } in newer.filter(is_overridden) {
                let message =
                    format!("{} has handed in newer work for {problem}, and your override still decides", student.name);
                let help = "delete its row to grade that work, or save the table again to keep it";
                diagnostics.push(Diagnostic::warning(message).help(help).urgent());
            }
        }
        Ok(Self { students, changes })
    }

    /// Copies the files that the overrides have chosen, which then outlast their download too.
    pub fn keep_chosen(&self, kept: &mut Kept, problems: &[&Problem], out: &Path) -> Result<()> {
        for student in &self.students {
            for (work, problem) in student.work.iter().zip(problems) {
                let change = self.changes.all.get(&(student.name.clone(), problem.id.clone()));
                let Some(work) = work.as_ref().ok().filter(|_| change.is_some_and(|it| it.file.is_some())) else {
                    continue;
                };
                let name = work.program.name();
                if student.files.iter().any(|file| file.program.name() == name) {
                    let files = ProgramFiles::of(&work.program, problem)?;
                    files.keep_in(out)?;
                    kept.chosen.retain(|(other, _, program)| *other != student.name || program.name != name);
                    kept.chosen.push((student.name.clone(), work.upload, files.described_as(name)));
                }
            }
        }
        Ok(())
    }
}

/// All that has been handed in, by sender.
struct Work<'a> {
    out: &'a Path,
    deliveries: &'a [Delivery],
    attempts: HashMap<&'a Sender, Vec<&'a Attempt>>,
    /// Where each sender is, as the indices of a delivery and of its `sent`.
    places: HashMap<&'a Sender, Vec<(usize, usize)>>,
    /// The programs that are still in a download, by name and content.
    present: HashMap<(&'a str, Hash), &'a HandedIn>,
}

impl<'a> Work<'a> {
    fn new(intake: &'a Intake, out: &'a Path) -> Self {
        let deliveries = &intake.deliveries[..];
        let (mut attempts, mut places) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        intake.kept.attempts.iter().for_each(|attempt| attempts.entry(&attempt.sender).or_default().push(attempt));
        for (delivery, all_sent) in deliveries.iter().map(|delivery| &delivery.sent).enumerate() {
            all_sent
                .iter()
                .enumerate()
                .for_each(|(at, sent)| places.entry(&sent.sender).or_default().push((delivery, at)));
        }
        let programs = deliveries.iter().flat_map(Delivery::programs);
        let present = programs.map(|(_, program, files)| ((&*program.name, program.content), files)).collect();
        Self { out, deliveries, attempts, places, present }
    }

    fn attempts_of(&self, senders: &'a [Sender]) -> impl Iterator<Item = &'a Attempt> {
        senders.iter().filter_map(|sender| self.attempts.get(sender)).flatten().copied()
    }

    fn real_attempts_of(&self, senders: &'a [Sender]) -> impl Iterator<Item = &'a Attempt> {
        self.attempts_of(senders).filter(|attempt| attempt.work.as_ref().err() != Some(&NoSubmission::NOTHING))
    }

    fn newest_of(&self, student: &'a Identity, problem: &Problem) -> Result<HandedIn, NoSubmission> {
        let attempts: Vec<&Attempt> =
            self.attempts_of(&student.senders).filter(|it| it.problem == problem.id).collect();
        let (attempt, program) = attempts::newest(&attempts)?;
        match self.present.get(&(&*program.name, program.content)) {
            Some(present) => Ok(HandedIn { program: present.program.clone(), upload: attempt.upload }),
            None => program.restore(self.out, attempt.upload),
        }
    }

    /// Whether the student's work from Moodle has come in after its worksheet was exported.
    fn is_newer_than_roster(&self, student: &'a Identity, person: &Person, kept: &Kept) -> bool {
        let mut from_moodle = self
            .attempts_of(&student.senders)
            .filter(|it| it.sender.account.site == Some(Site::Moodle) && it.work.is_ok());
        let is_later = |attempt: &Attempt| kept.roster.is_some_and(|age| age.is_before(attempt));
        person.has_submitted.is_some_and(|has_submitted| from_moodle.any(|attempt| !has_submitted || is_later(attempt)))
    }

    fn places_of(&self, student: &Identity) -> Vec<(usize, usize)> {
        let mut places: Vec<_> =
            student.senders.iter().filter_map(|it| self.places.get(it)).flatten().copied().collect();
        places.sort_unstable();
        places
    }

    /// Of files with the same name, the one of the later download is taken.
    fn files_of(&self, student: &Identity) -> Vec<HandedIn> {
        let mut names = HashSet::new();
        let all = self
            .places_of(student)
            .into_iter()
            .rev()
            .flat_map(|(delivery, at)| &self.deliveries[delivery].sent[at].files);
        all.filter(|file| names.insert(file.program.name())).cloned().collect()
    }

    /// Says why a student who seems to have handed in nothing should not get 0 yet, if there is a reason.
    fn why_absent(
        &self,
        student: &'a Identity,
        person: Option<&Person>,
        problem: &Problem,
        is_in_doubt: bool,
    ) -> NoSubmission {
        let is_left_out = self.places_of(student).into_iter().any(|(delivery, at)| {
            let Delivery { sent, attempts, .. } = &self.deliveries[delivery];
            let count = sent[at].work.len();
            attempts[at * count..][..count].iter().any(|attempt| attempt.problem == problem.id && attempt.is_real())
        });
        let has_no_files = self.real_attempts_of(&student.senders).next().is_none();
        if is_left_out {
            NoSubmission::LEFT_OUT
        } else if has_no_files && person.is_some_and(|person| person.has_submitted == Some(true)) {
            let remedy = "download the submissions again, or set `file` or `points` in --overrides";
            NoSubmission::new(
                Status::Missing,
                "the roster says that work was submitted, but the download has none",
                remedy,
            )
        } else if person.is_some_and(|person| person.has_an_extension) {
            NoSubmission::new(
                Status::Missing,
                "nothing has come yet, and there is an extension",
                "wait, or set `points` in --overrides",
            )
        } else if is_in_doubt {
            let remedy = "say whose the other work is, with --rename, --leave-out or --groups";
            NoSubmission::new(
                Status::Missing,
                "nothing came under this name, but some work is not yet matched to its students",
                remedy,
            )
        } else {
            NoSubmission::NOTHING
        }
    }
}

/// Only Moodle's worksheet knows how late its students' work is.
fn apply_lateness(student: &mut Student, person: &Person, needs_a_newer_roster: bool) -> Result<(), Diagnostic> {
    if needs_a_newer_roster {
        let message =
            format!("this worksheet is older than the work of {}, so it cannot say how late that is", student.name);
        return Err(Diagnostic::error(message).help("download the grading worksheet again"));
    }
    for handed_in in
        student.work.iter_mut().flatten().chain(&mut student.files).filter(|_| person.minutes_late.is_some())
    {
        (handed_in.upload.is_marked_late, handed_in.upload.minutes_late) = (true, person.minutes_late);
    }
    Ok(())
}

fn doubts(identities: &Identities, students: &[Student]) -> Vec<Diagnostic> {
    let has_no_work = |(identity, student): &(&Identity, &Student)| {
        identity.person.is_some() && student.work.iter().any(Result::is_err)
    };
    let absent: Vec<&str> =
        identities.students.iter().zip(students).filter(has_no_work).map(|(it, _)| &*it.name).collect();
    let in_doubt: HashSet<&Sender> = identities.in_doubt.iter().collect();
    let unmatched = identities
        .students
        .iter()
        .filter(|it| it.person.is_none() && it.senders.iter().any(|it| in_doubt.contains(it)));
    let guess = |(number, student): (usize, &Identity)| {
        let closest =
            (number < MAX_SUGGESTIONS).then(|| text::closest(&student.name, absent.iter().copied())).flatten();
        let closest = closest.filter(|closest| {
            !closest.starts_with(&format!("{} (", student.name.split(" (").next().unwrap_or_default()))
        });
        closest.map_or(student.name.clone(), |closest| format!("{} (perhaps {closest})", student.name))
    };
    let unmatched: Vec<String> = unmatched.enumerate().map(guess).collect();
    let mut warnings = Vec::new();
    let is_a_stranger = |it: &&Identity| it.person.is_none() && !it.senders.iter().any(|it| in_doubt.contains(it));
    let strangers: Vec<&str> = identities.students.iter().filter(is_a_stranger).map(|student| &*student.name).collect();
    if !strangers.is_empty() {
        let message =
            format!("these students are not in the roster, so import.csv lacks their grades: {}", strangers.join("; "));
        warnings.push(Diagnostic::warning(message).help("export the roster again, or drop one with --leave-out NAME"));
    }
    if !unmatched.is_empty() {
        let help = "say who each is with --rename \"NAME=STUDENT\", or drop one with --leave-out NAME; until then, nobody \
                    who may be missing that work gets 0";
        let message = format!(
            "these are not clearly anyone in the roster, so import.csv lacks their grades: {}",
            unmatched.join("; ")
        );
        warnings.push(Diagnostic::warning(message).help(help));
    }
    if !identities.possible_teams.is_empty() {
        let names = text::list(identities.possible_teams.iter().collect::<BTreeSet<_>>());
        let help = "pass the groups as Canvas exports them with --groups FILE, or if these are single students, say so \
                    with --rename \"NAME=STUDENT\"; until then, nobody who may be a teammate gets 0";
        let message =
            format!("these are not the names that the roster has for their ids, so they may be groups: {names}");
        warnings.push(Diagnostic::warning(message).help(help));
    }
    warnings
}
