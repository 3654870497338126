//! Derives a time limit from the running times of a problem's solutions. The Kattis format need not state one.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::Environment;
use crate::base::files::{self, Key};
use crate::base::{Context, Diagnostic, Error, Result, units};
use crate::compile::Build;
use crate::judge::{self, schedule};
use crate::model::{Limits, Problem, Program, Verdict};

/// The file in the cache entry that holds the CPU time of the slowest run.
const MEASUREMENT_FILE: &str = "microseconds";

/// Does nothing unless the limit is to be derived. The measurement is cached until a solution or an input changes.
pub fn derive_time_limit(environment: &Environment<'_>, mut problem: Problem) -> Result<Problem> {
    let Some(derived) = problem.run.derived_time.take().filter(|_| problem.package.unsupported.is_none()) else {
        return Ok(problem);
    };
    let (engine, prepared) = environment.prepare_one(problem)?;
    let problem = &prepared.problem;
    let activity = format!("deriving the time limit of {}", problem.id);
    let built = schedule::map(&engine, &derived.solutions, &activity, |worker, (program, _)| {
        worker.build(program, &problem.run.profile, true)
    })?;
    // Each solution that builds gets the names of its tests, and a flag of its own that is set if it times out.
    let if_runnable = |(built, (_, tests)): (Result<Build>, &(Program, BTreeSet<String>))| match built {
        Ok(Build::Ready(program)) => Some(Ok((program, tests.clone(), engine.cancel.child()))),
        // If a fault of the machine left a solution out, the limit could come out too low.
        Err(error @ Error::Machine(_)) => Some(Err(error)),
        _ => None,
    };
    let programs = built.into_iter().zip(&derived.solutions).filter_map(if_runnable).collect::<Result<Vec<_>>>()?;

    let mut key = Key::new("slowest run");
    for (program, tests, _) in &programs {
        key.add_hash(program.identity).add_data(tests);
    }
    for file in problem.tests.iter().filter_map(|test| test.input_file.as_deref()) {
        key.add_path(file).add(files::stamp_of(file));
    }
    let measure = |folder: &Path| {
        let all_runs = programs.iter().flat_map(|solution| (0..problem.tests.len()).map(move |test| (solution, test)));
        let runs: Vec<_> =
            all_runs.filter(|((_, tests, _), test)| tests.contains(&problem.tests[*test].name)).collect();
        let times = schedule::map(&engine, &runs, &activity, |worker, &((program, _, timed_out), test)| {
            timed_out.check()?;
            let result = judge::judge_test(worker, &prepared, test, program, problem.run.limits, timed_out)?;
            // A solution that exceeds even the generous limit for measuring is mislabelled, so its times are not used.
            if result.verdict == Verdict::Tle {
                timed_out.cancel();
            }
            Ok(result.usage.unwrap_or_default().cpu)
        })?;
        let mut slowest = None;
        for (time, ((_, _, timed_out), _)) in times.into_iter().zip(runs) {
            match time {
                Err(error @ Error::Machine(_)) => return Err(error),
                time => slowest = slowest.max(time.ok().filter(|_| !timed_out.is_set())),
            }
        }
        let slowest = slowest.ok_or_else(|| Error::unsupported("nothing ran", None))?;
        files::write_with_parents(&folder.join(MEASUREMENT_FILE), slowest.as_micros().to_string().as_bytes())
    };
    let time = match engine.cache.entry(&key, &engine.cancel, measure) {
        Ok(entry) => {
            let text = fs::read_to_string(entry.folder.join(MEASUREMENT_FILE)).on_path("read in", &entry.folder)?;
            let damaged = |_| Error::Machine("a measured time in the cache is damaged; run `grader clean`".to_owned());
            let slowest = Duration::from_micros(text.parse().map_err(damaged)?);
            let steps = slowest.div_duration_f64(derived.step) * derived.factor;
            let time = derived.step.mul_f64(if derived.is_rounded { steps.round() } else { steps.ceil() }.max(1.0));
            let (limit, taken) = (units::show_limit(time), units::show_time(slowest));
            let message =
                format!("the time limit of {limit} is derived from its slowest solution here, which takes {taken}");
            environment.diagnostics.push(Diagnostic::note(message).in_file(&problem.source));
            Some(time)
        }
        // `measure` returns this kind of error when nothing ran.
        Err(Error::NoToolchain { .. }) => {
            let limit = units::show_limit(Limits::default().time);
            let message = format!("no solution runs here to derive the time limit from, so it is {limit}");
            environment.diagnostics.push(Diagnostic::note(message).in_file(&problem.source).help("set one with -t"));
            None
        }
        Err(error) => return Err(error),
    };
    let mut problem = prepared.problem;
    problem.run.is_time_guessed = time.is_none();
    problem.run.limits.time = time.unwrap_or(Limits::default().time);
    Ok(problem)
}
