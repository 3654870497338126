//! Builds mutants of the accepted solutions, and judges them on the problem's tests.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Audit;
use super::solutions::{JudgedSolution, Solutions};
use super::suspects::{Hunt, Suspect, with_patience};
use crate::base::{Result, sync, text};
use crate::compile::{self, Build};
use crate::judge::Worker;
use crate::model::{ChangedLine, Profile, Verdict};
use crate::source::{Mutation, Source};

pub struct Mutants<'a> {
    originals: Vec<Original<'a>>,
    /// Indices of the tests. One that has caught a mutant moves to the front.
    test_order: Mutex<Vec<usize>>,
}

struct Original<'a> {
    solution: &'a JudgedSolution,
    source: Source,
    mutations: Vec<Mutation>,
    progress: Mutex<Progress>,
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    time_spent: Duration,
    mutations_taken: usize,
}

pub enum Outcome<'a> {
    NotTried,
    DoesNotCompile,
    Caught,
    Survived(Box<Suspect<'a>>),
}

impl<'a> Mutants<'a> {
    pub fn of(audit: &Audit<'_>, solutions: &'a Solutions) -> Self {
        let original = |solution: &'a JudgedSolution| {
            let program = &solution.solution.program;
            let syntax = solution.runnable.language()?.syntax_of(program.path().filter(|path| path.is_file())?);
            let access = audit.engine.file_access_for(program, true);
            let text = compile::source_texts(program, &audit.problem.run.profile, access).ok()?.into_iter().next()?.1;
            let source =
                syntax.has_a_grammar().then(|| Source::new(String::from_utf8_lossy(&text).as_bytes(), syntax))?;
            let mutations = source.mutations(audit.request.seed);
            Some(Original { solution, source, mutations, progress: Mutex::default() })
        };
        let originals: Vec<_> =
            solutions.accepted.iter().filter(|it| it.failures.is_empty()).filter_map(original).collect();
        if originals.is_empty() {
            let caution = "No mutant was made, because no source in C, C++, Python, Java or Kotlin passes the tests.";
            audit.caution(caution.to_owned());
        }
        Self { originals, test_order: Mutex::new(solutions.tests_by_size.clone()) }
    }

    pub fn count(&self) -> usize {
        self.originals.iter().map(|original| original.mutations.len()).sum()
    }

    /// Takes a mutation from the solution that has had the least time, so that a slow compiler cannot use it all. The
    /// time of `follow_up`, which gets a mutant that has survived, counts too.
    pub fn try_next(
        &self,
        hunt: &Hunt<'_>,
        worker: &mut Worker<'_>,
        follow_up: impl Fn(&mut Worker<'_>, &mut Suspect<'a>) -> Result<()>,
    ) -> Result<Outcome<'a>> {
        let mut open: Vec<_> = self.originals.iter().map(|it| (it, sync::lock(&it.progress))).collect();
        open.retain(|(original, progress)| progress.mutations_taken < original.mutations.len());
        let Some((original, mut progress)) = open.into_iter().min_by(|a, b| a.1.cmp(&b.1)) else {
            return Ok(Outcome::NotTried);
        };
        let mutation = &original.mutations[progress.mutations_taken];
        progress.mutations_taken += 1;
        drop(progress);
        let started = Instant::now();
        let mut outcome = self.judge(hunt, worker, original, mutation)?;
        if let Outcome::Survived(suspect) = &mut outcome {
            follow_up(worker, suspect)?;
        }
        sync::lock(&original.progress).time_spent += started.elapsed();
        Ok(outcome)
    }

    fn judge(
        &self,
        hunt: &Hunt<'_>,
        worker: &mut Worker<'_>,
        Original { solution, source, .. }: &Original<'a>,
        mutation: &Mutation,
    ) -> Result<Outcome<'a>> {
        // The build reads the changed text in place of the file, so the program still finds its other files.
        let mut profile = Profile::clone(&hunt.audit.problem.run.profile);
        let path = solution.solution.program.path().map(Into::into).unwrap_or_default();
        profile.additions.generated_files.insert(0, (path, mutation.applied_to(source)));
        let Build::Ready(program) = worker.build(&solution.solution.program, &profile, true)? else {
            return Ok(Outcome::DoesNotCompile);
        };
        let test_order = sync::lock(&self.test_order).clone();
        for test in test_order {
            let limits = with_patience(solution.limits, solution.times[test]);
            let judge = |worker: &mut Worker<'_>| hunt.audit.judge_on_test(worker, &program, test, limits);
            let result = worker.warm_unless_it_fails(judge, |result| result.verdict == Verdict::Ac);
            let result = hunt.unless_the_checker_fails(result, None)?;
            if result.is_none_or(|result| result.verdict != Verdict::Ac) {
                sync::lock(&self.test_order).sort_by_key(|&other| other != test);
                return Ok(Outcome::Caught);
            }
        }
        let (line, lines) = mutation.changed_line(source);
        let [before, after] = lines.map(|line| text::escape(&line));
        let change = ChangedLine { file: solution.name.clone(), line, before, after };
        Ok(Outcome::Survived(Box::new(Suspect::mutant(solution, program, (mutation.kind, change)))))
    }
}
