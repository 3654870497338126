//! Checks an input against the declared input format, and against the problem's validators, which are programs that
//! tell by their exit status whether an input is valid.

use std::path::Path;

use super::classify::RunLimits;
use super::exception::Exception;
use super::{PreparedProblem, TestData, Worker, hints};
use crate::base::{Diagnostic, Error, Place, Result, files, text};
use crate::exec::{Exit, Outcome};
use crate::model::{DeclaredInput, FileIo, Helper, Test, Verdict};

pub const NEW_INPUT: &str = "a new input";

impl PreparedProblem {
    pub fn is_valid(&self, worker: &mut Worker<'_>, input: &[u8]) -> Result<bool> {
        Ok(self.validate_input(worker, NEW_INPUT, &TestData::of_bytes(input)?)?.is_none())
    }

    /// Returns the reason why the input is invalid, or `None` if it is valid. The caller adds the file's name.
    pub fn validate_input(&self, worker: &mut Worker<'_>, name: &str, input: &TestData) -> Result<Option<Diagnostic>> {
        if let Some(declared) = &self.problem.input.declared
            && let Some(fault) = check_format(declared, input, name)?
        {
            return Ok(Some(fault));
        }
        self.run_validators(worker, name, input)
    }

    /// Reads an input that the user named (`-` is standard input) as clean text. Also returns its name for messages.
    pub fn read_user_input(&self, worker: &Worker<'_>, path: &Path) -> Result<(TestData, String)> {
        let given = TestData::given(path)?;
        let flaws = self.flaws_of(&given)?;
        if let Some(flaw) = flaws.description() {
            let note = Diagnostic::note(format!("this input has {flaw}: it is converted to UTF-8 with LF line ends"));
            worker.engine.diagnostics.push(note.in_file(path));
        }
        let name = if path == Path::new("-") { "on standard input".to_owned() } else { files::name_of(path) };
        Ok((given.without(flaws, worker.engine.cache)?, name))
    }

    pub fn read_valid_user_input(&self, worker: &mut Worker<'_>, path: &Path) -> Result<TestData> {
        let (input, name) = self.read_user_input(worker, path)?;
        self.require_valid_user_input(worker, path, &name, &input).map(|()| input)
    }

    /// `name` and `input` are what `read_user_input` has returned for `path`.
    pub fn require_valid_user_input(
        &self,
        worker: &mut Worker<'_>,
        path: &Path,
        name: &str,
        input: &TestData,
    ) -> Result<()> {
        let fault = self.skip_if_no_toolchain(worker, |worker| self.validate_input(worker, name, input))?;
        fault.map_or(Ok(()), |fault| Err(fault.in_file(path).into()))
    }

    /// Runs the validators and returns the first rejection. If one has no toolchain here, the others still run, and the
    /// missing toolchain is only reported if none of them rejects the input.
    pub fn run_validators(&self, worker: &mut Worker<'_>, name: &str, input: &TestData) -> Result<Option<Diagnostic>> {
        let mut result = Ok(None);
        for (index, validator) in self.problem.input.validators.iter().enumerate() {
            let test_args = self.problem.options_of(name).validator_args.get(index).into_iter().flatten();
            let args = validator.args.iter().chain(test_args).cloned().collect();
            match self.run_validator(&Helper { args, ..validator.clone() }, worker, name, input) {
                Ok(None) => {}
                missing @ Err(Error::NoToolchain { .. }) => result = missing,
                objection => return objection,
            }
        }
        result
    }

    /// Returns the validator's reason if it rejects the input.
    fn run_validator(
        &self,
        validator: &Helper,
        worker: &mut Worker<'_>,
        name: &str,
        input: &TestData,
    ) -> Result<Option<Diagnostic>> {
        let program = self.helper(worker, &validator.program)?;
        let mut command = program.command_with(&validator.args, RunLimits::HELPER.memory);
        self.problem.options_of(name).files.iter().for_each(|folder| command.add_working_files_from(folder));
        let order = self.order_for(&program, RunLimits::HELPER, &worker.engine.cancel);
        let (outcome, output) = worker.run_program(order, &command, input, &FileIo::default())?;
        let ending = match RunLimits::HELPER.fault(&outcome, program.language()) {
            Some(fault) if fault.verdict != Verdict::Re || is_validator_bug(&outcome) => {
                let message = format!("the validator fails on {name} with {}: {}", fault.verdict, fault.message);
                return Err(self.failure_of(worker, &validator.program, &program, &outcome, message));
            }
            _ if self.problem.input.valid_statuses.iter().any(|&status| outcome.exit == Exit::Code(status)) => {
                return Ok(None);
            }
            fault => fault.map_or("exit status 0".to_owned(), |fault| fault.message),
        };
        worker.check_toolchain_of(&program)?;
        let stdout = output.unwrap_or_else(TestData::empty).excerpt()?.text;
        let stderr = hints::shortened(&program.readable_stderr(&outcome.stderr));
        let explanation = if stderr.is_empty() { stdout } else { stderr };
        let invalid = |reason: &str| {
            Diagnostic::error(format!("the input {name} is invalid: {}", reason.trim_start_matches("FAIL ")))
        };
        let last_lines = text::last_lines(&explanation, 5);
        Ok(Some(match explanation.lines().count() {
            0 => invalid(&format!("the validator ended with {ending}")),
            1 => invalid(&explanation),
            _ => invalid(&reason_among(&last_lines, &outcome)).help(last_lines.join("\n")),
        }))
    }

