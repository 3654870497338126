//! Tries suspects on new inputs. A suspect is a mutant that passes every test, or a listed wrong solution that at most
//! one test catches. It is exposed by an input on which it fails.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::candidates::{Candidate, Candidates};
use super::solutions::JudgedSolution;
use super::witnesses::Witness;
use super::{Audit, mutants};
use crate::base::{Error, Result, sync};
use crate::compile::Runnable;
use crate::judge::Worker;
use crate::model::{Cause, ChangedLine, Limits, TestResult, Verdict, Weakness, WeaknessKind};
use crate::source::MutationKind;

const LIGHT_INPUTS_PER_HEAVY_ONE: usize = 25;

/// A turn ends at whichever of these comes first.
#[derive(Clone, Copy)]
pub struct Turn {
    pub inputs: usize,
    pub time: Duration,
}

pub struct Suspect<'a> {
    pub program: Arc<Runnable>,
    /// The solution itself, or the one that the mutant was made from.
    pub solution: &'a JudgedSolution,
    pub mutant: Option<(MutationKind, ChangedLine)>,
    pub failure: Option<(Arc<Candidate>, TestResult)>,
    /// The mutant's source, as long as its `program` is a part of one that holds several.
    unbuilt_text: Option<String>,
    light_inputs_tried: usize,
    heavy_inputs_tried: usize,
    /// Whether it is not tried any further, as when it is far slower than its original.
    is_given_up: bool,
}

pub struct Hunt<'a> {
    pub audit: &'a Audit<'a>,
    /// The inputs that have exposed a suspect, and so are likely to expose another.
    exposing: Mutex<Vec<Arc<Candidate>>>,
}

/// Many mutants never finish, so one that takes much longer than its original is not waited for.
pub fn with_patience(limits: Limits, usual: Duration) -> Limits {
    Limits { time: limits.time.min(usual * 4 + Duration::from_millis(100)), ..limits }
}

impl<'a> Hunt<'a> {
    pub fn new(audit: &'a Audit<'a>) -> Self {
        Self { audit, exposing: Mutex::default() }
    }

    pub fn try_on_exposing_inputs(&self, worker: &mut Worker<'_>, suspect: &mut Suspect<'_>) -> Result<()> {
        let exposing = sync::lock(&self.exposing).clone();
        exposing.iter().try_for_each(|candidate| self.try_on(worker, suspect, candidate))
    }

    pub fn pursue(
        &self,
        worker: &mut Worker<'_>,
        suspect: &mut Suspect<'_>,
        candidates: &Candidates<'_>,
        turn: Turn,
    ) -> Result<()> {
        let deadline = Instant::now() + turn.time;
        for _ in (0..turn.inputs).take_while(|_| Instant::now() < deadline) {
            let Some(candidate) = suspect.take_candidate(candidates) else { break };
            self.try_on(worker, suspect, candidate)?;
        }
        Ok(())
    }

    pub fn try_on(&self, worker: &mut Worker<'_>, suspect: &mut Suspect<'_>, candidate: &Arc<Candidate>) -> Result<()> {
        if !suspect.is_open() || candidate.is_disputed() {
            return Ok(());
        }
        let Some(failure) = self.repeated_failure(worker, suspect, candidate)? else { return Ok(()) };
        if let Some(text) = suspect.unbuilt_text.take() {
            match mutants::built_alone(self, worker, suspect.solution, text)? {
                Some(program) => suspect.program = program,
                None => suspect.is_given_up = true,
            }
            return self.try_on(worker, suspect, candidate);
        }
        if suspect.mutant.is_some() && !self.original_passes(worker, suspect.solution, candidate)? {
            return Ok(());
        }
        suspect.failure = Some((candidate.clone(), failure));
        let mut exposing = sync::lock(&self.exposing);
        if !exposing.iter().any(|other| Arc::ptr_eq(other, candidate)) {
            exposing.push(candidate.clone());
            exposing.sort_by_key(|candidate| candidate.input.len());
        }
        Ok(())
    }

    /// A failure counts only if it happens twice, the second time under the real limits.
    fn repeated_failure(
        &self,
        worker: &mut Worker<'_>,
        suspect: &mut Suspect<'_>,
        candidate: &Candidate,
    ) -> Result<Option<TestResult>> {
        let solution = suspect.solution;
        // A run that is barely over the limit might pass next time.
        let is_clear = |it: &TestResult| {
            it.verdict != Verdict::Ac && (it.verdict, &it.cause) != (Verdict::Tle, &Cause::Limit { was_stopped: false })
        };
        let mut failure_under = |limits: Limits| {
            let judge = |worker: &mut Worker<'_>| self.audit.judge_on(worker, &suspect.program, candidate, limits);
            let result = worker.warm_unless_it_fails(judge, |result| result.verdict == Verdict::Ac);
            self.unless_the_checker_fails(result, Some(candidate)).map(|result| result.filter(is_clear))
        };
        // The original may be in a far slower language than the reference.
        let usual = solution.times.iter().min().copied().unwrap_or_default() + 20 * candidate.time;
        let first_limits =
            if suspect.mutant.is_some() { with_patience(solution.limits, usual) } else { solution.limits };
        let Some(first) = failure_under(first_limits)? else { return Ok(None) };
        let second = failure_under(solution.limits)?;
        suspect.is_given_up = second.is_none() && first.verdict == Verdict::Tle;
        Ok(second)
    }

