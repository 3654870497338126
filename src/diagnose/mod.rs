//! Looks for the likely causes of the one failure that is shown, and so can afford to run the program again. Nothing
//! here changes a verdict, and a step that cannot be carried out is left out without a message.

mod advice;
mod crash;
mod failing_case;
mod local_branch;
mod windows_judge;

pub use self::advice::Adviser;
pub use self::crash::crash_of;
use crate::compile::{Build, Runnable};
use crate::judge::Worker;
use crate::judge::schedule::Submission;
use crate::model::{Diagnosis, SubmissionResult, TestTexts, Verdict};
use crate::search::leniency::Leniency;

/// Returns `None` if the submission has not failed.
pub fn of_result(worker: &mut Worker<'_>, submission: &Submission, result: &SubmissionResult) -> Option<Diagnosis> {
    if result.verdict == Verdict::Ce {
        return Some(of_run(submission, None, Verdict::Ce));
    }
    let failed = result.deciding_test().into_iter().chain(&result.unanswered).find(|test| test.evidence.is_some());
    let profile = &submission.prepared.problem.run.profile;
    if failed.is_none() && !profile.runs_windows {
        return None;
    }
    let Ok(Build::Ready(program)) = worker.build(&submission.program, profile, false) else { return None };
    worker.engine.diagnostics.extend(windows_judge::warning(submission, &program));
    let failed = failed?;
    let printed_too_much = failed.texts.as_deref().is_some_and(has_more_lines_than_expected);
    Some(Diagnosis {
        failing_case: failing_case::find(worker, submission, &program, failed),
        warnings: program.warnings(),
        hint: local_branch::hint(submission, failed.verdict, printed_too_much)
            .or_else(|| lenient_statement(submission, failed.verdict)),
    })
}

/// Returns advice if the statement allows outputs that a plain comparison rejects.
fn lenient_statement(submission: &Submission, verdict: Verdict) -> Option<String> {
    let problem = &submission.prepared.problem;
    let leniency = (verdict == Verdict::Wa).then(|| Leniency::of(problem, &submission.program, None))??;
    Some(format!("{}: {}", leniency.description(), leniency.remedy()))
}

/// Works like `of_result`, for a build or a run that is not one of a test.
pub fn of_run(submission: &Submission, program: Option<&Runnable>, verdict: Verdict) -> Diagnosis {
    let warnings = program.map(Runnable::warnings).unwrap_or_default();
    Diagnosis { failing_case: None, warnings, hint: local_branch::hint(submission, verdict, false) }
}

fn has_more_lines_than_expected(texts: &TestTexts) -> bool {
    texts.expected.as_ref().is_some_and(|expected| texts.output.text.lines().count() > expected.text.lines().count())
}
