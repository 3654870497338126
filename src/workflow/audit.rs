//! A setter's checks in `run`: faults in the tests, and a time limit that separates solutions too narrowly.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use crate::compile::{self, Build};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::files::Hash;
use crate::judge::{self, Bench, Engine, Worker};
use crate::model::{Event, Problem, SubmissionResult, Verdict};
use crate::schedule::{self, Submission};
use crate::text;
use crate::units::{show_limit, show_time};

/// An accepted solution that uses more of its limit than this may fail on a slower machine.
const NEAR_THE_LIMIT: f64 = 0.6;
/// A slow one that needs less than this may pass on a faster one. Runs are stopped here.
const CLEARLY_OVER: f64 = 1.5;

/// Makes and validates every input, even those that no solution will reach.
pub fn tests(engine: &Engine<'_>, submissions: &[Submission], on_event: &mut dyn FnMut(Event<'_>)) -> Result<()> {
    let benches: Vec<&Bench> = submissions
        .chunk_by(|a, b| Arc::ptr_eq(&a.bench, &b.bench))
        .map(|same| &*same[0].bench)
        .filter(|bench| bench.problem.unsupported.is_none())
        .collect();
    let tests: Vec<(&Bench, usize)> =
        benches.iter().flat_map(|&bench| (0..bench.problem.tests.len()).map(move |index| (bench, index))).collect();
    let mut audits = schedule::map(engine, &tests, "checking the tests", on_event, |worker, &(bench, index)| {
        audit_test(worker, bench, index)
    })?
    .into_iter();
    for Bench { problem, .. } in benches {
        let mut by_hash: HashMap<Hash, &str> = HashMap::new();
        let mut twins = Vec::new();
        for (test, audit) in problem.tests.iter().zip(audits.by_ref()) {
            match audit {
                Ok((hash, warnings)) => {
                    twins.extend(by_hash.insert(hash, &test.name).map(|twin| format!("{twin} and {}", test.name)));
                    warnings.into_iter().for_each(|warning| engine.diagnostics.push(warning));
                }
                // The solutions that need it are skipped, and say why.
                Err(Error::NoToolchain { .. }) => {}
                Err(error) => engine.diagnostics.push(error),
            }
        }
        let warn = |message: String, help: &str| {
            engine.diagnostics.push(Diagnostic::warning(message).in_file(&problem.source).help(help))
        };
        // Packages repeat tests on purpose, to have them in several groups.
        if !twins.is_empty() && !problem.is_vetted {
            warn(format!("duplicate tests: {} have the same input", text::list(twins)), "remove one of each pair");
        }
        let loose: Vec<&String> = problem
            .tests
            .iter()
            .filter(|test| test.groups.is_empty() && !problem.groups.is_empty())
            .map(|test| &test.name)
            .collect();
        if !loose.is_empty() {
            warn(
                format!("tests in no group earn no points: {}", text::list(loose)),
                "add them to a group's `tests`; a group may be worth 0 points",
            );
        }
    }
    Ok(())
}

fn audit_test(worker: &mut Worker<'_>, bench: &Bench, index: usize) -> Result<(Hash, Vec<Diagnostic>)> {
    let (problem, input) = (&bench.problem, bench.input(worker, index)?);
    let (test, hash) = (&problem.tests[index], input.hash()?);
    let mut warnings = Vec::new();
    // One test of each entry is made again; all of them would double the cost.
    if test.recipe.is_some() && !problem.is_vetted && (test.name.ends_with("-1") || test.input_file.is_some()) {
        let mut fresh_hash = || bench.generate(worker, test).and_then(|fresh| bench.fingerprint(worker, &fresh));
        let fresh = fresh_hash()?;
        if fresh != hash && test.input_file.as_ref().is_some_and(|kept| kept.exists()) && fresh_hash()? == fresh {
            warnings.push(
                Diagnostic::warning("this kept input is stale: its generator now gives another")
                    .in_file(problem.place_of(test))
                    .help("run `grader regen`"),
            );
        } else if fresh != hash {
            let message = format!("the generator of {} is not deterministic: it gave two different inputs", test.name);
            warnings.push(
                Diagnostic::warning(message)
                    .in_file(&problem.source)
                    .help("seed its random numbers from its arguments alone"),
            );
        }
    }
    for part in bench.wrong_checksums(worker, index)? {
        let message = format!("the {part} of {} does not have the hash that the package states", test.name);
        warnings.push(
            Diagnostic::warning(message)
                .in_file(&problem.source)
                .help("its programs have changed, or give other bytes on this machine"),
        );
    }
    if problem.checker.is_some() && problem.interactor.is_none() && problem.answers_are_outputs {
        let answer = bench.answer(worker, index)?;
        let objection = bench.objection_to(worker, &test.name, &input, &answer, &bench.cleaned(worker, &answer)?);
        // A checker may expect the answer file in a form of its own, and then fail on it as an output.
        if let Ok(Some(objection)) = objection {
            let message = format!("the checker rejects the answer of {} itself: {objection}", test.name);
            warnings.push(
                Diagnostic::warning(message).in_file(&test.answer_file).help("correct the answer or the checker"),
            );
        }
    }
    Ok((hash, warnings))
}

