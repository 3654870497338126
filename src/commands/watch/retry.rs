//! Under `--watch`, this module judges each submission's previously failed test before its other tests, for quick
//! feedback. The verdict is still that of the first failing test in the usual order.

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::compile::Build;
use crate::judge::schedule::{self, KnownResults, Submission};
use crate::judge::{self, Engine};
use crate::model::{Event, TestResult};

/// This maps a submission's index to the index and the result of the test that was judged first.
#[derive(Default)]
pub struct Retried(pub BTreeMap<usize, (usize, TestResult)>);

impl Retried {
    /// Judges the test that `test_of` names for each submission. Errors are ignored here, because they occur again in
    /// the full run and are reported then.
    pub fn judge(
        engine: &Engine<'_>,
        submissions: &[Submission],
        test_of: impl Fn(&Submission) -> Option<String>,
        on_event: &mut dyn FnMut(Event<'_>),
    ) -> Result<Self> {
        let indices_of = |(index, submission): (usize, &Submission)| {
            let name = test_of(submission)?;
            Some((index, submission.prepared.problem.tests.iter().position(|test| test.name == name)?))
        };
        let to_retry: Vec<(usize, usize)> = submissions.iter().enumerate().filter_map(indices_of).collect();
        let results = schedule::map(engine, &to_retry, "what failed last time", on_event, |worker, &(index, test)| {
            let Submission { prepared, program, belongs_to_problem, .. } = &submissions[index];
            let Ok(Build::Ready(built)) = worker.build(program, &prepared.problem.run.profile, *belongs_to_problem)
            else {
                return None;
            };
            let limits = prepared.problem.limits_for(built.language());
            Some((index, (test, judge::judge_test(worker, prepared, test, &built, limits, &engine.cancel).ok()?)))
        })?;
        Ok(Self(results.into_iter().flatten().collect()))
    }
}

/// The scheduler reuses these results, so that the tests are not run a second time.
impl KnownResults for Retried {
    fn recall_tests(&self, submission: usize) -> Vec<(usize, TestResult)> {
        self.0.get(&submission).cloned().into_iter().collect()
    }
}
