//! Builds the artifacts of `precompiled.rs` in a background process, so that no verdict has to wait for one.
//!
//! That process is the grader's own executable, started with `ARGUMENT`. It runs one compiler at a time, in the sandbox
//! and under the usual limits, and then exits.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};

use serde::{Deserialize, Serialize};

use super::compiler::Compiler;
use super::headers;
use super::precompiled::PrecompiledArtifact;
use super::tool_output::{compiler_limits, run_and_capture};
use crate::base::{Cache, Cancel, Context, Error, Result, Size, cancel, files, platform, sync};
use crate::exec::{self, Exit, Runner, Sandbox};
use crate::model::Language;

pub const ARGUMENT: &str = "--internal-precompile";
const MAX_ARTIFACTS_PER_REQUEST: usize = 4;
/// Once this many builds have had to do without an artifact, it is built immediately instead of when the grader exits.
/// The grader's current run is then probably a long one, and will itself benefit.
const MISSES_BEFORE_URGENT_BUILD: usize = 3;

/// What a background process reads from its standard input.
#[derive(Serialize, Deserialize)]
struct PrecompileRequest {
    cache: PathBuf,
    cache_size: Size,
    sandbox: Sandbox,
    artifacts: Vec<PrecompiledArtifact>,
    /// Whether the grader that sent it is still judging. Otherwise the background process lowers its priority.
    is_urgent: bool,
}

impl Compiler<'_> {
    pub(super) fn record_missing(&self, precompiled: PrecompiledArtifact) {
        let mut missed = sync::lock(&self.missed);
        let (count, _) = missed.entry(precompiled.identity).or_insert_with(|| (0, precompiled.clone()));
        *count += 1;
        // The request is repeated every few builds, because it is dropped if another background process is at work.
        if count.is_multiple_of(MISSES_BEFORE_URGENT_BUILD) {
            let _ = self.build_in_background(vec![precompiled], true);
        }
    }

    fn build_in_background(&self, artifacts: Vec<PrecompiledArtifact>, is_urgent: bool) -> Result<()> {
        let cache = files::parent(self.cache.root()).to_owned();
        let (cache_size, sandbox) = (self.cache.size_cap, self.sandbox.clone());
        let request = postcard::to_stdvec(&PrecompileRequest { cache, cache_size, sandbox, artifacts, is_urgent });
        let mut input = files::memory_file()?;
        request
            .map_err(std::io::Error::other)
            .and_then(|request| input.write_all(&request))
            .and_then(|()| input.rewind())
            .trying_to("write an order")?;
        let mut command = std::process::Command::new(platform::own_executable());
        platform::detach(&mut command).arg(ARGUMENT).stdin(input).stdout(Stdio::null()).stderr(Stdio::null());
        let mut process = command.spawn().trying_to("start a background build")?;
        std::thread::spawn(move || process.wait());
        Ok(())
    }
}

impl Drop for Compiler<'_> {
    /// Requests the artifacts that are still missing. Judging is over, so building them disturbs no measurement.
    fn drop(&mut self) {
        let missed: Vec<PrecompiledArtifact> = sync::lock(&self.missed)
            .drain()
            .map(|(_, (_, precompiled))| precompiled)
            .filter(|precompiled| precompiled.find(self.cache).is_none())
            .take(MAX_ARTIFACTS_PER_REQUEST)
            .collect();
        if !missed.is_empty() && !cancel::interrupted() {
            let _ = self.build_in_background(missed, false);
        }
    }
}

pub fn main() -> ExitCode {
    exec::close_inherited_descriptors();
    if build_requested_artifacts().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn build_requested_artifacts() -> Result<()> {
    let mut bytes = Vec::new();
    std::io::copy(&mut std::io::stdin(), &mut bytes).trying_to("read an order")?;
    let request: PrecompileRequest = postcard::from_bytes(&bytes).map_err(|error| Error::Machine(error.to_string()))?;
    if !request.is_urgent {
        platform::lower_priority();
    }
    // If the cache has been removed in the meantime, it must not be created again.
    fs::metadata(&request.cache).on_path("find", &request.cache)?;
    let cache = Cache::open_in(&request.cache, request.cache_size)?;
    let lock_file = File::create(cache.root().join("tmp/background.lock")).trying_to("take a turn")?;
    // Only one background process works at a time, and any other drops its request.
    if lock_file.try_lock().is_err() {
        return Ok(());
    }
    let mut runner = Runner::new(&request.sandbox, cache.temporary_folder()?)?;
    let limits = compiler_limits(Language::DEFAULT_BUILD_TIME);
    let cancel = Cancel::default();
    for precompiled in &request.artifacts {
        let make = |folder: &Path| {
            for (path, bytes) in &precompiled.files {
                files::write_with_parents(&folder.join(path), bytes)?;
            }
            let (outcome, _) = run_and_capture(&precompiled.command, limits, folder, &mut runner, &cancel)?;
            let lacked_a_resource = outcome.exit != Exit::Code(0) && outcome.shortage.is_some();
            if outcome.kill.is_some() || lacked_a_resource || outcome.may_have_been_killed_from_outside() {
                return Err(Error::Machine("the machine is too busy or too full".to_owned()));
            } else if outcome.exit != Exit::Code(0) {
                // The cache entry is kept without its output, so that this artifact is not tried again.
                let _ = fs::remove_file(folder.join(precompiled.output_name()));
            }
            headers::record(folder, &folder.join(&precompiled.files[0].0), None)
        };
        cache.entry_if(&precompiled.key(), &cancel, PrecompiledArtifact::headers_are_unchanged, make)?;
    }
    Ok(())
}
