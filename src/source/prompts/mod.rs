//! Removes prompts, such as `Enter a year: `, from a program's output, for `prompts = true`.
//!
//! A prompt is text that a program prints just before it reads. It is found in the source (`finding`),
//! since watching the run would not do: C holds its prompts back in a buffer unless it writes to a terminal.
//!
//! What is removed never depends on the answer of the test being judged. Every output therefore stands for one answer,
//! and a program gains nothing by printing several.

mod finding;
#[cfg(test)]
mod tests;

use serde::Serialize;

use super::Source;

/// A value inside a prompt, such as the name in `Enter Ada's age: `, may have this many bytes.
const MAX_VALUE_BYTES: usize = 40;

#[derive(Clone, Default, Serialize)]
pub struct Prompts(Vec<Prompt>);

/// A pattern for the start of a line of output.
#[derive(Clone, Debug, PartialEq, Serialize)]
struct Prompt {
    parts: Vec<Part>,
    /// Whether it cannot be an answer that merely comes before the next read: it is given to the function that reads,
    /// or it ends in a sign such as `:` or `?`.
    is_certain: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
enum Part {
    Text(Vec<u8>),
    Value,
    /// A line such as `=====`, of any length.
    Rule(u8),
}

impl Prompts {
    pub fn in_sources(sources: &[Source]) -> Self {
        Self(finding::prompts_in(sources))
    }

    pub fn only_certain(&self) -> Self {
        Self(self.0.iter().filter(|prompt| prompt.is_certain).cloned().collect())
    }

    /// Leaves out whatever starts a line of these answers. In a loop, a program prints its answers before it reads too.
    pub fn not_in(&self, answers: &[u8]) -> Self {
        let starts_an_answer = |prompt: &Prompt| {
            answers.split_inclusive(|&byte| byte == b'\n').any(|line| length_of(&prompt.parts, line).is_some())
        };
        Self(self.0.iter().filter(|prompt| !starts_an_answer(prompt)).cloned().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the output without the prompts at the starts of its lines. A line that held only prompts is dropped,
    /// with the blank lines around it.
    pub fn remove_from(&self, output: &[u8]) -> Vec<u8> {
        let mut kept = Vec::with_capacity(output.len());
        let mut follows_a_prompt = false;
        let mut end_of_last_text = 0;
        for line in output.split_inclusive(|&byte| byte == b'\n') {
            let mut rest = line;
            while let Some(length @ 1..) = self.0.iter().filter_map(|prompt| length_of(&prompt.parts, rest)).max() {
                rest = &rest[length..];
            }
            if rest.len() < line.len() {
                kept.truncate(end_of_last_text);
                follows_a_prompt = true;
            }
            if !rest.trim_ascii().is_empty() {
                kept.extend(rest);
                (end_of_last_text, follows_a_prompt) = (kept.len(), false);
            } else if !follows_a_prompt {
                kept.extend(rest);
            }
        }
        kept
    }
}

/// Returns how many bytes at the start of `line` the parts match, if they do.
fn length_of(parts: &[Part], line: &[u8]) -> Option<usize> {
    let (length, later) = match parts {
        [] => return Some(0),
        [Part::Text(text), later @ ..] => (line.starts_with(text).then_some(text.len())?, later),
        [Part::Rule(sign), ..] => {
            let rule = line.trim_ascii_end();
            return (rule.len() >= 3 && rule.iter().all(|byte| byte == sign)).then_some(rule.len());
        }
        // Nothing would tell a value at the end from an answer after it, so it must be a number that ends the line.
        [Part::Value] => {
            let number = line.trim_ascii();
            let digits = number.strip_prefix(b"-").unwrap_or(number);
            let are_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
            return digits.splitn(2, |&byte| byte == b'.').all(are_digits).then_some(line.len());
        }
        [Part::Value, later @ ..] => {
            let Some(Part::Text(text)) = later.first() else { return None };
            ((0..line.len().min(MAX_VALUE_BYTES)).find(|&at| line[at..].starts_with(text))?, later)
        }
    };
    Some(length + length_of(later, &line[length..])?)
}
