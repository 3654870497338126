//! Tells the file with which a student's program starts from its other files, and from the student's own tests.

use std::path::Path;

use crate::base::text;
use crate::compile;

const TEST_WORDS: [&str; 6] = ["test", "tests", "tester", "testing", "unittest", "spec"];

pub fn has_main(path: &Path) -> bool {
    compile::start_of_source(path).is_none_or(|source| source.has_main())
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
