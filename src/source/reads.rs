//! The names by which programs read their input and print their output.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Syntax;

/// What a library function, or a contestant's usual helper, does with the input.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// Returns the next line or token as a string.
    ReturnsText,
    ReturnsNumber,
    /// Reads into its arguments, as `scanf` does.
    FillsArguments,
    /// Reads a line into one of its arguments, as `getline` does.
    FillsWithLine,
    /// Reads all the input at once, so the program does not show where the lines end.
    ReturnsEverything,
    /// Reads nothing yet, but what it returns may hold the input.
    OpensAFile,
    /// Only its name says that it reads.
    Unknown,
}

static READS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:(?:raw_)?input|w?cin|STDIN|question|prompt|f?get(?:s|s_s|c|char|[lL]ine|_[a-z]+)|(?:has)?[nN]ext(?:[A-Z]\w*)?|[rR]ead\w*|f?scanf(?:_s)?|F?[sS]can(?:f|ln)?)$";
    Regex::new(pattern).expect("the pattern is valid")
});

static PRINTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)print|cout|write|put[s]|^(?:log|echo|say|format)$").expect("the pattern is valid")
});

impl Syntax {
    pub fn reading_of(&self, function: &str) -> Option<Reading> {
        (self.own_reading)(function).or_else(|| READS.is_match(function).then_some(Reading::Unknown))
    }

    pub(super) fn reads_input(&self, function: &str) -> bool {
        self.reading_of(function).is_some_and(|reading| reading != Reading::OpensAFile)
    }
}

pub fn prints(function: &str) -> bool {
    PRINTS.is_match(function) && !function.contains("rintable")
}
