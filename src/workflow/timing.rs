//! Finding a time limit that a package leaves to be derived from its solutions.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::{Environment, folders_of};
use crate::compile::Build;
use crate::diagnostic::Diagnostic;
use crate::error::{Context, Error, Result};
use crate::files::{self, Key};
use crate::judge::{self, Bench};
use crate::model::{Event, Limits, Problem, Verdict};
use crate::{schedule, units};

const FILE: &str = "microseconds";

/// The slowest run is kept in the cache, until a solution or a test changes.
pub fn settle(
    environment: &Environment<'_>,
    mut problem: Problem,
    on_event: &mut dyn FnMut(Event<'_>),
) -> Result<Problem> {
    let Some(derived) = problem.derived_time.take().filter(|_| problem.unsupported.is_none()) else {
        return Ok(problem);
    };
    let (engine, bench) = (environment.engine(folders_of(&problem))?, Bench::new(problem));
    let (problem, activity) = (&bench.problem, format!("deriving the time limit of {}", bench.problem.id));
    let built = schedule::map(&engine, &derived.solutions, &activity, on_event, |worker, program| {
        worker.build(program, &problem.profile, true)
    })?;
    let programs: Vec<_> = built
        .into_iter()
        .filter_map(|built| if let Ok(Build::Ready(program)) = built { Some(program) } else { None })
        .collect();

    let mut key = Key::new("slowest run");
    programs.iter().for_each(|program| _ = key.add_hash(program.identity));
    problem
        .tests
        .iter()
        .filter_map(|test| test.input_file.as_deref())
        .for_each(|file| _ = key.add_path(file).add(files::stamp_of(file)));
    let measure = |folder: &Path| {
        let runs: Vec<_> =
            programs.iter().flat_map(|program| (0..problem.tests.len()).map(move |test| (program, test))).collect();
        let gave_up: Vec<_> = programs.iter().map(|_| engine.cancel.child()).collect();
        let results = schedule::map(&engine, &runs, &activity, on_event, |worker, &(program, test)| {
            let cancel = programs
                .iter()
                .zip(&gave_up)
                .find(|(other, _)| other.identity == program.identity)
                .map_or(&engine.cancel, |(_, cancel)| cancel);
            let result = cancel
                .check()
                .and_then(|()| judge::judge_test(worker, &bench, test, program, problem.limits, cancel))
                .ok()?;
            // A solution that does not even end within the bound is mislabelled, and says nothing of the limit.
            result.usage.filter(|_| result.verdict != Verdict::Tle).map(|usage| usage.cpu).or_else(|| {
                cancel.cancel();
                None
            })
        })?;
        let by_program =
            results.chunks(problem.tests.len().max(1)).zip(&gave_up).filter(|(_, cancel)| !cancel.is_set());
        let slowest =
            by_program.flat_map(|(times, _)| times).flatten().max().ok_or_else(|| Error::unsupported("nothing ran"))?;
        files::write_new(&folder.join(FILE), slowest.as_micros().to_string().as_bytes())
    };
    let time = match engine.cache.entry(key.finish(), &engine.cancel, measure) {
        Ok(entry) => {
            let slowest = Duration::from_micros(
                fs::read_to_string(entry.folder.join(FILE))
                    .on_path("read in", &entry.folder)?
                    .parse()
                    .unwrap_or_default(),
            );
            let steps = slowest.div_duration_f64(derived.step) * derived.factor;
            let time = derived.step.mul_f64(if derived.is_rounded { steps.round() } else { steps.ceil() }.max(1.0));
            let message = format!(
                "the time limit of {} is derived from its slowest solution here, which takes {}",
                units::show_limit(time),
                units::show_time(slowest)
            );
            environment.diagnostics.push(Diagnostic::note(message).in_file(&problem.source));
            time
        }
        Err(Error::NoToolchain { .. }) => {
            let message = format!(
                "no solution runs here to derive the time limit from, so it is {}",
                units::show_limit(Limits::default().time)
            );
            environment.diagnostics.push(Diagnostic::warning(message).in_file(&problem.source).help("set one with -t"));
            Limits::default().time
        }
        Err(error) => return Err(error),
    };
    Ok(Problem { limits: Limits { time, ..problem.limits }, ..bench.problem })
}
