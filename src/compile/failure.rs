//! Reading a compiler's complaint, to tell a mistake in the source from trouble on the machine.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::sources::Sources;
use crate::error::Error;

/// Why a build gave no program.
pub(super) enum NotBuilt {
    Refused(BuildFailure),
    Error(Error),
}

#[derive(Clone)]
pub(super) struct BuildFailure {
    pub kind: BuildFailureKind,
    /// The compiler's own words.
    pub said: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BuildFailureKind {
    /// The compiler points at a mistake on a line.
    InSource,
    /// A header is missing, or the linker finds a name nowhere or twice.
    MissingPart,
    /// The compiler passed one of its own limits.
    OverALimit,
    /// Nothing shows whose fault it is.
    Unexplained,
}

impl From<Error> for NotBuilt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl BuildFailure {
    pub fn of(said: Vec<u8>) -> Self {
        // In turn: gcc, clang, javac and kotlinc; rustc; Go; Python and Node.js.
        // A "fatal error" has a line too, but it is also how gcc reports that it cannot write.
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

    /// The line in which the compiler passes on that the system refused it something, or killed a part of it.
    /// Only the compiler sees what becomes of the processes that it starts, so there is no other way to learn it.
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
        // A source can make the compiler quote any words.
        let signs: Vec<String> =
            SIGNS.iter().filter(|sign| !sources.mention(sign)).map(|sign| sign.to_lowercase()).collect();
        let has_sign = |line: &&str| signs.iter().any(|sign| line.to_lowercase().contains(sign));
        crate::text::escape_lines(&self.said).lines().find(has_sign).map(str::to_owned)
    }
}
