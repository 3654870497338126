//! Builds mutants of the accepted solutions, and judges them on the problem's tests.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Audit;
use super::solutions::{JudgedSolution, Solutions};
use super::suspects::{Hunt, Suspect, with_patience};
use crate::base::{Result, sync, text};
use crate::compile::Runnable;
use crate::judge::{Original, Share, SharedBuild, Worker};
use crate::model::{ChangedLine, Verdict};
use crate::source::Mutation;

/// So many mutants of a solution are built into one program.
const BUILT_TOGETHER: usize = 32;

pub struct Mutants<'a> {
    solutions: Vec<Mutated<'a>>,
    /// Indices of the tests. One that has caught a mutant moves to the front.
    test_order: Mutex<Vec<usize>>,
}

struct Mutated<'a> {
    solution: &'a JudgedSolution,
    original: Original<'a>,
    mutations: Vec<Mutation>,
    progress: Mutex<Progress>,
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    time_spent: Duration,
    mutations_taken: usize,
}

pub enum Outcome<'a> {
    DoesNotCompile,
    Caught,
    Survived(Box<Suspect<'a>>),
}

impl<'a> Mutants<'a> {
    pub fn of(audit: &'a Audit<'_>, solutions: &'a Solutions) -> Self {
        let mutated = |solution: &'a JudgedSolution| {
            let original = original_of(audit, solution)?;
            let mutations = original.source.mutations(audit.request.seed);
            Some(Mutated { solution, original, mutations, progress: Mutex::default() })
        };
        let all: Vec<_> = solutions.accepted.iter().filter(|it| it.failures.is_empty()).filter_map(mutated).collect();
        if all.is_empty() {
            let caution = "No mutant was made, because no source in C, C++, Python, Java or Kotlin passes the tests.";
            audit.caution(caution.to_owned());
        }
        Self { solutions: all, test_order: Mutex::new(solutions.tests_by_size.clone()) }
    }

    pub fn count(&self) -> usize {
        self.solutions.iter().map(|it| it.mutations.len()).sum()
    }

    /// Takes the next mutations from the solution that has had the least time, so that a slow compiler cannot use it all.
    /// The time of `follow_up`, which gets a mutant that has survived, counts too. None is started after the `deadline`.
    pub fn try_next(
        &self,
        hunt: &Hunt<'_>,
        worker: &mut Worker<'_>,
        deadline: Instant,
        follow_up: impl Fn(&mut Worker<'_>, &mut Suspect<'a>) -> Result<()>,
    ) -> Result<Vec<Outcome<'a>>> {
        let mut open: Vec<_> = self.solutions.iter().map(|it| (it, sync::lock(&it.progress))).collect();
        open.retain(|(mutated, progress)| progress.mutations_taken < mutated.mutations.len());
        let next = open.into_iter().min_by(|a, b| a.1.cmp(&b.1)).filter(|_| Instant::now() < deadline);
        let Some((mutated, mut progress)) = next else { return Ok(Vec::new()) };
        let taken: Vec<_> = mutated.mutations.iter().skip(progress.mutations_taken).take(BUILT_TOGETHER).collect();
        progress.mutations_taken += taken.len();
        drop(progress);
        let started = Instant::now();
        let shared = mutated.build_together(hunt, worker, &taken, deadline)?;
        let part_of = |index: usize| match shared.as_ref().map(|shared| (shared, shared.shares[index]))? {
            (shared, Share::Number(number)) => Some(Some(Arc::new(shared.program(Some(number), None)))),
            (_, Share::DoesNotCompile) => Some(None),
            (_, Share::None) => None,
        };
        // Those that need a build of their own come last.
        let mut parts: Vec<_> = taken.into_iter().enumerate().map(|(index, it)| (it, part_of(index))).collect();
        parts.sort_by_key(|(_, part)| part.is_none());
        let mut outcomes = Vec::new();
        for (mutation, part) in parts.into_iter().take_while(|_| Instant::now() < deadline) {
            let mut outcome = self.judge(hunt, worker, mutated, mutation, part)?;
            if let Outcome::Survived(suspect) = &mut outcome {
                follow_up(worker, suspect)?;
            }
            outcomes.push(outcome);
        }
        debug!("{} mutants took {} ms", outcomes.len(), started.elapsed().as_millis());
        sync::lock(&mutated.progress).time_spent += started.elapsed();
        Ok(outcomes)
    }

    /// `shared` is the mutant's part in a program of several, or `Some(None)` if it did not compile there.
    fn judge(
        &self,
        hunt: &Hunt<'_>,
        worker: &mut Worker<'_>,
        Mutated { solution, original, .. }: &Mutated<'a>,
        mutation: &Mutation,
        shared: Option<Option<Arc<Runnable>>>,
    ) -> Result<Outcome<'a>> {
        let source = &original.source;
        let unbuilt_text = shared.is_some().then(|| mutation.edit.applied_to(source));
        let mut alone = || original.built_as(worker, mutation.edit.applied_to(source));
        let Some(program) = shared.map_or_else(&mut alone, Ok)? else { return Ok(Outcome::DoesNotCompile) };
        let test_order = sync::lock(&self.test_order).clone();
        if let Some(test) = first_failed_test(hunt, worker, solution, &program, test_order)? {
            sync::lock(&self.test_order).sort_by_key(|&other| other != test);
            return Ok(Outcome::Caught);
        }
        let (line, lines) = mutation.changed_line(source);
        let [before, after] = lines.map(|line| text::escape(&line));
        let change = ChangedLine { file: solution.name.clone(), line, before, after };
        Ok(Outcome::Survived(Box::new(Suspect::mutant(solution, program, (mutation.kind, change), unbuilt_text))))
    }
}

