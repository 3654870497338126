//! Finds the students whom the teacher means by a name or an id, in the overrides or after `--only`.

use std::collections::HashMap;

use super::identity::Identity;
use super::name_index::NameIndex;
use crate::base::text;

pub struct Directory<'a> {
    students: &'a [Identity],
    by_own_name: HashMap<&'a str, usize>,
    aliases: NameIndex,
    teams: HashMap<String, Vec<usize>>,
}

impl<'a> Directory<'a> {
    pub fn of(students: &'a [Identity]) -> Self {
        let mut directory =
            Self { students, by_own_name: HashMap::new(), aliases: NameIndex::default(), teams: HashMap::new() };
        for (position, student) in students.iter().enumerate() {
            directory.by_own_name.insert(&student.name, position);
            for alias in &student.aliases {
                directory.aliases.add_name(position, &alias.name);
                directory.aliases.add_name(position, &format!("{} ({})", alias.name, alias.account.id));
                [&alias.account.id, &alias.account.email]
                    .into_iter()
                    .for_each(|id| directory.aliases.add_id(position, id));
            }
            if !student.account.team.is_empty() {
                directory.teams.entry(text::fold(&student.account.team)).or_default().push(position);
            }
        }
        directory
    }

    /// Returns the position of one student, or those of a team's members.
    pub fn find(&self, wanted: &str) -> Result<Vec<usize>, String> {
        if let Some(&position) = self.by_own_name.get(wanted) {
            return Ok(vec![position]);
        } else if let Some(members) = self.teams.get(&text::fold(wanted)) {
            return Ok(members.clone());
        }
        let found = Some(self.aliases.with_id(wanted)).filter(|found| !found.is_empty());
        match &found.unwrap_or_else(|| self.aliases.with_name(wanted))[..] {
            [position] => Ok(vec![*position]),
            [] => Err(match text::closest(wanted, self.students.iter().map(|student| &*student.name)) {
                Some(closest) => format!("no student has the name or id `{wanted}`; did you mean `{closest}`?"),
                None => format!("no student has the name or id `{wanted}`"),
            }),
            several => {
                let names = text::list(several.iter().map(|&at| &self.students[at].name));
                Err(format!("`{wanted}` could be any of {names}"))
            }
        }
    }
}
