//! Judging one program on one input.

use super::engine::Ran;
use super::finding::{Finding, NextPass};
use super::ruling::Allowance;
use super::{Bench, Data, Worker, file_io, sanitizer, symptoms};
use crate::cancel::Cancel;
use crate::compile::Runnable;
use crate::error::{Error, Result};
use crate::exec::{Exit, Outcome};
use crate::model::{Evidence, Limits, TestOptions, TestResult, Variant, Verdict};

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
    bench.build_referees(worker)?;
    let (input, answer) = (bench.input(worker, index)?, bench.answer(worker, index)?);
    let (mut result, _) = Case::new(bench, &test.name, &input, &answer, cancel).judge(worker, program, limits)?;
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
        match finding.verdict {
            Verdict::Je => return Err(Error::Machine(finding.message)),
            Verdict::Re => worker.vouch_for(program)?,
            _ => {}
        }
        let language = program.language().filter(|_| finding.verdict == Verdict::Re);
        if let Some(report) = language
            .filter(|language| language.variant == Variant::Sanitized)
            .and_then(|_| sanitizer::read(&outcome.stderr))
        {
            (finding.message, outcome.stderr) =
                (program.readable_stderr(report.summary.as_bytes()), report.details.into());
        } else if language.is_some_and(|language| language.variant == Variant::Plain && !language.sanitize.is_empty())
            && matches!(outcome.exit, Exit::Signal(_))
        {
            finding.hint = finding.hint.or(symptoms::hint(finding.verdict, &outcome)).or(Some(sanitizer::SUGGESTION));
        }
        let mut evidence = None;
        if finding.verdict != Verdict::Ac {
            if let Some(pass) = self.later {
                finding.message = format!("pass {}: {}", pass.number, finding.message);
            }
            let prints_its_answer = problem.interactor.is_none() && problem.files.output.is_none();
            let silence = (finding.verdict == Verdict::Wa && prints_its_answer && outcome.output_size.0 == 0)
                .then_some(symptoms::NOTHING_PRINTED);
            let hint = file_io::hint(&problem.files, &finding, &outcome).or_else(|| {
                finding.hint.or(silence).or_else(|| symptoms::hint(finding.verdict, &outcome)).map(str::to_owned)
            });
            evidence = Some(Box::new(Evidence {
                input: self.input.excerpt()?,
                input_file: None,
                difference: finding.difference,
                dialogue: finding.dialogue,
                output: was_checked.then(|| output.excerpt()).transpose()?,
                stderr: symptoms::shortened(&program.readable_stderr(&outcome.stderr)),
                hint,
            }));
        }
        let Finding { verdict, share, message, .. } = finding;
        Ok((
            TestResult { name: self.name.to_owned(), verdict, share, usage: Some(outcome.usage), message, evidence },
            output,
        ))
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
        let Ran { outcome, output } = worker.run(
            &program.command_with(&self.options().args, allowance.memory),
            self.input,
            &problem.files,
            allowance,
            self.cancel,
        )?;
        let unwritten =
            problem.files.output.as_ref().filter(|_| output.is_none()).map(|name| {
                Finding::new(Verdict::Wa, format!("the file {} was not written", crate::text::escape(name)))
            });
        let finding = allowance.fault(&outcome, program.language()).map(Finding::from).or(unwritten);
        Ok(Run { outcome, output: output.map_or_else(Data::nothing, Data::Memory), finding })
    }
}
