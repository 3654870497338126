//! This module makes candidates: new valid inputs with their answers, each of which could become a test.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{Audit, INPUT_NAME, OnEvent, variations};
use crate::base::error::{Error, Result};
use crate::base::files::Hash;
use crate::base::random::{self, Random};
use crate::base::sync;
use crate::inputs::{Catalogue, InputFormat, Scale, Shape};
use crate::judge::{Case, RunLimits, TestData, Worker};
use crate::model::{Limits, Test, Verdict};

/// Small inputs are made in batches of this many.
const BATCH: usize = 150;
/// An input is heavy if it has more bytes than this, or takes the reference this much longer than the quickest does.
const HEAVY_BYTES: usize = 20_000;
const HEAVY_TIME: Duration = Duration::from_millis(25);
/// The heavy inputs that are kept have at most about this many bytes together.
const MAX_HEAVY_BYTES: usize = 150 << 20;
const MAX_HARD_SHAPES: usize = 40;
/// The slowest shape is varied this many times.
const VARIATIONS: usize = 24;
const SMALL_SIZES: [u64; 12] = [1, 2, 3, 3, 4, 5, 6, 8, 12, 20, 40, 100];

pub struct Candidate {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// This is the reference's CPU time.
    pub time: Duration,
    /// This is set once an accepted solution has disagreed with the reference. The answer is then in doubt.
    is_disputed: AtomicBool,
}

pub struct Candidates<'a> {
    audit: &'a Audit<'a>,
    pub format: Option<&'a InputFormat>,
    /// These are the hashes of the tests and of the inputs made so far.
    seen: Mutex<HashSet<Hash>>,
    valid_count: AtomicUsize,
    batches: usize,
    pub light: Vec<Arc<Candidate>>,
    /// The slowest comes first.
    pub heavy: Vec<Arc<Candidate>>,
}

impl Candidate {
    pub fn dispute(&self) {
        self.is_disputed.store(true, Ordering::Relaxed);
    }

    pub fn is_disputed(&self) -> bool {
        self.is_disputed.load(Ordering::Relaxed)
    }
}

impl<'a> Candidates<'a> {
    pub fn new(audit: &'a Audit<'a>, format: Option<&'a InputFormat>) -> Result<Self> {
        let worker = &mut audit.engine.worker();
        let hashes = (0..audit.problem.tests.len()).map(|test| audit.prepared.input(worker, test)?.hash());
        let seen = Mutex::new(hashes.collect::<Result<_>>()?);
        Ok(Self {
            audit,
            format,
            seen,
            valid_count: AtomicUsize::new(0),
            batches: 0,
            light: Vec::new(),
            heavy: Vec::new(),
        })
    }

    pub fn count(&self) -> usize {
        self.valid_count.load(Ordering::Relaxed)
    }

    pub fn is_empty(&self) -> bool {
        self.light.is_empty() && self.heavy.is_empty()
    }

    /// Validates an input and runs the reference on it. Returns `None` if the input is invalid or not new, or if the
    /// reference fails, which is reported.
    pub fn solve(&self, worker: &mut Worker<'_>, input: Vec<u8>) -> Result<Option<Arc<Candidate>>> {
        let (audit, data) = (self.audit, TestData::of_bytes(&input)?);
        let hash = data.hash()?;
        if !sync::lock(&self.seen).insert(hash)
            || !matches!(audit.prepared.validate_input(worker, INPUT_NAME, &data), Ok(None))
        {
            return audit.engine.cancel.check().map(|()| None);
        }
        self.valid_count.fetch_add(1, Ordering::Relaxed);
        let (program, reference) = audit.prepared.reference(worker)?;
        let limits = audit.problem.limits_for(reference.language());
        let limits = RunLimits::new(Limits { time: limits.time * 2, ..limits }, None);
        let run = Case::new(audit.prepared, INPUT_NAME, &data, &TestData::empty(), &audit.engine.cancel)
            .run(worker, &reference, limits);
        let run = match run {
            Err(Error::Invalid(fault)) => return audit.report_referee_failure(&input, &fault.message).map(|()| None),
            run => run?,
        };
        match run.judgement {
            Some(failure) if failure.verdict == Verdict::Je => Err(Error::Machine(failure.message)),
            Some(failure) if failure.verdict != Verdict::Ac => audit
                .report_failure(&audit.problem.name_of(program), &input, (failure.verdict, failure.message))
                .map(|()| None),
            _ => {
                if let Some(reason) = self.objection_of_checker(worker, &data, &run.output)? {
                    return audit.report_referee_failure(&input, &reason).map(|()| None);
                }
                let (answer, time) = (run.output.bytes()?, run.outcome.usage.cpu);
                Ok(Some(Arc::new(Candidate { input, answer, time, is_disputed: AtomicBool::new(false) })))
            }
        }
    }

