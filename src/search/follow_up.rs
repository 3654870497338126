//! Goes on where a search has ended, for `why`: it collects more inputs like the counterexample, and searches again with a
//! repaired program.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::engine::{Search, ShapeUse};
use super::formats::InferredInput;
use super::goals::FindFailure;
use super::goals::examples::{CollectExamples, LARGEST_EXAMPLE};
use super::goals::failure::TIME_ON_SMALL_INPUTS;
use super::sources::InputSource;
use super::steering::Budget;
use crate::base::{Result, sync};
use crate::compile::Runnable;
use crate::events::Event;
use crate::inputs::{InputFormat, Scale, levels};
use crate::judge::schedule::WorkerPool;
use crate::judge::{DiffTester, Example, PreparedProblem, UsualAnswers, Warmth, Worker};
use crate::model::{Counterexample, DeclaredInput, Failure, Program, Verdict};

const TIME_FOR_NEIGHBOURS: Duration = Duration::from_millis(600);
const TIME_FOR_RANDOM_INPUTS: Duration = Duration::from_millis(700);
const MAX_TESTS: usize = 12;

/// What a search has learned about where inputs and answers come from.
#[derive(Default)]
pub struct FollowUp {
    pub(super) inputs: Inputs,
    pub(super) seed: u64,
    pub(super) reference_time_limit: Option<Duration>,
    pub(super) sanitized_reference: Option<Arc<Runnable>>,
    pub(super) usual_answers: Option<UsualAnswers>,
    pub(super) other_references: Vec<PreparedProblem>,
    pub(super) excluded_inputs: Vec<Vec<u8>>,
}

#[derive(Default)]
pub(super) enum Inputs {
    #[default]
    FromGenerators,
    Declared(Arc<DeclaredInput>),
    /// The first format keeps close to what is known to be valid, and the second has hard inputs too.
    Inferred(Box<[InferredInput; 2]>),
}

/// How a repaired program has fared in a new search.
pub struct Recheck {
    pub failure: Option<Failure>,
    pub compared: usize,
    pub shaped: usize,
    /// The smallest input that was passed over because the program took long on it.
    pub slow_input: Option<Example>,
}

impl FollowUp {
    pub fn tester<'a>(&'a self, prepared: &'a PreparedProblem, program: Arc<Runnable>) -> DiffTester<'a> {
        DiffTester {
            sanitized_reference: self.sanitized_reference.clone(),
            usual_answers: self.usual_answers.clone(),
            other_references: &self.other_references,
            excluded_inputs: &self.excluded_inputs,
            ..DiffTester::new(prepared, program, self.reference_time_limit)
        }
    }

    pub fn format(&self) -> Option<&InputFormat> {
        match &self.inputs {
            Inputs::FromGenerators => None,
            Inputs::Declared(input) => Some(&input.format),
            Inputs::Inferred(formats) => Some(&formats[0].input.format),
        }
    }

    fn source(&self, prepared: &PreparedProblem, is_wide: bool, scale: fn(usize) -> Scale) -> InputSource {
        match &self.inputs {
            Inputs::FromGenerators => InputSource::Generators(prepared.problem.input.generators.clone()),
            Inputs::Declared(input) => InputSource::Declared(input.clone(), scale),
            Inputs::Inferred(formats) => InputSource::Inferred(formats[usize::from(is_wide)].clone(), scale),
        }
    }

