//! Applies `prompts = true` to a run, and notices when a problem needs it. `source/prompts/` says what a prompt is.

use super::case::Case;
use super::checker::short_text;
use super::{PreparedProblem, TestData, Worker, compare};
use crate::base::files::{self, Hash, Key};
use crate::base::{Diagnostic, Result};
use crate::compile::Runnable;
use crate::model::NearMiss;
use crate::source::prompts::{self, Prompts};

/// The wording of a problem's answers is learnt from the starts of its first answer files.
const ANSWERS_READ: usize = 100;
const BYTES_READ_OF_AN_ANSWER: usize = 2048;

pub(super) struct AnswerWording {
    /// The answers hold these prompts if a program that asks has written them.
    prompts: Prompts,
    examples: Vec<u8>,
}

impl PreparedProblem {
    /// Returns a hash of what decides, apart from a program's source, which prompts are removed.
    pub fn answer_wording_hash(&self) -> Hash {
        let AnswerWording { prompts, examples } = self.answer_wording();
        Key::new("answer wording").add_data(prompts).add(examples).finish()
    }

    fn answer_wording(&self) -> &AnswerWording {
        self.answer_wording.get_or_init(|| {
            let problem = &self.problem;
            let sources = problem.reference.iter().flat_map(|it| crate::compile::files_of(it, &problem.run.profile));
            let sources: Vec<_> = sources.filter_map(|file| crate::compile::start_of_source(&file)).collect();
            let answers =
                problem.tests.iter().map(|test| &test.answer_file).filter(|file| file.exists()).take(ANSWERS_READ);
            let starts: Vec<Vec<u8>> = answers.map(|file| files::start_of(file, BYTES_READ_OF_AN_ANSWER)).collect();
            let prompts = Prompts::in_sources(&sources).in_answers(&starts);
            AnswerWording { examples: prompts.remove_from(&starts.join(&b'\n')), prompts }
        })
    }
}

impl Case<'_> {
    /// Returns the answer and the output, both without prompts.
    pub(super) fn without_prompts(
        self,
        worker: &Worker<'_>,
        program: &Runnable,
        output: &TestData,
    ) -> Result<[TestData; 2]> {
        let wording = self.prepared.answer_wording();
        let (answer, output) = (self.prepared.cleaned(worker, self.answer)?.bytes()?, output.bytes()?);
        let kept_of_answer = wording.prompts.remove_from(&answer);
        // The examples may lack an answer that the program prints before a read.
        let kept_of_output = match output.trim_ascii_end() == answer.trim_ascii_end() {
            true => kept_of_answer.clone(),
            false => program.prompts().beside(&wording.prompts, &wording.examples).remove_from(&output),
        };
        if !self.matches(&kept_of_answer, &kept_of_output) {
            self.refuse_a_terminal_session(program, &answer, &output)?;
        }
        Ok([TestData::of_bytes(&kept_of_answer)?, TestData::of_bytes(&kept_of_output)?])
    }

    fn matches(self, answer: &[u8], output: &[u8]) -> bool {
        compare::matches(answer, output, &self.prepared.problem.comparison(self.name))
    }

    /// Fails if the output is right but for the input that was typed into the answer, which is the problem's fault.
    fn refuse_a_terminal_session(self, program: &Runnable, answer: &[u8], output: &[u8]) -> Result<()> {
        let (problem, wording) = (&self.prepared.problem, self.prepared.answer_wording());
        // Without a reference, nothing tells a prompt from a label that repeats the input.
        let is_a_prompt = |text: &[u8]| match problem.reference {
            Some(_) => wording.prompts.remove_from(text).is_empty(),
            None => prompts::looks_like_a_request(text),
        };
        let input = short_text(&*self.input.shared()?).unwrap_or_default();
        let Some(rest) = without_typed_lines(answer, &input, is_a_prompt).map(|it| wording.prompts.remove_from(&it))
        else {
            return Ok(());
        };
        if rest.trim_ascii().is_empty()
            || !self.matches(&rest, &program.prompts().beside(&wording.prompts, &rest).remove_from(output))
        {
            return Ok(());
        }
        let message =
            format!("the expected output of {} looks like a terminal session: it has the typed input in it", self.name);
        let help = "delete what was typed, or give the problem a `reference` and run `grader regen`";
        Err(Diagnostic::error(message).in_file(&problem.source).help(help).into())
    }

    /// Tells whether a rejected output would be right, or nearly, if the problem ignored prompts.
    pub(super) fn near_miss_by_prompts(self, program: &Runnable, output: &TestData) -> Option<NearMiss> {
        let (expected, output) = (short_text(&*self.answer.shared().ok()?)?, short_text(&*output.shared().ok()?)?);
        if program.prompts().is_empty() {
            return None;
        }
        let wording = self.prepared.answer_wording();
        let kept = [
            wording.prompts.remove_from(&expected),
            program.prompts().beside(&wording.prompts, &wording.examples).remove_from(&output),
        ];
        let [expected, output] = Some(kept).filter(|kept| *kept != [expected, output])?;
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

/// Returns the answer without its prompts and the input that was typed after them, if all the input is there in order.
fn without_typed_lines(answer: &[u8], input: &[u8], is_a_prompt: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
    let lines = input.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let mut typed = lines.filter(|line| !line.is_empty()).peekable();
    typed.peek()?;
    let mut kept: Vec<&[u8]> = Vec::new();
    for line in answer.split_inclusive(|&byte| byte == b'\n') {
        let was_typed = match typed.peek().and_then(|next| line.trim_ascii_end().strip_suffix(*next)) {
            Some([]) => kept.pop_if(|previous| is_a_prompt(previous)).is_some(),
            Some(start) => is_a_prompt(start),
            None => false,
        };
        typed.next_if(|_| was_typed);
        kept.extend((!was_typed).then_some(line));
    }
    typed.peek().is_none().then(|| kept.concat().trim_ascii_start().to_vec())
}
