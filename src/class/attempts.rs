//! Adds a download's work to what has been handed in before, and picks the attempt that counts.
//!
//! The site's own time or number tells which attempt is the newest. Without one, it is the one that came in last. Work
//! that comes in again, as when the first download is given once more, is no new attempt.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::download::Sent;
use super::kept::{Attempt, Kept, KeptProgram, ProgramFiles};
use super::student::{HandedIn, NoSubmission, Sender};
use crate::base::files::{Hash, Key};
use crate::base::{Error, text};
use crate::model::{Problem, Status};

const MORE_THAN_ARE_EDITED: usize = 4;
/// The arrival of work that is known to have been replaced.
const LONG_AGO: usize = 0;

/// A download as it is now.
pub struct Delivery {
    pub path: PathBuf,
    pub sent: Vec<Sent>,
    /// One for each sender and problem, in that order. Their arrival is not yet known.
    pub attempts: Vec<Attempt>,
}

impl Delivery {
    pub fn new(path: &Path, sent: Vec<Sent>, problems: &[&Problem]) -> Self {
        let attempt = |sent: &Sent, work: &Result<HandedIn, NoSubmission>, problem: &Problem| Attempt {
            download: Some(path.to_owned()),
            sender: sent.sender.clone(),
            problem: problem.id.clone(),
            arrival: 0,
            upload: work.as_ref().map_or(sent.upload, |work| work.upload),
            work: work.clone().and_then(|work| described(&work, problem)),
            replaced: Vec::new(),
            last_program: None,
            is_in_download: true,
        };
        let attempts =
            sent.iter().flat_map(|sent| sent.work.iter().zip(problems).map(|(work, it)| attempt(sent, work, it)));
        Self { path: path.to_owned(), attempts: attempts.collect(), sent }
    }

    /// Pairs each attempt that has a program with that program's files in the download.
    pub fn programs(&self) -> impl Iterator<Item = (&Attempt, &KeptProgram, &HandedIn)> {
        let pairs = self.attempts.iter().zip(self.sent.iter().flat_map(|sent| &sent.work));
        pairs.filter_map(|(attempt, work)| Some((attempt, attempt.work.as_ref().ok()?, work.as_ref().ok()?)))
    }
}

fn described(work: &HandedIn, problem: &Problem) -> Result<KeptProgram, NoSubmission> {
    let unreadable =
        |error: Error| NoSubmission::new(Status::Unjudged, error.to_string(), "make it readable, and run it again");
    ProgramFiles::of(&work.program, problem).map(|files| files.described_as(work.program.name())).map_err(unreadable)
}

impl Attempt {
    /// Whether it is or may be a program. Nothing, or only a report, replaces no earlier attempt.
    pub fn is_real(&self) -> bool {
        !self.work.as_ref().is_err_and(|absence| absence.is_no_attempt)
    }

    pub fn content(&self) -> Option<Hash> {
        self.work.as_ref().ok().map(|program| program.content)
    }
}

impl Kept {
    pub fn next_arrival(&self) -> usize {
        self.attempts.iter().map(|attempt| attempt.arrival).max().unwrap_or(0) + 1
    }

    /// Takes the work of those senders for whom `is_wanted` holds.
    pub fn take_in(&mut self, delivery: &Delivery, is_wanted: impl Fn(&Sender) -> bool) {
        let real = delivery.attempts.iter().filter(|attempt| attempt.is_real());
        let slots = real.fold(&mut Key::new("slots"), |key, it| key.add_data(&(&it.sender, &it.problem))).finish();
        // In a folder that has the same submissions as before, a file that changes back has been edited back.
        let is_an_edit = delivery.path.is_dir() && self.slots.contains(&(delivery.path.clone(), slots));
        self.slots.retain(|(path, _)| *path != delivery.path);
        self.slots.push((delivery.path.clone(), slots));

        let arrivals = self.arrivals_of(delivery);
        let (own, others): (Vec<Attempt>, Vec<Attempt>) =
            std::mem::take(&mut self.attempts).into_iter().partition(|it| it.download.as_ref() == Some(&delivery.path));
        let slot_of = |attempt: &Attempt| (attempt.sender.clone(), attempt.problem.clone());
        let mut own: HashMap<_, Attempt> = own.into_iter().map(|attempt| (slot_of(&attempt), attempt)).collect();
        self.attempts = others;
        for (new, arrival) in delivery.attempts.iter().zip(arrivals).filter(|(new, _)| is_wanted(&new.sender)) {
            let new = Attempt { arrival, ..new.clone() };
            self.attempts.push(match own.remove(&slot_of(&new)) {
                Some(old) => later_of(old, new, is_an_edit),
                None => new,
            });
        }
        let mut gone: Vec<Attempt> = own.into_values().collect();
        gone.sort_by(|a, b| {
            (&a.sender.name, &a.sender.account.id, &a.problem).cmp(&(&b.sender.name, &b.sender.account.id, &b.problem))
        });
        let mark = |old: Attempt| Attempt { is_in_download: old.is_in_download && !is_wanted(&old.sender), ..old };
        self.attempts.extend(gone.into_iter().map(mark));
    }

