//! Builds the command line that repeats a failed test, which is shown below the failure.

use std::path::PathBuf;

use crate::base::files;
use crate::judge::schedule::Submission;
use crate::model::Origin;

/// Returns a shell command that judges `submission` on `test` alone. `problem` is the value for `-p`, if one is needed.
pub fn rerun_command(submission: &Submission, problem: Option<&PathBuf>, flags: &[String], test: &str) -> String {
    let (program, problem) = (&submission.program, problem.map(|problem| files::display_path(problem)));
    let mut words: Vec<String> = match &program.origin {
        // A solution that is built into the grader has no file to name, so its whole problem is run.
        Origin::Builtin(..) => ["grader", "run"].map(String::from).into_iter().chain(problem.clone()).collect(),
        Origin::Command(_) => ["grader", "test", "-c", &program.name()].map(String::from).into(),
        Origin::File(_) => ["grader", "test", &as_argument(program.name())].map(String::from).into(),
    };
    let problem = problem.filter(|_| !matches!(program.origin, Origin::Builtin(..)));
    for (flag, value) in [("-p", problem.map(as_argument)), ("-l", program.language.clone())] {
        words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
    }
    words.extend_from_slice(flags);
    // As a separate word, a name that starts with `-` would be read as a flag.
    words.extend(if test.starts_with('-') {
        vec![format!("--only={test}")]
    } else {
        vec!["--only".to_owned(), test.to_owned()]
    });
    command_line(words)
}

/// Returns the command that searches for a test which one of the problem's own solutions fails, and saves it.
pub fn saving_stress_command(submission: &Submission, flags: &[String]) -> Option<String> {
    let (program, problem) = (&submission.program, &submission.prepared.problem);
    let [file, folder] = [program.path()?, &problem.folder].map(|path| as_argument(files::display_path(path)));
    let words = ["grader", "stress", &file, "-p", &folder].map(String::from).into_iter();
    let language = program.language.iter().flat_map(|language| ["-l".to_owned(), language.clone()]);
    let words = words.chain(language).chain(flags.iter().cloned()).chain(["--save".to_owned()]);
    (!problem.lacks_a_reference() && !problem.package.is_read_only).then(|| command_line(words))
}

/// Keeps a path that starts with `-` from being read as a flag.
pub fn as_argument(path: String) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path }
}

pub fn command_line(words: impl IntoIterator<Item = String>) -> String {
    words.into_iter().map(|word| crate::base::platform::quote(&word)).collect::<Vec<_>>().join(" ")
}
