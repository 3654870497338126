//! This module checks that a toolchain (a language's compiler and interpreter) works at all. It builds and runs the
//! language's probe, which is a trivial program.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::compiler::Compiler;
use super::failure::{BuildFailure, NotBuilt};
use super::runnable::Runnable;
use super::sources::Sources;
use super::toolchain::Toolchain;
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::exec::{Exit, Outcome, Runner};
use crate::files::{self, Key};
use crate::model::Language;
use crate::text;
use crate::units::Size;

const STANDARD_FILE: &str = "standard";

impl Compiler<'_> {
    /// Builds and runs the language's trivial program, and returns the newest standard that it builds with. If even
    /// that fails, the toolchain or the machine is at fault and no submission may be blamed.
    pub(super) fn verify_toolchain(&self, toolchain: &Arc<Toolchain>, runner: &mut Runner) -> Result<String> {
        let language = &toolchain.language;
        let standards = if toolchain.needs_standard() && !language.standards.is_empty() {
            language.standards.as_slice()
        } else {
            &[String::new()]
        };
        if language.probe.is_empty() {
            return Ok(standards[0].clone());
        }
        let try_each = |entry: &Path| {
            let mut compiler_output = Vec::new();
            for standard in standards {
                match self.try_probe(toolchain, standard, runner) {
                    Ok(()) => return files::write_with_parents(&entry.join(STANDARD_FILE), standard.as_bytes()),
                    Err(NotBuilt::Refused(failure)) => compiler_output = failure.output,
                    Err(NotBuilt::Error(error)) => return Err(error),
                }
            }
            Err(broken_toolchain(language, &compiler_output))
        };
        let verify_or_read_cache = || {
            let key = Key::new("toolchain check")
                .add_hash(toolchain.identity())
                .add_data(&(&language.run, &language.probe, self.is_strict()))
                .clone();
            let file = self.cache.entry(&key, &Cancel::default(), try_each)?.folder.join(STANDARD_FILE);
            fs::read_to_string(&file).on_path("read", &file)
        };
        toolchain.verification.get_or_init(verify_or_read_cache).clone()
    }

    /// Like `verify_toolchain`, but does not trust an earlier success, since the machine may have changed.
    pub(super) fn recheck_toolchain(&self, toolchain: &Arc<Toolchain>, runner: &mut Runner) -> Result<()> {
        let standard = self.verify_toolchain(toolchain, runner)?;
        if toolchain.language.probe.is_empty() {
            return Ok(());
        }
        self.try_probe(toolchain, &standard, runner).map_err(|failure| match failure {
            NotBuilt::Refused(failure) => {
                Error::Machine(broken_toolchain(&toolchain.language, &failure.output).to_string())
            }
            NotBuilt::Error(error) => error,
        })
    }

    fn try_probe(&self, toolchain: &Arc<Toolchain>, standard: &str, runner: &mut Runner) -> Result<(), NotBuilt> {
        let (folder, cancel) = (self.cache.temporary_folder()?, Cancel::default());
        let sources = Sources::of_text(&toolchain.language.probe, &toolchain.language);
        // The user's time limit for builds may be too short for a working toolchain on a slow machine.
        let lenient_compiler = self.with_time_limit(self.time_limit.max(Language::DEFAULT_BUILD_TIME));
        let command = toolchain.compile_command(&sources, standard);
        lenient_compiler.compile(toolchain, command, &sources, folder.path(), runner, &cancel)?;
        let runnable = Runnable {
            toolchain: Some(toolchain.clone()),
            ..Runnable::ready_made(toolchain.run_command(&sources, folder.path()), toolchain.identity())
        };
        let run_command = runnable.command(Size::mib(256));
        match lenient_compiler.run_tool(&run_command, &runner.clear_scratch_folder()?, runner, &cancel)? {
            (Outcome { exit: Exit::Code(0), .. }, _) => Ok(()),
            (Outcome { shortage: Some(shortage), .. }, _) => {
                Err(Error::Machine(format!("{} programs cannot run here: {shortage}", toolchain.language.title)).into())
            }
            (_, output) => Err(NotBuilt::Refused(BuildFailure::of(output))),
        }
    }
}

fn broken_toolchain(language: &Language, compiler_output: &[u8]) -> Error {
    let first_lines =
        text::escape_lines(compiler_output).lines().take(3).map(str::trim).collect::<Vec<_>>().join(" / ");
    Error::NoToolchain {
        reason: format!("the {} toolchain fails even on an empty program: {first_lines}", language.title),
        remedy: format!("check its commands in your settings, or {}", language.install),
    }
}
