//! Writes CSV tables for spreadsheets.

use std::io::{self, Write};

use super::Report;
use crate::base::text;
use crate::base::units::show_score;
use crate::events::json::millis;
use crate::model::{Status, TestResult};

const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Writes a row for each test of each submission, or a single row for a submission that reached no test.
pub fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut table = CsvTable::new(out)?;
    let submission_titles = ["student", "problem", "submission", "language", "verdict", "score", "max_score"];
    let test_titles = ["test", "test_verdict", "cpu_ms", "wall_ms", "memory_kib", "message"];
    table.row(&[&submission_titles[..], &test_titles[..]].concat())?;
    for result in report.results.iter() {
        let result = result?;
        let student = result.author.as_ref().map_or("", |author| &author.student);
        let status = result.author.as_ref().map_or(Status::Unjudged, |author| author.status);
        let score = result.grade().map_or(missing_score(status).to_owned(), show_score);
        let max_score = show_score(result.max_score);
        let submission_cells =
            [student, &result.problem, &result.submission, &result.language, result.verdict.code(), &score, &max_score];
        let has_details = |test: &TestResult| test.usage.is_some() || !test.message.is_empty();
        if !result.tests.iter().any(has_details) {
            table.row(&[&submission_cells[..], &[""; 5], &[&result.message]].concat())?;
            continue;
        }
        for test in &result.tests {
            let usage = test.usage.map(|usage| [millis(usage.cpu), millis(usage.wall), usage.memory.in_kib().into()]);
            let [cpu, wall, memory] = usage.map(|usage| usage.map(|figure| figure.to_string())).unwrap_or_default();
            let test_cells: [&str; 6] = [&test.name, test.verdict.code(), &cpu, &wall, &memory, &test.message];
            table.row(&[&submission_cells[..], &test_cells[..]].concat())?;
        }
    }
    table.flush()
}

/// Returns what stands in the place of a score that is not there yet. An empty cell would be added up as 0.
pub fn missing_score(status: Status) -> &'static str {
    if status == Status::Unjudged { "JE" } else { "?" }
}

pub struct CsvTable<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> CsvTable<'a> {
    pub fn new(out: &'a mut dyn Write) -> io::Result<Self> {
        // Excel reads a file as UTF-8 only if it starts with a byte-order mark.
        out.write_all("\u{feff}".as_bytes())?;
        Ok(Self(csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out)))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    pub fn row(&mut self, cells: &[impl AsRef<str>]) -> io::Result<()> {
        Ok(self.0.write_record(cells.iter().map(|cell| safe_cell(cell.as_ref())))?)
    }
}

fn safe_cell(cell: &str) -> String {
    without_formulas(&text::clip(&text::escape(cell), 2000))
}

/// Puts `'` before anything that a spreadsheet would run as a formula. Where the comma is the decimal sign, a
/// spreadsheet starts a new cell at each `;`, so the text after each is guarded too.
pub fn without_formulas(cell: &str) -> String {
    let guarded = |part: &str| {
        let is_formula = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_SIGNS);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    cell.split(';').map(guarded).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_starts_a_formula() {
        for (cell, written) in [
            ("=1+1", "'=1+1"),
            (" @x", "' @x"),
            ("a;\"-2", "a;'\"-2"),
            ("\t=1", "\\t=1"),
            ("＝1", "'＝1"),
            ("김-1", "김-1"),
        ] {
            assert_eq!(super::safe_cell(cell), written);
        }
    }
}
