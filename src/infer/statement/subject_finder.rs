//! Finds the variables that a phrase such as "at most 100" or "distinct" is about.

use std::ops::Range;

use super::names::Names;
use super::prose::Measure;
use super::sections::Sentence;
use super::tokens::{Kind, Mention};

/// The verbs and Korean particles that follow the subject of a clause.
const AFTER_A_SUBJECT: [&str; 11] = ["은", "는", "도", "의", "is", "are", "will", "does", "do", "must", "can"];

pub struct SubjectFinder<'a> {
    pub sentence: &'a Sentence<'a>,
    pub names: &'a Names,
    /// The bytes of the sentence's phrases. A variable within one is a limit, and not a subject.
    pub phrases: &'a [Range<usize>],
}

impl SubjectFinder<'_> {
    /// Returns none if the sentence does not name them.
    pub fn subjects_of(&self, phrase: &Range<usize>, measure: Measure) -> Vec<Mention> {
        // In "the sum of A is at most N", the variable after the phrase is never what is bounded.
        let after = if measure == Measure::Sum { None } else { self.right_after(phrase) };
        after.or_else(|| self.subject_of_the_clause(phrase, measure)).unwrap_or_default()
    }

    /// Finds the variables that follow the phrase, as in "a positive integer N".
    fn right_after(&self, phrase: &Range<usize>) -> Option<Vec<Mention>> {
        let tokens = &self.sentence.tokens;
        let after = tokens.partition_point(|token| token.span.start < phrase.end);
        // Punctuation or a conjunction ends a clause. In Korean, so does a word that ends in 다, 고 or 며.
        let ends_the_clause = |at: usize| {
            (["", "and", "or", "but", "while", "where"].contains(&self.word_at(at)) && !self.is_in_a_phrase(at))
                || self.word_at(at).ends_with(['다', '고', '며'])
        };
        let nearby = after.saturating_sub(1)..tokens.len().min(after + 3);
        let start = nearby.take_while(|&at| !ends_the_clause(at)).find(|&at| self.variable_at(at).is_some())?;
        // In "자연수 N개", N is how many natural numbers there are.
        (!self.word_at(start + 1).starts_with('개')).then(|| self.list_of_variables(start..tokens.len()))
    }

    /// Finds the variables that the phrase's clause starts with, as in "N and M are at most 100".
    fn subject_of_the_clause(&self, phrase: &Range<usize>, measure: Measure) -> Option<Vec<Mention>> {
        let first = self.sentence.tokens.partition_point(|token| token.span.end <= phrase.start);
        for at in (0..first).rev().filter(|&at| !self.is_in_a_phrase(at)) {
            let next_word = self.word_at(at + 1);
            let is_just_before = at + 3 >= first && next_word.is_ascii();
            let is_the_subject = AFTER_A_SUBJECT.contains(&next_word) || is_just_before || measure == Measure::Sum;
            if is_the_subject && self.variable_at(at).is_some() {
                return Some(self.list_of_variables((0..=at).rev()));
            } else if is_a_korean_topic(self.word_at(at)) {
                break;
            }
        }
        None
    }

    /// Reads a list such as "N, M and K" from the tokens at these positions.
    fn list_of_variables(&self, positions: impl Iterator<Item = usize>) -> Vec<Mention> {
        let is_a_joiner = |at: usize| {
            matches!(self.sentence.tokens[at].kind, Kind::Symbol(',') | Kind::Dots)
                || ["and", "과", "와"].contains(&self.word_at(at))
        };
        let members: Vec<usize> =
            positions.take_while(|&at| self.variable_at(at).is_some() || is_a_joiner(at)).collect();
        let mut variables: Vec<Mention> = members.iter().filter_map(|&at| self.variable_at(at)).collect();
        // `a_1, ..., a_n` means all of `a`.
        if members.iter().any(|&at| self.sentence.tokens[at].kind == Kind::Dots) {
            variables.iter_mut().for_each(|variable| variable.subscript.clear());
            variables.dedup();
        }
        variables
    }

    /// Returns the variable of the input that stands at this token, outside all formulas and phrases.
    fn variable_at(&self, at: usize) -> Option<Mention> {
        let mention = self.names.variable_at(&self.sentence.tokens, at)?;
        let is_in_prose = !self.is_in_a_phrase(at) && !self.sentence.is_in_a_formula(at);
        (is_in_prose && !self.names.resolve(&mention).is_empty()).then_some(mention)
    }

    fn is_in_a_phrase(&self, at: usize) -> bool {
        self.phrases.iter().any(|phrase| phrase.contains(&self.sentence.tokens[at].span.start))
    }

    fn word_at(&self, at: usize) -> &str {
        self.sentence.word(at)
    }
}

/// Whether the word is a noun with the particle 은 or 는, which makes it the subject of what follows.
fn is_a_korean_topic(word: &str) -> bool {
    // Some adjectives end in the same way, and in "N의 길이는" (the length of N) the subject is still N.
    const EXCEPTIONS: [&str; 7] = ["작은", "같은", "않는", "않은", "길이는", "값은", "합은"];
    word.chars().count() > 1 && word.ends_with(['은', '는']) && !EXCEPTIONS.iter().any(|end| word.ends_with(end))
}
