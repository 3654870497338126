//! Says whose some work is. That takes the site's own id, or a name that could be nobody else's.

use std::collections::{BTreeMap, HashMap};

use super::Roster;
use super::teams::Team;
use crate::base::{Diagnostic, Result, text};
use crate::class::name_index::{plain_id, words_of};
use crate::class::student::Sender;
use crate::model::{Account, Site};

/// A word of a folder's name is tried as an id if it has this many digits.
const DIGITS_OF_AN_ID: usize = 4;

/// People are given by their positions in the roster.
pub enum Claim<'a> {
    Person(usize),
    /// Canvas names a group's files after the group, with the id of one member. The others are not known.
    PersonOrTeam(usize),
    Team(&'a Team),
    /// It fits several people, or its id and its name disagree.
    Unclear,
    /// It fits nobody, but may be someone's under another name.
    Unknown,
    /// The site's own id shows that it is from nobody in the roster.
    Stranger,
}

impl Claim<'_> {
    pub fn people(&self) -> &[usize] {
        match self {
            Self::Person(person) | Self::PersonOrTeam(person) => std::slice::from_ref(person),
            Self::Team(team) => &team.members,
            Self::Unclear | Self::Unknown | Self::Stranger => &[],
        }
    }

    /// Whether the work may also be that of someone who seems to have handed in nothing.
    pub fn leaves_doubt(&self) -> bool {
        matches!(self, Self::PersonOrTeam(_) | Self::Unclear | Self::Unknown)
    }
}

