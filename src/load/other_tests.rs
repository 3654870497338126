//! Finds tests that are next to a problem's folder of tests, and not in it. They are judged too if they are clearly the
//! problem's, and are an error if they only may be.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::ignored::Ignored;
use super::loader::Loader;
use super::{ProblemLocation, shared_folder, test_files, test_names, unused_files, walk};
use crate::base::files::{self, Hash};
use crate::base::{Diagnostic, Result, text};
use crate::model::{Problem, Profile, Test};

pub const WORDS_FOR_TESTS: [&str; 8] = ["test", "sample", "example", "case", "data", "hidden", "secret", "private"];
/// Words that may stand beside a word for tests without changing its meaning, as in `more_tests`.
const QUALIFIERS: [&str; 7] = ["public", "extra", "more", "my", "custom", "pre", "system"];
/// A solver has no key with which to ignore a folder, so its name can say that.
const WORDS_FOR_DISCARDED: [&str; 4] = ["old", "bak", "backup", "copy"];

/// How much of the folder around the tests belongs to the problem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surroundings {
    /// All of it does, since it has the `problem.toml` or the user has named it.
    Own,
    /// It is a solver's, and may hold other problems.
    Shared,
}

/// Returns whether the name consists of words for tests and of numbers, as `hidden`, `test_data` and `Test01` do.
pub fn is_named_for_tests(place: &Path) -> bool {
    let name = text::fold(&files::name_of(place));
    let letters: String = name.trim_end_matches(".zip").chars().filter(|c| c.is_alphabetic()).collect();
    let mut rest = letters.as_str();
    while let Some(after) = WORDS_FOR_TESTS.iter().chain(&QUALIFIERS).find_map(|word| rest.strip_prefix(word)) {
        let starts_a_word = WORDS_FOR_TESTS.iter().chain(&QUALIFIERS).any(|word| after.starts_with(word));
        rest = after.strip_prefix('s').filter(|_| !starts_a_word).unwrap_or(after);
    }
    rest.is_empty() && !letters.is_empty() && !name.starts_with('.')
}

/// Lists the folders and zips in `folder` that are named for tests.
pub fn places_for_tests(folder: &Path, surroundings: Surroundings, profile: &Profile) -> Vec<PathBuf> {
    // A workspace's `testcases/` has the tests of all its problems.
    let is_for_many = |place: &Path| place.ends_with("testcases") && super::problems_folder_in(folder).is_some();
    let mut places = files::children(folder);
    places.retain(|place| is_named_for_tests(place) && may_hold_tests(place) && !is_for_many(place));
    places.retain(|place| surroundings == Surroundings::Own || !has_solutions(place, profile));
    places
}

fn may_hold_tests(place: &Path) -> bool {
    match place.is_dir() {
        true => ProblemLocation::at(place).is_none() && !walk::is_build_folder(place),
        false => files::extension_of(place) == "zip" && ProblemLocation::in_zip(place).is_none(),
    }
}

