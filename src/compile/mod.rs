//! Turns a program as the user names it (a source, a folder, an executable or a command) into a `Runnable`.
//!
//! A `SourceFinder` collects the program's files as `Sources`. A `Toolchain` is a language together with the tools
//! found for it on this machine. The `Compiler`'s `Builder` copies the sources into a cache entry and runs the
//! toolchain there, so builds are cached by content.
//!
//! A build is "refused" when the compiler rejects the program, which is a compile error. A broken toolchain or machine
//! is an `Error` instead, and must not be blamed on the program. To tell the two apart, the compiler builds and runs a
//! "probe", the language's trivial program. A toolchain that passes this check is verified.

mod access;
pub mod background;
mod build;
mod cargo;
mod cargo_build;
mod causes;
mod code_files;
mod collect;
mod compiler;
mod dotnet;
mod driver;
mod failure;
mod fingerprint;
mod folders;
mod headers;
mod hints;
mod imports;
mod installation;
mod invoke;
mod language;
mod precompiled;
mod probe;
mod ready_made;
mod runnable;
mod siblings;
mod source_finder;
mod sources;
mod tool_output;
mod toolchain;
mod tools;
mod warm;
mod warnings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::access::{FileAccess, HOW_TO_ALLOW, PrivateFiles};
use self::build::Builder;
pub use self::causes::{cause_of_error, cause_of_warning};
pub use self::compiler::Compiler;
pub use self::driver::{DriverFiles, driver_files};
use self::failure::{BuildFailure, BuildFailureKind, DENIED, NotBuilt};
pub use self::fingerprint::Fingerprint;
pub use self::language::language_of;
pub use self::ready_made::built_in;
use self::runnable::Renaming;
pub use self::runnable::{Runnable, start_of_source};
use self::source_finder::SourceFinder;
use self::sources::Sources;
use self::toolchain::Toolchain;
pub use self::warm::{KeepingWarm, is_a_compiler_warm};
use crate::base::files::{self, Key};
use crate::base::{Cancel, Error, Result};
use crate::exec::Runner;
use crate::model::{BuildVariant, Language, Origin, Profile, Program};

pub enum Build {
    Ready(Arc<Runnable>),
    Refused(CompileError),
}

#[derive(Clone)]
pub struct CompileError {
    pub message: String,
    pub hint: Option<String>,
    /// If so, the build may succeed with a higher limit, or when the machine is less busy.
    pub exceeded_a_limit: bool,
    /// The lines of the main file that the errors name. Only a mutant's build has them.
    pub lines: Vec<usize>,
}

/// Lists the user's files that a program is made of, as far as that can be determined without building it.
pub fn files_of(program: &Program, profile: &Profile) -> Vec<PathBuf> {
    let access = FileAccess::of(program, FileAccess::Any);
    match (&program.origin, language_of(program, profile)) {
        (Origin::File(path), Ok(Some(language))) => {
            SourceFinder { language: &language, additions: &profile.additions, access }
                .find_with_siblings(path, &program.packaging)
                .map_or_else(|_| vec![path.clone()], |sources| sources.originals)
        }
        (Origin::File(path), _) => vec![path.clone()],
        (Origin::Command(words), _) => {
            words.iter().map(|word| files::absolute(word.as_ref())).filter(|path| path.is_file()).collect()
        }
        (Origin::Builtin(..), _) => Vec::new(),
    }
}

/// Returns the files of a source program as its compiler gets them, with their paths in the build folder. The main file
/// comes first, and has been renamed.
pub fn source_texts(program: &Program, profile: &Profile, access: FileAccess<'_>) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let (Some(path), Some(language)) = (program.path(), language_of(program, profile)?) else { return Ok(Vec::new()) };
    let finder = SourceFinder { language: &language, additions: &profile.additions, access };
    Ok(finder.find_with_siblings(path, &program.packaging)?.files)
}

