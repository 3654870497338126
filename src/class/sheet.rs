//! Reads a CSV file as course sites and spreadsheets save it: with commas, semicolons or tabs, with empty rows, and
//! perhaps with a title above the header.

use std::path::{Path, PathBuf};

use crate::base::{Diagnostic, Place, Result, Size, files, text};
use crate::load::toml_file::read_text;

const SIZE_LIMIT: Size = Size::mib(16);
/// The header is looked for among this many rows.
const MAX_TITLE_ROWS: usize = 10;

pub struct Sheet {
    pub file: PathBuf,
    /// Empty if no row was recognised as a header.
    pub header: Vec<String>,
    /// The rows below the header, without the empty ones. All have the same number of cells.
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Sheet {
    /// `is_header` gets the rows from a possible header down. The separator is the one that gives the widest header.
    pub fn read(file: &Path, is_header: impl Fn(&[Row]) -> bool) -> Result<Self> {
        if ["xlsx", "ods", "numbers"].contains(&&*files::extension_of(file)) {
            let error = Diagnostic::error("this is a workbook, which cannot be read");
            return Err(error.in_file(file).help("save it as CSV").into());
        }
        let text = read_text(file, SIZE_LIMIT)?;
        let split_by = |separator: u8| {
            let mut rows = rows_of(&text, separator);
            let header = (0..rows.len().min(MAX_TITLE_ROWS)).find(|&index| is_header(&rows[index..]));
            let header =
                header.and_then(|index| rows.drain(..=index).next_back()).map(|row| row.cells).unwrap_or_default();
            (header, rows, separator)
        };
        // Of equally good separators the last wins. A file that has tabs or semicolons has commas for another reason.
        let separators = [b',', b';', b'\t'].into_iter().filter(|&it| it == b',' || text.contains(char::from(it)));
        let best = separators.map(split_by).max_by_key(|(header, ..)| filled_width(header));
        let (mut header, mut rows, separator) = best.expect("a comma is always tried");
        let width = rows.iter().map(|row| filled_width(&row.cells)).chain([filled_width(&header)]).max().unwrap_or(0);
        if width.saturating_mul(rows.len()) > SIZE_LIMIT.0 as usize {
            let message = format!("this table has more than the limit of {} cells", SIZE_LIMIT.0);
            return Err(Diagnostic::error(message).in_file(file).into());
        } else if !header.is_empty() {
            header.resize(width, String::new());
        }
        for row in &mut rows {
            row.cells.resize(width, String::new());
            // Excel separates by semicolons where the comma is the decimal sign.
            for cell in row.cells.iter_mut().filter(|cell| separator == b';' && number_in(cell).is_some()) {
                *cell = cell.replace(',', ".");
            }
            // A program that reads a column with gaps as real numbers saves the id 4711 as `4711.0`.
            for cell in row.cells.iter_mut().filter(|cell| cell.ends_with(".0") && number_in(cell).is_some()) {
                cell.truncate(cell.len() - 2);
            }
        }
        Ok(Self { file: file.to_owned(), header, rows })
    }

    pub fn error_in(&self, row: &Row, message: String) -> Diagnostic {
        let place = Place { line: row.line, column: 1, line_text: row.cells.join(",") };
        Diagnostic::error(message).in_file(&self.file).at(place)
    }
}

/// Returns the index of the first cell that is one of these titles, which are in lower case and without spaces.
pub fn column_of(header: &[String], titles: &[&str]) -> Option<usize> {
    header.iter().position(|cell| titles.contains(&&*letters_and_digits(cell)))
}

pub fn letters_and_digits(text: &str) -> String {
    text::fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

pub fn number_in(cell: &str) -> Option<f64> {
    let cell = cell.trim().replace(',', ".");
    cell.parse().ok().filter(|number: &f64| number.is_finite())
}

fn filled_width(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
}

fn rows_of(text: &str, separator: u8) -> Vec<Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // The reader's position is before any empty lines that it has skipped.
        let (line, byte) = record.position().map_or((1, 0), |it| (it.line() as usize, it.byte() as usize));
        let skipped = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        Row { line: line + skipped, cells: record.iter().map(str::to_owned).collect() }
    };
    // Neither reading nor decoding can fail, since the text is a string already.
    reader.into_records().flatten().map(row).filter(|row| filled_width(&row.cells) > 0).collect()
}