    /// Returns why the checker does not accept the reference's own output. Such a test would fail every solution.
    fn objection_of_checker(
        &self,
        worker: &mut Worker<'_>,
        input: &TestData,
        answer: &TestData,
    ) -> Result<Option<String>> {
        if self.audit.problem.output.checker.is_none() {
            return Ok(None);
        }
        match self.audit.prepared.rejection_of_output(worker, INPUT_NAME, input, answer, answer) {
            Err(Error::Invalid(fault)) => Ok(Some(fault.message)),
            rejection => Ok(rejection?.map(|it| format!("it rejects the reference's output: {}", it.message))),
        }
    }

    /// Makes the first small inputs and the hard ones, and adds them to those that were `made_elsewhere`.
    pub fn make_first(&mut self, made_elsewhere: &[Arc<Candidate>], on_event: OnEvent<'_>) -> Result<()> {
        self.make_small(self.audit.deadline_after(0.12), on_event)?;
        self.add(made_elsewhere.to_vec());
        self.make_hard(on_event)
    }

    /// Makes another batch of inputs, which are small unless the problem's own generators decide otherwise.
    pub fn make_small(&mut self, deadline: Instant, on_event: OnEvent<'_>) -> Result<()> {
        let (audit, generators) = (self.audit, &self.audit.problem.input.generators);
        let (catalogue, heavy_bytes) = (self.format.map(Catalogue::of), AtomicUsize::new(0));
        let mut known = variations::tests_to_vary(audit, &mut audit.engine.worker())?;
        let varies = !known.is_empty();
        known.extend(self.light.iter().filter(|_| varies).map(|candidate| candidate.input.clone()));
        let known = Mutex::new(known);
        let numbers: Vec<usize> = (self.batches * BATCH..).take(BATCH).collect();
        let made = audit.map(&numbers, "making inputs", on_event, |worker, &number| {
            let seed = random::test_seed(audit.request.seed, "audit", number);
            // A generator can build inputs with rare answers, which a format cannot. So it makes every third input
            // even if there is a format.
            let has_its_turn = !generators.is_empty()
                && heavy_bytes.load(Ordering::Relaxed) < MAX_HEAVY_BYTES / 8
                && (catalogue.is_none() || number % 3 == 2);
            // A variation takes many runs of the validator, so it has few turns unless there is no other way.
            let is_a_variation = varies && (number % 8 == 7 || (catalogue.is_none() && generators.is_empty()));
            let input = match self.format.zip(catalogue.as_ref()) {
                _ if Instant::now() >= deadline => None,
                _ if is_a_variation => {
                    let random = &mut Random::new(seed);
                    let choose = |known: &[Vec<u8>]| known.get(seed as usize % known.len().max(1)).cloned();
                    let start = choose(&sync::lock(&known)).unwrap_or_default();
                    let varied = variations::vary(audit, worker, &start, random, deadline)?;
                    sync::lock(&known).extend(varied.clone());
                    varied
                }
                _ if has_its_turn => {
                    let recipe = generators[seed as usize % generators.len()].recipe(seed, number + 1);
                    let test = Test { recipe: Some(recipe), ..Test::default() };
                    let input =
                        audit.prepared.generate(worker, &test).and_then(|input| audit.prepared.cleaned(worker, &input));
                    // `grader run` reports a generator that fails on the seeds that the tests use.
                    input.and_then(|input| input.bytes()).ok()
                }
                Some((format, catalogue)) => small_input(format, catalogue, seed),
                None => None,
            };
            heavy_bytes.fetch_add(input.as_ref().map_or(0, Vec::len), Ordering::Relaxed);
            input.map_or(Ok(None), |input| self.solve(worker, input))
        })?;
        self.batches += 1;
        self.add(made.into_iter().flatten().collect());
        Ok(())
    }

