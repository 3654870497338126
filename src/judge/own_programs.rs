//! Builds and runs a problem's own programs. Their failures are faults of the problem, and not of a submission.

use std::sync::Arc;

use super::classify::RunLimits;
use super::warm::Order;
use super::{PreparedProblem, TestData, Worker, hints};
use crate::base::{Cancel, Diagnostic, Error, Result, sync, text};
use crate::compile::{Build, CompileError, Runnable};
use crate::exec::Outcome;
use crate::model::{BuildVariant, FileIo, Profile, Program};

impl PreparedProblem {
    pub fn reference(&self, worker: &mut Worker<'_>) -> Result<(&Program, Arc<Runnable>)> {
        let problem = &self.problem;
        let missing = || {
            Diagnostic::error("this problem has no reference solution")
                .in_file(&problem.source)
                .help("name one in problem.toml: reference = \"solution.cpp\"")
        };
        let program = problem.reference.as_ref().ok_or_else(missing)?;
        Ok((program, self.build_once(worker, program, &problem.run.profile)?))
    }

    /// Returns `None` if the reference's language or this machine has no sanitizers, or if the problem has a validator,
    /// which tells invalid inputs better than a sanitizer does.
    pub fn sanitized_reference(&self, worker: &mut Worker<'_>) -> Option<Arc<Runnable>> {
        let (problem, profile) = (&self.problem, &self.problem.run.profile);
        let program = Program { variant: BuildVariant::Sanitized, ..problem.reference.clone()? };
        let has_sanitizers = crate::compile::language_of(&program, profile).ok()??.variant == BuildVariant::Sanitized;
        (has_sanitizers && problem.input.validators.is_empty())
            .then(|| self.build_once(worker, &program, profile).ok())?
    }

    pub fn helper(&self, worker: &mut Worker<'_>, program: &Program) -> Result<Arc<Runnable>> {
        self.build_once(worker, program, &self.problem.run.helper_profile)
    }

    /// No verdict is given without these programs.
    pub fn build_checker_and_interactor(&self, worker: &mut Worker<'_>) -> Result<()> {
        self.problem.check_supported()?;
        for referee in self.problem.output.checker.iter().chain(&self.problem.output.interactor) {
            for program in referee.programs() {
                self.helper(worker, program)?;
            }
        }
        Ok(())
    }

    fn build_once(&self, worker: &mut Worker<'_>, program: &Program, profile: &Profile) -> Result<Arc<Runnable>> {
        let shared_build =
            sync::lock(&self.programs).entry((program.clone(), profile.name.clone())).or_default().clone();
        let build = || match worker.build(program, profile, true)? {
            Build::Ready(runnable) => Ok(runnable),
            Build::Refused(CompileError { message, hint, .. }) => {
                let first_lines = message.lines().take(10).collect::<Vec<_>>().join("\n");
                let help = hint.map_or(first_lines.clone(), |hint| format!("{first_lines}\n{hint}"));
                Err(self.blame(program, "this program does not compile".to_owned()).help(help).into())
            }
        };
        shared_build.get_or_init(build).clone()
    }

    /// Returns what the explainer prints, which is an explanation of the input.
    pub fn explain(&self, worker: &mut Worker<'_>, explainer: &Program, input: &TestData) -> Result<String> {
        let explanation = self.output_of(worker, explainer, &[], input, "the explainer fails")?;
        Ok(String::from_utf8_lossy(&self.cleaned(worker, &explanation)?.bytes()?).into_owned())
    }

    /// Runs a helper and returns its output. If it fails, the error's message starts with `error_prefix`.
    pub(super) fn output_of(
        &self,
        worker: &mut Worker<'_>,
        program: &Program,
        args: &[String],
        input: &TestData,
        error_prefix: &str,
    ) -> Result<TestData> {
        let helper = self.helper(worker, program)?;
        let output_limit = RunLimits::GENERATOR.output.max(self.problem.run.limits.output.unwrap_or_default());
        let run_limits = RunLimits { output: output_limit, ..RunLimits::GENERATOR };
        let command = helper.command_with(args, run_limits.memory);
        let (outcome, output) = worker.run_program(
            Order { may_be_random: true, ..self.order_for(&helper, run_limits, &worker.engine.cancel) },
            &command,
            input,
            &FileIo::default(),
        )?;
        match run_limits.fault(&outcome, helper.language()) {
            Some(fault) => {
                let message = format!("{error_prefix} with {}: {}", fault.verdict, fault.message);
                Err(self.failure_of(worker, program, &helper, &outcome, message))
            }
            None => self.as_printed(output),
        }
    }

    pub(super) fn order_for<'o>(&'o self, helper: &'o Runnable, limits: RunLimits, cancel: &'o Cancel) -> Order<'o> {
        Order {
            program: helper,
            profile: &self.problem.run.helper_profile,
            limits,
            is_timed: false,
            may_be_random: false,
            cancel,
        }
    }

    /// Makes the error for a failed run of one of the problem's programs, quoting the end of its standard error. If the
    /// machine ran short of a resource or the toolchain is broken, the error reports that instead.
    pub(super) fn failure_of(
        &self,
        worker: &mut Worker<'_>,
        program: &Program,
        runnable: &Runnable,
        outcome: &Outcome,
        message: String,
    ) -> Error {
        if let Some(shortage) = outcome.shortage {
            return Error::Machine(format!("{message}; {shortage}"));
        } else if let Err(broken_toolchain) = worker.check_toolchain_of(runnable) {
            return broken_toolchain;
        }
        let stderr = hints::shortened(&runnable.readable_stderr(&outcome.stderr));
        let advice = hints::MissingResource::reported_in(&outcome.stderr).and_then(hints::MissingResource::advice);
        let help_lines =
            text::last_lines(&stderr, 6).into_iter().chain(advice.as_deref()).map(|line| format!("{line}\n"));
        let fault = self.blame(program, message);
        Error::from(if stderr.is_empty() { fault } else { fault.help(help_lines.collect::<String>()) })
    }

    /// Makes an error that points at the program's file, or at the problem if the program has no path.
    pub(super) fn blame(&self, program: &Program, message: String) -> Diagnostic {
        Diagnostic::error(message).in_file(program.path().unwrap_or(&self.problem.source))
    }
}
