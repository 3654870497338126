//! Decides which of the user's files a program may read, while it is built and while it runs. The sandbox enforces that
//! for what a program opens itself. The grader keeps to it for what it copies into a build.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::code_files::{code_loaded_by, code_under, is_a_manifest, is_code, is_in_the_language_of, nearest};
use super::installation;
use crate::base::{files, platform};
use crate::exec::{Command, ReadingRules};
use crate::model::{Language, Problem, Program};

/// The end of each message about a file that the default sandbox keeps from a program.
pub const HOW_TO_ALLOW: &str = "to let programs read a folder, except for answers, list it under `readable` in your \
                                grader/config.toml; for code that you trust, you can pass --sandbox off";

/// Which of the user's other files a source may include or import.
#[derive(Clone, Copy)]
pub enum FileAccess<'a> {
    Any,
    /// Sources in the same language are allowed wherever they are. Other files are allowed in the program's own folder,
    /// unless they are hidden or are answers.
    NotPrivate(&'a PrivateFiles),
    /// Only headers in or under the source's own folder, so that untrusted code cannot include other submissions.
    HeadersBesideIt,
    /// Any file inside this folder, which holds only the files of the program's author.
    Within(&'a Path),
}

impl<'a> FileAccess<'a> {
    /// Confines a student's submission to that student's files. Any other program gets `otherwise`.
    pub fn of(program: &'a Program, otherwise: Self) -> Self {
        program.student_source.as_ref().map_or(otherwise, |own| Self::Within(&own.within))
    }

    /// Whether the source `main` may use `file`, which may also be a folder.
    pub(super) fn allows(self, main: &Path, file: &Path) -> bool {
        match self {
            Self::Any => true,
            Self::NotPrivate(private) => private.allows(main, file),
            Self::HeadersBesideIt => {
                dunce::canonicalize(file).is_ok_and(|real| Language::is_header(&real))
                    && files::is_inside(file, files::parent(main))
            }
            Self::Within(folder) => files::is_inside(file, folder),
        }
    }

    /// Whether the program may use what is installed around it, such as crates and `node_modules`.
    pub(super) fn allows_packages(self) -> bool {
        matches!(self, Self::Any | Self::NotPrivate(_))
    }
}

/// Where the answers and the user's own files are.
#[derive(Default)]
pub struct PrivateFiles {
    /// No program may read the whole of one of these folders. Their links have been resolved.
    folders: Vec<PathBuf>,
    problem_folders: Vec<PathBuf>,
    /// A folder of tests may hold sources too, so the answers are also listed one by one.
    tests_folders: Vec<PathBuf>,
    answers: Vec<PathBuf>,
    /// The setting `readable`.
    allowed: Vec<PathBuf>,
}

impl PrivateFiles {
    /// The problems' folders, the home folder and the working folder are private, and so are the `other_folders`.
    pub fn new(problems: &[&Problem], other_folders: impl IntoIterator<Item = PathBuf>, allowed: &[PathBuf]) -> Self {
        let problem_folders: Vec<PathBuf> = problems.iter().map(|problem| problem.folder.clone()).collect();
        let tests_folders: Vec<PathBuf> = problems.iter().map(|problem| problem.data.folder.clone()).collect();
        let mut folders = [&problem_folders[..], &tests_folders, &[files::working_folder().to_owned()]].concat();
        folders.extend(other_folders.into_iter().chain(std::env::home_dir()));
        folders.sort();
        folders.dedup();
        let mut folders: Vec<PathBuf> = folders.iter().flat_map(dunce::canonicalize).collect();
        // Every program needs the system's programs and libraries, even if the user's files lie among them.
        folders.retain(|folder| {
            let has_libraries = folder.components().count() <= 2 && folder.join("lib").exists();
            let is_a_usual_part = ["bin", "sbin", "lib", "local"].iter().any(|name| folder.ends_with(name));
            !(has_libraries || (is_a_usual_part && platform::is_system_folder(folder)))
        });
        let answers = problems.iter().flat_map(|problem| &problem.tests).map(|test| test.answer_file.clone()).collect();
        Self { folders, problem_folders, tests_folders, answers, allowed: allowed.to_vec() }
    }

    /// Returns what all programs may read. If they may start others, that includes the toolchains on PATH.
    pub fn reading_rules(&self, may_start_others: bool) -> ReadingRules {
        let as_words = |paths: Vec<PathBuf>| paths.into_iter().map(OsString::from).collect();
        ReadingRules {
            installed: as_words(if may_start_others { installation::files_on_path() } else { Vec::new() }),
            private: as_words(self.folders.clone()),
            allowed: as_words(self.allowed.iter().flat_map(|folder| self.all_but_answers(folder)).collect()),
        }
    }

    /// A rule of the sandbox covers a whole tree, so a folder that holds tests is allowed child by child.
    fn all_but_answers(&self, path: &Path) -> Vec<PathBuf> {
        let mut tests = self.tests_folders.iter().chain(&self.problem_folders);
        if !path.is_dir() || !tests.any(|folder| files::is_inside(folder, path)) {
            return vec![path.to_owned()];
        }
        let is_kept = |child: &PathBuf| {
            let holds_an_answer = || self.answers.iter().any(|answer| answer.starts_with(child));
            let is_around_tests = self.tests_folders.iter().any(|folder| files::is_inside(folder, child));
            !child.is_symlink() && (is_around_tests && child.is_dir() || !holds_an_answer())
        };
        files::children(path).into_iter().filter(is_kept).flat_map(|child| self.all_but_answers(&child)).collect()
    }

    pub(super) fn is_an_answer(&self, file: &Path) -> bool {
        let Ok(real) = dunce::canonicalize(file) else { return false };
        !is_code(&real)
            && self.answers.iter().any(|answer| dunce::canonicalize(answer).is_ok_and(|answer| answer == real))
    }

    fn allows(&self, main: &Path, file: &Path) -> bool {
        let Ok(real) = dunce::canonicalize(file) else { return false };
        if real.is_dir() || is_in_the_language_of(main, &real) || is_a_manifest(&real) {
            return true;
        }
        let is_among_tests =
            |folder: &PathBuf| files::is_inside(&real, folder) && !files::is_inside(main, folder) && !is_code(&real);
        let is_an_answer = self.tests_folders.iter().any(is_among_tests) || self.is_an_answer(&real);
        let project = nearest(main, "Cargo.toml").filter(|_| files::extension_of(main) == "rs");
        let problem = self.problem_folders.iter().filter(|folder| main.starts_with(folder)).cloned();
        let own_folders =
            problem.chain([Some(main), project.as_deref()].into_iter().flatten().map(|it| files::parent(it).into()));
        let is_own = |folder: PathBuf| {
            let inside = dunce::canonicalize(&folder).ok().and_then(|folder| real.strip_prefix(folder).ok());
            let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
            !holds_the_home_folder(&folder) && inside.is_some_and(|inside| !inside.iter().any(is_hidden))
        };
        !is_an_answer
            && (own_folders.into_iter().any(is_own) || self.allowed.iter().any(|it| files::is_inside(&real, it)))
    }

    /// Lets a command read a library that a setting or a variable names. Anyone may have written a workspace's
    /// settings, so the path must be code or have some in it.
    pub(super) fn open_library(&self, path: &Path, command: &mut Command) {
        // A class path such as `lib/*` stands for the jars in that folder.
        let path = if path.ends_with("*") { files::parent(path) } else { path };
        if platform::is_system_folder(path) || code_under(path, 6).next().is_some() {
            self.open(path, command);
        }
    }

    /// Lets a command read a file or a folder. Of a folder that holds anything private, it gets only the code.
    pub(super) fn open(&self, path: &Path, command: &mut Command) {
        let Ok(real) = dunce::canonicalize(path) else { return };
        if real.is_file() && self.is_an_answer(&real) {
            return;
        } else if !self.folders.iter().any(|private| private.starts_with(&real)) {
            return command.readable.push(real.into());
        }
        let depth = if holds_the_home_folder(&real) { 1 } else { 6 };
        command.readable.extend(code_under(&real, depth).map(OsString::from));
        command.listable.push(real.into());
    }

    /// Lets a command read the code that a script or an executable loads, and the interpreter that a script names.
    pub(super) fn open_code_of(&self, program: &Path, command: &mut Command) {
        let code = code_loaded_by(&dunce::canonicalize(program).unwrap_or_else(|_| program.to_owned()));
        for file in &code {
            let line = files::interpreter_line(file);
            let interpreter = line.trim_start_matches("#!").split_whitespace().next().map(Path::new);
            let interpreter = interpreter.filter(|path| !platform::is_system_folder(path) && is_code(path));
            command.readable.extend(interpreter.into_iter().flat_map(installation::files_of).map(OsString::from));
        }
        // Node.js looks for these above a script, and Python lists a script's folder to find its modules.
        if is_in_the_language_of("a.js".as_ref(), program) {
            let above =
                program.ancestors().flat_map(|folder| ["package.json", "node_modules"].map(|it| folder.join(it)));
            above.for_each(|path| self.open_library(&path, command));
        }
        command.listable.extend(code.iter().skip(1).map(|file| files::parent(file).into()));
        command.listable.dedup();
        command.readable.extend(code.into_iter().filter(|file| !self.is_an_answer(file)).map(OsString::from));
    }
}

fn holds_the_home_folder(folder: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| files::is_inside(&home, folder))
}
