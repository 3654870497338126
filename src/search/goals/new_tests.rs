//! The goal of `audit`: as many valid inputs as possible, each with the reference's answer, that could become tests.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Attempt, Goal, Round};
use crate::base::files::Hash;
use crate::base::{Error, Result, sync};
use crate::judge::{Case, NEW_INPUT, PreparedProblem, RunLimits, TestData, Warmth, Worker};
use crate::model::{Limits, Usage, Verdict};
use crate::search::answers::AnswerSummary;
use crate::search::steering::Observation;

/// The search stops once this much has been collected, so that its caller can drop what is not worth keeping.
const MAX_COLLECTED_BYTES: usize = 20 << 20;

pub struct Candidate {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// The reference's CPU time.
    pub time: Duration,
    /// Set once an accepted solution has disagreed with the reference. The answer is then in doubt.
    is_disputed: AtomicBool,
}

impl Candidate {
    pub fn dispute(&self) {
        self.is_disputed.store(true, Ordering::Relaxed);
    }

    pub fn is_disputed(&self) -> bool {
        self.is_disputed.load(Ordering::Relaxed)
    }
}

/// Why a valid input cannot become a test.
pub enum Obstacle {
    ReferenceFails(Verdict, String),
    /// The checker or the interactor fails, or rejects what the reference prints.
    RefereeFails(String),
}

type OnObstacle<'a> = Box<dyn Fn(&[u8], Obstacle) -> Result<()> + Sync + 'a>;

pub struct CollectTests<'a> {
    prepared: &'a PreparedProblem,
    on_obstacle: OnObstacle<'a>,
    state: Mutex<Collection>,
}

#[derive(Default)]
struct Collection {
    /// The problem's tests, and the inputs so far.
    seen: HashSet<Hash>,
    valid_count: usize,
    untaken: Vec<Arc<Candidate>>,
}

impl Goal for CollectTests<'_> {
    type Found = ();

    fn attempt(&self, worker: &mut Worker<'_>, round: Round<'_>) -> Result<Attempt<()>> {
        // The answer may become a test's.
        let (solved, _) = worker.with_warmth(Warmth::Never, |worker| self.solve(worker, &round.input.data));
        let Some((candidate, usage)) = solved? else { return Ok(Attempt::NOTHING) };
        let answer = AnswerSummary::of(&TestData::of_bytes(&candidate.answer)?)?;
        let untaken = &mut sync::lock(&self.state).untaken;
        untaken.push(candidate);
        let is_full = untaken.iter().map(|it| it.input.len() + it.answer.len()).sum::<usize>() > MAX_COLLECTED_BYTES;
        let observation = Observation { usage, answer, has_reference_timed_out: false };
        Ok(Attempt { found: is_full.then_some(()), observation: Some(observation) })
    }
}

impl<'a> CollectTests<'a> {
    pub fn new(worker: &mut Worker<'_>, prepared: &'a PreparedProblem, on_obstacle: OnObstacle<'a>) -> Result<Self> {
        let hashes = (0..prepared.problem.tests.len()).map(|test| prepared.input(worker, test)?.hash());
        let collection = Collection { seen: hashes.collect::<Result<_>>()?, ..Collection::default() };
        Ok(Self { prepared, on_obstacle, state: Mutex::new(collection) })
    }

    pub fn valid_count(&self) -> usize {
        sync::lock(&self.state).valid_count
    }

    /// Returns what has been collected since the last call.
    pub fn take(&self) -> Vec<Arc<Candidate>> {
        std::mem::take(&mut sync::lock(&self.state).untaken)
    }

    /// Runs the reference on an input, unless that is invalid or not new.
    pub fn solve(&self, worker: &mut Worker<'_>, input: &TestData) -> Result<Option<(Arc<Candidate>, Usage)>> {
        let (prepared, engine) = (self.prepared, worker.engine);
        let hash = input.hash()?;
        let is_new = sync::lock(&self.state).seen.insert(hash);
        if !is_new || !matches!(prepared.validate_input(worker, NEW_INPUT, input), Ok(None)) {
            return engine.cancel.check().map(|()| None);
        }
        sync::lock(&self.state).valid_count += 1;
        let reference = prepared.reference(worker)?.1;
        let limits = prepared.problem.limits_for(reference.language());
        let limits = RunLimits::new(Limits { time: limits.time * 2, ..limits }, None);
        let blocked = |obstacle: Obstacle| (self.on_obstacle)(&input.bytes()?, obstacle).map(|()| None);
        let run =
            Case::new(prepared, NEW_INPUT, input, &TestData::empty(), &engine.cancel).run(worker, &reference, limits);
        let run = match run {
            Err(Error::Invalid(fault)) => return blocked(Obstacle::RefereeFails(fault.message)),
            run => run?,
        };
        match run.judgement.filter(|judgement| judgement.verdict != Verdict::Ac) {
            Some(failure) if failure.verdict == Verdict::Je => return Err(Error::Machine(failure.message)),
            Some(failure) => return blocked(Obstacle::ReferenceFails(failure.verdict, failure.message)),
            None => {}
        }
        // A test on which the checker does not accept the reference's own output would fail every solution.
        if prepared.problem.output.checker.is_some() {
            let objection = match prepared.rejection_of_output(worker, NEW_INPUT, input, &run.output, &run.output) {
                Err(Error::Invalid(fault)) => Some(fault.message),
                rejection => rejection?.map(|it| format!("it rejects the reference's output: {}", it.message)),
            };
            if let Some(reason) = objection {
                return blocked(Obstacle::RefereeFails(reason));
            }
        }
        let usage = run.outcome.usage;
        let is_disputed = AtomicBool::new(false);
        let candidate = Candidate { input: input.bytes()?, answer: run.output.bytes()?, time: usage.cpu, is_disputed };
        Ok(Some((Arc::new(candidate), usage)))
    }
}
