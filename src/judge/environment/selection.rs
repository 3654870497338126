//! Implements `--only`, which selects the tests that a command works on.

use globset::GlobMatcher;

use super::{Environment, grouping};
use crate::base::{Diagnostic, Result, text};
use crate::judge::TextsKept;
use crate::model::{Problem, Test};

impl Environment<'_> {
    /// Keeps the tests that `--only` names, assigns them to their groups, and returns the problems that have any left.
    /// It reports each problem that had no tests to begin with, and fails if `--only` matches nothing.
    pub(super) fn select_tests(&self, mut problems: Vec<Problem>) -> Result<Vec<Problem>> {
        if self.options.texts_kept == TextsKept::None {
            problems.iter_mut().for_each(|problem| problem.unanswered.clear());
        }
        let is_empty = |problem: &Problem| problem.tests.is_empty() && problem.unanswered.is_empty();
        for problem in problems.iter().filter(|problem| is_empty(problem)) {
            let help = format!(
                "put pairs such as 1.in and 1.out in {}",
                crate::base::files::display_path(&problem.data.folder)
            );
            let error = match problem.check_supported() {
                Err(unsupported) => unsupported.into(),
                Ok(()) if problem.output.interactor.is_some() => Diagnostic::error("this problem has no tests")
                    .help("give the interactor an input with `grader add`"),
                Ok(()) => Diagnostic::error("this problem has no tests").help(format!("{help}, or use `grader add`")),
            };
            self.diagnostics.push(error.in_file(&problem.source));
        }
        let only: Vec<String> = self.options.only.iter().map(|pattern| text::decode_name(pattern.as_bytes())).collect();
        let names = text::list(
            problems.iter().flat_map(|problem| problem.tests.iter().chain(&problem.unanswered)).map(|test| &test.name),
        );
        if !only.is_empty() {
            // A name with `[` in it may not be a valid pattern, but it can still match a test literally.
            let globs: Vec<GlobMatcher> = only.iter().filter_map(|pattern| text::glob(pattern).ok()).collect();
            for problem in &mut problems {
                let is_left_out =
                    |test: &mut Test| !only.contains(&test.name) && !globs.iter().any(|glob| glob.is_match(&test.name));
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
        if problems.is_empty() && !names.is_empty() {
            return Err(Diagnostic::error(format!("no test matches --only {}", only.join(" ")))
                .help(format!("the tests are {names}"))
                .into());
        }
        problems.into_iter().filter_map(|problem| grouping::assign_tests(self, problem).transpose()).collect()
    }
}
