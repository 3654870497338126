//! Does what needs no trusted solution: it lists the program's answers to the tiniest inputs, and looks for an input to
//! which the program itself gives two answers.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex_lite::Regex;

use super::findings::{Check, Contradiction, Run, SelfChecks};
use crate::base::{Error, Result, random};
use crate::compile::{Build, Runnable};
use crate::events::Event;
use crate::inputs::{InputFormat, Scale, levels};
use crate::judge::schedule::{Submission, WorkerPool};
use crate::judge::{DiffTester, Engine, Example, NEW_INPUT, Worker, compare};
use crate::model::{BuildVariant, CompareMode, Comparison, Program};
use crate::search::FollowUp;

const TINIEST: usize = 12;
const TRIES_FOR_THE_TINIEST: usize = 400;
const TIME_FOR_A_CHECK: Duration = Duration::from_millis(1500);
const INPUTS_FOR_A_CHECK: usize = 400;
const MAX_CASES: usize = 4;

struct Checker<'a> {
    tester: DiffTester<'a>,
    format: &'a InputFormat,
    seed: u64,
}

/// If the user interrupts, returns what is known by then.
pub fn self_checks(
    engine: &Engine<'_>,
    submission: &Submission,
    follow_up: &FollowUp,
    seed: u64,
) -> Result<SelfChecks> {
    let (pool, prepared, mut found) = (&mut WorkerPool::new(engine), &*submission.prepared, SelfChecks::default());
    let build = |worker: &mut Worker<'_>, variant| {
        worker.build(&Program { variant, ..submission.program.clone() }, &prepared.problem.run.profile, false)
    };
    let format = follow_up.format().filter(|_| prepared.problem.output.interactor.is_none());
    let (Some(format), Build::Ready(program)) = (format, build(pool.worker(), submission.program.variant)?) else {
        return Ok(found);
    };
    let checker = Checker { tester: follow_up.tester(prepared, program.clone()), format, seed };
    let mut check_all = || {
        found.tiniest = checker.tiniest(pool.worker())?;
        if checker.small_inputs().iter().any(|input| checker.cases_of(input).is_some()) {
            checker.compare(pool, Check::CasesAlone, &mut found, &|worker, input| {
                checker.output_of_cases_alone(worker, input)
            })?;
        }
        if found.contradiction.is_none()
            && program.language().is_some_and(|language| language.c_headers)
            && let Build::Ready(plain) = build(pool.worker(), BuildVariant::Debug)?
        {
            checker.compare(pool, Check::WithoutOptimisation, &mut found, &|worker, input| {
                checker.output_of(worker, &plain, input)
            })?;
        }
        Ok(())
    };
    match check_all() {
        Ok(()) | Err(Error::Cancelled) => Ok(found),
        Err(error) => Err(error),
    }
}

type OtherWay<'a> = dyn Fn(&mut Worker<'_>, &[u8]) -> Result<Option<Vec<u8>>> + Sync + 'a;

