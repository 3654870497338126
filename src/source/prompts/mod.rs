//! Removes prompts, such as `Enter a year: `, from a program's output, for `prompts = true`.
//!
//! A prompt is text that a program prints just before it reads. It is found in the source (`finding`, with `outline`,
//! `printing` and `patterns`), since watching the run would not do: C holds its prompts back unless it writes to a
//! terminal.
//!
//! What is removed never depends on the answer of the test being judged. Every output therefore stands for one answer,
//! and a program gains nothing by printing several.

mod finding;
mod outline;
mod patterns;
mod printing;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Serialize;

use super::Source;

/// A value inside a prompt, such as the name in `Enter Ada's age: `, may have this many bytes.
const MAX_VALUE_BYTES: usize = 40;
/// A title or a menu before the first prompt may have this many bytes.
const MAX_OPENING_BYTES: usize = 4096;
const ESCAPE: u8 = 0x1b;

#[derive(Clone, Default, Serialize)]
pub struct Prompts(Vec<Prompt>);

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Prompt {
    parts: Vec<Part>,
    certainty: Certainty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
enum Certainty {
    /// It is a prompt, but the problem's answers have the same text. It is removed only before another prompt.
    AlsoAnAnswer,
    /// It is printed before a read, but has a value in it or is in a branch, as an answer would be.
    Possible,
    /// It is a fixed text that is always printed before a read.
    Likely,
    /// It is given to the function that reads, it asks for something, or nothing has been read before it.
    Sure,
    /// It asks for the first input, so whatever comes before it in the output is no answer, however it was made.
    First,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
enum Part {
    Text(Vec<u8>),
    Value,
    /// A line such as `=====`, of any length.
    Rule(u8),
    /// The spaces that centre a text.
    Padding,
}

impl Prompts {
    pub fn in_sources(sources: &[Source]) -> Self {
        Self(finding::prompts_in(sources))
    }

    /// Returns the prompts that a problem's `answers` have in them, if these are its reference's. A text that tells one
    /// answer from another is no prompt.
    pub fn in_answers(&self, answers: &[Vec<u8>]) -> Self {
        let is_the_same_in_all = |prompt: &Prompt| {
            let count =
                |answer: &Vec<u8>| (0..answer.len()).filter(|&at| prompt.length_in(&answer[at..]).is_some()).count();
            answers.first().map(count).is_some_and(|first| first > 0 && answers.iter().all(|it| count(it) == first))
        };
        let is_in_answers = |it: &&Prompt| {
            (it.certainty >= Certainty::Sure && !it.tells_something())
                || (it.certainty >= Certainty::Likely && is_the_same_in_all(it))
        };
        let own = Self(self.0.iter().filter(is_in_answers).cloned().collect());
        if own.is_empty() { Self(requests_in_all(answers)) } else { own }
    }

    /// Returns what is removed from this program's output: its own prompts and the reference's. `answers` are the
    /// problem's, without the latter. A program's answers may come before a read too, and these tell them apart.
    pub fn beside(&self, of_reference: &Self, answers: &[u8]) -> Self {
        let starts_an_answer = |prompt: &Prompt| lines_in(answers).any(|line| prompt.length_in(line).is_some());
        let may_open_with_an_answer = self.0.iter().any(starts_an_answer);
        let own = |prompt: &Prompt| {
            let starts_an_answer = starts_an_answer(prompt);
            let is_in_an_answer = || (0..answers.len()).any(|at| prompt.length_inside(&answers[at..]).is_some());
            let certainty = match prompt.certainty {
                _ if starts_an_answer && prompt.tells_something() => return None,
                Certainty::Sure | Certainty::First if starts_an_answer => Certainty::AlsoAnAnswer,
                Certainty::Sure | Certainty::First if is_in_an_answer() => Certainty::Likely,
                Certainty::First if may_open_with_an_answer => Certainty::Sure,
                _ if starts_an_answer => return None,
                other => other,
            };
            Some(Prompt { certainty, ..prompt.clone() })
        };
        let borrowed = |prompt: &Prompt| Prompt { certainty: prompt.certainty.min(Certainty::Sure), ..prompt.clone() };
        Self(self.0.iter().filter_map(own).chain(of_reference.0.iter().map(borrowed)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the output without its prompts and colours. A line that held only prompts is dropped, with the blank
    /// lines around it.
    pub fn remove_from(&self, output: &[u8]) -> Vec<u8> {
        let output = without_colours(output);
        let is_the_first = |&at: &usize| {
            let starts_a_line = at == 0 || output[at - 1] == b'\n';
            let length =
                |it: &Prompt| if starts_a_line { it.length_in(&output[at..]) } else { it.length_inside(&output[at..]) };
            self.0.iter().any(|prompt| prompt.certainty == Certainty::First && length(prompt).is_some())
        };
        let output = &output[(0..output.len().min(MAX_OPENING_BYTES)).find(is_the_first).unwrap_or(0)..];
        let mut kept = Vec::with_capacity(output.len());
        let (mut follows_a_prompt, mut end_of_last_text) = (false, 0);
        for mut rest in lines_in(output) {
            while !rest.is_empty() {
                let length = rest.len();
                while let Some(length) = self.length_at_start(rest) {
                    rest = &rest[length..];
                }
                if rest.len() < length {
                    kept.truncate(end_of_last_text);
                    follows_a_prompt = true;
                }
                // The line ends before a prompt in its middle, as it would when the user pressed Enter.
                let has_a_prompt =
                    |&at: &usize| self.0.iter().any(|prompt| prompt.length_inside(&rest[at..]).is_some());
                let (text, later) = rest.split_at((1..rest.len()).find(has_a_prompt).unwrap_or(rest.len()));
                if !text.trim_ascii().is_empty() {
                    kept.extend(text.iter().chain(b"\n".iter().filter(|_| !later.is_empty())));
                    (end_of_last_text, follows_a_prompt) = (kept.len(), false);
                } else if !follows_a_prompt {
                    kept.extend(text);
                }
                rest = later;
            }
        }
        kept
    }

    fn length_at_start(&self, line: &[u8]) -> Option<usize> {
        let has_another = |length: &usize| self.0.iter().any(|other| other.length_in(&line[*length..]).is_some());
        let length =
            |it: &Prompt| it.length_in(line).filter(|at| it.certainty != Certainty::AlsoAnAnswer || has_another(at));
        self.0.iter().filter_map(length).max()
    }
}

impl Prompt {
    fn tells_something(&self) -> bool {
        patterns::Line(self.parts.clone()).starts_with_a_remark()
    }

    /// Returns how many bytes at the start of `text` it matches, if it does.
    fn length_in(&self, text: &[u8]) -> Option<usize> {
        length_of(&self.parts, text).filter(|&length| length > 0)
    }

    /// The same, for a place in the middle of a line. A short or doubtful prompt could be a part of an answer there.
    fn length_inside(&self, text: &[u8]) -> Option<usize> {
        let [Part::Text(start), ..] = &self.parts[..] else { return None };
        let is_distinct = || start.iter().filter(|it| it.is_ascii_alphabetic() || !it.is_ascii()).count() >= 3;
        (self.certainty >= Certainty::Sure && text.starts_with(start) && is_distinct()).then(|| self.length_in(text))?
    }
}

pub fn looks_like_a_request(text: &[u8]) -> bool {
    let line = patterns::Line(vec![Part::Text(text.into())]);
    line.ends_as_a_request() || line.has_asking_words()
}

fn lines_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// Answers may have been pasted from a program that the problem does not have. Returns what starts every one of them
/// and plainly asks for something.
fn requests_in_all(answers: &[Vec<u8>]) -> Vec<Prompt> {
    static REQUEST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?im)(?:please|enter)\b[^:?>\n]*[:?>]+ *").expect("the pattern is valid"));
    let first = String::from_utf8_lossy(answers.first().map_or(&[], |answer| answer.trim_ascii_start())).into_owned();
    let (mut prompts, mut end) = (Vec::new(), 0);
    for found in REQUEST.find_iter(&first) {
        let is_in = |answer: &Vec<u8>| answer.windows(found.len()).any(|it| it == found.as_str().as_bytes());
        if !first[end..found.start()].trim().is_empty() || !answers.iter().all(is_in) {
            break;
        }
        prompts.push(Prompt { parts: vec![Part::Text(found.as_str().into())], certainty: Certainty::Sure });
        end = found.end();
    }
    prompts
}

/// Removes the sequences that set a terminal's colours or clear its screen.
fn without_colours(text: &[u8]) -> Vec<u8> {
    let mut pieces = text.split(|&byte| byte == ESCAPE);
    let mut kept = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let end = piece.iter().skip(1).position(|byte| !byte.is_ascii_digit() && *byte != b';').map(|at| at + 1);
        match end.filter(|&end| piece[0] == b'[' && piece[end].is_ascii_alphabetic()) {
            Some(end) => kept.extend(&piece[end + 1..]),
            None => kept.extend([ESCAPE].iter().chain(piece)),
        }
    }
    kept
}

fn length_of(parts: &[Part], text: &[u8]) -> Option<usize> {
    let line = || lines_in(text).next().unwrap_or_default();
    let (length, later) = match parts {
        [] => return Some(0),
        [Part::Text(own), later @ ..] => (text.starts_with(own).then_some(own.len())?, later),
        [Part::Padding, later @ ..] => (text.iter().take_while(|&&byte| byte == b' ').count(), later),
        [Part::Rule(sign), later @ ..] => {
            let length = text.iter().take_while(|byte| *byte == sign).count();
            let is_a_line = length >= 3 && text.get(length).is_none_or(u8::is_ascii_whitespace);
            (Some(length).filter(|_| is_a_line || !later.is_empty())?, later)
        }
        // Nothing would tell a value at the end from an answer after it, so it must be a number that ends the line.
        [Part::Value] => {
            let number = line().trim_ascii();
            let digits = number.strip_prefix(b"-").unwrap_or(number);
            let are_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
            return digits.splitn(2, |&byte| byte == b'.').all(are_digits).then_some(line().len());
        }
        [Part::Value, later @ ..] => {
            let Some(Part::Text(own)) = later.first() else { return None };
            let mut places = (0..text.len().min(MAX_VALUE_BYTES)).take_while(|&at| text[at] != b'\n');
            (places.find(|&at| text[at..].starts_with(own))?, later)
        }
    };
    Some(length + length_of(later, &text[length..])?)
}
