//! Reads the bounds that a statement gives in words, such as "at most 100" or "100보다 작거나 같은 자연수".

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Match, Regex};

use super::formulas::{self, Comparison, Expression, Piece};
use super::names::Names;
use super::subject_finder::SubjectFinder;
use super::tokens::{self, Mention};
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
    /// The bytes of the sentence that give the limit.
    pub(super) span: Range<usize>,
}

impl Measure {
    pub(super) fn of(self, subject: Mention) -> Expression {
        Expression::of(match self {
            Self::Value => Piece::Name(subject),
            Self::AbsoluteValue | Self::Length => Piece::Size(subject),
            Self::Sum => Piece::Sum(subject),
        })
    }
}

impl Bound {
    pub(super) fn applied_to(&self, measured: Expression) -> Comparison {
        match self.side {
            Side::Low => Comparison::new(self.limit.clone(), self.sign, measured),
            Side::High => Comparison::new(measured, self.sign, self.limit.clone()),
        }
    }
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
    (r"#@ ?(?:이하|이내|[을를이가]? ?넘지|[을를]? ?초과 ?하지|[을를]? ?넘어가지)|최대 ?#", &[HIGH]),
    (r"#@ ?(?:보다[는도]? ?[크큰많]|초과)", &[ABOVE]),
    (r"#@ ?이상|최소 ?#|적어도 ?#", &[LOW]),
    (
        r"(?:not|no|n't|never|neither)(?: be)? (?:exceeds?|exceeding|go over|(?:more|greater|larger|longer|bigger) th[ae]n) #",
        &[HIGH],
    ),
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

/// A word that starts within this many bytes after a phrase may belong to it.
const NEARBY_BYTES: usize = 24;

/// A place in a sentence that matches one of `PHRASES`.
struct Phrase {
    /// In bytes of the sentence.
    span: Range<usize>,
    limits: Vec<(Side, Sign, Expression)>,
}

pub fn bounds(sentence: &Sentence<'_>, names: &Names) -> Vec<Bound> {
    let phrases = phrases_in(sentence, names);
    let spans: Vec<Range<usize>> = phrases.iter().map(|phrase| phrase.span.clone()).collect();
    let finder = SubjectFinder { sentence, names, phrases: &spans };
    let mut bounds = Vec::new();
    for Phrase { span, limits } in &phrases {
        let measure = measure_of(sentence.text, span);
        let subjects = finder.subjects_of(span, measure);
        for (side, sign, limit) in limits.iter().cloned() {
            bounds.push(Bound { subjects: subjects.clone(), measure, side, sign, limit, span: span.clone() });
        }
    }
    bounds
}

fn phrases_in(sentence: &Sentence<'_>, names: &Names) -> Vec<Phrase> {
    let mut phrases: Vec<Phrase> = Vec::new();
    if !KEYWORDS.is_match(sentence.text) {
        return phrases;
    }
    for (regex, sides) in PHRASE_PATTERNS.iter() {
        for captures in regex.captures_iter(sentence.text) {
            let mut parts = captures.iter().flatten();
            let mut span = parts.next().map_or(0..0, |whole| whole.range());
            let parse = |limit: Match<'_>| {
                // A formula at the end of the phrase may go on, as in "at most 2N + 1".
                let longer = names.formula_at(&sentence.tokens, sentence.tokens_in(&limit.range()).start);
                let longer = longer.map(|(formula, end)| (formula, sentence.tokens[end - 1].span.end));
                if let Some((formula, end)) = longer.filter(|(_, end)| limit.end() == span.end && *end > span.end) {
                    span.end = end;
                    return Some(formula);
                }
                Some(formulas::expression_at(&tokens::tokens(limit.as_str()), 0)?.0)
            };
            // A word such as "positive" has no limit of its own, and compares with 0.
            let limits = parts.filter_map(parse).chain(std::iter::repeat(Expression::constant(0)));
            let mut limits: Vec<_> =
                sides.iter().zip(limits).map(|(&(side, sign), limit)| (side, sign, limit)).collect();
            let (phrase, rest) = (&sentence.text[span.clone()], &sentence.text[span.end..]);
            let is_exclusive = rest.trim_start_matches([',', ' ', '(']).starts_with("exclusive");
            for (side, sign, _) in &mut limits {
                if is_exclusive || (*side == Side::High && phrase.contains('[') && rest.starts_with(')')) {
                    *sign = Sign::Less;
                }
            }
            if phrases.iter().all(|taken| taken.span.end <= span.start || span.end <= taken.span.start) {
                phrases.push(Phrase { span, limits });
            }
        }
    }
    phrases
}

/// Goes by the last word such as "length" in the clause, or else the first just after the phrase.
pub fn measure_of(text: &str, phrase: &Range<usize>) -> Measure {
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
    let all: Vec<_> = all.filter(|(start, _)| is_in_the_clause(*start)).collect();
    let nearest = all.iter().min_by_key(|(start, _)| (*start >= phrase.end, start.abs_diff(phrase.start)));
    match nearest {
        Some((_, found)) if found.name("absolute").is_some() => Measure::AbsoluteValue,
        // The sum of the lengths is a sum.
        Some(_) if all.iter().any(|(_, found)| found.name("sum").is_some()) => Measure::Sum,
        Some(_) => Measure::Length,
        None => Measure::Value,
    }
}
