//! Finishes `grader stress`: shrinks a failure and saves it if asked to, or else sums up what the rounds have covered.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::engine::{DEFAULT_TIME, Search, ShapeUse};
use super::formats::InferredInput;
use super::goals::FindFailure;
use super::goals::failure::tally::{MeasuredInput, RoundTally};
use super::results::{CostlyInput, Growth, StressResult};
use super::shrinking::{Shrinking, ShrinkingFormat};
use super::sources::InputSource;
use super::{growth, inferred};
use crate::base::{Diagnostic, Result, files};
use crate::events::Event;
use crate::infer::Statement;
use crate::inputs::InputFormat;
use crate::judge::schedule::{Submission, WorkerPool};
use crate::judge::{DiffTester, Engine, Name, NewTest, TestData};
use crate::model::{Counterexample, Failure, Problem, Program, Verdict};

pub struct StressRequest<'a> {
    pub program: Program,
    pub problem: Option<&'a Path>,
    /// The solution that replaces the reference, usually a brute force.
    pub against: Option<&'a Path>,
    pub generator: Option<&'a Path>,
    /// The constraints of `--where`, which are added to the problem's own.
    pub constraints: &'a [String],
    pub statement: Option<&'a Statement>,
    pub seed: u64,
    pub shapes: ShapeUse,
    pub rounds: Option<usize>,
    pub time: Option<Duration>,
    pub save: bool,
    /// From the previous run under `--watch`. It is tried before the search begins.
    pub previous_counterexample: Option<&'a Counterexample>,
}

/// A search that finds nothing warns if it has seen this many answers, and this share of them were the same.
const ANSWERS_TO_WARN: usize = 50;
const SHARE_TO_WARN: f64 = 0.95;

pub struct FinishedSearch<'a> {
    pub submission: &'a Submission,
    pub request: &'a StressRequest<'a>,
    pub search: &'a Search<'a>,
    pub goal: &'a FindFailure<'a>,
    pub tally: RoundTally,
    /// The number of rounds up to the one that failed, and the time that they took.
    pub tried: usize,
    pub elapsed: Duration,
    /// The problem's own format. It is used for shrinking even if the inputs came from a generator.
    pub declared: Option<&'a InputFormat>,
    /// The narrowest of the formats that were inferred, if any were.
    pub cautious_format: Option<&'a InferredInput>,
}

