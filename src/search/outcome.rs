//! Finishes `grader stress`: shrinks a failure, or else sums up what the rounds have covered.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::engine::{DEFAULT_TIME, ShapeUse};
use super::formats::InferredInput;
use super::goals::failure::tally::{MeasuredInput, RoundTally};
use super::growth;
use super::hunt::{Finding, Hunt};
use super::inferred::InferredFormats;
use super::results::{CostlyInput, Growth, StressResult};
use super::shrinking::{Shrinking, ShrinkingFormat};
use super::sources::InputSource;
use crate::base::{Diagnostic, Result};
use crate::events::Event;
use crate::infer::Statement;
use crate::inputs::InputFormat;
use crate::judge::schedule::{Submission, WorkerPool};
use crate::judge::{DiffTester, Engine, TestData};
use crate::model::{Counterexample, Failure, Problem, Program, TestResult, Verdict};

pub struct StressRequest<'a> {
    pub program: Program,
    pub problem: Option<&'a Path>,
    /// The solutions that the user trusts. The first replaces the reference, and is usually a brute force.
    pub against: Vec<Program>,
    pub generator: Option<PathBuf>,
    /// The constraints of `--where`, which are added to the problem's own.
    pub constraints: Vec<String>,
    /// The inputs that the user has said are not allowed.
    pub excluded_inputs: Vec<Vec<u8>>,
    pub statement: Option<&'a Statement>,
    pub seed: u64,
    pub shapes: ShapeUse,
    pub rounds: Option<usize>,
    pub time: Option<Duration>,
    /// From the previous run under `--watch`. It is tried before the search begins.
    pub previous_counterexample: Option<&'a Counterexample>,
    /// Whether the problem's tests are judged before any other input.
    pub starts_from_tests: bool,
}

/// A search that finds nothing warns if it has seen this many answers, and this share of them were the same.
const ANSWERS_TO_WARN: usize = 50;
const SHARE_TO_WARN: f64 = 0.95;

/// A search has hardly run if it has compared fewer inputs than this, or has skipped this many times as many.
const FEW_ROUNDS: usize = 30;
const MOSTLY_SKIPPED: usize = 10;

pub struct FinishedSearch<'a> {
    pub submission: &'a Submission,
    pub hunt: &'a Hunt<'a>,
    pub tally: RoundTally,
    pub elapsed: Duration,
    /// The problem's own format. It is used for shrinking even if the inputs came from a generator.
    pub declared: Option<&'a InputFormat>,
}

