//! Chooses the advice that is shown beside a failed run. The advice never changes a verdict.

use super::Case;
use super::exception::Exception;
use super::judgement::Judgement;
use crate::base::text::{self, clip};
use crate::base::{Result, files};
use crate::compile::{HOW_TO_ALLOW, Runnable};
use crate::exec::{Exit, Kill, Outcome};
use crate::model::{BuildVariant, Cause, FileIo, Language, Verdict};

/// Only this many bytes of a test are searched for causes of a failure, such as stray characters from copying and
/// pasting. Pasted tests are short, and a long test would be read again for every submission that fails on it.
const BYTES_SEARCHED_FOR_HINTS: usize = 64 * 1024;

#[derive(Clone)]
pub enum Hint {
    /// It is only about the program.
    ForAnyone(String),
    /// It names a flag, a setting or a file of the problem.
    ForTheUser(String),
}

impl Hint {
    pub fn into_text(self) -> String {
        let (Self::ForAnyone(text) | Self::ForTheUser(text)) = self;
        text
    }
}

impl Case<'_> {
    /// Suggests the likeliest reason for a failure, where the verdict's message does not give it.
    pub(super) fn hint(self, program: &Runnable, judgement: &Judgement, outcome: &Outcome) -> Result<Option<Hint>> {
        let (problem, verdict) = (&self.prepared.problem, judgement.verdict);
        let missing_resource = MissingResource::reported_in(&outcome.stderr).filter(|_| verdict == Verdict::Re);
        let missed_input_file = problem.run.files.input.is_some()
            && matches!(missing_resource, Some(MissingResource::File | MissingResource::Input));
        if judgement.cause == Cause::MissingOutputFile || missed_input_file {
            return Ok(Some(Hint::ForAnyone(for_named_files(&problem.run.files))));
        } else if missing_resource == Some(MissingResource::Module) && program.withheld_files.is_some() {
            // The strict sandbox kept some files out of the build, and the missing module may be one of them.
            return Ok(program.withheld_files.clone().map(Hint::ForTheUser));
        }
        for (data, what) in [(self.input, "the input"), (self.answer, "the expected output")] {
            let start = files::read_range(&*data.shared()?, 0, BYTES_SEARCHED_FOR_HINTS).unwrap_or_default();
            if let Some(hint) = text::pasted_character_in_test(&start, what).filter(|_| !problem.data.binary) {
                return Ok(Some(Hint::ForTheUser(hint)));
            }
        }
        if verdict == Verdict::Wa
            && !problem.data.binary
            && judgement.difference.is_some()
            && text::is_in_a_code_page(&*self.answer.shared()?).unwrap_or_default()
        {
            let hint = "the expected output is not UTF-8, so it is shown as bytes: save it as UTF-8 to read it";
            return Ok(Some(Hint::ForTheUser(hint.to_owned())));
        }
        Ok(judgement.hint.clone().or_else(|| for_run(verdict, outcome, program.language())))
    }
}

/// Something that a program could not get, according to its runtime's error message.
#[derive(Clone, Copy, PartialEq)]
pub enum MissingResource {
    File,
    /// The program tried to read past the end of its input.
    Input,
    Module,
    MainClass,
    Permission,
}

impl MissingResource {
    pub fn reported_in(stderr: &[u8]) -> Option<Self> {
        let known: [(Self, &[&str]); 5] = [
            (Self::MainClass, &["Could not find or load main class", "no main manifest attribute"]),
            (Self::Permission, &["Permission denied", "Operation not permitted", "EACCES", "EPERM"]),
            (Self::Module, &["ModuleNotFoundError", "Cannot find module", "ERR_MODULE_NOT_FOUND"]),
            (Self::File, &["FileNotFound", "NoSuchFileException", "No such file", "ENOENT"]),
            (Self::Input, &["EOFError", "NoSuchElement"]),
        ];
        let stderr = String::from_utf8_lossy(stderr);
        let (resource, _) = known.iter().find(|(_, phrases)| phrases.iter().any(|phrase| stderr.contains(phrase)))?;
        Some(*resource)
    }

