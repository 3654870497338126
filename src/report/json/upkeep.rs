//! The entries in the documents of the commands that judge no submission.

use std::path::Path;

use serde::Serialize;
use serde_json::Number;

use crate::base::files::display_path;
use crate::events::json::{DiagnosticJson, millis};
use crate::export::Package;
use crate::load::{SideFile, SideFiles};
use crate::model::{Change, Problem, ProblemSummary, Test, Validation};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ProblemJson<'a> {
    id: &'a str,
    path: String,
    title: &'a str,
    difficulty: &'a str,
    tags: &'a [String],
    url: &'a str,
    aliases: &'a [String],
    profile: &'a str,
    time_limit_ms: Option<Number>,
    memory_limit_kib: u64,
    tests: usize,
    solutions: usize,
}

impl<'a> ProblemJson<'a> {
    pub fn new(problem: &'a ProblemSummary) -> Self {
        Self {
            id: &problem.id,
            path: display_path(&problem.folder),
            title: &problem.about.title,
            difficulty: &problem.about.difficulty,
            tags: &problem.about.tags,
            url: &problem.about.url,
            aliases: &problem.about.aliases,
            profile: &problem.profile,
            time_limit_ms: problem.time_limit.map(millis),
            memory_limit_kib: problem.memory_limit.in_kib(),
            tests: problem.test_count,
            solutions: problem.solution_count,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SourceJson {
    tests: Vec<TestFilesJson>,
    has_reference: bool,
    /// The side files of these kinds.
    brutes: Vec<String>,
    statement: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct TestFilesJson {
    name: String,
    /// Null for a generated input that is not kept. The file need not exist.
    input_file: Option<String>,
    /// Null if the problem has no use for answers. The file need not exist.
    answer_file: Option<String>,
    /// False for a generated test, and for the grader's copy of one that is kept in another way.
    editable: bool,
}

impl SourceJson {
    pub fn new(problem: &Problem, side_files: &SideFiles, is_in_the_cache: &dyn Fn(&Path) -> bool) -> Self {
        let is_read_only = problem.package.is_read_only && !problem.package.takes_new_tests;
        let files_of = |test: &Test| TestFilesJson {
            name: test.name.clone(),
            input_file: test.input_file.as_deref().map(display_path),
            answer_file: problem.uses_answers().then(|| display_path(&test.answer_file)),
            editable: !is_read_only
                && test.recipe.is_none()
                && test.input_file.as_deref().is_some_and(|file| !is_in_the_cache(file)),
        };
        let brutes = side_files.programs(SideFile::Brute, &problem.run.profile);
        Self {
            tests: problem.tests.iter().chain(&problem.unanswered).map(files_of).collect(),
            has_reference: problem.reference.is_some(),
            brutes: brutes.iter().map(|file| display_path(file)).collect(),
            statement: side_files.files(SideFile::Statement).next().map(|file| display_path(file)),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ValidationJson<'a> {
    problem: &'a str,
    input: &'a str,
    valid: bool,
    fault: Option<DiagnosticJson<'a>>,
}

impl<'a> ValidationJson<'a> {
    pub fn new(Validation { problem, input, fault }: &'a Validation) -> Self {
        Self { problem, input, valid: fault.is_none(), fault: fault.as_ref().map(DiagnosticJson::new) }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ChangeJson<'a> {
    problem: &'a str,
    file: String,
    new: bool,
    message: &'a str,
}

impl<'a> ChangeJson<'a> {
    pub fn new(change: &'a Change) -> Self {
        Self { problem: &change.problem, file: display_path(&change.file), new: change.is_new, message: &change.detail }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PackageJson {
    path: String,
    tests: usize,
    samples: Vec<String>,
    solutions: Vec<SolutionJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct SolutionJson {
    name: String,
    path: String,
}

impl PackageJson {
    pub fn new(path: String, package: Package) -> Self {
        let solutions = package.solutions.into_iter().map(|(name, path)| SolutionJson { name, path }).collect();
        Self { path, tests: package.tests, samples: package.samples, solutions }
    }
}
