//! Reads a roster: the gradebook that a course site exports, or a plain list of students.
//!
//! `layouts` knows each site's columns, `column` chooses the assignment's, `teams` says who works with whom, and
//! `matching` says whose some work is.

mod column;
mod layouts;
mod matching;
mod teams;

use std::path::Path;

pub use self::layouts::ImportColumn;
use self::layouts::Layout;
pub use self::matching::Claim;
use self::teams::Teams;
use super::assignment::{Assignment, Spelled};
use super::handouts::{GRADES, IMPORT};
use super::name_index::NameIndex;
use super::sheet::Sheet;
use crate::base::{Diagnostic, Result, files};
use crate::model::Site;

/// Blackboard puts one of these into the cell of work that has been handed in or started.
pub const UNGRADED: [&str; 2] = ["needs grading", "in progress"];

pub struct Roster {
    pub sheet: Sheet,
    /// `None` for a plain list.
    pub site: Option<Site>,
    pub people: Vec<Person>,
    /// What the site's importer needs, in its order. The assignment's column is among them.
    pub import_columns: Vec<ImportColumn>,
    /// The index of the row in which Canvas has the points possible.
    pub points_row: Option<usize>,
    pub column: usize,
    /// What the assignment is worth. Without it, the points are written as they are.
    pub maximum: Option<f64>,
    teams: Teams,
    index: NameIndex,
    has_github_names: bool,
}

#[derive(Default)]
pub struct Person {
    /// An index into the sheet's `rows`.
    pub row: usize,
    pub name: String,
    /// The first is the id that the site also puts into the names of downloaded files.
    pub ids: Vec<String>,
    pub minutes_late: Option<u64>,
    /// Whether the person has handed something in, if the roster itself says so.
    pub has_submitted: Option<bool>,
    pub has_an_extension: bool,
}

impl Person {
    /// Returns what stays the same from one export of the roster to the next.
    pub fn key(&self) -> &str {
        self.ids.iter().find(|id| !id.is_empty()).unwrap_or(&self.name)
    }
}

impl Roster {
    /// Returns `None` if the assignment has no roster. A column that is found without `--column` is noted in the
    /// assignment, so that a later export with other columns cannot change it.
    pub fn of(assignment: &mut Assignment, out: &Path) -> Result<Option<Self>> {
        let Some(file) = assignment.roster.clone() else {
            let needs_one = [
                ("column", assignment.column.is_some()),
                ("out-of", assignment.out_of.is_some()),
                ("groups", assignment.groups.is_some()),
            ];
            return match needs_one.into_iter().find(|(_, is_given)| *is_given) {
                Some((flag, _)) => Err(Diagnostic::error(format!("--{flag} needs a --roster"))
                    .help(format!("give one, or --forget {flag}"))
                    .into()),
                None => Ok(None),
            };
        };
        let refuse = |message: &str, help: &str| Err(Diagnostic::error(message).in_file(&file).help(help).into());
        if [IMPORT, GRADES].iter().any(|name| files::is_same_place(&file, &out.join(name))) {
            return refuse(
                "the grader writes this file, so it cannot be the roster",
                "give --roster your site's export",
            );
        } else if !file.exists() {
            return refuse("there is no such roster", "give it with --roster FILE, or go on without: --forget roster");
        }
        let mut sheet = Sheet::read(&file, |rows| layouts::recognise(&rows[0].cells, &rows[1..]).is_some())?;
        let layout =
            layouts::recognise(&sheet.header, &sheet.rows).unwrap_or_else(|| layouts::without_a_header(&sheet.rows));
        if layout.people.is_empty() {
            let help = "give the gradebook that the course site exports as CSV, or a list with a student on each line";
            return refuse("this roster has no students", help);
        }
        let (column, is_to_be_noted) = column::choose(&mut sheet, &layout, assignment, out)?;
        if is_to_be_noted {
            assignment.column = Some(Spelled(sheet.header[column.index].clone()));
        }
        let Layout { site, mut people, before, after, points_row, team_columns, has_github_names, .. } = layout;
        let ours =
            ImportColumn { title: sheet.header[column.index].clone(), source: Some(column.index), is_a_key: false };
        for person in people
            .iter_mut()
            .filter(|it| UNGRADED.contains(&&*sheet.rows[it.row].cells[column.index].trim().to_lowercase()))
        {
            person.has_submitted = Some(true);
        }
        let mut index = NameIndex::default();
        for (position, person) in people.iter().enumerate() {
            index.add_name(position, &person.name);
            person.ids.iter().for_each(|id| index.add_id(position, id));
        }
        let teams = match &assignment.groups {
            Some(file) => Teams::read(file, &people, &index)?,
            None => Teams::in_columns(&sheet, &people, &team_columns),
        };
        Ok(Some(Self {
            import_columns: before.into_iter().chain([ours]).chain(after).collect(),
            column: column.index,
            maximum: assignment.out_of.map(|points| points.0.0).or(column.maximum),
            sheet,
            site,
            people,
            points_row,
            teams,
            index,
            has_github_names,
        }))
    }

    pub fn column_title(&self) -> &str {
        &self.sheet.header[self.column]
    }

    pub fn has_name_or_id(&self, name: &str) -> bool {
        !self.index.with_name(name).is_empty() || !self.index.with_id(name).is_empty()
    }

    pub fn has_several_called(&self, name: &str) -> bool {
        self.index.with_name(name).len() > 1
    }

    /// Returns the members of each team that the site grades as one.
    pub fn teams_graded_together(&self) -> impl Iterator<Item = &[usize]> {
        self.teams.all().filter(|_| self.site == Some(Site::Canvas)).map(|team| &team.members[..])
    }
}
