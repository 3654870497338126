//! Makes a problem's inputs, answers and compiled programs, each only once and when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::prompting::AnswerWording;
use super::trust::Trust;
use super::{TestData, TextsKept, Warmth, Worker};
use crate::base::files::{self, Hash, Key};
use crate::base::text::{self, TextIssues};
use crate::base::{Context, Diagnostic, Result, platform};
use crate::compile::Runnable;
use crate::model::{Problem, Program, Recipe, Test};

/// The first thread that needs a `SharedBuild` carries it out, and all threads share the result.
pub(super) type SharedBuild = Arc<OnceLock<Result<Arc<Runnable>>>>;

const DATA_FILE: &str = "data";

type Once<T> = OnceLock<Result<T>>;

/// A problem with the inputs, answers and compiled programs made for it so far. Threads can share it.
pub struct PreparedProblem {
    pub problem: Problem,
    pub texts_kept: TextsKept,
    /// Whether an input must pass the validators before it is used.
    pub(super) validating: bool,
    /// The builds are keyed by the program and the name of the profile (the compiler settings) that it is built with.
    pub(super) programs: Mutex<HashMap<(Program, String), SharedBuild>>,
    pub(super) answer_wording: OnceLock<AnswerWording>,
    /// Set if `--against` has put another program in the reference's place. It is that program's limit on a sample.
    pub brute_force_time: Option<Duration>,
    pub(super) trust: Trust,
    /// Set once a checker that was found by its name has shown that it can reject an output.
    pub(super) checker_can_reject: OnceLock<()>,
    inputs: Vec<Once<TestData>>,
    answers: Vec<Once<TestData>>,
}

impl PreparedProblem {
    pub fn new(problem: Problem) -> Self {
        let empty_cells = || problem.tests.iter().map(|_| OnceLock::new()).collect();
        Self {
            texts_kept: TextsKept::None,
            validating: false,
            programs: Mutex::default(),
            answer_wording: OnceLock::new(),
            brute_force_time: None,
            trust: Trust::default(),
            checker_can_reject: OnceLock::new(),
            inputs: empty_cells(),
            answers: empty_cells(),
            problem,
        }
    }

