//! Judging one program on one input.

use super::engine::Ran;
use super::exception::Exception;
use super::finding::{Finding, NextPass};
use super::hints::{self, Lacking};
use super::ruling::Allowance;
use super::{Bench, Data, Worker, sanitizer};
use crate::cancel::Cancel;
use crate::compile::Runnable;
use crate::error::{Error, Result};
use crate::exec::{Command, Exit, Outcome};
use crate::model::{Cause, Evidence, Limits, TestOptions, TestResult, Variant, Verdict};
use crate::{files, text};

/// Pasted tests are short, and every failure of a class would read a long one again.
const SEARCHED_FOR_PASTED_CHARACTERS: usize = 64 * 1024;

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub bench: &'a Bench,
    pub name: &'a str,
    pub input: &'a Data,
    pub answer: &'a Data,
    pub cancel: &'a Cancel,
    /// Set from a test's second pass on.
    pub later: Option<&'a NextPass>,
}

/// A run whose output has not been looked at yet.
pub struct Run {
    pub outcome: Outcome,
    pub output: Data,
    /// Set if a limit, a crash or an interactor has had its say.
    pub finding: Option<Finding>,
}

pub fn judge_test(
    worker: &mut Worker<'_>,
    bench: &Bench,
    index: usize,
    program: &Runnable,
    limits: Limits,
    cancel: &Cancel,
) -> Result<TestResult> {
    let test = &bench.problem.tests[index];
    debug!("judging the test {} of {}", test.name, bench.problem.id);
    bench.build_referees(worker)?;
    let (input, answer) = (bench.input(worker, index)?, bench.answer(worker, index)?);
    let (mut result, _) = Case::new(bench, &test.name, &input, &answer, cancel).judge(worker, program, limits)?;
    if matches!(result.verdict, Verdict::Wa | Verdict::Pe) {
        bench.warn_if_reference_changed(worker, index);
    }
    if let Some(evidence) = &mut result.evidence {
        evidence.input_file =
            test.input_file.clone().filter(|file| file.exists()).or_else(|| input.path().map(Into::into));
    }
    Ok(result)
}

impl<'a> Case<'a> {
    pub fn new(bench: &'a Bench, name: &'a str, input: &'a Data, answer: &'a Data, cancel: &'a Cancel) -> Self {
        Self { bench, name, input, answer, cancel, later: None }
    }

    /// Also returns what the program printed.
    pub fn judge(self, worker: &mut Worker<'_>, program: &Runnable, limits: Limits) -> Result<(TestResult, Data)> {
        let run = self.run(worker, program, Allowance::new(limits, Some(self.answer.size()?)))?;
        self.conclude(worker, program, limits, run)
    }

    pub fn conclude(
        self,
        worker: &mut Worker<'_>,
        program: &Runnable,
        limits: Limits,
        run: Run,
    ) -> Result<(TestResult, Data)> {
        let (problem, Run { mut outcome, output, finding }) = (&self.bench.problem, run);
        let was_checked = finding.is_none() && problem.checker.is_some() && problem.interactor.is_none();
        let mut finding = finding.map_or_else(|| self.assess(worker, &output), Ok)?;
        if let Some(next) = &finding.next_pass {
            let (mut result, output) =
                Case { input: &next.input, later: Some(next), ..self }.judge(worker, program, limits)?;

            result.usage = result.usage.map(|usage| usage.max(outcome.usage));
            return Ok((result, output));
        }
        let dead_thread = Exception::of_dead_thread(&outcome).filter(|_| finding.verdict != Verdict::Ac);
        let has_crashed = matches!(finding.cause, Cause::Crash { .. }) || dead_thread.is_some();
        if let Some(shortage) = outcome.shortage.filter(|_| has_crashed) {
            return Err(Error::Machine(format!("a crash cannot be blamed on the program here: {shortage}")));
        }
        match finding.verdict {
            Verdict::Je => return Err(Error::Machine(finding.message)),
            Verdict::Re => worker.vouch_for(program)?,
            _ => {}
        }
        let is_sanitized = program.language().is_some_and(|language| language.variant == Variant::Sanitized);
        if finding.verdict == Verdict::Re
            && is_sanitized
            && let Some(report) = sanitizer::read(&outcome.stderr, outcome.exit)
        {
            (finding.message, finding.cause) = (program.readable_stderr(report.summary.as_bytes()), report.cause);
            outcome.stderr = report.details.into();
        }

        let mut evidence = None;
        if finding.verdict != Verdict::Ac {
            let hint = self.hint(program, &finding, &outcome)?;
            let thread = dead_thread.map(|exception| format!("a thread died of {}; ", exception.text));
            let pass = self.later.map(|pass| format!("pass {}: ", pass.number));
            let lead: String = pass.into_iter().chain(thread).collect();
            for message in [&mut finding.message].into_iter().chain(&mut finding.student_message) {
                message.insert_str(0, &lead);
            }
            evidence = Some(Box::new(Evidence {
                input: self.input.excerpt()?,
                input_file: None,
                difference: finding.difference,
                dialogue: finding.dialogue,
                output: was_checked.then(|| output.excerpt()).transpose()?,
                stderr: hints::shortened(&program.readable_stderr(&outcome.stderr)),
                hint,
            }));
        }
        let Finding { verdict, share, points, cause, message, student_message, .. } = finding;
        let (name, usage) = (self.name.to_owned(), Some(outcome.usage));
        Ok((TestResult { name, verdict, share, points, usage, cause, message, student_message, evidence }, output))
    }

