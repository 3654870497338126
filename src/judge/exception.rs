//! Finds the exception in what a language's runtime printed when a program failed.

use crate::base::text::{clip, escape_lines};
use crate::exec::{Exit, Outcome};

const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";
const JVM_OUT_OF_MEMORY: &str = "java.lang.OutOfMemoryError";

#[derive(Clone, Debug, PartialEq)]
pub struct Exception {
    /// The kind of exception, such as `IndexError`. It is the same for the same mistake on another input.
    pub name: String,
    /// The name with its message, such as `IndexError: list index out of range`.
    pub text: String,
    pub is_out_of_memory: bool,
}

impl Exception {
    /// Finds the last exception that the runtime reported. Earlier ones did not end the program.
    pub fn last_in(stderr: &[u8], exit: Exit) -> Option<Self> {
        let text = escape_lines(stderr);
        let lines: Vec<&str> = text.lines().collect();
        (0..lines.len()).rev().find_map(|index| Self::parse_at(&lines, index, exit))
    }

    /// Finds the exception that ended a thread of a program that still exited with status 0.
    pub fn of_dead_thread(outcome: &Outcome) -> Option<Self> {
        let reports_thread_death = |line: &str| line.starts_with("Exception in thread ") || is_rust_panic(line);
        let has_died =
            outcome.exit == Exit::Code(0) && String::from_utf8_lossy(&outcome.stderr).lines().any(reports_thread_death);
        has_died.then(|| Self::last_in(&outcome.stderr, outcome.exit)).flatten()
    }

