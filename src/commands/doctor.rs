//! `grader doctor` shows which toolchains and sandbox mechanisms work here, and whether limits are measured rightly.

use clap::Args;

use super::cli::{Console, ExitStatus};
use crate::base::{Diagnostic, Result, files};
use crate::exec::{SandboxLevel, sandbox_checks};
use crate::judge::environment::{Environment, Options};
use crate::judge::schedule;
use crate::load::Overrides;
use crate::model::{Check, Language, MachineReport};
use crate::report::json::Body;
use crate::report::terminal;

#[derive(Args)]
pub struct DoctorArgs {
    /// Try the languages with the commands of this judge profile, such as boj
    #[arg(long, value_name = "NAME", value_hint = clap::ValueHint::Other)]
    pub profile: Option<String>,
    /// Try the languages at this sandbox level
    #[arg(long, value_enum, default_value_t)]
    pub sandbox: SandboxLevel,
}

/// A toolchain or sandbox layer that does not work is part of the report, and not an error.
fn examine(environment: &Environment<'_>) -> Result<MachineReport> {
    let engine = environment.engine([], [])?;
    engine.worker().check_launcher()?;
    let measurements = crate::judge::check_measurements(&mut engine.worker())?;
    let profile_name = environment.options.overrides.profile.as_deref().unwrap_or("default");
    let profile = environment.settings.profile(profile_name).map_err(Diagnostic::error)?;
    let toolchains = schedule::map(&engine, &profile.languages, "trying each toolchain", |worker, language| {
        let examined = worker.runner().and_then(|runner| engine.compiler.examine(language, &profile, runner));
        toolchain_check(language, examined)
    })?;
    Ok(MachineReport {
        toolchains,
        measurements,
        sandbox: sandbox_checks(),
        cache: environment.cache.root().to_owned(),
        cache_size: files::tree_size(environment.cache.root()),
        cache_cap: environment.settings.cache_size,
    })
}

/// `examined` holds the paths of the language's tools, and the standard in use.
fn toolchain_check(language: &Language, examined: Result<(Vec<std::path::PathBuf>, String)>) -> Check {
    let name = language.title.clone();
    match examined.map_err(Diagnostic::from) {
        Ok((tools, standard)) => {
            let mut parts: Vec<String> = tools.iter().map(|tool| tool.to_string_lossy().into_owned()).collect();
            parts.extend(Some(standard).filter(|standard| !standard.is_empty()));
            Check { name, ok: true, detail: parts.join(", "), fix: None }
        }
        Err(error) => Check { name, ok: false, detail: error.message, fix: error.help },
    }
}

pub fn execute(args: &DoctorArgs, console: &Console<'_>) -> Result<ExitStatus> {
    let overrides = Overrides { profile: args.profile.clone(), ..Overrides::default() };
    let options = Options { overrides, sandbox: args.sandbox, ..Options::default() };
    let environment = Environment::open(&[files::working_folder()], options, console)?;
    let report = examine(&environment)?;
    console.end_progress();
    console.show(|page| terminal::machine_report(page, &report));
    let MachineReport { toolchains, measurements, sandbox, cache, .. } = &report;
    console.show_json(|| Body::Doctor { toolchains, measurements, sandbox, cache: cache.to_string_lossy() });
    Ok(ExitStatus::AsExpected)
}
