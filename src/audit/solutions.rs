//! Judges a problem's own solutions with generous limits, to see how long each takes and how many tests catch it.

use std::sync::Arc;
use std::time::Duration;

use super::Audit;
use crate::base::{Diagnostic, Error, Result};
use crate::compile::{Build, Runnable};
use crate::judge::Worker;
use crate::model::{Cause, Limits, NeededLimit, Program, Solution, TestResult, Verdict, Weakness, WeaknessKind};

/// The limit is at least this many times what the slowest accepted solution needs. The fastest of the slow solutions
/// needs at least this many times the limit. These are the defaults of the Kattis format.
pub const ACCEPTED_MARGIN: f64 = 2.0;
pub const TOO_SLOW_MARGIN: f64 = 1.5;

/// An accepted solution may run for `CAP_FACTOR` times its limit on each test, or for `LEAST_CAP` if that is longer.
const LEAST_CAP: Duration = Duration::from_secs(10);
const CAP_FACTOR: u32 = 4;

pub struct JudgedSolution {
    pub name: String,
    pub solution: Solution,
    pub runnable: Arc<Runnable>,
    pub limits: Limits,
    /// The CPU time on each test, or zero where it was not run.
    pub times: Vec<Duration>,
    /// The longest run, on a test or on a new input.
    pub slowest: TimedRun,
    /// The names and verdicts of the tests that it fails. For a wrong solution, two are enough.
    pub failures: Vec<(String, Verdict)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimedRun {
    pub cpu: Duration,
    pub was_stopped: bool,
}

pub struct Solutions {
    pub accepted: Vec<JudgedSolution>,
    pub wrong: Vec<JudgedSolution>,
    pub tests_by_size: Vec<usize>,
}

impl JudgedSolution {
    pub fn generous_limits(&self) -> Limits {
        Limits { time: LEAST_CAP.max(self.limits.time * CAP_FACTOR), ..self.limits }
    }

    pub fn note_time(&mut self, result: &TestResult) {
        let was_stopped = result.cause == Cause::Limit { was_stopped: true };
        self.slowest = self.slowest.max(TimedRun { cpu: cpu_of(result), was_stopped });
    }

    pub fn needed_limit(&self, audit: &Audit<'_>) -> NeededLimit {
        let TimedRun { cpu, was_stopped: is_at_least } = self.slowest;
        let language = self.runnable.language().filter(|_| audit.problem.run.bonuses);
        NeededLimit { solution: self.name.clone(), time: language.map_or(cpu, |it| it.without_bonus(cpu)), is_at_least }
    }

    /// Whether nothing but the time limit is there to reject it. One that merely waits is rejected by any limit.
    pub fn is_only_too_slow(&self) -> bool {
        match self.failures.is_empty() {
            true => self.solution.expected.demands_a_timeout(),
            false => {
                self.failures.iter().all(|(_, verdict)| *verdict == Verdict::Tle) && self.slowest.cpu > self.limits.time
            }
        }
    }

