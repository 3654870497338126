//! Decides which of a student's files is for which problem. Where the names do not settle it, nothing is chosen.
//!
//! Problems are referred to by their index in `Matcher::problems`.

use std::path::{Path, PathBuf};

use super::entry_point::{has_main, is_named_as_a_test, split_camel_case};
use super::plain_names::may_be_a_version;
use super::student_files::{Fault, GET_ANOTHER_COPY, StudentFile, StudentFiles};
use crate::base::files::{self, Hash};
use crate::base::text;
use crate::class::student::{HandedIn, NoSubmission};
use crate::compile;
use crate::load::naming;
use crate::model::{Language, Problem, Status};

const CHOOSE_A_FILE: &str = "name the right one in the `file` column of --overrides, or remove the others";
const NAME_A_FILE: &str = "name it in the `file` column of --overrides, or give it the problem's name; otherwise, set `points` in --overrides";
const ALLOW_ANY_NAME: &str = "pass --any-name to accept a source of any name, or set `points` in --overrides";

pub struct Matcher<'a> {
    pub problems: &'a [&'a Problem],
    /// Each problem's id and aliases.
    pub names: Vec<Vec<String>>,
    /// Whether a file that is named after no problem is for the first problem.
    pub takes_any_name: bool,
}

/// A file and the problems that it is named after. The innermost label that names any problem decides.
struct MatchedFile<'a> {
    file: &'a StudentFile,
    problems: Vec<usize>,
    /// The label that names the problems.
    label_index: Option<usize>,
}

impl MatchedFile<'_> {
    fn is_newer_than(&self, other: &MatchedFile<'_>) -> bool {
        self.file.upload.attempt() > other.file.upload.attempt()
    }

    /// Returns whether the file's own name names the problem, rather than that of a folder or zip around it.
    fn matches_by_own_name(&self) -> bool {
        self.label_index.is_some_and(|label_index| label_index + 1 == self.file.labels.len())
    }
}

