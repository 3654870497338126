//! Builds one set of sources, or takes its build from the cache.

use std::sync::Arc;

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

impl Compiler<'_> {
    /// Returns the standard or edition to build with. It is empty if the compile command has no `{standard}`.
    pub(super) fn standard_for(
        &self,
        toolchain: &Arc<Toolchain>,
        sources: &Sources,
        runner: &mut Runner,
    ) -> Result<String> {
        match &sources.standard {
            _ if !toolchain.needs_standard() => Ok(String::new()),
            Some(standard) => Ok(standard.clone()),
            None => self.verify_toolchain(toolchain, runner),
        }
    }

    /// Messages call the main file `display_name`.
    pub(super) fn build_sources(
        &self,
        toolchain: &Arc<Toolchain>,
        sources: &Sources,
        display_name: &str,
        runner: &mut Runner,
        cancel: &Cancel,
    ) -> Result<Runnable, NotBuilt> {
        let standard = self.standard_for(toolchain, sources, runner)?;
        let key = self.key_of(toolchain, sources, &standard);
        debug!("building {} as {}", display_name, toolchain.language.title);
        let is_current = |entry: &Entry| !toolchain.language.c_headers || headers::are_unchanged(&entry.folder);
        let entry = self.cache.entry_if(&key, cancel, is_current, |folder| {
            if let Some(failure) = sync::lock(&self.failed_builds).get(&key.finish()) {
                return Err(NotBuilt::Refused(failure.clone()));
            } else if let Some(project) = &sources.cargo {
                self.build_with_cargo(project, toolchain, sources, folder, runner, cancel)?;
                return Ok(toolchain.set_stack_size(folder)?);
            }
            let is_gcc = toolchain.language.c_headers && self.is_gcc(toolchain, runner, cancel)?;
            let mut command = toolchain.compile_command(sources, &standard);
            let precompiled = PrecompiledArtifact::of(toolchain, sources, &standard, is_gcc, self.sandbox.level);
            let artifact_folder = precompiled.as_ref().and_then(|precompiled| precompiled.find(self.cache));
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
            let built = self.compile(toolchain, command, sources, folder, runner, cancel);
            let built = built.and_then(|()| Ok(toolchain.set_stack_size(folder)?));
            if let Some(precompiled) = precompiled
                && artifact_folder.is_none()
            {
                self.record_missing(precompiled);
            }
            match &built {
                Ok(()) if toolchain.language.c_headers => {
                    headers::record(folder, &folder.join(sources.main_path()), artifact_folder.as_deref())?
                }
                Err(NotBuilt::Refused(failure)) => {
                    sync::lock(&self.failed_builds).insert(key.finish(), failure.clone());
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
            command,
            identity: identity.finish(),
            withheld_files: sources.withheld_files(),
            toolchain: Some(toolchain.clone()),
            folder: Some(entry.folder.clone()),
            source_files: sources.files.iter().map(|(path, _)| entry.folder.join(path)).collect(),
            prompts: Default::default(),
            sources: Default::default(),
            unconditional_lines: Default::default(),
            renaming: Renaming::new(&entry.folder, sources.main_path(), display_name),
        })
    }
}
