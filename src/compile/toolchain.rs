//! Makes the commands that build and run a language's programs, by filling in the placeholders of its templates.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::sources::Sources;
use super::tools::Tool;
use super::{dotnet, headers, warnings};
use crate::base::files::{self, Hash, Key};
use crate::base::{Context, Result, Size, platform};
use crate::exec::Command;
use crate::model::Language;

/// A language together with the compiler and interpreter that were found for it on this machine.
pub struct Toolchain {
    pub language: Arc<Language>,
    pub compiler: Option<Tool>,
    pub interpreter: Option<Tool>,
    pub include: Vec<PathBuf>,
    /// The user's environment variables that tell the tools where to look, such as CPATH.
    pub search_paths: Vec<(OsString, OsString)>,
    /// The tools may keep their own cache in this folder between builds.
    pub tool_cache: Option<PathBuf>,
    /// The paths that the sandbox must let the tools read, as a command with no words.
    pub access: Command,
    pub is_strict: bool,
    /// Set by `Builder::learn_whether_gcc`.
    pub is_gcc: OnceLock<bool>,
    /// The standard with which a trivial program builds and runs, or why none does.
    pub verification: OnceLock<Result<String>>,
    pub installation: OnceLock<Hash>,
}

/// Returns the environment variables by which a user points this language's tools at more folders. Tools run in a
/// folder of their own here, so a relative entry such as `.` is made absolute.
pub fn search_paths(language: &Language) -> Vec<(OsString, OsString)> {
    let names: &[&str] = match language.c_headers {
        true => &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"],
        false => &["CLASSPATH", "NODE_PATH", "PYTHONPATH"],
    };
    let absolute = |name: &&str| {
        let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
        let entries = std::env::split_paths(&value).map(|entry| files::absolute(&entry));
        // Folders are dropped from CLASSPATH, because a build would use their classes unnoticed, and those could be
        // stale.
        let entries: Vec<PathBuf> = entries.filter(|entry| *name != "CLASSPATH" || !entry.is_dir()).collect();
        Some((name.into(), std::env::join_paths(entries).ok()?))
    };
    names.iter().filter_map(absolute).collect()
}

pub fn binary_in(folder: &Path) -> PathBuf {
    folder.join(format!("program{}", std::env::consts::EXE_SUFFIX))
}

