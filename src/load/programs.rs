//! Finds the programs that `problem.toml` names, such as its checker and its solutions.

use super::toml_file::TomlFile;
use super::toml_types::Spanned;
use crate::base::{Result, files, text};
use crate::builtin;
use crate::model::{Origin, Program, Role};

/// `written` is a relative path or `builtin:NAME`. The `role` decides which built-in programs can be named.
pub fn read(file: &TomlFile, written: &Spanned<String>, role: Role) -> Result<Program> {
    let name = written.get_ref();
    let refuse = |message: String, help: String| Err(file.refuse(written, message, help));
    if let Some(name) = name.strip_prefix("builtin:") {
        let known = builtin::names(role);
        return match known.iter().find(|known| known.eq_ignore_ascii_case(name.trim())) {
            Some(name) => Ok(Program::new(Origin::Builtin(role, (*name).to_owned()))),
            None if known.is_empty() => {
                refuse("there is no built-in program for this key".to_owned(), "name a file".to_owned())
            }
            None => refuse(
                format!("there is no built-in program `{name}` for this job"),
                format!("use one of {}, or name a file", text::list(known)),
            ),
        };
    }
    let folder = files::parent(&file.path);
    let is_a_key = file.text.get(written.span().end..).is_some_and(|rest| rest.trim_start().starts_with('='));
    if let Some(path) = files::find_ignoring_case(folder, name).filter(|path| path.is_file()) {
        return Ok(Program::file(path));
    }
    let help = match files::similar_file_name(&folder.join(name)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if is_a_key && !name.contains(['.', '/']) => {
            "every key below [solutions] names a file, so the problem's own keys go above it".to_owned()
        }
        None => "the path starts from the problem's folder".to_owned(),
    };
    refuse(format!("there is no file `{name}`"), help)
}
