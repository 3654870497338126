//! Reads a folder of a class's submissions into a list of students.
//!
//! `sites`, `gradescope` and `plain_names` tell whose each top-level entry is. `student_files` collects each student's
//! files, and `matching` assigns them to problems, with the help of `entry_point`. A file's labels are the names that
//! could tell its problem: those of the folders and zips around it, outermost first, and then its own.

mod entry_point;
mod gradescope;
mod matching;
mod plain_names;
mod sites;
mod student_files;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use self::matching::Matcher;
use self::sites::EntryName;
use self::student_files::{StudentFile, StudentFiles};
use super::ClassRequest;
use super::student::Student;
use crate::base::{Context, Diagnostic, Result, files, text};
use crate::load::{Loader, archive, walk};
use crate::model::{Problem, Site};

/// A file or folder at the top of the class's folder, with what its name says.
type Entry = (PathBuf, EntryName);

impl Loader<'_> {
    /// Finds the students in the request's folder or zip, in natural order of name. An entry that is or contains one of
    /// the `excluded` folders, which are the teacher's, is skipped.
    pub fn students(
        &self,
        request: &ClassRequest<'_>,
        problems: &[&Problem],
        excluded: &[PathBuf],
    ) -> Result<Vec<Student>> {
        let place = &request.students;
        let names =
            problems.iter().map(|problem| [&problem.about.aliases[..], std::slice::from_ref(&problem.id)].concat());
        let matcher = Matcher { problems, names: names.collect(), takes_any_name: request.takes_any_name };
        let folder = if place.is_file() {
            without_wrapper(archive::unpack_with_limits(self.cache, place, archive::UnpackLimits::FOR_A_CLASS)?)
        } else {
            place.to_owned()
        };
        // `files::children` would not report a folder that cannot be read.
        std::fs::read_dir(&folder).on_path("read", place)?;

        let excluded: Vec<PathBuf> = excluded.iter().filter_map(|it| dunce::canonicalize(it).ok()).collect();
        let is_teachers = |path: &Path| {
            dunce::canonicalize(path).is_ok_and(|real| excluded.iter().any(|folder| folder.starts_with(&real)))
        };
        let mut paths = files::children(&folder);
        paths.retain(|path| !walk::is_hidden_name(files::name_of(path).as_ref()) && !is_teachers(path));
        let (entries, unowned) = entries_of(&folder, paths, &matcher)?;
        let mut entries_by_owner = BTreeMap::<(String, String), Vec<Entry>>::new();
        for entry in entries {
            entries_by_owner.entry((entry.1.student.clone(), entry.1.account.id.clone())).or_default().push(entry);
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
        for ((name, id), entries) in &entries_by_owner {
            let student_files = StudentFiles::collect(self.cache, entries)?;
            let has_namesake =
                !id.is_empty() && entries_by_owner.keys().any(|other| other.0 == *name && other.1 != *id);
            let name = if has_namesake { format!("{name} ({id})") } else { name.clone() };
            let work = matcher.submissions_in(&student_files);
            // A fault that leaves the student without a submission is reported with the results.
            let faults = student_files.faults.iter().map(|fault| &fault.reason);
            for fault in faults.filter(|&fault| !work.iter().any(|it| it.as_ref().err() == Some(fault))) {
                self.diagnostics.push(Diagnostic::warning(&fault.message).in_file(place));
            }
            let files = student_files.files.iter().chain(&student_files.replaced).filter(|file| file.is_plain_file());
            let account = entries[0].1.account.clone();
            students.push(Student { name, account, work, files: files.map(StudentFile::handed_in).collect() });
        }
        students.sort_by(|a, b| text::natural_order(&a.name, &b.name));
        if let Some(pair) = students.windows(2).find(|pair| pair[0].name == pair[1].name) {
            let message = format!("two students would both be called `{}`", pair[0].name);
            return Err(Diagnostic::error(message).in_file(place).help("rename the folder of one").into());
        }
        let mut spellings = HashMap::new();
        for Student { name, .. } in &students {
            if let Some(other) = spellings.insert(text::fold(name), name) {
                let message = format!("`{other}` and `{name}` are treated as two different students");
                self.diagnostics.push(Diagnostic::warning(message).in_file(place));
            }
        }
        Ok(students)
    }
}

/// Works out whose each of the paths at the top of `folder` is. Also returns the names of those that are nobody's.
fn entries_of(folder: &Path, paths: Vec<PathBuf>, matcher: &Matcher<'_>) -> Result<(Vec<Entry>, Vec<String>)> {
    let mut from_gradescope = gradescope::students_by_folder(folder)?;
    let (mut entries, mut unowned) = (Vec::new(), Vec::new());
    for path in paths {
        let name = files::name_of(&path);
        if let Some(team) = from_gradescope.remove(&name).filter(|team| !team.is_empty()) {
            entries.extend(team.into_iter().map(|student| (path.clone(), student)));
        } else if let Some(entry) = sites::parse(&name, &matcher.names).or_else(|| plainly_named(&path, matcher)) {
            entries.push((path, entry));
        } else if name != gradescope::METADATA_FILE {
            unowned.push(name);
        }
    }
    sites::remove_blackboard_titles(&mut entries);
    // Brightspace adds a table of contents.
    if entries.iter().any(|(_, entry)| entry.account.site == Some(Site::Brightspace)) {
        unowned.retain(|name| name != "index.html");
    }
    Ok((entries, unowned))
}

/// Reads a name that a person gave to a top-level entry. If it names a problem, that id stands for the file's name.
fn plainly_named(path: &Path, matcher: &Matcher<'_>) -> Option<EntryName> {
    let is_archive = files::extension_of(path) == "zip" || student_files::is_non_zip_archive(path);
    let stem = files::stem_of(path);
    let stem = if is_archive { stem.trim_end_matches(".tar") } else { &stem };
    // A problem called `a` or `1` could as well be part of the student's name.
    let has_only_long_names = |problem: usize| matcher.names[problem].iter().all(|name| name.len() > 2);
    let may_have_any_name =
        is_archive || (matcher.takes_any_name && matcher.problems[0].run.profile.language_of(path).is_some());
    let (student, file) = match plain_names::split_student_and_problem(stem, &matcher.names) {
        _ if path.is_dir() => (files::name_of(path), String::new()),
        Some((student, problem)) if !is_archive || has_only_long_names(problem) => {
            (student, format!("{}.{}", matcher.problems[problem].id, files::extension_of(path)))
        }
        _ if may_have_any_name => (plain_names::without_version_suffixes(stem), String::new()),
        _ => return None,
    };
    Some(EntryName { student, file, ..EntryName::default() })
}

/// Steps into the single folder that wraps an unpacked zip, unless a course website named that folder for a student.
fn without_wrapper(folder: PathBuf) -> PathBuf {
    archive::wrapper_in(&folder).filter(|only| sites::parse(&files::name_of(only), &[]).is_none()).unwrap_or(folder)
}
