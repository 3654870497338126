//! Cuts a sanitizer's long report down to what went wrong and the lines of the user's code that led there.

use super::exception::Exception;
use crate::base::text::clip;
use crate::compile::Runnable;
use crate::exec::Outcome;
use crate::model::{BuildVariant, Cause, Language};

pub const SUGGESTION: &str = "add --sanitize to find the file and the line";
const MAX_FRAMES: usize = 4;

pub struct SanitizerReport {
    /// The error and its location, such as `heap-buffer-overflow at a.cpp:5`.
    pub summary: String,
    /// The program's own messages and a short stack trace, which replace its standard error.
    pub details: String,
    pub cause: Cause,
}

pub fn is_built_into(program: &Runnable) -> bool {
    program.language().is_some_and(|language| language.variant == BuildVariant::Sanitized)
}

/// Finds and summarises a report of AddressSanitizer or UndefinedBehaviorSanitizer, if the program has them.
pub fn read(program: &Runnable, outcome: &Outcome) -> Option<SanitizerReport> {
    let text = is_built_into(program).then(|| String::from_utf8_lossy(&outcome.stderr))?;
    let lines: Vec<&str> = text.lines().collect();
    let (start, fault) = lines.iter().enumerate().find_map(|(index, line)| {
        let address_fault =
            line.split_once("ERROR: AddressSanitizer: ").map(|(_, fault)| fault.split(" on ").next().unwrap_or(fault));
        Some((index, address_fault.or(line.split_once(": runtime error: ").map(|(_, fault)| fault))?))
    })?;
    let (before, report) = lines.split_at(start);
    let assertion =
        before.iter().rev().find_map(|line| Some(line[line.find("Assertion ")?..].trim_end_matches('.').to_owned()));
    let thrown = || Exception::last_in(before.join("\n").as_bytes(), outcome.exit).map(|exception| exception.text);
    let fault = match fault {
        "ABRT" => assertion.or_else(thrown).unwrap_or("aborted".to_owned()),
        "SEGV" => "invalid memory access".to_owned(),
        other => other.split(" (").next().unwrap_or(other).to_owned(),
    };
    // Only the first stack trace is of the error. Later ones show where the memory was allocated and freed.
    let from_first_trace = report.iter().map(|line| line.trim()).skip_while(|line| !line.starts_with('#'));
    let first_trace = from_first_trace.take_while(|line| line.starts_with('#'));
    // Each frame is a function and a place. Only the user's sources have paths in `SANITIZED_FOLDER`.
    let mut frames: Vec<(&str, &str)> = first_trace
        .filter_map(|line| {
            let (function, place) = line.split_at(line.find(Language::SANITIZED_FOLDER)?);
            Some((function.split_once(" in ")?.1.trim(), place))
        })
        .collect();
    frames.dedup();
    let address_note = report.iter().find_map(|line| {
        Some(format!("the address is {}", line.split_once(" is located ")?.1.split(" [0x").next()?))
            .filter(|it| !it.contains("in stack of"))
    });
    let calls = frames.iter().take(MAX_FRAMES).map(|(function, place)| format!("{place} in {}", clip(function, 80)));
    let own_lines = before.iter().take_while(|line| !line.contains("DEADLYSIGNAL") && !line.starts_with("====="));
    // The kind of error leaves out numbers, as in `signed integer overflow: 46341 * 46341` or `index 7 out of bounds`,
    // because they change with the input.
    let kind = fault.split(':').next().unwrap_or(&fault).split(' ');
    let kind: Vec<&str> = kind.filter(|word| !word.contains(|c: char| c.is_ascii_digit())).collect();
    let place = frames.first().map_or("", |(_, place)| place);
    let summary = frames.first().map_or(fault.clone(), |(_, place)| format!("{} at {place}", clip(&fault, 160)));
    Some(SanitizerReport {
        cause: Cause::Crash { exception: Some(kind.join(" ")), ending: place.to_owned() },
        summary: program.readable_stderr(summary.as_bytes()),
        details: own_lines.map(|line| line.to_string()).chain(address_note).chain(calls).collect::<Vec<_>>().join("\n"),
    })
}