    /// Whether this reports an undefined name or a missing module, which is a bug in the program whatever its input.
    pub fn is_a_missing_name(&self) -> bool {
        ["NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "ReferenceError"]
            .contains(&self.name.as_str())
    }

    fn new(text: &str, is_out_of_memory: bool) -> Self {
        let text = text.trim_start_matches("java.lang.").trim_start_matches("java.util.");
        Self { name: text.split(':').next().unwrap_or(text).to_owned(), text: clip(text, 100), is_out_of_memory }
    }

    /// Parses the line at `index` as the report of an exception, using the lines around it as context.
    fn parse_at(lines: &[&str], index: usize, exit: Exit) -> Option<Self> {
        let (before, line, after) = (&lines[..index], lines[index], &lines[index + 1..]);
        let was_aborted = exit.may_be_an_abort();
        // C++, Rust, Node.js, Go and the JVM each have some reports with a fixed wording.
        let of_gcc = line.strip_prefix("terminate called after throwing an instance of ");
        // libc++abi writes "terminating due to" or "terminating with", and puts the message after the type.
        let of_clang =
            line.split_once(" uncaught exception of type ").filter(|(start, _)| start.contains("terminating"));
        if let Some(thrown) = of_gcc.or_else(|| of_clang?.1.split(": ").next()) {
            let name = thrown.trim_matches('\'').to_owned();
            return Some(Self { is_out_of_memory: was_aborted && name == "std::bad_alloc", text: name.clone(), name });
        } else if is_rust_panic(line) {
            return Some(Self::new(&format!("panic: {}", after.first().unwrap_or(&"")), false));
        } else if was_aborted && line.starts_with("memory allocation of ") && line.ends_with(" failed") {
            return Some(Self::new("memory allocation failed", true));
        } else if was_aborted && line.starts_with("FATAL ERROR: ") && line.ends_with("heap out of memory") {
            return Some(Self::new("JavaScript heap out of memory", true));
        } else if line.starts_with("fatal error: ") && line.ends_with("out of memory") {
            return Some(Self::new("runtime: out of memory", exit == Exit::Code(2)));
        } else if line.starts_with(&format!("Exception: {JVM_OUT_OF_MEMORY} thrown from")) {
            return Some(Self::new(JVM_OUT_OF_MEMORY, true));
        }

        // .NET puts the exception on the same line as these words, and Mono after its own.
        let dotnet_prefixes = ["Unhandled exception. ", "[ERROR] FATAL UNHANDLED EXCEPTION: "];
        if let Some(thrown) = dotnet_prefixes.iter().find_map(|prefix| line.strip_prefix(prefix)) {
            let thrown = thrown.trim_start_matches("System.");
            return Some(Self::new(thrown, thrown.starts_with("OutOfMemoryException")));
        }
        // Other reports have the form `Name: message`, which the JVM puts after the name of the thread.
        let jvm_exception =
            line.strip_prefix("Exception in thread \"").and_then(|rest| Some(rest.split_once("\" ")?.1));
        let (line, is_uncaught) = (jvm_exception.unwrap_or(line), jvm_exception.is_some());
        let name = line.split(':').next().unwrap_or(line);
        let indented_lines = before.iter().rev().take_while(|line| line.starts_with(' ')).count();
        let ends_a_traceback = indented_lines > 0 && before[..index - indented_lines].last() == Some(&PYTHON_TRACEBACK);
        let has_exception_name = ["Exception", "Error", "StopIteration", "panic"].iter().any(|end| name.ends_with(end));
        if name.is_empty() || name.contains(' ') || !(is_uncaught || ends_a_traceback || has_exception_name) {
            // The line names no exception, but it may still be a failed C `assert`.
            let start = line.find("Assertion `").or(line.find("Assertion failed: "))?;
            return Some(Self::new(line[start..].trim_end_matches('.'), false));
        }
        // A program can print any of these words itself, so they count only where a runtime puts them.
        let has_frames = after.first().is_some_and(|line| line.starts_with("    at "));
        let is_out_of_memory = if ends_a_traceback {
            name.ends_with("MemoryError") && matches!(exit, Exit::Code(0 | 1))
        } else {
            let cause = after.iter().rev().find_map(|line| line.strip_prefix("Caused by: ")).unwrap_or(line);
            // The JVM also throws `OutOfMemoryError` when the system refuses to start a thread.
            let is_heap_exhausted = cause.starts_with(JVM_OUT_OF_MEMORY) && !cause.contains("native thread");
            (is_uncaught || has_frames) && (is_heap_exhausted || line == "RangeError: Array buffer allocation failed")
        };
        Some(Self::new(line, is_out_of_memory))
    }
}

/// Returns the line of `file` that the report of an uncaught exception or of a sanitizer names as the innermost. `stderr`
/// has the user's name for the file.
pub fn line_of_crash(stderr: &str, file: &str) -> Option<usize> {
    let number_after = |line: &str, marker: String| {
        line.split_once(&marker)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let of_python = stderr.lines().rev().find_map(|line| number_after(line, format!("File \"{file}\", line ")));
    of_python.or_else(|| stderr.lines().find_map(|line| number_after(line, format!("{file}:"))))
}

fn is_rust_panic(line: &str) -> bool {
    line.starts_with("thread '") && line.contains(" panicked at ")
}

/// Whether the exit status comes from a runtime that reported an uncaught error, and not from the program itself.
pub fn is_uncaught(stderr: &[u8], status: i32) -> bool {
    let text = String::from_utf8_lossy(stderr);
    let starts_a_line =
        |prefixes: &[&str]| text.lines().any(|line| prefixes.iter().any(|prefix| line.starts_with(prefix)));
    match status {
        // A testlib message such as "wrong answer" may quote the submission's output, which could look like a crash.
        _ if text.starts_with("wrong ") => false,
        // Python, the JVM and Node.js exit with 1. Go and the shell exit with 2.
        1 if starts_a_line(&["[ERROR] FATAL UNHANDLED EXCEPTION: "]) => true,
        1 => starts_a_line(&[PYTHON_TRACEBACK, "Exception in thread \"", "Error: Could not find or load", "Node.js v"]),
        2 => starts_a_line(&["goroutine "]) || text.contains(": Syntax error: "),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::fuzzing::{awkward_text, property_config};

    #[test]
    fn only_the_report_that_ended_a_program_can_say_that_memory_ran_out() {
        let traceback = |last: &str| format!("{PYTHON_TRACEBACK}\n  File \"a.py\", line 1\n{last}\n");
        let jvm = |thrown: &str| format!("Exception in thread \"main\" {thrown}\n\tat Main.main(Main.java:1)\n");
        let (failed, crashed) = (Exit::Code(1), Exit::ILLEGAL_INSTRUCTION);
        for (stderr, exit, is_out_of_memory) in [
            (traceback("MemoryError"), failed, true),
            (traceback("MemoryError"), crashed, false),
            (traceback("MemoryError") + &traceback("KeyError: 1"), failed, false),
            (traceback("ValueError: MemoryError"), failed, false),
            ("MemoryError\n".to_owned(), failed, false),
            (jvm("java.lang.OutOfMemoryError: Java heap space"), failed, true),
            (jvm("java.lang.RuntimeException") + "Caused by: java.lang.OutOfMemoryError\n", failed, true),
            (jvm("java.lang.OutOfMemoryError: unable to create native thread"), failed, false),
            (jvm("java.lang.IllegalStateException: java.lang.OutOfMemoryError"), failed, false),
        ] {
            let exception = Exception::last_in(stderr.as_bytes(), exit).unwrap();
            assert_eq!(exception.is_out_of_memory, is_out_of_memory, "{stderr}");
        }
    }

    proptest! {
        #![proptest_config(property_config(300))]

        #[test]
        fn fuzz_any_message_is_cut_to_one_line(message in awkward_text(), more in awkward_text()) {
            let stderr = format!("{PYTHON_TRACEBACK}\n  x\nValueError: {message}\n{more}");
            prop_assert!(!Exception::last_in(stderr.as_bytes(), Exit::Code(1)).unwrap().text.contains('\n'));
        }
    }
}
