//! Recognises the kinds of mistake that show in the counterexample itself, whichever line makes them.

use super::findings::Symptom;
use crate::base::Result;
use crate::inputs::InputFormat;
use crate::judge::{Answer, DiffTester, NEW_INPUT, TestData, TrialResult, Worker};
use crate::model::{Failure, Verdict};

const MAX_CASES: usize = 5;

pub fn of(
    worker: &mut Worker<'_>,
    tester: &DiffTester<'_>,
    format: Option<&InputFormat>,
    failure: &Failure,
) -> Result<Option<Symptom>> {
    if failure.expected.as_ref().is_some_and(|expected| has_wrapped_around(expected, &failure.output)) {
        return Ok(Some(Symptom::Overflow));
    }
    let cases =
        format.and_then(|format| format.cases(&failure.input)).filter(|_| failure.result.verdict != Verdict::Tle);
    let Some(cases) = cases.filter(|cases| cases.look_separate() && (2..=MAX_CASES).contains(&cases.count())) else {
        return Ok(None);
    };
    let cancel = &worker.engine.cancel;
    for case in 0..cases.count() {
        let input = TestData::of_bytes(&cases.input_of(case..case + 1))?;
        let Answer::Given(answer) = tester.answer(worker, NEW_INPUT, &input, cancel)? else { return Ok(None) };
        if let TrialResult::Failed(_) = tester.trial(worker, NEW_INPUT, &input, Some(&answer), cancel)? {
            return Ok(None);
        }
    }
    Ok(Some(Symptom::LeftoverState))
}

/// Whether the first wrong number is off by a multiple of 2^32.
fn has_wrapped_around(expected: &[u8], output: &[u8]) -> bool {
    let [expected, output] = [expected, output].map(String::from_utf8_lossy);
    let mut pairs = expected.split_whitespace().zip(output.split_whitespace());
    let numbers = pairs
        .find(|(wanted, got)| wanted != got)
        .and_then(|(wanted, got)| wanted.parse::<i128>().ok().zip(got.parse::<i128>().ok()));
    numbers.is_some_and(|(wanted, got)| wanted != got && got != 0 && wanted.abs_diff(got).is_multiple_of(1 << 32))
}
