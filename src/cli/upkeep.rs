//! The commands that look after problems and the machine: `regen`, `validate`, `list`, `doctor` and `clean`.

use super::Ending;
use super::args::{DoctorArgs, PathArgs, RegenArgs, ValidateArgs};
use super::console::Console;
use crate::cancel::Cancel;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::files;
use crate::load::Overrides;
use crate::report::json;
use crate::report::terminal::{self, plain};
use crate::workflow::regen::Mode;
use crate::workflow::{self, Environment, Options};

pub fn regen(args: &RegenArgs, console: &mut Console<'_>) -> Result<Ending> {
    let paths = &args.paths.paths;
    let environment = Environment::open(
        &[&files::absolute(&paths[0])],
        Options { only: args.only.clone(), ..args.judging.options() },
        console.diagnostics,
    )?;
    let problems =
        workflow::regen::regen(&environment, paths, Mode { check: args.check, force: args.force }, &mut |event| {
            console.progress(&event)
        })?;
    console.end_progress();
    console.show(|page| terminal::regenerated(page, &problems, args.check));
    console.document(|| json::changes(problems.iter().flat_map(|problem| &problem.changes)));
    Ok(Ending::unless(args.check && problems.iter().any(|problem| !problem.changes.is_empty())))
}

pub fn validate(args: &ValidateArgs, console: &mut Console<'_>) -> Result<Ending> {
    let environment = Environment::open(
        &[files::working_folder()],
        Options { only: args.only.clone(), ..args.judging.options() },
        console.diagnostics,
    )?;
    let is_typed = args.inputs.iter().any(|input| console.prompt_for(input, "an input"));
    let found = workflow::validate::validate(&environment, args.problem.as_deref(), &args.inputs, &mut |event| {
        if !is_typed {
            console.progress(&event)
        }
    })?;
    console.end_progress();
    let verbose = console.args.verbose;
    if !found.is_empty() {
        console.show(|page| terminal::validations(page, &found, verbose));
    }
    console.document(|| json::validations(&found));
    Ok(Ending::unless(found.iter().any(|found| found.fault.is_some())))
}

pub fn list(args: &PathArgs, console: &mut Console<'_>) -> Result<Ending> {
    let environment = Environment::open(&[&files::absolute(&args.paths[0])], Options::default(), console.diagnostics)?;
    let problems = environment.loader().load_all(&args.paths);
    if !problems.is_empty() {
        console.show(|page| terminal::problems(page, &problems));
    }
    console.document(|| json::problems(&problems));
    // The process is about to end, and freeing thousands of them would be felt.
    std::mem::forget(problems);
    Ok(Ending::AsExpected)
}

pub fn doctor(args: &DoctorArgs, console: &mut Console<'_>) -> Result<Ending> {
    let options = Options {
        overrides: Overrides { profile: args.profile.clone(), ..Overrides::default() },
        sandbox: args.sandbox,
        ..Options::default()
    };
    let environment = Environment::open(&[files::working_folder()], options, console.diagnostics)?;
    let checkup = workflow::doctor::examine(&environment, &mut |event| console.progress(&event))?;
    console.end_progress();
    console.show(|page| terminal::checkup(page, &checkup));
    console.document(|| json::checkup(&checkup));
    Ok(Ending::AsExpected)
}

pub fn clean(console: &mut Console<'_>) -> Result<Ending> {
    let cache = crate::cache::Cache::open(crate::cache::Cache::DEFAULT_SIZE_CAP)?;
    let freed = cache.empty(&Cancel::default(), || {
        console.diagnostics.push(Diagnostic::note("waiting for another grader to finish with the cache"));
        console.show_diagnostics();
    })?;
    console.show(|page| page.line([plain(format!("Removed {freed} from {}.", files::shown(cache.root())))]));
    console.document(|| serde_json::json!({ "removed_bytes": freed.0 }));
    Ok(Ending::AsExpected)
}
