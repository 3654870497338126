//! Groups the wrong programs that behave alike on every shared input, and explains one of each group.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::record::Group;
use super::rounding::differs_only_in_rounding;
use super::shown;
use super::survey::{Behaviour, Entry, Survey, TIME_TO_SHRINK};
use crate::base::files::Hash;
use crate::base::{Diagnostic, Result, text};
use crate::events::Event;
use crate::judge::schedule::{self, WorkerPool};
use crate::judge::{Engine, Example, Warmth, Worker};
use crate::model::{Failure, SuspectLine, Verdict, WrongRun};
use crate::search::HiddenTests;
use crate::why;

const TIME_FOR_REPAIRS: Duration = Duration::from_millis(900);
/// An input of up to this many bytes is not shrunk.
const SHORT_INPUT: usize = 20;
const EXAMPLES_OF_A_KIND: usize = 24;
/// A fresh run may pass where an earlier one failed, so a few inputs are tried.
const MAX_TRIES: usize = 3;
/// Every group's failure is held at once, and an endless loop prints up to the output limit.
const MAX_OUTPUT_KEPT: usize = 1 << 16;
/// A student gets an input of at most this many bytes. A second one is kept in case the first becomes a test.
const LARGEST_FOR_A_STUDENT: usize = 400;
const KEPT_FOR_A_STUDENT: usize = 2;

