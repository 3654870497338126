//! This module handles programs that need no build: commands, executables and the grader's built-in programs.

use std::ffi::OsString;
use std::path::Path;

use super::Runnable;
use super::compiler::Compiler;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::exec::Command;
use crate::files::{self, Hash, Key};
use crate::model::{Profile, Role};
use crate::{builtin, platform, text};

impl Compiler<'_> {
    /// Makes a runnable from a command line. It will run in a scratch folder, so arguments that name files are made
    /// absolute.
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
        command.readable.extend(tool.tool_files().into_iter().map(OsString::from));
        let mut key = Key::new("command");
        for (index, word) in words[1..].iter().enumerate() {
            let path = files::absolute(word.as_ref());
            if !word.is_empty() && path.exists() {
                key.add(files::stamp_of(&path));
                command.arg(&path).readable.push(path.into());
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
        Ok(Runnable::ready_made(command, identity))
    }
}

/// Makes a runnable from a file in no known language. It fails unless the file is executable.
pub(super) fn executable(path: &Path, profile: &Profile) -> Result<Runnable> {
    if platform::is_executable(path) {
        return Ok(Runnable::ready_made(Command::of_executable(path), Hash::of_file(path)?));
    }
    if files::starts_like_a_program(path) {
        return Err(not_executable(path).into());
    }
    let extensions = text::list(
        profile
            .languages
            .iter()
            .filter_map(|language| language.extensions.first())
            .map(|extension| format!(".{extension}")),
    );
    Err(Diagnostic::error("this is not an executable, and its extension names no language")
        .in_file(path)
        .help(format!("use one of {extensions}; or pass --language; or add a language in grader.toml"))
        .into())
}

fn not_executable(path: &Path) -> Diagnostic {
    Diagnostic::error("this file is not marked as executable")
        .in_file(path)
        .help(format!("run `chmod +x {}`", crate::platform::quote(&files::display_path(path))))
}

/// Makes a runnable for a built-in program such as a checker, which is the grader's own executable with special
/// arguments.
pub fn built_in(role: Role, name: &str) -> Runnable {
    let mut command = Command::of_executable(platform::own_executable());
    command.words.extend(builtin::arguments(role, name).map(OsString::from));
    let identity = Key::new("built-in")
        .add(files::stamp_of(&platform::own_executable()))
        .add_data(&builtin::arguments(role, name))
        .finish();
    Runnable::ready_made(command, identity)
}
