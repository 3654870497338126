//! Defines `Runnable`, a program that is ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::toolchain::{Toolchain, fill};
use crate::base::files::{self, Hash, Key};
use crate::base::{Size, platform, text};
use crate::exec::Command;
use crate::model::{Language, WarmHost};
use crate::source::prompts::Prompts;
use crate::source::{Source, Syntax};

/// A JVM needs this much memory besides its heap, for code, the JIT compiler and class data.
const JVM_OVERHEAD_MIB: u64 = 48;

pub struct Runnable {
    pub(super) command: Command,
    /// Changes whenever the program's behaviour might.
    pub identity: Hash,
    /// The same for programs that differ only in their `variables`, which one warm interpreter can run in turn.
    pub build_identity: Hash,
    /// The environment variables that choose what the build does, as among several mutants.
    pub variables: Vec<(&'static str, String)>,
    /// A message that names the files that the sandbox withheld from the build.
    pub withheld_files: Option<String>,
    pub(super) toolchain: Option<Arc<Toolchain>>,
    /// The build folder, if the program was built from a source.
    pub(super) folder: Option<PathBuf>,
    pub(super) renaming: Renaming,
    /// The copies of its sources in the build folder, or the files that a command names.
    pub(super) source_files: Vec<PathBuf>,
    pub(super) prompts: OnceLock<Prompts>,
    pub(super) sources: OnceLock<Vec<Source>>,
    pub(super) unconditional_lines: OnceLock<Vec<String>>,
}

/// Puts the user's file name back into messages about the renamed copy that a build uses. Each pair holds a text to
/// look for and its replacement.
#[derive(Default)]
pub(super) struct Renaming(Vec<(String, String)>);

impl Renaming {
    /// `copy` is the path of the main file within the build folder, `folder`.
    pub fn new(folder: &Path, copy: &Path, display_name: &str) -> Self {
        let names = [
            folder.join(copy),
            format!("{}/{}", Language::SANITIZED_FOLDER, copy.display()).into(),
            Path::new(".").join(copy),
            copy.to_owned(),
            copy.file_name().unwrap_or_default().into(),
        ];
        let mut pairs: Vec<_> =
            names.iter().map(|name| (name.to_string_lossy().into_owned(), text::escape(display_name))).collect();
        // This keeps the `./` inside it from being taken for the folder.
        pairs.push(("../".to_owned(), "../".to_owned()));
        pairs.extend(
            [folder, Path::new(Language::SANITIZED_FOLDER)]
                .map(|folder| (folder.join("").display().to_string(), String::new())),
        );
        pairs.push((folder.display().to_string(), ".".to_owned()));
        Self(pairs)
    }

    pub fn apply(&self, message: &[u8]) -> String {
        let message = text::escape_lines(message);
        let (mut result, mut rest) = (String::new(), message.as_str());
        // All names are replaced in a single pass, because the user's file name may itself contain one of them.
        while let Some(next) = rest.chars().next() {
            let character = &rest[..next.len_utf8()];
            let found = self.0.iter().find(|(from, _)| rest.starts_with(from));
            let (consumed, replacement) = found.map_or((character, character), |(from, to)| (from, to));
            result.push_str(replacement);
            rest = &rest[consumed.len()..];
        }
        result
    }
}

impl Runnable {
    pub(super) fn ready_made(command: Command, identity: Hash) -> Self {
        Self {
            source_files: command.words.iter().map(PathBuf::from).filter(|path| path.is_absolute()).collect(),
            command,
            identity,
            build_identity: identity,
            variables: Vec::new(),
            withheld_files: None,
            toolchain: None,
            folder: None,
            renaming: Renaming::default(),
            prompts: OnceLock::new(),
            sources: OnceLock::new(),
            unconditional_lines: OnceLock::new(),
        }
    }

