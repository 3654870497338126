//! Tries a problem's programs on the stock of inputs, and notes how each behaves.
//!
//! Every program gets the same first few inputs. One that is accepted, or has not failed yet, goes on with a share of
//! the others. Whatever catches a program there is shrunk, and tried on all.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::Work;
use super::rounding::differs_only_in_rounding;
use crate::base::{Diagnostic, Result, files, sync};
use crate::compile::Build;
use crate::events::Event;
use crate::judge::schedule::WorkerPool;
use crate::judge::{DiffTester, Example, TestData, TrialResult, Warmth, Worker};
use crate::model::{Failure, Verdict};
use crate::search::{Stock, hash_of_tokens};

const FIRST_INPUTS: usize = 64;
/// The programs share this much time for the other inputs, within the bounds that follow for each.
const TIME_FOR_ALL: Duration = Duration::from_secs(16);
const TIME_FOR_ONE: [Duration; 2] = [Duration::from_millis(80), Duration::from_secs(2)];
pub const TIME_TO_SHRINK: Duration = Duration::from_millis(400);
const MAX_SHRUNK: usize = 12;
const MAX_CATCHERS: usize = 48;
/// A program that has hung this often is tried no further.
const MAX_TIMEOUTS: usize = 2;
/// The reference is in doubt if at least this many accepted programs, and nine in ten, agree on another answer.
const MANY_DISSENTERS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Behaviour {
    Passes,
    /// The problem has no tolerance, so a test with this input would fail a program that may well be right.
    RoundsOtherwise,
    Fault(Verdict),
    /// With a hash of what is printed.
    Wrong(u64),
    /// The output changes from run to run, as with a variable that is never set.
    Unsteady,
}

pub struct Input {
    pub example: Example,
    pub is_confirmed: bool,
    pub is_large: bool,
    pub is_a_test: bool,
    /// Whether there is no reason to doubt the input or its answer.
    is_sound: OnceLock<bool>,
}

/// One program, which several students may have handed in.
pub struct Entry<'a> {
    pub work: Vec<&'a Work<'a>>,
    pub tester: DiffTester<'a>,
    /// By the index of each input that it was tried on.
    pub behaviours: BTreeMap<usize, Behaviour>,
    warmth: Warmth,
    /// Whether it has passed only once a final newline was added. Without one, it may hang on every input.
    needs_a_newline: AtomicBool,
}

pub struct Survey<'a> {
    pub stock: &'a Stock<'a>,
    pub inputs: Vec<Input>,
    /// The sound inputs that every program was to be tried on.
    pub shared: Vec<usize>,
    pub entries: Vec<Entry<'a>>,
}

impl Behaviour {
    fn is_a_failure(self) -> bool {
        !matches!(self, Self::Passes | Self::RoundsOtherwise)
    }
}

impl Input {
    /// The surest and shortest comes first, and then the one with the smallest values.
    pub fn rank(&self) -> (bool, usize, &[u8]) {
        (!self.is_confirmed, self.example.input.len(), &self.example.input)
    }
}

impl Entry<'_> {
    pub fn is_accepted(&self) -> bool {
        self.work.iter().all(|work| work.is_accepted)
    }

    pub fn fails_on(&self, input: usize) -> bool {
        self.behaviours.get(&input).is_some_and(|it| it.is_a_failure())
    }

    pub fn rounds_otherwise_on(&self, input: usize) -> bool {
        self.behaviours.get(&input) == Some(&Behaviour::RoundsOtherwise)
    }

    fn has_failed(&self) -> bool {
        self.behaviours.values().any(|it| it.is_a_failure())
    }

    pub fn students(&self) -> impl Iterator<Item = String> {
        self.work.iter().map(|work| work.student.to_owned())
    }
}

