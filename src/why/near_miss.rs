//! Finds the passing input that is most like the counterexample.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::findings::Run;
use crate::base::Result;
use crate::judge::{DiffTester, Example, TestData, TrialResult, Worker};

/// An input is nearly identical if no more than this many tokens differ, or a third of them.
const FEW_TOKENS: usize = 2;
const MAX_TRIES: usize = 3;

pub fn closest(
    worker: &mut Worker<'_>,
    tester: &DiffTester<'_>,
    failing: &[u8],
    passing: &[Example],
) -> Result<Option<Run>> {
    let tokens = |text: &[u8]| String::from_utf8_lossy(text).split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let is_comparable = |it: &&Example| it.answer.is_some() && it.input.len() > failing.len() / 4;
    let mut near: Vec<_> =
        passing.iter().filter(is_comparable).map(|it| (distance(&tokens(failing), &tokens(&it.input)), it)).collect();
    near.retain(|((count, _), _)| *count <= FEW_TOKENS.max(tokens(failing).len() / 3));
    near.sort_by_key(|(distance, _)| *distance);
    // What is shown comes from fresh runs.
    for (_, Example { name, input, answer, .. }) in near.into_iter().take(MAX_TRIES) {
        let (data, answer) = (TestData::of_bytes(input)?, answer.as_deref().map(TestData::of_bytes).transpose()?);
        let cancel = &worker.engine.cancel;
        if let TrialResult::Passed { output, .. } = tester.trial(worker, name, &data, answer.as_ref(), cancel)? {
            return Ok(Some(Run { input: input.clone(), output: output.bytes()? }));
        }
    }
    Ok(None)
}

/// Returns how many tokens differ, and by how much.
fn distance(old: &[String], new: &[String]) -> (usize, u128) {
    let gap = |old: &String, new: &String| match (old.parse::<i128>(), new.parse::<i128>()) {
        (Ok(old), Ok(new)) => old.abs_diff(new),
        _ => strsim::levenshtein(old, new) as u128,
    };
    if old.len() == new.len() {
        let differing = || old.iter().zip(new).filter(|(old, new)| old != new);
        return (differing().count(), differing().fold(0, |sum, (old, new)| gap(old, new).saturating_add(sum)));
    }
    let changes =
        capture_diff_slices(Algorithm::Myers, old, new).into_iter().filter(|it| !matches!(it, DiffOp::Equal { .. }));
    (changes.map(|it| it.old_range().len().max(it.new_range().len())).sum(), u128::MAX)
}