impl Loader<'_> {
    /// Adds the tests that are in `folder` or in its subfolders and zips, apart from copies of the problem's tests.
    /// Those have been looked for down to `depth` levels.
    pub(super) fn add_other_tests(
        &self,
        problem: &mut Problem,
        (folder, surroundings): (&Path, Surroundings),
        depth: usize,
        ignored: &Ignored,
    ) -> Result<()> {
        let used = problem.data.folder.clone();
        let is_judged = |place: &Path| used.starts_with(place) || (depth > 1 && place.starts_with(&used));
        let is_skipped = |place: &PathBuf| {
            walk::is_hidden_name(place.file_name().unwrap_or_default())
                || is_judged(place)
                || ignored.covers(place, folder)
                || problem.about.attachments.contains(place)
        };
        let named_for_tests = places_for_tests(folder, surroundings, &problem.run.profile);
        let entries: Vec<PathBuf> = files::children(folder).into_iter().filter(|place| !is_skipped(place)).collect();
        let mut known = KnownTests::default();
        if folder != used && entries.iter().any(|file| test_names::has_marker_word(&files::name_of(file))) {
            // The files beside a folder of tests may be anything, so only complete tests count, and not scratch files.
            let mut tests = self.complete_tests(folder, 1, ignored);
            let named_input = problem.run.files.input.as_ref().map(|name| folder.join(name));
            tests.retain(|test| test.name != test_names::UNNUMBERED && test.input_file != named_input);
            known.add_new(problem, tests, ["", "beside/"]);
        }
        let (mut doubtful, mut dead_links) = (Vec::new(), Vec::new());
        for place in &entries {
            let name = files::name_of(place);
            if named_for_tests.contains(place) {
                self.add_folder(problem, place, ignored, &mut known)?;
            } else if is_named_for_tests(place) && !place.exists() {
                dead_links.push(name);
            } else if may_be_the_problems(place, surroundings, problem) {
                let tests = self.complete_tests(place, 2, ignored);
                doubtful.extend(tests.iter().any(|test| known.is_new(problem, test)).then_some(name));
            }
        }
        let remedy = match problem.source.is_file() {
            true => format!("move them into {}", files::display_path(&used)),
            false => format!("move them into {0}, or pass -p {0} to do without them", files::display_path(&used)),
        };
        let errors = [
            unused_files::error(problem, folder, "the tests in these places are not judged", &doubtful, &remedy),
            unused_files::error(problem, folder, "these links to tests lead nowhere", &dead_links, "mend them"),
        ];
        problem.data.unused.extend(errors.into_iter().flatten());
        Ok(())
    }

    /// Adds the tests in the folder that is named after a source, if they are not the problem's main ones.
    pub(super) fn add_tests_named_after(&self, source: &Path, problem: &mut Problem) -> Result<()> {
        let is_plain = |place: &PathBuf| may_hold_tests(place) && !has_solutions(place, &problem.run.profile);
        let Some(place) = folder_named_after(source).filter(is_plain) else { return Ok(()) };
        if !problem.tests.is_empty() && !problem.data.folder.starts_with(&place) {
            self.add_folder(problem, &place, &Ignored::default(), &mut KnownTests::default())?;
            problem.sort_tests();
        }
        Ok(())
    }

    /// Adds the test files near a source whose other tests an editor keeps. Where there are other solutions too, it
    /// gets only those that are named after it.
    pub(super) fn add_tests_beside(&self, source: &Path, problem: &mut Problem) -> Result<()> {
        let (folder, stem) = (files::parent(source), text::fold(&files::stem_of(source)));
        let location = self.tests_beside(folder, Some(source)).ok().flatten();
        let beside = location.and_then(|location| self.load_quietly(&location).ok());
        let mut tests = beside.map(|beside| beside.tests).unwrap_or_default();
        tests.retain(|test| test.name != test_names::UNNUMBERED && test.answer_file.exists());
        let is_named_after_it = |name: &str| shared_folder::is_named_after(&text::fold(name), &stem);
        let is_anothers =
            |file: &PathBuf| is_a_solution(file, &problem.run.profile) && !is_named_after_it(&files::stem_of(file));
        let is_alone = tests.is_empty() || !files::files_in(folder).iter().any(is_anothers);
        let (own, unclear): (Vec<Test>, Vec<Test>) =
            tests.into_iter().partition(|test| is_alone || is_named_after_it(&test.name));
        if let Some(first) = unclear.first() {
            let names = text::list(unclear.iter().map(|test| &test.name));
            let note =
                Diagnostic::note(format!("these tests are not used, since they may be another source's: {names}"));
            let help = format!("to have them judged, start their names with {}_", files::stem_of(source));
            self.diagnostics.push(note.in_file(files::parent(&first.answer_file)).help(help));
        }
        KnownTests::default().add_new(problem, own, ["", "beside/"]);
        problem.sort_tests();
        self.add_tests_named_after(source, problem)
    }

    fn add_folder(&self, problem: &mut Problem, place: &Path, ignored: &Ignored, known: &mut KnownTests) -> Result<()> {
        let prefix = if place.is_dir() { files::name_of(place) } else { files::stem_of(place) };
        // The samples of an interactive problem are dialogues. `grader listen` keeps them in such a folder.
        let may_be_dialogues =
            problem.output.interactor.is_some() || (problem.source.is_file() && problem.tests.is_empty());
        if may_be_dialogues && prefix == "samples" {
            return Ok(());
        }
        let mut found = test_files::find(self, place, usize::MAX, ignored)?;
        // A folder such as `data/` need not be about tests at all.
        if found.tests.iter().all(|test| !test.answer_file.exists()) && problem.lacks_a_reference() {
            return Ok(());
        }
        let tests = std::mem::take(&mut found.tests);
        let main_folder = std::mem::replace(&mut problem.data.folder, place.to_owned());
        found.add_to(problem, self.diagnostics);
        problem.data.folder = main_folder;
        known.add_new(problem, tests, [&format!("{prefix}/"), &format!("beside/{prefix}/")]);
        Ok(())
    }

    /// Finds the tests that have an answer, in a place that may hold other things.
    fn complete_tests(&self, place: &Path, depth: usize, ignored: &Ignored) -> Vec<Test> {
        let found = test_files::find(self, place, depth, ignored).into_iter().flat_map(|found| found.tests);
        found.filter(|test| test.answer_file.exists()).collect()
    }
}

