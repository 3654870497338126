//! This module looks for wrong programs that the tests let through. A suspect is a mutant that passes every test, or a
//! listed wrong solution that at most one test catches. It is exposed by a new input on which it fails.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::candidates::{Candidate, Candidates};
use super::mutations::{Mutation, mutations_of};
use super::solutions::{JudgedSolution, Solutions};
use super::{Audit, OnEvent};
use crate::base::error::{Error, Result};
use crate::base::{files, sync, text};
use crate::compile::{self, Build, Runnable};
use crate::infer::SourceLanguage;
use crate::judge::Worker;
use crate::model::{Cause, ChangedLine, Limits, MutantCounts, Profile, TestResult, Verdict, Weakness, WeaknessKind};

/// Mutants are made until this share of the search's time has passed. The rest goes to those that are not yet exposed.
const SHARE_FOR_NEW_MUTANTS: f64 = 0.8;
/// A new mutant is tried on at most this many inputs, for at most this long, before the next one is made.
const FIRST_TURN: (usize, Duration) = (60, Duration::from_millis(600));
const LATER_TURN: (usize, Duration) = (150, Duration::from_secs(1));
/// A suspect that passes this many inputs is probably right after all.
const MAX_INPUTS: usize = 1200;
/// Many mutants never finish. One that takes this much longer than its original is not waited for.
const PATIENCE: (u32, Duration) = (4, Duration::from_millis(100));

pub struct Exposed {
    pub program: Arc<Runnable>,
    pub limits: Limits,
    pub candidate: Arc<Candidate>,
}

struct Suspect<'a> {
    program: Arc<Runnable>,
    /// This is the solution itself, or the one that the mutant was made from.
    solution: &'a JudgedSolution,
    mutant: Option<(&'a Original<'a>, &'a Mutation)>,
    /// These count the light and the heavy candidates that it has passed.
    tried: [usize; 2],
    failure: Option<(Arc<Candidate>, TestResult)>,
    /// This is true if it is so much slower than its original that it is not tried any further.
    is_given_up: bool,
}

/// An `Original` is an accepted solution that can be mutated.
struct Original<'a> {
    solution: &'a JudgedSolution,
    source: String,
    mutations: Vec<Mutation>,
    /// This counts the mutations that have been taken, and adds up the time that they have cost.
    progress: Mutex<(usize, Duration)>,
}

struct Hunt<'a> {
    audit: &'a Audit<'a>,
    /// These are the indices of the tests. One that has caught a mutant moves to the front.
    test_order: Mutex<Vec<usize>>,
    /// These candidates have exposed a suspect, and so are likely to expose another.
    exposing: Mutex<Vec<Arc<Candidate>>>,
}

