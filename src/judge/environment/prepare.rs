//! Makes loaded problems ready for a command that works on their tests.

use std::sync::Arc;

use globset::GlobMatcher;

use super::{Environment, grouping, time_limit};
use crate::base::{Diagnostic, Result, files, text};
use crate::judge::{PreparedProblem, TextsKept};
use crate::model::{Problem, Test};

/// What a command is going to do with a problem's tests.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It judges users' submissions, and trusts the inputs to be valid.
    JudgeSubmissions,
    /// It judges the problem's own solutions, and validates each input first.
    CheckSolutions,
    /// It validates or rewrites the tests, and so has no use for a time limit that would have to be derived.
    MaintainTests,
}

impl Environment<'_> {
    /// Keeps the tests that `--only` names, and assigns them to their groups. A problem that is left with no tests is
    /// not returned, and nor is one with tests that cannot be judged. If the purpose needs a time limit and a problem
    /// states none, it is first derived by timing the solutions.
    pub fn prepare(&self, mut problems: Vec<Problem>, purpose: Purpose) -> Result<Vec<Arc<PreparedProblem>>> {
        let unused = problems.iter().flat_map(|problem| problem.data.unused.clone());
        if purpose == Purpose::MaintainTests {
            self.diagnostics.extend(unused.map(Diagnostic::into_warning));
        } else {
            self.diagnostics.extend(unused);
            problems.retain(|problem| problem.data.unused.is_empty());
            let timed = problems.into_iter().map(|problem| time_limit::derive_time_limit(self, problem));
            problems = timed.collect::<Result<_>>()?;
        }
        let prepare = |problem: Problem| {
            let mut prepared = PreparedProblem::new(problem);
            prepared.validating = purpose == Purpose::CheckSolutions;
            prepared.texts_kept = self.options.texts_kept;
            Arc::new(prepared)
        };
        Ok(self.select_tests(problems)?.into_iter().map(prepare).collect())
    }

    /// Keeps the tests that `--only` names, assigns them to their groups, and returns the problems that have any left.
    /// It reports each problem that had no tests to begin with, and fails if an `--only` matches nothing.
    fn select_tests(&self, mut problems: Vec<Problem>) -> Result<Vec<Problem>> {
        if self.options.texts_kept == TextsKept::None {
            problems.iter_mut().for_each(|problem| problem.unanswered.clear());
        }
        let is_empty = |problem: &Problem| problem.tests.is_empty() && problem.unanswered.is_empty();
        for problem in problems.iter().filter(|problem| is_empty(problem)) {
            let folder = files::display_path(&problem.data.folder);
            let help = match problem.output.interactor {
                Some(_) => "give the interactor an input with `grader add`".to_owned(),
                None => format!("put pairs such as 1.in and 1.out in {folder}, or use `grader add`"),
            };
            let error = match problem.check_supported() {
                Err(unsupported) => unsupported.into(),
                Ok(()) => Diagnostic::error("this problem has no tests").help(help),
            };
            self.diagnostics.push(error.in_file(&problem.source));
        }
        let only: Vec<String> = self.options.only.iter().map(|pattern| text::decode_name(pattern.as_bytes())).collect();
        let patterns: Vec<_> = only.iter().map(|pattern| (pattern, text::glob(pattern).ok())).collect();
        // A name with `[` in it may not be a valid pattern, but it can still match a test literally.
        let matches = |(pattern, glob): &(&String, Option<GlobMatcher>), test: &Test| {
            test.name == **pattern || glob.as_ref().is_some_and(|glob| glob.is_match(&test.name))
        };
        let tests = || problems.iter().flat_map(|problem| problem.tests.iter().chain(&problem.unanswered));
        let unmatched = patterns.iter().find(|pattern| !tests().any(|test| matches(pattern, test)));
        if let Some((pattern, _)) = unmatched.filter(|_| tests().next().is_some()) {
            let help = format!("the tests are {}", text::list(tests().map(|test| &test.name)));
            return Err(Diagnostic::error(format!("no test matches --only {pattern}")).help(help).into());
        }
        if !only.is_empty() {
            for problem in &mut problems {
                let is_left_out = |test: &mut Test| !patterns.iter().any(|pattern| matches(pattern, test));
                problem.unanswered.retain_mut(|test| !is_left_out(test));
                for test in problem.tests.extract_if(.., is_left_out) {
                    debug!("the test {} is left out, because no --only matches it", test.name);
                    // A group that is defined by constraints has no tests yet, and might have had this one.
                    for (index, group) in problem.groups.iter_mut().enumerate() {
                        group.is_partial |= group.selects_by_constraints || test.groups.contains(&index);
                    }
                    problem.data.left_out.push(test);
                }
            }
        }
        problems.retain(|problem| !is_empty(problem));
        problems.into_iter().filter_map(|problem| grouping::assign_tests(self, problem).transpose()).collect()
    }
}