/// Returns whether tests in this folder or zip, which is not named for tests, could still be the problem's.
fn may_be_the_problems(place: &Path, surroundings: Surroundings, problem: &Problem) -> bool {
    let name = text::fold(&files::name_of(place));
    let words_of_name = || name.split(|c: char| !c.is_alphabetic());
    let has_a_test_word = words_of_name().any(|word| WORDS_FOR_TESTS.iter().any(|known| word.starts_with(known)));
    let is_discarded = words_of_name().any(|word| WORDS_FOR_DISCARDED.contains(&word));
    let is_likely = match surroundings {
        Surroundings::Own => has_a_test_word || place.is_dir(),
        Surroundings::Shared => has_a_test_word && !is_discarded,
    };
    is_likely && may_hold_tests(place) && !has_solutions(place, &problem.run.profile)
}

/// Tests that lie beside a solution are that solution's own, as in a student's folder or in another problem's.
fn has_solutions(place: &Path, profile: &Profile) -> bool {
    let mut entries = files::walk_through_links(place, 2, |entry| !walk::is_hidden(entry)).flatten();
    entries.any(|entry| is_a_solution(entry.path(), profile))
}

fn is_a_solution(file: &Path, profile: &Profile) -> bool {
    let is_a_tool =
        || ["gen", "check", "valid", "brute"].iter().any(|word| text::fold(&files::name_of(file)).contains(word));
    profile.language_of(file).is_some() && !is_a_tool()
}

pub fn folder_named_after(source: &Path) -> Option<PathBuf> {
    files::find_ignoring_case(files::parent(source), &files::stem_of(source)).filter(|folder| folder.is_dir())
}

/// Recognises copies of a problem's tests. The files are read only if there is something to recognise.
#[derive(Default)]
struct KnownTests(Option<HashSet<[Option<Hash>; 2]>>);

impl KnownTests {
    fn hashes_of(test: &Test) -> [Option<Hash>; 2] {
        [test.input_file.as_ref(), Some(&test.answer_file)].map(|file| Hash::of_file(file?).ok())
    }

    fn all(&mut self, problem: &Problem) -> &mut HashSet<[Option<Hash>; 2]> {
        self.0.get_or_insert_with(|| problem.tests.iter().map(Self::hashes_of).collect())
    }

    fn is_new(&mut self, problem: &Problem, test: &Test) -> bool {
        !self.all(problem).contains(&Self::hashes_of(test))
    }

    /// Adds those of the tests that are not copies. Each gets the first of the prefixes that gives it a free name.
    fn add_new(&mut self, problem: &mut Problem, mut tests: Vec<Test>, prefixes: [&str; 2]) {
        tests.retain(|test| self.is_new(problem, test));
        let taken: HashSet<String> = problem.tests.iter().map(|test| test.name.clone()).collect();
        for test in tests {
            self.all(problem).insert(Self::hashes_of(&test));
            let [name, other_name] = prefixes.map(|prefix| format!("{prefix}{}", test.name));
            problem.tests.push(Test { name: if taken.contains(&name) { other_name } else { name }, ..test });
        }
    }
}
