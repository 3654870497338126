//! Turns one failure into a small counterexample. The shrinker in `inputs/shrink` proposes smaller inputs, and
//! `judge` says which still fail.

mod judge;

use std::time::{Duration, Instant};

use self::judge::Judge;
use super::formats::gather_evidence;
use super::hangs::Hangs;
use crate::base::{Diagnostic, Diagnostics, Error, Result};
use crate::events::Event;
use crate::infer::{Boldness, Evidence, InputTable, Sample, Statement};
use crate::inputs::{InputFormat, Oracle};
use crate::judge::schedule::WorkerPool;
use crate::judge::{Answer, DiffTester, TestData, Warmth};
use crate::model::{Cause, Counterexample, Doubts, Failure, Limits, Program, TestResult, Validity, Verdict};

/// Once no simple change helps, the shrinker tries this many random inputs.
const GUESSES: usize = 300;
/// A submission that takes longer than `QUICK_STARTUP` to start gets only this many.
const GUESSES_IF_SLOW: usize = 60;
const QUICK_STARTUP: Duration = Duration::from_millis(8);
/// The problem's explainer, which prints how an answer comes about, runs only on inputs of up to this many bytes.
const LARGEST_EXPLAINED_INPUT: usize = 400;
const INPUT_NAME: &str = "the shrunk input";

pub struct Shrinking<'a> {
    pub tester: &'a DiffTester<'a>,
    pub format: ShrinkingFormat<'a>,
    /// The submission takes this much CPU time just to start.
    pub startup: Duration,
    /// Shrinking stops after this long. With no time at all, the input is only validated and described.
    pub time: Duration,
}

/// The format that the smaller inputs must follow.
pub enum ShrinkingFormat<'a> {
    Declared(&'a InputFormat),
    /// The failing input was made from this inferred format. The table is the likeliest, which may confirm the result.
    Inferred(&'a InputFormat, &'a InputTable),
    /// The input came from a generator or a test. A format is inferred from it, from the samples and from these.
    Unknown {
        program: Option<&'a Program>,
        statement: Option<&'a Statement>,
        valid_inputs: &'a [Vec<u8>],
    },
}

/// Infers the formats in which to shrink an input, in the order in which to use them, and the table that judges the
/// result. A validator rejects what a wrong guess lets through, so with one the formats can be as loose as possible.
fn formats_for(mut evidence: Evidence, input: &[u8], has_validator: bool) -> (Vec<InputFormat>, Option<InputTable>) {
    let Some(sample) = Sample::new("failing", input) else { return (Vec::new(), None) };
    evidence.samples.push(sample.clone());
    let boldness = [Boldness::Likely, if has_validator { Boldness::Unlimited } else { Boldness::Cautious }];
    let mut tables = evidence.infer(&boldness).map_or(Vec::new(), |inference| inference.tables);
    if has_validator {
        tables.extend(Evidence::any_lines(&sample));
        return (tables.iter().filter_map(|table| table.parse().ok()).collect(), None);
    } else if tables.is_empty() {
        tables.extend(evidence.variations_of(&sample));
    }
    let confirming =
        tables.first().and_then(|likeliest| likeliest.parse().ok()?.narrowed(likeliest.confirming_constraints()?).ok());
    let format = confirming.or_else(|| tables.last()?.parse().ok());
    (Vec::from_iter(format), tables.into_iter().next())
}

pub struct Shrunk {
    pub best: Failure,
    original: Vec<u8>,
    sizes: String,
    validity: Validity,
    is_cut_short: bool,
    pub is_flaky: bool,
    error: Option<Error>,
}

