//! Reads a roster: the gradebook that a course site exports, or a plain list of students.

mod layouts;
mod matching;

use std::path::Path;

use self::layouts::{GradeColumn, Layout};
pub use self::matching::Pairing;
use super::sheet::{Sheet, letters_and_digits, number_in};
use crate::base::{Diagnostic, Diagnostics, Result, text};
use crate::model::Site;

pub struct Roster {
    pub sheet: Sheet,
    /// `None` for a plain list.
    pub site: Option<Site>,
    pub people: Vec<Person>,
    pub column: usize,
    /// What the assignment is worth on the site. Without it, the points are written as they are.
    pub maximum: Option<f64>,
}

pub struct Person {
    /// An index into the sheet's `rows`.
    pub row: usize,
    pub name: String,
    /// The first is the id that the site also puts into the names of downloaded files.
    pub ids: Vec<String>,
    pub minutes_late: Option<u64>,
    /// Whether the roster itself says that the person has handed something in.
    pub has_submitted: bool,
}

impl Roster {
    /// `asked_column` is the value of `--column`. Without it, a column whose title is one of the `assignment_names` is
    /// preferred.
    pub fn read(
        file: &Path,
        asked_column: Option<&str>,
        assignment_names: &[String],
        diagnostics: &Diagnostics,
    ) -> Result<Self> {
        let mut sheet = Sheet::read(file, |rows| layouts::recognise(&rows[0].cells, &rows[1..]).is_some())?;
        let Layout { site, people, mut columns } =
            layouts::recognise(&sheet.header, &sheet.rows).unwrap_or_else(|| layouts::without_a_header(&sheet.rows));
        if people.is_empty() {
            let help = "give the gradebook that the course site exports as CSV, or a list with a student on each line";
            return Err(Diagnostic::error("this roster has no students").in_file(file).help(help).into());
        }
        let is_a_new_title =
            asked_column.is_some_and(|asked| !columns.iter().any(|column| column.is_called(asked, &sheet)));
        if site.is_none() && (columns.is_empty() || is_a_new_title) {
            columns = vec![append_column(&mut sheet, asked_column.unwrap_or("grade"))];
        }
        let chosen = choose_column(&sheet, &people, columns, asked_column, assignment_names, diagnostics)?;
        if site.is_some() && chosen.maximum.is_none() {
            let message = format!(
                "this roster does not say how many points `{}` is worth, so the grades are not scaled",
                chosen.title
            );
            diagnostics.push(Diagnostic::warning(message).in_file(file).urgent());
        }
        Ok(Self { sheet, site, people, column: chosen.index, maximum: chosen.maximum })
    }

    pub fn column_title(&self) -> &str {
        self.sheet.header.get(self.column).map_or("grade", String::as_str)
    }
}

impl GradeColumn {
    fn is_called(&self, name: &str, sheet: &Sheet) -> bool {
        let name = letters_and_digits(name);
        !name.is_empty()
            && [&self.title, &self.id, &sheet.header[self.index]].into_iter().any(|own| letters_and_digits(own) == name)
    }
}

fn append_column(sheet: &mut Sheet, title: &str) -> GradeColumn {
    if sheet.header.is_empty() {
        sheet.header.push("student".to_owned());
        sheet.header.resize(sheet.rows[0].cells.len(), String::new());
    }
    sheet.header.push(title.to_owned());
    sheet.rows.iter_mut().for_each(|row| row.cells.push(String::new()));
    GradeColumn::new(sheet.header.len() - 1, title, None)
}

fn choose_column(
    sheet: &Sheet,
    people: &[Person],
    mut columns: Vec<GradeColumn>,
    asked: Option<&str>,
    assignment_names: &[String],
    diagnostics: &Diagnostics,
) -> Result<GradeColumn> {
    let all_titles = text::list(columns.iter().map(|column| format!("`{}`", sheet.header[column.index])));
    let refuse = |message: String, help: &str| Err(Diagnostic::error(message).in_file(&sheet.file).help(help).into());
    if columns.is_empty() {
        let help = "create the assignment on the site, with a number of points, and export the gradebook again";
        return refuse("this roster has no column for an assignment's points".to_owned(), help);
    }
    let has_a_name = |column: &GradeColumn| assignment_names.iter().any(|name| column.is_called(name, sheet));
    let is_empty =
        |column: &GradeColumn| people.iter().all(|it| number_in(&sheet.rows[it.row].cells[column.index]).is_none());
    if let Some(asked) = asked {
        let has_a_match = columns.iter().any(|column| column.is_called(asked, sheet));
        let has_in_title = |column: &GradeColumn| {
            !crate::load::naming::mentions(&text::fold(&column.title), &[vec![asked.to_owned()]]).is_empty()
        };
        columns.retain(|column| if has_a_match { column.is_called(asked, sheet) } else { has_in_title(column) });
    } else if columns.iter().any(has_a_name) {
        columns.retain(has_a_name);
    } else if columns.len() > 1 && columns.iter().filter(|column| is_empty(column)).count() == 1 {
        columns.retain(is_empty);
        let message =
            format!("the grades go into `{}`, because it is the only column that has none yet", columns[0].title);
        diagnostics
            .push(Diagnostic::warning(message).in_file(&sheet.file).help("for another one, pass --column").urgent());
    }
    let message = match columns.len() {
        0 => format!("no column is called `{}`: there are {all_titles}", asked.unwrap_or_default()),
        1 => return Ok(columns.remove(0)),
        _ => format!("several columns could be meant: {all_titles}"),
    };
    refuse(message, "choose one with --column TITLE")
}