impl<'a> Survey<'a> {
    /// `programs` has the students' work with each distinct program.
    pub fn of(pool: &mut WorkerPool<'_>, stock: &'a Stock<'a>, programs: Vec<Vec<&'a Work<'a>>>) -> Result<Self> {
        let mut survey = Self { stock, inputs: Vec::new(), shared: Vec::new(), entries: Vec::new() };
        stock.small.iter().for_each(|example| _ = survey.add(example.clone(), false, false));
        stock.large.iter().for_each(|example| _ = survey.add(example.clone(), true, false));
        for work in programs {
            if let Build::Ready(built) =
                pool.worker().build(work[0].program, &stock.tester.prepared.problem.run.profile, false)?
            {
                let tester = stock.tester.with_submission(built);
                survey.entries.push(Entry {
                    work,
                    tester,
                    behaviours: BTreeMap::new(),
                    warmth: Warmth::Only,
                    needs_a_newline: false.into(),
                });
            }
        }
        let first = Vec::from_iter(0..stock.small.len().min(FIRST_INPUTS));
        let count = survey.entries.len().max(1);
        let time = (TIME_FOR_ALL / count as u32).clamp(TIME_FOR_ONE[0], TIME_FOR_ONE[1]);
        survey.for_each_entry(pool, |survey, worker, number, entry| {
            survey.try_on(worker, entry, &first)?;
            let (others, started) = (stock.small.len() - first.len(), Instant::now());
            let own = (0..others).map(|step| first.len() + (number * others / count + step) % others);
            let own = own.take_while(|_| started.elapsed() < time);
            for input in own.chain(stock.small.len()..survey.inputs.len()) {
                let is_caught = |it: usize| entry.fails_on(it) && survey.inputs[it].is_confirmed;
                if entry.behaviours.keys().any(|&it| is_caught(it)) || (entry.has_failed() && !entry.is_accepted()) {
                    break;
                }
                survey.try_on(worker, entry, &[input])?;
            }
            survey.check_with_a_fresh_run(worker, entry, &first)
        })?;
        survey.share(pool.worker(), first)?;
        let catchers = survey.catchers(pool)?;
        survey.for_each_entry(pool, |survey, worker, _, entry| {
            let wanted = catchers.iter().copied().filter(|&it| entry.is_accepted() || !survey.inputs[it].is_large);
            survey.try_on(worker, entry, &wanted.collect::<Vec<_>>())
        })?;
        survey.share(pool.worker(), catchers)?;
        survey.try_the_tests(pool)?;
        Ok(survey)
    }

    fn add(&mut self, example: Example, is_large: bool, is_a_test: bool) -> usize {
        let is_confirmed = is_a_test || self.stock.is_confirmed(&example.input);
        let is_sound = if is_a_test { OnceLock::from(true) } else { OnceLock::new() };
        self.inputs.push(Input { example, is_confirmed, is_large, is_a_test, is_sound });
        self.inputs.len() - 1
    }

    fn for_each_entry(
        &mut self,
        pool: &mut WorkerPool<'_>,
        job: impl Fn(&Self, &mut Worker<'_>, usize, &mut Entry<'a>) -> Result<()> + Sync,
    ) -> Result<()> {
        let entries: Vec<Mutex<Entry<'a>>> = std::mem::take(&mut self.entries).into_iter().map(Mutex::new).collect();
        let (engine, total) = (pool.engine, entries.len());
        let activity = format!("auditing {}", self.stock.tester.prepared.problem.id);
        let on_tick = &mut |done| engine.report(Event::Progress { done, total, activity: &activity });
        pool.find_first(total, None, on_tick, |worker, number, _| {
            job(self, worker, number, &mut sync::lock(&entries[number])).map(|()| None::<()>)
        })?;
        self.entries = entries.into_iter().filter_map(|entry| entry.into_inner().ok()).collect();
        Ok(())
    }

