//! Checking that a toolchain works at all.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::Compiler;
use super::build::NotBuilt;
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
    /// Builds and runs the language's trivial program, and returns the newest standard that it builds with.
    /// If even that fails, the machine is at fault and no submission may be blamed.
    pub(super) fn prove(&self, toolchain: &Arc<Toolchain>, runner: &mut Runner) -> Result<String> {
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
            let mut complaint = Vec::new();
            for standard in standards {
                match self.try_probe(toolchain, standard, runner) {
                    Ok(()) => return files::write_new(&entry.join(STANDARD_FILE), standard.as_bytes()),
                    Err(NotBuilt::Refused(said)) => complaint = said,
                    Err(NotBuilt::Error(error)) => return Err(error),
                }
            }
            let said = text::escape_lines(&complaint).lines().take(3).map(str::trim).collect::<Vec<_>>().join(" / ");
            Err(Error::NoToolchain {
                reason: format!("the {} toolchain fails even on an empty program: {said}", language.title),
                remedy: format!("check its commands in your settings, or {}", language.install),
            })
        };
        let prove = || {
            let key = Key::new("proof")
                .add_hash(toolchain.identity())
                .add(format!("{:?}", (&language.run, &language.probe, self.is_strict())))
                .finish();
            let file = self.cache.entry(key, &Cancel::default(), try_each)?.folder.join(STANDARD_FILE);
            fs::read_to_string(&file).on_path("read", &file)
        };
        toolchain.proof.get_or_init(prove).clone()
    }

    fn try_probe(&self, toolchain: &Arc<Toolchain>, standard: &str, runner: &mut Runner) -> Result<(), NotBuilt> {
        let (folder, cancel) = (self.cache.temporary_folder()?, Cancel::default());
        let sources = Sources::of_text(&toolchain.language.probe, &toolchain.language);
        // The limit for users' builds may be too short for an honest toolchain on a slow machine.
        let patient = self.with_time_limit(self.time_limit.max(Language::USUAL_BUILD_TIME));
        let command = toolchain.compile_command(&sources, standard);
        patient.compile(command, &sources, folder.path(), runner, &cancel)?;
        let runnable = Runnable {
            toolchain: Some(toolchain.clone()),
            ..Runnable::ready_made(toolchain.run_command(&sources, folder.path()), toolchain.identity())
        };
        match patient.run_tool(&runnable.command(Size::mib(256)), &runner.fresh_folder()?, runner, &cancel)? {
            (Outcome { exit: Exit::Code(0), .. }, _) => Ok(()),
            (_, said) => Err(NotBuilt::Refused(said)),
        }
    }
}
