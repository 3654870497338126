//! Builds one set of sources, or takes its build from the cache.

use std::sync::Arc;
use std::time::Duration;

use super::compiler::Compiler;
use super::failure::NotBuilt;
use super::headers;
use super::precompiled::PrecompiledArtifact;
use super::runnable::{Renaming, Runnable};
use super::sources::Sources;
use super::toolchain::Toolchain;
use crate::base::cache::Entry;
use crate::base::files::Key;
use crate::base::{Cancel, Result, sync};
use crate::exec::Runner;

/// One thread's work with one toolchain.
pub(super) struct Builder<'a> {
    pub compiler: &'a Compiler<'a>,
    pub toolchain: &'a Arc<Toolchain>,
    pub runner: &'a mut Runner,
    pub cancel: &'a Cancel,
    pub time_limit: Duration,
}

impl Builder<'_> {
    /// Returns the standard or edition to build with. It is empty if the compile command has no `{standard}`.
    pub fn standard_for(&mut self, sources: &Sources) -> Result<String> {
        match &sources.standard {
            _ if !self.toolchain.needs_standard() => Ok(String::new()),
            Some(standard) => Ok(standard.clone()),
            None => self.verify_toolchain(),
        }
    }

    /// Messages call the main file `display_name`.
    pub fn build_sources(&mut self, sources: &Sources, display_name: &str) -> Result<Runnable, NotBuilt> {
        let Self { compiler, toolchain, cancel, .. } = *self;
        let standard = self.standard_for(sources)?;
        let key = compiler.key_of(toolchain, sources, &standard);
        debug!("building {} as {}", display_name, toolchain.language.title);
        self.wish_for_a_warm_compiler(sources);
        let is_current = |entry: &Entry| !toolchain.language.c_headers || headers::are_unchanged(&entry.folder);
        let entry = compiler.cache.entry_if(&key, cancel, is_current, |folder| {
            if let Some(failure) = sync::lock(&compiler.failed_builds).get(&key.finish()) {
                return Err(NotBuilt::Refused(failure.clone()));
            } else if let Some(project) = &sources.cargo {
                self.build_with_cargo(project, sources, folder)?;
                return Ok(toolchain.set_stack_size(folder)?);
            } else if toolchain.language.c_headers {
                self.learn_whether_gcc()?;
            }
            let mut command = toolchain.compile_command(sources, &standard);
            let precompiled = PrecompiledArtifact::of(toolchain, sources, &standard, compiler.sandbox.level);
            let artifact_folder = precompiled.as_ref().and_then(|precompiled| precompiled.find(compiler.cache));
            if let Some(precompiled) = &precompiled
                && let Some(artifact_folder) = &artifact_folder
                && let Some(command) = &mut command
                && artifact_folder.join(precompiled.output_name()).exists()
            {
                precompiled.apply(artifact_folder, command);
            }
            if let Some(command) = command.as_mut().filter(|_| sources.links_statically) {
                command.arg("-static");
            }
            let built = self.compile_warm(sources, folder).unwrap_or_else(|| self.compile(command, sources, folder));
            let built = built.and_then(|()| Ok(toolchain.set_stack_size(folder)?));
            if let Some(precompiled) = precompiled
                && artifact_folder.is_none()
            {
                compiler.record_missing(precompiled);
            }
            match &built {
                Ok(()) if toolchain.language.c_headers => {
                    headers::record(folder, &folder.join(sources.main_path()), artifact_folder.as_deref())?
                }
                Err(NotBuilt::Refused(failure)) => {
                    sync::lock(&compiler.failed_builds).insert(key.finish(), failure.clone());
                }
                _ => {}
            }
            built
        })?;
        let mut identity = Key::new("program");
        identity.add_hash(key.finish()).add_data(&toolchain.language.run).add(headers::recorded_stamps(&entry.folder));
        let mut command = toolchain.run_command(sources, &entry.folder);
        if sources.is_a_folder {
            command.add_working_files_from(&entry.folder);
        }
        Ok(Runnable {
            withheld_files: sources.withheld_files(),
            toolchain: Some(toolchain.clone()),
            folder: Some(entry.folder.clone()),
            source_files: sources.files.iter().map(|(path, _)| entry.folder.join(path)).collect(),
            renaming: Renaming::new(&entry.folder, sources.main_path(), display_name),
            ..Runnable::ready_made(command, identity.finish())
        })
    }
}