impl Matcher<'_> {
    pub fn submissions_in(&self, student_files: &StudentFiles) -> Vec<Result<HandedIn, NoSubmission>> {
        let all: Vec<MatchedFile<'_>> = student_files.files.iter().map(|file| self.match_file(file)).collect();
        (0..self.problems.len()).map(|problem| self.choose(problem, &all, &student_files.faults)).collect()
    }

    fn match_file<'a>(&self, file: &'a StudentFile) -> MatchedFile<'a> {
        let by_label = |(label_index, label): (usize, &String)| {
            let spellings = [label.clone(), split_camel_case(label)];
            let mentions = spellings.map(|label| naming::mentions(&text::fold(&label), &self.names));
            let mut problems: Vec<usize> =
                mentions.iter().find(|found| !found.is_empty())?.iter().map(|found| found.problem).collect();
            problems.dedup();
            Some(MatchedFile { file, problems, label_index: Some(label_index) })
        };
        let fallback =
            MatchedFile { file, problems: self.takes_any_name.then_some(0).into_iter().collect(), label_index: None };
        file.labels.iter().enumerate().rev().find_map(by_label).unwrap_or(fallback)
    }

    fn is_source(&self, problem: usize, matched: &MatchedFile<'_>) -> bool {
        matched.file.is_plain_file() && self.problems[problem].run.profile.language_of(&matched.file.path).is_some()
    }

    /// Lists the other files that a source imports, includes or is compiled with.
    fn files_used_by(&self, problem: usize, matched: &MatchedFile<'_>) -> Vec<PathBuf> {
        compile::files_of(&matched.file.program(), &self.problems[problem].run.profile).into_iter().skip(1).collect()
    }

    fn is_a_test(&self, problem: usize, matched: &MatchedFile<'_>) -> bool {
        let labels = &matched.file.labels;
        // The folders above the one that names the problem say nothing about this file.
        is_named_as_a_test(&labels[matched.label_index.unwrap_or(0)..], &self.names[problem])
    }

    /// Returns the files with which the student's program for a problem could start.
    fn entry_points<'m, 'f>(&self, problem: usize, all: &'m [MatchedFile<'f>]) -> Vec<&'m MatchedFile<'f>> {
        let sources = || all.iter().filter(|matched| self.is_source(problem, matched));
        let mut candidates: Vec<&MatchedFile<'_>> = sources().filter(|it| it.problems.contains(&problem)).collect();
        let drivers: Vec<String> =
            self.problems[problem].driver_files().map(|it| text::fold(&files::name_of(it))).collect();
        // Where a driver starts the program, a file of its name is the student's copy of it.
        let starts_a_program = |matched: &MatchedFile<'_>| match drivers.is_empty() {
            true => has_main(&matched.file.path),
            false => !drivers.contains(&text::fold(&files::name_of(&matched.file.path))),
        };
        // `Sum.java` may be only a class, which `Main.java` uses.
        let mut unnamed = sources().filter(|matched| matched.problems.is_empty()).peekable();
        if unnamed.peek().is_some() && !candidates.iter().any(|it| starts_a_program(it) && !self.is_a_test(problem, it))
        {
            let named: Vec<&PathBuf> = candidates.iter().map(|matched| &matched.file.path).collect();
            let uses_one = |it: &&MatchedFile<'_>| self.files_used_by(problem, it).iter().any(|it| named.contains(&it));
            candidates.extend(unnamed.filter(|matched| starts_a_program(matched)).filter(uses_one));
        }
        prefer(&mut candidates, |matched, _| starts_a_program(matched));
        prefer(&mut candidates, |matched, _| !self.is_a_test(problem, matched));
        prefer(&mut candidates, |matched, all| !all.iter().any(|other| other.is_newer_than(matched)));
        // In `ddr/`, `ddr.py` is the solution and `util.py` is not.
        prefer(&mut candidates, |matched, all| {
            let folder = matched.label_index.map_or(&[][..], |label_index| &matched.file.labels[..=label_index]);
            matched.matches_by_own_name()
                || !all.iter().any(|other| other.matches_by_own_name() && other.file.labels.starts_with(folder))
        });
        let is_called_solution = |it: &MatchedFile<'_>| text::fold(&files::stem_of(&it.file.path)) == "solution";
        prefer(&mut candidates, |matched, _| !drivers.is_empty() && is_called_solution(matched));
        if candidates.len() > 1 {
            let used: Vec<PathBuf> = candidates.iter().flat_map(|it| self.files_used_by(problem, it)).collect();
            prefer(&mut candidates, |matched, _| !used.contains(&matched.file.path));
        }
        // `paint_brute.cpp` is not meant to replace `paint.cpp`, but `paint_v2.cpp` may be.
        let rest_of_name = |matched: &MatchedFile<'_>| {
            let mut name = text::fold(&split_camel_case(matched.file.labels.last().map_or("", String::as_str)));
            let own = naming::mentions(&name, &self.names).into_iter().find(|found| found.problem == problem);
            name.replace_range(own.map_or(0..0, |found| found.range), "");
            name
        };
        if candidates.len() > 1 && !candidates.iter().any(|it| may_be_a_version(&rest_of_name(it))) {
            let is_beside = |a: &MatchedFile<'_>, b: &MatchedFile<'_>| a.file.path.parent() == b.file.path.parent();
            prefer(&mut candidates, |matched, all| {
                rest_of_name(matched).is_empty()
                    || !all.iter().any(|it| rest_of_name(it).is_empty() && is_beside(it, matched))
            });
        }
        candidates
    }

    /// Identical copies count as one file. One of the `faults` is the reason given if no source fits.
    fn choose(&self, problem: usize, all: &[MatchedFile<'_>], faults: &[Fault]) -> Result<HandedIn, NoSubmission> {
        let candidates = self.entry_points(problem, all);
        let content = |it: &MatchedFile<'_>| (files::extension_of(&it.file.path), Hash::of_file(&it.file.path).ok());
        let refuse = |status: Status, message: String, remedy| Err(NoSubmission::new(status, message, remedy));
        // What could not be opened matters if it is from a newer attempt, or if there is nothing else.
        let matters = |fault: &&Fault| candidates.iter().all(|it| it.file.upload.attempt() < fault.upload.attempt());
        // A failure on the grader's side (`Unjudged`) is reported in preference to one that the student caused.
        if let Some(fault) = faults.iter().filter(matters).max_by_key(|it| it.reason.status == Status::Unjudged) {
            return Err(fault.reason.clone());
        }
        let [first, rest @ ..] = candidates.as_slice() else { return Err(self.why_missing(problem, all)) };
        let name = &first.file.student_source.name;
        if rest.iter().any(|other| content(other) != content(first)) {
            refuse(Status::Ambiguous, format!("more than one file fits: {}", names_of(&candidates)), CHOOSE_A_FILE)
        } else if let newer @ [_, ..] = &self.may_replace(problem, first, all)[..] {
            refuse(Status::Ambiguous, format!("{name} fits, but {} came in later", names_of(newer)), CHOOSE_A_FILE)
        } else if first.problems.len() > 1 {
            let remedy = "rename it, or name it in the `file` column of --overrides";
            refuse(Status::Ambiguous, format!("{name} is named after more than one problem"), remedy)
        } else if first.file.path.metadata().is_ok_and(|found| found.len() > Language::SOURCE_LIMIT.0) {
            let message = format!("{name} is over the limit of {}", Language::SOURCE_LIMIT);
            refuse(Status::Unreadable, message, GET_ANOTHER_COPY)
        } else {
            // A program is as late as the last of its files.
            let mut newer = all.iter().filter(|other| other.is_newer_than(first)).peekable();
            let used = if newer.peek().is_some() { self.files_used_by(problem, first) } else { Vec::new() };
            let last = newer.filter(|it| used.contains(&it.file.path)).max_by_key(|it| it.file.upload.attempt());
            Ok(HandedIn { program: first.file.program(), upload: last.unwrap_or(first).file.upload })
        }
    }

    /// Lists the files of later attempts that may be meant to replace the `chosen` one, though their names do not fit.
    fn may_replace<'m, 'f>(
        &self,
        problem: usize,
        chosen: &MatchedFile<'_>,
        all: &'m [MatchedFile<'f>],
    ) -> Vec<&'m MatchedFile<'f>> {
        let mut newer: Vec<_> = all.iter().filter(|it| it.is_newer_than(chosen)).collect();
        let profile = &self.problems[problem].run.profile;
        newer.retain(|it| match self.is_source(problem, it) {
            true => it.problems.is_empty() && has_main(&it.file.path) && !self.is_a_test(problem, it),
            // An editor has saved `sum.py` as `sum.py.txt`.
            false => it.problems.contains(&problem) && profile.language_of(&it.file.path.with_extension("")).is_some(),
        });
        for other in 0..self.problems.len() {
            let entries = if newer.is_empty() { break } else { self.entry_points(other, all) };
            let used: Vec<PathBuf> = entries.iter().flat_map(|entry| self.files_used_by(other, entry)).collect();
            let is_used = |path: &PathBuf| used.contains(path) || entries.iter().any(|entry| entry.file.path == *path);
            // The teacher is asked about a file that matches nothing anyway, if some problem has no source.
            newer.retain(|it| !is_used(&it.file.path) && (!entries.is_empty() || !it.problems.is_empty()));
        }
        newer
    }

    /// Lists what the student may have meant for a problem that no source is named after.
    fn why_missing(&self, problem: usize, all: &[MatchedFile<'_>]) -> NoSubmission {
        let profile = &self.problems[problem].run.profile;
        let missing = |message: String, remedy, files: &[&MatchedFile<'_>]| {
            // An editor may have saved `sum.py` as `sum.py.txt`.
            let may_be_a_source =
                |path: &Path| profile.language_of(path).or(profile.language_of(&path.with_extension(""))).is_some();
            let is_no_attempt = !files.iter().any(|it| may_be_a_source(&it.file.path));
            NoSubmission { is_no_attempt, ..NoSubmission::new(Status::Missing, message, remedy) }
        };
        let named: Vec<&MatchedFile<'_>> = all.iter().filter(|matched| matched.problems.contains(&problem)).collect();
        if !named.is_empty() {
            let message = format!("nothing of this name is a plain file in a known language: {}", names_of(&named));
            return missing(message, GET_ANOTHER_COPY, &named);
        }
        let has_any_source = all.iter().any(|matched| self.is_source(problem, matched));
        let could_be_meant =
            |it: &&MatchedFile<'_>| it.problems.is_empty() && (self.is_source(problem, it) || !has_any_source);
        let mut unmatched: Vec<&MatchedFile<'_>> = all.iter().filter(could_be_meant).collect();
        // The files of the student's other programs are accounted for.
        for other in (0..self.problems.len()).filter(|_| has_any_source) {
            for entry in if unmatched.is_empty() { Vec::new() } else { self.entry_points(other, all) } {
                let used = self.files_used_by(other, entry);
                let tests_it = |it: &MatchedFile<'_>| {
                    self.is_a_test(other, it) && self.files_used_by(other, it).contains(&entry.file.path)
                };
                unmatched
                    .retain(|it| it.file.path != entry.file.path && !used.contains(&it.file.path) && !tests_it(it));
            }
        }
        if unmatched.is_empty() {
            return NoSubmission::NOTHING;
        }
        let remedy = match (has_any_source, self.problems.len()) {
            (false, _) => GET_ANOTHER_COPY,
            (true, 1) => ALLOW_ANY_NAME,
            (true, _) => NAME_A_FILE,
        };
        let names = names_of(&unmatched);
        missing(format!("no source is named after this problem, and these match none: {names}"), remedy, &unmatched)
    }
}

/// Keeps only the candidates that pass the test, unless none does. The test gets a candidate and all the candidates.
fn prefer<'m, 'f>(
    candidates: &mut Vec<&'m MatchedFile<'f>>,
    test: impl Fn(&MatchedFile<'f>, &[&'m MatchedFile<'f>]) -> bool,
) {
    if candidates.len() > 1 {
        let preferred: Vec<_> = candidates.iter().copied().filter(|matched| test(matched, candidates)).collect();
        if !preferred.is_empty() {
            *candidates = preferred;
        }
    }
}

fn names_of(files: &[&MatchedFile<'_>]) -> String {
    text::list(files.iter().map(|matched| &matched.file.student_source.name))
}
