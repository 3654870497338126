//! Lets the scheduler reuse the journal's results, and records new ones in it.
//!
//! A result's key is a hash of everything that it depends on, so it is reused only as long as none of that changes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::journal::{Journal, JournalEntry};
use crate::base::files::{self, Hash, Key};
use crate::base::{Result, Size, sync};
use crate::compile::{self, Build, CompileError, FileAccess, Fingerprint};
use crate::exec::{SandboxLevel, Shortage};
use crate::judge::schedule::{self, KnownResults, Submission};
use crate::judge::{Engine, PreparedProblem, RunLimits, Worker};
use crate::model::{Advice, Problem, Program, SubmissionResult, TestResult};

/// Raise this whenever a change can give the same submission another result, or the journal would keep the old one.
///
/// The keys here are stored in journals and shards. They are made of values in a fixed order, so the types in them may
/// be renamed but not reordered. A test checks the keys of a saved shard.
pub const JUDGING_VERSION: u32 = 3;

pub struct ProblemFingerprint {
    /// `None` for a test whose input or answer cannot be made. Its result is never taken from the journal.
    tests: Vec<Option<Hash>>,
    /// The toolchains that build the problem's checker, interactor and scoring programs (`grader`).
    tools: Hash,
    /// Includes the limits and the scoring. It is the same on every machine, so shards can be compared by it.
    pub whole: Hash,
}

pub struct JournalCache<'a> {
    engine: &'a Engine<'a>,
    journal: Mutex<&'a mut Journal>,
    submissions: Vec<Option<SubmissionKeys<'a>>>,
    pub tests_run: AtomicUsize,
}

/// Only a submission whose source could be read has these.
pub struct SubmissionKeys<'a> {
    /// The key of the submission's compile error, if it has one.
    build: Hash,
    /// Combined with a test's hash, it makes the key of that test's result.
    run: Hash,
    problem: &'a ProblemFingerprint,
}

impl ProblemFingerprint {
    pub fn of(engine: &Engine<'_>, prepared: &PreparedProblem) -> Result<Self> {
        let problem = &prepared.problem;
        let (mut rules, mut tools) = (Key::new("rules"), Key::new("referees' tools"));
        rules.add_data(&(JUDGING_VERSION, &problem.run.files.input, &problem.run.files.output, problem.data.binary));
        rules.add_data(&problem.package.unsupported);
        if problem.output.ignores_prompts {
            rules.add_hash(prepared.answer_wording_hash());
        }
        if problem.output.ignores_exit_status {
            rules.add("any exit status");
        }
        let mut add_program = |key: &mut Key, program: &Program| {
            let fingerprint = engine.compiler.fingerprint(program, &problem.run.helper_profile, FileAccess::Any).ok();
            key.add_data(&fingerprint.map(|fingerprint| fingerprint.content));
            tools.add_data(&fingerprint.map(|fingerprint| fingerprint.tools));
        };
        for referee in [&problem.output.checker, &problem.output.interactor] {
            let settings = referee
                .as_ref()
                .map(|it| (&it.helper.args, it.protocol, it.time_limit, it.passes, it.trims_whitespace));
            rules.add_data(&settings);
            referee.iter().flat_map(|referee| referee.programs()).for_each(|program| add_program(&mut rules, program));
        }
        let mut whole = Key::new("problem");
        for group in problem.grading.iter().flat_map(|root| root.all_groups()) {
            whole.add_data(&(&group.grader_flags, group.stops_at_rejection, group.accept_score, group.reject_score));
            group.grader.iter().for_each(|grader| add_program(&mut whole, grader));
        }
        let hash_test = |worker: &mut Worker<'_>, &index: &usize| {
            let name = &problem.tests[index].name;
            let [input, answer] =
                [prepared.input(worker, index), prepared.answer(worker, index)].map(|data| data?.hash());
            let options = problem.options_of(name);
            let mut key = Key::new("test");
            key.add_hash(rules.finish()).add_hash(input.ok()?).add_hash(answer.ok()?);
            key.add_data(&(name, &options.args, &options.referee_args, options.score, problem.comparison(name)));
            if let Some(folder) = &options.files {
                for file in files::sorted_walk(folder) {
                    key.add(file.file_name().as_encoded_bytes()).add_data(&Hash::of_file(file.path()).ok());
                }
            }
            Some(key.finish())
        };
        let indices: Vec<usize> = (0..problem.tests.len()).collect();
        let tests = schedule::map(engine, &indices, &format!("reading the tests of {}", problem.id), hash_test)?;
        whole.add_data(&(&problem.id, &tests, problem.run.limits));
        add_scoring(&mut whole, problem);
        Ok(Self { tests, tools: tools.finish(), whole: whole.finish() })
    }
}

fn add_scoring(key: &mut Key, problem: &Problem) {
    let groups: Vec<_> =
        problem.groups.iter().map(|it| (&it.name, it.points, it.scoring, &it.depends, it.is_partial)).collect();
    let members: Vec<_> =
        problem.tests.iter().map(|test| (&test.groups, problem.options_of(&test.name).weight)).collect();
    let limits: Vec<_> = problem.run.profile.languages.iter().map(|it| problem.limits_for(Some(it))).collect();
    key.add_data(&(groups, members, limits, &problem.course));
}

