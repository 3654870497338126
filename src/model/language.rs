//! Languages, and the profiles that hold each online judge's settings for them, such as its compiler flags.
//!
//! `load/languages.toml` has the built-in ones, and `docs/reference/languages.md` explains every key.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::{Comparison, Driver, Limits};
use crate::base::{Size, files, platform, text};
use crate::source::Syntax;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    /// Another language, from which this one inherits the keys that it does not set.
    pub like: Option<String>,
    pub title: String,
    pub extensions: Vec<String>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    /// Copied to the end of `compile` and after the first word of `run` when a profile is built. They let a profile add
    /// its flags to whichever commands the user has chosen.
    pub compile_flags: Vec<String>,
    pub run_flags: Vec<String>,
    /// Added to `compile` only if the compiler turns out to be GCC, since Clang would refuse them.
    pub gcc_flags: Vec<String>,
    /// `-D NAME` adds these to `compile` and to `run`, with the name after them.
    pub compile_define: Option<String>,
    pub run_define: Option<String>,
    /// The most stack that a program gets. Without it, the stack may use all of the memory.
    pub stack_mib: Option<u64>,
    /// The language that takes this one's files if its compiler is not installed.
    pub fallback: Option<String>,
    pub env: BTreeMap<String, String>,
    /// The values for `{standard}`, newest first. The first one that builds `probe` is used.
    pub standards: Vec<String>,
    /// The source of a trivial program, which shows whether the toolchain works.
    pub probe: String,
    /// The advice that is printed when the toolchain is missing.
    pub install: String,
    /// A crash counts as MLE if one of these texts is near the end of standard error.
    pub out_of_memory: Vec<String>,
    pub companions: Option<LocalImports>,
    /// `--sanitize` adds these arguments to `compile`.
    pub sanitize: Vec<String>,
    #[serde(skip)]
    pub variant: BuildVariant,
    /// The headers to precompile, for the sources that include them first.
    pub precompile: Vec<String>,
    /// Whether the compiler runs on the JVM, and so starts faster from an archive of its classes.
    pub class_archive: bool,
    /// Whether the compiler gets the profile's include folders, and a changed header causes a rebuild.
    pub c_headers: bool,
    /// Whether the source's copy is named after its public class, and `{main_class}` is looked up.
    pub java_classes: bool,
    /// Whether `compile` holds arguments for the C# compiler of the .NET SDK (see `compile/dotnet.rs`).
    pub dotnet_sdk: bool,
    /// Whether all of a program's sources are passed to the compiler.
    pub compiles_together: bool,
    pub warm: WarmHost,
    /// The first of the language's four bonuses, which `with_bonuses` applies.
    pub time_factor: Option<f64>,
    pub extra_seconds: f64,
    pub memory_factor: Option<f64>,
    pub extra_mib: f64,
}

/// The kind of interpreter that a search keeps running for a language's programs (see `judge/warm/`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum WarmHost {
    #[default]
    None,
    Python,
    Jvm,
    Node,
}

impl TryFrom<String> for WarmHost {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let kinds = [("none", Self::None), ("python", Self::Python), ("jvm", Self::Jvm), ("node", Self::Node)];
        let found = kinds.into_iter().find(|(name, _)| text.trim().eq_ignore_ascii_case(name));
        found.map(|(_, kind)| kind).ok_or("write python, jvm, node or none")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BuildVariant {
    #[default]
    Plain,
    Sanitized,
    /// A statically linked C or C++ program starts several times faster. `stress` builds the reference and generators
    /// this way, but never the submission, because a different memory layout could hide an array overrun.
    Static,
    /// Without optimisation, and with what a debugger needs.
    Debug,
}

/// How to find the user's other files that a source imports.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LocalImports {
    /// A regular expression whose capture group is an imported name.
    pub pattern: String,
    /// The paths to copy, in which `{name}` stands for the imported name.
    pub files: Vec<String>,
    /// The imported names to ignore.
    pub except: Vec<String>,
    /// Whether the capture is a list of imports, such as `a.b, c as d`.
    pub lists: bool,
}

