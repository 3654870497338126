//! Says who works with whom in a group assignment: from a column of Moodle's worksheet, or from the file of `--groups`.

use std::collections::HashMap;
use std::path::Path;

use super::Person;
use crate::base::{Diagnostic, Result};
use crate::class::name_index::{NameIndex, words_of};
use crate::class::sheet::{Sheet, column_of, letters_and_digits};

const TEAM_TITLES: [&str; 4] = ["groupname", "group", "team", "teamname"];
/// The first is the title that Canvas gives to the id which its gradebook calls `ID`.
const ID_TITLES: [&str; 6] = ["canvasuserid", "id", "studentid", "email", "username", "loginid"];
const NAME_TITLES: [&str; 3] = ["student", "name", "fullname"];

pub struct Team {
    pub name: String,
    /// Positions among the roster's people.
    pub members: Vec<usize>,
}

#[derive(Default)]
pub struct Teams {
    teams: Vec<Team>,
    /// A file's name has lost the spaces and signs of the team's, so several teams may share a key.
    by_letters: HashMap<String, Vec<usize>>,
    /// Only `--groups` fills this in. A person's own work then stands for the team.
    by_member: HashMap<usize, usize>,
}

impl Teams {
    /// Each different cell of these columns may be a team's name.
    pub fn in_columns(sheet: &Sheet, people: &[Person], columns: &[usize]) -> Self {
        let mut teams = Self::default();
        for (position, person) in people.iter().enumerate() {
            for name in columns.iter().map(|&column| sheet.rows[person.row].cells[column].trim()) {
                teams.add(name, position);
            }
        }
        teams
    }

    pub fn read(file: &Path, people: &[Person], index: &NameIndex) -> Result<Self> {
        if !file.exists() {
            let help = "give it with --groups FILE, or go on without: --forget groups";
            return Err(Diagnostic::error("there is no such table of groups").in_file(file).help(help).into());
        }
        let sheet = Sheet::read(file, |rows| column_of(&rows[0].cells, &TEAM_TITLES).is_some())?;
        let first_of = |titles: &[&str]| titles.iter().find_map(|title| column_of(&sheet.header, &[title]));
        let (id_column, name_column) = (first_of(&ID_TITLES), first_of(&NAME_TITLES));
        let Some(team_column) = first_of(&TEAM_TITLES).filter(|_| id_column.or(name_column).is_some()) else {
            let help = "give the groups as Canvas exports them, or a table with the columns `student` and `group`";
            return Err(Diagnostic::error("this file lacks the header of a table of groups")
                .in_file(file)
                .help(help)
                .into());
        };
        let (mut teams, mut spellings) = (Self::default(), HashMap::new());
        for row in sheet.rows.iter().filter(|row| !row.cells[team_column].trim().is_empty()) {
            let [id, name] = [id_column, name_column].map(|column| column.map_or("", |at| row.cells[at].trim()));
            let mut by_id = index.with_id(id);
            if by_id.len() > 1 {
                by_id.retain(|&position| people[position].key() == id);
            }
            let ways = [by_id, index.with_name(name), index.with_id(name)];
            let who = if name.is_empty() { id } else { name };
            let [member] = ways.into_iter().find(|found| !found.is_empty()).unwrap_or_default()[..] else {
                let error = sheet.error_in(row, format!("`{who}` is not exactly one student of the roster"));
                return Err(error.help("correct or delete the row").into());
            };
            // A table that is typed may spell one group as `Red` and as `red`.
            let typed = row.cells[team_column].trim();
            let team =
                teams.add(spellings.entry((words_of(typed), letters_and_digits(typed))).or_insert(typed), member);
            if teams.by_member.insert(member, team).is_some_and(|earlier| earlier != team) {
                return Err(sheet.error_in(row, format!("an earlier row puts `{who}` into another group")).into());
            }
        }
        match teams.are_listed() {
            true => Ok(teams),
            false => Err(Diagnostic::error("this table puts nobody into a group").in_file(file).into()),
        }
    }

    fn add(&mut self, name: &str, member: usize) -> usize {
        let namesakes = self.by_letters.entry(words_of(name).concat()).or_default();
        let team = namesakes.iter().copied().find(|&at| self.teams[at].name == name).unwrap_or_else(|| {
            namesakes.push(self.teams.len());
            self.teams.push(Team { name: name.to_owned(), members: Vec::new() });
            self.teams.len() - 1
        });
        if self.teams[team].members.last() != Some(&member) {
            self.teams[team].members.push(member);
        }
        team
    }

    pub fn all(&self) -> impl Iterator<Item = &Team> {
        self.teams.iter()
    }

    pub fn called(&self, name: &str) -> Vec<&Team> {
        let found =
            Some(words_of(name).concat()).filter(|key| !key.is_empty()).and_then(|key| self.by_letters.get(&key));
        let mut found: Vec<&Team> = found.into_iter().flatten().map(|&at| &self.teams[at]).collect();
        if found.iter().any(|team| team.name == name) {
            found.retain(|team| team.name == name);
        }
        found
    }

    pub fn of(&self, person: usize) -> Option<&Team> {
        self.by_member.get(&person).map(|&at| &self.teams[at])
    }

    pub fn are_listed(&self) -> bool {
        !self.by_member.is_empty()
    }
}
