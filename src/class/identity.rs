//! Works out which senders are one student, whatever name each download or the roster gives.

use std::collections::{HashMap, HashSet};

use super::assignment::Assignment;
use super::kept::Attempt;
use super::name_index::{NameIndex, plain_id, words_of};
use super::roster::{Claim, Roster};
use super::student::Sender;
use crate::base::{Diagnostic, Result, text};
use crate::model::{Account, Site};

pub struct Identity {
    pub name: String,
    pub account: Account,
    /// The position in the roster.
    pub person: Option<usize>,
    /// Everyone whose work counts for this student.
    pub senders: Vec<Sender>,
    /// The names and ids by which the teacher may call this student.
    pub aliases: Vec<Sender>,
}

pub struct Identities {
    /// In natural order of name.
    pub students: Vec<Identity>,
    /// Senders whose work may also be that of someone in the roster who seems to have none.
    pub in_doubt: Vec<Sender>,
    /// Those among them who may be a group on Canvas.
    pub possible_teams: Vec<String>,
    /// Pairs of names that only their likeness has joined, each as `A = B`.
    pub respelled: Vec<String>,
}

impl Sender {
    /// Whether the teacher means this sender by a word of `--rename` or `--leave-out`.
    pub fn is_called(&self, word: &str) -> bool {
        let (word, id) = (text::fold(word.trim()), &self.account.id);
        [&self.name, &format!("{} ({id})", self.name), id].into_iter().any(|own| text::fold(own) == word)
    }

    fn renamed_by(&self, assignment: &Assignment) -> Self {
        let renamings = || assignment.rename.iter().map(|renaming| &renaming.0);
        // The exact spelling goes first, since `ann` and `Ann` may be two people.
        match renamings().find(|it| it.from == self.name).or_else(|| renamings().find(|it| self.is_called(&it.from))) {
            Some(renaming) => Self { name: renaming.to.clone(), account: Account::default() },
            None => self.clone(),
        }
    }
}

impl Identities {
    pub fn of(attempts: &[Attempt], assignment: &Assignment, roster: Option<&Roster>) -> Result<Self> {
        let is_left_out = |sender: &Sender| assignment.leave_out.iter().any(|word| sender.is_called(&word.0));
        let mut seen = HashSet::new();
        let mut in_order: Vec<&Attempt> = attempts.iter().collect();
        in_order
            .sort_by_key(|attempt| (attempt.sender.account.id.is_empty(), attempt.download.is_none(), attempt.arrival));
        let senders: Vec<&Sender> =
            in_order.iter().map(|it| &it.sender).filter(|it| seen.insert(*it) && !is_left_out(it)).collect();
        let renamed: Vec<Sender> = senders.iter().map(|sender| sender.renamed_by(assignment)).collect();
        roster.into_iter().try_for_each(|roster| check_renamed_namesakes(attempts, assignment, roster))?;
        let claims = match roster {
            Some(roster) => roster.claims_of(&renamed.iter().collect::<Vec<_>>())?,
            None => senders.iter().map(|_| Claim::Unknown).collect(),
        };
        let mut gathering = Gathering::new(attempts, roster);
        let (mut in_doubt, mut possible_teams, mut respelled) = (Vec::new(), Vec::new(), Vec::new());
        let all =
            || senders.iter().zip(&renamed).zip(&claims).map(|((sender, renamed), claim)| (*sender, renamed, claim));
        for (sender, renamed, claim) in all() {
            for &person in claim.people() {
                match claim {
                    Claim::Team(team) => gathering.add_team(person, sender, &team.name),
                    _ => gathering.add(person, sender, renamed),
                }
            }
            if matches!(claim, Claim::PersonOrTeam(_)) {
                possible_teams.push(sender.name.clone());
                in_doubt.push(sender.clone());
            }
        }
        for (sender, renamed, claim) in all().filter(|(.., claim)| claim.people().is_empty()) {
            let student = gathering
                .find(sender, renamed, matches!(claim, Claim::Unknown))
                .unwrap_or_else(|| gathering.add_student(renamed));
            gathering.add(student, sender, renamed);
            let name = &gathering.students[student].name;
            if roster.is_none()
                && renamed.account.id.is_empty()
                && sender == renamed
                && words_of(name) != words_of(&sender.name)
            {
                respelled.push(format!("{} = {name}", sender.name));
            }
            if roster.is_some() && claim.leaves_doubt() && gathering.students[student].person.is_none() {
                in_doubt.push(sender.clone());
            }
        }
        let mut students = gathering.students;
        students.retain(|it| !is_left_out(&Sender { name: it.name.clone(), account: it.account.clone() }));
        // Whoever is left out under a download's name must not get 0 under the roster's.
        let left_out: Vec<&Sender> = seen.into_iter().filter(|sender| is_left_out(sender)).collect();
        let claims = roster.and_then(|roster| roster.claims_of(&left_out).ok()).unwrap_or_default();
        students.retain(|it| {
            !it.senders.is_empty() || !claims.iter().flat_map(Claim::people).any(|&person| Some(person) == it.person)
        });
        tell_namesakes_apart(&mut students);
        students.sort_by(|a, b| text::natural_order(&a.name, &b.name));
        Ok(Self { students, in_doubt, possible_teams, respelled })
    }
}

