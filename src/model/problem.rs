//! A problem as it is after loading, whatever format it was written in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::{
    BuildVariant, CompareMode, Comparison, DeclaredInput, Expectation, GradedGroup, Language, Limits, Profile, Program,
    Recipe, Refusal, Test, TestDataSettings, TestOptions, Tolerance,
};
use crate::base::{Error, Result, Size, files};

#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub folder: PathBuf,
    /// The file that describes the problem, or its folder if there is none.
    pub source: PathBuf,
    pub about: About,
    pub run: RunSettings,
    pub input: InputRules,
    pub output: OutputRules,
    /// The trusted solution. Its output serves as the answer to an input that has none.
    pub reference: Option<Program>,
    pub solutions: Vec<Solution>,
    /// Prints how the answer to an input comes about.
    pub explainer: Option<Program>,
    pub tests: Vec<Test>,
    /// Inputs that were saved without an answer on purpose. `grader test` runs and shows them, but nothing judges them.
    pub unanswered: Vec<Test>,
    pub data: TestDataSettings,
    pub groups: Vec<Group>,
    /// Set where a package combines the tests' scores in a way that `groups` cannot express.
    pub grading: Option<GradedGroup>,
    pub package: PackageTraits,
    pub course: CourseRules,
    pub refusals: Vec<Refusal>,
}

#[derive(Clone, Debug)]
pub struct RunSettings {
    pub limits: Limits,
    /// Whether languages get their extra time and memory.
    pub bonuses: bool,
    /// If it is set, `limits.time` is only an upper bound to use while measuring the real limit.
    pub derived_time: Option<DerivedTime>,
    pub profile: Arc<Profile>,
    /// Starts from the default profile, whichever one the solutions use.
    pub helper_profile: Arc<Profile>,
    pub files: FileIo,
    /// Whether the time limit was to be derived, and nothing could be run to derive it from.
    pub is_time_guessed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct InputRules {
    /// The `[input]` table of `problem.toml`.
    pub declared: Option<Arc<DeclaredInput>>,
    /// The generators that take a `{seed}` argument, and so can make new random inputs.
    pub generators: Vec<Helper>,
    pub validators: Vec<Helper>,
    /// A validator accepts an input by exiting with one of these statuses.
    pub valid_statuses: &'static [i32],
}

#[derive(Clone, Debug, Default)]
pub struct OutputRules {
    /// Only an override. `Problem::comparison` gives the way that applies.
    pub compare: Option<CompareMode>,
    pub tolerance: Option<Tolerance>,
    pub ignores_case: Option<bool>,
    /// Whether what a program prints before it reads is left out of its output.
    pub ignores_prompts: bool,
    /// Whether a right output is accepted from a program that then ends with an error status, or reads past its input.
    pub ignores_exit_status: bool,
    pub checker: Option<Referee>,
    pub interactor: Option<Referee>,
    /// Whether a correct solution could print an answer file. If not, the file may be just data for the checker.
    pub answers_are_outputs: bool,
    /// Whether the checker gets the output itself as the answer to an input that has none. It can then find an output
    /// that is invalid, though not one that is worse than the best.
    pub checks_without_an_answer: bool,
}

impl OutputRules {
    /// For a solver's own checker, which replaces the way of comparing.
    pub fn use_checker(&mut self, checker: Referee) {
        self.checker = Some(checker);
        (self.compare, self.tolerance, self.ignores_case) = (None, None, None);
        self.checks_without_an_answer = true;
    }
}

/// What follows from a problem being a package. The default suits the grader's own format.
#[derive(Clone, Debug, Default)]
pub struct PackageTraits {
    /// Whether the problem's files belong to another tool, and so must never be written.
    pub is_read_only: bool,
    /// Whether another tool has already finalised the tests, so that warnings meant for a setter are of no use.
    pub is_finalized: bool,
    /// A feature that the problem needs and the grader lacks. If it is set, nothing is judged.
    pub unsupported: Option<String>,
    pub workaround: Option<String>,
    /// Whether the folder of tests is ours, although the rest of the problem is read-only.
    pub takes_new_tests: bool,
}

/// A time limit that is the slowest run of some solutions multiplied by `factor`.
#[derive(Clone, Debug)]
pub struct DerivedTime {
    /// The solutions to time, each with the names of the tests on which it must not time out.
    pub solutions: Vec<(Program, BTreeSet<String>)>,
    pub factor: f64,
    /// The limit is a multiple of this.
    pub step: Duration,
    /// Whether the limit is rounded to the nearest multiple instead of up.
    pub is_rounded: bool,
}

#[derive(Clone, Debug, Default)]
pub struct About {
    pub title: String,
    pub difficulty: String,
    pub tags: Vec<String>,
    pub url: String,
    /// Other names by which `-p` or a submission's file name can refer to the problem.
    pub aliases: Vec<String>,
    pub license: String,
    pub rights_owner: String,
    pub authors: Vec<String>,
    /// The contest or the course that the problem is from.
    pub source: String,
    /// Contestants get these files and folders with the statement.
    pub attachments: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub program: Program,
    pub expected: Expectation,
}

/// A generator, a validator, a checker or an interactor, with the arguments that it always gets.
#[derive(Clone, Debug, PartialEq)]
pub struct Helper {
    pub program: Program,
    pub args: Vec<String>,
}

impl Helper {
    pub fn new(program: Program) -> Self {
        Self { program, args: Vec::new() }
    }