    /// Returns the senders for whom the download has a program that it has never been seen with.
    pub fn changed_senders<'d>(&self, delivery: &'d Delivery) -> impl Iterator<Item = &'d Sender> {
        let own = self.attempts.iter().filter(|attempt| attempt.download.as_ref() == Some(&delivery.path));
        let contents = |it: &'_ Attempt| it.replaced.iter().copied().chain(it.content()).collect::<Vec<_>>();
        let known: HashSet<_> =
            own.flat_map(|it| contents(it).into_iter().map(move |content| (&it.sender, content))).collect();
        let programs =
            delivery.programs().filter(move |(it, program, _)| !known.contains(&(&it.sender, program.content)));
        programs.map(|(attempt, ..)| &attempt.sender)
    }

    /// Whether none of a download's work is as it was. Next week's may have been saved under its name.
    pub fn is_all_new(&self, delivery: &Delivery) -> bool {
        let had = self
            .attempts
            .iter()
            .filter(|it| it.download.as_ref() == Some(&delivery.path) && it.is_in_download && it.work.is_ok());
        let senders = had.map(|attempt| &attempt.sender).collect::<HashSet<_>>().len();
        // In a folder, the teacher may have edited the files of a few students.
        let fewest = if delivery.path.is_dir() { MORE_THAN_ARE_EDITED } else { 1 };
        senders >= fewest && self.changed_senders(delivery).count() == delivery.programs().count()
    }

    /// A download that repeats the work of several students is another export of the class, and what it repeats keeps
    /// its place in the order. One student's old program may have been handed in anew.
    fn arrivals_of(&self, delivery: &Delivery) -> Vec<usize> {
        fn key_of(attempt: &Attempt, content: Hash) -> (&str, &str, &str, Hash) {
            (&attempt.sender.name, &attempt.sender.account.id, &attempt.problem, content)
        }
        let mut known = HashMap::new();
        for attempt in self.attempts.iter().filter(|it| it.download.as_ref().is_some_and(|path| *path != delivery.path))
        {
            let replaced = attempt.replaced.iter().map(|&content| (content, LONG_AGO));
            for (content, arrival) in replaced.chain(attempt.content().map(|content| (content, attempt.arrival))) {
                let latest = known.entry(key_of(attempt, content)).or_insert(arrival);
                *latest = arrival.max(*latest);
            }
        }
        let earlier: Vec<Option<usize>> =
            delivery.attempts.iter().map(|new| known.get(&key_of(new, new.content()?)).copied()).collect();
        let repeaters = delivery.attempts.iter().zip(&earlier).filter(|(_, earlier)| earlier.is_some());
        let is_a_repeat = repeaters.map(|(new, _)| &new.sender).collect::<HashSet<_>>().len() > 1;
        let next = self.next_arrival();
        earlier
            .into_iter()
            .map(|earlier| earlier.filter(|&earlier| is_a_repeat || earlier == LONG_AGO).unwrap_or(next))
            .collect()
    }
}

/// Both are from one download, sender and problem.
fn later_of(mut old: Attempt, mut new: Attempt, is_an_edit: bool) -> Attempt {
    let last_program = if old.work.is_ok() { Some(Box::new(old.clone())) } else { old.last_program.take() };
    match last_program {
        Some(last) if !new.is_real() => return Attempt { download: new.download, is_in_download: false, ..*last },
        last => {
            new.last_program =
                last.filter(|_| new.work.is_err()).map(|last| Box::new(Attempt { download: None, ..*last }))
        }
    }
    let was_replaced = new.content().is_some_and(|content| old.replaced.contains(&content));
    let comes_back = was_replaced && !(is_an_edit && old.is_in_download) && !new.upload.is_after(&old.upload);
    if old.work.is_ok() && (old.upload.is_after(&new.upload) || comes_back) {
        Attempt { is_in_download: false, ..old }
    } else if old.content() == new.content() && old.is_real() == new.is_real() {
        Attempt { arrival: old.arrival, replaced: old.replaced, ..new }
    } else {
        let replaced = old.replaced.iter().copied().chain(old.content()).filter(|it| Some(*it) != new.content());
        Attempt { replaced: replaced.collect(), ..new }
    }
}

/// Returns the one of a student's attempts at a problem that counts.
pub fn newest<'a>(attempts: &[&'a Attempt]) -> Result<(&'a Attempt, &'a KeptProgram), NoSubmission> {
    let real: Vec<&Attempt> = attempts.iter().copied().filter(|attempt| attempt.is_real()).collect();
    let mut latest: Vec<&Attempt> =
        real.iter().copied().filter(|it| !real.iter().any(|other| other.upload.is_after(&it.upload))).collect();
    let arrival = latest.iter().map(|attempt| attempt.arrival).max();
    latest.retain(|attempt| Some(attempt.arrival) == arrival);
    let Some(first) = latest.first() else {
        let absences = attempts.iter().filter_map(|attempt| Some((attempt.work.as_ref().err()?, attempt.arrival)));
        let telling = absences.max_by_key(|(absence, arrival)| (!absence.remedy.is_empty(), *arrival));
        return Err(telling.map_or(NoSubmission::NOTHING, |(absence, _)| absence.clone()));
    };
    let programs = latest.iter().map(|it| it.work.as_ref().map_err(Clone::clone)).collect::<Result<Vec<_>, _>>()?;
    if programs.iter().any(|other| other.content != programs[0].content) {
        let message = format!("it came under several names: {}", text::list(programs.iter().map(|it| &it.name)));
        let remedy = "name the right one in the `file` column of --overrides, or say whose the other is with --rename";
        return Err(NoSubmission::new(Status::Ambiguous, message, remedy));
    }
    Ok((first, programs[0]))
}
