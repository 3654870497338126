//! Runs the program with reports woven into it, to learn which lines run and what its variables hold.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::findings::{Moment, Values};
use super::{Inquiry, values};
use crate::base::{Result, sync};
use crate::compile::Runnable;
use crate::events::Event;
use crate::judge::schedule::WorkerPool;
use crate::judge::{Example, Glance, Warmth, Worker};
use crate::model::Verdict;
use crate::source::weaving::watching::{Value, WATCH, WATCH_LINES, Watched};

const TIME_FOR_COVERAGE: Duration = Duration::from_secs(2);
/// A watched run may take this long, and some multiples of the usual one's time.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Watcher<'a> {
    inquiry: &'a Inquiry<'a>,
    program: Arc<Runnable>,
}

/// Which lines the examples run.
#[derive(Default)]
pub struct Coverage {
    /// For each line, how many failing and how many passing runs have reached it.
    pub runs_by_line: BTreeMap<usize, [usize; 2]>,
    /// How many failing and passing runs there were.
    pub runs: [usize; 2],
    /// Where the program was in the second half of its run on the counterexample, if that was long.
    pub busy_lines: Vec<usize>,
}

impl<'a> Watcher<'a> {
    /// Returns `None` if the source cannot be watched, as when macros hide its statements.
    pub fn build(worker: &mut Worker<'_>, inquiry: &'a Inquiry<'a>, crash_line: Option<usize>) -> Result<Option<Self>> {
        worker.engine.report(Event::Progress { done: 0, total: 1, activity: "watching the program" });
        for shows_values in [true, false] {
            let Some(text) = inquiry.original.source.watched(crash_line, shows_values) else { break };
            if let Some(program) = inquiry.original.built_as(worker, text)? {
                return Ok(Some(Self { inquiry, program }));
            }
        }
        Ok(None)
    }

    fn watch(&self, worker: &mut Worker<'_>, example: &Example, what: String) -> Result<(Watched, Glance)> {
        let usual = if example.run.fault == Some(Verdict::Tle) { Duration::ZERO } else { example.run.time };
        let unjudged = Example { answer: None, ..example.clone() };
        let program = self.program.with_variables(vec![(WATCH, what)]);
        let run = self.inquiry.tester.glance(worker, &program, &unjudged, PATIENCE + 8 * usual)?;
        Ok((Watched::of(&run.output), run))
    }

    pub fn coverage(&self, pool: &mut WorkerPool<'_>) -> Result<Coverage> {
        let [failing, passing] = self.inquiry.compared();
        let mut examples: Vec<_> = failing.iter().enumerate().chain(passing.iter().enumerate()).collect();
        examples.sort_by_key(|(index, _)| *index);
        let coverage = Mutex::new(Coverage::default());
        // The reports would confuse an interactor.
        let count = if self.inquiry.tester.prepared.problem.output.interactor.is_some() { 0 } else { examples.len() };
        pool.find_first(count, Some(Instant::now() + TIME_FOR_COVERAGE), &mut |_| {}, |worker, index, _| {
            let example = examples[index].1;
            let is_a_timeout = example.run.fault == Some(Verdict::Tle);
            let warmth = if is_a_timeout { Warmth::Never } else { Warmth::Only };
            let (watched, run) =
                worker.with_warmth(warmth, |worker| self.watch(worker, example, WATCH_LINES.to_owned())).0?;
            let coverage = &mut *sync::lock(&coverage);
            if index == 0 && is_a_timeout {
                coverage.busy_lines = watched.sampled[watched.sampled.len() / 2..].to_vec();
            }
            // A run that the reports have slowed down too much has not reached all its lines.
            if !watched.reached.is_empty() && (run.fault.is_none() || example.run.fault.is_some()) {
                let kind = usize::from(example.run.passes);
                coverage.runs[kind] += 1;
                watched.reached.iter().for_each(|&line| coverage.runs_by_line.entry(line).or_default()[kind] += 1);
            }
            Ok(None::<()>)
        })?;
        Ok(std::mem::take(&mut sync::lock(&coverage)))
    }

    /// Returns `None` if the program has no point to look at, or does something else when it is watched.
    pub fn values(&self, worker: &mut Worker<'_>, crash_line: Option<usize>) -> Result<Option<Values>> {
        let example = &self.inquiry.failing[0];
        if example.run.fault.is_some_and(|it| it != Verdict::Re)
            || self.inquiry.tester.prepared.problem.output.interactor.is_some()
        {
            return Ok(None);
        }
        let (Watched { output, points, .. }, _) = self.watch(worker, example, "0".to_owned())?;
        let has_crashed = example.run.fault.is_some();
        if points.is_empty() || (!has_crashed && first_wrong_byte(&example.run.output, &output).is_some()) {
            return Ok(None);
        }
        let facts = self.inquiry.original.source.line_facts();
        let prints = |at: usize| {
            facts.get(&points[at].0).is_some_and(|it| it.prints)
                || points[at].1 > points[..at].last().map_or(0, |it| it.1)
        };
        let wrong_byte =
            example.answer.as_ref().filter(|_| !has_crashed).and_then(|answer| first_wrong_byte(answer, &output));
        let wrong_print = wrong_byte.and_then(|byte| points.iter().position(|&(_, printed)| printed > byte));
        let last = wrong_print.unwrap_or(points.len() - 1);
        let moment = match wrong_print {
            _ if has_crashed && crash_line.is_none() => return Ok(None),
            _ if has_crashed => Moment::BeforeCrash,
            Some(_) => Moment::AfterWrongPrint,
            None if prints(last) => Moment::AfterLastPrint,
            None => Moment::BeforeReturn,
        };
        let mut values_at = |at: usize, moment: Moment| {
            let variables = values::used_parts(self.watch(worker, example, (at + 1).to_string())?.0.values);
            Ok::<_, crate::base::Error>(Values {
                // The point for an `elif` is before its `if`.
                line: crash_line.filter(|_| has_crashed).unwrap_or(points[at].0),
                moment,
                printed_by: wrong_print.map(|at| points[at].0),
                variables,
            })
        };
        let own = values_at(last, moment)?;
        // The work may have been done in a function that has just returned.
        let in_a_function = (last > 0 && !has_crashed && !prints(last - 1))
            .then(|| values_at(last - 1, Moment::BeforeReturn))
            .transpose()?;
        let has_more = |some: &Values, other: &Values, is_wanted: fn(&Value) -> bool| {
            some.variables
                .iter()
                .any(|it| is_wanted(&it.value) && other.variables.iter().all(|other| other.name != it.name))
        };
        let shows_more = |inner: &Values| {
            has_more(inner, &own, values::is_a_list)
                || (has_more(inner, &own, |_| true) && !has_more(&own, inner, |_| true))
        };
        Ok(Some(in_a_function.filter(shows_more).unwrap_or(own)))
    }
}

/// Returns where the first token of `output` starts that is not the expected one, or its length if tokens are missing.
fn first_wrong_byte(expected: &[u8], output: &[u8]) -> Option<usize> {
    let mut wanted = expected.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let mut offset = 0;
    for token in output.split(u8::is_ascii_whitespace) {
        if !token.is_empty() && wanted.next() != Some(token) {
            return Some(offset);
        }
        offset += token.len() + 1;
    }
    wanted.next().map(|_| output.len())
}
