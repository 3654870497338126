//! Pairs the people of a roster with the students who handed in work, where neither side could be anyone else.

use super::Roster;
use crate::base::{Diagnostic, Result, text};
use crate::class::name_index::{NameIndex, plain_id, words_of};
use crate::model::{Account, Site};

/// Which student one person of the roster is. Students are given by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
            let handed_in = text::list(students.iter().take(3).map(|it| it.0));
            let listed = text::list(self.people.iter().take(3).map(|it| &it.name));
            let message = format!(
                "none of the students who handed in work, such as {handed_in}, is in this roster, which has {listed}"
            );
            let help = "export the roster from the same course and assignment; an anonymous download cannot be matched";
            return Err(Diagnostic::error(message).in_file(&self.sheet.file).help(help).into());
        }
        let listed_names: Vec<Spelling> = self.people.iter().map(|person| Spelling::of(&person.name)).collect();
        for (student, &(name, account)) in students.iter().enumerate().filter(|(at, _)| candidates[*at].is_empty()) {
            let (name, must_be_whole) = (Spelling::of(name), shares_ids(account));
            for (listed, pairing) in listed_names.iter().zip(&mut pairings) {
                // Where the ids can be compared, only the very same name is a reason for doubt.
                if *pairing == Pairing::Absent && name.resembles(listed, must_be_whole) {
                    *pairing = Pairing::MayBe(student);
                }
            }
        }
        Ok(pairings)
    }
}

/// Names are alike if their Jaro-Winkler similarity is over this.
const ALIKE: f64 = 0.85;

/// A name in the forms that comparing needs. Every name that is left over is compared with every other, so counting
/// letters has to rule out nearly all pairs at once.
struct Spelling {
    words: Vec<String>,
    joined: String,
    sorted: String,
    length: usize,
    /// Counts of the characters, of which several share each place.
    counts: [u8; 64],
    /// A bit for each place with a count.
    present: u64,
}

impl Spelling {
    fn of(name: &str) -> Self {
        let mut words = words_of(name);
        let joined = words.concat();
        let (mut counts, mut present) = ([0_u8; 64], 0);
        for place in joined.chars().map(|character| (character as usize + character as usize / 64 * 32) % 64) {
            counts[place] = counts[place].saturating_add(1);
            present |= 1 << place;
        }
        words.sort();
        Self { length: joined.chars().count(), joined, sorted: words.concat(), words, counts, present }
    }

    /// Returns whether two names could be those of one person: all the words of one are in the other, or they differ by
    /// a slip of the keyboard.
    fn resembles(&self, other: &Self, must_be_whole: bool) -> bool {
        let has_the_words = || self.is_within(other) || other.is_within(self);
        if must_be_whole {
            return self.joined.len() == other.joined.len() && has_the_words();
        }
        has_the_words() || (self.may_be_alike(other) && strsim::jaro_winkler(&self.sorted, &other.sorted) > ALIKE)
    }

    fn is_within(&self, other: &Self) -> bool {
        self.present & !other.present == 0
            && self.length > 0
            && self.words.iter().all(|word| other.joined.contains(word))
    }

    /// Computes the similarity that the names would have if all the characters that they share were in order.
    fn may_be_alike(&self, other: &Self) -> bool {
        let shared = self.counts.iter().zip(&other.counts).map(|(a, b)| u16::from(*a.min(b))).sum::<u16>() as f64;
        let jaro = (shared / self.length as f64 + shared / other.length as f64 + 1.0) / 3.0;
        let prefix = self.sorted.bytes().zip(other.sorted.bytes()).take(4).take_while(|(a, b)| a == b).count();
        jaro + 0.1 * prefix as f64 * (1.0 - jaro) > ALIKE
    }
}
