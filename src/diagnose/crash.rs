//! Finds the line in which a program crashes.

use std::sync::Arc;

use crate::base::Result;
use crate::compile::Runnable;
use crate::judge::{DiffTester, TestData, TrialResult, Worker, line_of_crash};
use crate::model::{Failure, Program, TestResult, Verdict};
use crate::search::sanitized_build;

/// Returns the line and the cause of the crash, or of what a sanitizer objects to in a run that does not crash.
pub fn crash_of(
    worker: &mut Worker<'_>,
    program: &Program,
    tester: &DiffTester<'_>,
    failure: &Failure,
) -> Result<Option<(usize, String)>> {
    let crash_in = |result: &TestResult| {
        let line = line_of_crash(&result.evidence.as_ref()?.stderr, &program.name())?;
        let cause = result.message.lines().next()?.split(&format!(" at {}:", program.name())).next()?;
        (result.verdict == Verdict::Re).then(|| (line, cause.to_owned()))
    };
    let sanitized: Option<Arc<Runnable>> = crash_in(&failure.result)
        .is_none()
        .then(|| sanitized_build(worker, program, &tester.prepared.problem))
        .flatten();
    let Some(sanitized) = sanitized.filter(|_| failure.result.verdict != Verdict::Tle) else {
        return Ok(crash_in(&failure.result));
    };
    let (input, cancel) = (TestData::of_bytes(&failure.input)?, &worker.engine.cancel);
    Ok(match tester.with_submission(sanitized).trial(worker, &failure.result.name, &input, None, cancel)? {
        TrialResult::Failed(failure) => crash_in(&failure.result),
        TrialResult::Passed { .. } => None,
    })
}
