//! Decides whether there is reason to trust an answer, and the reference. The reference must pass the samples before
//! its output counts as an answer, and an answer that `regen` recorded counts only while the reference agrees with it.

use std::sync::OnceLock;

use super::answers::relaxed;
use super::case::Case;
use super::{PreparedProblem, TestData, Worker};
use crate::base::files::{self, Hash, Key};
use crate::base::{Diagnostic, Error, Result, text};
use crate::compile;
use crate::model::{Limits, Test, TestResult, Verdict};

/// Where no test is named as a sample, this many of the shortest tests that the user wrote stand in for them.
const MAX_EXAMPLES: usize = 8;
/// No answer that is longer than this is taken for blank.
const MAX_BLANK_BYTES: usize = 64;

/// Facts about a problem that are each worked out once, when they are first needed.
#[derive(Default)]
pub(super) struct Trust {
    reference_hash: OnceLock<Option<Hash>>,
    all_answers_are_blank: OnceLock<bool>,
    reference_is_trusted: OnceLock<Result<()>>,
}

impl PreparedProblem {
    /// Returns the hash of the reference's sources. It is the same on every machine, whatever the line ends.
    pub fn reference_hash(&self) -> Option<Hash> {
        *self.trust.reference_hash.get_or_init(|| {
            let reference = self.problem.reference.as_ref()?;
            let mut key = Key::new("reference's sources");
            let mut sources = compile::files_of(reference, &self.problem.run.profile);
            sources.extend(self.problem.driver_files().cloned());
            let mut texts: Vec<Vec<u8>> = sources.iter().flat_map(std::fs::read).collect();
            texts.iter_mut().for_each(|text| text.retain(|&byte| byte != b'\r'));
            texts.sort();
            if texts.is_empty() {
                key.add(reference.name());
            }
            Some(texts.iter().fold(&mut key, |key, text| key.add(text)).finish())
        })
    }

    /// Fails if the reference gets a sample wrong, or contradicts what it printed under `regen`. Nothing may be judged
    /// by its output then.
    pub fn require_trusted_reference(&self, worker: &mut Worker<'_>) -> Result<()> {
        let check = || {
            self.examples().into_iter().try_for_each(|test| self.require_reference_passes(worker, test))?;
            for test in self.all_tests().filter(|test| self.is_from_another_reference(test)) {
                let saved = self.raw_input(worker, test)?;
                if self.fingerprint(worker, &saved)? == self.problem.data.lock[&test.name].input {
                    self.require_agreement(worker, test, false)?;
                }
            }
            Ok(())
        };
        self.trust.reference_is_trusted.get_or_init(check).clone()
    }

    /// Whether `regen` recorded the test's answer, and the reference may have changed since.
    fn is_from_another_reference(&self, test: &Test) -> bool {
        let problem = &self.problem;
        problem.reference.is_some()
            && problem.uses_answers()
            && self.brute_force_time.is_none()
            && problem.data.lock.get(&test.name).is_some_and(|locked| locked.reference != self.reference_hash())
            && test.answer_file.exists()
    }

    /// Works like `require_trusted_reference`, except in a command that judges the reference on every test anyway.
    pub(super) fn require_trust_for_judging(&self, worker: &mut Worker<'_>) -> Result<()> {
        let judges_the_reference = self.validating && self.problem.data.left_out.is_empty();
        if judges_the_reference { Ok(()) } else { self.require_trusted_reference(worker) }
    }

    /// Fails if the reference gets this test wrong. The test must have both its files.
    pub fn require_reference_passes(&self, worker: &mut Worker<'_>, test: &Test) -> Result<()> {
        let Some(reference) = self.problem.reference.as_ref().filter(|_| self.problem.uses_answers()) else {
            return Ok(());
        };
        let locked = self.problem.data.lock.get(&test.name).filter(|it| it.reference == self.reference_hash());
        if let Some(locked) = locked {
            let saved = self.raw_input(worker, test)?;
            let input = self.fingerprint(worker, &saved)?;
            let answer = self.fingerprint(worker, &TestData::File(test.answer_file.clone()))?;
            if (locked.input, locked.answer) == (input, answer) {
                return Ok(());
            }
        }
        let Some(failed) = self.failure_of_reference(worker, test)? else { return Ok(()) };
        let help = match failed.verdict {
            // Even a sample can be too much for a brute force.
            Verdict::Tle | Verdict::Mle if self.brute_force_time.is_some() => return Ok(()),
            Verdict::Wa | Verdict::Pe if self.problem.output.checker.is_none() => {
                "correct it or that test; if several answers are right, use --checker FILE or --tolerance 1e-6"
            }
            _ => "correct it or that test",
        };
        let TestResult { name, verdict, message, .. } = failed;
        let message =
            format!("the reference gets {verdict} on the test {name}, so its answers are not used: {message}");
        Err(self.blame(reference, message).help(help).into())
    }

