//! Warns of solutions that pass or fail the time limit too narrowly.

use std::sync::Arc;
use std::time::Duration;

use crate::base::units::{show_limit, show_time};
use crate::base::{Diagnostic, Result, text};
use crate::compile::{self, Build};
use crate::judge::schedule::Submission;
use crate::judge::{self, Engine};
use crate::model::{SubmissionResult, Verdict};

/// An accepted solution that uses more than this fraction of its time limit may fail on a slower machine.
const NEAR_THE_LIMIT: f64 = 0.6;
/// A too-slow solution that needs less than this multiple of the limit may pass on a faster machine. Runs are stopped
/// at this multiple, so longer times are not measured.
const CLEARLY_OVER: f64 = 1.5;

/// The CPU time of a solution's slowest test.
struct Timing<'a> {
    result: &'a SubmissionResult,
    cpu: Duration,
    /// The lowest time limit that the problem could state for this solution to pass, given its language's extra time.
    required_limit: Duration,
}

impl Timing<'_> {
    fn fraction_of_limit(&self) -> f64 {
        self.cpu.div_duration_f64(self.result.limits.time)
    }
}

/// Warns of each solution whose time is close to its limit, and of each that should be accepted and has timed out.
pub fn check_time_limits(engine: &Engine<'_>, submissions: &[Submission], results: &[SubmissionResult]) -> Result<()> {
    let judged: Vec<_> = submissions.iter().zip(results).collect();
    for judged in judged.chunk_by(|a, b| Arc::ptr_eq(&a.0.prepared, &b.0.prepared)) {
        let source = &judged[0].0.prepared.problem.source;
        let warn = |message: String| engine.diagnostics.push(Diagnostic::warning(message).in_file(source));
        let (mut accepted, mut slow) = (Vec::new(), Vec::new());
        for &(submission, result) in judged.iter().filter(|(_, result)| result.is_as_expected()) {
            let cpu = result.peak_usage().unwrap_or_default().cpu;
            if result.verdict == Verdict::Ac {
                accepted.push(timing(submission, result, cpu)?);
            } else if cpu > result.limits.time {
                slow.push(timing(submission, result, slowest_of_all(engine, submission, result, cpu)?)?);
            }
        }
        let has_timed_out = |it: &&SubmissionResult| it.expected.demands_acceptance() && it.verdict == Verdict::Tle;
        let timed_out: Vec<&String> =
            judged.iter().map(|it| it.1).filter(has_timed_out).map(|it| &it.submission).collect();
        let slowest_accepted = accepted.iter().map(|timing| timing.required_limit).max();
        let mut advice = advice(slowest_accepted, slow.iter().min_by_key(|timing| timing.required_limit));
        // A run that was stopped does not show how long it needed, so any advice would be too low.
        if !timed_out.is_empty() {
            advice = "`grader audit` measures the solutions in full, and proposes a limit".to_owned();
            warn(format!(
                "the time limit is too low for {}, which should be accepted; {advice}",
                text::list(timed_out)
            ));
        }
        let warn_of = |Timing { result, cpu, .. }: &Timing<'_>, state: &str| {
            let times = format!("{} of {}", show_time(*cpu), show_limit(result.limits.time));
            warn(format!("{} {state}: {times}; {advice}", result.submission));
        };
        for timing in accepted.iter().filter(|timing| timing.fraction_of_limit() > NEAR_THE_LIMIT) {
            warn_of(timing, "is accepted, but near the time limit");
        }
        for timing in slow.iter().filter(|timing| timing.fraction_of_limit() < CLEARLY_OVER) {
            warn_of(timing, "is barely over the time limit");
        }
    }
    Ok(())
}

fn timing<'a>(submission: &Submission, result: &'a SubmissionResult, cpu: Duration) -> Result<Timing<'a>> {
    let problem = &submission.prepared.problem;
    let language = compile::language_of(&submission.program, &problem.run.profile)?.filter(|_| problem.run.bonuses);
    let required_limit = language.map_or(cpu, |language| language.without_bonus(cpu));
    Ok(Timing { result, cpu, required_limit })
}

/// Runs the skipped tests to find the solution's worst time. Judging stopped at the first test over the limit, but a
/// later one may be clearly over it.
fn slowest_of_all(
    engine: &Engine<'_>,
    submission: &Submission,
    result: &SubmissionResult,
    mut cpu: Duration,
) -> Result<Duration> {
    let mut worker = engine.worker();
    let prepared = &submission.prepared;
    let skipped = result.tests.iter().enumerate().rev().filter(|(_, test)| test.verdict == Verdict::Skip);
    for (index, _) in skipped {
        if cpu >= result.limits.time.mul_f64(CLEARLY_OVER) {
            break;
        }
        if let Build::Ready(program) = worker.build(&submission.program, &prepared.problem.run.profile, true)? {
            let judged = judge::judge_test(&mut worker, prepared, index, &program, result.limits, &engine.cancel);
            cpu = cpu.max(judged.ok().and_then(|test| test.usage).unwrap_or_default().cpu);
        }
    }
    engine.cancel.check().map(|()| cpu)
}

fn advice(slowest_accepted: Option<Duration>, fastest_slow: Option<&Timing<'_>>) -> String {
    let lowest_limit = slowest_accepted.unwrap_or_default();
    match fastest_slow {
        None => format!("a limit of {} would leave it room", show_time(lowest_limit * 2)),
        Some(slow) if slow.required_limit <= lowest_limit => {
            "no limit separates the accepted solutions from the slow ones".to_owned()
        }
        Some(slow) => {
            let or_more = if slow.fraction_of_limit() < CLEARLY_OVER { "" } else { " or more" };
            let (from, to) = (show_time(lowest_limit), show_time(slow.required_limit));
            format!("limits from {from} to {to}{or_more} separate the accepted solutions from the slow ones")
        }
    }
}
