//! Decides which language a program is written in.

use std::sync::Arc;

use crate::base::{Diagnostic, Result, files};
use crate::model::{Language, Profile, Program};

/// Returns the program's language, adjusted for its build variant (such as a build with sanitizers). Returns `None` if
/// the program is not a source in a known language, as with a command or an executable.
pub fn language_of(program: &Program, profile: &Profile) -> Result<Option<Arc<Language>>> {
    Ok(base_language_of(program, profile)?.map(|base| base.in_variant(program.variant).map_or(base, Arc::new)))
}

fn base_language_of(program: &Program, profile: &Profile) -> Result<Option<Arc<Language>>> {
    if let Some(name) = &program.language {
        return Ok(Some(profile.language_named(name).map_err(Diagnostic::error)?.clone()));
    }
    let Some(path) = program.path() else { return Ok(None) };
    Ok(match profile.language_of(path) {
        // A Python file asks for PyPy in its `#!` line.
        Some(language)
            if language.name == "python" && path.is_file() && files::interpreter_line(path).contains("pypy") =>
        {
            profile.language_named("pypy").ok()
        }
        Some(language) => installed_fallback(language, profile).or(Some(language)),
        None => None,
    }
    .cloned())
}

/// Returns the language's fallback, if that can be used here and the language itself cannot.
fn installed_fallback<'a>(language: &Language, profile: &'a Profile) -> Option<&'a Arc<Language>> {
    let is_installed = |language: &Language| {
        let tool = language.compile.first().or(language.run.first()).and_then(|name| files::find_executable(name));
        tool.is_some_and(|tool| !language.dotnet_sdk || super::dotnet::has_sdk(&tool))
    };
    let fallback = profile.language_named(language.fallback.as_ref()?).ok()?;
    (!is_installed(language) && is_installed(fallback)).then_some(fallback)
}
