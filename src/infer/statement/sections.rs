//! Divides the plain text of a statement into its sections, and those into sentences.

use std::ops::Range;

use super::formulas::{self, Chain};
use super::pattern;
use super::tokens::{self, Token};

/// Only this many sentences are read. Those about the input come first.
const MAX_SENTENCES: usize = 400;
/// A longer sentence is cut to this many bytes, which bounds the time spent on any one.
const LONGEST_SENTENCE: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Input,
    Constraints,
    /// The text before the other sections, which tells what the problem is.
    Story,
    Output,
    /// These mostly explain the examples, but may hold a guarantee.
    Notes,
    /// Examples and subtasks, whose numbers say nothing about inputs in general.
    Other,
}

pub struct Sentence<'a> {
    pub text: &'a str,
    pub section: Section,
    pub starts_paragraph: bool,
    /// Whether the sentence, or the statement after it, was too long to be read to its end.
    pub is_cut: bool,
    pub tokens: Vec<Token>,
    pub chains: Vec<Chain>,
}

impl Sentence<'_> {
    pub fn is_in_a_formula(&self, token: usize) -> bool {
        self.chains.iter().any(|chain| chain.tokens.contains(&token))
    }

    /// Returns an empty string if the token is not a word, or if there is none.
    pub fn word(&self, token: usize) -> &str {
        self.tokens.get(token).map_or("", Token::word)
    }

    pub fn symbol(&self, token: usize) -> Option<char> {
        self.tokens.get(token)?.symbol()
    }

    /// Returns the tokens that have a part of these bytes.
    pub fn tokens_in(&self, bytes: &Range<usize>) -> Range<usize> {
        let first = self.tokens.partition_point(|token| token.span.end <= bytes.start);
        first..self.tokens.partition_point(|token| token.span.start < bytes.end)
    }
}

/// A line that has only one of these patterns, apart from Markdown's marks, is a heading.
const HEADINGS: [(Section, &str); 6] = [
    (Section::Input, r"input( format| specification| data)?|입력( 형식)?"),
    (Section::Constraints, r"constraints?|limits|제한( ?사항)?|제약 ?(조건|사항)"),
    (Section::Story, r"problem( statement)?|description|statement|문제( 설명)?"),
    (Section::Output, r"output( format| specification| data)?|출력( 형식)?"),
    (Section::Notes, r"notes?|hints?|힌트|노트"),
    (Section::Other, r"(example|sample|예제)s?\b?.{0,16}|scoring|subtasks?.{0,12}|서브태스크.*|분류|성능 요약"),
];
const LONGEST_HEADING: usize = 60;

pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    let headings = HEADINGS.map(|(section, words)| (section, pattern(&format!(r"(?i)^[#*=\s]*(?:{words})[:*=\s]*$"))));
    let sentence_end = pattern(r"[^.][.?!]\s+");
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut sentences = Vec::new();
    let (mut section, mut is_past_the_output) = (Section::Story, false);
    for (index, line) in lines.iter().enumerate() {
        let heading = headings.iter().find(|(_, heading)| line.len() < LONGEST_HEADING && heading.is_match(line));
        // Codeforces starts with a box that has "input" on one line and "standard input" on the next.
        let is_in_the_box =
            lines.get(index + 1).is_some_and(|next| next.starts_with("standard ") || next.starts_with("std"));
        match heading.map(|(section, _)| *section) {
            // Examples have "Input" and "Output" headings of their own.
            Some(Section::Input) if is_past_the_output => section = Section::Other,
            Some(Section::Output) if is_past_the_output => {}
            Some(_) if is_in_the_box => {}
            Some(new) => (section, is_past_the_output) = (new, is_past_the_output || new == Section::Output),
            None => {
                let mut start = 0;
                let is_no_abbreviation =
                    |&end: &usize| !["i.e.", "e.g."].iter().any(|it| line[..end].trim_end().ends_with(it));
                for end in
                    sentence_end.find_iter(line).map(|end| end.end()).filter(is_no_abbreviation).chain([line.len()])
                {
                    let cut = (start..=end.min(start + LONGEST_SENTENCE)).rfind(|&at| line.is_char_boundary(at));
                    let text = &line[start..cut.unwrap_or(start)];
                    let starts_paragraph = start == 0;
                    let is_cut = text.len() < end - start;
                    sentences.push(Sentence {
                        text,
                        section,
                        starts_paragraph,
                        is_cut,
                        tokens: vec![],
                        chains: vec![],
                    });
                    start = end;
                }
            }
        }
    }
    // If there is no section about the input, the user has probably copied just that part.
    if sentences.iter().all(|sentence| sentence.section != Section::Input) {
        for sentence in sentences.iter_mut().filter(|sentence| sentence.section == Section::Story) {
            sentence.section = Section::Input;
        }
    }
    sentences.retain(|sentence| sentence.section != Section::Other);
    sentences.sort_by_key(|sentence| sentence.section);
    if sentences.len() > MAX_SENTENCES {
        sentences.truncate(MAX_SENTENCES);
        sentences[MAX_SENTENCES - 1].is_cut = true;
    }
    for sentence in &mut sentences {
        sentence.tokens = tokens::tokens(sentence.text);
        sentence.chains = formulas::chains(&sentence.tokens);
    }
    sentences
}
