//! A problem made ready for judging. Each input, answer and helper is made when first needed, and once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::case::Case;
use super::finding::Finding;
use super::ruling::Allowance;
use super::{Data, Worker, symptoms};
use crate::cancel::{self, Cancel};
use crate::compile::{Build, Runnable};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::exec::Outcome;
use crate::files::{Hash, Key};
use crate::model::{FileIo, Limits, Problem, Profile, Program, Recipe, Test, Verdict};
use crate::text;

/// An answer made on demand needs to be right, not quick.
const LEAST_TIME_FOR_AN_ANSWER: Duration = Duration::from_secs(10);
const DATA_FILE: &str = "data";

type Once<T> = OnceLock<Result<T>>;
type SharedBuild = Arc<Once<Arc<Runnable>>>;

pub struct Bench {
    pub problem: Problem,
    /// Whether an input must pass the validators before it is used.
    validating: bool,
    programs: Mutex<HashMap<(Program, String), SharedBuild>>,
    inputs: Vec<Once<Data>>,
    answers: Vec<Once<Data>>,
}

impl Bench {
    pub fn new(problem: Problem) -> Self {
        let unmade = || problem.tests.iter().map(|_| OnceLock::new()).collect();
        Self { validating: false, programs: Mutex::default(), inputs: unmade(), answers: unmade(), problem }
    }

    pub fn validating(problem: Problem) -> Self {
        Self { validating: true, ..Self::new(problem) }
    }

    /// The input as programs get it.
    pub fn input(&self, worker: &mut Worker<'_>, index: usize) -> Result<Data> {
        let test = &self.problem.tests[index];
        let make = || {
            let data = self.raw_input(worker, test)?;
            let input = self.cleaned_input(worker, &data)?;
            if self.validating {
                self.require_valid(worker, test, &input)?;
            }
            Ok(input)
        };
        self.inputs[index].get_or_init(make).clone()
    }

    /// As it was saved or generated.
    fn raw_input(&self, worker: &mut Worker<'_>, test: &Test) -> Result<Data> {
        match (&test.input_file, &test.recipe) {
            (Some(file), recipe) if recipe.is_none() || file.exists() => Ok(Data::File(file.clone())),
            _ => self.generated_input(worker, test),
        }
    }