    /// Works like `validate_input`, but also checks the constraints of the test's groups.
    pub fn validate_test(&self, worker: &mut Worker<'_>, test: &Test, input: &TestData) -> Result<Option<Diagnostic>> {
        let mut fault = self.validate_input(worker, &test.name, input)?;
        for group in test.groups.iter().map(|&group| &self.problem.groups[group]) {
            let name = format!("{} of the group {}", test.name, group.name);
            // An open group consists of the tests that satisfy its constraints, so those need no checking.
            if let Some(declared) = group.input.as_ref().filter(|_| fault.is_none() && !group.selects_by_constraints) {
                fault = check_format(declared, input, &name)?;
            }
            if let Some(validator) = group.validator.as_ref().filter(|_| fault.is_none()) {
                fault = self.run_validator(validator, worker, &name, input)?;
            }
        }
        // If there is no input file to point into, the line and column go into the message.
        let is_on_disk = test.archive.is_none() && test.input_file.is_some();
        let Some(mut fault) = fault else { return Ok(None) };
        if let Some(Place { line, column, .. }) = fault.place.as_deref().filter(|_| !is_on_disk) {
            fault = Diagnostic::error(format!("{} (line {line}, column {column})", fault.message));
        }
        Ok(Some(fault.in_file(self.problem.place_of(test))))
    }

    /// Whether an input obeys the constraints and the validator that a group adds.
    pub fn suits_group(&self, worker: &mut Worker<'_>, group: usize, input: &TestData) -> Result<bool> {
        let group = &self.problem.groups[group];
        if group.input.as_ref().map(|declared| check_format(declared, input, "")).transpose()?.flatten().is_some() {
            return Ok(false);
        }
        let fault = group.validator.as_ref().map(|it| self.run_validator(it, worker, &group.name, input));
        Ok(fault.transpose()?.flatten().is_none())
    }

    pub fn require_valid(&self, worker: &mut Worker<'_>, test: &Test, input: &TestData) -> Result<()> {
        let fault = self.skip_if_no_toolchain(worker, |worker| self.validate_test(worker, test, input))?;
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// Calls `validate`, but turns a missing toolchain into a note, since judging can go on without the validator.
    pub fn skip_if_no_toolchain(
        &self,
        worker: &mut Worker<'_>,
        validate: impl FnOnce(&mut Worker<'_>) -> Result<Option<Diagnostic>>,
    ) -> Result<Option<Diagnostic>> {
        match validate(worker) {
            Err(Error::NoToolchain { reason, remedy }) => {
                let note = Diagnostic::note(format!("the validator is skipped: {reason}"));
                worker.engine.diagnostics.push(note.in_file(&self.problem.source).help(remedy));
                Ok(None)
            }
            checked => checked,
        }
    }
}

/// Returns the first place where the input breaks the declared format, or `None` if it follows it.
fn check_format(declared: &DeclaredInput, input: &TestData, name: &str) -> Result<Option<Diagnostic>> {
    let text = input.bytes()?;
    Ok(declared.format.check(&text).err().map(|invalid| {
        let place = Place::of_offset(&String::from_utf8_lossy(&text), invalid.offset);
        Diagnostic::error(format!("the input {name} is invalid: {}", invalid.message)).at(place)
    }))
}

/// Picks the reason for a rejection from the last lines that a validator printed.
fn reason_among(last_lines: &[&str], outcome: &Outcome) -> String {
    let assertion = last_lines.iter().map(|line| line.trim()).rfind(|line| line.contains("assert "));
    match (Exception::last_in(&outcome.stderr, outcome.exit), assertion) {
        // A bare `assert` has no message, so the line above it in the traceback must do.
        (Some(exception), Some(line)) if exception.text == "AssertionError" => format!("`{line}` fails"),
        (Some(exception), _) => exception.text,
        (None, _) => last_lines.last().copied().unwrap_or_default().to_owned(),
    }
}

/// Whether a validator's crash is a bug in the validator. Many validators reject an input by failing an assertion or a
/// parse, so only the crashes that no input explains count.
fn is_validator_bug(outcome: &Outcome) -> bool {
    outcome.exit == Exit::ILLEGAL_INSTRUCTION
        || outcome.may_have_been_killed_from_outside()
        || Exception::last_in(&outcome.stderr, outcome.exit).is_some_and(|exception| exception.is_a_missing_name())
}