    fn try_on(&self, worker: &mut Worker<'_>, entry: &mut Entry<'_>, inputs: &[usize]) -> Result<()> {
        let hangs = |it: &&Behaviour| matches!(it, Behaviour::Fault(Verdict::Tle | Verdict::Ole | Verdict::Mle));
        for &input in inputs {
            if !entry.behaviours.contains_key(&input) && entry.behaviours.values().filter(hangs).count() < MAX_TIMEOUTS
            {
                // A warm interpreter could carry a hidden test into a run whose output a student gets to see.
                let warmth = if self.inputs[input].is_a_test { Warmth::Never } else { entry.warmth };
                let behaviour = worker.with_warmth(warmth, |worker| self.behaviour(worker, entry, input)).0?;
                entry.behaviours.insert(input, behaviour);
            }
        }
        Ok(())
    }

    fn behaviour(&self, worker: &mut Worker<'_>, entry: &Entry<'_>, input: usize) -> Result<Behaviour> {
        let (Input { example, is_large, is_a_test, .. }, tester) = (&self.inputs[input], &entry.tester);
        let patience = match tester.submission.can_run_warm() {
            _ if *is_large || *is_a_test || entry.is_accepted() => tester.limits.time,
            true => Duration::from_millis(800),
            false => Duration::from_millis(100),
        };
        let mut glance = |example: &Example| tester.glance(worker, &tester.submission, example, patience);
        let with_a_newline = self.stock.other_form(example);
        let mut forms = Vec::from_iter([example].into_iter().chain(&with_a_newline));
        if entry.needs_a_newline.load(Ordering::Relaxed) {
            forms.reverse();
        }
        let mut run = glance(forms[0])?;
        if let Some(other) = forms.get(1).filter(|_| !run.passes) {
            let second = glance(other)?;
            if second.passes || (run.fault.is_some() && second.fault.is_none()) {
                entry.needs_a_newline.fetch_not(Ordering::Relaxed);
                run = second;
            }
        }
        if run.passes {
            return Ok(Behaviour::Passes);
        }
        // Programs with one mistake still have prompts of their own, and a trial takes those out.
        let has_prompts = run.fault.is_none() && tester.prepared.problem.output.ignores_prompts;
        let without_prompts = if has_prompts { trial(worker, tester, example)? } else { None };
        let output = without_prompts.map_or(run.output, |failure| failure.output);
        let rules = &tester.prepared.problem.output;
        let is_exact = rules.tolerance.is_none() && rules.checker.is_none() && !is_a_test;
        let expected = example.answer.as_deref().unwrap_or_default();
        if is_exact && run.fault.is_none() && differs_only_in_rounding(expected, &output) {
            return Ok(Behaviour::RoundsOtherwise);
        }
        Ok(run.fault.map_or_else(|| Behaviour::Wrong(hash_of_tokens(&output).leading_bits()), Behaviour::Fault))
    }

    /// A program that does something else in a fresh run is tried again without warm ones, or else is unsteady.
    fn check_with_a_fresh_run(&self, worker: &mut Worker<'_>, entry: &mut Entry<'_>, first: &[usize]) -> Result<()> {
        let is_quick = |it: &Behaviour| matches!(it, Behaviour::Wrong(_) | Behaviour::Fault(Verdict::Re));
        let Some((&input, &known)) = entry.behaviours.iter().find(|(_, it)| is_quick(it)) else { return Ok(()) };
        if self.behaviour(worker, entry, input)? == known {
            return Ok(());
        } else if entry.warmth == Warmth::Only && entry.tester.submission.can_run_warm() {
            (entry.warmth, entry.behaviours) = (Warmth::Never, BTreeMap::new());
            self.try_on(worker, entry, first)?;
            return self.check_with_a_fresh_run(worker, entry, first);
        }
        entry
            .behaviours
            .values_mut()
            .filter(|it| matches!(it, Behaviour::Wrong(_)))
            .for_each(|it| *it = Behaviour::Unsteady);
        Ok(())
    }

