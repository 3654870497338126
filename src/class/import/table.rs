//! Writes the rows of `import.csv`. A site stores whatever the file has, so it gets only the columns that say who a
//! student is, and the assignment's.

use std::io;

use crate::class::roster::Roster;
use crate::class::sheet::number_in;
use crate::report::csv::without_formulas;

pub struct ImportTable<'a> {
    roster: &'a Roster,
    rows: Vec<Vec<String>>,
}

fn is_a_formula(cell: &str) -> bool {
    cell.trim() != "-" && number_in(cell).is_none() && without_formulas(cell) != cell
}

impl<'a> ImportTable<'a> {
    pub fn new(roster: &'a Roster) -> Self {
        let header = roster.import_columns.iter().map(|column| without_formulas(column.title.trim())).collect();
        let mut table = Self { roster, rows: vec![header] };
        if let Some(row) = roster.points_row {
            table.add(row, &roster.sheet.rows[row].cells[roster.column]);
        }
        table
    }

    /// Whether the site could find the student only by a cell that a spreadsheet would run as a formula.
    pub fn cannot_name(&self, row: usize) -> bool {
        let keys = self.roster.import_columns.iter().filter(|column| column.is_a_key).filter_map(|it| it.source);
        keys.into_iter().any(|at| is_a_formula(&self.roster.sheet.rows[row].cells[at]))
    }

    /// Adds the roster's row of this index, with `mark` in the assignment's column.
    pub fn add(&mut self, row: usize, mark: &str) {
        let cells = &self.roster.sheet.rows[row].cells;
        let cell = |source: Option<usize>| match source
            .map_or("", |at| if at == self.roster.column { mark } else { &cells[at] })
        {
            cell if !is_a_formula(cell) => cell.to_owned(),
            // A site would store the apostrophe that guards the cell.
            _ if self.roster.site.is_some() => String::new(),
            cell => without_formulas(cell),
        };
        self.rows.push(self.roster.import_columns.iter().map(|column| cell(column.source)).collect());
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        // Excel needs a byte-order mark, but a site may take it for a part of the first heading.
        let is_for_excel = self.roster.site.is_none() && !self.rows.iter().flatten().all(|cell| cell.is_ascii());
        let start = Vec::from(if is_for_excel { "\u{feff}" } else { "" });
        let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(start);
        self.rows.iter().try_for_each(|row| table.write_record(row))?;
        table.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