/// Replaces each `{name}` in the template that has a value, and leaves any other braces as they are.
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

    pub fn dotnet(&self) -> Option<&Path> {
        self.compiler.as_ref().filter(|_| self.language.dotnet_sdk).map(|tool| &*tool.path)
    }

    pub fn is_known_as_gcc(&self) -> bool {
        self.is_gcc.get() == Some(&true)
    }

    pub fn needs_standard(&self) -> bool {
        self.language.compile.iter().any(|word| word.contains("{standard}"))
    }

    /// Returns the standard or edition that is written into the compile command, as in an online judge's profile.
    pub fn fixed_standard(&self) -> Option<&str> {
        let words = &self.language.compile;
        let edition = words.iter().skip_while(|word| *word != "--edition").nth(1).map(String::as_str);
        words.iter().rev().find_map(|word| word.strip_prefix("-std=")).or(edition)
    }

    /// Hashes the compile command, the tools and the folders that they search, for every build's cache key.
    pub fn identity(&self) -> Hash {
        let language = &self.language;
        let mut key = Key::new("toolchain");
        key.add_data(&(&language.compile, &language.env, &language.standards, language.c_headers));
        for tool in self.tools() {
            key.add_path(&tool.path).add(&tool.stamp);
        }
        key.add_data(&(warnings::flags_for(language), language.stack_mib, &language.gcc_flags));
        // A header added to an include folder can hide one that was used before.
        for folder in &self.include {
            key.add_path(folder).add(files::stamp_of(folder));
        }
        key.add_data(&self.search_paths).finish()
    }

    /// Hashes the size and modification time of the tools and of every file in the include folders. The result is the
    /// same on machines that were set up alike.
    pub fn installation(&self) -> Hash {
        *self.installation.get_or_init(|| {
            let mut key = Key::new("installation");
            key.add_data(&self.search_paths);
            let roots = self.tools().map(|tool| &tool.path).chain(&self.include);
            for entry in roots.flat_map(|root| files::sorted_walk(root)) {
                if let Some(found) = entry.metadata().ok().filter(|found| found.is_file()) {
                    key.add_path(entry.path()).add_data(&(found.len(), found.modified().ok()));
                }
            }
            key.finish()
        })
    }

    /// Returns the command to run in the build folder, or `None` if the language needs no build.
    pub fn compile_command(&self, sources: &Sources, standard: &str) -> Option<Command> {
        if self.language.compile.is_empty() {
            return None;
        }
        let mut command =
            self.command(&self.language.compile, self.compiler.as_ref(), Path::new("."), sources, standard);
        if let Some(main) = self.language.compile.iter().position(|word| word == "{source}") {
            command.words.splice(main + 1..main + 1, sources.others.iter().map(OsString::from));
        }
        if let Some(dotnet) = self.dotnet() {
            command.words.splice(1..1, dotnet::leading_arguments(dotnet));
        }
        command.words.extend(warnings::flags_for(&self.language).iter().map(OsString::from));
        if self.is_known_as_gcc() {
            command.words.extend(self.language.gcc_flags.iter().map(OsString::from));
        }
        if self.language.c_headers {
            command.words.extend(headers::LISTING_FLAGS.into_iter().chain(headers::FALLBACK_FLAGS).map(OsString::from));
            for folder in &self.include {
                command.arg("-I").arg(folder);
            }
        }
        // Compilers are often scripts that look for their runtime on PATH, which the strict sandbox would reset.
        let tool_folders = self.tools().map(|tool| files::parent(&tool.path).to_owned());
        let path = std::env::var_os("PATH").unwrap_or_default();
        let (preferred, others): (Vec<_>, Vec<_>) = tool_folders
            .chain(std::env::split_paths(&path))
            .partition(|folder| self.is_strict && self.access.readable.iter().any(|it| it == folder));
        command.env.extend(std::env::join_paths(preferred.into_iter().chain(others)).map(|path| ("PATH".into(), path)));
        command.writable.extend(self.tool_cache.iter().map(OsString::from));
        command.env.extend(sources.build_variables.iter().map(|(name, value)| (name.into(), value.into())));
        command.may_fork = true;
        Some(command)
    }

    /// Gives a native program that has just been built its stack size, on a system where that is a part of the file.
    pub fn set_stack_size(&self, folder: &Path) -> Result<()> {
        let (binary, size) = (binary_in(folder), self.language.stack_mib.map(Size::mib));
        if self.interpreter.is_some() || !binary.exists() {
            return Ok(());
        }
        platform::retry_while_in_use(|| platform::set_stack_size(&binary, size)).on_path("write", &binary)
    }

    pub fn run_command(&self, sources: &Sources, folder: &Path) -> Command {
        let mut command = self.command(&self.language.run, self.interpreter.as_ref(), folder, sources, "");
        command.readable.push(folder.into());
        command.stack = self.language.stack_mib.map(Size::mib);
        if let Some(node_modules) = &sources.node_modules {
            command.readable.push(node_modules.into());
            let inherited = self.search_paths.iter().filter(|(name, _)| name == "NODE_PATH");
            let folders =
                [node_modules.clone()].into_iter().chain(inherited.flat_map(|(_, list)| std::env::split_paths(list)));
            command.env.retain(|(name, _)| name != "NODE_PATH");
            command.env.extend(std::env::join_paths(folders).map(|list| ("NODE_PATH".into(), list)));
        }
        // kotlinc names a jar's main class only if its one `main` is outside any class or object.
        if let Some(flag) = command.words.iter().position(|word| word == "-jar")
            && !sources.main_class.is_empty()
            && !self.language.java_classes
            && flag + 2 <= command.words.len()
        {
            command.words[flag] = "-cp".into();
            command.words.insert(flag + 2, sources.main_class.as_str().into());
        }
        // With `-cp`, Java would not look at CLASSPATH, which the compiler has used.
        if let Some(flag) = command.words.iter().position(|word| word == "-cp")
            && let Some((_, jars)) = self.search_paths.iter().find(|(name, _)| name == "CLASSPATH")
            && !jars.is_empty()
            && let Some(class_path) = command.words.get_mut(flag + 1)
        {
            class_path.extend([platform::PATH_SEPARATOR.as_ref(), jars.as_os_str()]);
        }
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
            if folder.is_absolute() { folder.join(sources.entry_path()) } else { sources.entry_path().to_owned() };
        let values = [
            ("source", source.into()),
            ("binary", binary_in(folder).into()),
            ("dir", folder.into()),
            ("standard", standard.into()),
            ("main_class", sources.main_class.as_str().into()),
            ("tool_cache", self.tool_cache.clone().unwrap_or_default().into()),
        ];
        let mut words: Vec<OsString> = words.iter().map(|word| fill(word, &values)).collect();
        if let Some(tool) = tool {
            words[0] = tool.path.clone().into();
        }
        let language_env = self.language.env.iter().map(|(name, value)| (name.into(), fill(value, &values)));
        let env = self.search_paths.iter().cloned().chain(language_env).collect();
        let mut command = Command { words, env, ..self.access.clone() };
        command.readable.extend(sources.read_in_place.iter().map(OsString::from));
        // Python lists a folder to find the modules in it.
        let modules = sources.read_in_place.iter().filter(|_| self.interpreter.is_some());
        command.listable.extend(modules.map(|file| files::parent(file).into()));
        command
    }
}
