//! A goal of `why`: small valid inputs, some on which the submission fails and some on which it passes.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use super::{Attempt, Goal, Round};
use crate::base::{Error, Result, sync};
use crate::judge::{Answer, DiffTester, Example, NEW_INPUT, TestData, Warmth, Worker};

pub const LARGEST_EXAMPLE: usize = 2000;
/// No more than this many of either kind are kept.
const MAX_EXAMPLES: usize = 150;

pub struct CollectExamples<'a> {
    tester: &'a DiffTester<'a>,
    /// How long the submission gets on one input.
    patience: Duration,
    seen: Mutex<HashSet<Vec<u8>>>,
    pub found: Mutex<Vec<Example>>,
}

impl Goal for CollectExamples<'_> {
    type Found = ();

    fn attempt(&self, worker: &mut Worker<'_>, round: Round<'_>) -> Result<Attempt<()>> {
        let input = round.input.data.bytes()?;
        worker.with_warmth(Warmth::ForAll, |worker| self.consider(worker, input)).0?;
        let is_full = sync::lock(&self.found).len() >= 2 * MAX_EXAMPLES;
        Ok(Attempt { found: is_full.then_some(()), observation: None })
    }
}

impl<'a> CollectExamples<'a> {
    pub fn new(tester: &'a DiffTester<'a>, patience: Duration) -> Self {
        Self { tester, patience, seen: Mutex::default(), found: Mutex::default() }
    }

    /// Keeps the input if it is new, small and valid.
    pub fn consider(&self, worker: &mut Worker<'_>, input: Vec<u8>) -> Result<()> {
        let (tester, cancel) = (self.tester, &worker.engine.cancel);
        if input.len() > LARGEST_EXAMPLE
            || tester.excluded_inputs.contains(&input)
            || !sync::lock(&self.seen).insert(input.clone())
        {
            return Ok(());
        }
        let data = TestData::of_bytes(&input)?;
        let answer = match tester.answer(worker, NEW_INPUT, &data, cancel)? {
            Answer::Given(answer) => Some(answer),
            Answer::NoReference => None,
            Answer::ExceededLimits | Answer::Crashed(_) => return Ok(()),
        };
        let example = self.judged(worker, NEW_INPUT, input, answer.as_ref().map(TestData::bytes).transpose()?)?;
        let count = sync::lock(&self.found).iter().filter(|it| it.run.passes == example.run.passes).count();
        let is_valid = count < MAX_EXAMPLES
            && match tester.prepared.is_valid(worker, &example.input) {
                Err(Error::NoToolchain { .. }) => true,
                is_valid => is_valid?,
            }
            && tester.dissenter(worker, NEW_INPUT, &data, answer.as_ref(), cancel)?.is_none()
            && (example.run.passes || !tester.trips_a_sanitizer(worker, NEW_INPUT, &data, cancel)?);
        sync::lock(&self.found).extend(is_valid.then_some(example));
        Ok(())
    }

    /// Keeps an input whose answer is known.
    pub fn add(&self, worker: &mut Worker<'_>, name: &str, input: Vec<u8>, answer: Option<Vec<u8>>) -> Result<()> {
        if sync::lock(&self.seen).insert(input.clone()) {
            let example = worker.with_warmth(Warmth::Never, |worker| self.judged(worker, name, input, answer)).0?;
            sync::lock(&self.found).push(example);
        }
        Ok(())
    }

    fn judged(&self, worker: &mut Worker<'_>, name: &str, input: Vec<u8>, answer: Option<Vec<u8>>) -> Result<Example> {
        let example = Example::untried(name, input, answer);
        Ok(Example { run: self.tester.glance(worker, &self.tester.submission, &example, self.patience)?, ..example })
    }
}
