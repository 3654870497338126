//! This module judges one program on one input.
//!
//! The "answer" is the expected output, and the "output" is what the program wrote. In a multi-pass problem, the
//! checker or the interactor can ask for the program to be run again on a new input, and each of those runs is a
//! "pass". The result of the last pass counts.

use super::classify::RunLimits;
use super::dialogue::LAST_LINES;
use super::engine::FinishedRun;
use super::exception::Exception;
use super::hints::{self, MissingResource};
use super::judgement::{Judgement, NextPass};
use super::{PreparedProblem, TestData, TextsKept, Worker, sanitizer};
use crate::cancel::Cancel;
use crate::compile::Runnable;
use crate::error::{Error, Result};
use crate::exec::{Command, Outcome};
use crate::model::{BuildVariant, Cause, FailureDetails, Limits, TestOptions, TestResult, TranscriptLine, Verdict};
use crate::{files, text};

/// Only this many bytes of a test are searched for causes of a failure, such as stray characters from copying and
/// pasting. Pasted tests are short, and a long test would be read again for every submission that fails on it.
const BYTES_SEARCHED_FOR_HINTS: usize = 64 * 1024;

/// A `Case` is one input with its answer, on which a program can be judged. It need not be one of the problem's tests.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub prepared: &'a PreparedProblem,
    pub name: &'a str,
    pub input: &'a TestData,
    pub answer: &'a TestData,
    pub cancel: &'a Cancel,
    /// From the second pass on, this holds the pass's number and the files that the checker or the interactor has kept
    /// from earlier passes. It is `None` during the first pass, which is the only one in most problems.
    pub later_pass: Option<&'a NextPass>,
    pub texts_kept: TextsKept,
}

/// A `Run` is a finished run of the program, whose output has not been checked yet.
pub struct Run {
    pub outcome: Outcome,
    pub output: TestData,
    /// This is set if a limit, a crash, a missing output file or an interactor has already decided the verdict.
    pub judgement: Option<Judgement>,
    /// This is what was said to an interactor that has left the verdict to the checker.
    pub dialogue: Vec<TranscriptLine>,
}

/// Judges a program on the problem's test with this index.
pub fn judge_test(
    worker: &mut Worker<'_>,
    prepared: &PreparedProblem,
    index: usize,
    program: &Runnable,
    limits: Limits,
    cancel: &Cancel,
) -> Result<TestResult> {
    let test = &prepared.problem.tests[index];
    debug!("judging the test {} of {}", test.name, prepared.problem.id);
    prepared.build_checker_and_interactor(worker)?;
    let (input, answer) = (prepared.input(worker, index)?, prepared.answer(worker, index)?);
    let case = Case { texts_kept: prepared.texts_kept, ..Case::new(prepared, &test.name, &input, &answer, cancel) };
    let (mut result, _) = case.judge(worker, program, limits)?;
    if matches!(result.verdict, Verdict::Wa | Verdict::Pe) {
        prepared.warn_if_reference_changed(worker, index);
    }
    // The failure points at the test's input file only if it happened on that input. A later pass has its own input,
    // which is in no file.
    if let Some(evidence) = &mut result.evidence
        && evidence.input == input.excerpt()?
    {
        evidence.input_file =
            test.input_file.clone().filter(|file| file.exists()).or_else(|| input.path().map(Into::into));
    }
    Ok(result)
}

impl<'a> Case<'a> {
    pub fn new(
        prepared: &'a PreparedProblem,
        name: &'a str,
        input: &'a TestData,
        answer: &'a TestData,
        cancel: &'a Cancel,
    ) -> Self {
        Self { prepared, name, input, answer, cancel, later_pass: None, texts_kept: TextsKept::None }
    }

    /// Runs the program and judges the run. Returns the result together with the program's output.
    pub fn judge(self, worker: &mut Worker<'_>, program: &Runnable, limits: Limits) -> Result<(TestResult, TestData)> {
        let run = self.run(worker, program, RunLimits::new(limits, Some(self.answer.size()?)))?;
        self.judge_run(worker, program, limits, run)
    }