    fn judge(&mut self, audit: &Audit<'_>, worker: &mut Worker<'_>, test: usize, limits: Limits) -> Result<()> {
        let result = audit.judge_on_test(worker, &self.runnable, test, limits)?;
        self.times[test] = cpu_of(&result);
        self.note_time(&result);
        let is_over_the_limit = result.verdict == Verdict::Ac && self.times[test] > self.limits.time;
        let verdict = if is_over_the_limit { Verdict::Tle } else { result.verdict };
        self.failures.extend((verdict != Verdict::Ac).then_some((result.name, verdict)));
        Ok(())
    }
}

pub fn cpu_of(result: &TestResult) -> Duration {
    result.usage.unwrap_or_default().cpu
}

pub fn judge_all(audit: &Audit<'_>) -> Result<Solutions> {
    let (prepared, problem) = (audit.prepared, audit.problem);
    let solutions = problem.all_solutions();
    let helpers = problem.own_programs().filter(|program| Some(*program) != problem.reference.as_ref());
    let mut helpers: Vec<&Program> = helpers.collect();
    helpers.dedup();
    // A helper that does not build is reported when it is first needed.
    audit.map(&helpers, "building the problem's programs", |worker, helper| {
        Ok(prepared.helper(worker, helper).is_ok())
    })?;
    let built = audit.map(&solutions, "building the solutions", |worker, solution| build(audit, worker, solution))?;
    let mut tests_by_size: Vec<usize> = (0..problem.tests.len()).collect();
    let sizes = audit.map(&tests_by_size, "checking the tests", |worker, &test| {
        prepared.answer(worker, test)?;
        prepared.input(worker, test)?.size()
    })?;
    tests_by_size.sort_by_key(|&test| sizes[test]);

    let runnable = || solutions.iter().zip(&built).filter_map(|(solution, built)| Some((solution, built.as_ref()?)));
    let unjudged = |(solution, runnable): (&Solution, &Arc<Runnable>)| JudgedSolution {
        name: problem.name_of(&solution.program),
        solution: solution.clone(),
        runnable: runnable.clone(),
        limits: problem.limits_for(runnable.language()),
        times: vec![Duration::ZERO; problem.tests.len()],
        slowest: TimedRun::default(),
        failures: Vec::new(),
    };
    let accepted: Vec<_> = runnable().filter(|(solution, _)| solution.expected.demands_acceptance()).collect();
    let accepted = audit.map(&accepted, "timing the accepted solutions", |worker, &built| {
        let mut judged = unjudged(built);
        for &test in &tests_by_size {
            if !judged.slowest.was_stopped {
                judged.judge(audit, worker, test, judged.generous_limits())?;
            }
        }
        Ok(judged)
    })?;
    for judged in &accepted {
        // A timeout is a matter of the limit, unless the solution does not finish at all.
        if let Some((test, verdict)) =
            judged.failures.iter().find(|(_, verdict)| *verdict != Verdict::Tle || judged.slowest.was_stopped)
        {
            let message = format!("{} should be accepted, but gets {verdict} on {test}", judged.name);
            let weakness = Weakness::new(WeaknessKind::AcceptedSolutionFails, message);
            audit.report(weakness.with_remedy("`grader run` shows the failure"));
        }
    }

    // Beyond this, a slow solution's time makes no difference to the limit that is proposed.
    let finished = accepted.iter().filter(|it| !it.slowest.was_stopped);
    let needed = finished.map(|it| it.needed_limit(audit).time).max().unwrap_or_default();
    let cap = problem.run.limits.time.max(needed.mul_f64(1.5 * ACCEPTED_MARGIN)).mul_f64(TOO_SLOW_MARGIN);
    let wrong: Vec<_> =
        runnable().filter(|(solution, _)| solution.expected.demands_a_failure(problem.max_score())).collect();
    let wrong = audit.map(&wrong, "judging the wrong solutions", |worker, &built| {
        let mut judged = unjudged(built);
        let capped = Limits { time: cap, ..problem.run.limits };
        let capped =
            judged.runnable.language().filter(|_| problem.run.bonuses).map_or(capped, |it| it.with_bonuses(capped));
        for &test in tests_by_size.iter().rev() {
            let is_being_timed = judged.is_only_too_slow() && !judged.slowest.was_stopped;
            if is_being_timed || judged.failures.len() < 2 {
                judged.judge(audit, worker, test, if is_being_timed { capped } else { judged.limits })?;
            }
        }
        Ok(judged)
    })?;
    Ok(Solutions { accepted, wrong, tests_by_size })
}

/// Returns `None` if the solution's toolchain is missing.
fn build(audit: &Audit<'_>, worker: &mut Worker<'_>, solution: &Solution) -> Result<Option<Arc<Runnable>>> {
    let (problem, program) = (audit.problem, &solution.program);
    match worker.build(program, &problem.run.profile, true) {
        Ok(Build::Ready(runnable)) => Ok(Some(runnable)),
        Ok(Build::Refused(_)) if solution.expected.permitted.contains(&Verdict::Ce) => Ok(None),
        Ok(Build::Refused(_)) => {
            let error = Diagnostic::error(format!("{} does not compile", problem.name_of(program)));
            Err(error.in_file(&problem.source).help("`grader run` shows why").into())
        }
        Err(Error::NoToolchain { reason, .. }) if problem.reference.as_ref() != Some(program) => {
            audit.caution(format!("{} was left out: {reason}.", problem.name_of(program)));
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
