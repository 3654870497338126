//! Makes a search quick in languages that are slow to start. A "warm" run is made by a `host`, an interpreter that stays
//! running, and a "fresh" run is an ordinary one.
//!
//! A warm run only tells a search where to look. Whoever allows warm runs must repeat a failure fresh, and the time and
//! memory that are reported are always those of a fresh run. `record` keeps comparing the two ways for each program.

mod host;
mod record;

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use self::host::MAX_HOSTS;
pub use self::host::{Host, Miss};
use self::record::{Record, Way};
use super::{RunLimits, TestData, Worker};
use crate::base::files::Hash;
use crate::base::{Cancel, Error, Result, Size, sync};
use crate::compile::{Runnable, is_a_compiler_warm};
use crate::exec::{Command, Exit, Outcome};
use crate::model::{FileIo, Profile, Usage};

/// On a larger input the time matters, and starting is a small part of it.
const MAX_INPUT: Size = Size::kib(16);
/// A warm run gets this long, and some multiples of the time that the program takes to start.
const PATIENCE: Duration = Duration::from_millis(150);
/// The second is how Kattis's validators and checkers accept.
const PASSING_EXITS: [Exit; 2] = [Exit::Code(0), Exit::Code(42)];

/// Which warm runs a worker makes.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Warmth {
    #[default]
    Never,
    /// A run that does not end well is repeated fresh at once. A wrong output is for the caller to confirm.
    ForPasses,
    /// Crashes are taken as they are too, so the caller must confirm any failure.
    ForAll,
    /// Each run is fresh, and is also made warm to find the program that behaves in another way then.
    Compared,
    /// Whatever has a warm result is not run fresh. The caller checks for itself that the program does the same.
    Only,
}

/// By the identity of the program's build. All workers share them.
#[derive(Default)]
pub struct Records(Mutex<HashMap<Hash, Record>>);

#[derive(Default)]
pub struct WarmRuns {
    warmth: Warmth,
    /// How many results have come from warm runs.
    used: usize,
    /// The one that was used last comes last.
    hosts: Vec<Host>,
}

/// What is to be run, in either way.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub program: &'a Runnable,
    pub profile: &'a Profile,
    pub limits: RunLimits,
    /// Whether the run's time may decide a verdict, as a submission's does.
    pub is_timed: bool,
    /// Whether it is right for each run to print something else, as it is for a generator that takes no seed.
    pub may_be_random: bool,
    pub cancel: &'a Cancel,
}

