//! Describes the files that make a compiler quicker without changing what it builds. Such an artifact is a precompiled
//! header, or a class archive for a compiler that runs on the JVM. A build uses one if it is in the cache, and never
//! waits for it. `background.rs` builds the missing ones.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::headers;
use super::sources::Sources;
use super::toolchain::Toolchain;
use crate::base::Cache;
use crate::base::cache::Entry;
use crate::base::files::{self, Hash, Key};
use crate::exec::{Command, SandboxLevel};
use crate::source::{Source, Syntax};

const PRELUDE: &str = "prelude.h";
const PRECOMPILED: &str = "prelude.h.gch";
const ARCHIVE: &str = "classes.jsa";

#[derive(Clone, Serialize, Deserialize)]
pub struct PrecompiledArtifact {
    /// Changes with anything that would make the artifact unusable for a build.
    pub identity: Hash,
    /// Written into the artifact's folder before `command` runs there.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub command: Command,
    is_header: bool,
}

impl PrecompiledArtifact {
    /// Returns the artifact that would speed up the build of these sources, if there is one. The compiler may see
    /// other headers at each sandbox level, so each gets an artifact of its own.
    pub fn of(toolchain: &Toolchain, sources: &Sources, standard: &str, level: SandboxLevel) -> Option<Self> {
        let language = &toolchain.language;
        let mut key = Key::new("precompiled artifact");
        key.add_hash(toolchain.identity()).add(standard).add_data(&level);
        let is_header = !language.class_archive;
        let (files, command) = match is_header {
            // Clang cannot use a precompiled header in the way that GCC does.
            true => toolchain.is_known_as_gcc().then(|| precompiled_header(toolchain, sources, standard))??,
            false => {
                // The JVM archives the classes that the compiler loads while it builds the language's trivial program.
                let probe = Sources::of_text(&language.probe, language);
                let mut command = toolchain.compile_command(&probe, standard)?;
                command.arg(format!("-J-XX:ArchiveClassesAtExit={ARCHIVE}")).arg("-J-Xlog:disable");
                (vec![(probe.main_path().to_owned(), probe.main_bytes().to_vec())], command)
            }
        };
        for (path, bytes) in &files {
            key.add_path(path).add(bytes);
        }
        Some(Self { identity: key.finish(), files, command, is_header })
    }

    pub fn key(&self) -> Key {
        Key::new(if self.is_header { "precompiled header" } else { "class archive" }).add_hash(self.identity).clone()
    }

    pub fn output_name(&self) -> &'static str {
        if self.is_header { PRECOMPILED } else { ARCHIVE }
    }

    pub fn headers_are_unchanged(entry: &Entry) -> bool {
        headers::are_unchanged(&entry.folder)
    }

    /// An artifact that failed to build has a folder without the output file, so that it is not tried again.
    pub fn find(&self, cache: &Cache) -> Option<PathBuf> {
        cache.find(&self.key(), Self::headers_are_unchanged).map(|entry| entry.folder)
    }

    /// Makes a compile command use the artifact in `folder`.
    pub fn apply(&self, folder: &Path, command: &mut Command) {
        command.readable.push(folder.into());
        if self.is_header {
            command.arg("-include").arg(folder.join(PRELUDE));
        } else {
            // The JVM ignores an archive that a different JVM made.
            command
                .arg([OsString::from("-J-XX:SharedArchiveFile="), folder.join(ARCHIVE).into()].join("".as_ref()))
                .arg("-J-Xlog:disable");
        }
    }
}

type BuildStep = (Vec<(PathBuf, Vec<u8>)>, Command);

/// Plans the precompiling of a "prelude": a header that holds the source's leading pragmas and `#include` lines.
fn precompiled_header(toolchain: &Toolchain, sources: &Sources, standard: &str) -> Option<BuildStep> {
    let language = &toolchain.language;
    // The prelude is forced in with `-include`. That would also affect any other source, and would come after a header
    // that the command already forces in.
    let is_prelude_safe = sources.others.is_empty()
        && sources.entry.is_none()
        && !language.compile.iter().any(|word| word.starts_with("-include") || word.starts_with("-imacros"));
    if language.precompile.is_empty() || !is_prelude_safe {
        return None;
    }
    let source = Source::new(sources.main_bytes(), Syntax::of_extension("cpp"));
    let (pragmas, source) = source.after_leading_pragmas(&language.precompile);
    let includes = source.leading_includes(&language.precompile);
    let lines: String = includes.iter().map(|quoted_name| format!("#include {quoted_name}\n")).collect();
    let prelude = format!("#line 1 {:?}\n{pragmas}{lines}", files::name_of(sources.main_path()));
    let mut files = vec![(PathBuf::from(PRELUDE), prelude.into_bytes())];
    for name in includes.iter().filter_map(|quoted_name| quoted_name.strip_prefix('"')?.strip_suffix('"')) {
        if let Some(bytes) = sources.beside_main(name) {
            // The source will include its own copy of this header again, which is only harmless with an include guard.
            // `#pragma once` would treat the two copies as different files.
            let first_directive = bytes.split(|&byte| byte == b'\n').find(|line| line.starts_with(b"#"))?;
            if !first_directive.starts_with(b"#ifndef") {
                return None;
            }
            files.push((name.into(), bytes.to_vec()));
        }
    }
    let mut command = toolchain.compile_command(sources, standard).filter(|_| !includes.is_empty())?;
    let position_of = |placeholder: &str| language.compile.iter().position(|word| word == placeholder);
    let (source, binary) = (position_of("{source}")?, position_of("{binary}")?);
    command.words[binary] = PRECOMPILED.into();
    command.words.splice(source..=source, ["-c", "-x", "c++-header", PRELUDE].map(OsString::from));
    Some((files, command))
}
