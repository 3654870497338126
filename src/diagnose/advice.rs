//! Finds what to tell a beginner about a failed submission: warnings, the line of a crash, and their usual causes.
//!
//! A program could choose its line or its message by what it reads, and so spell out a hidden test. So a crash is
//! looked for on the tests that students see, and then on new inputs. Of a hidden test, only the verdict is used.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::crash_of;
use crate::base::{Result, text};
use crate::compile::{self, Build};
use crate::judge::{Answer, DiffTester, NEW_INPUT, PreparedProblem, TestData, TrialResult, Worker, cause_of_crash};
use crate::model::{Advice, Failure, Program, SubmissionResult, Verdict};
use crate::search::HiddenTests;

const TIME_FOR_A_CRASH: Duration = Duration::from_millis(1500);

pub struct Adviser<'a> {
    prepared: &'a PreparedProblem,
    reveals_tests: bool,
    new_inputs: OnceLock<Result<Vec<Vec<u8>>>>,
}

impl<'a> Adviser<'a> {
    pub fn new(prepared: &'a PreparedProblem, reveals_tests: bool) -> Self {
        Self { prepared, reveals_tests, new_inputs: OnceLock::new() }
    }

    pub fn advice(&self, worker: &mut Worker<'_>, program: &Program, result: &SubmissionResult) -> Result<Vec<Advice>> {
        let cause_only = |cause: &str| Advice { finding: None, usual_cause: Some(cause.to_owned()) };
        if result.verdict == Verdict::Ce {
            let of_driver =
                self.prepared.problem.driver_files().next().filter(|_| !result.message.contains(&program.name()));
            let of_driver = of_driver.map(|_| {
                "The teacher's program calls your code. Use the names and types that the assignment gives, \
                 and check whether it asks for `static` or `public`."
            });
            return Ok(Vec::from_iter(of_driver.or(compile::cause_of_error(&result.message)).map(cause_only)));
        } else if result.verdict == Verdict::Ac || result.lacks_a_verdict() {
            return Ok(Vec::new());
        }
        let Build::Ready(built) = worker.build(program, &self.prepared.problem.run.profile, false)? else {
            return Ok(Vec::new());
        };
        let of_warning = |warning: String| Advice {
            usual_cause: compile::cause_of_warning(&warning).map(str::to_owned),
            finding: Some(warning.rsplit_once(" [-W").map_or(&*warning, |(start, _)| start).to_owned()),
        };
        let mut advice: Vec<Advice> = built.warnings().into_iter().map(of_warning).collect();
        let gets = |verdict: &Verdict| result.tests.iter().any(|test| test.verdict == *verdict);
        if gets(&Verdict::Re) {
            advice.extend(self.crash(worker, program, &DiffTester::new(self.prepared, built, None), result)?);
        }
        advice.extend(
            [Verdict::Tle, Verdict::Ole, Verdict::Mle].into_iter().filter(gets).map(usual_cause).map(cause_only),
        );
        // A warning and the crash that it foretells may have one cause.
        for at in 1..advice.len() {
            let (earlier, own) = advice.split_at_mut(at);
            own[0].usual_cause.take_if(|cause| earlier.iter().any(|it| it.usual_cause.as_ref() == Some(cause)));
        }
        Ok(advice)
    }

    fn crash(
        &self,
        worker: &mut Worker<'_>,
        program: &Program,
        tester: &DiffTester<'_>,
        result: &SubmissionResult,
    ) -> Result<Option<Advice>> {
        let is_visible = |name: &str| self.reveals_tests || text::is_shown_to_students(name);
        let crashed = result.tests.iter().find(|test| test.verdict == Verdict::Re && is_visible(&test.name));
        let index =
            crashed.and_then(|crashed| self.prepared.problem.tests.iter().position(|it| it.name == crashed.name));
        let (failure, occasion) = match crashed.zip(index) {
            Some((crashed, index)) => {
                let input = self.prepared.input(worker, index)?;
                (crash_on(worker, tester, &crashed.name, &input)?, crashed.name.as_str())
            }
            None => (self.crash_on_a_new_input(worker, tester)?, "another input like the tests"),
        };
        let Some(failure) = failure else {
            return Ok(Some(Advice { finding: None, usual_cause: Some(usual_cause(Verdict::Re).to_owned()) }));
        };
        let (finding, message) = match crash_of(worker, program, tester, &failure)? {
            Some((line, message)) => {
                let message = message.split("; exit status").next().unwrap_or_default().to_owned();
                (Some(format!("{}:{line}: the program crashes here on {occasion}: {message}", program.name())), message)
            }
            None => (None, failure.result.message),
        };
        let usual_cause = cause_of_crash(&message).map(str::to_owned);
        Ok((finding.is_some() || usual_cause.is_some()).then_some(Advice { finding, usual_cause }))
    }

    fn crash_on_a_new_input(&self, worker: &mut Worker<'_>, tester: &DiffTester<'_>) -> Result<Option<Failure>> {
        let (prepared, cancel) = (self.prepared, &worker.engine.cancel);
        let inputs = self.new_inputs.get_or_init(|| HiddenTests::of(worker, prepared)?.other_inputs(worker));
        let started = Instant::now();
        for input in inputs.as_ref().map_err(Clone::clone)?.iter().take_while(|_| started.elapsed() < TIME_FOR_A_CRASH)
        {
            let data = TestData::of_bytes(input)?;
            let crash =
                worker.warm_unless_it_fails(|worker| crash_on(worker, tester, NEW_INPUT, &data), Option::is_none)?;
            if crash.is_some()
                && prepared.is_valid(worker, input)?
                && matches!(tester.answer(worker, NEW_INPUT, &data, cancel)?, Answer::Given(_) | Answer::NoReference)
            {
                return Ok(crash);
            }
        }
        Ok(None)
    }
}

fn crash_on(worker: &mut Worker<'_>, tester: &DiffTester<'_>, name: &str, input: &TestData) -> Result<Option<Failure>> {
    Ok(match tester.trial(worker, name, input, None, &worker.engine.cancel)? {
        TrialResult::Failed(failure) if failure.result.verdict == Verdict::Re => Some(*failure),
        _ => None,
    })
}

fn usual_cause(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Tle => {
            "The program does not end in time. Check that each loop's condition can become false, also at the end of \
             the input. If it can, the method is too slow."
        }
        Verdict::Ole => "The program prints far too much, most likely in a loop that never ends.",
        Verdict::Mle => {
            "The program uses too much memory. Look for a huge array, or a list or a recursion that never ends."
        }
        _ => {
            "A crash usually comes from an index outside its array, a division by zero, or reading more than there is. \
             Try the smallest and the largest inputs, with zeros and negative numbers."
        }
    }
}
