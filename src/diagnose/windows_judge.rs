//! Warns of a program that passes here but would fail on Windows, where Codeforces builds it: `long` has 32 bits there,
//! and `rand()` stays below 32,768. It needs large numbers in the tests or the source as evidence.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::{Diagnostic, files, platform};
use crate::compile::Runnable;
use crate::judge::schedule::Submission;
use crate::model::Test;

const WINDOWS_RAND_MAX: u64 = 32_767;
/// Only the start of each of the first tests is searched for large numbers.
const TESTS_SEARCHED: usize = 50;
const BYTES_SEARCHED: usize = 16 * 1024;

static LONG_TYPES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\blong\b(\s+(long|double)\b)?"));
static RAND_MODULO: LazyLock<Regex> = LazyLock::new(|| pattern(r"\brand\(\)\s*%\s*\(?(\w+)"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub fn warning(submission: &Submission, program: &Runnable) -> Option<Diagnostic> {
    let problem = &submission.prepared.problem;
    let is_c = program.language().is_some_and(|it| it.extensions.iter().any(|it| it == "c" || it == "cpp"));
    if !problem.run.profile.runs_windows || platform::IS_WINDOWS || !is_c {
        return None;
    }
    let code = program.unconditional_lines().join("\n");
    let largest = || problem.tests.iter().take(TESTS_SEARCHED).map(largest_number_in).max().unwrap_or(0);
    let redefines_long = code.contains("#define long ");
    let has_bare_long = !redefines_long && LONG_TYPES.captures_iter(&code).any(|found| found.get(1).is_none());
    // A modulus that is not a number may be as large as any number in a test.
    let is_large =
        |modulus: &str| modulus.parse::<f64>().map_or_else(|_| largest(), |it| it as u64) > WINDOWS_RAND_MAX + 1;
    let (fact, remedy) = if has_bare_long && largest() > i32::MAX as u64 {
        ("`long` has only 32 bits, and the tests have larger numbers", "write `long long`")
    } else if RAND_MODULO.captures_iter(&code).any(|found| is_large(&found[1])) {
        ("rand() is at most 32767, and this program wants larger numbers from it", "use std::mt19937")
    } else {
        return None;
    };
    let message = format!("the {} judge runs Windows, where {fact}", problem.run.profile.name);
    Some(Diagnostic::warning(message).in_file(submission.program.path()?).help(remedy))
}

fn largest_number_in(test: &Test) -> u64 {
    let texts = test.input_file.iter().chain([&test.answer_file]).map(|file| files::start_of(file, BYTES_SEARCHED));
    let largest_in = |text: Vec<u8>| {
        let text = String::from_utf8_lossy(&text);
        text.split_ascii_whitespace().filter_map(|word| word.parse::<i64>().ok()).map(i64::unsigned_abs).max()
    };
    texts.filter_map(largest_in).max().unwrap_or(0)
}
