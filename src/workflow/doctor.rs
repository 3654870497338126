//! `grader doctor`: which toolchains and sandbox layers this machine has.

use super::Environment;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::exec::{Layers, sandbox_checks};
use crate::model::{Check, Checkup, Event, Language};
use crate::{files, schedule};

/// Fails only if the grader cannot start programs at all.
pub fn examine(environment: &Environment<'_>, on_event: &mut dyn FnMut(Event<'_>)) -> Result<Checkup> {
    let engine = environment.engine([])?;
    engine.worker().check_launcher()?;
    let profile = environment
        .settings
        .profile(environment.options.overrides.profile.as_deref().unwrap_or("default"))
        .map_err(Diagnostic::error)?;
    let toolchains =
        schedule::map(&engine, &profile.languages, "trying each toolchain", on_event, |worker, language| {
            let examined = worker.runner().and_then(|runner| engine.compiler.examine(language, &profile, runner));
            toolchain_check(language, examined)
        })?;
    Ok(Checkup {
        toolchains,
        sandbox: sandbox_checks(Layers::detect()),
        cache: environment.cache.root().to_owned(),
        cache_size: files::tree_size(environment.cache.root()),
        cache_cap: environment.settings.cache_size,
    })
}

fn toolchain_check(language: &Language, examined: Result<(Vec<std::path::PathBuf>, String)>) -> Check {
    let name = language.title.clone();
    match examined.map_err(Diagnostic::from) {
        Ok((tools, standard)) => {
            let parts: Vec<String> = tools
                .iter()
                .map(|tool| tool.to_string_lossy().into_owned())
                .chain(Some(standard).filter(|standard| !standard.is_empty()))
                .collect();
            Check { name, ok: true, detail: parts.join(", "), fix: None }
        }
        Err(fault) => Check { name, ok: false, detail: fault.message, fix: fault.help },
    }
}