    pub fn recipe(&self, seed: u64, index: usize) -> Recipe {
        let filled = |arg: &String| arg.replace("{seed}", &seed.to_string()).replace("{index}", &index.to_string());
        Recipe::Program { program: self.program.clone().into(), args: self.args.iter().map(filled).collect() }
    }
}

#[derive(Clone, Debug)]
pub struct Referee {
    pub helper: Helper,
    /// More checkers, which are called in the same way. Each of them must accept an output too.
    pub further_programs: Vec<Program>,
    pub protocol: Protocol,
    pub time_limit: Duration,
    /// How many times the referee may have the submission run on one test. It is 1 except in a multi-pass problem.
    pub passes: usize,
    /// Whether the checker gets the output and the answer without white space at the end of a line or the file.
    pub trims_whitespace: bool,
    /// Whether only its file's name says that it is a checker.
    pub is_found_by_name: bool,
}

/// The convention by which a checker or an interactor is called and reports its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
    /// The checker of the CPH editor extension, which gets no answer.
    Cph,
}

impl Referee {
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        [&self.helper.program].into_iter().chain(&self.further_programs)
    }

    pub fn new(program: Program, protocol: Protocol) -> Self {
        Self {
            helper: Helper::new(program),
            further_programs: Vec::new(),
            protocol,
            time_limit: Duration::from_secs(10),
            passes: 1,
            trims_whitespace: false,
            is_found_by_name: false,
        }
    }
}

/// The files in the working folder that replace standard input and output.
#[derive(Clone, Debug, Default)]
pub struct FileIo {
    pub input: Option<String>,
    pub output: Option<String>,
    /// The input also gets these names, which differ from `input` only in letter case.
    pub input_aliases: Vec<String>,
}

/// How a group's share of its points follows from the shares of its tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Scoring {
    #[default]
    Least,
    /// Weighted by `TestOptions::weight`.
    Mean,
    MeanIfAllPass,
}

/// A subtask.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// The indices of the groups that it depends on, directly or not. If one of their tests fails, it scores nothing.
    pub depends: BTreeSet<usize>,
    /// The problem's input format with the group's `where` constraints added, or `None` if the group has none.
    pub input: Option<Arc<DeclaredInput>>,
    /// Whether it lists no tests, and has all that satisfy `input`. `judge/environment/grouping.rs` finds those.
    pub selects_by_constraints: bool,
    /// The patterns of names that select the group's tests, unless its constraints do.
    pub patterns: Vec<String>,
    pub validator: Option<Helper>,
    /// Whether `--only` has, or may have, left out some of its tests. The group then scores nothing.
    pub is_partial: bool,
}

impl Problem {
    pub fn new(folder: &Path, source: &Path, default_profile: Arc<Profile>) -> Self {
        Self {
            id: files::name_of(folder),
            folder: folder.to_owned(),
            source: source.to_owned(),
            about: About::default(),
            run: RunSettings {
                limits: Limits::default(),
                bonuses: true,
                derived_time: None,
                profile: default_profile.clone(),
                helper_profile: default_profile,
                files: FileIo::default(),
                is_time_guessed: false,
            },
            // A testlib validator accepts with status 0, and a Kattis one with 42.
            input: InputRules { valid_statuses: &[0, 42], ..InputRules::default() },
            output: OutputRules { answers_are_outputs: true, ..OutputRules::default() },
            reference: None,
            solutions: Vec::new(),
            explainer: None,
            tests: Vec::new(),
            unanswered: Vec::new(),
            data: TestDataSettings { folder: folder.to_owned(), ..TestDataSettings::default() },
            groups: Vec::new(),
            grading: None,
            package: PackageTraits::default(),
            course: CourseRules::default(),
            refusals: Vec::new(),
        }
    }

    pub fn sort_tests(&mut self) {
        self.tests.sort_unstable_by(|a, b| crate::base::text::test_order(&a.name, &b.name));
    }

    /// Moves the inputs that were saved without an answer, and have no way to get one, out of the tests.
    pub fn set_aside_unanswered(&mut self) {
        if self.lacks_a_reference() {
            let is_unanswered = |test: &mut Test| test.name.contains(Test::UNANSWERED) && !test.answer_file.exists();
            self.unanswered.extend(self.tests.extract_if(.., is_unanswered));
        }
    }

    /// Lists the reference, unless it is among the listed solutions, and then those.
    pub fn all_solutions(&self) -> Vec<Solution> {
        let is_unlisted = |program: &Program| self.solutions.iter().all(|solution| solution.program != *program);
        let reference = self.reference.clone().filter(is_unlisted);
        let reference = reference.map(|program| Solution { program, expected: Expectation::accepted() });
        reference.into_iter().chain(self.solutions.iter().cloned()).collect()
    }