impl FinishedSearch<'_> {
    pub fn result(&self, pool: &mut WorkerPool<'_>, finding: Option<Finding>) -> Result<StressResult> {
        let Hunt { request, search, goal, tried, .. } = self.hunt;
        let (engine, problem, tally) = (pool.engine, &self.submission.prepared.problem, &self.tally);
        let inferred = finding.as_ref().and_then(|it| it.format.as_ref()).or(search.source.inferred());
        let format = self.declared.or(inferred.map(|inferred| &inferred.input.format));
        let largest = tally.largest.as_ref().map(|(_, input)| describe_size(input, format)).transpose()?;
        let is_a_test = |finding: &Finding| problem.tests.iter().any(|test| test.name == finding.failure.result.name);
        let mut result = StressResult {
            seed: request.seed,
            rounds: *tried,
            uncompared: tally.uncompared,
            skipped: tally.skipped,
            has_hardly_run: false,
            shaped_rounds: tally.shaped,
            usual_answer: None,
            lacks_a_reference: problem.lacks_a_reference(),
            has_checked_outputs: problem.output.checks_without_an_answer,
            limits: goal.tester.limits,
            slowest: None,
            most_memory: None,
            time: self.elapsed,
            largest: largest.unwrap_or_default(),
            stayed_small: self.stayed_small(),
            failed_a_test: finding.as_ref().is_some_and(is_a_test),
            inferred: inferred.map(|used| self.format_to_show(used, finding.as_ref()).clone()),
            counterexample: None,
            origin: finding.as_ref().map(|finding| finding.failure.origin.clone()).unwrap_or_default(),
            growth: None,
            earlier_timeout: None,
            time_with_pypy: finding.as_ref().and_then(|finding| finding.time_with_pypy),
            saved: None,
            warnings: if finding.is_some() { goal.tester.submission.warnings() } else { Vec::new() },
            follow_up: Default::default(),
        };
        if let Some(finding) = &finding {
            if let Some(Failure { input, result: TestResult { usage, .. }, origin, .. }) = &finding.earlier_timeout {
                let (usage, input, shaped) =
                    (usage.unwrap_or_default(), TestData::of_bytes(input)?, origin.shaped().cloned());
                result.earlier_timeout = Some(costly_input(engine, &MeasuredInput { usage, input, shaped }, format)?);
            }
            result.growth = format.and_then(|format| self.growth(pool, format, &finding.failure));
            result.counterexample = Some(self.counterexample(pool, finding, result.growth.as_ref())?);
            return Ok(result);
        }
        check_coverage(engine, problem, tally, inferred.is_some())?;
        let costly =
            |measured: &Option<MeasuredInput>| measured.as_ref().map(|it| costly_input(engine, it, format)).transpose();
        (result.slowest, result.most_memory) = (costly(&tally.slowest)?, costly(&tally.most_memory)?);
        if tally.answers.answers >= ANSWERS_TO_WARN && problem.output.interactor.is_none() {
            result.usual_answer = tally.answers.usual(SHARE_TO_WARN);
        }
        let judged = tally.compared + tally.uncompared;
        if search.skips_repeated_inputs() {
            result.rounds = judged;
        }
        let has_asked_for_few = request.rounds.is_some() || matches!(request.shapes, ShapeUse::Only(_));
        result.has_hardly_run = (judged < FEW_ROUNDS && !has_asked_for_few) || tally.skipped > MOSTLY_SKIPPED * judged;
        Ok(result)
    }

    /// A cautious format has constraints that hold in the samples only by chance, which would puzzle the reader.
    fn format_to_show<'f>(&'f self, used: &'f InferredInput, finding: Option<&Finding>) -> &'f InferredInput {
        let likeliest = self.hunt.inferred.as_ref().map(InferredFormats::likeliest);
        let fits =
            |format: &&InferredInput| finding.is_some_and(|it| format.input.format.check(&it.failure.input).is_ok());
        likeliest.filter(fits).unwrap_or(used)
    }

    /// Whether the search ended before it reached the largest sizes that the declared format allows.
    fn stayed_small(&self) -> bool {
        let InputSource::Declared(input, scale) = &self.hunt.search.source else { return false };
        !matches!(self.hunt.request.shapes, ShapeUse::Only(_))
            && !(0..self.hunt.tried).any(|round| input.format.is_full_size(scale(round)))
    }

    /// Estimates the CPU time that the submission takes just to start. If no round passed, it uses the run that failed.
    fn startup_time(&self, failure: &Failure) -> Duration {
        let of_failure = failure.result.usage.map(|usage| usage.cpu.min(self.hunt.goal.tester.limits.time / 10));
        self.tally.lowest_cpu_time.or(of_failure).unwrap_or_default()
    }

    fn growth(&self, pool: &mut WorkerPool<'_>, format: &InputFormat, failure: &Failure) -> Option<Growth> {
        if failure.result.verdict != Verdict::Tle {
            return None;
        }
        pool.engine.report(Event::Progress { done: 0, total: 1, activity: "measuring how the time grows" });
        // The failure is still reported if the user interrupts this.
        growth::measure(pool.worker(), &self.hunt.goal.tester, format, failure).ok()?
    }

    fn counterexample(
        &self,
        pool: &mut WorkerPool<'_>,
        finding: &Finding,
        growth: Option<&Growth>,
    ) -> Result<Counterexample> {
        let (Hunt { request, search, goal, inferred, .. }, failure) = (self.hunt, finding.failure.clone());
        // If the previous counterexample still fails and was fully shrunk, it is not shrunk again.
        if let Some(old) =
            request.previous_counterexample.filter(|old| old.failure.input == failure.input && !old.is_cut_short)
        {
            return Ok(Counterexample { failure, is_flaky: false, ..old.clone() });
        }
        let generated = if self.declared.is_none() { search.generated_samples(pool.worker()) } else { Vec::new() };
        let narrowed = inferred.as_ref().zip(finding.format.as_ref());
        let narrowed =
            narrowed.map(|(formats, used)| (formats.for_shrinking(used, &failure.input), formats.likeliest()));
        let format = match (self.declared, &narrowed) {
            (Some(declared), _) => ShrinkingFormat::Declared(declared),
            (_, Some((narrowed, likeliest))) => ShrinkingFormat::Inferred(&narrowed.input.format, &likeliest.table),
            _ => ShrinkingFormat::Unknown {
                program: Some(&self.submission.program),
                statement: request.statement,
                valid_inputs: &generated,
            },
        };
        // If the time rises steadily toward the limit, shrinking would only find an input that is barely too slow.
        let last_point = growth.and_then(|growth| growth.points.last());
        let must_stay_large = last_point.is_some_and(|(_, time)| 5 * *time >= goal.tester.limits.time);
        let time = if must_stay_large { Duration::ZERO } else { request.time.unwrap_or_default().max(DEFAULT_TIME) };
        let tester =
            DiffTester { reference_time_limit: goal.tester.reference_time_limit, ..goal.tester_of(&failure).clone() };
        Shrinking { tester: &tester, format, startup: self.startup_time(&failure), time }.counterexample(pool, failure)
    }
}

/// Fails or warns if a search that found nothing has tested too little for that to mean much.
fn check_coverage(engine: &Engine<'_>, problem: &Problem, tally: &RoundTally, is_inferred: bool) -> Result<()> {
    let (reason, help) = match is_inferred {
        _ if tally.compared > 0 || (problem.lacks_a_reference() && tally.uncompared > 0) => {
            engine.diagnostics.extend(tally.low_variety_warning());
            return Ok(());
        }
        _ if problem.lacks_a_reference() => ("no input was made in time", "give the search more time with --for"),
        true => (
            "the reference answered no input of the inferred format",
            "correct the table that `grader infer` prints, and put it in problem.toml",
        ),
        false => (
            "no valid input was small enough for the reference to answer",
            "give the brute force smaller inputs, with --where or another generator, or more time with --for",
        ),
    };
    Err(Diagnostic::error(format!("nothing was compared: {reason}")).help(help).into())
}

fn costly_input(engine: &Engine<'_>, measured: &MeasuredInput, format: Option<&InputFormat>) -> Result<CostlyInput> {
    let MeasuredInput { usage, input, shaped } = measured.clone();
    let size = describe_size(&input, format)?;
    Ok(CostlyInput { usage, shaped, size, file: engine.keep_in_cache(&input.bytes()?)? })
}

/// Describes an input by its bytes and, if there is a format, by sizes such as `N = 3`.
fn describe_size(input: &TestData, format: Option<&InputFormat>) -> Result<String> {
    let size = input.size()?;
    let sizes = format.map(|format| input.bytes().map(|text| format.sizes(&text))).transpose()?;
    Ok(sizes.filter(|sizes| !sizes.is_empty()).map_or(size.to_string(), |sizes| format!("{size} ({sizes})")))
}