impl Compiler<'_> {
    pub fn build(
        &self,
        program: &Program,
        profile: &Profile,
        access: FileAccess<'_>,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<Build> {
        if let Some(feature) = &program.packaging.unsupported {
            return Err(Error::unsupported(feature, None));
        }
        let runnable = match (&program.origin, language_of(program, profile)?) {
            (Origin::File(path), Some(language)) => {
                let finder = SourceFinder { language: &language, additions: &profile.additions, access };
                let toolchain = self.toolchain(&language, profile)?;
                return self.builder(&toolchain, runner, cancel).build_file(program, path, finder);
            }
            (Origin::File(path), None) => self.executable(path, profile)?,
            (Origin::Command(words), _) => self.command(words, profile)?,
            (Origin::Builtin(role, name), _) => ready_made::built_in(*role, name),
        };
        Ok(Build::Ready(Arc::new(runnable)))
    }

    /// Fails if the program's toolchain cannot run even a trivial program.
    pub fn check_toolchain_of(&self, runnable: &Runnable, runner: &mut Runner) -> Result<()> {
        let Some(toolchain) = &runnable.toolchain else { return Ok(()) };
        self.builder(toolchain, runner, &Cancel::default()).verify_toolchain().map(drop)
    }

    /// Checks that a language's toolchain works, and returns the paths of its tools and the standard in use.
    pub fn examine(
        &self,
        language: &Arc<Language>,
        profile: &Profile,
        runner: &mut Runner,
    ) -> Result<(Vec<PathBuf>, String)> {
        let toolchain = self.toolchain(language, profile)?;
        let mut paths: Vec<PathBuf> = toolchain.tools().map(|tool| tool.path.clone()).collect();
        paths.dedup();
        Ok((paths, self.builder(&toolchain, runner, &Cancel::default()).verify_toolchain()?))
    }

    fn builder<'a>(&'a self, toolchain: &'a Arc<Toolchain>, runner: &'a mut Runner, cancel: &'a Cancel) -> Builder<'a> {
        Builder { compiler: self, toolchain, runner, cancel, time_limit: self.time_limit }
    }
}