impl Mutated<'_> {
    fn build_together(
        &self,
        hunt: &Hunt<'_>,
        worker: &mut Worker<'_>,
        mutations: &[&Mutation],
        deadline: Instant,
    ) -> Result<Option<SharedBuild>> {
        let edits: Vec<_> = mutations.iter().map(|mutation| &mutation.edit).collect();
        let Some(shared) = self.original.build_together(worker, &edits, false, deadline)? else { return Ok(None) };
        let failed =
            first_failed_test(hunt, worker, self.solution, &shared.program(None, None), 0..self.solution.times.len())?;
        Ok(failed.is_none().then_some(shared))
    }
}

fn original_of<'a>(audit: &'a Audit<'_>, solution: &'a JudgedSolution) -> Option<Original<'a>> {
    Original::of(audit.engine, &solution.solution.program, &audit.problem.run.profile, true)
}

fn first_failed_test(
    hunt: &Hunt<'_>,
    worker: &mut Worker<'_>,
    solution: &JudgedSolution,
    program: &Runnable,
    tests: impl IntoIterator<Item = usize>,
) -> Result<Option<usize>> {
    for test in tests {
        let limits = with_patience(solution.limits, solution.times[test]);
        let judge = |worker: &mut Worker<'_>| hunt.audit.judge_on_test(worker, program, test, limits);
        let result = worker.warm_unless_it_fails(judge, |result| result.verdict == Verdict::Ac);
        if hunt.unless_the_checker_fails(result, None)?.is_none_or(|result| result.verdict != Verdict::Ac) {
            return Ok(Some(test));
        }
    }
    Ok(None)
}

/// Returns the mutant of this `text` as a program of its own, if that passes every test too. With undefined behaviour,
/// it may not do what its part in a shared program does.
pub fn built_alone(
    hunt: &Hunt<'_>,
    worker: &mut Worker<'_>,
    solution: &JudgedSolution,
    text: String,
) -> Result<Option<Arc<Runnable>>> {
    let Some(original) = original_of(hunt.audit, solution) else { return Ok(None) };
    let Some(program) = original.built_as(worker, text)? else { return Ok(None) };
    let failed = first_failed_test(hunt, worker, solution, &program, 0..solution.times.len())?;
    Ok(failed.is_none().then_some(program))
}
