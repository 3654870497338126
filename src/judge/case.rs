//! Judges one program on one input.
//!
//! In a multi-pass problem, the checker or the interactor can ask for the program to be run again on a new input. Each
//! run is a "pass", and the result of the last one counts.

use super::classify::RunLimits;
use super::dialogue::LAST_LINES;
use super::exception::Exception;
use super::judgement::{Judgement, NextPass};
use super::warm::Order;
use super::{PreparedProblem, TestData, Worker, file_io, hints, sanitizer, source_hints};
use crate::base::text::Excerpt;
use crate::base::{Cancel, Context, Diagnostic, Error, Result, files, text};
use crate::compile::Runnable;
use crate::exec::{Command, Outcome, SandboxLevel};
use crate::model::{
    Cause, FailureDetails, Limits, NearMiss, Test, TestOptions, TestResult, TestTexts, TranscriptLine, Verdict,
};

/// At most this much of each text is kept.
const MAX_TEXT_BYTES: usize = 32 * 1024;

/// The runs whose input, output and answer are kept, so that their tests can be shown whole.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum TextsKept {
    #[default]
    None,
    OfFailures,
    All,
}

/// A result together with the program's output.
type Judged = (TestResult, TestData);

/// One input with its answer, on which a program can be judged. It need not be one of the problem's tests.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub prepared: &'a PreparedProblem,
    pub name: &'a str,
    pub input: &'a TestData,
    pub answer: &'a TestData,
    pub cancel: &'a Cancel,
    /// `None` during the first pass, which is the only one in most problems.
    pub later_pass: Option<&'a NextPass>,
    pub texts_kept: TextsKept,
    /// Whether the program's time may decide a verdict. The reference's does not.
    pub is_timed: bool,
}

