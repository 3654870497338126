//! Whether an input keeps the problem's rules.

use super::ruling::Allowance;
use super::{Bench, Data, Worker, symptoms};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::exec::Exit;
use crate::model::{FileIo, Test, Verdict};
use crate::text;

impl Bench {
    /// Why the input is invalid. The diagnostic names no file yet.
    pub fn fault_in(&self, worker: &mut Worker<'_>, name: &str, input: &Data) -> Result<Option<Diagnostic>> {
        for validator in &self.problem.validators {
            let program = self.helper(worker, &validator.program)?;
            let command = program.command_with(&validator.args, Allowance::HELPER.memory);
            let ran = worker.run(&command, input, &FileIo::default(), Allowance::HELPER, &worker.engine.cancel)?;
            match Allowance::HELPER.fault(&ran.outcome, program.language()) {
                Some(fault) if fault.verdict != Verdict::Re => {
                    let message = format!("the validator fails on {name} with {}: {}", fault.verdict, fault.message);
                    return Err(self.failure_of(worker, &validator.program, &program, &ran.outcome, message));
                }
                Some(fault) if ran.outcome.exit != Exit::Code(42) => {
                    worker.vouch_for(&program)?;
                    let stdout = ran.output.map_or_else(Data::nothing, Data::Memory).excerpt()?.text;
                    let said = Some(symptoms::shortened(&program.readable_stderr(&ran.outcome.stderr)))
                        .filter(|said| !said.is_empty())
                        .unwrap_or(stdout);
                    let invalid = |reason: &str| {
                        Diagnostic::error(format!(
                            "the input {name} is invalid: {}",
                            reason.trim_start_matches("FAIL ")
                        ))
                    };
                    return Ok(Some(match said.lines().count() {
                        1 => invalid(&said),
                        0 => invalid(&format!("the validator ended with {}", fault.message)),
                        _ => invalid("the validator said").help(text::last_lines(&said, 5).join("\n")),
                    }));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// Like `fault_in`, for one of the problem's tests.
    pub fn fault_in_test(&self, worker: &mut Worker<'_>, test: &Test, input: &Data) -> Result<Option<Diagnostic>> {
        Ok(self.fault_in(worker, &test.name, input)?.map(|fault| fault.in_file(self.problem.place_of(test))))
    }

    /// A validator with no toolchain is no reason not to judge.
    pub fn require_valid(&self, worker: &mut Worker<'_>, test: &Test, input: &Data) -> Result<()> {
        match self.fault_in_test(worker, test, input) {
            Err(Error::NoToolchain { reason, remedy }) => {
                worker.engine.diagnostics.push(
                    Diagnostic::note(format!("the validator is skipped: {reason}"))
                        .in_file(&self.problem.source)
                        .help(remedy),
                );
                Ok(())
            }
            checked => checked?.map_or(Ok(()), |fault| Err(fault.into())),
        }
    }
}
