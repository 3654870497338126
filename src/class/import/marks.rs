//! Remembers every mark that has been written into `import.csv`. A later export of the gradebook has those marks in
//! it, and only they may be replaced.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::class::heading::Heading;
use crate::class::sheet::number_in;

pub const MARKS_FILE: &str = ".marks-written.json";
const KIND: &str = "grader class marks";
/// Sites round a mark to two decimals.
const ROUNDING: f64 = 0.0051;

#[derive(Default, Serialize, Deserialize)]
pub struct WrittenMarks {
    /// By the column's title, and then by the student's key in the roster. The oldest comes first.
    columns: BTreeMap<String, BTreeMap<String, Vec<String>>>,
}

impl WrittenMarks {
    pub fn read(out: &Path) -> Result<Option<Self>> {
        Heading::read_file(&out.join(MARKS_FILE), KIND)
    }

    pub fn write(self, out: &Path) -> Result<()> {
        Heading::new(KIND, self).write_file(&out.join(MARKS_FILE))
    }

    pub fn add(&mut self, column: &str, student: &str, mark: &str) {
        self.columns.entry(column.to_owned()).or_default().entry(student.to_owned()).or_default().push(mark.to_owned());
    }

    /// Once the site has shown one of the marks, an older one can only come back by the teacher's hand.
    pub fn note_on_the_site(&mut self, column: &str, student: &str, cell: &str) {
        if let Some(marks) = self.columns.get_mut(column).and_then(|students| students.get_mut(student)) {
            marks.dedup();
            marks.drain(..marks.iter().position(|mark| is_the_same(mark, cell)).unwrap_or(0));
        }
    }

    pub fn has(&self, column: &str, student: &str, cell: &str) -> bool {
        let marks = self.columns.get(column).and_then(|students| students.get(student));
        marks.into_iter().flatten().any(|mark| is_the_same(mark, cell))
    }
}

pub fn is_the_same(mark: &str, cell: &str) -> bool {
    number_in(mark).zip(number_in(cell)).is_some_and(|(mark, cell)| (mark - cell).abs() < ROUNDING)
}