/// A finished run of the program, whose output has not been checked yet.
pub struct Run {
    pub outcome: Outcome,
    pub output: TestData,
    /// Set if a limit, a crash, a missing output file or an interactor has already decided the verdict.
    pub judgement: Option<Judgement>,
    /// What was said to an interactor that has left the verdict to the checker.
    pub dialogue: Vec<TranscriptLine>,
}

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
    let saved = test.input_file.clone().filter(|_| test.recipe.is_none()).map_or_else(|| input.clone(), TestData::File);
    let mut result = case.judge_either_form(worker, program, limits, &saved)?;
    if result.verdict == Verdict::Tle && prepared.problem.run.is_time_guessed {
        let error = Diagnostic::error("the verdict depends on the time limit, which could not be derived here");
        return Err(error.in_file(&prepared.problem.source).help("set one with -t").into());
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

/// Runs the program on one of `Problem::unanswered`. Its output is not checked, so a normal end gives SKIP.
pub fn run_unanswered(
    worker: &mut Worker<'_>,
    prepared: &PreparedProblem,
    test: &Test,
    program: &Runnable,
) -> Result<TestResult> {
    let (limits, cancel) = (prepared.problem.limits_for(program.language()), &worker.engine.cancel);
    let saved_input = prepared.raw_input(worker, test)?;
    let input = prepared.cleaned_input(worker, &saved_input)?;
    let no_answer = TestData::empty();
    let case = Case { texts_kept: TextsKept::All, ..Case::new(prepared, &test.name, &input, &no_answer, cancel) };
    let run = case.run(worker, program, RunLimits::new(limits, Some(Default::default())))?;
    let not_judged = || Judgement::new(Verdict::Skip, "there is no answer to compare with".to_owned());
    let run = Run { judgement: Some(run.judgement.unwrap_or_else(not_judged)), ..run };
    let (mut result, _) = case.judge_run(worker, program, limits, run)?;
    result.texts.iter_mut().for_each(|texts| texts.expected = None);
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
        Self { prepared, name, input, answer, cancel, later_pass: None, texts_kept: TextsKept::None, is_timed: true }
    }

    pub fn judge(self, worker: &mut Worker<'_>, program: &Runnable, limits: Limits) -> Result<Judged> {
        let run = self.run(worker, program, RunLimits::new(limits, Some(self.answer.size()?)))?;
        self.judge_run(worker, program, limits, run)
    }

    /// Judges the program on the input, which is clean text. If it fails, it gets the bytes that were `saved` too,
    /// since the answer may depend on a line end that cleaning has added or removed. An input in a code page is also
    /// tried as UTF-8, which is all that most languages read.
    pub(super) fn judge_either_form(
        self,
        worker: &mut Worker<'_>,
        program: &Runnable,
        limits: Limits,
        saved: &TestData,
    ) -> Result<TestResult> {
        let (result, _) = self.judge(worker, program, limits)?;
        let problem = &self.prepared.problem;
        let may_be_due_to_the_form = matches!(result.verdict, Verdict::Wa | Verdict::Pe | Verdict::Pa | Verdict::Re);
        if !may_be_due_to_the_form || problem.output.interactor.is_some() || problem.data.binary {
            return Ok(result);
        }
        let decoded = self.input.decoded()?;
        for input in Some(saved).filter(|saved| saved.path() != self.input.path()).into_iter().chain(&decoded) {
            match (Case { input, ..self }).judge(worker, program, limits) {
                Ok((other, _)) if other.verdict == Verdict::Ac => return Ok(other),
                // A checker may fail on an input that is not clean.
                Ok(_) | Err(Error::Invalid(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(result)
    }

    /// Checks the output if there is no verdict yet, runs any further passes, and collects the details of a failure.
    pub fn judge_run(self, worker: &mut Worker<'_>, program: &Runnable, limits: Limits, run: Run) -> Result<Judged> {
        let run = self.excuse_bad_ending(worker, program, run)?;
        if !self.prepared.problem.output.ignores_prompts || run.judgement.is_some() {
            return self.result_of(worker, program, limits, run);
        }
        let [answer, output] = self.without_prompts(worker, program, &run.output)?;
        Case { answer: &answer, ..self }.result_of(worker, program, limits, Run { output, ..run })
    }

    fn result_of(self, worker: &mut Worker<'_>, program: &Runnable, limits: Limits, run: Run) -> Result<Judged> {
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
        let shown_output = match judgement.verdict {
            Verdict::Ac => None,
            _ => worker.output_without_cache_paths(program, &output)?,
        };
        if let Some(shown) = shown_output.as_ref().filter(|_| is_output_checked) {
            self.describe_again(worker, shown, &mut judgement);
        }
        if judgement.difference.is_some() && !problem.output.ignores_prompts && !problem.data.binary {
            judgement.near_miss = self.near_miss_by_prompts(program, &output).or(judgement.near_miss);
        }
        if let Some(next) = &judgement.next_pass {
            let (mut result, output) =
                Case { input: &next.input, later_pass: Some(next), ..self }.judge(worker, program, limits)?;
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
            Verdict::Re => {
                worker.check_toolchain_of(program)?;
                self.check_harness(worker, program)?;
            }
            _ => {}
        }
        if judgement.verdict == Verdict::Re
            && let Some(report) = sanitizer::read(program, &outcome)
        {
            (judgement.message, judgement.cause) = (report.summary, report.cause);
            outcome.stderr = report.details.into();
        }

        let has_failed = !matches!(judgement.verdict, Verdict::Ac | Verdict::Skip);
        let keeps_texts = self.texts_kept == TextsKept::All || (self.texts_kept == TextsKept::OfFailures && has_failed);
        let shown_output = shown_output.as_ref().unwrap_or(&output);
        let stderr = || program.readable_stderr(&worker.without_scratch_folder(&outcome.stderr));
        let texts = keeps_texts.then(|| self.texts(shown_output, stderr(), &judgement.dialogue)).transpose()?;
        let mut evidence = None;
        if has_failed {
            let of_source = self.hint_from_source(worker, program, &judgement, &outcome);
            // A near miss is only a likeness, and would distract from a known cause.
            judgement.near_miss =
                judgement.near_miss.filter(|it| of_source.is_none() || matches!(it, NearMiss::Ending { .. }));
            let hint = of_source.map_or_else(|| self.hint(program, &judgement, &outcome), |hint| Ok(Some(hint)))?;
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
                output: is_judged_by_checker.then(|| shown_output.excerpt()).transpose()?,
                stderr: hints::shortened(&stderr()),
                is_hint_for_students: matches!(hint, Some(hints::Hint::ForAnyone(_))),
                hint: hint.map(hints::Hint::into_text),
                near_miss: judgement.near_miss,
            }));
        }
        let Judgement { verdict, share, points, cause, message, student_message, .. } = judgement;
        let usage = Some(outcome.usage);
        let bare = TestResult::not_run(self.name, verdict, message);
        Ok((TestResult { share, points, usage, cause, student_message, evidence, texts, ..bare }, output))
    }

    fn texts(self, output: &TestData, stderr: String, dialogue: &[TranscriptLine]) -> Result<Box<TestTexts>> {
        let start_of = |data: &TestData| Excerpt::of_start(&*data.shared()?, MAX_TEXT_BYTES).trying_to("read a test");
        let rules = &self.prepared.problem.output;
        let shows_answer = rules.answers_are_outputs && rules.interactor.is_none();
        Ok(Box::new(TestTexts {
            input: start_of(self.input)?,
            output: start_of(output)?,
            expected: shows_answer.then(|| start_of(self.answer)).transpose()?,
            stderr,
            dialogue: rules.interactor.is_some().then(|| dialogue.to_vec()),
        }))
    }

    /// Fails if the code that the problem adds to each submission starts processes, and the sandbox forbids that.
    fn check_harness(self, worker: &Worker<'_>, program: &Runnable) -> Result<()> {
        let problem = &self.prepared.problem;
        let language = program.language().filter(|_| worker.engine.sandbox.level == SandboxLevel::Strict);
        let folder = language.and_then(|language| problem.run.profile.additions.folder_for(language));
        let driver = language.and_then(|language| problem.run.profile.additions.driver_for(language));
        let mut added = folder.into_iter().flat_map(files::files_in).chain(driver.map(|it| it.file.clone()));
        let Some(file) = added.find(|file| source_hints::starts_processes(file)) else { return Ok(()) };
        let error = Diagnostic::error("this code of the problem starts processes, which the strict sandbox forbids");
        Err(error.in_file(file).help("pass --sandbox guard").into())
    }

    pub(super) fn command_of(self, program: &Runnable, run_limits: RunLimits) -> Command {
        let mut command = program.command_with(&self.options().args, run_limits.memory);
        self.options().files.iter().for_each(|folder| command.add_working_files_from(folder));
        command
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
        let command = self.command_of(program, run_limits);
        let files = file_io::as_spelled_by(&problem.run.files, program);
        let order = Order {
            program,
            profile: &problem.run.helper_profile,
            limits: run_limits,
            is_timed: self.is_timed,
            may_be_random: false,
            cancel: self.cancel,
        };
        let (outcome, output) = worker.run_program(order, &command, self.input, &files)?;
        let missing_output = problem.run.files.output.as_ref().filter(|_| output.is_none()).map(|name| Judgement {
            cause: Cause::MissingOutputFile,
            ..Judgement::new(Verdict::Wa, format!("the file {} was not written", text::escape(name)))
        });
        let judgement = worker.fault_of(program, &outcome, run_limits).or(missing_output);
        Ok(Run { outcome, output: self.prepared.as_printed(output)?, judgement, dialogue: Vec::new() })
    }
}