/// Every listed suspect is tried on the `varied` inputs, however long that takes, because `--save` may add those.
pub fn find(
    audit: &Audit<'_>,
    solutions: &mut Solutions,
    candidates: &mut Candidates<'_>,
    varied: &[Arc<Candidate>],
    counts: &mut MutantCounts,
    on_event: OnEvent<'_>,
) -> Result<Vec<Exposed>> {
    let hunt = Hunt { audit, test_order: Mutex::new(solutions.tests_by_size.clone()), exposing: Mutex::default() };
    let originals = if candidates.is_empty() { Vec::new() } else { originals_of(audit, solutions) };
    let suspect = |solution| Suspect::new(solution, None);
    let listed = solutions.wrong.iter().filter(|solution| solution.failures.len() < 2).map(suspect);
    let mut suspects: Vec<Mutex<Suspect<'_>>> = listed.map(Mutex::new).collect();
    let listed_count = suspects.len();
    audit.map(&suspects, "searching for inputs that catch the wrong solutions", on_event, |worker, suspect| {
        let suspect = &mut sync::lock(suspect);
        hunt.pursue(worker, suspect, candidates, (MAX_INPUTS, audit.request.time / 10))?;
        varied.iter().try_for_each(|candidate| hunt.try_on(worker, suspect, candidate))
    })?;

    // Mutants get a part of the time even if the earlier steps have overrun theirs.
    let deadline = audit.deadline_at(SHARE_FOR_NEW_MUTANTS).max(audit.deadline_after(0.3));
    let mutation_count: usize = originals.iter().map(|original| original.mutations.len()).sum();
    let outcomes = audit.map(&vec![(); mutation_count], "trying mutants", on_event, |worker, ()| {
        if Instant::now() >= deadline {
            Ok(Outcome::NotTried)
        } else {
            hunt.try_next_mutant(worker, &originals, candidates)
        }
    })?;
    for outcome in outcomes {
        match outcome {
            Outcome::NotTried => counts.not_tried += 1,
            Outcome::Caught => counts.caught += 1,
            Outcome::DoesNotCompile => {}
            Outcome::Survived(suspect) => suspects.push(Mutex::new(*suspect)),
        }
    }

    let deadline = audit.deadline_at(1.0).max(deadline + audit.request.time / 10);
    while Instant::now() < deadline {
        let is_open = |suspect: &&Mutex<Suspect<'_>>| sync::lock(suspect).is_open();
        let has_inputs_left = |suspect: &&Mutex<Suspect<'_>>| sync::lock(suspect).next_candidate(candidates).is_some();
        let pending: Vec<&Mutex<Suspect<'_>>> = suspects.iter().filter(is_open).filter(has_inputs_left).collect();
        let (light_count, is_any_open) = (candidates.light.len(), suspects.iter().any(|suspect| is_open(&suspect)));
        audit.map(&pending, "searching for inputs that expose mutants", on_event, |worker, suspect| {
            let time = LATER_TURN.1.min(deadline.saturating_duration_since(Instant::now()));
            hunt.pursue(worker, &mut sync::lock(suspect), candidates, (LATER_TURN.0, time))
        })?;
        if pending.is_empty() && is_any_open && light_count < MAX_INPUTS {
            candidates.make_small(deadline, on_event)?;
        }
        if pending.is_empty() && candidates.light.len() == light_count {
            break;
        }
    }

    let (mut exposed, mut timeouts) = (Vec::new(), Vec::new());
    for (index, suspect) in suspects.iter().enumerate() {
        let mut suspect = sync::lock(suspect);
        suspect.failure.take_if(|(candidate, _)| candidate.is_disputed());
        suspect.report(audit)?;
        if index >= listed_count {
            *if suspect.failure.is_some() { &mut counts.weaknesses } else { &mut counts.not_told_apart } += 1;
        }
        if let Some((candidate, result)) = suspect.failure.take() {
            timeouts.extend(
                (index < listed_count && result.verdict == Verdict::Tle)
                    .then(|| (suspect.solution.name.clone(), result)),
            );
            exposed.push(Exposed { program: suspect.program.clone(), limits: suspect.solution.limits, candidate });
        }
    }
    drop(suspects);
    for (name, result) in timeouts {
        solutions
            .wrong
            .iter_mut()
            .filter(|solution| solution.name == name)
            .for_each(|solution| solution.note_time(&result));
    }
    Ok(exposed)
}

fn originals_of<'a>(audit: &Audit<'_>, solutions: &'a Solutions) -> Vec<Original<'a>> {
    let original = |solution: &'a JudgedSolution| {
        let program = &solution.solution.program;
        let extensions =
            solution.runnable.language()?.extensions.iter().cloned().chain([files::extension_of(program.path()?)]);
        let language = extensions.into_iter().find_map(|extension| SourceLanguage::of_extension(&extension))?;
        let access = audit.engine.file_access_for(program, true);
        let source = compile::source_texts(program, &audit.problem.run.profile, access).ok()?.into_iter().next()?.1;
        let source = String::from_utf8_lossy(&source).into_owned();
        let mutations = mutations_of(&source, language, audit.request.seed);
        program.path()?.is_file().then(|| Original { solution, source, mutations, progress: Mutex::default() })
    };
    let originals: Vec<Original<'_>> =
        solutions.accepted.iter().filter(|it| it.failures.is_empty()).filter_map(original).collect();
    if originals.is_empty() {
        audit.caution(
            "No mutant was made, because no source in C, C++, Python, Java or Kotlin passes the tests.".to_owned(),
        );
    }
    originals
}

enum Outcome<'a> {
    NotTried,
    DoesNotCompile,
    Caught,
    Survived(Box<Suspect<'a>>),
}

