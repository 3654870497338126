//! The entries in the documents of the commands that judge no submission.

use serde::Serialize;
use serde_json::Number;

use crate::base::files::display_path;
use crate::events::json::{DiagnosticJson, millis};
use crate::export::Package;
use crate::model::{Change, ProblemSummary, Validation};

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