/// `--rename` can say which of two namesakes one folder is from, but the next of that name may be the other's.
fn check_renamed_namesakes(attempts: &[Attempt], assignment: &Assignment, roster: &Roster) -> Result<()> {
    for name in assignment.rename.iter().map(|renaming| &renaming.0.from).filter(|name| roster.has_several_called(name))
    {
        let own =
            attempts.iter().filter(|it| it.is_real() && it.sender.account.id.is_empty() && it.sender.is_called(name));
        if own.map(|attempt| &attempt.download).collect::<HashSet<_>>().len() > 1 {
            let error = Diagnostic::error(format!(
                "several students are called `{name}`, and several downloads have that name"
            ));
            return Err(error.help("in the new download, name the folder after the student's id").into());
        }
    }
    Ok(())
}

/// The roster's people come first among the students, in its order.
struct Gathering<'a> {
    students: Vec<Identity>,
    /// Of the senders that have been added.
    index: NameIndex,
    by_account: HashMap<(Option<Site>, String), usize>,
    /// The arrival and the problem of each sender's attempts.
    attempts: HashMap<&'a Sender, Vec<(usize, &'a str)>>,
}

impl<'a> Gathering<'a> {
    fn new(attempts: &'a [Attempt], roster: Option<&Roster>) -> Self {
        let mut by_sender = HashMap::<_, Vec<_>>::new();
        for attempt in attempts.iter().filter(|attempt| attempt.is_real()) {
            by_sender.entry(&attempt.sender).or_default().push((attempt.arrival, &*attempt.problem));
        }
        let site = roster.and_then(|roster| roster.site);
        let of_person = |(position, person): (usize, &super::roster::Person)| {
            let account = |id: &String| Account { site, id: id.clone(), ..Account::default() };
            let ids = person.ids.iter().cloned().chain([String::new()]);
            Identity {
                name: person.name.clone(),
                account: Account {
                    roster_key: person.key().to_owned(),
                    ..person.ids.first().map(account).unwrap_or_default()
                },
                person: Some(position),
                senders: Vec::new(),
                aliases: ids.map(|id| Sender { name: person.name.clone(), account: account(&id) }).collect(),
            }
        };
        let students = roster.iter().flat_map(|roster| &roster.people).enumerate().map(of_person).collect();
        Self { students, index: NameIndex::default(), by_account: HashMap::new(), attempts: by_sender }
    }

    fn add_student(&mut self, sender: &Sender) -> usize {
        let (name, account) = (sender.name.clone(), sender.account.clone());
        self.students.push(Identity { name, account, person: None, senders: Vec::new(), aliases: Vec::new() });
        self.students.len() - 1
    }

    fn add(&mut self, position: usize, sender: &Sender, renamed: &Sender) {
        let student = &mut self.students[position];
        if !sender.account.id.is_empty() && student.senders.iter().all(|other| other.account.id.is_empty()) {
            student.account = Account { roster_key: student.account.roster_key.clone(), ..sender.account.clone() };
        }
        student.senders.push(sender.clone());
        student.aliases.extend([sender.clone(), renamed.clone()]);
        self.index.add_name(position, &renamed.name);
        [&renamed.account.id, &renamed.account.email].into_iter().for_each(|id| self.index.add_id(position, id));
        if !renamed.account.id.is_empty() {
            self.by_account.insert((renamed.account.site, plain_id(&renamed.account.id)), position);
        }
    }

    fn add_team(&mut self, position: usize, sender: &Sender, team: &str) {
        let Identity { name, account, senders, .. } = &mut self.students[position];
        senders.push(sender.clone());
        account.team = team.to_owned();
        // Moodle takes feedback for each member, and none for the team.
        if account.site == Some(Site::Moodle) {
            account.moodle_folder =
                format!("{}_{}_assignsubmission_file_", name.replace(['_', '/', '\\'], " "), account.id);
        }
    }

    /// Returns the student who has this sender's account or, if a name is enough, is the only one of that name.
    fn find(&self, sender: &Sender, renamed: &Sender, takes_a_name: bool) -> Option<usize> {
        let Sender { name, account } = renamed;
        if let Some(&known) = self.by_account.get(&(account.site, plain_id(&account.id))) {
            return Some(known).filter(|&known| takes_a_name || self.students[known].person.is_none());
        }
        let own = self.attempts.get(sender).map_or(&[][..], Vec::as_slice);
        let is_someone_else = |other: &Sender| {
            let has_another_account =
                !account.id.is_empty() && !other.account.id.is_empty() && other.account.site == account.site;
            // Nobody hands in the same problem twice in one download, under two spellings.
            let came_with_it = || self.attempts.get(other).is_some_and(|all| all.iter().any(|it| own.contains(it)));
            has_another_account || (sender == renamed && came_with_it())
        };
        let found = Some(self.index.with_id(name))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| self.index.with_name(name));
        match found[..] {
            [only] if takes_a_name && !self.students[only].senders.iter().any(is_someone_else) => Some(only),
            _ => None,
        }
    }
}

/// Adds the id to a name that several students have, or failing that a number.
fn tell_namesakes_apart(students: &mut [Identity]) {
    let mut counts = HashMap::<String, usize>::new();
    students.iter().for_each(|student| *counts.entry(student.name.clone()).or_default() += 1);
    let mut taken = HashSet::new();
    for Identity { name, account, .. } in students {
        if counts[name] > 1 && !account.id.is_empty() {
            *name = format!("{name} ({})", account.id);
        }
        let mut spellings = (1..).map(|number| if number == 1 { name.clone() } else { format!("{name} ({number})") });
        *name = spellings.find(|spelling| taken.insert(spelling.clone())).expect("the numbers do not run out");
    }
}
