//! Words the messages about unknown keys and values in a package.

use crate::base::{Diagnostic, text};

/// If one of these is misspelt, going on without it could change a verdict.
const KEYS_THAT_JUDGE: [&str; 10] = [
    "validation",
    "validator_flags",
    "output_validator_flags",
    "output_validator_args",
    "limits",
    "time_limit",
    "time_multiplier",
    "memory",
    "grader_flags",
    "problem_format_version",
];

/// Reports `word` if it is not among the `known` ones. `what` says whether it is a "key", a "limit" or a "value".
pub fn unknown_word(what: &str, word: &str, known: &[&str]) -> Option<Diagnostic> {
    if known.contains(&word) {
        return None;
    }
    let is_meant = |key: &&str| known.contains(key) && strsim::damerau_levenshtein(&text::fold(word), key) <= 1;
    Some(match KEYS_THAT_JUDGE.into_iter().find(is_meant) {
        Some(key) => {
            Diagnostic::error(format!("the {what} `{word}` is unknown")).help(format!("did you mean `{key}`?"))
        }
        None => Diagnostic::warning(format!("the unknown {what} `{word}` is ignored")).help(suggestion(word, known)),
    })
}

pub fn suggestion(word: &str, known: &[&str]) -> String {
    let meant = text::closest(word, known.iter().copied());
    meant.map_or_else(|| format!("the known ones are {}", known.join(", ")), |meant| format!("did you mean `{meant}`?"))
}
