//! Sets up what a command needs before it can judge: the settings, the cache and the problems.
//!
//! A command first opens an `Environment`. From it come the loader, which reads problems, and the engine, which builds
//! and runs programs. `Environment::prepare` then makes loaded problems ready for work on their tests.

mod grouping;
mod prepare;
pub mod time_limit;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::prepare::Purpose;
use super::schedule::Submission;
use super::{Engine, PreparedProblem, TextsKept};
use crate::base::{Cache, Cancel, Diagnostic, Diagnostics, Error, Result, files};
use crate::compile::{self, Compiler, PrivateFiles};
use crate::events::Reporter;
use crate::exec::{Sandbox, SandboxLevel};
use crate::load::{Loader, Overrides, Settings};
use crate::model::{BuildVariant, Problem, Program};

/// The command-line flags that affect loading and judging.
#[derive(Clone, Default)]
pub struct Options {
    pub jobs: Option<usize>,
    pub overrides: Overrides,
    /// The names or glob patterns of the tests to keep. If there are none, all tests are kept.
    pub only: Vec<String>,
    /// Whether judging goes on after a test has failed.
    pub all: bool,
    pub sandbox: SandboxLevel,
    pub variant: BuildVariant,
    /// A command that keeps texts shows tests to the user, and so also runs the inputs that have no answer.
    pub texts_kept: TextsKept,
}

pub struct Environment<'a> {
    pub settings: Settings,
    pub cache: Cache,
    pub options: Options,
    pub diagnostics: &'a Diagnostics,
    reporter: &'a dyn Reporter,
}

impl<'a> Environment<'a> {
    /// Reads the user's settings, and adds those of the first workspace that contains one of `places`. A workspace is a
    /// folder of problems with shared settings (see `load/workspace.rs`).
    pub fn open(places: &[&Path], options: Options, reporter: &'a dyn Reporter) -> Result<Self> {
        Self::with_settings(Settings::near(places)?, options, reporter)
    }

    pub fn with_settings(settings: Settings, options: Options, reporter: &'a dyn Reporter) -> Result<Self> {
        let cache = Cache::open(settings.cache_size)?;
        Ok(Self { cache, settings, options, diagnostics: reporter.diagnostics(), reporter })
    }

    pub fn loader(&self) -> Loader<'_> {
        Loader::new(&self.cache, &self.settings, self.options.overrides.clone(), self.diagnostics)
    }

    /// Makes an engine whose sandbox hides the problems' folders, `other_folders`, the user's own files and the cache.
    pub fn engine<'p>(
        &self,
        problems: impl IntoIterator<Item = &'p Problem>,
        other_folders: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Engine<'_>> {
        let level = self.options.sandbox;
        let problems: Vec<&Problem> = problems.into_iter().collect();
        let other_folders = other_folders.into_iter().chain([self.cache.root().to_owned()]);
        let private = Arc::new(PrivateFiles::new(&problems, other_folders, &self.settings.readable));
        let reading = || private.reading_rules(level == SandboxLevel::Guard);
        let (sandbox, warning) = Sandbox::new(level, reading).map_err(Error::Invalid)?;
        // Creating the marker succeeds only the first time.
        let is_new = || std::fs::File::create_new(self.cache.root().join("sandbox-warning-given")).is_ok();
        if let Some(warning) = warning.filter(|_| !Sandbox::WARNS_ONLY_ONCE || is_new()) {
            self.diagnostics.push(warning);
        }
        let jobs = self.options.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let compiler = Compiler::new(&self.cache, sandbox.clone(), private, self.settings.compile_time_limit);
        Ok(Engine {
            cache: &self.cache,
            diagnostics: self.diagnostics,
            reporter: self.reporter,
            compiler,
            jobs,
            cancel: Cancel::default(),
            sandbox,
            exclusive_run_lock: Default::default(),
            warm_records: Default::default(),
        })
    }

    /// Loads the problem that `asked`, the value of `-p`, names. Without it, the problem is inferred from the input
    /// file or the working folder.
    pub fn problem_of_input(&self, asked: Option<&Path>, input: Option<&Path>) -> Result<Problem> {
        let loader = self.loader();
        let input = input.filter(|input| input.is_file()).map(files::absolute);
        loader.load(&loader.choose(asked, input.as_deref())?)
    }

    /// Fails if the program names an unknown language, and warns if `--sanitize` has no effect on it.
    pub fn check_language(&self, program: &Program, problem: &Problem) -> Result<()> {
        let language = compile::language_of(program, &problem.run.profile)?;
        if program.variant == BuildVariant::Sanitized
            && language.is_none_or(|language| language.variant != program.variant)
        {
            let scope = "it is for C and C++ sources, and C# with the .NET SDK";
            let message = format!("--sanitize does nothing for {}: {scope}", program.name());
            self.diagnostics.push(Diagnostic::warning(message));
        }
        Ok(())
    }

    /// Makes an engine for which the folders of these submissions and of their problems are private.
    pub fn engine_for(&self, submissions: &[Submission]) -> Result<Engine<'_>> {
        let own_folder = |submission: &Submission| submission.program.path().map(|path| files::parent(path).to_owned());
        let problems = submissions.iter().map(|submission| &submission.prepared.problem);
        self.engine(problems, submissions.iter().filter_map(own_folder))
    }

    /// Unlike `prepare`, derives no time limit, and neither selects nor groups the tests.
    pub fn prepare_one(&self, problem: Problem) -> Result<(Engine<'_>, PreparedProblem)> {
        Ok((self.engine([&problem], [])?, PreparedProblem::new(problem)))
    }
}

/// Returns the folders that hold a problem's solutions and answers.
pub fn folders_of(problem: &Problem) -> [PathBuf; 2] {
    [problem.folder.clone(), problem.data.folder.clone()]
}
