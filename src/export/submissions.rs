//! Writes a package's `submissions` folder, which sorts the solutions by the verdicts that they get.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use super::sources::Sources;
use super::{Export, Package, cannot_express, drivers, portable_name};
use crate::base::units::{show_limit, show_score, show_time};
use crate::base::{Result, files};
use crate::compile;
use crate::events::json::number;
use crate::model::{SubmissionResult, Verdict};

const ACCEPTED: &str = "accepted";
const PARTIALLY_ACCEPTED: &str = "partially_accepted";
/// A solution belongs in the last of these folders whose verdict it gets on any test.
const FAILURES: [&str; 3] = ["wrong_answer", "time_limit_exceeded", "run_time_error"];

#[derive(serde::Serialize)]
struct Expected {
    score: serde_json::Number,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    permitted: Vec<Verdict>,
}

/// Returns the longest CPU time of an accepted solution.
pub fn add(export: &Export<'_>, package: &mut Package) -> Result<Duration> {
    let problem = export.problem;
    let mut slowest = None;
    let mut taken = HashSet::new();
    let mut settings = BTreeMap::new();
    for (program, result) in export.judged {
        let name = &result.submission;
        let Some(mut sources) = Sources::of(export, program, &problem.run.profile)? else { continue };
        let Some(folder) = folder_for(export, result)? else { continue };
        if folder == ACCEPTED {
            let time = result.peak_usage().unwrap_or_default().cpu;
            if time > problem.run.limits.time {
                let (time, limit) = (show_time(time), show_limit(problem.run.limits.time));
                let what = format!("extra time for a language, and {name} needs {time} of the {limit}");
                return Err(cannot_express(problem, &what, "raise `time_limit`, or take it out of [solutions]"));
            }
            slowest = slowest.max(Some(time));
        }
        let own_stem = portable_name(&program.path().map(files::stem_of).unwrap_or_default());
        let mut stems = (0..).map(|repeats| own_stem.clone() + &"_".repeat(repeats));
        let stem = stems.find(|stem| taken.insert(format!("{folder}/{stem}").to_lowercase())).unwrap_or_default();
        let (profile, language) = (&problem.run.profile, compile::language_of(program, &problem.run.profile)?);
        let path = match language.as_deref().and_then(|it| Some((profile.additions.driver_for(it)?, it))) {
            Some((driver, language)) => {
                drivers::fit(export, driver, language, &mut sources)?;
                add_as_a_folder(package, format!("{folder}/{stem}"), sources)
            }
            None => add_sources(export, package, folder, &stem, sources),
        };
        if export.is_scored() && !export.is_legacy() && folder != ACCEPTED {
            let permitted = if folder == PARTIALLY_ACCEPTED { vec![Verdict::Ac] } else { Vec::new() };
            settings.insert(path.clone(), Expected { score: number(result.score), permitted });
        }
        package.solutions.push((name.clone(), format!("submissions/{path}")));
    }
    if !settings.is_empty() {
        package.add_yaml("submissions/submissions.yaml", &settings)?;
    }
    if export.judged.iter().any(|(_, result)| result.limits != problem.run.limits) {
        export.warn(
            "the package gives every language the same limits, with no extra time or memory",
            "set that on the judge, or put `bonuses = false` in problem.toml to test without it",
        );
    }
    slowest.ok_or_else(|| {
        cannot_express(problem, "a problem without an accepted solution in source", "list one under [solutions]")
    })
}

/// Returns `None`, after a warning, for a solution that suits no folder.
fn folder_for(export: &Export<'_>, result: &SubmissionResult) -> Result<Option<&'static str>> {
    let (problem, name) = (export.problem, &result.submission);
    let leave_out = |reason: &str, help: &str| {
        export.warn(format!("{name} is left out, because {reason}"), help);
        Ok(None)
    };
    let gets = |verdict: Verdict| result.tests.iter().any(|test| test.verdict == verdict);
    if matches!(result.verdict, Verdict::Ce | Verdict::Je | Verdict::Skip) {
        return leave_out(&format!("it gets {} here", result.verdict), "`grader run` says why");
    } else if gets(Verdict::Pe) && !export.has_output_validator() && !gets(Verdict::Wa) {
        let what = format!("the PE of {name}, since a judge ignores how an output is split into lines");
        return Err(cannot_express(problem, &what, "set `compare = \"exact\"`, or take it out of [solutions]"));
    } else if gets(Verdict::Pa) && problem.groups.is_empty() && !export.request.is_pass_fail {
        let what = format!("the {} points of {name} without [[groups]]", show_score(result.score));
        return Err(cannot_express(problem, &what, "add a group, or pass --pass-fail to reject such outputs"));
    }
    let failure_of = |verdict: Verdict| match verdict {
        Verdict::Pa if !export.is_scored() => Some(0),
        Verdict::Wa | Verdict::Pe => Some(0),
        // The format has no verdict for too much output, which usually comes from a loop that never ends.
        Verdict::Tle | Verdict::Ole => Some(1),
        Verdict::Re | Verdict::Mle => Some(2),
        _ => None,
    };
    let failures: Vec<usize> = result.tests.iter().filter_map(|test| failure_of(test.verdict)).collect();
    let passes_a_group = result.groups.iter().any(|group| matches!(group.verdict, Verdict::Ac | Verdict::Pa));
    let has_full_score = result.score >= result.max_score - 1e-9;
    Ok(Some(match failures.iter().max() {
        None if has_full_score => ACCEPTED,
        None => PARTIALLY_ACCEPTED,
        // In a legacy package, passing any group counts as being accepted.
        Some(_) if export.is_scored() && export.is_legacy() && passes_a_group => match has_full_score {
            true => return leave_out("it fails only tests that earn no points", "put those tests into a group"),
            false => PARTIALLY_ACCEPTED,
        },
        Some(&worst) if worst == failures[0] => FAILURES[worst],
        Some(_) if !export.is_legacy() => "rejected",
        // The format's rules would put it in one folder, and its tools, which stop at the first failure, in another.
        Some(_) => return leave_out("it fails in several ways", "--format-version 2025-09 has a folder for that"),
    }))
}

/// Returns the solution's path under `submissions`.
fn add_sources(export: &Export<'_>, package: &mut Package, folder: &str, stem: &str, mut sources: Sources) -> String {
    let extension = sources.extension();
    let extension = if extension == "pypy" { "py" } else { &extension };
    // A judge takes the name of a Java or Kotlin class from the file's.
    let main_stem = match extension {
        "java" => files::stem_of(sources.main_path()),
        "kt" => "Main".to_owned(),
        "py" if !export.is_legacy() => "__main__".to_owned(),
        _ => "main".to_owned(),
    };
    let keeps_its_name = match extension {
        "java" => main_stem == stem,
        "kt" => stem.chars().all(|c| c.is_ascii_alphabetic()),
        _ => true,
    };
    if sources.files.len() == 1 && keeps_its_name {
        let path = format!("{folder}/{stem}.{extension}");
        package.add(format!("submissions/{path}"), sources.files.remove(0).1);
        return path;
    }
    sources.rename_main(&format!("{main_stem}.{extension}"));
    add_as_a_folder(package, format!("{folder}/{stem}"), sources)
}

fn add_as_a_folder(package: &mut Package, folder: String, sources: Sources) -> String {
    for (path, bytes) in sources.files {
        package.add(format!("submissions/{folder}/{path}"), bytes);
    }
    folder
}
