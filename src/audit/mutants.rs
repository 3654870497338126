//! Builds mutants of the accepted solutions, and judges them on the problem's tests.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Audit;
use super::solutions::{JudgedSolution, Solutions};
use super::suspects::{Hunt, Suspect, with_patience};
use crate::base::{Result, sync, text};
use crate::compile::{self, Build, Runnable};
use crate::judge::Worker;
use crate::model::{ChangedLine, Profile, Verdict};
use crate::source::combining::{CHOOSER, MUTATED_FILE};
use crate::source::{Mutation, Source};

/// So many mutants of a C++ solution are built into one program.
const BUILT_TOGETHER: usize = 32;
/// Each build that fails names some of the mutants that do not compile.
const TRIES_TO_BUILD_TOGETHER: usize = 4;

pub struct Mutants<'a> {
    originals: Vec<Original<'a>>,
    /// Indices of the tests. One that has caught a mutant moves to the front.
    test_order: Mutex<Vec<usize>>,
}

struct Original<'a> {
    solution: &'a JudgedSolution,
    source: Source,
    mutations: Vec<Mutation>,
    is_cpp: bool,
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
    pub fn of(audit: &Audit<'_>, solutions: &'a Solutions) -> Self {
        let original = |solution: &'a JudgedSolution| {
            let program = &solution.solution.program;
            let syntax = solution.runnable.language()?.syntax_of(program.path().filter(|path| path.is_file())?);
            let access = audit.engine.file_access_for(program, true);
            let text = compile::source_texts(program, &audit.problem.run.profile, access).ok()?.into_iter().next()?.1;
            let source =
                syntax.has_a_grammar().then(|| Source::new(String::from_utf8_lossy(&text).as_bytes(), syntax))?;
            let mutations = source.mutations(audit.request.seed);
            let is_cpp = solution.runnable.language()?.extensions.iter().any(|extension| extension == "cpp");
            Some(Original { solution, source, mutations, is_cpp, progress: Mutex::default() })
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

    /// Takes the next mutations from the solution that has had the least time, so that a slow compiler cannot use it all.
    /// The time of `follow_up`, which gets a mutant that has survived, counts too. None is started after the `deadline`.
    pub fn try_next(
        &self,
        hunt: &Hunt<'_>,
        worker: &mut Worker<'_>,
        deadline: Instant,
        follow_up: impl Fn(&mut Worker<'_>, &mut Suspect<'a>) -> Result<()>,
    ) -> Result<Vec<Outcome<'a>>> {
        let mut open: Vec<_> = self.originals.iter().map(|it| (it, sync::lock(&it.progress))).collect();
        open.retain(|(original, progress)| progress.mutations_taken < original.mutations.len());
        let next = open.into_iter().min_by(|a, b| a.1.cmp(&b.1)).filter(|_| Instant::now() < deadline);
        let Some((original, mut progress)) = next else { return Ok(Vec::new()) };
        let count = if original.is_cpp { BUILT_TOGETHER } else { 1 };
        let taken: Vec<_> = original.mutations.iter().enumerate().skip(progress.mutations_taken).take(count).collect();
        progress.mutations_taken += taken.len();
        drop(progress);
        let started = Instant::now();
        let mut together =
            if original.is_cpp { original.build_together(hunt, worker, &taken)? } else { HashMap::new() };
        let mut outcomes = Vec::new();
        for (number, mutation) in taken.into_iter().take_while(|_| Instant::now() < deadline) {
            let mut outcome = self.judge(hunt, worker, original, mutation, together.remove(&number))?;
            if let Outcome::Survived(suspect) = &mut outcome {
                follow_up(worker, suspect)?;
            }
            outcomes.push(outcome);
        }
        debug!("{} mutants took {} ms", outcomes.len(), started.elapsed().as_millis());
        sync::lock(&original.progress).time_spent += started.elapsed();
        Ok(outcomes)
    }

    /// `shared` is the mutant's part in a program of several, or `Some(None)` if it did not compile there.
    fn judge(
        &self,
        hunt: &Hunt<'_>,
        worker: &mut Worker<'_>,
        Original { solution, source, .. }: &Original<'a>,
        mutation: &Mutation,
        shared: Option<Option<Arc<Runnable>>>,
    ) -> Result<Outcome<'a>> {
        let unbuilt_text = shared.is_some().then(|| mutation.applied_to(source));
        let mut alone = || build(hunt, worker, solution, mutation.applied_to(source)).map(ready);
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

impl Original<'_> {
    /// Returns the program of each mutation that could be put in, by its number, or `None` if it does not compile.
    fn build_together(
        &self,
        hunt: &Hunt<'_>,
        worker: &mut Worker<'_>,
        mutations: &[(usize, &Mutation)],
    ) -> Result<HashMap<usize, Option<Arc<Runnable>>>> {
        let mut left: Vec<_> =
            mutations.iter().copied().filter(|(_, it)| self.source.statement_around(it).is_some()).collect();
        let mut programs = HashMap::new();
        for _ in 0..TRIES_TO_BUILD_TOGETHER {
            let message = match build(hunt, worker, self.solution, self.source.with_all(&left))? {
                Build::Ready(all) => {
                    // The copies may have changed the program, as by making each call take more of the stack.
                    let (unchanged, tests) = (all.with_variable(CHOOSER, "-1"), 0..self.solution.times.len());
                    if first_failed_test(hunt, worker, self.solution, &unchanged, tests)?.is_some() {
                        break;
                    }
                    let own = |number: usize| Some(Arc::new(all.with_variable(CHOOSER, &number.to_string())));
                    programs.extend(left.iter().map(|&(number, _)| (number, own(number))));
                    return Ok(programs);
                }
                Build::Refused(error) => error.message,
            };
            let has_an_error = |number: usize| {
                let place = format!("{MUTATED_FILE}{number}:");
                message
                    .lines()
                    .any(|line| line.starts_with(&place) && !line.contains(": warning") && !line.contains(": note"))
            };
            let refused: Vec<_> = left.extract_if(.., |(number, _)| has_an_error(*number)).collect();
            if refused.is_empty() {
                break;
            }
            programs.extend(refused.into_iter().map(|(number, _)| (number, None)));
        }
        debug!("the mutants could not be built into one program");
        Ok(HashMap::new())
    }
}

/// The build reads `text` in place of the solution's file, so the program still finds its other files.
fn build(hunt: &Hunt<'_>, worker: &mut Worker<'_>, solution: &JudgedSolution, text: String) -> Result<Build> {
    let mut profile = Profile::clone(&hunt.audit.problem.run.profile);
    let path = solution.solution.program.path().map(Into::into).unwrap_or_default();
    profile.additions.generated_files.insert(0, (path, text));
    profile.additions.has_a_mutant = true;
    worker.build(&solution.solution.program, &profile, true)
}

fn ready(build: Build) -> Option<Arc<Runnable>> {
    if let Build::Ready(program) = build { Some(program) } else { None }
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
    let Some(program) = ready(build(hunt, worker, solution, text)?) else { return Ok(None) };
    let failed = first_failed_test(hunt, worker, solution, &program, 0..solution.times.len())?;
    Ok(failed.is_none().then_some(program))
}
