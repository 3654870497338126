//! Tries repairs on the examples, hundreds to a build, and notes the effect of each.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Inquiry;
use crate::base::{Result, sync};
use crate::compile::Runnable;
use crate::events::Event;
use crate::judge::schedule::WorkerPool;
use crate::judge::{Example, Glance, Share, SharedBuild, Warmth, Worker};
use crate::model::Verdict;
use crate::source::{Likelihood, Repair};

/// One build takes this many repairs, or as many as add this many bytes. A method of Java cannot be much longer.
const BATCH: usize = 500;
const BATCH_BYTES: usize = 30_000;
/// Most repairs are given up after this many failing examples and this many passing ones.
const FIRST_FAILING: usize = 4;
const FIRST_PASSING: usize = 6;
/// A repair gets this long on an example, and some multiples of what the original takes.
const PATIENCE: Duration = Duration::from_millis(6);
/// One that has not stopped itself by then is killed after this much more.
const TIME_TO_KILL: Duration = Duration::from_millis(120);

pub struct Trials<'a> {
    inquiry: &'a Inquiry<'a>,
    total: usize,
    /// Each job is the repairs for one build.
    jobs: Mutex<VecDeque<Vec<&'a Repair>>>,
    effects: Mutex<Vec<Effect<'a>>>,
    /// The time that has gone to repairs that need a build each.
    time_alone: Mutex<Duration>,
}

/// How many examples of a kind were tried, and on how many the verdict changed.
#[derive(Clone, Copy, Default)]
pub struct Flips {
    pub tried: usize,
    pub flipped: usize,
    /// On how many the program did something else, right or wrong.
    pub changed: usize,
}

pub struct Effect<'a> {
    pub repair: &'a Repair,
    pub failing: Flips,
    pub passing: Flips,
    /// Kept for one that `repairs_all`.
    pub program: Option<Runnable>,
}

/// An example on which a build fails or passes as the program does, with the build's own run, and the time that a repair
/// gets on it.
type Usable = (Example, Duration);

impl Effect<'_> {
    pub fn repairs_all(&self) -> bool {
        self.failing.flipped > 0 && self.failing.flipped == self.failing.tried && self.passing.flipped == 0
    }
}

impl<'a> Trials<'a> {
    /// The repairs are tried in their order, more or less.
    pub fn new(inquiry: &'a Inquiry<'a>, repairs: &'a [Repair]) -> Self {
        let (mut jobs, mut batch, mut bytes) = (Vec::new(), Vec::<&Repair>::new(), 0);
        // A few repairs are shared between the workers too.
        let size = repairs.iter().filter(|it| it.likelihood <= Likelihood::Usual).count().div_ceil(2).clamp(50, BATCH);
        for repair in repairs {
            let Some(cost) =
                inquiry.original.source.cost_of_combining(&repair.edit).filter(|cost| *cost < BATCH_BYTES / 8)
            else {
                jobs.extend((repair.likelihood <= Likelihood::Usual).then(|| vec![repair]));
                continue;
            };
            let starts_the_rare = batch
                .last()
                .is_some_and(|last| last.likelihood <= Likelihood::Usual && repair.likelihood > Likelihood::Usual);
            if batch.len() >= if repair.likelihood <= Likelihood::Usual { size } else { BATCH }
                || bytes + cost > BATCH_BYTES
                || starts_the_rare
            {
                jobs.push(std::mem::take(&mut batch));
                bytes = 0;
            }
            batch.push(repair);
            bytes += cost;
        }
        jobs.extend(Some(batch).filter(|batch| !batch.is_empty()));
        jobs.sort_by_key(|job| (job[0].likelihood, job.len() == 1));
        Self {
            inquiry,
            total: repairs.len(),
            jobs: Mutex::new(jobs.into()),
            effects: Mutex::default(),
            time_alone: Mutex::default(),
        }
    }