    /// Turns a finished run into a result. It checks the output if there is no verdict yet, runs any further passes,
    /// and collects the details of a failure.
    pub fn judge_run(
        self,
        worker: &mut Worker<'_>,
        program: &Runnable,
        limits: Limits,
        run: Run,
    ) -> Result<(TestResult, TestData)> {
        if !self.prepared.problem.output.ignores_prompts || run.judgement.is_some() {
            return self.result_of(worker, program, limits, run);
        }
        let [answer, output] = self.without_prompts(worker, program, &run.output)?;
        Case { answer: &answer, ..self }.result_of(worker, program, limits, Run { output, ..run })
    }

    fn result_of(
        self,
        worker: &mut Worker<'_>,
        program: &Runnable,
        limits: Limits,
        run: Run,
    ) -> Result<(TestResult, TestData)> {
        let problem = &self.prepared.problem;
        let Run { mut outcome, output, judgement, dialogue } = run;
        let is_output_checked = judgement.is_none();
        // The details of a failure quote the output only if a checker judged it. A plain comparison shows the differing
        // lines instead, and an interactor shows the dialogue.
        let is_judged_by_checker =
            is_output_checked && problem.output.checker.is_some() && problem.output.interactor.is_none();
        let mut judgement = match judgement {
            Some(judgement) => judgement,
            None => Judgement { dialogue, ..self.check_output(worker, &output)? },
        };
        let shown_output = match is_output_checked && judgement.verdict == Verdict::Wa {
            true => self.describe_without_cache_paths(worker, program, &output, &mut judgement)?,
            false => None,
        };
        if judgement.difference.is_some() && !problem.output.ignores_prompts && !problem.data.binary {
            judgement.near_miss = self.near_miss_by_prompts(program, &output).or(judgement.near_miss);
        }
        if let Some(next) = &judgement.next_pass {
            let (mut result, output) =
                Case { input: &next.input, later_pass: Some(next), ..self }.judge(worker, program, limits)?;
            // The result reports the highest usage of any pass.
            result.usage = result.usage.map(|usage| usage.max(outcome.usage));
            return Ok((result, output));
        }
        // An exception can kill one thread and still let the program exit with status 0.
        let thread_exception = match judgement.verdict {
            Verdict::Ac => None,
            _ => Exception::of_dead_thread(&worker.outcome_without_cache_paths(program, &outcome)),
        };
        let has_crashed = matches!(judgement.cause, Cause::Crash { .. }) || thread_exception.is_some();
        // A crash gets no verdict if the machine was short of a resource, or if the language's toolchain is broken.
        if let Some(shortage) = outcome.shortage.filter(|_| has_crashed) {
            return Err(shortage.crash_error());
        }
        match judgement.verdict {
            Verdict::Je => return Err(Error::Machine(judgement.message)),
            Verdict::Re => worker.check_toolchain_of(program)?,
            _ => {}
        }
        let is_sanitized = program.language().is_some_and(|language| language.variant == BuildVariant::Sanitized);
        if judgement.verdict == Verdict::Re
            && is_sanitized
            && let Some(report) = sanitizer::read(&outcome.stderr, outcome.exit)
        {
            (judgement.message, judgement.cause) = (program.readable_stderr(report.summary.as_bytes()), report.cause);
            outcome.stderr = report.details.into();
        }

        let has_failed = !matches!(judgement.verdict, Verdict::Ac | Verdict::Skip);
        let keeps_texts = self.texts_kept == TextsKept::All || (self.texts_kept == TextsKept::OfFailures && has_failed);
        let texts =
            keeps_texts.then(|| self.texts(&output, program.readable_stderr(&outcome.stderr), &judgement.dialogue));
        let texts = texts.transpose()?;
        let mut evidence = None;
        if has_failed {
            let hint = self.hint(program, &judgement, &outcome)?;
            let pass_note = self.later_pass.map(|pass| format!("pass {}: ", pass.number));
            let thread_note = thread_exception.map(|exception| format!("a thread died of {}; ", exception.text));
            let prefix = pass_note.unwrap_or_default() + &thread_note.unwrap_or_default();
            judgement.message.insert_str(0, &prefix);
            if let Some(student_message) = &mut judgement.student_message {
                student_message.insert_str(0, &prefix);
            }
            evidence = Some(Box::new(FailureDetails {
                input: self.input.excerpt()?,
                input_file: None,
                difference: judgement.difference,
                dialogue: judgement.dialogue.split_off(judgement.dialogue.len().saturating_sub(LAST_LINES)),
                output: is_judged_by_checker.then(|| shown_output.as_ref().unwrap_or(&output).excerpt()).transpose()?,
                stderr: hints::shortened(&program.readable_stderr(&worker.without_scratch_folder(&outcome.stderr))),
                hint,
                near_miss: judgement.near_miss,
            }));
        }
        let Judgement { verdict, share, points, cause, message, student_message, .. } = judgement;
        let (name, usage) = (self.name.to_owned(), Some(outcome.usage));
        Ok((
            TestResult {
                name,
                verdict,
                share,
                points,
                usage,
                cause,
                message,
                student_message,
                evidence,
                texts,
                hint: None,
            },
            output,
        ))
    }