    /// Lists the programs that the problem needs in order to make its tests, judge an output and explain an answer.
    pub fn own_programs(&self) -> impl Iterator<Item = &Program> {
        let group_validators = self.groups.iter().filter_map(|group| group.validator.as_ref());
        let helpers = self.input.validators.iter().chain(&self.input.generators).chain(group_validators);
        let helpers = helpers.map(|helper| &helper.program).chain(self.referee_programs());
        let test_generators = self.tests.iter().filter_map(|test| match &test.recipe {
            Some(Recipe::Program { program, .. }) => Some(&**program),
            _ => None,
        });
        helpers.chain(&self.reference).chain(&self.explainer).chain(test_generators)
    }

    pub fn driver_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.run.profile.additions.drivers.iter().map(|driver| &driver.file)
    }

    fn referee_programs(&self) -> impl Iterator<Item = &Program> {
        self.output.checker.iter().chain(&self.output.interactor).flat_map(Referee::programs)
    }

    pub fn counts_for_group(&self, test: &Test, group: usize) -> bool {
        test.groups.iter().any(|own| *own == group || self.groups[group].depends.contains(own))
    }

    pub fn max_score(&self) -> f64 {
        match self.grading.as_ref().and_then(|root| root.max_score) {
            Some(maximum) => maximum,
            None if self.groups.is_empty() => self.course.points.unwrap_or(100.0),
            None => self.groups.iter().map(|group| group.points).sum(),
        }
    }

    pub fn check_supported(&self) -> Result<()> {
        let of_referees = self.referee_programs().find_map(|program| program.packaging.unsupported.as_deref());
        match self.package.unsupported.as_deref().or(of_referees) {
            Some(feature) => Err(Error::unsupported(feature, self.package.workaround.as_deref())),
            None => Ok(()),
        }
    }

    pub fn options_of(&self, test: &str) -> &TestOptions {
        self.data.options.get(test).unwrap_or(&self.data.default_options)
    }

    /// The problem's mode and tolerance take precedence over the test's, and the test's over the profile's.
    pub fn comparison(&self, test: &str) -> Comparison {
        let for_test = self.options_of(test).comparison.unwrap_or(self.run.profile.comparison);
        // A problem that asks for an exact comparison has not asked for the profile's leniency about letter case.
        let is_exact = self.output.compare == Some(CompareMode::Exact) && self.options_of(test).comparison.is_none();
        let ignores_case = self.output.ignores_case.or(is_exact.then_some(false));
        Comparison {
            mode: self.output.compare.unwrap_or(for_test.mode),
            tolerance: self.output.tolerance.or(for_test.tolerance),
            ignores_case: ignores_case.unwrap_or(for_test.ignores_case),
            ignores_case_of_yes_no: for_test.ignores_case_of_yes_no && ignores_case.is_none(),
            ..for_test
        }
    }

    pub fn uses_answers(&self) -> bool {
        self.output.interactor.is_none() || self.output.checker.is_some()
    }

    /// Whether a new input would need an answer, and there is no reference solution to give one.
    pub fn lacks_a_reference(&self) -> bool {
        self.reference.is_none() && self.uses_answers()
    }

    pub fn must_infer_inputs(&self) -> bool {
        self.input.declared.is_none() && self.input.generators.is_empty()
    }

    pub fn can_validate_inputs(&self) -> bool {
        self.input.declared.is_some() || !self.input.validators.is_empty()
    }

    pub fn limits_for(&self, language: Option<&Language>) -> Limits {
        let limits = language
            .filter(|_| self.run.bonuses)
            .map_or(self.run.limits, |language| language.with_bonuses(self.run.limits));
        match language.is_some_and(|language| language.variant == BuildVariant::Sanitized) {
            // AddressSanitizer's quarantine alone keeps 256 MiB of freed memory.
            true => Limits { time: limits.time * 5, memory: Size(limits.memory.0 * 3 + Size::mib(512).0), ..limits },
            false => limits,
        }
    }

    /// Returns a program's name, relative to the problem's folder if it is inside it.
    pub fn name_of(&self, program: &Program) -> String {
        let inside = program.path().and_then(|path| path.strip_prefix(&self.folder).ok());
        inside.map_or_else(|| program.name(), |path| files::with_slashes(path.to_string_lossy().into_owned()))
    }

    /// Returns the file that a diagnostic should point at when something is wrong with a test's input.
    pub fn place_of(&self, test: &Test) -> PathBuf {
        test.archive.as_ref().or(test.input_file.as_ref()).unwrap_or(&self.source).clone()
    }
}

/// The keys of `problem.toml` that a teacher uses.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct CourseRules {
    /// What the problem is worth.
    pub points: Option<f64>,
    /// Whether the samples earn no partial credit.
    pub leaves_out_samples: bool,
    /// Maps the name of a test to the hint for those who fail it.
    pub hints: BTreeMap<String, String>,
}