impl Roster {
    /// Returns a claim for each sender. Fails if none is in the roster, which means that it is the wrong one.
    pub fn claims_of(&self, senders: &[&Sender]) -> Result<Vec<Claim<'_>>> {
        let prefix = if self.has_github_names { self.prefix_of_clones(senders) } else { "" };
        let mut claims: Vec<Claim<'_>> = senders.iter().map(|sender| self.claim_of(sender, prefix)).collect();
        // Two accounts on one site are two people, so a name that fits both settles nothing.
        let mut accounts = HashMap::<(usize, Site), Vec<usize>>::new();
        for (position, (sender, claim)) in senders.iter().zip(&claims).enumerate() {
            if let (Claim::Person(person), Some(site)) = (claim, sender.account.site) {
                accounts.entry((*person, site)).or_default().push(position);
            }
        }
        let id_of = |position: usize| plain_id(&senders[position].account.id);
        for rivals in accounts.into_values().filter(|all| all.iter().any(|&other| id_of(other) != id_of(all[0]))) {
            rivals.into_iter().for_each(|position| claims[position] = Claim::Unclear);
        }
        if !claims.is_empty() && claims.iter().all(|claim| matches!(claim, Claim::Unknown | Claim::Stranger)) {
            let handed_in = text::list(senders.iter().take(3).map(|sender| &sender.name));
            let listed = text::list(self.people.iter().take(3).map(|person| &person.name));
            let message = format!(
                "none of the students who handed in work, such as {handed_in}, is in this roster, which has {listed}"
            );
            let help = "export the roster from the same course and assignment, or say who is who with --rename \
                        \"NAME=STUDENT\"; an anonymous download cannot be matched";
            return Err(Diagnostic::error(message).in_file(&self.sheet.file).help(help).into());
        }
        let with_team = |claim| match claim {
            Claim::Person(person) | Claim::PersonOrTeam(person) if self.teams.are_listed() => {
                self.teams.of(person).map_or(Claim::Person(person), Claim::Team)
            }
            other => other,
        };
        Ok(claims.into_iter().map(with_team).collect())
    }

    fn claim_of(&self, Sender { name, account }: &Sender, prefix: &str) -> Claim<'_> {
        // The number in Brightspace's file names is not in its gradebook.
        let shares_ids = account.site.is_some() && account.site == self.site && self.site != Some(Site::Brightspace);
        let team = match self.teams.called(name)[..] {
            [] => None,
            [only] => Some(Claim::Team(only)),
            _ => Some(Claim::Unclear),
        };
        if !shares_ids {
            let by_name = self.claim_by_name(name.strip_prefix(prefix).unwrap_or(name), account);
            return if matches!(by_name, Claim::Unknown) { team.unwrap_or(by_name) } else { by_name };
        }
        let mut by_id = self.index.with_id(&account.id).into_iter();
        let person = by_id.find(|&person| plain_id(&self.people[person].ids[0]) == plain_id(&account.id));
        let listed_name = person.map_or("", |person| &self.people[person].name);
        let (words, listed) = (words_of(name), words_of(listed_name));
        let is_anothers_name =
            |person: usize| words != listed && self.index.with_name(name).iter().any(|&other| other != person);
        match (person, self.site) {
            // The number of a team's folder is the group's, and may be some participant's too.
            (_, Some(Site::Moodle)) if words != listed && team.is_some() => team.unwrap_or(Claim::Unclear),
            (Some(person), Some(Site::Moodle)) if !share_a_word(&words, &listed) || is_anothers_name(person) => {
                Claim::Unclear
            }
            (Some(person), Some(Site::Canvas)) if !is_made_of(&words.concat(), listed_name) => {
                Claim::PersonOrTeam(person)
            }
            (Some(person), _) => Claim::Person(person),
            (None, Some(Site::Moodle)) => Claim::Unknown,
            (None, _) if self.index.with_name(name).is_empty() => team.unwrap_or(Claim::Stranger),
            (None, _) => Claim::Unclear,
        }
    }

    fn claim_by_name(&self, name: &str, account: &Account) -> Claim<'_> {
        let index = &self.index;
        // A folder may be called `20261234_kim`.
        let is_an_id = |word: &String| plain_id(word).bytes().filter(u8::is_ascii_digit).count() >= DIGITS_OF_AN_ID;
        let (numbers, words): (Vec<String>, Vec<String>) = words_of(name).into_iter().partition(is_an_id);
        let mut by_name = index.with_name(name);
        let mut by_id = [index.with_id(&account.email), index.with_id(name)].concat();
        if by_name.is_empty() && by_id.is_empty() {
            by_id.extend(numbers.iter().flat_map(|number| index.with_id(number)));
            by_name.extend(index.with_name(&words.join(" ")).into_iter().filter(|_| !by_id.is_empty()));
        }
        // These sites number their users for themselves, so the same number in another list is a coincidence.
        if !matches!(account.site, Some(Site::Canvas | Site::Moodle | Site::Brightspace)) {
            by_id.extend(index.with_id(&account.id));
        } else if by_name.len() > 1 && self.site.is_none() {
            by_id.extend(index.with_id(&account.id).into_iter().filter(|person| by_name.contains(person)));
        }
        by_id.sort_unstable();
        by_id.dedup();
        let by_both: Vec<usize> = by_id.iter().copied().filter(|person| by_name.contains(person)).collect();
        match (&by_id[..], &by_name[..], &by_both[..]) {
            ([], [], _) => Claim::Unknown,
            ([person], [], _) | ([], [person], _) | ([person], _, [_]) => Claim::Person(*person),
            _ => Claim::Unclear,
        }
    }

    /// GitHub Classroom calls a clone `ASSIGNMENT-USER`, and both parts may have dashes. Returns the start that leaves
    /// the most known users.
    fn prefix_of_clones<'s>(&self, senders: &[&'s Sender]) -> &'s str {
        let mut votes = BTreeMap::<&str, usize>::new();
        for Sender { name, .. } in senders {
            let splits = name.match_indices('-').map(|(at, _)| name.split_at(at + 1));
            for (prefix, _) in splits.filter(|(_, user)| !self.index.with_id(user).is_empty()) {
                *votes.entry(prefix).or_default() += usize::from(!self.has_name_or_id(name));
            }
        }
        votes
            .into_iter()
            .filter(|(_, votes)| *votes > 0)
            .rev()
            .max_by_key(|(_, votes)| *votes)
            .map_or("", |(prefix, _)| prefix)
    }
}

/// Korean and Chinese names are written with and without spaces.
fn share_a_word(a: &[String], b: &[String]) -> bool {
    a.concat() == b.concat() || a.iter().any(|word| b.contains(word))
}

/// Whether `joined` is some of the name's words run together. Canvas may have dropped the letters that are not ASCII.
fn is_made_of(joined: &str, name: &str) -> bool {
    [words_of(name), words_of(&name.replace(|c: char| !c.is_ascii(), ""))].into_iter().any(|mut words| {
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        words.iter().fold(joined.to_owned(), |rest, word| rest.replacen(word, "", 1)).is_empty()
    })
}