impl Hunt<'_> {
    /// Takes a mutation from the solution that has had the least time, so that a slow compiler cannot use it all.
    fn try_next_mutant<'o>(
        &self,
        worker: &mut Worker<'_>,
        originals: &'o [Original<'o>],
        candidates: &Candidates<'_>,
    ) -> Result<Outcome<'o>> {
        let mut progresses: Vec<_> =
            originals.iter().map(|original| (original, sync::lock(&original.progress))).collect();
        progresses.retain(|(original, progress)| progress.0 < original.mutations.len());
        let Some((original, mut progress)) =
            progresses.into_iter().min_by_key(|(_, progress)| (progress.1, progress.0))
        else {
            return Ok(Outcome::NotTried);
        };
        let (mutation, started) = (&original.mutations[progress.0], Instant::now());
        progress.0 += 1;
        drop(progress);
        let outcome = self.try_mutant(worker, original, mutation, candidates);
        sync::lock(&original.progress).1 += started.elapsed();
        outcome
    }

    fn try_mutant<'o>(
        &self,
        worker: &mut Worker<'_>,
        original: &'o Original<'o>,
        mutation: &'o Mutation,
        candidates: &Candidates<'_>,
    ) -> Result<Outcome<'o>> {
        let (audit, solution) = (self.audit, original.solution);
        // The build reads the changed text in place of the file, so the program still finds its other files.
        let mut profile = Profile::clone(&audit.problem.run.profile);
        let path = solution.solution.program.path().map(Into::into).unwrap_or_default();
        profile.additions.generated_files.insert(0, (path, mutation.applied_to(&original.source)));
        let Build::Ready(program) = worker.build(&solution.solution.program, &profile, true)? else {
            return Ok(Outcome::DoesNotCompile);
        };
        let test_order = sync::lock(&self.test_order).clone();
        for test in test_order {
            let result = self.unless_the_checker_fails(
                audit.judge_on_test(worker, &program, test, with_patience(solution.limits, solution.times[test])),
                None,
            )?;
            if result.is_none_or(|result| result.verdict != Verdict::Ac) {
                sync::lock(&self.test_order).sort_by_key(|&other| other != test);
                return Ok(Outcome::Caught);
            }
        }
        let mut suspect = Suspect { program, ..Suspect::new(solution, Some((original, mutation))) };
        let exposing = sync::lock(&self.exposing).clone();
        for candidate in &exposing {
            self.try_on(worker, &mut suspect, candidate)?;
        }
        self.pursue(worker, &mut suspect, candidates, FIRST_TURN)?;
        Ok(Outcome::Survived(Box::new(suspect)))
    }

    /// Tries a suspect on its next candidates, up to a number of them and a time.
    fn pursue(
        &self,
        worker: &mut Worker<'_>,
        suspect: &mut Suspect<'_>,
        candidates: &Candidates<'_>,
        (count, time): (usize, Duration),
    ) -> Result<()> {
        let deadline = Instant::now() + time;
        for _ in (0..count).take_while(|_| Instant::now() < deadline) {
            let Some((list, candidate)) = suspect.next_candidate(candidates).filter(|_| suspect.is_open()) else {
                break;
            };
            suspect.tried[list] += 1;
            self.try_on(worker, suspect, &candidate)?;
        }
        Ok(())
    }

    fn try_on(&self, worker: &mut Worker<'_>, suspect: &mut Suspect<'_>, candidate: &Arc<Candidate>) -> Result<()> {
        let (audit, solution) = (self.audit, suspect.solution);
        if !suspect.is_open() || candidate.is_disputed() {
            return Ok(());
        }
        // The original may be in a far slower language than the reference.
        let usual = solution.times.iter().min().copied().unwrap_or_default() + 20 * candidate.time;
        let first_limits =
            if suspect.mutant.is_some() { with_patience(solution.limits, usual) } else { solution.limits };
        let mut failure = None;
        // A failure counts only if it happens twice, the second time under the real limits.
        for limits in [first_limits, solution.limits] {
            // A run that is barely over the limit might pass next time.
            let is_clear = |it: &TestResult| {
                it.verdict != Verdict::Ac
                    && (it.verdict, &it.cause) != (Verdict::Tle, &Cause::Limit { was_stopped: false })
            };
            let result = self.unless_the_checker_fails(
                audit.judge_on(worker, &suspect.program, candidate, limits),
                Some(candidate),
            )?;
            let Some(result) = result.filter(is_clear) else {
                suspect.is_given_up = failure.is_some_and(|first: TestResult| first.verdict == Verdict::Tle);
                return Ok(());
            };
            failure = Some(result);
        }
        if suspect.mutant.is_some() {
            let original = match audit.judge_on(worker, &solution.runnable, candidate, solution.limits) {
                Err(Error::Invalid(fault)) => {
                    candidate.dispute();
                    return audit.report_referee_failure(&candidate.input, &fault.message);
                }
                original => original?,
            };
            // If the original is too slow too, that says nothing about the mutant or about the answer.
            if original.verdict == Verdict::Tle {
                return Ok(());
            } else if original.verdict != Verdict::Ac {
                candidate.dispute();
                return audit.report_failure(&solution.name, &candidate.input, (original.verdict, original.message));
            }
        }
        suspect.failure = failure.map(|result| (candidate.clone(), result));
        let mut exposing = sync::lock(&self.exposing);
        if !exposing.iter().any(|other| Arc::ptr_eq(other, candidate)) {
            exposing.push(candidate.clone());
            exposing.sort_by_key(|candidate| candidate.input.len());
        }
        Ok(())
    }

    /// A checker or an interactor that fails on a mutant's output would fail on a contestant's too.
    fn unless_the_checker_fails(
        &self,
        result: Result<TestResult>,
        new_input: Option<&Candidate>,
    ) -> Result<Option<TestResult>> {
        let Err(Error::Invalid(fault)) = result else { return result.map(Some) };
        let referee = if self.audit.problem.output.interactor.is_some() { "interactor" } else { "checker" };
        let weakness =
            Weakness::new(WeaknessKind::Checker, format!("the {referee} crashes on the output of a wrong solution"));
        new_input.iter().for_each(|candidate| candidate.dispute());
        let input = new_input.map(|candidate| self.audit.keep(&candidate.input)).transpose()?;
        let remedy = format!("make it reject what it cannot read; {}", fault.message);
        self.audit.report(Weakness { input, ..weakness.with_remedy(remedy) });
        Ok(None)
    }
}

