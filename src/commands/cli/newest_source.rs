//! Chooses the source that `grader test` judges when no file is named: the solution that was saved last.
//!
//! A contest's root is a folder whose subfolders are problems. There, the sources in those subfolders count too.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::base::files::{self, Hash};
use crate::base::{Diagnostic, Diagnostics, Result, text};
use crate::judge::environment::Environment;
use crate::load::{Loader, Overrides, ProblemLocation, Settings, contest};

/// A source that has one of these as a word of its name is a tool, and not a solution.
const TOOL_WORDS: [&str; 9] =
    ["gen", "generator", "generate", "check", "checker", "interact", "interactor", "validator", "template"];
/// The words that mark a solution which is only there to be compared with.
const REFERENCE_WORDS: [&str; 5] = ["brute", "bruteforce", "naive", "reference", "ref"];

/// Lists the folders in which a solution may be saved, and the sources that are in them now.
pub fn paths_to_watch() -> Vec<PathBuf> {
    let folders = folders();
    let sources = Settings::near(&[files::working_folder()]).map(|settings| sources_in(&folders, &settings));
    [folders, sources.unwrap_or_default()].concat()
}

fn folders() -> Vec<PathBuf> {
    [vec![files::working_folder().to_owned()], contest::problem_folders(files::working_folder())].concat()
}

fn sources_in(folders: &[PathBuf], settings: &Settings) -> Vec<PathBuf> {
    let profile = settings.default_profile();
    let is_source = |path: &PathBuf| profile.language_of(path).is_some() && !files::name_of(path).starts_with('.');
    folders.iter().flat_map(|folder| files::files_in(folder)).filter(is_source).collect()
}

/// `asked` is the value of `-p`.
pub fn choose(environment: &Environment<'_>, asked: Option<&Path>) -> Result<PathBuf> {
    let newest = find(environment, asked).ok_or_else(|| {
        Diagnostic::error("there is no source file here to judge")
            .help("name one: `grader test FILE`, or `grader test -c 'COMMAND'`")
    })?;
    let note = format!("judging {}, the source file here that was saved last", files::display_path(&newest));
    environment.diagnostics.push(Diagnostic::note(note));
    Ok(newest)
}

pub fn find(environment: &Environment<'_>, asked: Option<&Path>) -> Option<PathBuf> {
    // Whatever is wrong with a problem is reported when it is judged, and not while choosing.
    let ignored = Diagnostics::default();
    let loader = Loader::new(&environment.cache, &environment.settings, Overrides::default(), &ignored);
    let (folders, here) = (folders(), files::working_folder());
    let mut sources = sources_in(&folders, &environment.settings);
    let template = environment.settings.template.as_deref().and_then(|file| Hash::of_file(file).ok());
    sources.sort_by_cached_key(|source| {
        let is_untouched = template.is_some() && Hash::of_file(source).ok() == template;
        let saved = source.metadata().and_then(|found| found.modified()).ok().filter(|_| !is_untouched);
        Reverse(saved)
    });
    let asked = asked.and_then(|asked| loader.choose(Some(asked), None).ok());
    let is_at_a_root = folders.len() > 1;
    let is_a_solution = |source: &&PathBuf| {
        let own = loader.infer_problem(Some(source)).ok().flatten();
        let is_another_here = |(own, asked): (&ProblemLocation, &ProblemLocation)| {
            own.folder != asked.folder && own.folder.starts_with(here)
        };
        let is_for_another = is_at_a_root && own.as_ref().zip(asked.as_ref()).is_some_and(is_another_here);
        let problem = own.and_then(|own| loader.load(&own).ok());
        let is_source = |program: &crate::model::Program| program.path() == Some(source);
        // Inside a problem's folder, a setter may well be working on its reference.
        let is_the_problems = problem.is_some_and(|problem| match problem.reference.as_ref().is_some_and(is_source) {
            true => is_at_a_root,
            false => problem.own_programs().any(is_source) || problem.driver_files().any(|file| file == *source),
        });
        let is_named_as_a_helper =
            has_word(source, &TOOL_WORDS) || (is_at_a_root && has_word(source, &REFERENCE_WORDS));
        !is_for_another && !is_the_problems && !is_named_as_a_helper
    };
    let any_here = || sources.first().filter(|_| !is_at_a_root);
    sources.iter().find(is_a_solution).or_else(any_here).cloned()
}

fn has_word(source: &Path, words: &[&str]) -> bool {
    text::fold(&files::stem_of(source)).split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}
