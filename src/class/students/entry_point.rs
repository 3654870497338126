//! This module tells the file with which a student's program starts from its other files, and from the student's own
//! tests.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::{files, text};

const TEST_WORDS: [&str; 6] = ["test", "tests", "tester", "testing", "unittest", "spec"];

/// Returns whether running the source would do anything. A language that is not known here gets the benefit of doubt.
pub fn has_main(path: &Path) -> bool {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bmain\s*\(").expect("the pattern is valid"));
    let source = || String::from_utf8_lossy(&files::start_of(path, 1 << 18)).into_owned();
    match &*files::extension_of(path) {
        "c" | "cc" | "cpp" | "cxx" | "go" | "java" | "kt" | "rs" => MAIN.is_match(&source()),
        "py" => source().lines().any(is_python_that_runs),
        _ => true,
    }
}

/// Returns whether this line is at the top level of a Python source, and does more than define or import something.
fn is_python_that_runs(line: &str) -> bool {
    let only_defines = ["def ", "class ", "import ", "from ", "async ", "#", "@", "\"", "'", " ", "\t", ")"];
    !only_defines.iter().any(|start| line.starts_with(start)) && (line.contains('(') || line.trim_end().ends_with(':'))
}

/// Returns whether one of a file's labels has a word such as `test`. A word that is in a problem's name does not count.
pub fn is_named_as_a_test(labels: &[String], names_of_problem: &[String]) -> bool {
    let words_of = |name: &String| {
        text::fold(&split_camel_case(name)).split(|c: char| !c.is_alphabetic()).map(str::to_owned).collect::<Vec<_>>()
    };
    let mut words: Vec<String> =
        labels.iter().flat_map(words_of).filter(|word| TEST_WORDS.contains(&&**word)).collect();
    for word in names_of_problem.iter().flat_map(words_of) {
        if let Some(at) = words.iter().position(|other| *other == word) {
            words.remove(at);
        }
    }
    !words.is_empty()
}

/// Puts dashes between camel-case words, so that `DdrFinal` becomes `Ddr-Final`.
pub fn split_camel_case(label: &str) -> String {
    let mut spaced = String::new();
    for c in label.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push('-');
        }
        spaced.push(c);
    }
    spaced
}