impl Shrinking<'_> {
    /// If it is interrupted, returns the smallest failing input found so far.
    pub fn smallest(
        &self,
        pool: &mut WorkerPool<'_>,
        failure: Failure,
        on_smaller: &dyn Fn(&Failure),
    ) -> Result<Shrunk> {
        let prepared = self.tester.prepared;
        let original = failure.input.clone();
        // A validator or a format is used only if it accepts the original input.
        let has_validator = match prepared.run_validators(pool.worker(), INPUT_NAME, &TestData::of_bytes(&original)?) {
            Err(Error::NoToolchain { .. }) => false,
            rejection => rejection?.is_none() && !prepared.problem.input.validators.is_empty(),
        };
        let is_inferred = matches!(self.format, ShrinkingFormat::Inferred(..));
        let (format, (inferred_now, table_now)) = match self.format {
            ShrinkingFormat::Declared(format) | ShrinkingFormat::Inferred(format, _)
                if format.check(&original).is_ok() =>
            {
                (Some(format), Default::default())
            }
            _ if prepared.problem.data.binary => (None, Default::default()),
            ShrinkingFormat::Unknown { program, statement, valid_inputs } => {
                // The user has not asked for a format, so the notes on what is left out are dropped.
                let mut evidence =
                    gather_evidence(&prepared.problem, program.as_slice(), statement, &Diagnostics::default());
                evidence.samples.extend(valid_inputs.iter().filter_map(|input| Sample::new("generated", input)));
                (None, formats_for(evidence, &original, has_validator))
            }
            _ => (None, formats_for(Evidence::default(), &original, has_validator)),
        };
        let is_validated = has_validator || (format.is_some() && !is_inferred);
        let likeliest =
            if let ShrinkingFormat::Inferred(_, table) = self.format { Some(table) } else { table_now.as_ref() };
        let guess_budget = if !has_validator && format.is_none() {
            0
        } else if self.startup > QUICK_STARTUP {
            GUESSES_IF_SLOW
        } else {
            GUESSES
        };
        // An input may have tens of megabytes, so it is copied only where that is needed.
        let timeout = (failure.result.verdict == Verdict::Tle).then(|| failure.clone());
        let mut judge = Judge {
            pool,
            tester: self.tester.clone(),
            best: failure,
            on_smaller,
            has_validator,
            is_validated,
            guess_budget,
            warmth: Warmth::Never,
            hangs: Hangs::default(),
            last_confirmed: None,
            started: Instant::now(),
            time: self.time,
            error: None,
        };
        let shrink = |judge: &mut Judge<'_, '_>| {
            for format in format.into_iter().chain(&inferred_now) {
                // An inferred format has one space between values, whatever the input has.
                let tidied = (!inferred_now.is_empty()).then(|| Sample::new("", &judge.best.input)).flatten();
                match tidied {
                    Some(sample) => format.shrink(sample.text.as_bytes(), judge),
                    None if judge.best.input == original => format.shrink(&original, judge),
                    None => format.shrink(&judge.best.input.clone(), judge),
                };
            }
        };

        // A program that hangs does so under a short limit too, which makes each try quick.
        let mut is_done = false;
        if let Some(failure) = timeout {
            let time = (self.tester.limits.time / 20 + 2 * self.startup).min(self.tester.limits.time);
            (judge.tester.limits, judge.time, judge.guess_budget) =
                (Limits { time, ..self.tester.limits }, self.time / 3, 0);
            // What fails under the short limit is not yet known to be a counterexample.
            judge.on_smaller = &|_| {};
            shrink(&mut judge);
            judge.on_smaller = on_smaller;
            let short_limit_input = std::mem::replace(&mut judge.best, failure).input;
            let ran_out_of_time = judge.is_exhausted();
            (judge.tester.limits, judge.time) = (self.tester.limits, self.time);
            // The result counts only if it also fails under the real limit. If it does not, or if shrinking ran out of
            // time, shrinking goes on under the real limit.
            is_done = short_limit_input != original
                && judge.first_failing(&[short_limit_input]).is_some()
                && !ran_out_of_time;
        }
        if !is_done && !self.time.is_zero() {
            judge.shorten_limits();
            if !judge.shrink_warm(shrink) {
                shrink(&mut judge);
            }
            judge.tester = self.tester.clone();
        }
        let is_cut_short = judge.is_exhausted() && !self.time.is_zero();
        let is_flaky = judge.best.result.verdict != Verdict::Tle && judge.error.is_none() && judge.is_best_flaky();
        let Judge { best, error, .. } = judge;
        let validity = match is_validated || (best.input == original && !is_inferred) {
            true => Validity::Validated,
            false => likeliest.map_or(Validity::Unconfirmed(Doubts::default()), |table| table.validity_of(&best.input)),
        };
        let sizes = format.map(|format| format.sizes(&best.input)).unwrap_or_default();
        Ok(Shrunk { best, original, sizes, validity, is_cut_short, is_flaky, error })
    }

    /// Shrinks the failure's input, and adds what the user needs to understand it.
    pub fn counterexample(self, pool: &mut WorkerPool<'_>, failure: Failure) -> Result<Counterexample> {
        let (prepared, engine) = (self.tester.prepared, pool.engine);
        engine.report(Event::Counterexample { failure: &failure });
        let on_smaller = |failure: &Failure| engine.report(Event::Counterexample { failure });
        let original_answer = failure.expected.clone();
        let Shrunk { mut best, original, sizes, validity, is_cut_short, is_flaky, error } =
            self.smallest(pool, failure, &on_smaller)?;
        // The counterexample is still reported if one of the problem's programs has failed on a smaller input.
        if let Some(error) = error.filter(|error| !matches!(error, Error::Cancelled)) {
            engine.diagnostics.push(Diagnostic::from(error).into_warning());
        }

        let input = TestData::of_bytes(&best.input)?;
        let mut explanation = None;
        if !engine.cancel.is_set() && prepared.problem.uses_answers() {
            if best.expected.is_none()
                && let Answer::Given(answer) = self.tester.answer(pool.worker(), INPUT_NAME, &input, &engine.cancel)?
            {
                best.expected = Some(answer.bytes()?);
            }
            let is_worth_explaining =
                best.input.len() <= LARGEST_EXPLAINED_INPUT && depends_on_the_answer(&best.result);
            if let Some(explainer) = prepared.problem.explainer.as_ref().filter(|_| is_worth_explaining) {
                let explained = prepared.explain(pool.worker(), explainer, &input);
                explanation =
                    explained.map_err(|error| engine.diagnostics.push(Diagnostic::from(error).into_warning())).ok();
            }
        }
        let files = [engine.keep_in_cache(&best.input)?, engine.keep_in_cache(&original)?];
        Ok(Counterexample {
            validity,
            original_answer,
            is_from_inferred_format: matches!(self.format, ShrinkingFormat::Inferred(..)),
            failure: best,
            sizes,
            original,
            is_cut_short,
            is_flaky,
            explanation,
            files,
        })
    }
}

pub fn depends_on_the_answer(result: &TestResult) -> bool {
    !matches!(result.verdict, Verdict::Re | Verdict::Tle | Verdict::Mle)
}

/// The verdicts must match, and a crash must have the same exception or signal. If the first run timed out and had to
/// be stopped, so must the second, because a run that is barely over the limit might pass next time.
pub fn is_same_failure(first: &TestResult, second: &TestResult) -> bool {
    let was_stopped = |result: &TestResult| result.cause == Cause::Limit { was_stopped: true };
    first.verdict == second.verdict
        && match first.verdict {
            Verdict::Re => first.cause == second.cause,
            Verdict::Tle => was_stopped(second) || !was_stopped(first),
            _ => true,
        }
}
