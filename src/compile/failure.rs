//! Classifies a compiler's error output, to tell a mistake in the source from trouble on the machine.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::sources::Sources;
use crate::base::{Error, files};

/// Every tool that the sandbox has refused a file quotes these words of the system.
pub(super) const DENIED: &str = "Permission denied";

pub(super) enum NotBuilt {
    /// The compiler rejected the program or exceeded a limit, which is a compile error.
    Refused(BuildFailure),
    /// The build could not be carried out, for example because the machine is at fault.
    Error(Error),
}

#[derive(Clone)]
pub(super) struct BuildFailure {
    pub kind: BuildFailureKind,
    /// What the compiler printed, or the grader's own message if it exceeded a limit or printed nothing.
    pub output: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BuildFailureKind {
    /// The compiler points at a mistake on a line.
    InSource,
    /// A header is missing, or the linker finds a symbol undefined or defined twice.
    MissingPart,
    LimitExceeded,
    /// The output does not show whether the source or the machine is at fault.
    Unexplained,
}

impl From<Error> for NotBuilt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl BuildFailure {
    pub fn of(output: Vec<u8>) -> Self {
        // The alternatives match, in order: gcc, clang, javac and kotlinc; rustc; Go; Python and Node.js; C#. A "fatal
        // error" names a line too, but is left out because it is also how gcc reports that it cannot write.
        static IN_SOURCE: LazyLock<Regex> = LazyLock::new(|| {
            let pattern =
                r"(?m):\d+: error: |^error.*\n *--> |\.go:\d+:\d+: |^(?:Syntax|Indentation|Tab)Error: |\d\): error CS";
            Regex::new(pattern).expect("the pattern is valid")
        });
        static MISSING_PART: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = concat!(
                r"(?m)undefined reference to |multiple definition of |undefined symbol: |^Undefined symbols |",
                r"duplicate symbol|:\d+: fatal error: .*(?:No such file or directory|file not found|Permission denied)$"
            );
            Regex::new(pattern).expect("the pattern is valid")
        });
        let text = String::from_utf8_lossy(&output);
        let kind = if IN_SOURCE.is_match(&text) {
            BuildFailureKind::InSource
        } else if MISSING_PART.is_match(&text) {
            BuildFailureKind::MissingPart
        } else {
            BuildFailureKind::Unexplained
        };
        Self { kind, output }
    }

    /// Finds a line in which the compiler reports that the system denied it a resource or killed one of its processes.
    /// Only the compiler sees what happens to its child processes, so there is no other way to learn this.
    pub fn system_trouble(&self, sources: &Sources) -> Option<String> {
        const PHRASES: [&str; 10] = [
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
        let phrases: Vec<String> =
            PHRASES.iter().filter(|text| !sources.contains_text(text)).map(|text| text.to_lowercase()).collect();
        let has_phrase = |line: &&str| phrases.iter().any(|phrase| line.to_lowercase().contains(phrase));
        crate::base::text::escape_lines(&self.output).lines().find(has_phrase).map(str::to_owned)
    }
}

/// An error inside a template or a macro names the line that uses it only in a note.
pub(super) fn lines_with_errors(message: &str, file: &Path) -> Vec<usize> {
    let name = format!("{}:", files::name_of(file));
    let mut is_in_a_warning = false;
    let mut lines = Vec::new();
    for line in message.lines() {
        is_in_a_warning = line.contains(": warning: ") || (is_in_a_warning && line.contains(": note: "));
        let number = line.split_once(&name).and_then(|(_, rest)| rest.split(':').next()?.parse::<usize>().ok());
        lines.extend(number.filter(|_| !is_in_a_warning));
    }
    lines
}