    /// Which of a test's input and answer do not have the checksums that its package states.
    pub fn wrong_checksums(&self, worker: &mut Worker<'_>, index: usize) -> Result<Vec<&'static str>> {
        let (test, mut wrong) = (&self.problem.tests[index], Vec::new());
        for (part, stated) in ["input", "answer"].into_iter().zip(&test.checksums) {
            if let Some(stated) = stated {
                let data = if part == "input" { self.raw_input(worker, test)? } else { self.answer(worker, index)? };
                wrong.extend((data.sha256()? != *stated).then_some(part));
            }
        }
        Ok(wrong)
    }

    /// The answer on disk, unless it is absent or stale; then the reference's.
    pub fn answer(&self, worker: &mut Worker<'_>, index: usize) -> Result<Data> {
        self.answers[index].get_or_init(|| self.find_answer(worker, index)).clone()
    }

    pub fn cleaned_input(&self, worker: &Worker<'_>, data: &Data) -> Result<Data> {
        if self.problem.binary {
            return Ok(data.clone());
        }
        let flaws = data.flaws()?;
        if let Some(flaw) = flaws.description() {
            let note = Diagnostic::note(format!(
                "some inputs have {flaw}: programs get clean text, and the files stay as they are"
            ));
            worker.engine.diagnostics.push(note.in_file(&self.problem.tests_folder));
        }
        data.without(flaws, worker.engine.cache)
    }

    /// The same text as clean UTF-8, unless the problem's tests are binary.
    pub fn cleaned(&self, worker: &Worker<'_>, data: &Data) -> Result<Data> {
        if self.problem.binary { Ok(data.clone()) } else { data.without(data.flaws()?, worker.engine.cache) }
    }

    /// Builds the checker and the interactor, without which no verdict is given.
    pub fn build_referees(&self, worker: &mut Worker<'_>) -> Result<()> {
        self.problem.check_supported()?;
        let mut referees = self.problem.checker.iter().chain(&self.problem.interactor);
        referees.try_for_each(|referee| self.helper(worker, &referee.helper.program).map(drop))
    }

    /// The hash that `tests.lock` keeps. It does not change when a checkout converts line ends.
    pub fn fingerprint(&self, worker: &Worker<'_>, data: &Data) -> Result<Hash> {
        self.cleaned(worker, data)?.hash()
    }

    /// Runs the test's generator, without looking in the cache.
    pub fn generate(&self, worker: &mut Worker<'_>, test: &Test) -> Result<Data> {
        match &test.recipe {
            Some(Recipe::Declared { input, seed, scale }) => Data::of_bytes(&input.generate(*seed, *scale)?),
            Some(Recipe::Program { program, args }) => self.output_of(
                worker,
                program,
                args,
                &Data::nothing(),
                &format!("the generator fails on {}", test.name),
            ),
            None => Ok(Data::nothing()),
        }
    }

    pub fn explain(&self, worker: &mut Worker<'_>, explainer: &Program, input: &Data) -> Result<String> {
        let explanation = self.output_of(worker, explainer, &[], input, "the explainer fails")?;
        Ok(String::from_utf8_lossy(&self.cleaned(worker, &explanation)?.bytes()?).into_owned())
    }

    fn output_of(
        &self,
        worker: &mut Worker<'_>,
        program: &Program,
        args: &[String],
        input: &Data,
        complaint: &str,
    ) -> Result<Data> {
        let helper = self.helper(worker, program)?;
        let command = helper.command_with(args, Allowance::HELPER.memory);
        let ran = worker.run(&command, input, &FileIo::default(), Allowance::HELPER, &worker.engine.cancel)?;
        match Allowance::HELPER.fault(&ran.outcome, helper.language()) {
            Some(fault) => {
                let message = format!("{complaint} with {}: {}", fault.verdict, fault.message);
                Err(self.failure_of(worker, program, &helper, &ran.outcome, message))
            }
            None => Ok(ran.output.map_or_else(Data::nothing, Data::Memory)),
        }
    }

    /// Runs the reference, without looking in the cache.
    pub fn solve(
        &self,
        worker: &mut Worker<'_>,
        input: &Data,
        limits: impl FnOnce(Limits) -> Limits,
        name: &str,
    ) -> Result<Data> {
        let (_, reference) = self.reference(worker)?;
        let run = self.run_reference(worker, &reference, input, limits, name, &worker.engine.cancel)?;
        run.map_err(|(_, error)| error)
    }

    /// The reference's output, or the verdict that it gets and the error that tells of it.
    pub(super) fn run_reference(
        &self,
        worker: &mut Worker<'_>,
        reference: &Runnable,
        input: &Data,
        limits: impl FnOnce(Limits) -> Limits,
        name: &str,
        cancel: &Cancel,
    ) -> Result<Result<Data, (Verdict, Error)>> {
        let allowance = Allowance::new(limits(self.problem.limits_for(reference.language())), None);
        let run = Case::new(self, name, input, &Data::nothing(), cancel).run(worker, reference, allowance)?;
        Ok(match run.finding {
            Some(Finding { verdict, message, .. }) if verdict != Verdict::Ac => {
                let message = format!("the reference fails on {name} with {verdict}: {message}");
                let (program, _) = self.reference(worker)?;
                Err((verdict, self.failure_of(worker, program, reference, &run.outcome, message)))
            }
            _ => Ok(run.output),
        })
    }

    /// Why `output` would not be accepted against `answer`.
    pub fn objection_to(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &Data,
        answer: &Data,
        output: &Data,
    ) -> Result<Option<String>> {
        let finding = Case::new(self, name, input, answer, &worker.engine.cancel).assess(worker, output)?;
        Ok((finding.verdict != Verdict::Ac).then_some(finding.message))
    }

    /// Why the reference would not be accepted against `answer`, however long it takes.
    pub fn objection_to_reference(
        &self,
        worker: &mut Worker<'_>,
        name: &str,
        input: &Data,
        answer: &Data,
    ) -> Result<Option<String>> {
        let (_, reference) = self.reference(worker)?;
        let case = Case::new(self, name, input, answer, &worker.engine.cancel);
        let (result, _) = case.judge(worker, &reference, relaxed(self.problem.limits_for(reference.language())))?;
        Ok((result.verdict != Verdict::Ac)
            .then(|| format!("the reference gets {}: {}", result.verdict, result.message)))
    }

    fn generated_input(&self, worker: &mut Worker<'_>, test: &Test) -> Result<Data> {
        let mut key = Key::new("generated input");
        match &test.recipe {
            Some(Recipe::Program { program, args }) => {
                key.add_hash(self.helper(worker, program)?.identity).add(format!("{args:?}"))
            }
            Some(Recipe::Declared { input, seed, scale }) => key.add(format!("{:?}", (&input.format, seed, scale))),
            None => &mut key,
        };
        cached(worker, key.finish(), |worker| self.generate(worker, test))
    }

    fn find_answer(&self, worker: &mut Worker<'_>, index: usize) -> Result<Data> {
        let (problem, input) = (&self.problem, self.input(worker, index)?);
        let test = &problem.tests[index];
        let on_disk = Data::File(test.answer_file.clone());
        if !problem.uses_answers() {
            return Ok(if test.answer_file.exists() { on_disk } else { Data::nothing() });
        }
        let is_stale = test.answer_file.exists()
            && match problem.lock.get(&test.name) {
                // An answer edited since `regen` wrote it is the user's own.
                Some(locked) => locked.input != input.hash()? && locked.answer == self.fingerprint(worker, &on_disk)?,
                // Nothing ties this answer to a generated input.
                None if test.input_file.is_none() && problem.reference.is_some() => {
                    return self.reference_answer(worker, test, &input);
                }
                None => return Ok(on_disk),
            };
        match (test.answer_file.exists(), is_stale, problem.reference.is_some()) {
            (true, false, _) => return Ok(on_disk),
            // A sample is truer than the reference, so neither is used unless they still agree.
            (true, true, true) if text::is_sample(&test.name) => {
                let computed = self.reference_answer(worker, test, &input)?;
                if self.objection_to(worker, &test.name, &input, &on_disk, &computed)?.is_none() {
                    return Ok(on_disk);
                }
                let fault = Diagnostic::error(
                    "this sample answer is stale: its input has changed, and the reference now disagrees with it",
                );
                return Err(fault
                    .in_file(&test.answer_file)
                    .help("correct the answer, or run `grader regen --force`")
                    .into());
            }
            (true, true, true) => {
                let warning = Diagnostic::warning(format!(
                    "this answer is stale: the input of {} has changed, so the reference's answer is used",
                    test.name
                ));
                worker.engine.diagnostics.push(warning.in_file(&test.answer_file).help("run `grader regen`"));
            }
            (false, _, true) if problem.is_read_only => {}
            (false, _, true) => worker.engine.diagnostics.push(
                Diagnostic::note("tests with no answer file are judged against the reference").in_file(&problem.source),
            ),
            (true, true, false) => {
                let fault = Diagnostic::error(format!(
                    "this answer is stale: the input of {} has changed since it was written",
                    test.name
                ));
                return Err(fault
                    .in_file(&test.answer_file)
                    .help("correct the answer, or name a `reference` and run `grader regen`")
                    .into());
            }
            (false, _, false) => {
                let help = format!(
                    "write it to {}, or name a `reference` in problem.toml",
                    crate::files::name_of(&test.answer_file)
                );
                return Err(Diagnostic::error(format!("the test {} has no expected output", test.name))
                    .in_file(problem.place_of(test))
                    .help(help)
                    .into());
            }
        }
        self.reference_answer(worker, test, &input)
    }

    fn reference_answer(&self, worker: &mut Worker<'_>, test: &Test, input: &Data) -> Result<Data> {
        let interactor = self
            .problem
            .interactor
            .as_ref()
            .map(|interactor| self.helper(worker, &interactor.helper.program).map(|built| built.identity));
        let key = Key::new("reference answer")
            .add(format!(
                "{:?}",
                (interactor.transpose()?, &self.problem.files, &self.problem.options_of(&test.name).args)
            ))
            .add_hash(self.reference(worker)?.1.identity)
            .add_hash(input.hash()?)
            .finish();

        cached(worker, key, |worker| self.solve(worker, input, relaxed, &test.name))
    }

    pub fn reference(&self, worker: &mut Worker<'_>) -> Result<(&Program, Arc<Runnable>)> {
        let problem = &self.problem;
        let missing = || {
            Diagnostic::error("this problem has no reference solution")
                .in_file(&problem.source)
                .help("name one in problem.toml: reference = \"solution.cpp\"")
        };
        let program = problem.reference.as_ref().ok_or_else(missing)?;
        Ok((program, self.built(worker, program, &problem.profile)?))
    }

    pub fn helper(&self, worker: &mut Worker<'_>, program: &Program) -> Result<Arc<Runnable>> {
        self.built(worker, program, &self.problem.helper_profile)
    }

    /// One of the problem's own programs. That it does not build is the problem's fault.
    fn built(&self, worker: &mut Worker<'_>, program: &Program, profile: &Profile) -> Result<Arc<Runnable>> {
        let once = cancel::lock(&self.programs).entry((program.clone(), profile.name.clone())).or_default().clone();
        let build = || match worker.build(program, profile, true)? {
            Build::Ready(runnable) => Ok(runnable),
            Build::Refused { message, hint } => {
                let lacks_testlib =
                    message.contains("testlib.h: No such file") || message.contains("'testlib.h' file not found");
                let hint = hint.or(lacks_testlib
                    .then(|| "put testlib.h beside it, or name its folder in `include` in grader.toml".to_owned()));
                let words = message.lines().take(10).collect::<Vec<_>>().join("\n");
                Err(self
                    .blame(program, "this program does not compile".to_owned())
                    .help(hint.map_or(words.clone(), |hint| format!("{words}\n{hint}")))
                    .into())
            }
        };
        once.get_or_init(build).clone()
    }

    /// An error for one of the problem's programs, with the end of what it said.
    pub(super) fn failure_of(
        &self,
        worker: &mut Worker<'_>,
        program: &Program,
        runnable: &Runnable,
        outcome: &Outcome,
        message: String,
    ) -> Error {
        if let Err(broken_toolchain) = worker.vouch_for(runnable) {
            return broken_toolchain;
        }
        let stderr = symptoms::shortened(&runnable.readable_stderr(&outcome.stderr));
        let fault = self.blame(program, message);
        Error::from(if stderr.is_empty() { fault } else { fault.help(text::last_lines(&stderr, 6).join("\n") + "\n") })
    }

    pub(super) fn blame(&self, program: &Program, message: String) -> Diagnostic {
        Diagnostic::error(message).in_file(program.path().unwrap_or(&self.problem.source))
    }
}

fn relaxed(limits: Limits) -> Limits {
    Limits {
        time: (limits.time * 2).max(LEAST_TIME_FOR_AN_ANSWER),
        memory: limits.memory.max(Allowance::HELPER.memory),
        output: None,
    }
}

fn cached(worker: &mut Worker<'_>, key: Hash, make: impl FnOnce(&mut Worker<'_>) -> Result<Data>) -> Result<Data> {
    let engine = worker.engine;
    let entry = engine.cache.entry(key, &engine.cancel, |folder| make(worker)?.copy_to(&folder.join(DATA_FILE)))?;
    Ok(Data::File(entry.folder.join(DATA_FILE)))
}