impl Builder<'_> {
    /// Builds a source on its own, as an online judge would. If that fails, tries again with its siblings, which are
    /// the neighbouring sources that it seems to use (see `siblings.rs`).
    fn build_file(&mut self, program: &Program, path: &Path, finder: SourceFinder<'_>) -> Result<Build> {
        let Self { compiler, toolchain, cancel, .. } = *self;
        let name = program.name();
        let own = finder.find(path, &program.packaging)?;
        let alone = finder.with_driver(&own)?;
        if program.variant == BuildVariant::Static && toolchain.language.c_headers && toolchain.interpreter.is_none() {
            let sources = Sources { links_statically: true, ..alone.clone() };
            // Not every machine has static libraries. Any other fault is reported by the usual build below.
            if let Ok(runnable) = self.build_sources(&sources, &name) {
                return Ok(Build::Ready(Arc::new(runnable)));
            }
        }
        // Failed builds are not cached, so an empty cache entry records that this source only builds with its siblings.
        let mut marker_key = Key::new("a source that needs its siblings");
        marker_key.add_hash(compiler.key_of(toolchain, &alone, "").finish());
        let is_known_to_need_siblings =
            toolchain.language.compiles_together && compiler.cache.find(&marker_key, |_| true).is_some();
        let mut built = (!is_known_to_need_siblings).then(|| self.build_sources(&alone, &name));
        let may_lack_a_source = match &built {
            Some(Err(NotBuilt::Refused(failure))) => match failure.kind {
                // C and C++ compile each source separately, so a missing source shows up only as a linker error.
                BuildFailureKind::InSource => !toolchain.language.c_headers,
                BuildFailureKind::MissingPart | BuildFailureKind::Unexplained => true,
                BuildFailureKind::LimitExceeded => false,
            },
            Some(_) => false,
            None => true,
        };
        let mut sources = alone;
        if may_lack_a_source && let Some(extended) = finder.with_siblings(path, &program.packaging, &own)? {
            sources = finder.with_driver(&extended)?;
            let second_build = self.build_sources(&sources, &name);
            if second_build.is_ok() {
                compiler.cache.entry(&marker_key, cancel, |_| Ok(()))?;
            }
            built = Some(second_build);
        } else if may_lack_a_source && matches!(finder.access, FileAccess::HeadersBesideIt) {
            // This program may not use its siblings. They are looked up only so that the hint can name them.
            let unconfined = SourceFinder { access: FileAccess::Any, ..finder };
            let extended = unconfined.with_siblings(path, &program.packaging, &own)?.map(|it| it.originals);
            let withheld = extended.into_iter().flatten().filter(|file| !sources.originals.contains(file));
            sources.withheld.extend(withheld.collect::<Vec<_>>());
        }
        match built.unwrap_or_else(|| self.build_sources(&sources, &name)) {
            Ok(runnable) => Ok(Build::Ready(Arc::new(runnable))),
            Err(NotBuilt::Error(error)) => Err(error),
            Err(NotBuilt::Refused(failure))
                if finder.additions.has_a_mutant && failure.kind == BuildFailureKind::InSource =>
            {
                let message = String::from_utf8_lossy(&failure.output).into_owned();
                let lines = failure::lines_with_errors(&message, sources.main_path());
                Ok(Build::Refused(CompileError { message, hint: None, exceeded_a_limit: false, lines }))
            }
            Err(NotBuilt::Refused(failure)) => {
                self.check_driver(finder)?;
                let mut error = self.explain(&failure, &name, &sources)?;
                if let Some(driver) = finder.additions.driver_for(finder.language).map(|it| files::name_of(&it.file))
                    && (failure.kind == BuildFailureKind::MissingPart || !error.message.contains(&name))
                {
                    error.hint =
                        Some(format!("the problem's {driver} calls your code: use the names and types that it does"));
                }
                Ok(Build::Refused(error))
            }
        }
    }

    /// Turns a failed build into a compile error with a hint. It fails instead if the toolchain turns out to be broken.
    fn explain(&mut self, failure: &BuildFailure, display_name: &str, sources: &Sources) -> Result<CompileError> {
        match failure.kind {
            BuildFailureKind::Unexplained => self.recheck_toolchain()?,
            BuildFailureKind::MissingPart => drop(self.verify_toolchain()?),
            BuildFailureKind::InSource | BuildFailureKind::LimitExceeded => {}
        }
        let message = Renaming::new(Path::new("."), sources.main_path(), display_name).apply(&failure.output);
        let was_denied =
            message.contains(DENIED) && !sources.contains_text(DENIED) && self.compiler.sandbox.confines_files();
        // Where nearly everything is withheld, a missing source shows only as a name that is not defined.
        let misses_a_file = !sources.withholds_only_private
            || sources.withheld.iter().any(|file| message.contains(&files::stem_of(file)));
        let mut hint = (sources.withheld_files().filter(|_| misses_a_file))
            .or_else(|| was_denied.then(|| self.compiler.refusal_of_sandbox()))
            .or_else(|| hints::pasted_character(sources.main_bytes(), &message))
            .or_else(|| hints::missing_library(sources.originals.first()?, sources, &message));
        if hint.is_none() && self.toolchain.language.name == "mono" {
            hint = Some("Mono knows C# only up to version 7; newer C# needs the .NET SDK".to_owned());
        } else if hint.is_none() && failure.kind == BuildFailureKind::InSource {
            hint = self.standard_hint(sources, &message)?;
        }
        let exceeded_a_limit = failure.kind == BuildFailureKind::LimitExceeded;
        Ok(CompileError { message, hint, exceeded_a_limit, lines: Vec::new() })
    }
}