fn with_patience(limits: Limits, usual: Duration) -> Limits {
    Limits { time: limits.time.min(usual * PATIENCE.0 + PATIENCE.1), ..limits }
}

impl<'a> Suspect<'a> {
    fn new(solution: &'a JudgedSolution, mutant: Option<(&'a Original<'a>, &'a Mutation)>) -> Self {
        Self { program: solution.runnable.clone(), solution, mutant, tried: [0; 2], failure: None, is_given_up: false }
    }

    fn is_open(&self) -> bool {
        self.failure.is_none() && !self.is_given_up
    }

    /// Returns the next candidate, with 0 if it is a light one and 1 if it is heavy. A heavy one comes after every 25
    /// light ones, except that a solution that should be too slow gets the heavy ones first.
    fn next_candidate(&self, candidates: &Candidates<'_>) -> Option<(usize, Arc<Candidate>)> {
        let prefers_heavy =
            self.solution.solution.expected.demands_a_timeout() || self.tried[0] >= 25 * (self.tried[1] + 1);
        let next_of =
            |list: usize| Some((list, [&candidates.light, &candidates.heavy][list].get(self.tried[list])?.clone()));
        next_of(usize::from(prefers_heavy)).or_else(|| next_of(usize::from(!prefers_heavy)))
    }

    fn report(&self, audit: &Audit<'_>) -> Result<()> {
        let (name, expected) = (&self.solution.name, &self.solution.solution.expected);
        let mut weakness = match (self.mutant, self.solution.failures.first()) {
            (Some(_), _) if self.failure.is_none() => return Ok(()),
            (Some((original, mutation)), _) => {
                let (line, lines) = mutation.changed_line(&original.source);
                let [before, after] = lines.map(|line| text::escape(&line));
                let message =
                    format!("with {} in line {line}, {name} still passes every test", mutation.kind.description());
                Weakness {
                    change: Some(ChangedLine { file: name.clone(), line, before, after }),
                    ..Weakness::new(WeaknessKind::SurvivingMutant, message)
                }
            }
            (None, None) => Weakness::new(
                WeaknessKind::WrongSolutionPasses,
                format!("{name} passes every test, and is listed as {expected}"),
            ),
            (None, Some((test, _))) => {
                Weakness::new(WeaknessKind::CaughtByOneTest, format!("only the test {test} catches {name}"))
            }
        };
        match &self.failure {
            Some((candidate, result)) => {
                (weakness.input, weakness.verdict) =
                    (Some(audit.keep(&candidate.input)?), Some((result.verdict, result.message.clone())));
            }
            None => {
                weakness = weakness
                    .with_remedy("no new input caught it, so write a test or a generator that aims at its mistake")
            }
        }
        audit.report(weakness);
        Ok(())
    }
}
