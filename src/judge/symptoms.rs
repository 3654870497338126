//! Reading what runtimes print when a program fails.

use crate::exec::{Kill, Outcome};
use crate::model::Verdict;
use crate::text::{clip, escape_lines};

pub const NOTHING_PRINTED: &str = "check for a stray freopen, or a writer that is never flushed";

/// Whether a runtime, and not the program, chose this exit status.
pub fn is_uncaught(stderr: &[u8], status: i32) -> bool {
    let text = String::from_utf8_lossy(stderr);
    let starts_a_line = |signs: &[&str]| text.lines().any(|line| signs.iter().any(|sign| line.starts_with(sign)));
    match status {
        // A verdict that quotes the output could quote anything.
        _ if text.starts_with("wrong ") => false,
        1 => starts_a_line(&[
            "Traceback (most recent call last):",
            "Exception in thread \"",
            "Error: Could not find or load",
            "Node.js v",
        ]),
        2 => starts_a_line(&["goroutine "]) || text.contains(": Syntax error: "),
        _ => false,
    }
}

/// The exception, panic or assertion that a runtime reported.
pub fn exception(stderr: &[u8]) -> Option<String> {
    let text = escape_lines(stderr);
    let lines: Vec<&str> = text.lines().collect();
    let named = lines.iter().enumerate().rev().find_map(|(index, &line)| {
        let line = line
            .strip_prefix("Exception in thread \"")
            .and_then(|rest| rest.split_once("\" "))
            .map_or(line, |(_, rest)| rest);
        let name = line.split(':').next().unwrap_or(line);
        if !name.contains(' ') && ["Exception", "Error", "StopIteration", "panic"].iter().any(|end| name.ends_with(end))
        {
            Some(line.trim_start_matches("java.lang.").trim_start_matches("java.util.").to_owned())
        } else if line.starts_with("thread '") && line.contains(" panicked at ") {
            Some(format!("panic: {}", lines.get(index + 1).unwrap_or(&"")))
        } else if let Some(thrown) = line.strip_prefix("terminate called after throwing an instance of ") {
            Some(thrown.trim_matches('\'').to_owned())
        } else {
            line.find("Assertion `").map(|start| line[start..].trim_end_matches('.').to_owned())
        }
    });
    named.map(|named| clip(&named, 100))
}

pub fn hint(verdict: Verdict, outcome: &Outcome) -> Option<&'static str> {
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    let said = |signs: &[&str]| verdict == Verdict::Re && signs.iter().any(|sign| stderr.contains(sign));
    let hints = [
        (
            verdict == Verdict::Mle && outcome.mostly_stack,
            "most of that memory was stack: the recursion is too deep, or never ends",
        ),
        (outcome.kill == Some(Kill::Wall), "it slept, deadlocked, or waited for something other than its input"),
        (said(&["RecursionError"]), "Python stops at 1,000 calls deep unless sys.setrecursionlimit allows more"),
        (
            said(&["Could not find or load main class"]),
            "a source needs a class with a main method, and a -c command needs `-cp .`",
        ),
        (said(&["FileNotFound", "No such file"]), "programs run in an empty folder: read the test from standard input"),
        (
            said(&["Permission denied", "Operation not permitted", "EACCES", "EPERM"]),
            "the sandbox may have refused this: it limits files, the network and, at --sandbox strict, new processes",
        ),
    ];
    hints.into_iter().find_map(|(applies, hint)| applies.then_some(hint))
}

/// The end of standard error, without the stack frames that would push the message out of sight.
pub fn shortened(stderr: &str) -> String {
    const FRAMES_KEPT: usize = 3;
    let mut frames = 0;
    let is_kept = |line: &&str| {
        let is_runtimes_own = ["    at java.base/", "    at kotlin."].iter().any(|start| line.starts_with(start))
            || line.contains("node:internal")
            || line.contains("RUST_BACKTRACE");
        if !is_runtimes_own {
            frames = if line.starts_with("    at ") { frames + 1 } else { 0 };
        }
        !is_runtimes_own && frames <= FRAMES_KEPT && !line.is_empty()
    };
    let kept: Vec<String> = stderr.lines().filter(is_kept).map(|line| clip(line, 200)).collect();
    kept[kept.len().saturating_sub(20)..].join("\n")
}