    /// Judges a program with a fresh run under the problem's limits, as a test would.
    pub fn failure(&self, worker: &mut Worker<'_>, entry: &Entry<'_>, input: usize) -> Result<Option<Failure>> {
        self.failure_on(worker, entry, &self.inputs[input].example)
    }

    pub fn failure_on(&self, worker: &mut Worker<'_>, entry: &Entry<'_>, example: &Example) -> Result<Option<Failure>> {
        let Some(failure) = trial(worker, &entry.tester, example)? else { return Ok(None) };
        let other_form = self.stock.other_form(example).filter(|_| failure.result.verdict != Verdict::Tle);
        let passes_so =
            other_form.map(|other| trial(worker, &entry.tester, &other)).transpose()?.is_some_and(|it| it.is_none());
        Ok((!passes_so).then_some(failure))
    }

    /// Returns the inputs on which a program has failed, from the surest and shortest on. Some may not be sound.
    pub fn failing_inputs(&self, entry: &Entry<'_>) -> Vec<usize> {
        let mut failing: Vec<usize> = entry.behaviours.keys().copied().filter(|&it| entry.fails_on(it)).collect();
        failing.retain(|&it| self.inputs[it].is_sound.get() != Some(&false));
        failing.sort_by_key(|&it| self.inputs[it].rank());
        failing
    }

    /// The reference must not trip a sanitizer on a sound input, and the accepted programs must not speak against it.
    fn is_sound(&self, worker: &mut Worker<'_>, input: usize) -> Result<bool> {
        let Input { example, is_confirmed, is_sound, .. } = &self.inputs[input];
        if let Some(&is_sound) = is_sound.get() {
            return Ok(is_sound);
        }
        let (engine, data) = (worker.engine, TestData::of_bytes(&example.input)?);
        let trips = self.stock.tester.trips_a_sanitizer(worker, &example.name, &data, &engine.cancel)?;
        let accepted = self.entries.iter().filter(|entry| entry.is_accepted());
        let all: Vec<&Behaviour> = accepted.filter_map(|entry| entry.behaviours.get(&input)).collect();
        let failing = all.iter().filter(|it| it.is_a_failure()).count();
        let agreeing =
            |own: &&Behaviour| all.iter().filter(|it| matches!(it, Behaviour::Wrong(_)) && *it == own).count();
        let dissenters = all.iter().map(agreeing).max().unwrap_or(0);
        let is_disputed = dissenters >= MANY_DISSENTERS && 10 * dissenters >= 9 * all.len();
        if is_disputed
            && *is_confirmed
            && !trips
            && !self.inputs.iter().any(|it| it.is_confirmed && it.is_sound.get() == Some(&false))
        {
            let (problem, file) = (&self.stock.tester.prepared.problem, engine.keep_in_cache(&example.input)?);
            let message = format!(
                "in {}, {dissenters} of {} accepted programs agree on another answer than the reference's",
                problem.id,
                all.len()
            );
            let help = format!("such inputs are not used; check the reference on {}", files::display_path(&file));
            engine.diagnostics.push(Diagnostic::warning(message).help(help).urgent());
        }
        let is_likely_invalid = !is_confirmed && failing > 1 && 2 * failing > all.len();
        Ok(!trips && !is_disputed && !is_likely_invalid)
    }

    /// Keeps those of the inputs that are sound, now that all programs have been tried on them.
    fn share(&mut self, worker: &mut Worker<'_>, inputs: Vec<usize>) -> Result<()> {
        for input in inputs {
            let is_sound = !self.entries.iter().any(|entry| entry.fails_on(input)) || self.is_sound(worker, input)?;
            self.inputs[input].is_sound.get_or_init(|| is_sound);
            self.shared.extend(is_sound.then_some(input));
        }
        Ok(())
    }