    /// An accepted solution that fails is reported, unless it is only too slow.
    fn original_passes(
        &self,
        worker: &mut Worker<'_>,
        solution: &JudgedSolution,
        candidate: &Candidate,
    ) -> Result<bool> {
        match self.audit.judge_on(worker, &solution.runnable, candidate, solution.limits) {
            Ok(result) if matches!(result.verdict, Verdict::Ac | Verdict::Tle) => {
                return Ok(result.verdict == Verdict::Ac);
            }
            Ok(TestResult { verdict, message, .. }) => {
                self.audit.report_failure(&solution.name, &solution.runnable, &candidate.input, (verdict, message))?
            }
            Err(Error::Invalid(fault)) => self.audit.report_referee_failure(&candidate.input, &fault.message)?,
            Err(error) => return Err(error),
        }
        candidate.dispute();
        Ok(false)
    }

    /// A checker or an interactor that fails on a mutant's output would fail on a contestant's too.
    pub fn unless_the_checker_fails(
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

impl<'a> Suspect<'a> {
    pub fn listed(solution: &'a JudgedSolution) -> Self {
        Self {
            program: solution.runnable.clone(),
            solution,
            mutant: None,
            failure: None,
            unbuilt_text: None,
            light_inputs_tried: 0,
            heavy_inputs_tried: 0,
            is_given_up: false,
        }
    }

    pub fn mutant(
        original: &'a JudgedSolution,
        program: Arc<Runnable>,
        mutant: (MutationKind, ChangedLine),
        unbuilt_text: Option<String>,
    ) -> Self {
        Self { program, mutant: Some(mutant), unbuilt_text, ..Self::listed(original) }
    }

    pub fn is_open(&self) -> bool {
        self.failure.is_none() && !self.is_given_up
    }

    pub fn has_inputs_left(&self, candidates: &Candidates<'_>) -> bool {
        self.light_inputs_tried < candidates.light.len() || self.heavy_inputs_tried < candidates.heavy.len()
    }

    /// A solution that should be too slow gets the heavy inputs first.
    fn take_candidate<'c>(&mut self, candidates: &'c Candidates<'_>) -> Option<&'c Arc<Candidate>> {
        let light = candidates.light.get(self.light_inputs_tried);
        let heavy = candidates.heavy.get(self.heavy_inputs_tried);
        let prefers_heavy = self.solution.solution.expected.demands_a_timeout()
            || self.light_inputs_tried >= LIGHT_INPUTS_PER_HEAVY_ONE * (self.heavy_inputs_tried + 1);
        if !self.is_open() {
            None
        } else if heavy.is_some() && (prefers_heavy || light.is_none()) {
            self.heavy_inputs_tried += 1;
            heavy
        } else {
            self.light_inputs_tried += usize::from(light.is_some());
            light
        }
    }

    pub fn report(&self, audit: &Audit<'_>) -> Result<()> {
        let name = &self.solution.name;
        let weakness = match (&self.mutant, self.solution.failures.first()) {
            (Some(_), _) if self.failure.is_none() => return Ok(()),
            (Some((kind, change)), _) => {
                let message =
                    format!("with {} in line {}, {name} still passes every test", kind.description(), change.line);
                Weakness { change: Some(change.clone()), ..Weakness::new(WeaknessKind::SurvivingMutant, message) }
            }
            (None, None) => {
                let message = format!("{name} passes every test, and is listed as {}", self.solution.solution.expected);
                Weakness::new(WeaknessKind::WrongSolutionPasses, message)
            }
            (None, Some((test, _))) => {
                Weakness::new(WeaknessKind::CaughtByOneTest, format!("only the test {test} catches {name}"))
            }
        };
        let Some((candidate, result)) = &self.failure else {
            let remedy = "no new input caught it, so write a test or a generator that aims at its mistake";
            audit.report(weakness.with_remedy(remedy));
            return Ok(());
        };
        let input = Some(audit.keep(&candidate.input)?);
        let verdict = Some((result.verdict, result.message.clone()));
        let original = self.mutant.is_some().then(|| self.solution.runnable.clone());
        let witness = Witness { program: self.program.clone(), original };
        audit.report_with(Weakness { input, verdict, ..weakness }, Some(witness));
        Ok(())
    }
}
