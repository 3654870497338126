//! This module reads a folder of a class's submissions into a list of students. For each problem, a student has a
//! source or a reason why there is none.
//!
//! `exports` tells from its name whose each top-level entry is, `student_files` collects each student's files, and
//! `matching` assigns them to problems. A file's labels are the names that could tell its problem: those of the folders
//! and zips around it, then its own.

mod exports;
mod matching;
mod student_files;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use self::exports::Owner;
use self::matching::{FilesOf, Matcher};
use self::student_files::StudentFiles;
use super::loader::Loader;
use super::{archive, walk};
use crate::diagnostic::Diagnostic;
use crate::error::{Context, Result};
use crate::model::{Problem, Student};
use crate::{files, text};

/// This is a file or folder at the top of the class's folder, with the labels that it gives to the files in it.
type LabelledEntry = (PathBuf, Vec<String>);

impl Loader<'_> {
    /// Finds the students in the folder or zip `place`, in natural order of name. An entry that is or contains one of
    /// the `teacher_folders` is skipped. `Matcher` explains the last two arguments.
    pub fn students(
        &self,
        place: &Path,
        problems: &[&Problem],
        teacher_folders: &[PathBuf],
        takes_any_name: bool,
        files_of: FilesOf,
    ) -> Result<Vec<Student>> {
        let names =
            problems.iter().map(|problem| [&problem.about.aliases[..], std::slice::from_ref(&problem.id)].concat());
        let matcher = Matcher { problems, names: names.collect(), takes_any_name, files_of };
        let folder = if place.is_file() {
            without_wrapper(archive::unpack_with_limits(self.cache, place, archive::UnpackLimits::FOR_A_CLASS)?)
        } else {
            place.to_owned()
        };
        // This only checks that the folder can be read, since `files::children` reports no errors.
        std::fs::read_dir(&folder).on_path("read", place)?;

        let teacher_folders: Vec<PathBuf> =
            teacher_folders.iter().filter_map(|it| dunce::canonicalize(it).ok()).collect();
        let is_teachers = |path: &Path| {
            dunce::canonicalize(path).is_ok_and(|real| teacher_folders.iter().any(|folder| folder.starts_with(&real)))
        };
        let (mut entries_by_owner, mut unowned) = (HashMap::<Owner, Vec<LabelledEntry>>::new(), Vec::new());
        for path in files::children(&folder) {
            let name = files::name_of(&path);
            if walk::is_hidden_name(name.as_ref()) || is_teachers(&path) {
                continue;
            }
            match owner_of(&path, &matcher) {
                Some((owner, labels)) => entries_by_owner.entry(owner).or_default().push((path, labels)),
                None => unowned.push(name),
            }
        }
        if !unowned.is_empty() {
            let message = format!(
                "these files are not graded, because their names do not say both whose they are and which problem they \
                 solve: {}",
                text::list(unowned)
            );
            let help = "name a submission like STUDENT_PROBLEM.cpp, or put it in its student's folder";
            self.diagnostics.push(Diagnostic::warning(message).in_file(place).help(help));
        }
        if entries_by_owner.is_empty() {
            let help =
                "give a folder that holds a folder or a zip for each student, or the files that a course site exports";
            return Err(Diagnostic::error("no students were found here").in_file(place).help(help).into());
        }

        let mut students = Vec::new();
        for (owner, entries) in &entries_by_owner {
            let mut student_files = StudentFiles::default();
            for (path, labels) in entries {
                student_files.add(self.cache, path, &files::name_of(path), labels, 0)?;
            }
            let has_namesake =
                !owner.id.is_empty() && entries_by_owner.keys().any(|other| other.name == owner.name && other != owner);
            let name = if has_namesake { format!("{} ({})", owner.name, owner.id) } else { owner.name.clone() };
            students.push((Student { name, work: matcher.submissions_in(&student_files) }, student_files.faults));
        }
        students.sort_by(|a, b| text::natural_order(&a.0.name, &b.0.name));
        if let Some(pair) = students.windows(2).find(|pair| pair[0].0.name == pair[1].0.name) {
            let message = format!("two students would both be called `{}`", pair[0].0.name);
            return Err(Diagnostic::error(message).in_file(place).help("rename the folder of one").into());
        }
        let mut spellings = HashMap::new();
        for (Student { name, .. }, _) in &students {
            if let Some(other) = spellings.insert(text::fold(name), name) {
                self.diagnostics.push(
                    Diagnostic::warning(format!("`{other}` and `{name}` are treated as two different students"))
                        .in_file(place),
                );
            }
        }
        for fault in students.iter().flat_map(|(_, faults)| faults) {
            self.diagnostics.push(Diagnostic::warning(&fault.message).in_file(place));
        }
        Ok(students.into_iter().map(|(student, _)| student).collect())
    }
}

/// Returns the student that a top-level entry belongs to, and the labels that its name gives to its files.
fn owner_of(path: &Path, matcher: &Matcher<'_>) -> Option<(Owner, Vec<String>)> {
    let (name, stem) = (files::name_of(path), files::stem_of(path));
    if let Some((owner, file)) = exports::parse_course_export(&name, &matcher.names) {
        let (label, problem_names) = (files::stem_of(file.as_ref()), matcher.names.concat());
        let is_problem = |label: &str| problem_names.iter().any(|name| text::fold(name) == text::fold(label));
        // Canvas numbers a file that is handed in again, so `ddr-2` means the problem `ddr`.
        let label = match label.rsplit_once('-') {
            Some((base, number)) if number.parse::<u8>().is_ok() && is_problem(base) && !is_problem(&label) => base,
            _ => &label,
        };
        return Some((owner, vec![label.to_owned()]));
    } else if path.is_dir() {
        return Some((Owner::named(&name), Vec::new()));
    } else if files::extension_of(path) == "zip" || student_files::is_non_zip_archive(path) {
        let stem = stem.trim_end_matches(".tar");
        // A problem called `a` or `1` could as well be part of the student's name.
        let has_only_long_names = |problem: usize| matcher.names[problem].iter().all(|name| name.len() > 2);
        return Some(match exports::split_student_and_problem(stem, &matcher.names) {
            Some((owner, problem)) if has_only_long_names(problem) => {
                (owner, vec![matcher.problems[problem].id.clone()])
            }
            _ => (Owner::named(&exports::without_version_suffixes(stem)), Vec::new()),
        });
    }
    match exports::split_student_and_problem(&stem, &matcher.names) {
        Some((owner, problem)) => Some((owner, vec![matcher.problems[problem].id.clone()])),
        None if matcher.takes_any_name && matcher.problems[0].run.profile.language_of(path).is_some() => {
            Some((Owner::named(&exports::without_version_suffixes(&stem)), Vec::new()))
        }
        None => None,
    }
}

/// Steps into the single folder that wraps an unpacked zip, unless a course website named that folder for a student.
fn without_wrapper(folder: PathBuf) -> PathBuf {
    archive::wrapper_in(&folder)
        .filter(|only| exports::parse_course_export(&files::name_of(only), &[]).is_none())
        .unwrap_or(folder)
}
