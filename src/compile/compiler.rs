//! Holds the state that all builds share, and finds each language's toolchain on this machine.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::access::PrivateFiles;
use super::code_files::{is_code, paths_in};
use super::failure::BuildFailure;
use super::installation;
use super::precompiled::PrecompiledArtifact;
use super::sources::Sources;
use super::toolchain::{self, Toolchain};
use super::tools::{self, Tool};
use crate::base::files::{self, Hash, Key};
use crate::base::{Cache, Error, Result, sync};
use crate::exec::{Command, Sandbox, SandboxLevel};
use crate::model::{Language, Profile};

/// Builds programs in any language. All threads share one.
pub struct Compiler<'a> {
    pub(super) cache: &'a Cache,
    pub(super) sandbox: Sandbox,
    pub private: Arc<PrivateFiles>,
    pub(super) time_limit: Duration,
    /// Keyed by the language's address and the include folders. Each value keeps its language alive, so that the
    /// address cannot be reused.
    pub(super) toolchains: Mutex<HashMap<(usize, Vec<PathBuf>), ToolchainSearch>>,
    /// Keyed by the build's cache key. Failures are not stored on disk, so they last only while the grader runs.
    pub(super) failed_builds: Mutex<HashMap<Hash, BuildFailure>>,
    /// The artifacts that were not in the cache, each with the number of builds that had to do without it.
    pub(super) missed: Mutex<HashMap<Hash, (usize, PrecompiledArtifact)>>,
}

pub type ToolchainSearch = (Arc<Language>, Result<Arc<Toolchain>>);

impl<'a> Compiler<'a> {
    pub fn new(cache: &'a Cache, sandbox: Sandbox, private: Arc<PrivateFiles>, time_limit: Duration) -> Self {
        Self {
            cache,
            sandbox,
            private,
            time_limit,
            missed: Mutex::default(),
            toolchains: Mutex::default(),
            failed_builds: Mutex::default(),
        }
    }

    /// Under `strict` the reader may be a student, who has no settings to change.
    pub(super) fn refusal_of_sandbox(&self) -> String {
        match self.is_strict() {
            true => "the sandbox lets a compiler read only the submission's own files".to_owned(),
            false => format!("the sandbox keeps a compiler out of your files; {}", super::HOW_TO_ALLOW),
        }
    }

    pub(super) fn is_strict(&self) -> bool {
        self.sandbox.level == SandboxLevel::Strict
    }

    pub(super) fn toolchain(&self, language: &Arc<Language>, profile: &Profile) -> Result<Arc<Toolchain>> {
        let find = || {
            // A command that starts with a placeholder, such as `{binary}`, needs no installed tool.
            let tool_of = |words: &[String]| {
                let name = words.first().filter(|word| !word.starts_with('{'));
                name.map(|name| self.tool_for(name, language)).transpose()
            };
            let (compiler, interpreter) = (tool_of(&language.compile)?, tool_of(&language.run)?);
            let wants_cache =
                language.compile.iter().chain(language.env.values()).any(|word| word.contains("{tool_cache}"));
            let mut toolchain = Toolchain {
                access: Command::default(),
                tool_cache: wants_cache
                    .then(|| self.cache.tool_folder(&Key::new("tool").add(&language.name).finish().to_string()[..16]))
                    .transpose()?,
                include: if language.c_headers { profile.include.clone() } else { Vec::new() },
                search_paths: if self.is_strict() { Vec::new() } else { toolchain::search_paths(language) },
                is_strict: self.is_strict(),
                is_gcc: OnceLock::new(),
                language: language.clone(),
                compiler,
                interpreter,
                verification: OnceLock::new(),
                installation: OnceLock::new(),
            };
            toolchain.access = self.access_of_tools(&toolchain);
            Ok(Arc::new(toolchain))
        };
        let key = (Arc::as_ptr(language).addr(), profile.include.clone());
        sync::lock(&self.toolchains).entry(key).or_insert_with(|| (language.clone(), find())).1.clone()
    }

    /// Returns a command with no words, which may read the tools and the libraries that they are pointed at.
    fn access_of_tools(&self, toolchain: &Toolchain) -> Command {
        let Toolchain { language, include, search_paths, .. } = toolchain;
        let mut access = Command::default();
        if !self.sandbox.confines_files() {
            return access;
        }
        let installed = toolchain.tools().flat_map(|tool| installation::files_of(&tool.path));
        access.readable.extend(installed.map(OsString::from));
        let words =
            language.compile.iter().chain(&language.run).chain(&language.gcc_flags).chain(language.env.values());
        let in_words = words.flat_map(|word| paths_in(word)).filter(|path| path.is_absolute()).map(Path::to_owned);
        let searched = search_paths.iter().flat_map(|(_, list)| std::env::split_paths(list));
        for path in in_words.chain(searched).chain(include.iter().cloned()) {
            match self.is_strict() {
                // The code in a private folder may be the reference, or another student's.
                true => access.readable.extend(include.contains(&path).then(|| path.into())),
                false if path.is_file() && is_code(&path) => self.private.open_code_of(&path, &mut access),
                false => self.private.open_library(&path, &mut access),
            }
        }
        access
    }

    /// Like `tool`, but a missing tool is an error that says how to install it.
    pub(super) fn tool_for(&self, name: &str, language: &Language) -> Result<Tool> {
        let remedy = if language.install.is_empty() {
            format!("install {name}, or add its folder to PATH")
        } else {
            language.install.clone()
        };
        self.tool(name)?.ok_or_else(|| Error::NoToolchain {
            reason: format!("{} needs {name}, which is not installed", language.title),
            remedy,
        })
    }

    /// `name` may also be a path.
    pub(super) fn tool(&self, name: &str) -> Result<Option<Tool>> {
        // The strict sandbox is for other people's files, so a file such as `.python-version` in the working folder
        // must not select the tool.
        tools::find(name, if self.is_strict() { Path::new("/") } else { files::working_folder() }, self.cache)
    }

    pub(super) fn key_of(&self, toolchain: &Toolchain, sources: &Sources, standard: &str) -> Key {
        let mut key = Key::new("build");
        // A build may contain files that a stricter sandbox would have withheld.
        key.add_hash(toolchain.identity()).add(standard).add_data(&self.sandbox.level);
        sources.add_to(&mut key);
        // A compiler that is given several sources lists only the headers of the last, so the key has to cover every
        // file in the include folders.
        if toolchain.language.c_headers && !sources.others.is_empty() {
            key.add_hash(toolchain.installation());
        }
        key
    }
}
