//! Keeps count of what the rounds of a search have seen. A round tries one input.

use std::collections::HashSet;
use std::time::Duration;

use crate::base::files::Hash;
use crate::base::{Diagnostic, Result, Size, text};
use crate::judge::TestData;
use crate::model::{ShapedInput, Usage};
use crate::search::answers::AnswerCounts;

/// A generator that has made this many different inputs is assumed to use its seed.
const ENOUGH_DISTINCT_INPUTS: usize = 64;

#[derive(Clone)]
pub struct MeasuredInput {
    pub usage: Usage,
    pub input: TestData,
    pub shaped: Option<ShapedInput>,
}

#[derive(Default)]
pub struct RoundTally {
    /// Of the inputs on which a timeout was passed over.
    pub smallest_timeout: Option<crate::judge::Example>,
    /// The rounds for whose input the reference gave an answer.
    pub compared: usize,
    pub uncompared: usize,
    /// The rounds whose input was taken to be invalid.
    pub skipped: usize,
    /// Whether two trusted solutions have disagreed.
    pub has_a_dispute: bool,
    pub first_rejection: Option<Diagnostic>,
    pub has_seen_a_valid_input: bool,
    /// Measured in CPU time.
    pub slowest: Option<MeasuredInput>,
    pub most_memory: Option<MeasuredInput>,
    pub shaped: usize,
    pub answers: AnswerCounts,
    /// The largest input that was compared or, with no reference, that was run.
    pub largest: Option<(Size, TestData)>,
    /// The lowest CPU time of any run that passed, which estimates the submission's start-up time.
    pub lowest_cpu_time: Option<Duration>,
    pub quickest_answer: Option<Duration>,
    /// The first few inputs on which nothing failed. A round does not validate such inputs.
    pub passed_inputs: Vec<TestData>,
    /// The first few distinct inputs from generators, which reveal a generator that ignores its seed.
    input_hashes: HashSet<Hash>,
    /// Indexed by `RoundInput::family`.
    pub families: Vec<InputFamily>,
}

/// Similar inputs, among which a longer one is assumed to take a brute force more time.
#[derive(Clone, Copy, Default)]
pub struct InputFamily {
    /// The size in bytes of the longest input that the reference has answered.
    pub longest_answered: u64,
    /// Inputs of more bytes than this are not given to the reference.
    pub size_limit: Option<u64>,
}

impl InputFamily {
    pub fn lower_size_limit(&mut self, too_large: Size) {
        // The new limit is no lower than a size that has been answered, unless such a size was too slow this time.
        let size_limit = if self.longest_answered < too_large.0 {
            self.longest_answered.max(too_large.0 / 2)
        } else {
            too_large.0 * 3 / 4
        };
        self.size_limit = Some(self.size_limit.map_or(size_limit, |old| old.min(size_limit)));
    }
}

impl RoundTally {
    pub fn note_usage(&mut self, measured: MeasuredInput) {
        let usage = measured.usage;
        self.lowest_cpu_time = Some(self.lowest_cpu_time.map_or(usage.cpu, |lowest| lowest.min(usage.cpu)));
        if self.slowest.as_ref().is_none_or(|most| usage.cpu > most.usage.cpu) {
            self.slowest = Some(measured.clone());
        }
        if self.most_memory.as_ref().is_none_or(|most| usage.memory > most.usage.memory) {
            self.most_memory = Some(measured);
        }
    }

    pub fn note_generated(&mut self, input: &TestData) -> Result<()> {
        if self.input_hashes.len() < ENOUGH_DISTINCT_INPUTS {
            self.input_hashes.insert(input.hash()?);
        }
        Ok(())
    }

    /// Returns a warning if the generators made so few distinct inputs that the number of rounds is misleading.
    pub fn low_variety_warning(&self) -> Option<Diagnostic> {
        let (distinct_count, rounds) = (self.input_hashes.len(), self.compared + self.uncompared);
        ((1..ENOUGH_DISTINCT_INPUTS).contains(&distinct_count) && rounds >= 20 * distinct_count).then(|| {
            Diagnostic::warning(format!("{rounds} rounds had only {}", text::count(distinct_count, "different input")))
                .help("seed the generator from its argument, and not from a constant or time(0)")
        })
    }

    pub fn family(&mut self, family_index: usize) -> &mut InputFamily {
        self.families.resize(self.families.len().max(family_index + 1), InputFamily::default());
        &mut self.families[family_index]
    }
}
