//! Tells whether the problems that are given are those of the output folder's assignment. If they are another's, the
//! old assignment moves whole into a folder `earlier-N`, where it can still be regraded.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::assignment::{self, Assignment};
use super::earlier::RESULTS_JSON;
use super::journal::{self, Journal};
use super::kept::{self, Kept};
use super::{handouts, import, shards, upgrade};
use crate::base::files::{self, Key};
use crate::base::{Context, Diagnostic, Diagnostics, Result, text};
use crate::model::{Problem, Test};
use crate::report::saving;

const TESTS_REMEMBERED: usize = 50;
const BYTES_REMEMBERED: usize = 4096;

/// Enough of a problem to recognise it after it has been moved or its tests have been edited.
#[derive(Clone, Serialize, Deserialize)]
pub struct KnownProblem {
    pub id: String,
    /// An earlier release's results have only the id.
    pub place: Option<PathBuf>,
    /// Hashes of the input and of the answer of some tests.
    pub tests: Vec<[u64; 2]>,
}

impl KnownProblem {
    pub fn of(problem: &Problem) -> Self {
        let hash = |file: &Path| Key::new("test").add(files::start_of(file, BYTES_REMEMBERED)).finish().leading_bits();
        let hashes = |test: &Test| {
            let input = test.input_file.as_ref().filter(|file| file.exists())?;
            Some([hash(input), hash(&test.answer_file)])
        };
        let tests = problem.tests.iter().filter_map(hashes).take(TESTS_REMEMBERED).collect();
        Self { id: problem.id.clone(), place: Some(problem.folder.clone()), tests }
    }

    /// Every week may have a problem `a`, even in the same folder, so the id alone does not settle it.
    fn is(&self, other: &Self) -> bool {
        let is_in_place =
            self.place.as_ref().zip(other.place.as_ref()).is_some_and(|(a, b)| files::is_same_place(a, b));
        let fewest = self.tests.len().min(other.tests.len());
        let has_an_input = || self.tests.iter().any(|[input, _]| other.tests.iter().any(|[other, _]| input == other));
        let has_half_the_tests = || self.tests.iter().filter(|test| other.tests.contains(test)).count() * 2 >= fewest;
        self.id == other.id && (has_half_the_tests() || (is_in_place && has_an_input()))
    }
}

/// Returns the ids of the `old` problems that are not among the `new`.
pub fn left_out<'a>(old: &'a [KnownProblem], new: &[KnownProblem]) -> Vec<&'a str> {
    old.iter().filter(|old| !new.iter().any(|new| new.is(old))).map(|old| &*old.id).collect()
}

pub fn are_unrelated(old: &[KnownProblem], new: &[KnownProblem]) -> bool {
    !old.is_empty() && left_out(old, new).len() == old.len()
}

pub fn have_lost_half_their_tests(old: &[KnownProblem], new: &[KnownProblem]) -> bool {
    let tests: Vec<&[u64; 2]> = old.iter().flat_map(|problem| &problem.tests).collect();
    let lost = tests.iter().filter(|test| !new.iter().any(|problem| problem.tests.contains(test))).count();
    lost > 0 && lost * 2 >= tests.len()
}

/// Returns the folder `earlier-N` that has an assignment of these problems.
pub fn folder_with(problems: &[KnownProblem], out: &Path) -> Option<PathBuf> {
    let has_them = |folder: &PathBuf| {
        let kept = Kept::read(folder).ok().flatten();
        kept.is_some_and(|kept| !kept.problems.is_empty() && left_out(&kept.problems, problems).is_empty())
    };
    files::children(out).into_iter().filter(|folder| files::name_of(folder).starts_with("earlier-")).find(has_them)
}

/// Makes room in `out` for the assignment `next`, of the `new` problems, and brings that back if it was set aside before.
pub fn set_aside(
    out: &Path,
    old: &[KnownProblem],
    new: &[KnownProblem],
    next: &Assignment,
    diagnostics: &Diagnostics,
) -> Result<()> {
    drop(Journal::open(out)?);
    let mut folders = (1..).map(|number| out.join(format!("earlier-{number}")));
    let free = folders.find(|folder| folder.symlink_metadata().is_err()).expect("the numbers do not run out");
    let returning = folder_with(new, out);
    move_assignment(out, &free, next)?;
    let (ids, folder) = (text::list(old.iter().map(|problem| &problem.id)), files::display_path(&free));
    let message = format!("these are other problems, so the assignment that was here ({ids}) is now in {folder}/");
    let help = "none of its work or settings counts for this one; give each assignment an --out of its own";
    diagnostics.push(Diagnostic::warning(message).in_file(out).help(help).urgent());
    if let Some(returning) = returning {
        move_assignment(&returning, out, &Assignment::default())?;
        let _ = std::fs::remove_dir(&returning);
        let message = format!("the assignment of these problems is back from {}/", files::display_path(&returning));
        diagnostics.push(Diagnostic::note(message).in_file(out));
    }
    Ok(())
}

/// Moves what the grader has written, and leaves the teacher's own files.
fn move_assignment(from: &Path, to: &Path, next: &Assignment) -> Result<()> {
    let (assignment, mut kept) = (Assignment::read(from)?, Kept::read(from)?);
    kept.iter_mut().for_each(|kept| {
        kept.reused.extend(next.downloads.iter().map(|download| &download.path).chain(&next.problems).cloned())
    });
    let own = [assignment::FILE_NAME, kept::FOLDER, import::MARKS_FILE, upgrade::OLD_RESULTS, shards::FILE_NAME];
    let names = own
        .into_iter()
        .chain([journal::FILE_NAME, super::audit::FILE_NAME, RESULTS_JSON, handouts::REPORT])
        .map(str::to_owned);
    std::fs::create_dir_all(to).on_path("write", to)?;
    for name in names.chain(handouts::names_in(from)).filter(|name| from.join(name).symlink_metadata().is_ok()) {
        files::rename(&from.join(&name), &to.join(&name)).on_path("move", &from.join(&name))?;
    }
    for report in [RESULTS_JSON, handouts::REPORT] {
        saving::note_a_move(&from.join(report), &to.join(report));
    }
    // Their paths start from the folder.
    assignment.iter().try_for_each(|assignment| assignment.write(to, &Diagnostics::default()))?;
    kept.iter().try_for_each(|kept| kept.write(to))
}