    /// Returns the same build, to be run with these environment variables too.
    pub fn with_variables(&self, variables: Vec<(&'static str, String)>) -> Self {
        let mut command = self.command.clone();
        command.env.extend(variables.iter().map(|(name, value)| (name.into(), value.into())));
        let identity = Key::new("variables").add_hash(self.identity).add_data(&variables).finish();
        Self {
            build_identity: self.build_identity,
            variables,
            toolchain: self.toolchain.clone(),
            folder: self.folder.clone(),
            source_files: self.source_files.clone(),
            ..Self::ready_made(command, identity)
        }
    }

    pub fn prompts(&self) -> &Prompts {
        self.prompts.get_or_init(|| Prompts::in_sources(self.sources()))
    }

    /// An executable has none.
    pub fn sources(&self) -> &[Source] {
        self.sources.get_or_init(|| self.source_files.iter().filter_map(|file| start_of_source(file)).collect())
    }

    /// Those of its first few sources. A search asks for them after each of thousands of failures.
    pub fn unconditional_lines(&self) -> &[String] {
        self.unconditional_lines
            .get_or_init(|| self.sources().iter().take(20).flat_map(Source::unconditional_lines).collect())
    }

    /// Some runtimes must be told the memory limit, so placeholders such as `{heap_mib}` are filled in from `memory`.
    pub fn command(&self, memory: Size) -> Command {
        let mut command = self.command.clone();
        if self.toolchain.is_some() {
            let mib = memory.in_mib();
            let heap = mib.saturating_sub(JVM_OVERHEAD_MIB + mib / 32).max(16);
            let stack = command.stack.map_or(mib.max(8), Size::in_mib).min(1024);
            // A small young generation leaves nearly all of the heap for one large array.
            let values = [
                ("memory_mib", mib),
                ("heap_mib", heap),
                ("young_mib", (heap / 16).max(4)),
                ("stack_mib", stack),
                // A little less than the real stack, so that Node.js notices an overflow before it crashes.
                ("stack_kib", platform::TOOLCHAIN_CHANGES.interpreter_stack_mib.unwrap_or(stack).min(stack) * 960),
            ];
            let values = values.map(|(name, value)| (name, OsString::from(value.to_string())));
            for word in command.words.iter_mut().chain(command.env.iter_mut().map(|(_, value)| value)) {
                *word = word.to_str().map_or_else(|| word.clone(), |text| fill(text, &values));
            }
        }
        command
    }

    pub fn command_with(&self, args: &[String], memory: Size) -> Command {
        let mut command = self.command(memory);
        command.words.extend(args.iter().map(OsString::from));
        command
    }

    /// Returns what has been added to the program's own command.
    pub fn args_in<'c>(&self, command: &'c Command) -> &'c [OsString] {
        &command.words[self.command.words.len()..]
    }

    /// The copy of the source in the build folder.
    pub fn main_file(&self) -> Option<&Path> {
        self.source_files.first().map(PathBuf::as_path)
    }

    pub fn has_source(&self, file: &Path) -> bool {
        self.source_files.iter().any(|own| own == file)
    }

    /// Returns where the classes of a program for the JVM are, and which has `main`.
    pub fn class_path(&self) -> Option<(OsString, String)> {
        let words = &self.command.words;
        let flag = words.iter().rposition(|word| word == "-cp" || word == "-jar")?;
        let of_kotlin = || {
            let stem = files::stem_of(self.main_file()?);
            let (first, rest) = stem.split_at_checked(1)?;
            Some(format!("{}{rest}Kt", first.to_uppercase()))
        };
        let main_class = words.get(flag + 2).map(|name| name.to_string_lossy().into_owned()).or_else(of_kotlin)?;
        Some((words.get(flag + 1)?.clone(), main_class))
    }

    pub fn can_run_warm(&self) -> bool {
        self.language().is_some_and(|language| language.warm != WarmHost::None) && self.command.working_files.is_empty()
    }

    pub fn language(&self) -> Option<&Language> {
        self.toolchain.as_ref().map(|toolchain| &*toolchain.language)
    }

    /// Returns the compiler's warnings that could explain a failure.
    pub fn warnings(&self) -> Vec<String> {
        let recorded = self.folder.as_deref().map(super::warnings::recorded).unwrap_or_default();
        self.renaming.apply(&recorded).lines().map(str::to_owned).collect()
    }

    /// Returns the line and the message of each warning about the file that the user calls `name`.
    pub fn warnings_in(&self, name: &str) -> Vec<(usize, String)> {
        let parts_of = |warning: String| {
            let (place, message) = warning.strip_prefix(name)?.split_once(": warning: ")?;
            Some((place.split(':').nth(1)?.parse().ok()?, message.rsplit_once(" [-W")?.0.to_owned()))
        };
        self.warnings().into_iter().filter_map(parts_of).collect()
    }

    /// Replaces the full path of the source's copy with the user's name for the source, and makes other paths in the
    /// build folder relative. No other byte changes.
    pub fn with_own_paths(&self, text: &[u8]) -> Vec<u8> {
        let full_paths = self.renaming.0.iter().filter(|(from, _)| Path::new(from).has_root());
        full_paths.fold(text.to_vec(), |text, (from, to)| text::replace_bytes(&text, from, to))
    }

    /// Escapes the program's standard error, and puts the user's name for the source back into it.
    pub fn readable_stderr(&self, stderr: &[u8]) -> String {
        self.renaming.apply(stderr)
    }
}

/// Returns `None` unless the file is text. A contest's or a learner's program is short, so only the start is read.
pub fn start_of_source(file: &Path) -> Option<Source> {
    let start = file.is_file().then(|| files::start_of(file, 256 * 1024)).filter(|start| !start.contains(&0))?;
    Some(Source::new(&start, Syntax::of_extension(&files::extension_of(file))))
}