    /// Tries the shapes that are likeliest to be hard, and then varies the one that took the reference longest.
    fn make_hard(&mut self, on_event: OnEvent<'_>) -> Result<()> {
        let (audit, Some(format)) = (self.audit, self.format) else { return Ok(()) };
        let (catalogue, random) = (Catalogue::of(format), &mut Random::new(audit.request.seed));
        let mut shapes = vec![catalogue.uniform(), Shape::default()];
        shapes.extend(catalogue.likeliest().into_iter().take(MAX_HARD_SHAPES));
        let mut slowest = (Duration::ZERO, shapes[0].clone());
        for share in [0.15, 0.05] {
            let deadline = audit.deadline_after(share);
            // Small batches keep few large inputs in memory at a time.
            for batch in shapes.chunks(2 * audit.engine.jobs).take_while(|_| Instant::now() < deadline) {
                let made = audit.map(batch, "looking for slow inputs", on_event, |worker, shape| {
                    let input = (Instant::now() < deadline).then(|| format.generate_shaped(audit.request.seed, shape));
                    input.flatten().map_or(Ok(None), |input| self.solve(worker, input))
                })?;
                for (shape, candidate) in batch.iter().zip(&made) {
                    if let Some(candidate) = candidate.as_ref().filter(|candidate| candidate.time > slowest.0) {
                        slowest = (candidate.time, shape.clone());
                    }
                }
                self.add(made.into_iter().flatten().collect());
            }
            shapes = (0..VARIATIONS).map(|_| catalogue.varied(&slowest.1, random)).collect();
        }
        Ok(())
    }

    fn add(&mut self, mut new: Vec<Arc<Candidate>>) {
        let quickest = self.light.iter().chain(&new).map(|candidate| candidate.time).min().unwrap_or_default();
        new.sort_by_key(|candidate| candidate.input.len());
        for candidate in new {
            let is_heavy = candidate.input.len() > HEAVY_BYTES || candidate.time > 2 * quickest + HEAVY_TIME;
            if is_heavy { &mut self.heavy } else { &mut self.light }.push(candidate);
        }
        self.heavy.sort_by_key(|candidate| std::cmp::Reverse(candidate.time));
        let mut bytes_before = 0;
        self.heavy.retain(|candidate| {
            let fits = bytes_before < MAX_HEAVY_BYTES;
            bytes_before += candidate.input.len() + candidate.answer.len();
            fits
        });
    }
}

/// Makes a random input or one with a random shape. Its values are small, so that they collide, or have any size, so
/// that they overflow.
fn small_input(format: &InputFormat, catalogue: &Catalogue, seed: u64) -> Option<Vec<u8>> {
    let random = &mut Random::new(seed);
    let size_cap = Some(SMALL_SIZES[random.below(SMALL_SIZES.len())]);
    let value_cap = [None, None, Some(2), Some(5), Some(12), Some(100)][random.below(6)];
    if random.one_in(2) {
        return format.try_to_generate(seed, Scale { size_cap, value_cap, is_largest: false });
    }
    let mut shape = if random.one_in(3) { catalogue.uniform() } else { catalogue.random(random) };
    (shape.size_cap, shape.value_cap, shape.changes) = (size_cap, value_cap, random.one_in(3).then_some(1));
    format.generate_shaped(seed, &shape)
}