impl FinishedSearch<'_> {
    pub fn result(&self, pool: &mut WorkerPool<'_>, failure: Option<Failure>) -> Result<StressResult> {
        let (engine, problem, tally, format) =
            (pool.engine, &self.submission.prepared.problem, &self.tally, self.format());
        let largest = tally.largest.as_ref().map(|(_, input)| describe_size(input, format)).transpose()?;
        let mut result = StressResult {
            seed: self.request.seed,
            rounds: self.tried,
            uncompared: tally.uncompared,
            shaped_rounds: tally.shaped,
            usual_answer: None,
            lacks_a_reference: problem.lacks_a_reference(),
            has_checked_outputs: problem.output.checks_without_an_answer,
            limits: self.goal.tester.limits,
            slowest: None,
            most_memory: None,
            time: self.elapsed,
            largest: largest.unwrap_or_default(),
            stayed_small: self.stayed_small(),
            failed_a_sample: failure
                .as_ref()
                .is_some_and(|failure| problem.tests.iter().any(|test| test.name == failure.result.name)),
            inferred: self.inferred().cloned(),
            counterexample: None,
            origin: failure.as_ref().map(|failure| failure.origin.clone()).unwrap_or_default(),
            growth: None,
            saved: None,
        };
        if let Some(failure) = failure {
            result.growth = self.growth(pool, &failure);
            let found = self.counterexample(pool, failure, result.growth.as_ref())?;
            if self.request.save {
                let saved = save(engine, self.submission, &found);
                result.saved = saved.map_err(|error| engine.diagnostics.push(error)).unwrap_or_default();
            }
            result.counterexample = Some(found);
            return Ok(result);
        }
        check_coverage(engine, problem, tally, self.inferred().is_some())?;
        let costly =
            |measured: &Option<MeasuredInput>| measured.as_ref().map(|it| costly_input(engine, it, format)).transpose();
        (result.slowest, result.most_memory) = (costly(&tally.slowest)?, costly(&tally.most_memory)?);
        if tally.answers.answers >= ANSWERS_TO_WARN && problem.output.interactor.is_none() {
            result.usual_answer = tally.answers.usual(SHARE_TO_WARN);
        }
        if self.search.skips_repeated_inputs() {
            result.rounds = tally.compared + tally.uncompared;
        }
        Ok(result)
    }

    fn inferred(&self) -> Option<&InferredInput> {
        self.search.source.inferred()
    }

    fn format(&self) -> Option<&InputFormat> {
        self.declared.or(self.inferred().map(|inferred| &inferred.input.format))
    }

    /// Whether the search ended before it reached the largest sizes that the declared format allows.
    fn stayed_small(&self) -> bool {
        let InputSource::Declared(input, scale) = &self.search.source else { return false };
        !matches!(self.request.shapes, ShapeUse::Only(_))
            && !(0..self.tried).any(|round| input.format.is_full_size(scale(round)))
    }

    /// Estimates the CPU time that the submission takes just to start. If no round passed, it uses the run that failed.
    fn startup_time(&self, failure: &Failure) -> Duration {
        let of_failure = failure.result.usage.map(|usage| usage.cpu.min(self.goal.tester.limits.time / 10));
        self.tally.lowest_cpu_time.or(of_failure).unwrap_or_default()
    }

    fn growth(&self, pool: &mut WorkerPool<'_>, failure: &Failure) -> Option<Growth> {
        let format = self.format().filter(|_| failure.result.verdict == Verdict::Tle)?;
        pool.engine.report(Event::Progress { done: 0, total: 1, activity: "measuring how the time grows" });
        // The failure is still reported if the user interrupts this.
        growth::measure(pool.worker(), &self.goal.tester, format, failure).ok()?
    }

    fn counterexample(
        &self,
        pool: &mut WorkerPool<'_>,
        failure: Failure,
        growth: Option<&Growth>,
    ) -> Result<Counterexample> {
        let Self { submission, request, search, goal, .. } = *self;
        // If the previous counterexample still fails and was fully shrunk, it is not shrunk again.
        if let Some(old) =
            request.previous_counterexample.filter(|old| old.failure.input == failure.input && !old.is_cut_short)
        {
            return Ok(Counterexample { failure, is_flaky: false, ..old.clone() });
        }
        let generated = if self.declared.is_none() { search.generated_samples(pool.worker()) } else { Vec::new() };
        let narrowed = self.inferred().zip(self.cautious_format);
        let narrowed = narrowed.map(|(used, cautious)| inferred::format_for_shrinking(used, cautious, &failure.input));
        let format = match (self.declared, &narrowed) {
            (Some(declared), _) => ShrinkingFormat::Declared(declared),
            // If no round was tried, the failing input is a sample, which the inferred format did not make.
            (_, Some(narrowed)) if self.tried > 0 => ShrinkingFormat::Inferred(&narrowed.input.format),
            _ => ShrinkingFormat::Unknown {
                program: Some(&submission.program),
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

/// Returns the path of the new test's input file. With no reference, the input is saved without an answer.
fn save(engine: &Engine<'_>, submission: &Submission, found: &Counterexample) -> Result<Option<PathBuf>> {
    let (problem, failure) = (&submission.prepared.problem, &found.failure);
    let warn = |warning: Diagnostic| engine.diagnostics.push(warning);
    if failure.expected.is_none() && problem.uses_answers() && !problem.lacks_a_reference() {
        warn(Diagnostic::warning("nothing is saved: the reference gave no answer, and a test needs one"));
        return Ok(None);
    } else if !found.is_validated {
        let warning = Diagnostic::warning("the saved test was not checked against the problem's constraints");
        warn(warning.help("read it, and delete it if it breaks them"));
    }
    let name = Name::Numbered(if problem.lacks_a_reference() { "stress-unanswered" } else { "stress" });
    let test = NewTest { name, input: &failure.input, answer: failure.expected.as_deref() };
    let folder = submission.program.path().map_or(files::working_folder(), files::parent);
    Ok(test.save(engine, problem, folder)?.pop())
}
