//! The files of a class that are written student by student: the feedback, and the grades.

use std::collections::HashSet;
use std::path::Path;

use super::{csv, feedback};
use crate::error::{Context, Result};
use crate::files::{self, PendingWrite};
use crate::model::{Gradebook, SubmissionResult};
use crate::records::Results;
use crate::text;

pub const GRADES: &str = "grades.csv";

pub fn write(results: Results<'_>, out: &Path, reveals_tests: bool) -> Result<Gradebook> {
    let folder = out.join("feedback");
    let (mut gradebook, mut taken, mut own) = (Gradebook::default(), HashSet::new(), Vec::<SubmissionResult>::new());
    let mut all = results.iter().peekable();
    while let Some(result) = all.next() {
        let result = result.on_path("read in", out)?.into_owned();
        gradebook.add(&result);
        let student = result.author.as_ref().map(|author| author.student.clone()).unwrap_or_default();
        own.push(result);
        if !matches!(all.peek(), Some(Ok(next)) if next.author.as_ref().is_some_and(|author| author.student == student))
        {
            let text = feedback::feedback(&student, &std::mem::take(&mut own), reveals_tests);
            let file = folder.join(file_name(&student, &mut taken));
            if !std::fs::read(&file).is_ok_and(|old| old == text.as_bytes()) {
                files::write_atomically(&file, text.as_bytes())?;
            }
        }
    }
    // What was written for a student who is gone, or has another name now.
    for stale in files::children(&folder).iter().filter(|file| !taken.contains(&text::fold(&files::name_of(file)))) {
        if stale.is_file() && std::fs::read(stale).is_ok_and(|old| old.ends_with(feedback::SIGNATURE.as_bytes())) {
            std::fs::remove_file(stale).on_path("remove", stale)?;
        }
    }
    PendingWrite::by(&out.join(GRADES), |file| csv::grades(&gradebook, file))?.commit()?;
    Ok(gradebook)
}

/// One that Windows takes too, and that differs from the others by more than letter case.
fn file_name(student: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_control() || "/\\:*?\"<>|".contains(c) { '_' } else { c };
    let stem: String = student.trim_start_matches('.').chars().map(safe).take(60).collect();
    let mut names = (1..).map(|number| {
        if number == 1 && !stem.is_empty() { format!("{stem}.txt") } else { format!("{stem} ({number}).txt") }
    });
    names.find(|name| taken.insert(text::fold(name))).expect("the numbers do not run out")
}
