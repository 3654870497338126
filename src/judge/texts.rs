//! Keeps a run's input, output and answer, so that a test can be shown whole.

use super::TestData;
use super::case::Case;
use crate::base::text::Excerpt;
use crate::base::{Context, Result};
use crate::model::{TestTexts, TranscriptLine};

/// At most this much of each text is kept.
const MAX_BYTES: usize = 32 * 1024;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TextsKept {
    #[default]
    None,
    OfFailures,
    All,
}

impl Case<'_> {
    pub(super) fn texts(
        self,
        output: &TestData,
        stderr: String,
        dialogue: &[TranscriptLine],
    ) -> Result<Box<TestTexts>> {
        let start_of = |data: &TestData| Excerpt::of_start(&*data.shared()?, MAX_BYTES).trying_to("read a test");
        let rules = &self.prepared.problem.output;
        let shows_answer = rules.answers_are_outputs && rules.interactor.is_none();
        Ok(Box::new(TestTexts {
            input: start_of(self.input)?,
            output: start_of(output)?,
            expected: shows_answer.then(|| start_of(self.answer)).transpose()?,
            stderr,
            dialogue: rules.interactor.is_some().then(|| dialogue.to_vec()),
        }))
    }
}