    /// Returns an input for each program that no shared input catches, or none that is confirmed.
    fn catchers(&mut self, pool: &mut WorkerPool<'_>) -> Result<Vec<usize>> {
        let mut catchers: Vec<usize> = Vec::new();
        let mut order = Vec::from_iter(0..self.entries.len());
        order.sort_by_key(|&number| !self.entries[number].is_accepted());
        for number in order {
            let Some(&input) = self.failing_inputs(&self.entries[number]).first() else { continue };
            let is_as_sure = |it: &usize| self.inputs[*it].is_confirmed == self.inputs[input].is_confirmed;
            if self.shared.iter().filter(|it| is_as_sure(it)).any(|&it| self.entries[number].fails_on(it)) {
                continue;
            }
            // Many programs are caught by the same few inputs.
            let entry = &self.entries[number];
            let (worker, mut is_caught) = (pool.worker(), false);
            for &known in catchers.iter().filter(|it| is_as_sure(it) && !self.inputs[**it].is_large) {
                let tried = worker.with_warmth(entry.warmth, |worker| self.behaviour(worker, entry, known));
                is_caught = tried.0?.is_a_failure();
                if is_caught {
                    break;
                }
            }
            let failure =
                if is_caught || catchers.len() >= MAX_CATCHERS { None } else { self.failure(worker, entry, input)? };
            let Some(failure) = failure else { continue };
            let is_worth_shrinking = catchers.len() < 2 * MAX_SHRUNK && failure.result.verdict != Verdict::Tle;
            let smaller = is_worth_shrinking
                .then(|| self.stock.shrunk(pool, &entry.tester, failure, TIME_TO_SHRINK))
                .transpose()?;
            let is_smaller = |it: &Example| it.input.len() < self.inputs[input].example.input.len();
            if let Some(smaller) = smaller.flatten().filter(is_smaller) {
                let is_large = smaller.input.len() > 4096;
                catchers.push(self.add(smaller, is_large, false));
            }
            catchers.extend((!catchers.contains(&input)).then_some(input));
        }
        Ok(catchers)
    }

    /// A wrong program that no new input has caught is still grouped, by what it does on the smallest tests.
    fn try_the_tests(&mut self, pool: &mut WorkerPool<'_>) -> Result<()> {
        const MAX_TESTS: usize = 24;
        let (prepared, mut tests) = (self.stock.tester.prepared, Vec::new());
        for (index, test) in prepared.problem.tests.iter().enumerate() {
            let worker = pool.worker();
            let [input, answer] = [prepared.input(worker, index)?, prepared.answer(worker, index)?];
            if tests.len() < MAX_TESTS && input.size()?.0 + answer.size()?.0 <= 1 << 16 {
                let answer = prepared.cleaned(worker, &answer)?.bytes()?;
                let saved = test.input_file.as_ref().and_then(|file| std::fs::read(file).ok());
                let clean = input.bytes()?;
                let input = saved.filter(|saved| clean.strip_suffix(b"\n") == Some(saved)).unwrap_or(clean);
                tests.push(self.add(Example::untried(&test.name, input, Some(answer)), false, true));
            }
        }
        self.for_each_entry(pool, |survey, worker, _, entry| {
            let is_caught = survey.shared.iter().any(|&input| entry.fails_on(input));
            if is_caught || entry.is_accepted() { Ok(()) } else { survey.try_on(worker, entry, &tests) }
        })?;
        self.shared.extend(tests);
        Ok(())
    }
}

fn trial(worker: &mut Worker<'_>, tester: &DiffTester<'_>, example: &Example) -> Result<Option<Failure>> {
    let answer = example.answer.as_deref().map(TestData::of_bytes).transpose()?;
    let input = TestData::of_bytes(&example.input)?;
    Ok(match tester.trial(worker, &example.name, &input, answer.as_ref(), &worker.engine.cancel)? {
        TrialResult::Failed(failure) => Some(*failure),
        TrialResult::Passed { .. } => None,
    })
}
