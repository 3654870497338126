//! Handles programs that need no build: commands, executables and the grader's built-in programs.

use std::ffi::OsString;
use std::path::Path;

use super::code_files::paths_in;
use super::compiler::Compiler;
use super::{Runnable, installation};
use crate::base::files::{self, Hash, Key};
use crate::base::{Diagnostic, Result, platform, text};
use crate::builtin;
use crate::exec::Command;
use crate::model::{Profile, Role};

impl Compiler<'_> {
    /// The command will run in a scratch folder, so arguments that name files are made absolute.
    pub(super) fn command(&self, words: &[OsString], profile: &Profile) -> Result<Runnable> {
        let name = words[0].to_string_lossy();
        let tool = match self.tool(&name)? {
            Some(tool) => tool,
            None if Path::new(&words[0]).exists() => {
                self.tool(&format!("./{name}"))?.ok_or_else(|| not_executable(Path::new(&words[0])))?
            }
            None => {
                return Err(Diagnostic::error(format!("there is no command `{name}`"))
                    .help("check its spelling, and that it is on PATH")
                    .into());
            }
        };
        let mut command = Command::of_executable(&tool.path);
        command.readable.extend(installation::files_of(&tool.path).into_iter().map(OsString::from));
        let mut key = Key::new("command");
        for (index, word) in words[1..].iter().enumerate() {
            let path = files::absolute(word.as_ref());
            if !word.is_empty() && path.exists() {
                key.add(files::stamp_of(&path));
                command.arg(&path).readable.extend((!self.private.is_an_answer(&path)).then(|| path.into()));
            } else if index == 0 && profile.language_of(word.as_ref()).is_some() {
                // The first argument looks like a source, as in `python3 a.py`, but it does not exist.
                return Err(Diagnostic::error("there is no such file")
                    .in_file(path)
                    .help("check the path in the command")
                    .into());
            } else {
                command.arg(word);
            }
        }
        let identity = key.add(&tool.stamp).add_data(&command.words).finish();
        self.open_what_is_named(&mut command, !name.contains('/') && files::find_executable(&name).is_some());
        Ok(Runnable::ready_made(command, identity))
    }

    /// Takes a file in no known language, and fails unless it is executable.
    pub(super) fn executable(&self, path: &Path, profile: &Profile) -> Result<Runnable> {
        if !platform::is_executable(path) {
            return Err(not_a_program(path, profile).into());
        }
        let mut command = Command::of_executable(path);
        self.open_what_is_named(&mut command, false);
        Ok(Runnable::ready_made(command, Hash::of_file(path)?))
    }

    /// Under `guard`, lets a command read the paths that the user has put in its words or in the variables that name
    /// libraries, and the code that its scripts load. `starts_with_a_tool` is true if its first word was on PATH.
    fn open_what_is_named(&self, command: &mut Command, starts_with_a_tool: bool) {
        if !self.sandbox.confines_files() || self.is_strict() {
            return;
        }
        let words = command.words.clone();
        for path in words.iter().skip(starts_with_a_tool.into()).filter_map(|word| word.to_str()).flat_map(paths_in) {
            if path.is_absolute() && !platform::is_system_folder(path) {
                self.private.open(path, command);
                if path.is_file() {
                    self.private.open_code_of(path, command);
                }
            }
        }
        let lists =
            ["PYTHONPATH", "CLASSPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB"].into_iter().filter_map(std::env::var_os);
        for list in lists {
            let folders = std::env::split_paths(&list).filter(|path| path.is_absolute());
            folders.for_each(|folder| self.private.open_library(&folder, command));
        }
    }
}

fn not_a_program(path: &Path, profile: &Profile) -> Diagnostic {
    if files::starts_like_a_program(path) {
        return not_executable(path);
    }
    let extensions = profile.languages.iter().filter_map(|language| language.extensions.first());
    let extensions = text::list(extensions.map(|extension| format!(".{extension}")));
    Diagnostic::error("this is not an executable, and its extension names no language")
        .in_file(path)
        .help(format!("use one of {extensions}; or pass --language; or add a language in grader.toml"))
}

fn not_executable(path: &Path) -> Diagnostic {
    Diagnostic::error("this file is not marked as executable")
        .in_file(path)
        .help(format!("run `chmod +x {}`", platform::quote(&files::display_path(path))))
}

/// A built-in program, such as a checker, is the grader's own executable with special arguments.
pub fn built_in(role: Role, name: &str) -> Runnable {
    let (executable, arguments) = (platform::own_executable(), builtin::arguments(role, name));
    let identity = Key::new("built-in").add(files::stamp_of(&executable)).add_data(&arguments).finish();
    let mut command = Command::of_executable(executable);
    command.words.extend(arguments.map(OsString::from));
    Runnable::ready_made(command, identity)
}
