//! A language with its tools found: the commands that build and run its programs.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::headers;
use super::sources::Sources;
use super::tools::Tool;
use crate::error::Result;
use crate::exec::Command;
use crate::files::{self, Hash, Key};
use crate::model::{Language, Variant};

pub struct Toolchain {
    pub language: Arc<Language>,
    pub compiler: Option<Tool>,
    pub interpreter: Option<Tool>,
    pub include: Vec<PathBuf>,
    pub tool_cache: Option<PathBuf>,
    /// What the tools need to read under the strict sandbox.
    pub own_files: Vec<PathBuf>,
    /// Whether a trivial program has been seen to build and run, and with which standard.
    pub proof: OnceLock<Result<String>>,
    pub installation: OnceLock<Hash>,
}

/// Replaces each `{name}` that has a value.
pub fn fill(template: &str, values: &[(&str, OsString)]) -> OsString {
    let (mut result, mut rest) = (OsString::new(), template);
    while let Some((before, after)) = rest.split_once('{') {
        result.push(before);
        let found = after
            .split_once('}')
            .and_then(|(name, after)| Some((&values.iter().find(|(known, _)| *known == name)?.1, after)));
        result.push(found.map_or("{".as_ref(), |(value, _)| value.as_os_str()));
        rest = found.map_or(after, |(_, after)| after);
    }
    result.push(rest);
    result
}

impl Toolchain {
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.compiler.iter().chain(&self.interpreter)
    }

    pub fn needs_standard(&self) -> bool {
        self.language.compile.iter().any(|word| word.contains("{standard}"))
    }

    /// Covers everything but the sources that a build depends on.
    pub fn identity(&self) -> Hash {
        let language = &self.language;
        let mut key = Key::new("toolchain");
        key.add(format!("{:?}", (&language.compile, &language.env, &language.standards, language.c_headers)));
        for tool in self.tools() {
            key.add_path(&tool.path).add(&tool.stamp);
        }
        // A header added to an include folder can hide one that was used before.
        for folder in &self.include {
            key.add_path(folder).add(files::stamp_of(folder));
        }
        if language.c_headers {
            headers::add_search_paths(&mut key);
        }
        key.finish()
    }

    /// Covers the tools and every file in the header folders. It is the same on machines that were set up alike.
    pub fn installation(&self) -> Hash {
        *self.installation.get_or_init(|| {
            let mut key = Key::new("installation");
            if self.language.c_headers {
                headers::add_search_paths(&mut key);
            }
            let tops = self.tools().map(|tool| &tool.path).chain(&self.include);
            for entry in
                tops.flat_map(|top| walkdir::WalkDir::new(top).follow_links(true).sort_by_file_name()).flatten()
            {
                if let Some(found) = entry.metadata().ok().filter(|found| found.is_file()) {
                    key.add_path(entry.path()).add(format!("{:?}", (found.len(), found.mtime(), found.mtime_nsec())));
                }
            }
            key.finish()
        })
    }

    /// To be run in the build folder. `None` if the language needs no build.
    pub fn compile_command(&self, sources: &Sources, standard: &str) -> Option<Command> {
        self.language.compile.first()?;
        let mut command =
            self.command(&self.language.compile, self.compiler.as_ref(), Path::new("."), sources, standard);
        if let Some(main) = self.language.compile.iter().position(|word| word == "{source}") {
            command.words.splice(main + 1..main + 1, sources.others.iter().map(OsString::from));
        }
        if self.language.c_headers {
            command.words.extend(headers::LISTING_FLAGS.map(OsString::from));
            for folder in &self.include {
                command.arg("-I").arg(folder).readable.push(folder.into());
            }
        }
        // Compilers are often scripts that look for their runtime on PATH, which strict has scrubbed.
        let tool_folders = self.tools().map(|tool| files::parent(&tool.path).to_owned());
        let path = std::env::var_os("PATH").unwrap_or_default();
        let (own, usual): (Vec<_>, Vec<_>) = tool_folders
            .chain(std::env::split_paths(&path))
            .partition(|folder| !folder.starts_with("/usr") && self.own_files.contains(folder));
        command.env.extend(std::env::join_paths(own.into_iter().chain(usual)).map(|path| ("PATH".into(), path)));
        command.writable.extend(self.tool_cache.iter().map(OsString::from));
        command.may_fork = true;
        Some(command)
    }

    pub fn run_command(&self, sources: &Sources, folder: &Path) -> Command {
        let mut command = self.command(&self.language.run, self.interpreter.as_ref(), folder, sources, "");
        command.readable.push(folder.into());
        command.can_stay =
            self.language.c_headers && self.language.variant == Variant::Plain && self.interpreter.is_none();
        command
    }

    fn command(
        &self,
        words: &[String],
        tool: Option<&Tool>,
        folder: &Path,
        sources: &Sources,
        standard: &str,
    ) -> Command {
        let source =
            if folder.is_absolute() { folder.join(sources.main_path()) } else { sources.main_path().to_owned() };
        let values = [
            ("source", source.into()),
            ("binary", folder.join("program").into()),
            ("dir", folder.into()),
            ("standard", standard.into()),
            ("main_class", sources.main_class.as_str().into()),
            ("tool_cache", self.tool_cache.clone().unwrap_or_default().into()),
        ];
        let mut words: Vec<OsString> = words.iter().map(|word| fill(word, &values)).collect();
        if let Some(tool) = tool {
            words[0] = tool.path.clone().into();
        }
        let env = self.language.env.iter().map(|(name, value)| (name.into(), fill(value, &values))).collect();
        Command { words, env, readable: self.own_files.iter().map(OsString::from).collect(), ..Command::default() }
    }
}
