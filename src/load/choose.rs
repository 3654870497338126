//! Decides which problem a submission is for.

use std::path::{Path, PathBuf};

use super::loader::Loader;
use super::other_tests::{self, Surroundings};
use super::{LocationKind, ProblemLocation, bundled, contest, cph_files, discover, formats, naming, test_files};
use crate::base::{Diagnostic, Diagnostics, Result, files, text};

/// A problem that the user can ask for by id or alias.
struct KnownProblem {
    id: String,
    aliases: Vec<String>,
    /// `None` for a bundled problem, which is written to disk only once it has been chosen.
    location: Option<ProblemLocation>,
}

impl KnownProblem {
    fn of(location: ProblemLocation) -> Self {
        Self { id: location.id(), aliases: location.aliases(), location: Some(location) }
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.aliases.iter().chain([&self.id])
    }
}

impl Loader<'_> {
    /// `asked` is the value of `-p`, and `file` is the submission.
    pub fn choose(&self, asked: Option<&Path>, file: Option<&Path>) -> Result<ProblemLocation> {
        match asked {
            Some(asked) => Ok(self.choose_asked(asked, file)?.with_side_files_of(file)),
            None => self.infer_problem(file)?.ok_or_else(|| {
                let subject = file.map_or_else(|| "this folder".to_owned(), files::display_path);
                let help = "pass -p with a problem's folder, id or alias, or put tests such as 1.in and 1.out in a \
                            tests/ folder beside the file";
                Diagnostic::error(format!("cannot tell which problem {subject} is for")).help(help).into()
            }),
        }
    }

    /// `asked` may be a problem's path, a folder or zip of tests, a source, or an id or alias.
    fn choose_asked(&self, asked: &Path, file: Option<&Path>) -> Result<ProblemLocation> {
        let path = files::absolute(asked);
        debug!("-p names the problem: {}", asked.display());
        if let Some(location) = ProblemLocation::named_by(&path) {
            return Ok(location);
        } else if path.is_file() && files::extension_of(&path) == "prob" {
            return Ok(ProblemLocation::new(path, LocationKind::Cph(None)));
        } else if path.is_file() && self.settings.default_profile().language_of(&path).is_some() {
            let own = self.infer_problem(Some(&path))?;
            return Ok(own.unwrap_or_else(|| ProblemLocation::of_future_tests(Some(&path))));
        } else if let Some(prob) = path.is_file().then(|| cph_files::prob_file_of(&path)).transpose()?.flatten() {
            return Ok(ProblemLocation::new(prob, LocationKind::Cph(Some(path))));
        } else if let Some(tests) = self.tests_at(path.clone()) {
            return Ok(tests);
        }
        let name = asked.to_string_lossy();
        let wanted = text::fold(name.trim_end_matches(std::path::is_separator));
        let mut known = Vec::new();
        let found = self.look_up(file, std::slice::from_ref(&wanted), |candidates| {
            known.extend(candidates.iter().flat_map(KnownProblem::names).cloned());
            candidates.into_iter().filter(|problem| problem.names().any(|name| text::fold(name) == wanted)).collect()
        })?;
        // From inside one problem of a contest, the others are beside it.
        let here = files::working_folder();
        let roots = [here, files::parent(here)].into_iter().chain(file.map(files::parent));
        let found = if found.is_some() { found } else { self.with_letter(roots, &wanted)? };
        found.ok_or_else(|| {
            if path.is_dir() {
                let error = Diagnostic::error("this folder has no problem and no tests").in_file(path);
                return error.help("a test is a pair of files such as 1.in and 1.out").into();
            }
            let in_contest = contest::problem_folders(here).into_iter().map(|folder| files::name_of(&folder));
            if let names @ [_, ..] = &in_contest.collect::<Vec<_>>()[..]
                && contest::is_a_letter(&wanted)
            {
                let error = Diagnostic::error(format!("no problem here has the letter `{name}`"));
                return error.help(format!("the problems are {}", text::list(names))).into();
            }
            let help = text::closest(&name, known.iter().map(String::as_str)).map_or_else(
                || format!("the known ids and aliases are {}", text::list(&known)),
                |meant| format!("did you mean `{meant}`?"),
            );
            Diagnostic::error(format!("`{name}` is not a folder, nor the id or alias of a problem")).help(help).into()
        })
    }

    /// Infers the problem when there is no `-p`. It tries, in order: a problem that contains the file or the working
    /// folder, an id or alias in the name of the file or its folder, CPH's tests, tests near the file, and the problem
    /// of a contest whose letter is the file's name.
    pub fn infer_problem(&self, file: Option<&Path>) -> Result<Option<ProblemLocation>> {
        Ok(self.find_problem(file)?.map(|location| location.with_side_files_of(file)))
    }

    fn find_problem(&self, file: Option<&Path>) -> Result<Option<ProblemLocation>> {
        let here = files::working_folder();
        let folders = file.map(files::parent).filter(|&folder| folder != here).into_iter().chain([here]);
        let mut enclosing: Vec<ProblemLocation> = folders.filter_map(ProblemLocation::containing).collect();
        enclosing.dedup_by_key(|location| dunce::canonicalize(&location.folder).ok());
        if let Some(location) = at_most_one(enclosing, |location| files::display_path(&location.folder))? {
            debug!(
                "picked the problem in {}, because it holds the file or the working folder",
                location.folder.display()
            );
            return Ok(Some(location));
        }
        let folder = file.map_or(here, files::parent);
        let stem = file.map(files::stem_of);
        let labels: Vec<String> =
            stem.into_iter().chain([files::name_of(folder)]).map(|label| text::fold(&label)).collect();
        let prob = file.map(cph_files::prob_file_of).transpose()?.flatten();
        if let Some(location) = self.look_up(file, &labels, |candidates| {
            let names: Vec<Vec<String>> = candidates.iter().map(|problem| problem.names().cloned().collect()).collect();
            let mentioned: Vec<usize> =
                labels.iter().flat_map(|label| naming::mentions(label, &names)).map(|found| found.problem).collect();
            (0..).zip(candidates).filter_map(|(index, problem)| mentioned.contains(&index).then_some(problem)).collect()
        })? {
            debug!("picked the problem in {}, because its id or alias is in {labels:?}", location.folder.display());
            for tests in tests_folders_in(folder).into_iter().filter(|tests| self.has_tests(tests, 1)).chain(prob) {
                let note =
                    "these tests are not used, because the name of the file or its folder is that of a known problem";
                self.diagnostics.push(Diagnostic::note(note).in_file(tests).help("pass this path to -p to use them"));
            }
            return Ok(Some(location));
        } else if let Some(prob) = prob {
            debug!("picked the tests in {}, because CPH keeps them for this file", prob.display());
            return Ok(Some(ProblemLocation::new(prob, LocationKind::Cph(file.map(Path::to_owned)))));
        }
        let elsewhere = || file.map_or(Ok(None), |file| self.problem_named_like(file));
        let Some(beside) = self.tests_beside(folder, file)? else { return elsewhere() };
        // The tests beside it may all have been saved for other sources.
        let has_none_there = |_: &_| self.load_quietly(&beside).is_ok_and(|problem| problem.tests.is_empty());
        Ok(elsewhere().ok().flatten().filter(has_none_there).or(Some(beside)))
    }

    /// Finds the problem that has the source's letter, or the folder of tests that has its name, as Themis keeps the
    /// tests of `SUM.cpp` in `SUM/Test01/`.
    fn problem_named_like(&self, source: &Path) -> Result<Option<ProblemLocation>> {
        let folder = files::parent(source);
        let by_letter = contest::letter_of_source(source).map(|letter| self.with_letter([folder], &letter));
        Ok(by_letter.transpose()?.flatten().or_else(|| self.tests_at(other_tests::folder_named_after(source)?)))
    }

    /// Finds the tests in `folder` or in a usual place near it. `file` is the source there.
    pub(super) fn tests_beside(&self, folder: &Path, file: Option<&Path>) -> Result<Option<ProblemLocation>> {
        if let Some(tests) = at_most_one(tests_folders_in(folder), |tests| files::display_path(tests))? {
            debug!("picked the tests in {}, because that folder lies beside the file", tests.display());
            return Ok(Some(ProblemLocation::beside(file, folder, tests, usize::MAX)));
        }
        let has_tests = self.has_tests(folder, 1);
        let found = if has_tests { "tests" } else { "no tests" };
        debug!("nothing names a problem, and {} has {found}", folder.display());
        if has_tests {
            return Ok(Some(ProblemLocation::beside(file, folder, folder.to_owned(), 1)));
        }
        Ok(file.and_then(|file| self.tests_of_cargo_project(file)).or_else(|| self.tests_under(folder, file)))
    }

    /// Finds the tests in subfolders such as `samples/`, or `Test01/` and `Test02/`.
    fn tests_under(&self, folder: &Path, source: Option<&Path>) -> Option<ProblemLocation> {
        let mut places = other_tests::places_for_tests(folder, Surroundings::Shared, &self.settings.default_profile());
        places.retain(|place| self.has_tests(place, 2));
        match &places[..] {
            [] => None,
            [only] if only.is_dir() => Some(ProblemLocation::beside(source, folder, only.clone(), usize::MAX)),
            _ => Some(ProblemLocation::beside(source, folder, folder.to_owned(), 1)),
        }
    }

    /// Finds the contest problem with this letter, in the first of `roots` that has one.
    fn with_letter<'r>(
        &self,
        roots: impl IntoIterator<Item = &'r Path>,
        letter: &str,
    ) -> Result<Option<ProblemLocation>> {
        let mut in_each_root = roots.into_iter().map(|root| contest::folders_with_letter(root, letter));
        let folders = in_each_root.find(|folders| !folders.is_empty()).unwrap_or_default();
        let Some(folder) = at_most_one(folders, |folder| files::display_path(folder))? else { return Ok(None) };
        debug!("picked the problem in {}, because its letter is {letter}", folder.display());
        Ok(ProblemLocation::at(&folder).or_else(|| self.tests_at(folder)))
    }

    fn tests_at(&self, path: PathBuf) -> Option<ProblemLocation> {
        let holds_tests = (path.is_file() && files::extension_of(&path) == "zip")
            || (path.is_dir() && self.has_tests(&path, usize::MAX));
        holds_tests.then(|| {
            // A folder with no tests at its top level stands for the `tests/` inside it, if there is one.
            let inner_tests = tests_folders_in(&path).into_iter().next().filter(|_| !self.has_tests(&path, 1));
            let around = inner_tests.is_some().then(|| (path.clone(), Surroundings::Own));
            let format = LocationKind::Tests { depth: usize::MAX, beside: None, around };
            ProblemLocation::new(inner_tests.unwrap_or(path), format)
        })
    }

    /// Finds the tests beside `Cargo.toml`, if `source` is under the `src/` of a Cargo project.
    fn tests_of_cargo_project(&self, source: &Path) -> Option<ProblemLocation> {
        let is_root = |folder: &&Path| source.starts_with(folder.join("src")) && folder.join("Cargo.toml").is_file();
        let root = source.ancestors().find(is_root)?;
        let of_cargo_compete = root.join("testcases").join(files::name_of(source)).with_extension("yml");
        if of_cargo_compete.is_file() {
            return Some(ProblemLocation::new(of_cargo_compete, LocationKind::CargoCompete));
        } else if let Some(tests) = self.tests_at(of_cargo_compete.with_extension("")) {
            return Some(tests);
        }
        let mut places = tests_folders_in(root).into_iter().map(|tests| (tests, usize::MAX)).chain([(root.into(), 1)]);
        let (tests, depth) = places.find(|(place, depth)| self.has_tests(place, *depth))?;
        debug!("picked the tests in {}, because they belong to the file's Cargo project", tests.display());
        Some(ProblemLocation::beside(Some(source), root, tests, depth))
    }

    /// Searches the workspaces, then the bundled problems, then the libraries, and stops at the first of them in which
    /// `pick` keeps a problem. It is an error if `pick` keeps several.
    ///
    /// `labels` are the names being searched for, after `text::fold`. A library that is a clone of testcase.ac's
    /// repository has thousands of problems, so only those that the labels could name are read from it.
    fn look_up(
        &self,
        file: Option<&Path>,
        labels: &[String],
        mut pick: impl FnMut(Vec<KnownProblem>) -> Vec<KnownProblem>,
    ) -> Result<Option<ProblemLocation>> {
        let in_folder = |root: &Path| {
            discover::under(root, &Diagnostics::default()).into_iter().map(KnownProblem::of).collect::<Vec<_>>()
        };
        let mut workspaces: Vec<&Path> =
            [files::working_folder()].into_iter().chain(file).filter_map(super::workspace_of).collect();
        workspaces.dedup();
        workspaces.retain(|workspace| self.settings.trusts(workspace));
        let bundled = std::iter::once_with(|| {
            bundled::names().map(|(id, aliases)| KnownProblem { id, aliases, location: None }).collect()
        });
        let in_library = |library: &PathBuf| match formats::candidates_in(library, labels) {
            Some(folders) => {
                folders.iter().filter_map(|folder| ProblemLocation::at(folder)).map(KnownProblem::of).collect()
            }
            None => in_folder(library),
        };
        let libraries = std::iter::once_with(|| self.settings.libraries.iter().flat_map(in_library).collect());
        for candidates in workspaces.into_iter().map(in_folder).chain(bundled).chain(libraries) {
            let describe = |problem: &KnownProblem| match &problem.location {
                Some(location) => files::display_path(&location.folder),
                None => problem.id.clone(),
            };
            match at_most_one(pick(candidates), describe)? {
                Some(KnownProblem { location: Some(location), .. }) => return Ok(Some(location)),
                Some(KnownProblem { id, .. }) => return Ok(ProblemLocation::at(&bundled::unpack(self.cache, &id)?)),
                None => {}
            }
        }
        Ok(None)
    }

    /// Faulty tests count too, so that loading them reports the fault.
    fn has_tests(&self, folder: &Path, depth: usize) -> bool {
        test_files::find(self, folder, depth, &Default::default()).map_or(true, |found| !found.tests.is_empty())
    }
}

fn tests_folders_in(folder: &Path) -> Vec<PathBuf> {
    let found = ["tests", "test"].into_iter().filter_map(|name| files::find_ignoring_case(folder, name));
    found.filter(|tests| tests.is_dir()).collect()
}

pub fn at_most_one<T>(mut candidates: Vec<T>, describe: impl Fn(&T) -> String) -> Result<Option<T>> {
    if candidates.len() > 1 {
        let message = format!("more than one problem fits: {}", text::list(candidates.iter().map(describe)));
        return Err(Diagnostic::error(message).help("choose one with -p").into());
    }
    Ok(candidates.pop())
}
