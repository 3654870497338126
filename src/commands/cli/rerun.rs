//! Builds the command line that repeats a failed test, which is shown below the failure.

use std::path::Path;

use crate::base::{files, platform};
use crate::compile;
use crate::judge::schedule::Submission;
use crate::model::Origin;

/// Returns a shell command that judges `submission` on `test` alone. `problem` is the value for `-p`, if one is needed.
pub fn rerun_command(submission: &Submission, problem: Option<&Path>, flags: &[String], test: &str) -> String {
    let (program, problem) = (&submission.program, problem.map(files::display_path));
    let mut words: Vec<String> = match &program.origin {
        // A solution that is built into the grader has no file to name, so its whole problem is run.
        Origin::Builtin(..) => ["grader", "run"].map(String::from).into_iter().chain(problem.clone()).collect(),
        Origin::Command(_) => ["grader", "test", "-c", &program.name()].map(String::from).into(),
        Origin::File(_) => ["grader", "test", &as_argument(program.name())].map(String::from).into(),
    };
    let problem = problem.filter(|_| !matches!(program.origin, Origin::Builtin(..)));
    words.extend(flag_words([("-p", problem.map(as_argument)), ("-l", program.language.clone())]));
    words.extend_from_slice(flags);
    // As a separate word, a name that starts with `-` would be read as a flag.
    let only = if test.starts_with('-') { vec![format!("--only={test}")] } else { vec!["--only".into(), test.into()] };
    command_line([words, only].concat())
}

/// Returns the command that looks for the faulty line, if the submission is a source that has lines.
pub fn why_command(submission: &Submission, problem: Option<&Path>, flags: &[String]) -> Option<String> {
    let (program, profile) = (&submission.program, &submission.prepared.problem.run.profile);
    let is_understood = compile::language_of(program, profile).ok()??.syntax_of(program.path()?).has_a_grammar();
    let target =
        flag_words([("-p", problem.map(files::display_path).map(as_argument)), ("-l", program.language.clone())]);
    let words = ["grader", "why", &as_argument(program.name())].map(String::from).into_iter();
    is_understood.then(|| command_line(words.chain(target).chain(flags.iter().cloned())))
}

/// Returns the command that searches for a test which one of the problem's own solutions fails, and saves it.
pub fn saving_stress_command(submission: &Submission, flags: &[String]) -> Option<String> {
    let (program, problem) = (&submission.program, &submission.prepared.problem);
    let [file, folder] = [program.path()?, &problem.folder].map(|path| as_argument(files::display_path(path)));
    let words = ["grader", "stress", &file, "-p", &folder].map(String::from).into_iter();
    let language = flag_words([("-l", program.language.clone())]);
    let words = words.chain(language).chain(flags.iter().cloned()).chain(["--save".to_owned()]);
    (!problem.lacks_a_reference() && !problem.package.is_read_only).then(|| command_line(words))
}

/// Returns each flag that has a value, followed by that value.
pub fn flag_words(flags: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Vec<String> {
    flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect()
}

pub fn path_argument(path: &Path) -> String {
    as_argument(files::display_path(&files::absolute(path)))
}

/// Keeps a path that starts with `-` from being read as a flag.
pub fn as_argument(path: String) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path }
}

pub fn command_line(words: impl IntoIterator<Item = String>) -> String {
    words.into_iter().map(|word| platform::quote(&word)).collect::<Vec<_>>().join(" ")
}
