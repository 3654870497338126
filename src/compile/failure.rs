//! Classifies a compiler's error output, to tell a mistake in the source from trouble on the machine.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::sources::Sources;
use crate::error::Error;

/// Why a build gave no program.
pub(super) enum NotBuilt {
    Refused(BuildFailure),
    Error(Error),
}

/// A compiler's rejection of a program.
#[derive(Clone)]
pub(super) struct BuildFailure {
    pub kind: BuildFailureKind,
    /// What the compiler printed.
    pub said: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BuildFailureKind {
    /// The compiler points at a mistake on a line.
    InSource,
    /// A header is missing, or the linker finds a symbol undefined or defined twice.
    MissingPart,
    /// The compiler exceeded one of its limits.
    OverALimit,
    /// The output does not show whether the source or the machine is at fault.
    Unexplained,
}

impl From<Error> for NotBuilt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl BuildFailure {
    pub fn of(said: Vec<u8>) -> Self {
        // The alternatives match, in order: gcc, clang, javac and kotlinc; rustc; Go; Python and Node.js. A "fatal
        // error" names a line too, but is left out because it is also how gcc reports that it cannot write.
        static IN_SOURCE: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"(?m):\d+: error: |^error.*\n *--> |\.go:\d+:\d+: |^(?:Syntax|Indentation|Tab)Error: ";
            Regex::new(pattern).expect("the pattern is valid")
        });
        static MISSING_PART: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"(?m)undefined reference to |multiple definition of |:\d+: fatal error: .*(?:No such file or directory|file not found)$";
            Regex::new(pattern).expect("the pattern is valid")
        });
        let text = String::from_utf8_lossy(&said);
        let kind = if IN_SOURCE.is_match(&text) {
            BuildFailureKind::InSource
        } else if MISSING_PART.is_match(&text) {
            BuildFailureKind::MissingPart
        } else {
            BuildFailureKind::Unexplained
        };
        Self { kind, said }
    }

    /// Finds a line in which the compiler reports that the system denied it a resource or killed one of its processes.
    /// Only the compiler sees what happens to its child processes, so there is no other way to learn this.
    pub fn system_trouble(&self, sources: &Sources) -> Option<String> {
        const SIGNS: [&str; 10] = [
            "signal terminated program",
            "terminated with signal",
            "signal: killed",
            "SIGKILL",
            "Cannot allocate memory",
            "out of memory allocating",
            "Resource temporarily unavailable",
            "No space left on device",
            "Disk quota exceeded",
            "Too many open files",
        ];
        // Compilers quote the source, so a phrase that also occurs in the source proves nothing.
        let signs: Vec<String> =
            SIGNS.iter().filter(|sign| !sources.mention(sign)).map(|sign| sign.to_lowercase()).collect();
        let has_sign = |line: &&str| signs.iter().any(|sign| line.to_lowercase().contains(sign));
        crate::text::escape_lines(&self.said).lines().find(has_sign).map(str::to_owned)
    }
}
