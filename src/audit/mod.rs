//! Looks for weaknesses in a problem's tests, checker, validator and time limit, for `grader audit`.
//!
//! `solutions` judges and times the problem's own solutions, and `time_limit` proposes a limit. `referees` tries the
//! checker and the validator on what they must refuse. `candidates` has the search engine make valid inputs, with the
//! problem's format or with one that `learning` works out from the validator. `gaps` compares those with the tests.
//! `survivors` finds the `mutants` and wrong solutions that pass the tests and fail on a candidate, and `witnesses`
//! shrinks those inputs. Finally, `saving` adds a few candidates as tests.

mod candidates;
mod gaps;
mod learning;
mod mutants;
mod referees;
mod saving;
mod solutions;
mod survivors;
mod suspects;
mod time_limit;
mod witnesses;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use self::candidates::{Candidate, Candidates};
use self::witnesses::Witness;
use crate::base::{Result, sync};
use crate::compile::Runnable;
use crate::events::Event;
use crate::judge::{Case, Engine, NEW_INPUT, PreparedProblem, TestData, Worker, schedule};
use crate::model::{
    AuditResult, DeclaredInput, KeptInput, Limits, MutantCounts, Problem, TestResult, Verdict, Weakness, WeaknessKind,
};

pub struct AuditRequest {
    pub seed: u64,
    /// The search for inputs and mutants takes at most about this long.
    pub time: Duration,
    pub save: bool,
}

/// What all the steps of one problem's audit share.
struct Audit<'a> {
    engine: &'a Engine<'a>,
    prepared: &'a PreparedProblem,
    problem: &'a Problem,
    request: &'a AuditRequest,
    weaknesses: Mutex<Vec<(Weakness, Option<Witness>)>>,
    cautions: Mutex<Vec<String>>,
    is_incomplete: AtomicBool,
    search_start: Option<Instant>,
}

pub fn audit(engine: &Engine<'_>, prepared: &PreparedProblem, request: &AuditRequest) -> Result<AuditResult> {
    let problem = &prepared.problem;
    let (weaknesses, cautions, is_incomplete) = Default::default();
    let mut audit =
        Audit { engine, prepared, problem, request, weaknesses, cautions, is_incomplete, search_start: None };
    prepared.require_trusted_reference(&mut engine.worker())?;
    let mut solutions = solutions::judge_all(&audit)?;
    referees::try_checker(&audit)?;

    audit.search_start = Some(Instant::now());
    let learned = learning::learn_format(&audit)?;
    referees::try_validator(&audit, learned.as_ref())?;
    let input = problem.input.declared.clone().or(learned.map(|format| Arc::new(DeclaredInput::of(format))));
    let mut candidates = Candidates::new(&audit, input.as_ref())?;
    let format = candidates.format;
    let mut mutants = MutantCounts::default();
    let mut new_tests = gaps::unreached_bounds(&audit, &candidates)?;
    candidates.make_first(&new_tests)?;
    new_tests.extend(gaps::slow_inputs(&audit, &mut solutions, &candidates)?);
    new_tests.extend(gaps::same_answers(&audit, &candidates)?);
    new_tests.extend(gaps::only_samples(&audit, &candidates));
    if candidates.is_empty() {
        // With a format, that means that the tests already have every input.
        let report = if format.is_some() { Audit::caution } else { Audit::could_not_check };
        report(&audit, "No mutant was tried, because no new valid input could be made.".to_owned());
    }
    let varied = saving::varied_inputs(&audit, &candidates);
    let exposed = survivors::find(&audit, &mut solutions, &mut candidates, &varied, &mut mutants)?;
    let time_limit = time_limit::check(&audit, &solutions);
    let saved = if request.save { saving::save(&audit, new_tests, &exposed, &varied)? } else { Vec::new() };
    let found = std::mem::take(&mut *sync::lock(&audit.weaknesses));
    let mut weaknesses = witnesses::shrink_all(&audit, format, found)?;
    weaknesses
        .sort_by_key(|it| (it.kind, it.input.as_ref().filter(|_| it.change.is_some()).map(|input| input.start.size)));
    let cautions = std::mem::take(&mut *sync::lock(&audit.cautions));
    Ok(AuditResult {
        problem: problem.id.clone(),
        tests: problem.tests.len(),
        seed: request.seed,
        weaknesses,
        mutants,
        inputs: candidates.count(),
        time_limit,
        cautions,
        is_incomplete: audit.is_incomplete.load(Ordering::Relaxed),
        saved,
    })
}

