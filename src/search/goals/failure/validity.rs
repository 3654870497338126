//! Decides whether a round's input may be used, and tells the user of those that may not.

use std::time::Duration;

use super::{FindFailure, TIME_ON_SMALL_INPUTS};
use crate::base::{Diagnostic, Result, Size, files};
use crate::judge::{DiffTester, Objection, TestData, Warmth, Worker, attach_files_to_error};
use crate::model::{Failure, Program};
use crate::search::goals::Round;
use crate::search::sources::InputSource;

/// Where the submission passes, the other trusted solutions are asked only about inputs up to this size.
const LARGEST_CROSS_CHECKED: Size = Size::kib(1);

impl FindFailure<'_> {
    /// To save runs of the validator, a round checks its input only when something has failed.
    pub fn has_a_valid_input(&self, worker: &mut Worker<'_>, failure: &Failure) -> Result<bool> {
        match self.tester.objection_to(worker, failure, &worker.engine.cancel)? {
            None => self.passes_validation(worker, &failure.result.name, &TestData::of_bytes(&failure.input)?),
            Some(Objection::Invalid) => Ok(false),
            Some(Objection::Disputed(other)) => self.report_dispute(worker, &other, &failure.input).map(|()| false),
        }
    }

    /// Records the outcome too.
    pub(super) fn passes_validation(&self, worker: &mut Worker<'_>, name: &str, input: &TestData) -> Result<bool> {
        let prepared = self.tester.prepared;
        let fault = prepared.skip_if_no_toolchain(worker, |worker| prepared.validate_input(worker, name, input));
        let fault = fault.map_err(|error| attach_files_to_error(worker, error, &[("input", input)]))?;
        let is_valid = fault.is_none();
        let mut tally = self.tally();
        tally.has_seen_a_valid_input |= is_valid;
        tally.first_rejection = tally.first_rejection.take().or(fault);
        Ok(is_valid)
    }

    /// Looks for a dispute on an input that the submission has passed, since it may share the reference's mistake.
    pub(super) fn cross_check(&self, worker: &mut Worker<'_>, round: &Round<'_>, answer: &TestData) -> Result<()> {
        let (Round { name, cancel, .. }, input) = (round, &round.input.data);
        if self.tester.other_references.is_empty()
            || self.tally().has_a_dispute
            || input.size()? > LARGEST_CROSS_CHECKED
        {
            return Ok(());
        }
        let brief = TIME_ON_SMALL_INPUTS + 4 * self.tally().quickest_answer.unwrap_or(Duration::ZERO);
        let tester = DiffTester { reference_time_limit: Some(brief), ..self.tester.clone() };
        let ask = |worker: &mut Worker<'_>| tester.dissenter(worker, name, input, Some(answer), cancel);
        if worker.with_warmth(Warmth::ForPasses, ask).0?.is_some()
            && let Some(other) = worker.with_warmth(Warmth::Compared, ask).0?
        {
            self.report_dispute(worker, &other, &input.bytes()?)?;
        }
        Ok(())
    }

    /// Only the first is reported, as its input is likely to be the smallest.
    fn report_dispute(&self, worker: &Worker<'_>, other: &str, input: &[u8]) -> Result<()> {
        if std::mem::replace(&mut self.tally().has_a_dispute, true) {
            return Ok(());
        }
        let reference = self.tester.prepared.problem.reference.as_ref().map(Program::name).unwrap_or_default();
        let file = files::display_path(&worker.engine.keep_in_cache(input)?);
        let message =
            format!("the trusted solutions {reference} and {other} disagree on some inputs, which are not used");
        let help = format!("one of the two is wrong, or the problem does not allow the input in {file}");
        worker.engine.diagnostics.push(Diagnostic::warning(message).help(help));
        Ok(())
    }

    /// Warns of the invalid inputs that were skipped. Fails if the validator may have rejected every input, since the
    /// search could then never have reported a failure.
    pub fn report_rejections(&self, worker: &mut Worker<'_>, source: &InputSource) -> Result<()> {
        let Some(rejection) = self.tally().first_rejection.clone() else { return Ok(()) };
        // If no input has been found valid yet, those that passed are validated now, in search of one.
        let passed = self.tally().passed_inputs.clone();
        for input in &passed {
            if !self.tally().has_seen_a_valid_input {
                self.passes_validation(worker, "an earlier round", input)?;
            }
        }
        let problem = &self.tester.prepared.problem;
        let help = match source.inferred() {
            Some(_) => "correct the table that `grader infer` prints, and put it in problem.toml",
            None => "make the generator or the [input] table keep to the constraints",
        };
        if self.tally().has_seen_a_valid_input {
            let warning = Diagnostic::warning(format!("invalid inputs are skipped: {}", rejection.message));
            worker.engine.diagnostics.push(warning.in_file(&problem.source).help(help));
            return Ok(());
        }
        let validator = problem.input.validators.first().and_then(|validator| validator.program.path());
        let judge = if problem.input.validators.is_empty() { "the [input] table" } else { "the validator" };
        let fault = Diagnostic::error(format!("{judge} rejects every input that it was given: {}", rejection.message));
        let help = rejection.help.unwrap_or_else(|| format!("correct {judge}, or {help}"));
        Err(fault.in_file(validator.unwrap_or(&problem.source)).help(help).into())
    }
}
