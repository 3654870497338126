//! Chooses the roster's column for the assignment. A column that might belong to something else is never guessed.

use std::path::Path;

use super::layouts::{GradeColumn, Layout};
use crate::base::{Diagnostic, Result, text};
use crate::class::assignment::Assignment;
use crate::class::sheet::{Sheet, column_of, letters_and_digits, number_in};
use crate::model::Site;

const NEW_COLUMN: &str = "grade";
/// A plain list's column with one of these titles is for marks, though not necessarily for this assignment's.
const TITLES_OF_MARKS: [&str; 6] = ["grade", "score", "points", "total", "mark", "marks"];

/// Also returns whether the column was found by its title or its being empty, which may not hold on a later run.
pub fn choose(sheet: &mut Sheet, layout: &Layout, assignment: &Assignment, out: &Path) -> Result<(GradeColumn, bool)> {
    let asked = assignment.column.as_ref().map(|column| &*column.0);
    let refuse = |message: String, help: &str| Err(Diagnostic::error(message).in_file(&sheet.file).help(help).into());
    let is_called = |column: &GradeColumn, name: &str| {
        let name = letters_and_digits(name);
        let own_names = [&column.title, &column.id, &sheet.header[column.index]];
        !name.is_empty() && own_names.into_iter().any(|own| letters_and_digits(own) == name)
    };
    let is_empty = |column: &GradeColumn| sheet.rows.iter().all(|row| number_in(&row.cells[column.index]).is_none());
    let names = asked.map_or_else(|| assignment.own_names(out), |asked| vec![asked.to_owned()]);
    // Moodle's worksheet is that of one assignment.
    let is_a_worksheet = layout.site == Some(Site::Moodle) && asked.is_none();
    let mut fitting: Vec<&GradeColumn> =
        layout.columns.iter().filter(|it| is_a_worksheet || names.iter().any(|name| is_called(it, name))).collect();
    let mut candidates: Vec<&GradeColumn> = layout.columns.iter().collect();
    if layout.site.is_none() && fitting.is_empty() {
        candidates.retain(|it| column_of(std::slice::from_ref(&it.title), &TITLES_OF_MARKS).is_some());
        if asked.is_some() || candidates.is_empty() {
            return Ok((append_column(sheet, asked.unwrap_or(NEW_COLUMN)), false));
        }
        fitting.extend(candidates.iter().filter(|it| is_called(it, NEW_COLUMN) && is_empty(it)));
    }
    let titles =
        |columns: &[&GradeColumn]| text::list(columns.iter().map(|it| format!("`{}`", sheet.header[it.index])));
    let help = match layout.site {
        Some(_) => {
            "name it with --column TITLE; if it is not there, create it on the site and export the gradebook again"
        }
        None => "name it with --column TITLE; a new title adds a column",
    };
    match (&fitting[..], asked) {
        _ if layout.columns.is_empty() => {
            let help = "create the assignment on the site, with a number of points, and export the gradebook again";
            refuse("this roster has no column for an assignment's points".to_owned(), help)
        }
        ([only], _) if layout.site.is_some() && only.maximum.is_none() && assignment.out_of.is_none() => {
            let help = "give them with --out-of POINTS, or choose another column with --column TITLE";
            refuse(format!("this roster does not say how many points {} is worth", titles(&fitting)), help)
        }
        ([only], _) => Ok(((*only).clone(), asked.is_none() && !is_a_worksheet)),
        ([], Some(asked)) => {
            refuse(format!("no column is called `{asked}`; the roster has {}", titles(&candidates)), help)
        }
        ([], None) => {
            refuse(format!("which column is this assignment's? The roster has {}", titles(&candidates)), help)
        }
        _ => refuse(
            format!("several columns could be meant: {}", titles(&fitting)),
            "name one in full with --column TITLE",
        ),
    }
}

fn append_column(sheet: &mut Sheet, title: &str) -> GradeColumn {
    sheet.header.resize(sheet.rows[0].cells.len(), String::new());
    sheet.header.push(title.to_owned());
    sheet.rows.iter_mut().for_each(|row| row.cells.push(String::new()));
    GradeColumn::new(sheet.header.len() - 1, title, None)
}
