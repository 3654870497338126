//! Checks that a toolchain works at all, by building and running the language's probe, which is a trivial program.

use std::fs;
use std::path::Path;

use super::access::HOW_TO_ALLOW;
use super::build::Builder;
use super::failure::{BuildFailure, DENIED, NotBuilt};
use super::runnable::Runnable;
use super::sources::Sources;
use super::tool_output::{compiler_limits, run_and_capture};
use crate::base::files::{self, Key};
use crate::base::{Cancel, Context, Error, Result, Size, platform, text};
use crate::exec::{Exit, Outcome};
use crate::model::Language;

const STANDARD_FILE: &str = "standard";
const MACROS_FILE: &str = "macros";

impl Builder<'_> {
    /// Returns the newest standard that the probe builds and runs with. If there is none, the toolchain or the machine
    /// is at fault and no submission may be blamed.
    pub fn verify_toolchain(&mut self) -> Result<String> {
        let Self { compiler, toolchain, .. } = *self;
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
                match self.try_probe(standard) {
                    Ok(()) => return files::write_with_parents(&entry.join(STANDARD_FILE), standard.as_bytes()),
                    Err(NotBuilt::Refused(failure)) => compiler_output = failure.output,
                    Err(NotBuilt::Error(error)) => return Err(error),
                }
            }
            Err(broken_toolchain(language, &compiler_output))
        };
        let verify_or_read_cache = || {
            let mut key = Key::new("toolchain check");
            key.add_hash(toolchain.identity()).add_data(&(&language.run, &language.probe, compiler.sandbox.level));
            let file = compiler.cache.entry(&key, &Cancel::default(), try_each)?.folder.join(STANDARD_FILE);
            fs::read_to_string(&file).on_path("read", &file)
        };
        toolchain.verification.get_or_init(verify_or_read_cache).clone()
    }

    /// Like `verify_toolchain`, but does not trust an earlier success, since the machine may have changed.
    pub fn recheck_toolchain(&mut self) -> Result<()> {
        let standard = self.verify_toolchain()?;
        let language = &self.toolchain.language;
        if language.probe.is_empty() {
            return Ok(());
        }
        self.try_probe(&standard).map_err(|failure| match failure {
            NotBuilt::Refused(failure) => Error::Machine(broken_toolchain(language, &failure.output).to_string()),
            NotBuilt::Error(error) => error,
        })
    }

    /// The compiler is asked, because its name does not tell: Apple's Clang is called `g++` too.
    pub fn learn_whether_gcc(&mut self) -> Result<()> {
        let Self { compiler, toolchain, cancel, .. } = *self;
        if toolchain.is_gcc.get().is_some() {
            return Ok(());
        }
        let ask = |entry: &Path| {
            let mut command =
                toolchain.compile_command(&Sources::of_text("", &toolchain.language), "").unwrap_or_default();
            // A launcher such as ccache comes before the compiler's own name.
            let is_a_name = |word: &&String| !word.starts_with(['-', '{']);
            command.words.truncate(toolchain.language.compile.iter().take_while(is_a_name).count().max(1));
            command.words.extend(["-dM", "-E", "-x", "c", platform::NULL_DEVICE].map(Into::into));
            let limits = compiler_limits(self.time_limit.max(Language::DEFAULT_BUILD_TIME));
            let (outcome, macros) = run_and_capture(&command, limits, entry, self.runner, cancel)?;
            // A disturbed run says nothing about the compiler, and so is not kept.
            if outcome.kill.is_some() || outcome.may_have_been_killed_from_outside() || outcome.shortage.is_some() {
                return Err(Error::Machine("the compiler did not say what it is".to_owned()));
            }
            files::write_with_parents(&entry.join(MACROS_FILE), &macros)
        };
        let mut key = Key::new("compiler's macros");
        key.add_hash(toolchain.identity()).add_data(&compiler.sandbox.level);
        let macros = match compiler.cache.entry(&key, cancel, ask) {
            Ok(entry) => fs::read_to_string(entry.folder.join(MACROS_FILE)).unwrap_or_default(),
            // The build itself will meet the same trouble, and explain it.
            Err(_) => return cancel.check(),
        };
        toolchain.is_gcc.get_or_init(|| macros.contains("#define __GNUC__ ") && !macros.contains("#define __clang__ "));
        Ok(())
    }

    fn try_probe(&mut self, standard: &str) -> Result<(), NotBuilt> {
        let Self { compiler, toolchain, .. } = *self;
        let (folder, cancel) = (compiler.cache.temporary_folder()?, Cancel::default());
        let sources = Sources::of_text(&toolchain.language.probe, &toolchain.language);
        // The user's time limit for builds may be too short for a working toolchain on a slow machine.
        let time_limit = self.time_limit.max(Language::DEFAULT_BUILD_TIME);
        let mut lenient = Builder { compiler, toolchain, runner: self.runner, cancel: &cancel, time_limit };
        lenient.compile(toolchain.compile_command(&sources, standard), &sources, folder.path())?;
        let runnable = Runnable {
            toolchain: Some(toolchain.clone()),
            ..Runnable::ready_made(toolchain.run_command(&sources, folder.path()), toolchain.identity())
        };
        let (command, scratch) = (runnable.command(Size::mib(256)), self.runner.clear_scratch_folder()?);
        match run_and_capture(&command, compiler_limits(time_limit), &scratch, self.runner, &cancel)? {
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
        remedy: match first_lines.contains(DENIED) {
            true => format!("the sandbox may have kept a part of it from being read; {HOW_TO_ALLOW}"),
            false => format!("check its commands in your settings, or {}", language.install),
        },
    }
}
