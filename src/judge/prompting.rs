//! Applies `prompts = true` to a run, and notices when a problem needs it. `source/prompts/` says what a prompt is.

use super::case::Case;
use super::checker::short_text;
use super::{PreparedProblem, TestData, Worker, compare};
use crate::base::Result;
use crate::base::files::{self, Hash, Key};
use crate::compile::Runnable;
use crate::model::NearMiss;
use crate::source::prompts::Prompts;

/// The wording of a problem's answers is learnt from the starts of its first answer files.
const ANSWERS_READ: usize = 100;
const BYTES_READ_OF_AN_ANSWER: usize = 2048;

pub(super) struct AnswerWording {
    /// The answers hold these prompts if the reference has written them.
    prompts_of_reference: Prompts,
    examples: Vec<u8>,
}

impl PreparedProblem {
    /// Returns a hash of what decides, apart from a program's source, which prompts are removed.
    pub fn answer_wording_hash(&self) -> Hash {
        let AnswerWording { prompts_of_reference, examples } = self.answer_wording();
        Key::new("answer wording").add_data(prompts_of_reference).add(examples).finish()
    }

    fn answer_wording(&self) -> &AnswerWording {
        self.answer_wording.get_or_init(|| {
            let problem = &self.problem;
            let sources = problem.reference.iter().flat_map(|it| crate::compile::files_of(it, &problem.run.profile));
            let sources: Vec<_> = sources.filter_map(|file| crate::compile::start_of_source(&file)).collect();
            let prompts_of_reference = Prompts::in_sources(&sources).only_certain();
            let answers = problem.tests.iter().take(ANSWERS_READ);
            let starts: Vec<Vec<u8>> =
                answers.map(|test| files::start_of(&test.answer_file, BYTES_READ_OF_AN_ANSWER)).collect();
            AnswerWording { examples: prompts_of_reference.remove_from(&starts.join(&b'\n')), prompts_of_reference }
        })
    }
}

impl Case<'_> {
    /// Returns the answer without the reference's prompts, and the output without the program's.
    pub(super) fn without_prompts(
        self,
        worker: &Worker<'_>,
        program: &Runnable,
        output: &TestData,
    ) -> Result<[TestData; 2]> {
        let wording = self.prepared.answer_wording();
        let without = |prompts: &Prompts, text: &TestData| match prompts.is_empty() {
            true => Ok(text.clone()),
            false => TestData::of_bytes(&prompts.remove_from(&text.bytes()?)),
        };
        let answer = without(&wording.prompts_of_reference, &self.prepared.cleaned(worker, self.answer)?)?;
        Ok([answer, without(&program.prompts().not_in(&wording.examples), output)?])
    }

    /// Tells whether a rejected output would be right, or nearly, if the problem ignored prompts.
    pub(super) fn near_miss_by_prompts(self, program: &Runnable, output: &TestData) -> Option<NearMiss> {
        let (expected, output) = (short_text(&*self.answer.shared().ok()?)?, short_text(&*output.shared().ok()?)?);
        if program.prompts().is_empty() {
            return None;
        }
        let kept = program.prompts().not_in(&self.prepared.answer_wording().examples).remove_from(&output);
        let output = Some(kept).filter(|kept| *kept != output)?;
        let comparison = self.prepared.problem.comparison(self.name);
        let (letter_case, extra_words) = match compare::matches(&expected, &output, &comparison) {
            true => (false, false),
            false => match compare::near_miss(&expected, &output, &comparison)? {
                NearMiss::LetterCase => (true, false),
                NearMiss::ExtraWords => (false, true),
                _ => return None,
            },
        };
        Some(NearMiss::Prompts { letter_case, extra_words })
    }
}