    /// Returns a test's input as programs receive it: generated if necessary, and converted to clean text.
    pub fn input(&self, worker: &mut Worker<'_>, index: usize) -> Result<TestData> {
        let test = &self.problem.tests[index];
        let make = |worker: &mut Worker<'_>| {
            let data = self.raw_input(worker, test)?;
            let input = self.cleaned_input(worker, &data)?;
            if self.validating {
                self.require_valid(worker, test, &input)?;
            }
            Ok(input)
        };
        // What is made here outlasts any search that has asked for it.
        self.inputs[index].get_or_init(|| worker.with_warmth(Warmth::Never, make).0).clone()
    }

    /// Returns a test's input exactly as it was saved or generated.
    pub(super) fn raw_input(&self, worker: &mut Worker<'_>, test: &Test) -> Result<TestData> {
        match (&test.input_file, &test.recipe) {
            (Some(file), recipe) if recipe.is_none() || file.exists() => Ok(TestData::File(file.clone())),
            _ => self.generated_input(worker, test),
        }
    }

    /// Returns "input", "answer", both or neither, for the parts of a test that do not have the checksums which the
    /// problem states.
    pub fn wrong_checksums(&self, worker: &mut Worker<'_>, index: usize) -> Result<Vec<&'static str>> {
        let (test, mut wrong) = (&self.problem.tests[index], Vec::new());
        for (part, stated) in ["input", "answer"].into_iter().zip(&test.checksums) {
            if let Some(stated) = stated {
                let data = if part == "input" { self.raw_input(worker, test)? } else { self.answer(worker, index)? };
                if data.sha256()? != *stated {
                    wrong.push(part);
                }
            }
        }
        Ok(wrong)
    }

    /// Returns a test's answer from its file, or from the reference if the file is absent or stale.
    pub fn answer(&self, worker: &mut Worker<'_>, index: usize) -> Result<TestData> {
        let find = |worker: &mut Worker<'_>| self.find_answer(worker, index);
        self.answers[index].get_or_init(|| worker.with_warmth(Warmth::Never, find).0).clone()
    }

    /// Works like `cleaned`, but also tells the user if the input had to be converted.
    pub fn cleaned_input(&self, worker: &Worker<'_>, data: &TestData) -> Result<TestData> {
        let flaws = self.flaws_of(data)?;
        if let Some(flaw) = flaws.description() {
            let message = format!("some inputs have {flaw}: programs get clean text, and the files stay as they are");
            let mut note = Diagnostic::note(message);
            if flaws.must_clean_before_comparing() {
                note = note.help("to give programs the bytes as they are, put `binary = true` in problem.toml");
            }
            worker.engine.diagnostics.push(note.in_file(&self.problem.data.folder));
        }
        data.without(flaws, worker.engine.cache)
    }

    /// Returns the text as UTF-8 with LF line ends and no byte-order mark, unless the problem's tests are binary.
    pub fn cleaned(&self, worker: &Worker<'_>, data: &TestData) -> Result<TestData> {
        data.without(self.flaws_of(data)?, worker.engine.cache)
    }

    /// On Windows, a program's runtime has turned each LF that it printed into CRLF. That is undone, unless the tests
    /// are binary.
    pub(super) fn as_printed(&self, output: Option<TestData>) -> Result<TestData> {
        match output {
            Some(output) if platform::PROGRAMS_WRITE_CRLF && !self.problem.data.binary => {
                let (printed, restored) = (output.shared()?, files::memory_file()?);
                text::write_without_crlf(&printed, &restored).trying_to("read an output")?;
                Ok(TestData::Memory(Arc::new(restored)))
            }
            output => Ok(output.unwrap_or_else(TestData::empty)),
        }
    }

    pub(super) fn flaws_of(&self, data: &TestData) -> Result<TextIssues> {
        if self.problem.data.binary { Ok(TextIssues::default()) } else { data.flaws() }
    }

    /// Returns the hash that `tests.lock` records. It does not change when a checkout converts line ends.
    pub fn fingerprint(&self, worker: &Worker<'_>, data: &TestData) -> Result<Hash> {
        self.cleaned(worker, data)?.hash()
    }

    /// Runs the test's generator, without looking in the cache.
    pub fn generate(&self, worker: &mut Worker<'_>, test: &Test) -> Result<TestData> {
        match &test.recipe {
            Some(Recipe::Declared { input, seed, scale, shape }) => {
                TestData::of_bytes(&input.generate(*seed, *scale, shape.as_ref())?)
            }
            Some(Recipe::Program { program, args }) => {
                let error_prefix = format!("the generator fails on {}", test.name);
                self.output_of(worker, program, args, &TestData::empty(), &error_prefix)
            }
            None => Ok(TestData::empty()),
        }
    }

    /// Returns the test's generated input, from the cache if it is there.
    fn generated_input(&self, worker: &mut Worker<'_>, test: &Test) -> Result<TestData> {
        let mut key = Key::new("generated input");
        match &test.recipe {
            Some(Recipe::Program { program, args }) => {
                key.add_hash(self.helper(worker, program)?.identity).add_data(args)
            }
            Some(Recipe::Declared { input, seed, scale, shape }) => {
                let source_texts: Vec<&str> = input.format.source_texts().collect();
                key.add_data(&(source_texts, seed, scale.size_cap, scale.value_cap, scale.is_largest));
                // Without a shape nothing is added, so that the inputs which are already in the cache are still found.
                if let Some(shape) = shape { key.add(shape.to_string()) } else { &mut key }
            }
            None => &mut key,
        };
        cached(worker, &key, |worker| self.generate(worker, test))
    }
}

/// Returns the data that the cache has under `key`, calling `make` to produce it if it is not there.
pub(super) fn cached(
    worker: &mut Worker<'_>,
    key: &Key,
    make: impl FnOnce(&mut Worker<'_>) -> Result<TestData>,
) -> Result<TestData> {
    let engine = worker.engine;
    let entry = engine.cache.entry(key, &engine.cancel, |folder| make(worker)?.copy_to(&folder.join(DATA_FILE)))?;
    Ok(TestData::File(entry.folder.join(DATA_FILE)))
}