impl<'a> SubmissionKeys<'a> {
    /// The hashes include the sandbox level and any `ulimit` that is too low, because both can change how a program
    /// behaves. Returns `None` if the submission has no known language.
    pub fn new(
        submission: &Submission,
        fingerprint: Fingerprint,
        problem: &'a ProblemFingerprint,
        sandbox: SandboxLevel,
    ) -> Option<Self> {
        let definition = &submission.prepared.problem;
        let language = compile::language_of(&submission.program, &definition.run.profile).ok()??;
        // The name is part of the key because messages mention it, so even identical sources do not share results.
        let build = Key::new("build")
            .add_data(&(JUDGING_VERSION, &submission.name, sandbox, fingerprint.content, fingerprint.tools))
            .finish();
        let limits = definition.limits_for(Some(&language));
        let shortages = Shortage::of_limits(RunLimits::new(limits, Some(Size(0))).kill_limits());
        let mut run = Key::new("run");
        run.add_data(&(build, problem.tools, limits, &language.out_of_memory, shortages, language.stack_mib));
        Some(Self { build, run: run.finish(), problem })
    }

    fn key_of(&self, test: usize) -> Option<Hash> {
        Some(Key::new("result").add_hash(self.run).add_hash(self.problem.tests[test]?).finish())
    }
}

impl<'a> JournalCache<'a> {
    pub fn new(engine: &'a Engine<'a>, journal: &'a mut Journal, submissions: Vec<Option<SubmissionKeys<'a>>>) -> Self {
        Self { engine, journal: Mutex::new(journal), submissions, tests_run: AtomicUsize::new(0) }
    }

    /// Calls `find` only if the journal has no advice for these results. Advice is no verdict, so an error only costs it.
    pub fn advice(
        &self,
        submission: usize,
        result: &SubmissionResult,
        reveals_tests: bool,
        find: impl FnOnce() -> Result<Vec<Advice>>,
    ) -> Vec<Advice> {
        let verdicts: Vec<_> = result.tests.iter().map(|test| test.verdict).collect();
        let key = self.submissions[submission].as_ref().map(|keys| {
            let mut key = Key::new("advice");
            key.add_hash(keys.run)
                .add_data(&(&keys.problem.tests, verdicts, reveals_tests, env!("CARGO_PKG_VERSION")))
                .finish()
        });
        if let Some(JournalEntry::Advice(known)) = key.and_then(|key| sync::lock(&self.journal).get(key)) {
            return known;
        }
        find().inspect(|advice| self.put(key, JournalEntry::Advice(advice.clone()))).unwrap_or_default()
    }

    /// Cancels the run if the journal cannot be written, since further results would be lost too.
    fn put(&self, key: Option<Hash>, entry: JournalEntry) {
        let Some(key) = key else { return };
        let written = sync::lock(&self.journal).put(key, entry);
        if let Err(error) = written {
            self.engine.diagnostics.push(error);
            self.engine.cancel.cancel();
        }
    }
}

impl KnownResults for JournalCache<'_> {
    fn recall_compile_error(&self, submission: usize) -> Option<Build> {
        match sync::lock(&self.journal).get(self.submissions[submission].as_ref()?.build)? {
            JournalEntry::CompileError { message, hint } => {
                Some(Build::Refused(CompileError { message, hint, exceeded_a_limit: false, lines: Vec::new() }))
            }
            JournalEntry::Test(_) | JournalEntry::Advice(_) => None,
        }
    }

    fn recall_tests(&self, submission: usize) -> Vec<(usize, TestResult)> {
        let Some(keys) = &self.submissions[submission] else { return Vec::new() };
        let look_up = |test: usize| match sync::lock(&self.journal).get(keys.key_of(test)?)? {
            JournalEntry::Test(result) => Some((test, result)),
            JournalEntry::CompileError { .. } | JournalEntry::Advice(_) => None,
        };
        (0..keys.problem.tests.len()).filter_map(look_up).collect()
    }

    fn note_build(&self, submission: usize, build: &Build) {
        // A build that exceeded a limit is not recorded, because it may succeed next time.
        if let Build::Refused(CompileError { message, hint, exceeded_a_limit: false, .. }) = build {
            let key = self.submissions[submission].as_ref().map(|keys| keys.build);
            self.put(key, JournalEntry::CompileError { message: message.clone(), hint: hint.clone() });
        }
    }

    fn note_test(&self, submission: usize, test: usize, result: &TestResult) {
        self.tests_run.fetch_add(1, Ordering::Relaxed);
        let mut result = result.clone();
        remove_input_path(&mut result);
        self.put(self.submissions[submission].as_ref().and_then(|keys| keys.key_of(test)), JournalEntry::Test(result));
    }
}

/// The path would mean nothing to a student, or on the machine that merges the shards.
pub fn remove_input_path(result: &mut TestResult) {
    if let Some(evidence) = &mut result.evidence {
        evidence.input_file = None;
    }
}
