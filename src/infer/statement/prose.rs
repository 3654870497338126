//! Reads the bounds that a statement gives in words, such as "at most 100" or "100보다 작거나 같은 자연수".

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Match, Regex};

use super::formulas::{self, Expression};
use super::names::Names;
use super::tokens::{self, Kind, Mention, Token};
use super::{Sentence, pattern};
use crate::inputs::Sign;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Low,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Value,
    AbsoluteValue,
    Length,
    Sum,
}

#[derive(Clone, Debug)]
pub struct Bound {
    /// Empty if the sentence does not name the variables that the bound is for.
    pub subjects: Vec<Mention>,
    pub measure: Measure,
    pub side: Side,
    pub sign: Sign,
    pub limit: Expression,
}

/// The side and the sign of each limit in a phrase.
type Sides = &'static [(Side, Sign)];

/// In these patterns, `#` stands for a limit, and `@` for a Korean unit such as 개. The first that matches wins.
const PHRASES: [(&str, Sides); 16] = [
    (r"between # and #|from # (?:to|through) #|range (?:of )?\[? ?#(?:,| to|\.\.+) ?#", &[LOW, HIGH]),
    (r"#@ ?(?:~|과|와|에서|부터) ?#@ ?(?:사이|까지)|#@ ?~ ?#|# ?≤[^≤<a-zA-Z0-9]+≤ ?#", &[LOW, HIGH]),
    (r"#@ ?보다[는도]? ?(?:작거나 ?같|같거나 ?작|크지 ?않|적거나 ?같|많지 ?않|길지 ?않)", &[HIGH]),
    (r"#@ ?보다[는도]? ?(?:크거나 ?같|같거나 ?[크큰]|작지 ?않|많거나 ?같)", &[LOW]),
    (r"#@ ?(?:보다[는도]? ?[작적짧]|미만)", &[BELOW]),
    (r"#@ ?(?:이하|이내|[을를이가]? ?넘지|[을를]? ?초과하지|[을를]? ?넘어가지)|최대 ?#", &[HIGH]),
    (r"#@ ?(?:보다[는도]? ?[크큰많]|초과)", &[ABOVE]),
    (r"#@ ?이상|최소 ?#|적어도 ?#", &[LOW]),
    (r"(?:not|no|n't|never)(?: be)? (?:exceeds?|exceeding|(?:more|greater|larger|longer|bigger) than) #", &[HIGH]),
    (r"(?:at most|up to|(?:less|smaller) than or equal to|maximum of) #", &[HIGH]),
    (r"(?:at least|(?:greater|larger) than or equal to|(?:not|no) (?:less|fewer|smaller) than) #", &[LOW]),
    (r"(?:less|smaller|fewer) than #", &[BELOW]),
    (r"(?:greater|larger) than #", &[ABOVE]),
    (r"non-? ?negative|음이 ?아닌", &[LOW]),
    (r"positive|natural number", &[ABOVE]),
    (r"자연수|양의 ?정수|양수", &[ABOVE]),
];
const LOW: (Side, Sign) = (Side::Low, Sign::AtMost);
const HIGH: (Side, Sign) = (Side::High, Sign::AtMost);
const ABOVE: (Side, Sign) = (Side::Low, Sign::Less);
const BELOW: (Side, Sign) = (Side::High, Sign::Less);

const LIMIT: &str =
    r"(-?(?:\b\d+(?:\.\d+)?(?:e\d+)?(?: ?[*x] ?10)?(?:\^\{?\d+\}?(?: ?- ?1\b)?)?|\b[b-zA-Z]\b(?: ?- ?1\b)?))";
const UNIT: &str = "[개자번원명점초분일년장글리의]{0,2}";
static PHRASE_PATTERNS: LazyLock<[(Regex, Sides); 16]> =
    LazyLock::new(|| PHRASES.map(|(phrase, sides)| (pattern(&phrase.replace('#', LIMIT).replace('@', UNIT)), sides)));

/// Finds the sentences that are worth matching against all the phrases.
static KEYWORDS: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"[~≤]|between|from|range|than|exceed|at most|at least|up to|maximum|tive|natural|보다|이[하상내]|미만|초과|넘|최[대소]|적어도|사이|까지|자연수|양[의수]|음이";
    pattern(words)
});
/// Finds words such as "length", which give the `Measure`.
static MEASURES: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"(?i)(?<absolute>절[댓대]값|absolute)|(?<sum>\bsums?\b|total|합[은이의])|(길이|글자|자리|length|characters|letters|digits|\blong)";
    pattern(words)
});

/// The verbs and Korean particles that follow the subject of a clause.
const AFTER_A_SUBJECT: [&str; 11] = ["은", "는", "도", "의", "is", "are", "will", "does", "do", "must", "can"];
/// A word that starts within this many bytes after a phrase may belong to it.
const NEARBY_BYTES: usize = 24;

