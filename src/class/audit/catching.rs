//! Picks the fewest new tests that catch every accepted program that is wrong, and saves them.

use std::collections::BTreeSet;

use super::shown;
use super::survey::Survey;
use crate::base::{Diagnostic, Result, files, text};
use crate::judge::schedule::WorkerPool;
use crate::judge::{Answer, Name, NewTest, TestData, Worker, name_of_audit_test};
use crate::model::{AuditedProblem, CatchingTest};

/// An input, and the programs that it catches. Both are indices into the survey.
type Catch = (usize, BTreeSet<usize>);

/// The search for a shorter list of tests gives up after this many steps.
const MAX_STEPS: usize = 100_000;

/// Also returns the inputs of the new tests.
pub fn catch(pool: &mut WorkerPool<'_>, survey: &Survey<'_>, saves: bool) -> Result<(AuditedProblem, Vec<usize>)> {
    let (prepared, worker) = (survey.stock.tester.prepared, pool.worker());
    let catch_of = |&input: &usize| {
        let caught = survey.entries.iter().enumerate().filter(|(_, it)| it.is_accepted() && it.fails_on(input));
        (input, caught.map(|(number, _)| number).collect::<BTreeSet<_>>())
    };
    let is_fair = |input: &&usize| !survey.entries.iter().any(|it| it.is_accepted() && it.rounds_otherwise_on(**input));
    let fair: Vec<&usize> = survey.shared.iter().filter(is_fair).collect();
    if fair.len() < survey.shared.len() {
        let message =
            "some accepted programs round real numbers in another way than the reference; such inputs are not used";
        let warning = Diagnostic::warning(message).in_file(&prepared.problem.source);
        worker.engine.diagnostics.push(warning.help("set `tolerance` in problem.toml"));
    }
    let mut catches: Vec<Catch> = fair.into_iter().map(catch_of).filter(|(_, caught)| !caught.is_empty()).collect();
    catches.sort_by_key(|(input, _)| survey.inputs[*input].rank());
    let (confirmed, unconfirmed) = catches.into_iter().partition(|(input, _)| survey.inputs[*input].is_confirmed);
    let (tests, doubtful) = (checked_cover(worker, survey, confirmed)?, checked_cover(worker, survey, unconfirmed)?);
    let students = |programs: &BTreeSet<usize>| {
        let mut names: Vec<String> = programs.iter().flat_map(|&number| survey.entries[number].students()).collect();
        names.sort_by(|a, b| text::natural_order(a, b));
        names
    };
    let wrong = all_caught_by(&tests);
    let mut found = AuditedProblem {
        problem: prepared.problem.id.clone(),
        inputs: survey.inputs.iter().filter(|input| !input.is_a_test).count(),
        wrong: students(&wrong),
        unconfirmed: students(&(&all_caught_by(&doubtful) - &wrong)),
        ..AuditedProblem::default()
    };
    for (input, caught) in &tests {
        let example = &survey.inputs[*input].example;
        let answer = example.answer.as_deref().filter(|_| prepared.problem.uses_answers());
        let mut saved = None;
        if saves {
            let name = name_of_audit_test(prepared, worker, &example.input)?;
            let test = NewTest { name: Name::Numbered(&name), input: &example.input, answer };
            saved = test.save(worker.engine, &prepared.problem, files::working_folder())?.pop();
        }
        found.tests.push(CatchingTest {
            input: shown(&example.input),
            expected: shown(answer.unwrap_or_default()),
            students: students(caught),
            saved: saved.as_deref().map(files::display_path),
        });
    }
    Ok((found, tests.into_iter().map(|(input, _)| input).collect()))
}

/// Nobody is called wrong, and no answer is kept, on the word of a warm run or of a single one.
fn checked_cover(worker: &mut Worker<'_>, survey: &Survey<'_>, mut catches: Vec<Catch>) -> Result<Vec<Catch>> {
    let mut checked = BTreeSet::new();
    loop {
        let cover = fewest(&catches);
        let unchecked: Vec<usize> = cover.iter().map(|(input, _)| *input).filter(|it| checked.insert(*it)).collect();
        if unchecked.is_empty() {
            return Ok(cover);
        }
        for (input, caught) in catches.iter_mut().filter(|(input, _)| unchecked.contains(input)) {
            if !has_a_steady_answer(worker, survey, *input)? {
                caught.clear();
            }
            for number in caught.clone() {
                if survey.failure(worker, &survey.entries[number], *input)?.is_none() {
                    caught.remove(&number);
                }
            }
        }
    }
}

fn has_a_steady_answer(worker: &mut Worker<'_>, survey: &Survey<'_>, input: usize) -> Result<bool> {
    let (tester, example) = (&survey.stock.tester, &survey.inputs[input].example);
    let (data, known) = (TestData::of_bytes(&example.input)?, example.answer.as_deref().unwrap_or_default());
    let Answer::Given(again) = tester.answer(worker, &example.name, &data, &worker.engine.cancel)? else {
        return Ok(false);
    };
    Ok(!tester.prepared.problem.uses_answers()
        || tester
            .prepared
            .rejection_of_output(worker, &example.name, &data, &TestData::of_bytes(known)?, &again)?
            .is_none())
}

fn all_caught_by(catches: &[Catch]) -> BTreeSet<usize> {
    catches.iter().flat_map(|(_, caught)| caught).copied().collect()
}

/// Of equally good inputs, the earlier one is taken.
fn fewest(catches: &[Catch]) -> Vec<Catch> {
    let mut useful: Vec<&Catch> = Vec::new();
    let mut largest_first: Vec<&Catch> = catches.iter().filter(|(_, caught)| !caught.is_empty()).collect();
    largest_first.sort_by_key(|(_, caught)| std::cmp::Reverse(caught.len()));
    for catch in largest_first {
        useful.extend(useful.iter().all(|(_, other)| !catch.1.is_subset(other)).then_some(catch));
    }
    let mut best = useful.clone();
    improve(&useful, &all_caught_by(catches), &mut Vec::new(), &mut best, &mut 0);
    best.into_iter().cloned().collect()
}

/// Tries each input for the program that the fewest inputs catch.
fn improve<'c>(
    all: &[&'c Catch],
    left: &BTreeSet<usize>,
    chosen: &mut Vec<&'c Catch>,
    best: &mut Vec<&'c Catch>,
    steps: &mut usize,
) {
    let catching = |program: usize| all.iter().filter(move |(_, caught)| caught.contains(&program));
    let Some(&hardest) = left.iter().min_by_key(|&&program| catching(program).count()) else {
        return best.clone_from(chosen);
    };
    for catch in catching(hardest) {
        *steps += 1;
        if chosen.len() + 1 < best.len() && *steps < MAX_STEPS {
            chosen.push(catch);
            improve(all, &(left - &catch.1), chosen, best, steps);
            chosen.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_input_that_catches_the_most_is_left_out_if_two_others_do() {
        let sets = [&[1, 2, 4, 5][..], &[0, 1, 2], &[3, 4, 5], &[0], &[]];
        let catches: Vec<Catch> = sets.iter().map(|set| set.iter().copied().collect()).enumerate().collect();
        assert_eq!(BTreeSet::from_iter(fewest(&catches).into_iter().map(|(input, _)| input)), [1, 2].into());
    }
}