    /// Suggests the likeliest reason for a failure, where the verdict's message does not give it.
    fn hint(self, program: &Runnable, judgement: &Judgement, outcome: &Outcome) -> Result<Option<String>> {
        let (problem, verdict) = (&self.prepared.problem, judgement.verdict);
        let missing_resource = MissingResource::reported_in(&outcome.stderr).filter(|_| verdict == Verdict::Re);
        let missed_input_file = problem.run.files.input.is_some()
            && matches!(missing_resource, Some(MissingResource::File | MissingResource::Input));
        if judgement.cause == Cause::MissingOutputFile || missed_input_file {
            return Ok(Some(hints::for_named_files(&problem.run.files)));
        } else if missing_resource == Some(MissingResource::Module) && program.withheld_files.is_some() {
            // The strict sandbox kept some files out of the build, and the missing module may be one of them.
            return Ok(program.withheld_files.clone());
        }
        for (data, what) in [(self.input, "the input"), (self.answer, "the expected output")] {
            let start = files::read_range(&*data.shared()?, 0, BYTES_SEARCHED_FOR_HINTS).unwrap_or_default();
            if let Some(hint) = text::pasted_character_in_test(&start, what).filter(|_| !problem.data.binary) {
                return Ok(Some(hint));
            }
        }
        if verdict == Verdict::Wa && !problem.data.binary && judgement.difference.is_some() {
            let start = files::read_range(&*self.answer.shared()?, 0, BYTES_SEARCHED_FOR_HINTS).unwrap_or_default();
            if let Some(hint) = hints::for_code_page(&start) {
                return Ok(Some(hint));
            }
        }
        let writes_to_stdout = problem.output.interactor.is_none() && problem.run.files.output.is_none();
        let printed_nothing = verdict == Verdict::Wa
            && writes_to_stdout
            && outcome.output_size.0 == 0
            && Exception::of_dead_thread(outcome).is_none();
        let hint = judgement.hint.or(printed_nothing.then_some(hints::NOTHING_PRINTED));
        Ok(hint.or_else(|| hints::for_run(verdict, outcome, program.language())).map(str::to_owned))
    }

    /// Returns the command that runs a submission on this test.
    pub(super) fn command_of(self, program: &Runnable, run_limits: RunLimits) -> Command {
        let mut command = program.command_with(&self.options().args, run_limits.memory);
        self.options().files.iter().for_each(|folder| command.add_working_files_from(folder));
        command
    }

    /// Returns the number of the current pass, counting from 1.
    pub fn pass_number(&self) -> usize {
        self.later_pass.map_or(1, |pass| pass.number)
    }

    pub fn options(&self) -> &TestOptions {
        self.prepared.problem.options_of(self.name)
    }

    /// Runs the program, with the interactor if there is one, but does not check its output.
    pub fn run(self, worker: &mut Worker<'_>, program: &Runnable, run_limits: RunLimits) -> Result<Run> {
        let problem = &self.prepared.problem;
        if let Some(interactor) = &problem.output.interactor {
            return self.interact(worker, interactor, program, run_limits);
        }
        let FinishedRun { outcome, output } = worker.run(
            &self.command_of(program, run_limits),
            self.input,
            &problem.run.files,
            run_limits,
            self.cancel,
        )?;
        let missing_output = problem.run.files.output.as_ref().filter(|_| output.is_none()).map(|name| Judgement {
            cause: Cause::MissingOutputFile,
            ..Judgement::new(Verdict::Wa, format!("the file {} was not written", text::escape(name)))
        });
        let judgement = worker.fault_of(program, &outcome, run_limits).map(Judgement::from).or(missing_output);
        Ok(Run { outcome, output: self.prepared.as_printed(output)?, judgement, dialogue: Vec::new() })
    }
}