/// A place in a sentence that matches one of `PHRASES`.
struct Phrase {
    /// In bytes of the sentence.
    span: Range<usize>,
    limits: Vec<(Side, Sign, Expression)>,
}

pub fn bounds(sentence: &Sentence<'_>, names: &Names) -> Vec<Bound> {
    let phrases = phrases_in(sentence.text);
    let finder = SubjectFinder { sentence, names, phrases: &phrases };
    let mut bounds = Vec::new();
    for Phrase { span, limits } in &phrases {
        let measure = measure_of(sentence.text, span);
        // In "the sum of A is at most N", the variable after the phrase is never what is bounded.
        let after = if measure == Measure::Sum { None } else { finder.right_after(span) };
        let subjects = after.or_else(|| finder.subject_of_the_clause(span, measure)).unwrap_or_default();
        for (side, sign, limit) in limits.iter().cloned() {
            bounds.push(Bound { subjects: subjects.clone(), measure, side, sign, limit });
        }
    }
    bounds
}

fn phrases_in(text: &str) -> Vec<Phrase> {
    let mut phrases: Vec<Phrase> = Vec::new();
    if !KEYWORDS.is_match(text) {
        return phrases;
    }
    let parse = |limit: Match<'_>| Some(formulas::expression_at(&tokens::tokens(limit.as_str()), 0)?.0);
    for (regex, sides) in PHRASE_PATTERNS.iter() {
        for captures in regex.captures_iter(text) {
            let mut parts = captures.iter().flatten();
            let span = parts.next().map_or(0..0, |whole| whole.range());
            // A word such as "positive" has no limit of its own, and compares with 0.
            let limits = parts.filter_map(parse).chain(std::iter::repeat(Expression::constant(0)));
            if phrases.iter().all(|taken| taken.span.end <= span.start || span.end <= taken.span.start) {
                let limits = sides.iter().zip(limits).map(|(&(side, sign), limit)| (side, sign, limit)).collect();
                phrases.push(Phrase { span, limits });
            }
        }
    }
    phrases
}

/// Goes by the last word such as "length" in the clause, or else the first just after the phrase.
fn measure_of(text: &str, phrase: &Range<usize>) -> Measure {
    let is_in_the_clause = |start: usize| match start < phrase.end {
        true => !text[start.min(phrase.start)..phrase.start].contains(['(', ';']),
        // Only English puts the word after the phrase, as in "at most 20 characters".
        false => {
            start < phrase.end + NEARBY_BYTES
                && !text[phrase.end..start].contains([',', ')'])
                && text[start..].is_ascii()
        }
    };
    let all = MEASURES.captures_iter(text).filter_map(|found| Some((found.get(0)?.start(), found)));
    let nearest = all
        .filter(|(start, _)| is_in_the_clause(*start))
        .min_by_key(|(start, _)| (*start >= phrase.end, start.abs_diff(phrase.start)));
    match nearest {
        Some((_, found)) if found.name("absolute").is_some() => Measure::AbsoluteValue,
        Some((_, found)) if found.name("sum").is_some() => Measure::Sum,
        Some(_) => Measure::Length,
        None => Measure::Value,
    }
}

/// Finds the variables that a phrase is about.
struct SubjectFinder<'a> {
    sentence: &'a Sentence<'a>,
    names: &'a Names,
    phrases: &'a [Phrase],
}

impl SubjectFinder<'_> {
    /// Finds the variables that follow the phrase, as in "a positive integer N".
    fn right_after(&self, phrase: &Range<usize>) -> Option<Vec<Mention>> {
        let tokens = &self.sentence.tokens;
        let after = tokens.partition_point(|token| token.span.start < phrase.end);
        // Punctuation ends a clause. In Korean, so does a word that ends in 다, 고 or 며.
        let ends_the_clause = |at: usize| {
            (self.word_at(at).is_empty() && !self.is_in_a_phrase(at)) || self.word_at(at).ends_with(['다', '고', '며'])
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
        self.phrases.iter().any(|phrase| phrase.span.contains(&self.sentence.tokens[at].span.start))
    }

    fn word_at(&self, at: usize) -> &str {
        self.sentence.tokens.get(at).map_or("", Token::word)
    }
}

/// Whether the word is a noun with the particle 은 or 는, which makes it the subject of what follows.
fn is_a_korean_topic(word: &str) -> bool {
    // Some adjectives end in the same way, and in "N의 길이는" (the length of N) the subject is still N.
    const EXCEPTIONS: [&str; 7] = ["작은", "같은", "않는", "않은", "길이는", "값은", "합은"];
    word.chars().count() > 1 && word.ends_with(['은', '는']) && !EXCEPTIONS.iter().any(|end| word.ends_with(end))
}