impl Audit<'_> {
    fn report(&self, weakness: Weakness) {
        self.report_with(weakness, None);
    }

    /// Adds a weakness, unless the same has been said already.
    fn report_with(&self, weakness: Weakness, witness: Option<Witness>) {
        let mut all = sync::lock(&self.weaknesses);
        if weakness.change.is_some() || all.iter().all(|(other, _)| other.message != weakness.message) {
            all.push((weakness, witness));
        }
    }

    /// Reports that an accepted solution fails on a new input.
    fn report_failure(
        &self,
        solution: &str,
        program: &Arc<Runnable>,
        input: &[u8],
        verdict: (Verdict, String),
    ) -> Result<()> {
        let message = format!("{solution} should be accepted, but gets {} on a valid input", verdict.0);
        let weakness = Weakness::new(WeaknessKind::AcceptedSolutionFails, message)
            .with_remedy("correct the solution or the reference; if the statement rules this input out, make the constraints do so too");
        let witness = Witness { program: program.clone(), original: None };
        let input = Some(self.keep(input)?);
        self.report_with(Weakness { input, verdict: Some(verdict), ..weakness }, Some(witness));
        Ok(())
    }

    /// Reports that the checker or the interactor fails or rejects what the reference prints on a new input.
    fn report_referee_failure(&self, input: &[u8], reason: &str) -> Result<()> {
        let referee = if self.problem.output.interactor.is_some() { "interactor" } else { "checker" };
        let weakness = Weakness::new(WeaknessKind::Checker, format!("the {referee} fails on a valid input"))
            .with_remedy(format!("correct it, or make the constraints rule this input out; {reason}"));
        self.report(Weakness { input: Some(self.keep(input)?), ..weakness });
        Ok(())
    }

    fn could_not_check(&self, sentence: String) {
        self.is_incomplete.store(true, Ordering::Relaxed);
        self.caution(sentence);
    }

    fn caution(&self, sentence: String) {
        sync::lock(&self.cautions).push(sentence);
    }

    fn keep(&self, input: &[u8]) -> Result<KeptInput> {
        let file = self.engine.keep_in_cache(input)?;
        Ok(KeptInput { start: TestData::File(file.clone()).excerpt()?, file })
    }

    /// Returns the moment by which a step that starts now has used this share of the search's time.
    fn deadline_after(&self, share: f64) -> Instant {
        Instant::now() + self.request.time.mul_f64(share)
    }

    /// Returns the moment by which this share of the search's time has passed.
    fn deadline_at(&self, share: f64) -> Instant {
        self.search_start.unwrap_or_else(Instant::now) + self.request.time.mul_f64(share)
    }

    /// During the search, the progress shown is that of its time.
    fn show_progress(&self, activity: &str) {
        let total = self.request.time.as_secs().max(1) as usize;
        let done = self.search_start.map_or(0, |start| start.elapsed().as_secs() as usize).min(total);
        self.engine.report(Event::Progress { activity: &format!("{}: {activity}", self.problem.id), done, total });
    }

    fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        activity: &str,
        job: impl Fn(&mut Worker<'_>, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        schedule::map(self.engine, items, &format!("{}: {activity}", self.problem.id), job)?.into_iter().collect()
    }

    fn judge_on_test(
        &self,
        worker: &mut Worker<'_>,
        program: &Runnable,
        test: usize,
        limits: Limits,
    ) -> Result<TestResult> {
        let (input, answer) = (self.prepared.input(worker, test)?, self.prepared.answer(worker, test)?);
        let case = Case::new(self.prepared, &self.problem.tests[test].name, &input, &answer, &self.engine.cancel);
        Ok(case.judge(worker, program, limits)?.0)
    }

    fn judge_on(
        &self,
        worker: &mut Worker<'_>,
        program: &Runnable,
        candidate: &Candidate,
        limits: Limits,
    ) -> Result<TestResult> {
        let (input, answer) = (TestData::of_bytes(&candidate.input)?, TestData::of_bytes(&candidate.answer)?);
        Ok(Case::new(self.prepared, NEW_INPUT, &input, &answer, &self.engine.cancel).judge(worker, program, limits)?.0)
    }

    fn suits_group(&self, worker: &mut Worker<'_>, input: &[u8], group: usize) -> Result<bool> {
        self.prepared.suits_group(worker, group, &TestData::of_bytes(input)?)
    }
}
