//! Under `--watch`, judges the test that a submission failed last time before its other tests, for quick feedback. The
//! verdict is still that of the first failing test in the usual order.

use std::collections::BTreeMap;

use super::WatchState;
use crate::base::Result;
use crate::compile::Build;
use crate::judge::schedule::{self, KnownResults, Submission};
use crate::judge::{self, Engine};
use crate::model::{TestResult, Verdict};

/// The index and the result of the test that was judged first, by a submission's index.
#[derive(Default)]
pub struct Retried(pub BTreeMap<usize, (usize, TestResult)>);

impl Retried {
    /// Errors are ignored here, because they occur again in the full run and are reported then.
    pub fn judge(engine: &Engine<'_>, submissions: &[Submission], watch_state: &WatchState<'_>) -> Result<Self> {
        let indices_of = |(index, submission): (usize, &Submission)| {
            let name =
                watch_state.failed_tests.get(&(submission.prepared.problem.id.clone(), submission.name.clone()))?;
            Some((index, submission.prepared.problem.tests.iter().position(|test| test.name == *name)?))
        };
        let to_retry: Vec<(usize, usize)> = submissions.iter().enumerate().filter_map(indices_of).collect();
        let results = schedule::map(engine, &to_retry, "what failed last time", |worker, &(index, test)| {
            let submission = &submissions[index];
            let Ok(Build::Ready(built)) = submission.build(worker) else { return None };
            let limits = submission.prepared.problem.limits_for(built.language());
            submission.report_test_start(engine, test);
            let result = judge::judge_test(worker, &submission.prepared, test, &built, limits, &engine.cancel);
            let name = &submission.prepared.problem.tests[test].name;
            let skipped = TestResult::not_run(name, Verdict::Skip, String::new());
            submission.report_test_end(engine, result.as_ref().unwrap_or(&skipped), result.is_ok());
            Some((index, (test, result.ok()?)))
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