    pub fn take_effects(&self) -> Vec<Effect<'a>> {
        std::mem::take(&mut sync::lock(&self.effects))
    }

    /// Goes on with the repairs that have not been tried, down to the `least_likely`.
    pub fn run(&self, pool: &mut WorkerPool<'_>, least_likely: Likelihood, time: Duration) -> Result<()> {
        let (engine, deadline) = (pool.engine, Instant::now() + time);
        let mut on_tick = |_| {
            let done = self.total - sync::lock(&self.jobs).iter().map(Vec::len).sum::<usize>();
            engine.report(Event::Progress { done, total: self.total, activity: "trying small changes" });
        };
        let count = sync::lock(&self.jobs).iter().filter(|job| job[0].likelihood <= least_likely).count();
        // A build that starts at the last moment would have no time to run.
        let searched = pool.find_first(count, Some(deadline - time / 5), &mut on_tick, |worker, _, _| {
            let Some(job) = sync::lock(&self.jobs).pop_front() else { return Ok(None::<()>) };
            let (started, deadline) = (Instant::now(), deadline + time / 5);
            let mut left_out = if job.len() > 1 { self.try_together(worker, &job, (deadline, time / 3))? } else { job };
            left_out.sort_by_key(|repair| !repair.is_of_a_declaration);
            for repair in left_out.into_iter().take_while(|_| Instant::now() < deadline) {
                self.try_alone(worker, repair, time)?;
            }
            debug!("a build of repairs took {:?}", started.elapsed());
            Ok(None)
        });
        searched.map(drop)
    }

    /// Returns the repairs that need a build each. The others get at least `time`, even after the deadline.
    fn try_together(
        &self,
        worker: &mut Worker<'_>,
        repairs: &[&'a Repair],
        (deadline, time): (Instant, Duration),
    ) -> Result<Vec<&'a Repair>> {
        let edits: Vec<_> = repairs.iter().map(|repair| &repair.edit).collect();
        let Some(shared) = self.inquiry.original.build_together(worker, &edits, true, deadline)? else {
            return Ok(repairs.to_vec());
        };
        // A slow compiler may have used up the time.
        let deadline = deadline.max(Instant::now() + time);
        for warmth in [Warmth::Only, Warmth::Never] {
            let try_all = |worker: &mut Worker<'_>| {
                let Some(usable) = self.usable_examples(worker, &shared)? else { return Ok(false) };
                for (repair, share) in repairs.iter().zip(&shared.shares).take_while(|_| Instant::now() < deadline) {
                    if let Share::Number(number) = *share {
                        self.measure(worker, repair, &usable, &|patience| shared.program(Some(number), patience))?;
                    }
                }
                Ok::<_, crate::base::Error>(true)
            };
            if worker.with_warmth(warmth, try_all).0? {
                return Ok(repairs
                    .iter()
                    .zip(&shared.shares)
                    .filter(|(_, share)| **share == Share::None)
                    .map(|(it, _)| *it)
                    .collect());
            }
        }
        debug!("the program does something else in a build of several repairs");
        Ok(repairs.to_vec())
    }

    /// Such repairs get `time` in all.
    fn try_alone(&self, worker: &mut Worker<'_>, repair: &'a Repair, time: Duration) -> Result<()> {
        let (started, original) = (Instant::now(), &self.inquiry.original);
        if *sync::lock(&self.time_alone) < time
            && let Some(program) = original.built_as(worker, repair.edit.applied_to(&original.source))?
        {
            let usable =
                self.inquiry.compared().map(|all| all.iter().map(|it| (it.clone(), patience_after(&it.run))).collect());
            let program: &Arc<Runnable> = &program;
            worker
                .with_warmth(Warmth::ForAll, |worker| {
                    self.measure(worker, repair, &usable, &|_| program.with_variables(Vec::new()))
                })
                .0?;
        }
        *sync::lock(&self.time_alone) += started.elapsed();
        Ok(())
    }

    /// Returns the failing and the passing examples, or `None` if the build fails on none of the failing ones.
    fn usable_examples(&self, worker: &mut Worker<'_>, shared: &SharedBuild) -> Result<Option<[Vec<Usable>; 2]>> {
        let (tester, [failing, passing]) = (&self.inquiry.tester, self.inquiry.compared());
        let unlimited = shared.program(None, None);
        // The first run warms an interpreter up.
        if let Some(example) = passing.first().or(failing.iter().find(|it| it.run.fault != Some(Verdict::Tle))) {
            tester.glance(worker, &unlimited, example, tester.limits.time)?;
        }
        let mut usable = [Vec::new(), Vec::new()];
        let started = Instant::now();
        for (index, example) in
            (0..passing.len().max(failing.len())).flat_map(|at| [(at, failing.get(at)), (at, passing.get(at))])
        {
            // A slow program gets fewer examples.
            let Some(example) = example.filter(|_| index < 2 || started.elapsed() < 3 * TIME_TO_KILL) else { continue };
            if example.run.fault == Some(Verdict::Tle) {
                usable[0].push((example.clone(), passing.first().map_or(4 * PATIENCE, |it| patience_after(&it.run))));
                continue;
            }
            let run = tester.glance(worker, &unlimited, example, TIME_TO_KILL + 20 * example.run.time)?;
            let (is_usable, patience) = (run.passes == example.run.passes, patience_after(&run));
            usable[usize::from(run.passes)].extend(is_usable.then(|| (Example { run, ..example.clone() }, patience)));
        }
        Ok((!usable[0].is_empty() && 2 * usable[1].len() >= passing.len().min(2)).then_some(usable))
    }

    fn measure(
        &self,
        worker: &mut Worker<'_>,
        repair: &'a Repair,
        [failing, passing]: &[Vec<Usable>; 2],
        program_with: &dyn Fn(Option<Duration>) -> Runnable,
    ) -> Result<()> {
        let mut effect = Effect { repair, failing: Flips::default(), passing: Flips::default(), program: None };
        // Returns whether the repair ended normally.
        let mut try_on = |(example, patience): &Usable, flips: &mut Flips| {
            let patience = *patience;
            let limit = TIME_TO_KILL
                + 2 * patience
                + if example.run.fault == Some(Verdict::Tle) { Duration::ZERO } else { 2 * example.run.time };
            let run = self.inquiry.tester.glance(worker, &program_with(Some(patience)), example, limit)?;
            flips.tried += 1;
            flips.flipped += usize::from(run.passes != example.run.passes);
            flips.changed += usize::from(!run.is_like(&example.run));
            Ok::<_, crate::base::Error>(run.fault.is_none() || (run.fault == example.run.fault && run.time < patience))
        };
        let mut ends_normally = true;
        for example in failing.iter().take(FIRST_FAILING) {
            ends_normally = ends_normally && try_on(example, &mut effect.failing)?;
        }
        let is_promising = effect.failing.flipped > 0;
        for example in
            passing.iter().filter(|_| is_promising || (ends_normally && effect.failing.changed > 0)).collect::<Vec<_>>()
        {
            let Flips { tried, flipped, changed } = effect.passing;
            if if is_promising { flipped >= 3 && 2 * flipped > tried } else { changed > 0 || tried >= FIRST_PASSING } {
                break;
            }
            try_on(example, &mut effect.passing)?;
        }
        if is_promising && 2 * effect.passing.flipped <= effect.passing.tried {
            failing[effect.failing.tried..]
                .iter()
                .try_for_each(|example| try_on(example, &mut effect.failing).map(drop))?;
        }
        let [compared_failing, compared_passing] = self.inquiry.compared().map(<[_]>::len);
        let others = self.inquiry.failing[compared_failing..].iter().chain(&self.inquiry.passing[compared_passing..]);
        let patience = failing.iter().chain(passing).map(|(_, patience)| 4 * *patience).max().unwrap_or_default();
        for example in others.take(if patience < TIME_TO_KILL { usize::MAX } else { 0 }) {
            if effect.repairs_all() {
                try_on(
                    &(example.clone(), patience),
                    if example.run.passes { &mut effect.passing } else { &mut effect.failing },
                )?;
            }
        }
        effect.program = effect.repairs_all().then(|| program_with(None));
        sync::lock(&self.effects).push(effect);
        Ok(())
    }
}

fn patience_after(run: &Glance) -> Duration {
    PATIENCE + if run.fault == Some(Verdict::Tle) { Duration::ZERO } else { 4 * run.time }
}
