//! Picks and saves a few new tests that together close every gap and expose every wrong program that was found.

use std::path::PathBuf;
use std::sync::Arc;

use super::Audit;
use super::candidates::{Candidate, Candidates};
use super::survivors::Exposed;
use crate::base::{Result, files};
use crate::judge::{Name, NewTest, name_of_audit_test};
use crate::model::Verdict;

/// Tests that have gaps also let through mistakes that no mutant imitates. So varied inputs are added until the problem
/// has this many tests, of which the large new ones have at most this many bytes together.
const ENOUGH_TESTS: usize = 20;
const MAX_VARIED_BYTES: usize = 16 << 20;

/// `new_tests` close the gaps. Returns the input files that were written.
pub fn save(
    audit: &Audit<'_>,
    mut new_tests: Vec<Arc<Candidate>>,
    exposed: &[Exposed],
    varied: &[Arc<Candidate>],
) -> Result<Vec<PathBuf>> {
    new_tests.retain(|candidate| !candidate.is_disputed());
    // A larger input tends to expose more programs, so those are taken first.
    let mut remaining: Vec<&Exposed> = exposed.iter().collect();
    remaining.sort_by_key(|it| it.candidate.input.len());
    let mut tried = 0;
    while let Some(last) = remaining.last() {
        if tried == new_tests.len() {
            new_tests.push(last.candidate.clone());
        }
        let test = &new_tests[tried];
        let are_caught = audit.map(&remaining, "choosing the new tests", |worker, it| {
            // After a single run only a wrong answer counts, because a crash or a timeout may not happen again.
            Ok(Arc::ptr_eq(&it.candidate, test)
                || audit
                    .judge_on(worker, &it.program, test, it.limits)
                    .is_ok_and(|result| result.verdict == Verdict::Wa))
        })?;
        remaining =
            remaining.into_iter().zip(are_caught).filter(|(_, is_caught)| !is_caught).map(|(it, _)| it).collect();
        tried += 1;
    }
    for candidate in varied.iter().filter(|candidate| !candidate.is_disputed()) {
        let is_wanted = !new_tests.is_empty() && audit.problem.tests.len() + new_tests.len() < ENOUGH_TESTS;
        if is_wanted && !new_tests.iter().any(|test| Arc::ptr_eq(test, candidate)) {
            new_tests.push(candidate.clone());
        }
    }
    new_tests.sort_by(|a, b| (a.input.len(), &a.input).cmp(&(b.input.len(), &b.input)));
    new_tests.dedup_by(|a, b| Arc::ptr_eq(a, b));

    let (problem, worker) = (audit.problem, &mut audit.engine.worker());
    let mut saved = Vec::new();
    for candidate in &new_tests {
        let answer = problem.uses_answers().then_some(&candidate.answer[..]);
        let name = name_of_audit_test(audit.prepared, worker, &candidate.input)?;
        let test = NewTest { name: Name::Numbered(&name), input: &candidate.input, answer };
        saved.extend(test.save(audit.engine, problem, files::working_folder())?.pop());
    }
    Ok(saved)
}

/// Chooses the inputs with which `save` fills up the tests. It takes turns between the slowest ones, the largest of the
/// light ones, and all the light ones at even steps. An input with an answer that is new comes first, since answers
/// such as `0` and `-1` are often right by accident.
pub fn varied_inputs(audit: &Audit<'_>, candidates: &Candidates<'_>) -> Vec<Arc<Candidate>> {
    let mut tests = Vec::<Arc<Candidate>>::new();
    let wanted = ENOUGH_TESTS.saturating_sub(audit.problem.tests.len());
    let mut largest_first = candidates.light.clone();
    largest_first.sort_by_key(|candidate| std::cmp::Reverse(candidate.input.len()));
    let step = largest_first.len().div_ceil(ENOUGH_TESTS / 3).max(1);
    let spread = (0..step).flat_map(|start| largest_first.iter().skip(start).step_by(step)).cloned().collect();
    let mut bytes = 0;
    for list in [&candidates.heavy, &largest_first, &spread].into_iter().cycle().take(3 * wanted) {
        let is_usable = |it: &&Arc<Candidate>| {
            !it.is_disputed()
                && bytes + it.input.len() + it.answer.len() <= MAX_VARIED_BYTES
                && !tests.iter().any(|test| Arc::ptr_eq(test, it))
        };
        let times_answered = |it: &&Arc<Candidate>| tests.iter().filter(|test| test.answer == it.answer).count();
        if let Some(next) = list.iter().filter(is_usable).min_by_key(times_answered).filter(|_| tests.len() < wanted) {
            bytes += next.input.len() + next.answer.len();
            tests.push(next.clone());
        }
    }
    tests
}