    /// The likeliest reason for a failure that the message does not give.
    fn hint(self, program: &Runnable, finding: &Finding, outcome: &Outcome) -> Result<Option<String>> {
        let (problem, verdict) = (&self.bench.problem, finding.verdict);
        let lacking = Lacking::reported_in(&outcome.stderr).filter(|_| verdict == Verdict::Re);
        if finding.cause == Cause::MissingOutputFile
            || (problem.files.input.is_some() && matches!(lacking, Some(Lacking::File | Lacking::Input)))
        {
            return Ok(Some(hints::for_named_files(&problem.files)));
        } else if lacking == Some(Lacking::Module) && program.withheld_files.is_some() {
            return Ok(program.withheld_files.clone());
        }
        for (data, what) in [(self.input, "the input"), (self.answer, "the expected output")] {
            let start = files::read_range(&*data.shared()?, 0, SEARCHED_FOR_PASTED_CHARACTERS).unwrap_or_default();
            if let Some(hint) = text::pasted_character_in_test(&start, what).filter(|_| !problem.binary) {
                return Ok(Some(hint));
            }
        }
        let prints_its_answer = problem.interactor.is_none() && problem.files.output.is_none();
        let is_silent = verdict == Verdict::Wa
            && prints_its_answer
            && outcome.output_size.0 == 0
            && Exception::of_dead_thread(outcome).is_none();
        let can_be_sanitized = verdict == Verdict::Re
            && matches!(outcome.exit, Exit::Signal(_))
            && program.language().is_some_and(|it| it.variant == Variant::Plain && !it.sanitize.is_empty());
        let hint = (finding.hint.or(is_silent.then_some(hints::NOTHING_PRINTED)))
            .or_else(|| hints::for_run(verdict, outcome))
            .or(can_be_sanitized.then_some(sanitizer::SUGGESTION));
        Ok(hint.map(str::to_owned))
    }

    /// The command that runs a submission on this test.
    pub(super) fn command_of(self, program: &Runnable, allowance: Allowance) -> Command {
        let mut command = program.command_with(&self.options().args, allowance.memory);
        self.options().files.iter().for_each(|folder| command.add_working_files_from(folder));
        command
    }

    pub fn pass(&self) -> usize {
        self.later.map_or(1, |pass| pass.number)
    }

    pub fn options(&self) -> &TestOptions {
        self.bench.problem.options_of(self.name)
    }

    pub fn run(self, worker: &mut Worker<'_>, program: &Runnable, allowance: Allowance) -> Result<Run> {
        let problem = &self.bench.problem;
        if let Some(interactor) = &problem.interactor {
            return self.interact(worker, interactor, program, allowance);
        }
        let Ran { outcome, output } =
            worker.run(&self.command_of(program, allowance), self.input, &problem.files, allowance, self.cancel)?;
        let unwritten = problem.files.output.as_ref().filter(|_| output.is_none()).map(|name| Finding {
            cause: Cause::MissingOutputFile,
            ..Finding::new(Verdict::Wa, format!("the file {} was not written", text::escape(name)))
        });
        let finding = allowance.fault(&outcome, program.language()).map(Finding::from).or(unwritten);
        Ok(Run { outcome, output: output.map_or_else(Data::nothing, Data::Memory), finding })
    }
}
