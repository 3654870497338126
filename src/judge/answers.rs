//! Finds a test's answer: in the answer file if that is up to date, and otherwise by running the reference.
//!
//! `grader regen` writes answer files, and records the hashes of each input and answer in the lock file, `tests.lock`.

use std::time::Duration;

use super::case::Case;
use super::classify::RunLimits;
use super::judgement::Judgement;
use super::prepared::cached;
use super::{PreparedProblem, TestData, Worker};
use crate::base::files::{Hash, Key};
use crate::base::{Cancel, Diagnostic, Error, Result, text};
use crate::model::{Limits, Test, Verdict};

/// The reference gets at least this long to compute an answer, because only its correctness matters then.
const MIN_TIME_FOR_AN_ANSWER: Duration = Duration::from_secs(10);

impl PreparedProblem {
    /// An answer file is stale if the test's input has changed since `regen` wrote it.
    pub(super) fn find_answer(&self, worker: &mut Worker<'_>, index: usize) -> Result<TestData> {
        let (problem, input) = (&self.problem, self.input(worker, index)?);
        let test = &problem.tests[index];
        let on_disk = TestData::File(test.answer_file.clone());
        let has_file = test.answer_file.exists();
        // An interactive problem with no checker needs no answer, but its interactor gets the file if there is one.
        if !problem.uses_answers() {
            return Ok(if has_file { on_disk } else { TestData::empty() });
        }
        let is_stale = has_file
            && match problem.data.lock.get(&test.name) {
                // An answer edited since `regen` wrote it is the user's own.
                Some(locked) => {
                    !is_input_of(locked.input, &input)? && locked.answer == self.fingerprint(worker, &on_disk)?
                }
                // The lock file does not record which generated input this answer is for, so it is not trusted.
                None if test.input_file.is_none() && problem.reference.is_some() => {
                    self.require_trust_for_judging(worker)?;
                    return self.reference_answer(worker, test, &input);
                }
                None => false,
            };
        let has_reference = problem.reference.is_some();
        // The arms that do not return go on to use the reference's answer.
        match (has_file, is_stale, has_reference) {
            (true, false, _) => return self.require_trusted_answer(worker, test).map(|()| on_disk),
            // A sample's answer is trusted more than the reference, so it is an error if the two disagree.
            (true, true, true) if text::is_sample(&test.name) => {
                let computed = self.reference_answer(worker, test, &input)?;
                if self.rejection_of_output(worker, &test.name, &input, &on_disk, &computed)?.is_none() {
                    return Ok(on_disk);
                }
                let fault = Diagnostic::error(
                    "this sample answer is stale: its input has changed, and the reference now disagrees with it",
                );
                let help = "correct the answer, or run `grader regen --force`";
                return Err(fault.in_file(&test.answer_file).help(help).into());
            }
            (true, true, true) => {
                let warning = Diagnostic::warning(format!(
                    "this answer is stale: the input of {} has changed, so the reference's answer is used",
                    test.name
                ));
                worker.engine.diagnostics.push(warning.in_file(&test.answer_file).help("run `grader regen`"));
            }
            (false, _, true) if problem.package.is_read_only => {}
            (false, _, true) => worker.engine.diagnostics.push(
                Diagnostic::note("tests with no answer file are judged against the reference").in_file(&problem.source),
            ),
            (true, true, false) => {
                let fault = Diagnostic::error(format!(
                    "this answer is stale: the input of {} has changed since it was written",
                    test.name
                ));
                let help = "correct the answer, or name a `reference` and run `grader regen`";
                return Err(fault.in_file(&test.answer_file).help(help).into());
            }
            (false, _, false) => {
                let help = format!(
                    "write it to {}, or name a `reference` in problem.toml; to only run this input, put `unanswered` \
                     in its name",
                    crate::base::files::name_of(&test.answer_file)
                );
                let fault = Diagnostic::error(format!("the test {} has no expected output", test.name));
                return Err(fault.in_file(problem.place_of(test)).help(help).into());
            }
        }
        self.require_trust_for_judging(worker)?;
        self.reference_answer(worker, test, &input)
    }

