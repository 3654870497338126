//! A program that is ready to run.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::toolchain::{Toolchain, fill};
use crate::exec::Command;
use crate::files::Hash;
use crate::model::Language;
use crate::text;
use crate::units::Size;

/// The memory that a JVM needs besides its heap, for code, the JIT compiler and class data.
const JVM_OVERHEAD_MIB: u64 = 48;

/// A program that has been built, or that needed no build, with the command that runs it.
pub struct Runnable {
    pub(super) command: Command,
    /// A hash that changes whenever the program's behaviour might.
    pub identity: Hash,
    /// A message that names the files which the strict sandbox withheld from the build, if there were any.
    pub withheld_files: Option<String>,
    pub(super) toolchain: Option<Arc<Toolchain>>,
    pub(super) renaming: Renaming,
}

/// Puts the user's file name back into messages about our copy of the file.
#[derive(Default)]
pub(super) struct Renaming(Vec<(String, String)>);

impl Renaming {
    pub fn new(folder: &Path, staged: &Path, users_name: &str) -> Self {
        let names = [
            folder.join(staged),
            Path::new(Language::SANITIZED_FOLDER).join(staged),
            Path::new(".").join(staged),
            staged.to_owned(),
            staged.file_name().unwrap_or_default().into(),
        ];
        let mut pairs: Vec<_> =
            names.iter().map(|name| (name.to_string_lossy().into_owned(), text::escape(users_name))).collect();
        pairs.extend(
            [folder, Path::new(Language::SANITIZED_FOLDER)]
                .map(|folder| (format!("{}/", folder.display()), String::new())),
        );
        Self(pairs)
    }

    pub fn apply(&self, message: &[u8]) -> String {
        let message = text::escape_lines(message);
        let (mut result, mut rest) = (String::new(), message.as_str());
        // All names are replaced in a single pass, because the user's file name may itself contain one of them.
        while let Some(next) = rest.chars().next() {
            let same = &rest[..next.len_utf8()];
            let found = self.0.iter().find(|(ours, _)| rest.starts_with(ours));
            let (read, written) = found.map_or((same, same), |(ours, theirs)| (ours, theirs));
            result.push_str(written);
            rest = &rest[read.len()..];
        }
        result
    }
}

impl Runnable {
    pub(super) fn ready_made(command: Command, identity: Hash) -> Self {
        Self { command, identity, withheld_files: None, toolchain: None, renaming: Renaming::default() }
    }

    /// Returns the command that runs the program. Some runtimes must be told the memory limit, so placeholders such as
    /// `{heap_mib}` are filled in from `memory`.
    pub fn command(&self, memory: Size) -> Command {
        let mut command = self.command.clone();
        if self.toolchain.is_some() {
            let mib = memory.in_mib();
            let heap = mib.saturating_sub(JVM_OVERHEAD_MIB + mib / 32).max(16);
            // A small young generation leaves nearly all of the heap for one large array.
            let values = [
                ("memory_mib", mib),
                ("heap_mib", heap),
                ("young_mib", (heap / 16).max(4)),
                ("stack_mib", mib.clamp(8, 1024)),
                ("stack_kib", mib.clamp(8, 1024) * 960),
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

    pub fn language(&self) -> Option<&Language> {
        self.toolchain.as_ref().map(|toolchain| &*toolchain.language)
    }

    /// The program's standard error, escaped, and with the user's name for its source.
    pub fn readable_stderr(&self, stderr: &[u8]) -> String {
        self.renaming.apply(stderr)
    }
}