    /// The counterexample comes first. The others may have come from warm runs.
    pub fn examples(
        &self,
        pool: &mut WorkerPool<'_>,
        tester: &DiffTester<'_>,
        found: &Counterexample,
    ) -> Result<Vec<Example>> {
        let (prepared, engine, failure) = (tester.prepared, pool.engine, &found.failure);
        let on_tick = &mut |_| engine.report(Event::Progress { done: 0, total: 1, activity: "trying similar inputs" });
        let taken = failure.result.usage.filter(|_| failure.result.verdict != Verdict::Tle).unwrap_or_default().cpu;
        let patience = 2 * TIME_ON_SMALL_INPUTS + 3 * taken;
        let brief = DiffTester { reference_time_limit: Some(4 * TIME_ON_SMALL_INPUTS), ..tester.clone() };
        let goal = CollectExamples::new(&brief, patience);
        goal.add(pool.worker(), &failure.result.name, failure.input.clone(), failure.expected.clone())?;
        let deadline = || Some(Instant::now() + TIME_FOR_NEIGHBOURS);
        let tests = &prepared.problem.tests;
        pool.find_first(tests.len().min(MAX_TESTS), deadline(), on_tick, |worker, index, _| {
            let input = prepared.input(worker, index)?;
            if input.size()?.0 <= LARGEST_EXAMPLE as u64 {
                let answer = prepared.answer(worker, index).and_then(|answer| prepared.cleaned(worker, &answer))?;
                goal.add(worker, &tests[index].name, input.bytes()?, Some(answer.bytes()?))?;
            }
            Ok(None::<()>)
        })?;
        let starts = [&failure.input, &found.original].into_iter().filter(|input| input.len() <= LARGEST_EXAMPLE);
        let mut near: Vec<Vec<u8>> =
            starts.flat_map(|input| self.format().map_or(Vec::new(), |it| it.neighbours(input))).collect();
        near.insert(0, found.original.clone());
        pool.find_first(near.len(), deadline(), on_tick, |worker, index, _| {
            let consider = |worker: &mut Worker<'_>| goal.consider(worker, near[index].clone());
            worker.with_warmth(Warmth::ForAll, consider).0.map(|()| None::<()>)
        })?;
        let mut search =
            Search::new(prepared, self.source(prepared, false, levels::small_scale), self.seed ^ 1, ShapeUse::Never);
        search.is_tolerant = true;
        search.run(pool, &goal, Budget { time: Some(TIME_FOR_RANDOM_INPUTS), rounds: None }, on_tick)?;
        Ok(std::mem::take(&mut sync::lock(&goal.found)))
    }

    /// Searches with another seed than any before, on small inputs and then on hard ones. `attempt` tells searches apart.
    pub fn recheck(
        &self,
        pool: &mut WorkerPool<'_>,
        tester: DiffTester<'_>,
        program: &Program,
        attempt: u64,
        time: Duration,
    ) -> Result<Recheck> {
        let (prepared, engine) = (tester.prepared, pool.engine);
        let on_tick = &mut |_| engine.report(Event::Progress { done: 0, total: 1, activity: "checking a fix" });
        let reference_time_limit = tester.reference_time_limit.map(|limit| limit.min(time / 5));
        let mut goal = FindFailure::new(DiffTester { reference_time_limit, ..tester }, program);
        let mut search = Search::new(
            prepared,
            self.source(prepared, true, levels::small_scale),
            self.seed ^ (2 + attempt),
            ShapeUse::Steered,
        );
        goal.skips_sanitizers = true;
        // No input is then counted twice, and a problem with few inputs is soon done.
        search.is_tolerant = true;
        // A small input needs far less than the time limit.
        let limits = goal.tester.limits;
        goal.tester.limits.time = limits.time.min(time / 5);
        let mut failure = search.run(pool, &goal, Budget { time: Some(time / 5), rounds: None }, on_tick)?.found;
        if failure.is_none() {
            let budget = Budget { time: Some(time - time / 5), rounds: None };
            goal.tester.limits = limits;
            goal.pass_over_timeouts();
            search.switch_to(self.source(prepared, true, levels::scale));
            search.start_steering(budget);
            failure = search.run(pool, &goal, budget, on_tick)?.found;
        }
        let tally = &mut *goal.tally();
        Ok(Recheck {
            failure,
            compared: tally.compared,
            shaped: tally.shaped,
            slow_input: tally.smallest_timeout.take(),
        })
    }
}
