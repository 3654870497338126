//! Building and running a problem's own programs. Whatever goes wrong in them is the problem's fault.

use super::Bench;
use super::ruling::Allowance;
use super::{Data, Worker, symptoms};
use crate::cancel::{self};
use crate::compile::{Build, Runnable};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::exec::Outcome;
use crate::model::{FileIo, Profile, Program};
use crate::text;
use std::sync::{Arc, OnceLock};

pub(super) type SharedBuild = Arc<OnceLock<Result<Arc<Runnable>>>>;

impl Bench {
    pub fn reference(&self, worker: &mut Worker<'_>) -> Result<(&Program, Arc<Runnable>)> {
        let problem = &self.problem;
        let missing = || {
            Diagnostic::error("this problem has no reference solution")
                .in_file(&problem.source)
                .help("name one in problem.toml: reference = \"solution.cpp\"")
        };
        let program = problem.reference.as_ref().ok_or_else(missing)?;
        Ok((program, self.built(worker, program, &problem.profile)?))
    }

    pub fn helper(&self, worker: &mut Worker<'_>, program: &Program) -> Result<Arc<Runnable>> {
        self.built(worker, program, &self.problem.helper_profile)
    }

    /// Builds the checker and the interactor, without which no verdict is given.
    pub fn build_referees(&self, worker: &mut Worker<'_>) -> Result<()> {
        self.problem.check_supported()?;
        let mut referees = self.problem.checker.iter().chain(&self.problem.interactor);
        referees.try_for_each(|referee| self.helper(worker, &referee.helper.program).map(drop))
    }

    /// One of the problem's own programs. That it does not build is the problem's fault.
    fn built(&self, worker: &mut Worker<'_>, program: &Program, profile: &Profile) -> Result<Arc<Runnable>> {
        let once = cancel::lock(&self.programs).entry((program.clone(), profile.name.clone())).or_default().clone();
        let build = || match worker.build(program, profile, true)? {
            Build::Ready(runnable) => Ok(runnable),
            Build::Refused { message, hint } => {
                let lacks_testlib =
                    message.contains("testlib.h: No such file") || message.contains("'testlib.h' file not found");
                let hint = hint.or(lacks_testlib
                    .then(|| "put testlib.h beside it, or name its folder in `include` in grader.toml".to_owned()));
                let words = message.lines().take(10).collect::<Vec<_>>().join("\n");
                Err(self
                    .blame(program, "this program does not compile".to_owned())
                    .help(hint.map_or(words.clone(), |hint| format!("{words}\n{hint}")))
                    .into())
            }
        };
        once.get_or_init(build).clone()
    }

    pub fn explain(&self, worker: &mut Worker<'_>, explainer: &Program, input: &Data) -> Result<String> {
        let explanation = self.output_of(worker, explainer, &[], input, "the explainer fails")?;
        Ok(String::from_utf8_lossy(&self.cleaned(worker, &explanation)?.bytes()?).into_owned())
    }

    pub(super) fn output_of(
        &self,
        worker: &mut Worker<'_>,
        program: &Program,
        args: &[String],
        input: &Data,
        complaint: &str,
    ) -> Result<Data> {
        let helper = self.helper(worker, program)?;
        let command = helper.command_with(args, Allowance::HELPER.memory);
        let ran = worker.run(&command, input, &FileIo::default(), Allowance::HELPER, &worker.engine.cancel)?;
        match Allowance::HELPER.fault(&ran.outcome, helper.language()) {
            Some(fault) => {
                let message = format!("{complaint} with {}: {}", fault.verdict, fault.message);
                Err(self.failure_of(worker, program, &helper, &ran.outcome, message))
            }
            None => Ok(ran.output.map_or_else(Data::nothing, Data::Memory)),
        }
    }

    /// An error for one of the problem's programs, with the end of what it said.
    pub(super) fn failure_of(
        &self,
        worker: &mut Worker<'_>,
        program: &Program,
        runnable: &Runnable,
        outcome: &Outcome,
        message: String,
    ) -> Error {
        if let Err(broken_toolchain) = worker.vouch_for(runnable) {
            return broken_toolchain;
        }
        let stderr = symptoms::shortened(&runnable.readable_stderr(&outcome.stderr));
        let fault = self.blame(program, message);
        Error::from(if stderr.is_empty() { fault } else { fault.help(text::last_lines(&stderr, 6).join("\n") + "\n") })
    }

    pub(super) fn blame(&self, program: &Program, message: String) -> Diagnostic {
        Diagnostic::error(message).in_file(program.path().unwrap_or(&self.problem.source))
    }
}
