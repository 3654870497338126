//! What a result depends on, so that the journal gives it back for just as long as none of that changes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::journal::{Entry, Journal};
use crate::cancel;
use crate::compile::{self, Build, Fingerprint, Reach};
use crate::error::Result;
use crate::files::{Hash, Key};
use crate::judge::{Bench, Engine, Worker};
use crate::model::{Event, Problem, TestResult};
use crate::schedule::{self, Memory, Submission};

/// Of a problem. `None` stands for what cannot be had, which is then never recalled.
pub struct ProblemPrint {
    tests: Vec<Option<Hash>>,
    /// Of the tools that build its referees.
    tools: Hash,
    /// Of all that its results depend on. It is the same on every machine.
    pub whole: Hash,
}

pub struct Recall<'a> {
    engine: &'a Engine<'a>,
    journal: Mutex<&'a mut Journal>,
    submissions: Vec<Option<Known<'a>>>,
    pub tests_run: AtomicUsize,
}

/// A submission whose source could be read.
pub struct Known<'a> {
    build: Hash,
    run: Hash,
    problem: &'a ProblemPrint,
}

impl ProblemPrint {
    pub fn of(engine: &Engine<'_>, bench: &Bench, on_event: &mut dyn FnMut(Event<'_>)) -> Result<Self> {
        let problem = &bench.problem;
        let (mut rules, mut tools) = (Key::new("rules"), Key::new("referees' tools"));
        rules.add(format!("{:?}", (env!("CARGO_PKG_VERSION"), &problem.files, problem.binary, &problem.unsupported)));
        for referee in [&problem.checker, &problem.interactor] {
            let print = referee.as_ref().map(|referee| {
                engine.compiler.fingerprint(&referee.helper.program, &problem.helper_profile, Reach::Any).ok()
            });
            let terms =
                referee.as_ref().map(|it| (&it.helper.args, it.protocol, it.time_limit, it.passes, it.wants_trimmed));
            rules.add(format!("{:?}", (terms, print.flatten().map(|print| print.content))));
            print.flatten().inspect(|print| _ = tools.add_hash(print.tools));
        }
        let of_test = |worker: &mut Worker<'_>, &index: &usize| {
            let name = &problem.tests[index].name;
            let [input, answer] = [bench.input(worker, index), bench.answer(worker, index)].map(|data| data?.hash());
            let terms = format!("{:?}", (name, problem.options_of(name), problem.comparison(name)));
            Some(
                Key::new("test")
                    .add_hash(rules.finish())
                    .add(terms)
                    .add_hash(input.ok()?)
                    .add_hash(answer.ok()?)
                    .finish(),
            )
        };
        let indices: Vec<usize> = (0..problem.tests.len()).collect();
        let tests =
            schedule::map(engine, &indices, &format!("reading the tests of {}", problem.id), on_event, of_test)?;
        let whole = Key::new("problem")
            .add(format!("{:?}", (&problem.id, &tests, problem.limits)))
            .add(scoring_of(problem))
            .finish();
        Ok(Self { tests, tools: tools.finish(), whole })
    }
}

fn scoring_of(problem: &Problem) -> String {
    let groups: Vec<_> =
        problem.groups.iter().map(|it| (&it.name, it.points, it.scoring, &it.depends, it.is_partial)).collect();
    let members: Vec<_> = problem.tests.iter().map(|test| &test.groups).collect();
    let limits: Vec<_> = problem.profile.languages.iter().map(|language| problem.limits_for(Some(language))).collect();
    format!("{:?}", (groups, members, limits))
}

impl<'a> Known<'a> {
    /// `sandbox` names the level, under which a program may behave in another way.
    pub fn new(submission: &Submission, print: Fingerprint, problem: &'a ProblemPrint, sandbox: &str) -> Option<Self> {
        let stated = &submission.bench.problem;
        let language = compile::language_of(&submission.program, &stated.profile).ok()??;
        // Messages name the file, so not even equal sources share results.
        let build =
            Key::new("build").add(&submission.name).add(sandbox).add_hash(print.content).add_hash(print.tools).finish();
        let terms = format!("{:?}", (stated.limits_for(Some(&language)), &language.out_of_memory));
        Some(Self { build, run: Key::new("run").add_hash(build).add_hash(problem.tools).add(terms).finish(), problem })
    }

    fn key_of(&self, test: usize) -> Option<Hash> {
        Some(Key::new("result").add_hash(self.run).add_hash(self.problem.tests[test]?).finish())
    }
}

impl<'a> Recall<'a> {
    pub fn new(engine: &'a Engine<'a>, journal: &'a mut Journal, submissions: Vec<Option<Known<'a>>>) -> Self {
        Self { engine, journal: Mutex::new(journal), submissions, tests_run: AtomicUsize::new(0) }
    }

    /// Work that cannot be kept is not worth going on with.
    fn put(&self, key: Option<Hash>, entry: Entry) {
        if let Some(Err(error)) = key.map(|key| cancel::lock(&self.journal).put(key, entry)) {
            self.engine.diagnostics.push(error);
            self.engine.cancel.cancel();
        }
    }
}

impl Memory for Recall<'_> {
    fn recall_refusal(&self, submission: usize) -> Option<Build> {
        match cancel::lock(&self.journal).get(self.submissions[submission].as_ref()?.build)? {
            Entry::CompileError { message, hint } => Some(Build::Refused { message, hint }),
            Entry::Test(_) => None,
        }
    }

    fn recall_tests(&self, submission: usize) -> Vec<(usize, TestResult)> {
        let Some(known) = &self.submissions[submission] else { return Vec::new() };
        let recall = |test: usize| match cancel::lock(&self.journal).get(known.key_of(test)?)? {
            Entry::Test(result) => Some((test, result)),
            Entry::CompileError { .. } => None,
        };
        (0..known.problem.tests.len()).filter_map(recall).collect()
    }

    fn note_build(&self, submission: usize, build: &Build) {
        // A limit that the compiler passed may be raised, or be met on a quieter day.
        if let Build::Refused { message, hint } = build
            && !message.starts_with(compile::OVER_A_LIMIT)
        {
            let key = self.submissions[submission].as_ref().map(|known| known.build);
            self.put(key, Entry::CompileError { message: message.clone(), hint: hint.clone() });
        }
    }

    fn note_test(&self, submission: usize, test: usize, result: &TestResult) {
        self.tests_run.fetch_add(1, Ordering::Relaxed);
        let mut result = result.clone();
        super::forget_paths(&mut result);
        self.put(self.submissions[submission].as_ref().and_then(|known| known.key_of(test)), Entry::Test(result));
    }
}