impl Worker<'_> {
    /// Also returns whether any result in `work` came from a warm run.
    pub fn with_warmth<T>(&mut self, warmth: Warmth, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let (outer, used) = (std::mem::replace(&mut self.warm.warmth, warmth), self.warm.used);
        let result = work(self);
        self.warm.warmth = outer;
        (result, self.warm.used > used)
    }

    /// Does `work` with warm runs, and again with fresh ones unless its result `is_a_pass`.
    pub fn warm_unless_it_fails<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T>,
        is_a_pass: impl Fn(&T) -> bool,
    ) -> Result<T> {
        match self.with_warmth(Warmth::ForPasses, &mut work) {
            (result, true) if !result.as_ref().is_ok_and(is_a_pass) => self.with_warmth(Warmth::Compared, work).0,
            (result, _) => result,
        }
    }

    /// Works like `run`, but warm where that is allowed. `command` is the program's own, with any arguments added.
    pub(super) fn run_program(
        &mut self,
        order: Order<'_>,
        command: &Command,
        input: &TestData,
        files: &FileIo,
    ) -> Result<(Outcome, Option<TestData>)> {
        let fresh = |worker: &mut Self| worker.run(command, input, files, order.limits, order.cancel);
        if !self.may_run_warm(order.program, &[input])?
            || files.input.is_some()
            || files.output.is_some()
            || !command.working_files.is_empty()
        {
            return fresh(self);
        }
        let warm = |host: &mut Host, patience: Duration| {
            host.clear_folder()?;
            let run = host.run(order.program, order.program.args_in(command), &input.bytes()?, patience)?;
            Ok(run.map(|(outcome, output)| (outcome, Some(output))))
        };
        let bytes = |output: &Option<TestData>| output.as_ref().and_then(|output| output.hash().ok());
        self.warm_or_fresh(order, warm, fresh, |a, b| bytes(a) == bytes(b))
    }

    /// `data` is all that the program would be given.
    pub(super) fn may_run_warm(&self, program: &Runnable, data: &[&TestData]) -> Result<bool> {
        if self.warm.warmth == Warmth::Never || !program.can_run_warm() {
            return Ok(false);
        }
        data.iter().try_fold(true, |are_small, data| Ok(are_small && data.size()? <= MAX_INPUT))
    }

    /// `warm` gets the time that it may take. `is_the_same` compares what the two ways give, beside the exit status.
    pub(super) fn warm_or_fresh<T>(
        &mut self,
        order: Order<'_>,
        warm: impl FnOnce(&mut Host, Duration) -> Result<Result<(Outcome, T), Miss>>,
        mut fresh: impl FnMut(&mut Self) -> Result<(Outcome, T)>,
        is_the_same: impl Fn(&T, &T) -> bool,
    ) -> Result<(Outcome, T)> {
        let (is_able, mut warm) = (!self.record_of(order.program, |it| it.always_runs_fresh), Some(warm));
        if let Some(warm) = warm.take_if(|_| self.warm.warmth == Warmth::Only)
            && is_able
            && let Some(((outcome, result), time)) = self.try_warm(order, |host| warm(host, order.limits.time))?
        {
            self.record_of(order.program, |record| record.note_warm_run(time));
            return Ok((Outcome { usage: Usage { cpu: time, wall: time, ..Usage::default() }, ..outcome }, result));
        }
        let Some(warm) = warm else { return fresh(self) };
        let (way, usual) = self.record_of(order.program, |it| (it.choose(Instant::now()), it.quickest_fresh_run));
        let way = if way == Way::Warm && self.warm.warmth == Warmth::Compared { Way::Both } else { way };
        let patience = (PATIENCE + 4 * usual.wall).min(order.limits.time);
        let mut warm_run = if way == Way::Fresh { None } else { self.try_warm(order, |host| warm(host, patience))? };
        // A run that is quicker than every fresh one so far cannot be the slowest, or be over the limit.
        let is_enough = |((outcome, _), time): &mut ((Outcome, T), Duration)| {
            let ends_well = PASSING_EXITS.contains(&outcome.exit) || self.warm.warmth == Warmth::ForAll;
            way == Way::Warm && ends_well && (!order.is_timed || *time <= usual.wall)
        };
        if let Some(((outcome, result), time)) = warm_run.take_if(is_enough) {
            debug!("a warm run counts, and took {time:?}");
            self.warm.used += 1;
            self.record_of(order.program, |record| record.note_warm_run(time));
            return Ok((Outcome { usage: usual, ..outcome }, result));
        }
        let (outcome, result) = fresh(self)?;
        self.record_of(order.program, |record| record.note_fresh_run(outcome.usage));
        if let Some(((warm_outcome, warm_result), time)) = warm_run.filter(|_| outcome.kill.is_none()) {
            let mut is_random = || Ok::<_, Error>(order.may_be_random && !is_the_same(&fresh(self)?.1, &result));
            let is_alike = warm_outcome.exit == outcome.exit && (is_the_same(&warm_result, &result) || is_random()?);
            if !is_alike {
                debug!("a program behaves in another way when it is warm, so it runs fresh from now on");
            }
            self.record_of(order.program, |record| {
                record.note_comparison(is_alike);
                record.note_waste(if way == Way::Warm { time } else { Duration::ZERO }, Instant::now());
            });
        }
        Ok((outcome, result))
    }

    /// Returns the run's result and how long it took, or `None` if it has no result.
    fn try_warm<T>(
        &mut self,
        order: Order<'_>,
        run: impl FnOnce(&mut Host) -> Result<Result<T, Miss>>,
    ) -> Result<Option<(T, Duration)>> {
        let (engine, program) = (self.engine, order.program);
        let known = self.warm.hosts.iter().position(|host| host.program == program.build_identity);
        let host = match known.map(|at| self.warm.hosts.remove(at)) {
            Some(host) => Some(host),
            None if self.warm.hosts.len() >= MAX_HOSTS / 2 && is_a_compiler_warm() => return Ok(None),
            None => {
                self.warm.hosts.drain(..self.warm.hosts.len().saturating_sub(MAX_HOSTS - 1));
                Host::start(self, program, order.profile, order.limits)?
            }
        };
        let Some(mut host) = host else {
            debug!("a host did not start, so its program runs fresh");
            self.record_of(program, |record| record.always_runs_fresh = true);
            return Ok(None);
        };
        let _permit = engine.exclusive_run_lock.acquire_shared(order.cancel)?;
        let started = Instant::now();
        let result = run(&mut host)?;
        let time = started.elapsed();
        if host.is_spent || matches!(result, Err(Miss::HostEnded)) {
            self.record_of(program, Record::note_lost_host);
        }
        match result {
            Ok(result) => {
                self.warm.hosts.extend(Some(host).filter(|host| !host.should_retire(self.warm.warmth)));
                Ok(Some((result, time)))
            }
            Err(_) => {
                self.record_of(program, |it| it.note_waste(time + it.quickest_fresh_run.wall, Instant::now()));
                Ok(None)
            }
        }
    }

    fn record_of<T>(&self, program: &Runnable, read: impl FnOnce(&mut Record) -> T) -> T {
        read(sync::lock(&self.engine.warm_records.0).entry(program.build_identity).or_default())
    }
}
