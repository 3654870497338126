//! Collects one submission's test results, which may arrive in any order, and scores them as if the tests had been
//! judged one by one. A "group" is a subtask, and a test can be in several.

use crate::model::{GroupResult, Problem, Scoring, SubmissionResult, TestResult, Verdict};

/// The result after which the remaining tests of a group are skipped. Tests in no group are treated as one group.
#[derive(Clone, Copy)]
pub enum SkipAfter {
    Failure,
    Timeout,
    Never,
}

pub struct Scoresheet<'a> {
    problem: &'a Problem,
    skip_after: SkipAfter,
    results: Vec<Option<TestResult>>,
    /// For each group, the index of the earliest test that has stopped it, or `usize::MAX` if none has.
    group_stopped_at: Vec<usize>,
    /// The same for the tests that are in no group.
    ungrouped_stopped_at: usize,
}

impl<'a> Scoresheet<'a> {
    pub fn new(problem: &'a Problem, skip_after: SkipAfter) -> Self {
        Self {
            problem,
            skip_after,
            results: vec![None; problem.tests.len()],
            group_stopped_at: vec![usize::MAX; problem.groups.len()],
            ungrouped_stopped_at: usize::MAX,
        }
    }

    /// Whether the test still counts, which it does unless earlier tests have stopped all of its groups.
    pub fn needs(&self, index: usize) -> bool {
        let groups = &self.problem.tests[index].groups;
        groups.iter().any(|&group| index <= self.group_stopped_at[group])
            || (groups.is_empty() && index <= self.ungrouped_stopped_at)
    }

    pub fn awaits(&self, index: usize) -> bool {
        self.results[index].is_none() && self.needs(index)
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.problem, self.skip_after);
    }

    /// Stores a test's result, and stops the groups whose later tests it makes unnecessary.
    pub fn record(&mut self, index: usize, result: TestResult) {
        let stops_group = match self.skip_after {
            // A partial score does not stop the group, because a later test can still lower it.
            SkipAfter::Failure => !passes(result.verdict),
            SkipAfter::Timeout => result.verdict == Verdict::Tle,
            SkipAfter::Never => false,
        };
        if stops_group {
            let failed_groups = &self.problem.tests[index].groups;
            for (number, group) in self.problem.groups.iter().enumerate() {
                // A group that is scored by the mean can still earn points after one of its own tests has failed.
                let has_failed = failed_groups.contains(&number) && group.scoring != Scoring::Mean;
                let dependency_has_failed = failed_groups.iter().any(|failed| group.depends.contains(failed));
                if has_failed || dependency_has_failed {
                    self.group_stopped_at[number] = self.group_stopped_at[number].min(index);
                }
            }
            if failed_groups.is_empty() {
                self.ungrouped_stopped_at = self.ungrouped_stopped_at.min(index);
            }
        }
        self.results[index] = Some(result);
    }

    /// Fills in the tests, the groups, the verdict and the score.
    pub fn finish(mut self, result: &mut SubmissionResult) {
        let recorded = std::mem::take(&mut self.results).into_iter().enumerate();
        // A result is dropped if judging in order would have skipped its test.
        let counted: Vec<Option<TestResult>> =
            recorded.map(|(index, found)| found.filter(|_| self.needs(index))).collect();
        if let Some(failure) = counted.iter().flatten().find(|test| test.verdict != Verdict::Ac) {
            (result.verdict, result.message) = (failure.verdict, failure.message.clone());
        }
        if counted.is_empty() && result.verdict == Verdict::Ac {
            (result.verdict, result.message) = (Verdict::Skip, "no test has an answer".to_owned());
        }
        let skipped = |name: &str| TestResult::not_run(name, Verdict::Skip, String::new());
        let with_tests = counted.into_iter().zip(&self.problem.tests);
        result.tests = with_tests.map(|(found, test)| found.unwrap_or_else(|| skipped(&test.name))).collect();
        result.groups = (0..self.problem.groups.len()).map(|group| self.group_result(group, &result.tests)).collect();
        result.score = match result.groups.as_slice() {
            [] => result.max_score * least_share(result.tests.iter()),
            groups => groups.iter().map(|group| group.score).sum(),
        };
    }

    /// The tests of the groups that it depends on count too.
    fn group_result(&self, number: usize, results: &[TestResult]) -> GroupResult {
        let group = &self.problem.groups[number];
        let counts = |member: &usize| *member == number || group.depends.contains(member);
        let with_tests = || results.iter().zip(&self.problem.tests);
        let tests =
            || with_tests().filter(|(_, test)| self.problem.counts_for_group(test, number)).map(|(result, _)| result);
        // A group earns nothing if `--only` has left out some of the tests that count for it.
        let is_partial =
            self.problem.groups.iter().enumerate().any(|(member, group)| group.is_partial && counts(&member));
        let failure = tests().map(|test| test.verdict).find(|&verdict| verdict != Verdict::Ac);
        let own_tests = || with_tests().filter(|(_, test)| test.groups.contains(&number)).map(|(result, _)| result);
        let weight = |result: &TestResult| self.problem.options_of(&result.name).weight.unwrap_or(1.0);
        let mean = || {
            own_tests().map(|result| result.share * weight(result)).sum::<f64>()
                / own_tests().map(weight).sum::<f64>().max(f64::MIN_POSITIVE)
        };
        let mut dependency_tests =
            with_tests().filter(|(_, test)| test.groups.iter().any(|member| group.depends.contains(member)));
        let share = match group.scoring {
            Scoring::Least => least_share(tests()),
            Scoring::Mean if dependency_tests.all(|(result, _)| passes(result.verdict)) => mean(),
            Scoring::MeanIfAllPass if tests().all(|result| passes(result.verdict)) => mean(),
            Scoring::Mean | Scoring::MeanIfAllPass => 0.0,
        };
        GroupResult {
            name: group.name.clone(),
            verdict: failure.unwrap_or(if is_partial { Verdict::Skip } else { Verdict::Ac }),
            score: if is_partial { 0.0 } else { group.points * share },
            max_score: group.points,
        }
    }
}

fn passes(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Ac | Verdict::Pa)
}

fn least_share<'a>(tests: impl Iterator<Item = &'a TestResult>) -> f64 {
    tests.map(|test| test.share).reduce(f64::min).unwrap_or(0.0)
}
