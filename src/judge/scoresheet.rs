//! One submission's results as they come in, in any order. What it ends with is what judging the
//! tests one by one would have given.

use crate::model::{Problem, SubmissionResult, TestResult, Verdict};

const FULL_SCORE: f64 = 100.0;

pub struct Scoresheet<'a> {
    problem: &'a Problem,
    stop_at_failure: bool,
    results: Vec<Option<TestResult>>,
    first_failure: usize,
}

impl<'a> Scoresheet<'a> {
    pub fn new(problem: &'a Problem, stop_at_failure: bool) -> Self {
        Self { problem, stop_at_failure, results: vec![None; problem.tests.len()], first_failure: usize::MAX }
    }

    /// Whether no earlier failure has made this test pointless.
    pub fn needs(&self, index: usize) -> bool {
        !self.stop_at_failure || index <= self.first_failure
    }

    pub fn record(&mut self, index: usize, result: TestResult) {
        if result.verdict != Verdict::Ac {
            self.first_failure = self.first_failure.min(index);
        }
        self.results[index] = Some(result);
    }

    /// Fills in the tests, the verdict and the score.
    pub fn close(mut self, result: &mut SubmissionResult) {
        let recorded = std::mem::take(&mut self.results).into_iter().zip(&self.problem.tests).enumerate();
        let skipped = |name: &str| TestResult::not_run(name, Verdict::Skip, String::new());
        result.tests = recorded
            .map(|(index, (found, test))| found.filter(|_| self.needs(index)).unwrap_or_else(|| skipped(&test.name)))
            .collect();
        if let Some(failure) = result.tests.get(self.first_failure) {
            (result.verdict, result.message) = (failure.verdict, failure.message.clone());
        }
        result.max_score = FULL_SCORE;
        result.score = FULL_SCORE * result.tests.iter().map(|test| test.share).reduce(f64::min).unwrap_or(0.0);
    }
}
