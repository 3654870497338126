//! Makes loaded problems ready for a command that works on their tests.

use std::sync::Arc;

use super::{Environment, time_limit};
use crate::base::{Diagnostic, Result};
use crate::judge::PreparedProblem;
use crate::model::Problem;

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
            let mut prepared = match purpose {
                Purpose::CheckSolutions => PreparedProblem::validating(problem),
                Purpose::JudgeSubmissions | Purpose::MaintainTests => PreparedProblem::new(problem),
            };
            prepared.texts_kept = self.options.texts_kept;
            prepared
        };
        Ok(self.select_tests(problems)?.into_iter().map(prepare).map(Arc::new).collect())
    }
}
