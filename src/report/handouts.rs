//! This module writes the files for a class: a feedback file for each student, and the table of grades.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{csv, feedback};
use crate::diagnostic::Diagnostics;
use crate::error::{Context, Result};
use crate::files::{self, Hash, IfPresent, PendingWrite};
use crate::model::{Gradebook, SubmissionResult};
use crate::records::Results;
use crate::text;

pub const GRADES: &str = "grades.csv";

const MANIFEST: &str = ".written.json";
const MANIFEST_VERSION: u32 = 1;

/// The manifest holds the hash of each file as the grader wrote it, so that a teacher's edits are noticed.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    version: u32,
    files: BTreeMap<String, Hash>,
}

/// This writes files into `out`, and keeps a copy of any that the teacher has edited.
struct HandoutWriter<'a> {
    out: &'a Path,
    diagnostics: &'a Diagnostics,
    /// This is the manifest of the previous run, or `None` if there is no readable one.
    old: Option<Manifest>,
    new: Manifest,
}

impl HandoutWriter<'_> {
    /// Returns whether the file is as the grader wrote it. If the manifest does not list it, it counts as unedited when
    /// it ends with the last line of a feedback file.
    fn is_unedited(&self, name: &str) -> bool {
        let Ok(content) = std::fs::read(self.out.join(name)) else { return false };
        match self.old.as_ref().and_then(|manifest| manifest.files.get(name)) {
            Some(written) => Hash::of_reader(&content[..]).is_ok_and(|hash| hash == *written),
            None => content.ends_with(feedback::SIGNATURE.as_bytes()),
        }
    }

    fn write(&mut self, name: &str, content: &[u8]) -> Result<()> {
        let file = self.out.join(name);
        self.new.files.insert(name.to_owned(), Hash::of_reader(content).on_path("write", &file)?);
        if !std::fs::read(&file).is_ok_and(|old| old == content) {
            let if_present = if self.is_unedited(name) { IfPresent::Replace } else { IfPresent::KeepCopy };
            self.diagnostics.extend(PendingWrite::new(&file, content)?.commit(if_present)?);
        }
        Ok(())
    }
}

/// Writes the feedback and the grades into `out`. Each student's results must be next to each other in `results`.
pub fn write(results: Results<'_>, out: &Path, reveals_tests: bool, diagnostics: &Diagnostics) -> Result<Gradebook> {
    let old = std::fs::read(out.join(MANIFEST)).ok().and_then(|json| serde_json::from_slice::<Manifest>(&json).ok());
    let old = old.filter(|old| old.version == MANIFEST_VERSION);
    let new = Manifest { version: MANIFEST_VERSION, ..Manifest::default() };
    let mut writer = HandoutWriter { out, diagnostics, old, new };
    let folder = out.join("feedback");
    let (mut gradebook, mut taken) = (Gradebook::default(), HashSet::new());
    let mut student_results: Vec<SubmissionResult> = Vec::new();
    let mut remaining = results.iter().peekable();
    while let Some(result) = remaining.next() {
        let result = result.on_path("read in", out)?.into_owned();
        gradebook.add(&result);
        let student = result.author.as_ref().map(|author| author.student.clone()).unwrap_or_default();
        student_results.push(result);
        let student_has_more = matches!(
            remaining.peek(),
            Some(Ok(next)) if next.author.as_ref().is_some_and(|author| author.student == student)
        );
        if !student_has_more {
            let text = feedback::feedback(&student, &std::mem::take(&mut student_results), reveals_tests);
            writer.write(&format!("feedback/{}", file_name(&student, &mut taken)), text.as_bytes())?;
        }
    }
    // Remove the unedited feedback of students who are gone or have been renamed.
    for stale in files::children(&folder).iter().filter(|file| !taken.contains(&text::fold(&files::name_of(file)))) {
        let is_feedback = files::extension_of(stale) == "txt" && stale.is_file() && !stale.is_symlink();
        if is_feedback && writer.is_unedited(&format!("feedback/{}", files::name_of(stale))) {
            std::fs::remove_file(stale).on_path("remove", stale)?;
        }
    }
    let mut grades = Vec::new();
    csv::grades(&gradebook, &mut grades).on_path("write", &out.join(GRADES))?;
    writer.write(GRADES, &grades)?;
    let manifest =
        PendingWrite::with_writer(&out.join(MANIFEST), |file| Ok(serde_json::to_writer(file, &writer.new)?))?;
    diagnostics.extend(manifest.commit(IfPresent::Replace)?);
    Ok(gradebook)
}

/// Makes a file name for a student that has no character which Windows forbids, and that differs from the `taken` ones
/// by more than letter case.
fn file_name(student: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_control() || "/\\:*?\"<>|".contains(c) { '_' } else { c };
    let stem: String = student.trim_start_matches('.').chars().map(safe).take(60).collect();
    let stem = if crate::platform::is_reserved_name(&stem) { format!("_{stem}") } else { stem };
    let mut names = (1..).map(|number| {
        if number == 1 && !stem.is_empty() { format!("{stem}.txt") } else { format!("{stem} ({number}).txt") }
    });
    names.find(|name| taken.insert(text::fold(name))).expect("the numbers do not run out")
}