    pub fn advice(self) -> Option<String> {
        let advice = match self {
            Self::MainClass => "a source needs a class with a main method, and a -c command needs `-cp .`",
            Self::File => {
                "programs run in an empty folder: read the test from standard input, and name a script inside a -c \
                 command by its full path"
            }
            Self::Module => {
                "a program gets the modules that it imports from beside its source, and the installed ones; \
                 name any other folder in PYTHONPATH, or in NODE_PATH for JavaScript, where a package in node_modules \
                 needs `require`, not `import`"
            }
            Self::Permission => {
                return Some(format!(
                    "the sandbox may have refused this: a program reads only its own and the installed files, writes \
                     only in its working folder and TMPDIR, has no sockets, and under `strict` starts no processes; \
                     {HOW_TO_ALLOW}"
                ));
            }
            Self::Input => return None,
        };
        Some(advice.to_owned())
    }
}

pub fn for_run(verdict: Verdict, outcome: &Outcome, language: Option<&Language>) -> Option<Hint> {
    let can_be_sanitized = verdict == Verdict::Re
        && matches!(outcome.exit, Exit::Signal(_))
        && crate::base::platform::TOOLCHAIN_CHANGES.c_sanitize_flags.is_none()
        && language.is_some_and(|it| it.variant == BuildVariant::Plain && !it.sanitize.is_empty());
    for_common_mistake(verdict, outcome)
        .or(can_be_sanitized.then(|| Hint::ForTheUser(super::sanitizer::SUGGESTION.to_owned())))
}

fn for_common_mistake(verdict: Verdict, outcome: &Outcome) -> Option<Hint> {
    let advice = match Exception::last_in(&outcome.stderr, outcome.exit) {
        _ if verdict == Verdict::Mle && outcome.mostly_stack => {
            "most of that memory was stack: the recursion is too deep, or never ends"
        }
        _ if outcome.kill == Some(Kill::Wall) => "it slept, deadlocked, or waited for something other than its input",
        _ if verdict != Verdict::Re && Exception::of_dead_thread(outcome).is_none() => return None,
        Some(exception) if exception.name == "RecursionError" => {
            "Python stops at the depth set with sys.setrecursionlimit, which is 1,000 calls by default"
        }
        Some(exception) if exception.name == "KeyError" && is_about_a_variable(&exception) => {
            let advice = "the sandbox hides your environment variables from a program; --sandbox off passes them on";
            return Some(Hint::ForTheUser(advice.to_owned()));
        }
        _ => return MissingResource::reported_in(&outcome.stderr)?.advice().map(Hint::ForTheUser),
    };
    Some(Hint::ForAnyone(advice.to_owned()))
}

/// Whether a Python program has failed to look up the name of one of the user's environment variables.
fn is_about_a_variable(exception: &Exception) -> bool {
    let key = exception.text.split('\'').nth(1);
    key.is_some_and(|name| name.len() > 1 && std::env::vars_os().any(|(own, _)| own == name))
}

pub fn for_named_files(files: &FileIo) -> String {
    let reads = files.input.iter().map(|name| format!("reads {name}"));
    let uses: Vec<String> = reads.chain(files.output.iter().map(|name| format!("writes {name}"))).collect();
    format!("in this problem, a program {} in its working folder", uses.join(" and "))
}

/// Returns the end of standard error, without the stack frames that would push the message out of sight.
pub fn shortened(stderr: &str) -> String {
    const FRAMES_KEPT: usize = 3;
    let mut consecutive_frames = 0;
    let is_kept = |line: &&str| {
        let is_runtime_internal = ["    at java.base/", "    at kotlin."].iter().any(|start| line.starts_with(start))
            || line.contains("node:internal")
            || line.contains("RUST_BACKTRACE");
        if !is_runtime_internal {
            consecutive_frames = if line.starts_with("    at ") { consecutive_frames + 1 } else { 0 };
        }
        !is_runtime_internal && consecutive_frames <= FRAMES_KEPT && !line.is_empty()
    };
    let kept: Vec<String> = stderr.lines().filter(is_kept).map(|line| clip(line, 200)).collect();
    kept[kept.len().saturating_sub(20)..].join("\n")
}
