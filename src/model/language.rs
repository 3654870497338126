//! Languages and judge profiles. `load/languages.toml` has the built-in ones, and `docs/reference/languages.md`
//! explains the keys.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::{CompareMode, Limits};
use crate::units::Size;
use crate::{files, platform};

/// How to build and run the programs of one language.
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
    pub env: BTreeMap<String, String>,
    pub standards: Vec<String>,
    pub probe: String,
    pub install: String,
    pub out_of_memory: Vec<String>,
    pub companions: Option<LocalImports>,
    pub sanitize: Vec<String>,
    #[serde(skip)]
    pub variant: BuildVariant,
    pub precompile: Vec<String>,
    pub class_archive: bool,
    pub c_headers: bool,
    pub java_classes: bool,
    pub compiles_together: bool,
    pub time_factor: Option<f64>,
    pub extra_seconds: f64,
    pub memory_factor: Option<f64>,
    pub extra_mib: f64,
}

/// One of the ways to build the same source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BuildVariant {
    #[default]
    Plain,
    Sanitized,
    /// A statically linked C or C++ program starts several times faster. A search builds its reference and its
    /// generators this way, but never the submission, because different memory would lie beside its arrays and could
    /// hide an overrun.
    Static,
}

/// How to find the user's other files that a source needs.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LocalImports {
    pub pattern: String,
    pub files: Vec<String>,
    pub except: Vec<String>,
    pub lists: bool,
}

impl Language {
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

    /// The folder that a sanitized build records as its working folder. The user's own frames in a stack trace are
    /// recognized by this path.
    pub const SANITIZED_FOLDER: &str = platform::OWN_WORKING_FOLDER;

    /// Returns the language adjusted for a build variant, or `None` if it needs no adjustment.
    pub fn in_variant(&self, variant: BuildVariant) -> Option<Self> {
        (variant == BuildVariant::Sanitized && !self.sanitize.is_empty()).then(|| self.sanitized())
    }

    fn sanitized(&self) -> Self {
        let mut language =
            Self { variant: BuildVariant::Sanitized, title: format!("{} with sanitizers", self.title), ..self.clone() };
        language.compile.retain(|word| word != "-static");
        language.compile.extend_from_slice(&self.sanitize);
        // Contest programs need not free their memory.
        let options = [
            ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0"),
            ("UBSAN_OPTIONS", "print_stacktrace=1"),
            ("PWD", Self::SANITIZED_FOLDER),
        ];
        options
            .into_iter()
            .for_each(|(name, value)| _ = language.env.entry(name.to_owned()).or_insert(value.to_owned()));
        language
    }

    /// Whether a file is a C or C++ header, going by its extension.
    pub fn is_header(file: &Path) -> bool {
        ["h", "hpp", "hh", "hxx"].contains(&files::extension_of(file).as_str())
    }

    /// Returns the limits with the extra time and memory that this language is given.
    pub fn with_bonuses(&self, limits: Limits) -> Limits {
        let seconds = limits.time.as_secs_f64() * self.time_factor.unwrap_or(1.0) + self.extra_seconds;
        let bytes = limits.memory.0 as f64 * self.memory_factor.unwrap_or(1.0) + self.extra_mib * Size::mib(1).0 as f64;
        Limits { time: Duration::from_micros((seconds * 1e6).round() as u64), memory: Size(bytes as u64), ..limits }
    }
}

/// The settings of one online judge: its languages, and how it compares output.
#[derive(Clone, Debug)]
pub struct Profile {
    pub name: String,
    pub compare: CompareMode,
    /// The user's own languages come first, so that they take precedence when two languages share an extension.
    pub languages: Vec<Arc<Language>>,
    /// Folders of C and C++ headers.
    pub include: Vec<PathBuf>,
    pub additions: Additions,
}

/// What a package adds to the sources that are built for it.
#[derive(Clone, Debug, Default)]
pub struct Additions {
    /// The paths and contents of files that the package's own tools would generate.
    pub made_files: Vec<(PathBuf, String)>,
    /// Text to replace in the sources under `package`.
    pub constants: Vec<(String, String)>,
    pub package: PathBuf,
    /// Folders whose files are added to a submission in the named language. The first match is used, and `None` matches
    /// every language.
    pub joined: Vec<(Option<String>, PathBuf)>,
}

impl Profile {
    /// Returns the profile for building a problem's helpers. `is_whole` means that the helper is a single source, so
    /// the compiler can drop the unused bulk of testlib, which halves the build time.
    pub fn for_helpers(&self, is_whole: bool) -> Self {
        // The separate name keeps the two builds apart when a program is both a helper and a solution.
        let mut profile = Self { name: "helpers".to_owned(), ..self.clone() };
        for language in profile
            .languages
            .iter_mut()
            .filter(|language| is_whole && language.compile.first().is_some_and(|compiler| compiler == "g++"))
        {
            Arc::make_mut(language).compile.push("-fwhole-program".to_owned());
        }
        profile
    }

    pub fn language_named(&self, name: &str) -> Result<&Arc<Language>, String> {
        let named = |language: &&Arc<Language>| {
            language.name.eq_ignore_ascii_case(name) || language.title.eq_ignore_ascii_case(name)
        };
        self.languages.iter().find(named).ok_or_else(|| {
            format!(
                "`{name}` is not a language: use one of {}",
                crate::text::list(self.languages.iter().map(|language| &language.name))
            )
        })
    }

    pub fn language_of(&self, file: &Path) -> Option<&Arc<Language>> {
        let extension = files::extension_of(file);
        self.languages.iter().find(|language| language.extensions.contains(&extension))
    }
}