    /// Returns the reference's output for this input, from the cache if it is there.
    pub(super) fn reference_answer(&self, worker: &mut Worker<'_>, test: &Test, input: &TestData) -> Result<TestData> {
        let interactor = self.problem.output.interactor.as_ref();
        let identity = interactor.map(|it| self.helper(worker, &it.helper.program).map(|built| built.identity));
        let (files, options) = (&self.problem.run.files, self.problem.options_of(&test.name));
        let interactor_args = interactor.map(|it| (&it.helper.args, &options.referee_args));
        let key = Key::new("reference answer")
            .add_data(&(identity.transpose()?, interactor_args, &files.input, &files.output, &options.args))
            .add_path(options.files.as_deref().unwrap_or("".as_ref()))
            .add_hash(self.reference(worker)?.1.identity)
            .add_hash(input.hash()?)
            .clone();

        cached(worker, &key, |worker| self.solve(worker, input, relaxed, &test.name))
    }

    /// Runs the reference, without looking in the cache. `limits` turns the problem's limits into those for this run.
    pub fn solve(
        &self,
        worker: &mut Worker<'_>,
        input: &TestData,
        limits: impl FnOnce(Limits) -> Limits,
        name: &str,
    ) -> Result<TestData> {
        let reads_text = self.reference(worker)?.1.language().is_some_and(|language| !language.c_headers);
        if reads_text && !self.problem.data.binary && input.decoded()?.is_some() {
            let fault = Diagnostic::error(format!("the input of {name} is not UTF-8, so the reference may misread it"));
            let help = "save it as UTF-8; to give programs any bytes, put `binary = true` in problem.toml";
            return Err(fault.in_file(&self.problem.data.folder).help(help).into());
        }
        let run = self.run_reference(worker, input, limits, name, &worker.engine.cancel)?;
        run.map_err(|(_, error)| error)
    }

    /// If the reference fails, the inner result holds its verdict and an error that describes the failure.
    pub(super) fn run_reference(
        &self,
        worker: &mut Worker<'_>,
        input: &TestData,
        limits: impl FnOnce(Limits) -> Limits,
        name: &str,
        cancel: &Cancel,
    ) -> Result<Result<TestData, (Verdict, Error)>> {
        let (program, reference) = self.reference(worker)?;
        let run_limits = RunLimits::new(limits(self.problem.limits_for(reference.language())), None);
        let no_answer = TestData::empty();
        let case = Case { is_timed: false, ..Case::new(self, name, input, &no_answer, cancel) };
        let run = case.run(worker, &reference, run_limits)?;
        Ok(match run.judgement {
            Some(Judgement { verdict, message, .. }) if verdict != Verdict::Ac => {
                let message = format!("the reference fails on {name} with {verdict}: {message}");
                Err((verdict, self.failure_of(worker, program, &reference, &run.outcome, message)))
            }
            _ => Ok(run.output),
        })
    }

    pub fn rejection_of_output(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &TestData,
        answer: &TestData,
        output: &TestData,
    ) -> Result<Option<Judgement>> {
        let judgement = Case::new(self, name, input, answer, &worker.engine.cancel).check_output(worker, output)?;
        Ok(Some(judgement).filter(|judgement| judgement.verdict != Verdict::Ac))
    }

    /// Judges the reference against `answer`, with relaxed limits. Returns the reason if it is not accepted.
    pub fn objection_of_reference(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &TestData,
        answer: &TestData,
    ) -> Result<Option<String>> {
        let (_, reference) = self.reference(worker)?;
        let case = Case::new(self, name, input, answer, &worker.engine.cancel);
        let (result, _) = case.judge(worker, &reference, relaxed(self.problem.limits_for(reference.language())))?;
        Ok((result.verdict != Verdict::Ac)
            .then(|| format!("the reference gets {}: {}", result.verdict, result.message)))
    }
}

/// Returns the generous limits for a run of the reference in which only the output matters.
pub(super) fn relaxed(limits: Limits) -> Limits {
    Limits {
        time: (limits.time * 2).max(MIN_TIME_FOR_AN_ANSWER),
        memory: limits.memory.max(RunLimits::HELPER.memory),
        output: None,
    }
}

/// Up to version 2 of `tests.lock`, the hash of an input in CP949 is that of its text as UTF-8.
fn is_input_of(locked: Hash, input: &TestData) -> Result<bool> {
    Ok(locked == input.hash()? || input.decoded()?.map(|text| text.hash()).transpose()? == Some(locked))
}
