//! Has the search engine make candidates, which are new valid inputs with their answers, and keeps the useful ones.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Audit;
use crate::base::Result;
use crate::inputs::{InputFormat, levels};
use crate::judge::schedule::WorkerPool;
use crate::judge::{TestData, Worker};
use crate::model::DeclaredInput;
pub use crate::search::goals::new_tests::Candidate;
use crate::search::goals::new_tests::{CollectTests, Obstacle};
use crate::search::{AllowedShapes, Budget, InputSource, Search, ShapeUse, variations};

/// Small inputs are made in batches of this many.
const BATCH: usize = 150;
/// An input is heavy if it has more bytes than this, or takes the reference this much longer than the quickest does.
const HEAVY_BYTES: usize = 20_000;
const HEAVY_TIME: Duration = Duration::from_millis(25);
/// The heavy inputs that are kept have at most about this many bytes together.
const MAX_HEAVY_BYTES: usize = 150 << 20;
const MAX_HARD_INPUTS: usize = 66;

pub struct Candidates<'a> {
    audit: &'a Audit<'a>,
    pub format: Option<&'a InputFormat>,
    goal: CollectTests<'a>,
    /// Each comes with its share of a batch. The one with the format, if there is one, is the last.
    searches: Vec<(Search<'a>, u32)>,
    pub light: Vec<Arc<Candidate>>,
    /// The slowest comes first.
    pub heavy: Vec<Arc<Candidate>>,
}

impl<'a> Candidates<'a> {
    pub fn new(audit: &'a Audit<'a>, input: Option<&'a Arc<DeclaredInput>>) -> Result<Self> {
        let worker = &mut audit.engine.worker();
        let generators = &audit.problem.input.generators;
        let to_vary = variations::tests_to_vary(audit.prepared, worker)?;
        let sources = [
            // A variation takes many runs of the validator, so it has few turns unless there is no other way.
            (!to_vary.is_empty()).then(|| (InputSource::Variations(Mutex::new(to_vary)), 1)),
            // A generator can build inputs with rare answers, which a format cannot.
            (!generators.is_empty()).then(|| (InputSource::Generators(generators.clone()), 3)),
            input.map(|input| (InputSource::Declared(input.clone(), levels::small_scale), 6)),
        ];
        let search_of = |(source, share)| {
            let mut search = Search::new(audit.prepared, source, audit.request.seed, ShapeUse::Steered);
            search.is_tolerant = true;
            search.start_steering(Budget { time: Some(Duration::ZERO), rounds: None });
            (search, share)
        };
        let reference = audit.prepared.reference(worker)?;
        let name = audit.problem.name_of(reference.0);
        let report = move |input: &[u8], obstacle| match obstacle {
            Obstacle::ReferenceFails(verdict, why) => audit.report_failure(&name, &reference.1, input, (verdict, why)),
            Obstacle::RefereeFails(reason) => audit.report_referee_failure(input, &reason),
        };
        Ok(Self {
            audit,
            format: input.map(|input| &input.format),
            goal: CollectTests::new(worker, audit.prepared, Box::new(report))?,
            searches: sources.into_iter().flatten().map(search_of).collect(),
            light: Vec::new(),
            heavy: Vec::new(),
        })
    }

    pub fn count(&self) -> usize {
        self.goal.valid_count()
    }

    pub fn is_empty(&self) -> bool {
        self.light.is_empty() && self.heavy.is_empty()
    }

    /// Returns `None` if the input is invalid or not new, or if the reference fails, which is reported.
    pub fn solve(&self, worker: &mut Worker<'_>, input: &[u8]) -> Result<Option<Arc<Candidate>>> {
        Ok(self.goal.solve(worker, &TestData::of_bytes(input)?)?.map(|(candidate, _)| candidate))
    }

    /// Makes the first small inputs and the hard ones, and adds them to those that were `made_elsewhere`.
    pub fn make_first(&mut self, made_elsewhere: &[Arc<Candidate>]) -> Result<()> {
        self.make_small(self.audit.deadline_after(0.12))?;
        self.add(made_elsewhere.to_vec());
        self.make_hard(self.audit.deadline_after(0.2))
    }

    /// Makes a batch of inputs, which are small unless the problem's own generators decide otherwise.
    pub fn make_small(&mut self, deadline: Instant) -> Result<()> {
        let pool = &mut WorkerPool::new(self.audit.engine);
        let all_shares: u32 = self.searches.iter().map(|(_, share)| share).sum();
        let mut shares_left = all_shares;
        let mut made = Vec::new();
        for (search, share) in &mut self.searches {
            let time = deadline.saturating_duration_since(Instant::now()) * *share / shares_left;
            let budget = Budget { time: Some(time), rounds: Some(BATCH * *share as usize / all_shares as usize) };
            shares_left -= *share;
            search.allowed_shapes = AllowedShapes::Small;
            search.run(pool, &self.goal, budget, &mut |_| self.audit.show_progress("making inputs"))?;
            made.extend(self.goal.take());
        }
        self.add(made);
        Ok(())
    }

    fn make_hard(&mut self, deadline: Instant) -> Result<()> {
        let pool = &mut WorkerPool::new(self.audit.engine);
        let mut rounds_left = MAX_HARD_INPUTS;
        while let Some((search, _)) = self.searches.last_mut().filter(|_| self.format.is_some())
            && let Some(time) = deadline.checked_duration_since(Instant::now())
        {
            search.allowed_shapes = AllowedShapes::FullSize;
            let budget = Budget { time: Some(time), rounds: Some(rounds_left) };
            let searched =
                search.run(pool, &self.goal, budget, &mut |_| self.audit.show_progress("looking for slow inputs"))?;
            self.add(self.goal.take());
            rounds_left -= searched.tried;
            if searched.found.is_none() {
                break;
            }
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