impl Language {
    /// Returns how to read one of its sources. The file's extension decides only if the language's own do not.
    pub fn syntax_of(&self, file: &Path) -> &'static Syntax {
        let own = self.extensions.iter().map(|extension| Syntax::of_extension(extension)).find(|it| it.has_a_grammar());
        own.unwrap_or_else(|| Syntax::of_extension(&files::extension_of(file)))
    }

    pub const SOURCE_LIMIT: Size = Size::mib(16);

    pub const DEFAULT_BUILD_TIME: Duration = Duration::from_secs(60);

    /// The names that may appear in braces in a language's commands.
    pub const PLACEHOLDERS: [&str; 11] = [
        "source",
        "binary",
        "dir",
        "standard",
        "main_class",
        "tool_cache",
        "memory_mib",
        "heap_mib",
        "young_mib",
        "stack_mib",
        "stack_kib",
    ];

    /// The working folder that a sanitized build records, by which the user's frames in a stack trace are recognised.
    pub const SANITIZED_FOLDER: &str = platform::OWN_WORKING_FOLDER;

    /// Returns `None` if the language needs no adjustment for the variant, or does not support it.
    pub fn in_variant(&self, variant: BuildVariant) -> Option<Self> {
        if variant == BuildVariant::Debug && (self.c_headers || self.java_classes) {
            let flags: &[&str] = if self.c_headers { &["-g", "-O0"] } else { &["-g"] };
            let compile = self.compile.iter().cloned().chain(flags.iter().map(|&flag| flag.to_owned())).collect();
            // Precompiled headers would be built for this one use.
            return Some(Self { variant, compile, precompile: Vec::new(), ..self.clone() });
        } else if variant != BuildVariant::Sanitized || self.sanitize.is_empty() {
            return None;
        }
        let mut language = Self { variant, title: format!("{} with sanitizers", self.title), ..self.clone() };
        language.compile.retain(|word| word != "-static");
        language.compile.extend_from_slice(&self.sanitize);
        // Leak detection is off, because contest programs need not free their memory.
        let options = [
            ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0"),
            ("UBSAN_OPTIONS", "print_stacktrace=1"),
            ("PWD", Self::SANITIZED_FOLDER),
        ];
        for (name, value) in options {
            language.env.entry(name.to_owned()).or_insert(value.to_owned());
        }
        Some(language)
    }

    /// Defines a macro or a property, given as `NAME` or `NAME=VALUE`, if the language has such things.
    pub fn define(&mut self, definition: &str) {
        if let Some(flag) = self.compile_define.as_ref().filter(|_| !self.compile.is_empty()) {
            self.compile.push(format!("{flag}{definition}"));
            self.compile_flags.push(format!("{flag}{definition}"));
        }
        if let Some(flag) = &self.run_define {
            self.run.insert(1, format!("{flag}{definition}{}", if definition.contains('=') { "" } else { "=true" }));
        }
    }

    /// Whether a flag of the compiler or the runtime defines this macro or property.
    pub fn defines(&self, name: &str) -> bool {
        self.compile.iter().chain(&self.run).any(|word| word.contains(name))
    }

    pub fn is_header(file: &Path) -> bool {
        ["h", "hpp", "hh", "hxx"].contains(&files::extension_of(file).as_str())
    }

    /// Returns the time limit that the extra time for this language turns into `time`.
    pub fn without_bonus(&self, time: Duration) -> Duration {
        time.saturating_sub(Duration::from_secs_f64(self.extra_seconds)).div_f64(self.time_factor.unwrap_or(1.0))
    }

    pub fn with_bonuses(&self, limits: Limits) -> Limits {
        let seconds = limits.time.as_secs_f64() * self.time_factor.unwrap_or(1.0) + self.extra_seconds;
        let bytes = limits.memory.0 as f64 * self.memory_factor.unwrap_or(1.0) + self.extra_mib * Size::mib(1).0 as f64;
        Limits { time: Duration::from_micros((seconds * 1e6).round() as u64), memory: Size(bytes as u64), ..limits }
    }
}

#[derive(Clone, Debug)]
pub struct Profile {
    pub name: String,
    pub comparison: Comparison,
    /// Whether the judge runs programs on Windows, where C and C++ differ in a few ways.
    pub runs_windows: bool,
    /// The user's own languages come first, so that they take precedence when two languages share an extension.
    pub languages: Vec<Arc<Language>>,
    pub include: Vec<PathBuf>,
    pub additions: Additions,
}

#[derive(Clone, Debug, Default)]
pub struct Additions {
    /// Paths and contents of what the package's own tools would generate. A build reads these instead of the disk.
    pub generated_files: Vec<(PathBuf, String)>,
    /// Each pair is a placeholder and its value. They are substituted in the sources under `package`.
    pub constants: Vec<(String, String)>,
    pub package: PathBuf,
    /// Each pair is a language's name and a folder, whose files are added to a solution or a submission in that
    /// language. The first match is used, and `None` matches every language.
    pub included_folders: Vec<(Option<String>, PathBuf)>,
    /// At most one for each language. If there are any, a submission is a set of functions.
    pub drivers: Vec<Driver>,
    /// Whether `generated_files` has a mutant. Nobody reads its compile error, so no builds are spent on a hint.
    pub has_a_mutant: bool,
}

impl Additions {
    pub fn driver_for(&self, language: &Language) -> Option<&Driver> {
        self.drivers.iter().find(|driver| driver.serves(language))
    }

    pub fn folder_for(&self, language: &Language) -> Option<&Path> {
        let applies = |name: &Option<String>| name.as_ref().is_none_or(|name| *name == language.name);
        self.included_folders.iter().find(|(name, _)| applies(name)).map(|(_, folder)| &**folder)
    }
}

impl Profile {
    /// Returns the profile for building a problem's helpers. If each of them is a single source, g++ can drop the
    /// unused bulk of testlib, which halves the build time.
    pub fn for_helpers(&self, are_single_sources: bool) -> Self {
        // The separate name keeps the two builds apart when a program is both a helper and a solution.
        let mut profile = Self { name: "helpers".to_owned(), ..self.clone() };
        for language in &mut profile.languages {
            if are_single_sources && language.compile.first().is_some_and(|compiler| compiler == "g++") {
                Arc::make_mut(language).gcc_flags.push("-fwhole-program".to_owned());
            }
        }
        profile
    }

    pub fn language_named(&self, name: &str) -> Result<&Arc<Language>, String> {
        let named = |language: &&Arc<Language>| {
            language.name.eq_ignore_ascii_case(name) || language.title.eq_ignore_ascii_case(name)
        };
        self.languages.iter().find(named).ok_or_else(|| {
            let names = text::list(self.languages.iter().map(|language| &language.name));
            format!("`{name}` is not a language: use one of {names}")
        })
    }

    pub fn language_of(&self, file: &Path) -> Option<&Arc<Language>> {
        let extension = files::extension_of(file);
        self.languages.iter().find(|language| language.extensions.contains(&extension))
    }
}
