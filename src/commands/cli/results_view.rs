//! The reporter that shows the results of `run` and `test` to people, as they come.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use super::Console;
use super::rerun::{rerun_command, saving_stress_command, why_command};
use crate::base::{Diagnostics, sync};
use crate::compile;
use crate::events::{Event, Reporter};
use crate::judge::schedule::Submission;
use crate::model::{SubmissionResult, Verdict};
use crate::report::terminal::{self, Page};

pub struct ResultsView<'a> {
    console: &'a Console<'a>,
    submissions: &'a [Submission],
    layout: Layout<'a>,
    /// The flags that a command must repeat to get the same verdict.
    rerun_flags: Vec<String>,
    /// The problem, submission and name of each test that `--watch` has shown ahead of the others.
    retried: Mutex<HashSet<[String; 3]>>,
}

pub enum Layout<'a> {
    /// A line for each result, and details only where it is not as expected.
    Run { shows_every_result: bool },
    /// Every result in full. `problem` is the value of `-p`.
    Test { shows_whole_tests: bool, problem: Option<&'a Path> },
}

impl Reporter for ResultsView<'_> {
    fn report(&self, event: Event<'_>) {
        match event {
            Event::TestEnd { problem, submission, retried: true, test } => {
                sync::lock(&self.retried).insert([problem, submission, &test.name].map(str::to_owned));
                self.console.show(|page| {
                    terminal::retried_test(page, (self.submissions.len() > 1).then_some(submission), test);
                    if test.verdict != Verdict::Ac {
                        terminal::failed_test(page, test, self.console.args.verbose);
                    }
                    page.blank();
                });
            }
            Event::Result { index, result } => self.console.show(|page| match self.layout {
                Layout::Run { shows_every_result } => self.for_run(page, index, result, shows_every_result),
                Layout::Test { shows_whole_tests, problem } => {
                    self.for_test(page, index, result, shows_whole_tests, problem)
                }
            }),
            _ => {}
        }
        self.console.report(event);
    }

    fn diagnostics(&self) -> &Diagnostics {
        self.console.diagnostics
    }
}

impl<'a> ResultsView<'a> {
    pub fn new(
        console: &'a Console<'a>,
        submissions: &'a [Submission],
        layout: Layout<'a>,
        rerun_flags: Vec<String>,
    ) -> Self {
        Self { console, submissions, layout, rerun_flags, retried: Mutex::default() }
    }

    fn has_shown_the_failure(&self, result: &SubmissionResult) -> bool {
        let failed = result.test_to_show().filter(|_| result.objection.is_some());
        failed.is_some_and(|test| {
            sync::lock(&self.retried).contains(&[&result.problem, &result.submission, &test.name].map(String::clone))
        })
    }

    fn failure(&self, page: &mut Page, submission: &Submission, result: &SubmissionResult, problem: Option<&Path>) {
        let command = |test: &str| Some(rerun_command(submission, problem, &self.rerun_flags, test));
        terminal::failure(page, result, self.console.args.verbose, &command);
    }

    fn for_run(&self, page: &mut Page, index: usize, result: &SubmissionResult, shows_every_result: bool) {
        let submission = &self.submissions[index];
        if shows_every_result || result.objection.is_some() {
            terminal::result_line(page, result);
        }
        if self.console.args.verbose {
            terminal::test_rows(page, result, true);
        }
        if result.objection.is_some() && !self.has_shown_the_failure(result) {
            self.failure(page, submission, result, Some(&submission.prepared.problem.folder));
            let search = saving_stress_command(submission, &self.rerun_flags);
            if let Some(command) = search.filter(|_| result.verdict == Verdict::Ac) {
                let hint = format!("no test catches it; this looks for one, and adds it:\n{command}");
                page.labelled_in_full("hint", &hint);
            }
            page.blank();
        }
    }

    fn for_test(
        &self,
        page: &mut Page,
        index: usize,
        result: &SubmissionResult,
        shows_whole_tests: bool,
        problem: Option<&Path>,
    ) {
        let submission @ Submission { prepared, program, .. } = &self.submissions[index];
        let quiet = self.console.args.quiet;
        if index > 0 && !quiet {
            page.blank();
        }
        if !quiet || result.verdict != Verdict::Ac || self.submissions.len() > 1 {
            let language = compile::language_of(program, &prepared.problem.run.profile).ok().flatten();
            terminal::heading(page, &prepared.problem, program, language.as_deref());
        }
        let whole_tests = result.tests.iter().filter(|_| shows_whole_tests);
        whole_tests.chain(&result.unanswered).for_each(|test| terminal::whole_test(page, test));
        if !self.has_shown_the_failure(result) && (!shows_whole_tests || result.verdict == Verdict::Ce) {
            self.failure(page, submission, result, problem);
            let has_a_faulty_line = matches!(result.verdict, Verdict::Wa | Verdict::Re | Verdict::Tle) && !quiet;
            if let Some(command) = why_command(submission, problem, &self.rerun_flags).filter(|_| has_a_faulty_line) {
                page.labelled_in_full("next", &command);
            }
        } else if let Some(diagnosis) = &result.diagnosis {
            terminal::diagnosis(page, diagnosis);
        }
        if !quiet && !shows_whole_tests {
            terminal::test_rows(page, result, self.console.args.verbose);
        }
        terminal::summary(page, result);
    }
}