    /// Fails unless there is reason to trust a test's answer file, which is up to date with its input.
    pub(super) fn require_trusted_answer(&self, worker: &mut Worker<'_>, test: &Test) -> Result<()> {
        let problem = &self.problem;
        if self.all_answers_are_blank() {
            let is_confirmed = problem.reference.is_some() && self.failure_of_reference(worker, test)?.is_none();
            let error =
                Diagnostic::error("every expected output is empty, so a program that prints nothing would pass");
            let help = match problem.reference {
                Some(_) => "the reference prints something: run `grader regen`",
                None => "fill them in; if they are right, name a `reference` in problem.toml that confirms them",
            };
            return if is_confirmed { Ok(()) } else { Err(error.in_file(&problem.data.folder).help(help).into()) };
        }
        if self.is_from_another_reference(test) {
            return self.require_agreement(worker, test, self.validating);
        } else if self.brute_force_time.is_some() || !problem.data.lock.get(&test.name).is_some_and(|it| it.written) {
            return Ok(());
        }
        // A sample may have been added since `regen`. If the reference cannot run here, nothing speaks against it.
        match self.require_trust_for_judging(worker) {
            Err(Error::NoToolchain { .. }) => Ok(()),
            checked => checked,
        }
    }

    /// Fails if the changed reference contradicts the answer that `regen` recorded. `is_judged_too` is true if the
    /// command shows the reference's own verdicts.
    fn require_agreement(&self, worker: &mut Worker<'_>, test: &Test, is_judged_too: bool) -> Result<()> {
        let (Some(reference), Some(locked)) = (&self.problem.reference, self.problem.data.lock.get(&test.name)) else {
            return Ok(());
        };
        // An answer that has been edited since `regen` is the user's own.
        if self.fingerprint(worker, &TestData::File(test.answer_file.clone()))? != locked.answer {
            return Ok(());
        }
        let failed = match self.failure_of_reference(worker, test) {
            // An old lock does not show that the reference has changed, and `run` reports one that does not compile.
            Err(Error::NoToolchain { .. } | Error::Invalid(_)) if locked.reference.is_none() => None,
            Err(Error::Invalid(_)) if is_judged_too => None,
            failed => failed?,
        };
        let is_a_contradiction =
            |failed: &TestResult| matches!(failed.verdict, Verdict::Wa | Verdict::Pe | Verdict::Pa);
        let is_shown_by_run = |failed: &TestResult| {
            is_judged_too && (!is_a_contradiction(failed) || (locked.reference.is_some() && !locked.written))
        };
        match failed.filter(|failed| !is_shown_by_run(failed)) {
            Some(failed) if locked.reference.is_some() || is_a_contradiction(&failed) => {
                let message = format!(
                    "the reference has changed since `regen`, and now gets {} on the test {}: {}",
                    failed.verdict, failed.name, failed.message
                );
                let help = "if it is right now, run `grader regen`; to replace a sample's answer, add --force";
                Err(self.blame(reference, message).help(help).into())
            }
            _ => Ok(()),
        }
    }

    /// Judges the reference against a test's answer file, with relaxed limits. Returns the result if it fails.
    pub fn failure_of_reference(&self, worker: &mut Worker<'_>, test: &Test) -> Result<Option<TestResult>> {
        let saved = self.raw_input(worker, test)?;
        let (input, answer) = (self.cleaned(worker, &saved)?, TestData::File(test.answer_file.clone()));
        // The cache usually has the output, which saves running the reference.
        if self.brute_force_time.is_none()
            && let Ok(output) = self.reference_answer(worker, test, &input)
            && self.rejection_of_output(worker, &test.name, &input, &answer, &output)?.is_none()
        {
            return Ok(None);
        }
        let (_, reference) = self.reference(worker)?;
        let limits = relaxed(self.problem.limits_for(reference.language()));
        let limits = Limits { time: self.brute_force_time.unwrap_or(limits.time), ..limits };
        let case = Case::new(self, &test.name, &input, &answer, &worker.engine.cancel);
        let result = case.judge_either_form(worker, &reference, limits, &saved)?;
        Ok(Some(result).filter(|result| result.verdict != Verdict::Ac))
    }

    fn all_tests(&self) -> impl Iterator<Item = &Test> {
        self.problem.tests.iter().chain(&self.problem.data.left_out)
    }

    /// Lists the tests whose answers do not come from the reference or from a search.
    fn examples(&self) -> Vec<&Test> {
        let is_independent = |test: &&Test| {
            let is_from_regen =
                self.problem.data.lock.get(&test.name).is_some_and(|it| it.written || it.reference.is_none());
            test.recipe.is_none() && test.answer_file.exists() && (text::is_sample(&test.name) || !is_from_regen)
        };
        let (samples, mut others): (Vec<&Test>, Vec<&Test>) =
            self.all_tests().filter(is_independent).partition(|test| text::is_sample(&test.name));
        if !samples.is_empty() {
            return samples;
        }
        others.retain(|test| !test.is_from_a_search() && !has_a_blank_answer(test));
        others.sort_by_cached_key(|test| test.input_file.as_ref().and_then(|file| Some(file.metadata().ok()?.len())));
        others.truncate(MAX_EXAMPLES);
        others
    }

    fn all_answers_are_blank(&self) -> bool {
        let is_compared = self.problem.output.checker.is_none() && self.problem.output.interactor.is_none();
        is_compared && *self.trust.all_answers_are_blank.get_or_init(|| self.all_tests().all(has_a_blank_answer))
    }
}

fn has_a_blank_answer(test: &Test) -> bool {
    let start = files::start_of(&test.answer_file, MAX_BLANK_BYTES + 1);
    test.answer_file.exists()
        && start.len() <= MAX_BLANK_BYTES
        && text::decode(&start).is_some_and(|text| text.trim().is_empty())
}