/// A solution's slowest test.
struct Timing<'a> {
    result: &'a SubmissionResult,
    cpu: Duration,
    /// The stated limit under which, with its language's bonuses, it would just pass.
    needs: Duration,
}

impl Timing<'_> {
    fn share(&self) -> f64 {
        self.cpu.div_duration_f64(self.result.limits.time)
    }
}

pub fn time_limits(engine: &Engine<'_>, submissions: &[Submission], results: &[SubmissionResult]) -> Result<()> {
    let judged: Vec<_> = submissions.iter().zip(results).collect();
    for judged in judged.chunk_by(|a, b| Arc::ptr_eq(&a.0.bench, &b.0.bench)) {
        let problem = &judged[0].0.bench.problem;
        let (mut accepted, mut slow) = (Vec::new(), Vec::new());
        for &(submission, result) in judged.iter().filter(|(_, result)| result.is_as_expected()) {
            let cpu = result.peak_usage().unwrap_or_default().cpu;
            if result.verdict == Verdict::Ac {
                accepted.push(timing(problem, submission, result, cpu)?);
            } else if cpu > result.limits.time {
                slow.push(timing(problem, submission, result, slowest_of_all(engine, submission, result, cpu)?)?);
            }
        }
        let advice =
            advice(accepted.iter().map(|timing| timing.needs).max(), slow.iter().min_by_key(|timing| timing.needs));
        let near = accepted
            .iter()
            .filter(|timing| timing.share() > NEAR_THE_LIMIT)
            .map(|timing| (timing, "is accepted, but near the time limit"));
        for (timing, state) in near.chain(
            slow.iter()
                .filter(|timing| timing.share() < CLEARLY_OVER)
                .map(|timing| (timing, "is barely over the time limit")),
        ) {
            let message = format!(
                "{} {state}: {} of {}; {advice}",
                timing.result.submission,
                show_time(timing.cpu),
                show_limit(timing.result.limits.time)
            );
            engine.diagnostics.push(Diagnostic::warning(message).in_file(&problem.source));
        }
    }
    Ok(())
}

fn timing<'a>(
    problem: &Problem,
    submission: &Submission,
    result: &'a SubmissionResult,
    cpu: Duration,
) -> Result<Timing<'a>> {
    let language = compile::language_of(&submission.program, &problem.profile)?.filter(|_| problem.bonuses);
    let needs = language.map_or(cpu, |language| {
        cpu.saturating_sub(Duration::from_secs_f64(language.extra_seconds)).div_f64(language.time_factor.unwrap_or(1.0))
    });
    Ok(Timing { result, cpu, needs })
}

/// Judging stopped at the first test over the limit, and a later one may be clearly over it.
fn slowest_of_all(
    engine: &Engine<'_>,
    submission: &Submission,
    result: &SubmissionResult,
    mut cpu: Duration,
) -> Result<Duration> {
    let mut worker = engine.worker();
    let unrun = result.tests.iter().enumerate().rev().filter(|(_, test)| test.verdict == Verdict::Skip);
    for (index, _) in unrun {
        if cpu >= result.limits.time.mul_f64(CLEARLY_OVER) {
            break;
        }
        if let Build::Ready(program) = worker.build(&submission.program, &submission.bench.problem.profile, true)? {
            let judged =
                judge::judge_test(&mut worker, &submission.bench, index, &program, result.limits, &engine.cancel);
            cpu = cpu.max(judged.ok().and_then(|test| test.usage).unwrap_or_default().cpu);
        }
    }
    engine.cancel.check().map(|()| cpu)
}

fn advice(slowest_accepted: Option<Duration>, fastest_slow: Option<&Timing<'_>>) -> String {
    let least = slowest_accepted.unwrap_or_default();
    match fastest_slow {
        None => format!("a limit of {} would leave it room", show_time(least * 2)),
        Some(slow) if slow.needs <= least => "no limit separates the accepted solutions from the slow ones".to_owned(),
        Some(slow) => {
            let or_more = if slow.share() < CLEARLY_OVER { "" } else { " or more" };
            format!(
                "limits from {} to {}{or_more} separate the accepted solutions from the slow ones",
                show_time(least),
                show_time(slow.needs)
            )
        }
    }
}
