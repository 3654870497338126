//! This module pairs the people of a roster with the students who handed in work. A pair is made only if neither side
//! could be anyone else.

use super::Roster;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::load::name_index::{NameIndex, plain_id, words_of};
use crate::model::{Account, Site};
use crate::text;

/// A `Pairing` says what has become of one person of the roster. Students are given by their positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pairing {
    Is(usize),
    /// This student, who is paired with nobody, has a similar name. The person must not get 0 for being absent.
    MayBe(usize),
    Absent,
}

impl Roster {
    /// Returns a pairing for each person. Fails if nobody is paired, which means that the roster is the wrong one.
    pub fn pair_with(&self, students: &[(&str, &Account)]) -> Result<Vec<Pairing>> {
        let (mut everything, mut site_ids) = (NameIndex::default(), NameIndex::default());
        for (position, person) in self.people.iter().enumerate() {
            everything.add_name(position, &person.name);
            person.ids.iter().for_each(|id| everything.add_id(position, id));
            person.ids.iter().take(1).for_each(|id| site_ids.add_id(position, id));
        }
        // The number in Brightspace's file names is not in its gradebook, and could be someone else's id there.
        let shares_ids =
            |account: &Account| account.site.is_some_and(|it| Some(it) == self.site && it != Site::Brightspace);
        let candidates = |&(name, account): &(&str, &Account)| -> Vec<usize> {
            if shares_ids(account) {
                return site_ids.with_id(&account.id).to_vec();
            }
            let name = name.trim_end_matches(&format!(" ({})", account.id));
            let (by_name, by_id) = (everything.with_name(name), everything.with_id(&account.id));
            let by_both: Vec<usize> = by_name.iter().copied().filter(|it| by_id.contains(it)).collect();
            // A folder may be called `20261234_kim`.
            let words = words_of(name);
            let numbers = words.iter().filter(|word| plain_id(word).bytes().filter(u8::is_ascii_digit).count() >= 4);
            let by_number: Vec<usize> = numbers.flat_map(|word| everything.with_id(word)).copied().collect();
            let is_a_local_id = matches!(account.site, Some(Site::Canvas | Site::Moodle | Site::Brightspace));
            let (first, second) = if is_a_local_id { (by_name, by_id) } else { (by_id, by_name) };
            let ways =
                [&by_both, everything.with_id(&account.email), everything.with_id(name), first, second, &by_number];
            ways.into_iter().find(|found| !found.is_empty()).unwrap_or_default().to_vec()
        };
        let mut claims = vec![Vec::new(); self.people.len()];
        let candidates: Vec<Vec<usize>> = students.iter().map(candidates).collect();
        for (student, people) in candidates.iter().enumerate() {
            people.iter().for_each(|&person| claims[person].push(student));
        }
        let pairing = |claimants: &Vec<usize>| match claimants[..] {
            [only] if candidates[only].len() == 1 => Pairing::Is(only),
            [first, ..] => Pairing::MayBe(first),
            [] => Pairing::Absent,
        };
        let mut pairings: Vec<Pairing> = claims.iter().map(pairing).collect();
        if pairings.iter().all(|pairing| *pairing == Pairing::Absent) {
            let (handed_in, listed) = (
                text::list(students.iter().take(3).map(|it| it.0)),
                text::list(self.people.iter().take(3).map(|it| &it.name)),
            );
            let message = format!(
                "none of the students who handed in work, such as {handed_in}, is in this roster, which has {listed}"
            );
            let help = "export the roster from the same course and assignment; an anonymous download cannot be matched";
            return Err(Diagnostic::error(message).in_file(&self.sheet.file).help(help).into());
        }
        for (student, &(name, account)) in students.iter().enumerate().filter(|(at, _)| candidates[*at].is_empty()) {
            for (person, pairing) in self.people.iter().zip(&mut pairings) {
                // Where the ids can be compared, only the very same name is a reason for doubt.
                if *pairing == Pairing::Absent && resemble(name, &person.name, shares_ids(account)) {
                    *pairing = Pairing::MayBe(student);
                }
            }
        }
        Ok(pairings)
    }
}

/// Returns whether two names could be those of one person: all the words of one are in the other, or they differ by a
/// slip of the keyboard.
fn resemble(a: &str, b: &str, must_be_whole: bool) -> bool {
    let (a, b) = (words_of(a), words_of(b));
    let is_within = |words: &[String], other: &[String]| {
        !words.is_empty() && words.iter().all(|word| other.concat().contains(word))
    };
    let sorted = |words: &[String]| {
        let mut words = words.to_vec();
        words.sort();
        words.concat()
    };
    match must_be_whole {
        true => a.concat().len() == b.concat().len() && (is_within(&a, &b) || is_within(&b, &a)),
        false => is_within(&a, &b) || is_within(&b, &a) || strsim::jaro_winkler(&sorted(&a), &sorted(&b)) > 0.85,
    }
}
