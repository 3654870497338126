//! Reads a download: a folder or zip of a class's submissions.
//!
//! `sites`, `gradescope`, `dated_folders` and `plain_names` tell whose each top-level entry is. `student_files` collects
//! each sender's files, and `matching` assigns them to problems, with the help of `entry_point`. A file's labels are the
//! names that could tell its problem: those of the folders and zips around it, outermost first, and then its own.

mod dated_folders;
mod entry_point;
mod gradescope;
mod matching;
mod plain_names;
mod sites;
mod student_files;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::matching::Matcher;
use self::sites::EntryName;
use self::student_files::{StudentFile, StudentFiles};
use super::roster::Roster;
use super::student::{HandedIn, NoSubmission, Sender};
use super::upload::Upload;
use crate::base::{Cache, Context, Diagnostic, Diagnostics, Result, files, text};
use crate::load::{archive, walk};
use crate::model::{Problem, Site};

/// A file or folder at the top of a download, with what its name says.
type Entry = (PathBuf, EntryName);

/// What one download has from one sender.
pub struct Sent {
    pub sender: Sender,
    /// One for each problem.
    pub work: Vec<Result<HandedIn, NoSubmission>>,
    /// All of the sender's files, from which the teacher can choose another submission.
    pub files: Vec<HandedIn>,
    /// That of the newest file.
    pub upload: Upload,
}

pub struct DownloadReader<'a> {
    pub cache: &'a Cache,
    pub diagnostics: &'a Diagnostics,
    pub problems: &'a [&'a Problem],
    pub takes_any_name: bool,
    pub roster: Option<&'a Roster>,
    /// An entry that is or contains one of these is the teacher's.
    pub excluded: Vec<PathBuf>,
}

impl DownloadReader<'_> {
    pub fn read(&self, place: &Path) -> Result<Vec<Sent>> {
        let problems = self.problems;
        let names =
            problems.iter().map(|problem| [&problem.about.aliases[..], std::slice::from_ref(&problem.id)].concat());
        let matcher = Matcher { problems, names: names.collect(), takes_any_name: self.takes_any_name };
        let folder = if place.is_file() {
            let unpacked = archive::unpack_with_limits(self.cache, place, archive::UnpackLimits::FOR_A_CLASS)?;
            self.without_wrapper(unpacked)
        } else {
            place.to_owned()
        };
        // `files::children` would not report a folder that cannot be read.
        std::fs::read_dir(&folder).on_path("read", place)?;

        let others = self.excluded.iter().filter(|other| !files::is_same_place(other, place));
        let excluded: Vec<PathBuf> = others.filter_map(|it| dunce::canonicalize(it).ok()).collect();
        let is_teachers = |path: &Path| {
            dunce::canonicalize(path).is_ok_and(|real| excluded.iter().any(|folder| folder.starts_with(&real)))
        };
        let mut paths = files::children(&folder);
        paths.retain(|path| !walk::is_hidden_name(files::name_of(path).as_ref()) && !is_teachers(path));
        let (entries, unowned) = self.entries_of(&folder, paths, &matcher)?;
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
        let sent_by = |((name, _), mut entries): ((String, String), Vec<Entry>)| {
            sites::restore_mentioned_suffixes(&mut entries);
            let student_files = StudentFiles::collect(self.cache, &folder, &entries)?;
            let work = matcher.submissions_in(&student_files);
            // A fault that leaves the student without a submission is reported with the results.
            let faults = student_files.faults.iter().map(|fault| &fault.reason);
            for fault in faults.filter(|&fault| !work.iter().any(|it| it.as_ref().err() == Some(fault))) {
                self.diagnostics.push(Diagnostic::warning(&*fault.message).in_file(place));
            }
            let files = student_files.files.iter().chain(&student_files.replaced).filter(|file| file.is_plain_file());
            let uploads = entries.iter().map(|(_, entry)| entry.upload);
            Ok(Sent {
                sender: Sender { name, account: entries[0].1.account.clone() },
                work,
                files: files.map(StudentFile::handed_in).collect(),
                upload: uploads.max_by_key(|upload| (upload.attempt(), upload.number)).unwrap_or_default(),
            })
        };
        entries_by_owner.into_iter().map(sent_by).collect()
    }

    /// Works out whose each of the paths at the top of `folder` is. Also returns the names of those that are nobody's.
    fn entries_of(
        &self,
        folder: &Path,
        paths: Vec<PathBuf>,
        matcher: &Matcher<'_>,
    ) -> Result<(Vec<Entry>, Vec<String>)> {
        let mut from_gradescope = gradescope::students_by_folder(folder)?;
        let (mut entries, mut unowned) = (Vec::new(), Vec::new());
        for path in paths {
            let name = files::name_of(&path);
            if let Some(team) = from_gradescope.remove(&name).filter(|team| !team.is_empty()) {
                entries.extend(team.into_iter().map(|student| (path.clone(), student)));
            } else if let Some(entry) = sites::parse(&name, &matcher.names) {
                entries.push((path, entry));
            } else if let attempts @ [_, ..] = &dated_folders::attempts_in(&path)[..] {
                entries.extend_from_slice(attempts);
            } else if let Some(entry) = plainly_named(&path, matcher).or_else(|| self.named_after_a_student(&path)) {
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

    /// A file such as `ben.py` names no problem, but Ben must not get 0 for having handed in nothing.
    fn named_after_a_student(&self, path: &Path) -> Option<EntryName> {
        let student = plain_names::without_version_suffixes(&files::stem_of(path));
        self.roster?.has_name_or_id(&student).then(|| EntryName { student, ..EntryName::default() })
    }

    /// Steps into the single folder that wraps an unpacked zip, unless that folder is a student's.
    fn without_wrapper(&self, folder: PathBuf) -> PathBuf {
        let is_a_students = |only: &PathBuf| {
            let name = files::name_of(only);
            let is_a_problems =
                |file: &PathBuf| self.problems.iter().any(|it| text::fold(&it.id) == text::fold(&files::stem_of(file)));
            sites::parse(&name, &[]).is_some()
                || !dated_folders::attempts_in(only).is_empty()
                || self.roster.is_some_and(|roster| roster.has_name_or_id(&name))
                || files::children(only).iter().all(is_a_problems)
        };
        archive::wrapper_in(&folder).filter(|only| !is_a_students(only)).unwrap_or(folder)
    }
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