impl Checker<'_> {
    /// Returns them from the shortest up.
    fn inputs(&self, count: usize, scale: impl Fn(usize) -> Scale) -> Vec<Vec<u8>> {
        let input =
            |round: usize| self.format.try_to_generate(random::test_seed(self.seed, "why", round), scale(round));
        let mut inputs: Vec<Vec<u8>> = (0..count).filter_map(input).collect();
        inputs.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        inputs.dedup();
        inputs
    }

    fn small_inputs(&self) -> Vec<Vec<u8>> {
        self.inputs(INPUTS_FOR_A_CHECK, levels::small_scale)
    }

    /// Returns `None` if the input is invalid, or the program does not end normally.
    fn output_of(&self, worker: &mut Worker<'_>, program: &Runnable, input: &[u8]) -> Result<Option<Vec<u8>>> {
        if !self.tester.prepared.is_valid(worker, input)? {
            return Ok(None);
        }
        let run = self.tester.glance(
            worker,
            program,
            &Example::untried(NEW_INPUT, input.to_vec(), None),
            self.tester.limits.time,
        )?;
        Ok(run.passes.then_some(run.output))
    }

    /// A table of one size would show little, so each size gets a few rows.
    fn tiniest(&self, worker: &mut Worker<'_>) -> Result<Vec<Run>> {
        worker.engine.report(Event::Progress { done: 0, total: 1, activity: "trying the tiniest inputs" });
        let scale = |round: usize| Scale {
            size_cap: Some(1 + round as u64 % 3),
            value_cap: Some(3 + round as u64 % 10),
            is_largest: false,
        };
        let mut inputs = self.inputs(TRIES_FOR_THE_TINIEST, scale);
        inputs.retain(|input| self.cases_of(input).is_none());
        let tokens = |input: &Vec<u8>| input.split(u8::is_ascii_whitespace).count();
        inputs.sort_by_key(tokens);
        let mut by_length: Vec<_> = inputs.chunk_by(|a, b| tokens(a) == tokens(b)).take(3).collect();
        if by_length.len() == 1 {
            by_length = inputs.chunk_by(|a, b| a.len() == b.len()).take(3).collect();
        }
        let rows = TINIEST / by_length.len().max(1);
        let shortest = inputs.iter().take(TINIEST);
        let has_sizes = inputs.iter().any(|input| !self.format.sizes(input).is_empty());
        let chosen: Vec<_> = if has_sizes {
            by_length.into_iter().flat_map(|all| all.iter().step_by(all.len().div_ceil(rows))).collect()
        } else {
            shortest.collect()
        };
        let mut runs = Vec::new();
        for input in chosen {
            runs.extend(
                self.output_of(worker, &self.tester.submission, input)?
                    .map(|output| Run { input: input.clone(), output }),
            );
        }
        Ok(runs)
    }

    /// Returns an input for each case, if there are a few.
    fn cases_of(&self, input: &[u8]) -> Option<Vec<Vec<u8>>> {
        let cases = self
            .format
            .cases(input)
            .filter(|cases| cases.look_separate() && (2..=MAX_CASES).contains(&cases.count()))?;
        Some((0..cases.count()).map(|case| cases.input_of(case..case + 1)).collect())
    }

    fn output_of_cases_alone(&self, worker: &mut Worker<'_>, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(cases) = self.cases_of(input) else { return Ok(None) };
        let outputs = cases.iter().map(|case| self.output_of(worker, &self.tester.submission, case));
        let outputs: Option<Vec<Vec<u8>>> = outputs.collect::<Result<_>>()?;
        Ok(outputs.map(|all| all.iter().flat_map(|output| [output.trim_ascii_end(), b"\n"].concat()).collect()))
    }

    fn compare(
        &self,
        pool: &mut WorkerPool<'_>,
        check: Check,
        found: &mut SelfChecks,
        other_way: &OtherWay<'_>,
    ) -> Result<()> {
        static CASE_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?im)^\D{0,12}(?:case|test|scenario|#)\D{0,6}\d+").expect("the pattern is valid")
        });
        let (engine, program) = (pool.engine, &self.tester.submission);
        let mut inputs = self.small_inputs();
        inputs.retain(|input| check != Check::CasesAlone || self.cases_of(input).is_some());
        let comparison = Comparison { mode: CompareMode::Tokens, ..self.tester.prepared.problem.comparison(NEW_INPUT) };
        let plain = |output: &[u8]| CASE_NUMBER.replace_all(&String::from_utf8_lossy(output), "").into_owned();
        let mut on_tick = |done| {
            engine.report(Event::Progress { done, total: inputs.len(), activity: "comparing the program with itself" })
        };
        let searched = pool.find_first(
            inputs.len(),
            Some(Instant::now() + TIME_FOR_A_CHECK),
            &mut on_tick,
            |worker, index, _| {
                let input = &inputs[index];
                let Some((output, other_output)) =
                    self.output_of(worker, program, input)?.zip(other_way(worker, input)?)
                else {
                    return Ok(None);
                };
                let differs =
                    !compare::matches(plain(&other_output).as_bytes(), plain(&output).as_bytes(), &comparison);
                Ok(differs.then(|| Contradiction {
                    check,
                    usual: Run { input: input.clone(), output },
                    other_output,
                    warnings: program.warnings(),
                }))
            },
        )?;
        found.checks.push((check, searched.tried));
        found.contradiction = searched.found;
        Ok(())
    }
}