/// The largest comes first. They have no numbers or rules yet.
pub fn find(pool: &mut WorkerPool<'_>, survey: &Survey<'_>, time_for_suspects: Duration) -> Result<Vec<Group>> {
    let mut by_failures: BTreeMap<Vec<(usize, Behaviour)>, Vec<&Entry<'_>>> = BTreeMap::new();
    for entry in &survey.entries {
        let mut failing: Vec<usize> = survey.shared.iter().copied().filter(|&it| entry.fails_on(it)).collect();
        // Only accepted programs were tried on the large inputs.
        if failing.iter().any(|&it| !survey.inputs[it].is_large) {
            failing.retain(|&it| !survey.inputs[it].is_large);
        }
        let failures: Vec<_> = failing.into_iter().map(|input| (input, entry.behaviours[&input])).collect();
        if !failures.is_empty() {
            by_failures.entry(failures).or_default().push(entry);
        }
    }
    let mut alike: Vec<Vec<&Entry<'_>>> = by_failures.into_values().collect();
    let students = |entries: &[&Entry<'_>]| entries.iter().map(|entry| entry.work.len()).sum::<usize>();
    alike.sort_by_key(|entries| (std::cmp::Reverse(students(entries)), !entries.iter().any(|it| it.is_accepted())));
    let first_failures = schedule::map(pool.engine, &alike, "grouping the mistakes", |worker, entries| {
        let shared = survey.failing_inputs(entries[0]).into_iter().filter(|input| survey.shared.contains(input));
        for input in shared.take(MAX_TRIES) {
            if let Some(mut failure) = survey.failure(worker, entries[0], input)? {
                failure.output.truncate(MAX_OUTPUT_KEPT);
                failure.output.shrink_to_fit();
                return Ok(Some((input, failure)));
            }
        }
        Ok(None)
    })?;
    let (started, mut groups) = (Instant::now(), Vec::new());
    for (entries, found) in alike.iter().zip(first_failures) {
        let found: Result<Option<_>> = found;
        let Some((input, failure)) = found? else { continue };
        pool.engine.report(Event::Progress {
            done: groups.len(),
            total: alike.len(),
            activity: "looking for faulty lines",
        });
        let has_time = started.elapsed() < time_for_suspects;
        let is_worth_shrinking =
            has_time && failure.input.len() > SHORT_INPUT && failure.result.verdict != Verdict::Tle;
        let smaller = is_worth_shrinking.then(|| smaller_for_all(pool, survey, entries, &failure)).transpose()?;
        let failure = smaller.flatten().unwrap_or(failure);
        let run = wrong_run(pool.worker(), entries[0], &failure);
        groups.push(Group {
            number: 0,
            programs: entries.iter().map(|entry| entry.work[0].hash).collect(),
            run: Some(run),
            is_confirmed: survey.inputs[input].is_confirmed,
            suspects: has_time.then(|| suspects(pool, survey, entries[0], &failure)).transpose()?,
            rules: None,
        });
    }
    Ok(groups)
}

/// Returns the first program's failure on a smaller input, which is as sure and fails the whole group.
fn smaller_for_all(
    pool: &mut WorkerPool<'_>,
    survey: &Survey<'_>,
    entries: &[&Entry<'_>],
    failure: &Failure,
) -> Result<Option<Failure>> {
    let stock = survey.stock;
    let is_better = |it: &Example| {
        it.input.len() < failure.input.len() && stock.is_confirmed(&it.input) == stock.is_confirmed(&failure.input)
    };
    let smaller = stock.shrunk(pool, &entries[0].tester, failure.clone(), TIME_TO_SHRINK)?;
    let Some(smaller) = smaller.filter(is_better) else { return Ok(None) };
    let expected = smaller.answer.as_deref().unwrap_or_default();
    let mut last = None;
    for entry in entries.iter().rev() {
        last = survey.failure_on(pool.worker(), entry, &smaller)?;
        if last.as_ref().is_none_or(|it| differs_only_in_rounding(expected, &it.output)) {
            return Ok(None);
        }
    }
    Ok(last)
}

fn suspects(
    pool: &mut WorkerPool<'_>,
    survey: &Survey<'_>,
    entry: &Entry<'_>,
    failure: &Failure,
) -> Result<Vec<SuspectLine>> {
    let of_kind = |passes: bool| {
        let is_wanted = move |input: &&usize| {
            let behaviour = entry
                .behaviours
                .get(*input)
                .filter(|it| !matches!(it, Behaviour::Fault(Verdict::Tle) | Behaviour::RoundsOtherwise));
            !survey.inputs[**input].is_large && behaviour.is_some_and(|it| (*it == Behaviour::Passes) == passes)
        };
        survey.shared.iter().filter(is_wanted).take(EXAMPLES_OF_A_KIND)
    };
    let (tester, mut examples) = (&entry.tester, Vec::new());
    for example in of_kind(false).chain(of_kind(true)).map(|&input| &survey.inputs[input].example) {
        let glance = |worker: &mut Worker<'_>| tester.glance(worker, &tester.submission, example, tester.limits.time);
        examples.push(Example { run: pool.worker().with_warmth(Warmth::Only, glance).0?, ..example.clone() });
    }
    let mut lines = why::suspects_in_brief(pool, entry.work[0].program, tester, failure, examples, TIME_FOR_REPAIRS)?;
    lines.iter_mut().for_each(|line| line.source = text::clip(&text::escape(&line.source), 200));
    Ok(lines)
}

fn wrong_run(
    worker: &Worker<'_>,
    entry: &Entry<'_>,
    Failure { input, expected, output, result, .. }: &Failure,
) -> WrongRun {
    WrongRun {
        input: shown(input),
        expected: shown(expected.as_deref().unwrap_or_default()),
        output: shown(
            &worker.without_cache_paths(&entry.tester.submission, &output[..output.len().min(MAX_OUTPUT_KEPT)]),
        ),
        verdict: result.verdict,
        message: result
            .student_message
            .as_ref()
            .unwrap_or(&result.message)
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned(),
    }
}

/// Returns a few small inputs for each wrong program. None is a test, or one of the `new_tests`.
pub fn inputs_for_students(
    engine: &Engine<'_>,
    survey: &Survey<'_>,
    new_tests: &[usize],
) -> Result<Vec<(Hash, WrongRun)>> {
    let hidden = HiddenTests::of(&mut engine.worker(), survey.stock.tester.prepared)?;
    let found = schedule::map(engine, &survey.entries, "choosing inputs for the students", |worker, entry| {
        let may_be_given = |input: &usize| {
            let it = &survey.inputs[*input];
            // A program that fails a test is known to be wrong, and the accepted ones vouch for the input.
            let is_vouched_for =
                !entry.is_accepted() && survey.entries.iter().all(|it| !it.is_accepted() || !it.fails_on(*input));
            survey.shared.contains(input)
                && !(it.is_a_test || it.is_large || new_tests.contains(input) || survey.stock.varies_the_tests())
                && it.example.input.len() <= LARGEST_FOR_A_STUDENT
                && !hidden.are_revealed_by(&it.example.input)
                && (it.is_confirmed || is_vouched_for)
        };
        let mut runs = Vec::new();
        for input in survey.failing_inputs(entry).into_iter().filter(may_be_given).take(KEPT_FOR_A_STUDENT) {
            let failure = survey.failure(worker, entry, input)?;
            runs.extend(failure.map(|failure| (entry.work[0].hash, wrong_run(worker, entry, &failure))));
        }
        Ok(runs)
    })?;
    let found = found.into_iter().collect::<Result<Vec<_>>>()?;
    let is_wrong = |entry: &Entry<'_>| !entry.is_accepted() || survey.shared.iter().any(|&it| entry.fails_on(it));
    let without = survey.entries.iter().zip(&found).filter(|(entry, runs)| runs.is_empty() && is_wrong(entry));
    let without: Vec<&Entry<'_>> = without.map(|(entry, _)| entry).collect();
    if let names @ [_, ..] = &Vec::from_iter(without.iter().flat_map(|entry| entry.students()))[..] {
        let (problem, names) = (&survey.stock.tester.prepared.problem.id, text::list(names));
        let note = Diagnostic::note(format!("in {problem}, no small failing input may be shown to {names}"));
        let first_secret = |entry: &&Entry<'_>| {
            survey.failing_inputs(entry).into_iter().find_map(|it| hidden.secret_in(&survey.inputs[it].example.input))
        };
        let secrets: BTreeSet<String> = without.iter().filter_map(first_secret).map(|it| format!("`{it}`")).collect();
        engine.diagnostics.push(if secrets.is_empty() {
            note
        } else {
            note.help(format!(
                "only hidden tests have {}: put such words in a sample, or let [input] make others, as with `name in [a-z]`",
                text::list(secrets)
            ))
        });
    }
    Ok(found.concat())
}
